//! Turns a Rust function into an [`Effect`].

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;

use super::{Inputs, Vec2, Vec4, output, record, vertex};
use crate::material::{Effect, Instance, Material, Parameter, Slot, Stage, View, shapes, uniforms};
use crate::program::{GlslSource, Program, Shader, built_in};
use crate::raster::{Blend, Cull, Depth, Draw, Pass, Renderer, State};
use crate::{Result, Size};

type Shade = Box<dyn Fn(&mut Inputs) -> Vec4 + Send + Sync>;
type Switches = BTreeMap<String, u32>;

/// An effect whose fragment shader is a Rust function.
pub struct Port {
    name: String,
    summary: String,
    stage: Stage,
    state: State,
    shade: Shade,
    glsl: Option<String>,
    parameters: Vec<Parameter>,
    slots: Vec<Slot>,
    variants: Mutex<HashMap<Switches, Arc<Shader>>>,
}

fn record_fragment(shade: &Shade, switches: &Switches) -> (Program, Vec<Parameter>, Vec<Slot>) {
    let mut declared = Default::default();
    let program = record(|| {
        let mut inputs = Inputs::new(switches);
        output(built_in::FRAG_COLOR, shade(&mut inputs));
        declared = (inputs.parameters, inputs.slots);
    });
    (program, declared.0, declared.1)
}

impl Port {
    /// A 2D effect. It blends by its alpha, and shows from both sides.
    pub fn sprite(name: &str, shade: impl Fn(&mut Inputs) -> Vec4 + Send + Sync + 'static) -> Self {
        Self::new(name, Stage::Sprite, State::blended(Blend::ALPHA), Box::new(shade))
    }

    /// A 3D effect, which also has a position and a normal. It blends by its alpha, is tested
    /// against depth, and has its back faces culled.
    pub fn mesh(name: &str, shade: impl Fn(&mut Inputs) -> Vec4 + Send + Sync + 'static) -> Self {
        let state = State {
            cull: Cull::Back,
            depth: Some(Depth::default()),
            ..State::blended(Blend::ALPHA)
        };
        Self::new(name, Stage::Sphere, state, Box::new(shade))
    }

    fn new(name: &str, stage: Stage, state: State, shade: Shade) -> Self {
        let (_, parameters, slots) = record_fragment(&shade, &Switches::new());
        let (summary, glsl, variants) = Default::default();
        Self {
            name: name.to_owned(),
            summary,
            stage,
            state,
            shade,
            glsl,
            parameters,
            slots,
            variants,
        }
    }

    /// Describes the effect in a line.
    pub fn with_summary(self, summary: &str) -> Self {
        Self { summary: summary.to_owned(), ..self }
    }

    /// Gives sliders their ends, for the parameters whose names end as given. One that has none
    /// gets a range from its default, such as 0 to 1.
    pub fn with_ranges(mut self, ranges: &[(&str, [f64; 2])]) -> Self {
        for parameter in &mut self.parameters {
            let found = ranges.iter().find(|(ending, _)| parameter.name.ends_with(ending));
            parameter.hints.range = found.map(|&(_, range)| range).or(parameter.hints.range);
        }
        self
    }

    /// Tells inspectors to show these parameters only while `switch` is on. Those whose names start
    /// with the switch's are hidden with it anyway.
    pub fn with_dependents(mut self, switch: &str, names: &[&str]) -> Self {
        for parameter in self.parameters.iter_mut().filter(|it| names.contains(&&it.name[..])) {
            parameter.hints.parent = Some(switch.to_owned());
        }
        self
    }

    /// Replaces the blending, culling and tests.
    pub fn with_state(self, state: State) -> Self {
        Self { state, ..self }
    }

    /// Attaches the same shader in GLSL ES 3.00, so that real drivers can draw the effect.
    ///
    /// Its first line is the `#version`. It reads `v_uv`, `v_color`, `u_time` and a uniform for each
    /// parameter, and on a mesh `v_position`, `v_normal` and `u_camera`. It writes `frag_color`.
    pub fn with_glsl(self, fragment: &str) -> Self {
        Self { glsl: Some(fragment.to_owned()), ..self }
    }

    fn compile(&self, switches: &Switches) -> Result<Shader> {
        let (vertex, vertex_glsl) = vertex::program(self.stage);
        let shader = Shader::link(vertex, record_fragment(&self.shade, switches).0)?;
        let Some((version, rest)) = self.glsl.as_ref().and_then(|glsl| glsl.split_once('\n'))
        else {
            return Ok(shader);
        };
        let defines: String = switches
            .iter()
            .map(|(name, value)| format!("#define {} {value}\n", name.to_uppercase()))
            .collect();
        let fragment = format!("{version}\n{defines}#line 2\n{rest}");
        Ok(shader.with_glsl(GlslSource {
            vertex: vertex_glsl.to_owned(),
            fragment,
            color_output: "frag_color".to_owned(),
        }))
    }

    fn shader(&self, material: &Material) -> Result<Arc<Shader>> {
        let settings = material.values().filter(|(parameter, _)| parameter.kind.is_compile_time());
        let switches: Switches =
            settings.map(|(parameter, value)| (parameter.name.clone(), value[0] as u32)).collect();
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if !variants.contains_key(&switches) {
            variants.insert(switches.clone(), Arc::new(self.compile(&switches)?));
        }
        Ok(Arc::clone(&variants[&switches]))
    }
}

impl Effect for Port {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        &self.summary
    }

    fn stage(&self) -> Stage {
        self.stage
    }

    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn slots(&self) -> &[Slot] {
        &self.slots
    }

    fn draws(&self, instance: &Instance) -> Result<Vec<Draw>> {
        let mut draw = Draw { state: self.state, ..instance.draw(self.shader(instance.material)?) };
        uniforms::set(&mut draw, instance, self.stage);
        Ok(vec![draw])
    }
}

/// A picture whose every pixel is `shade` of its UV. It is a quick way to generate a texture that is
/// the same on every machine.
pub fn draw_picture(
    size: Size,
    shade: impl Fn(Vec2) -> Vec4 + Send + Sync + 'static,
) -> Result<RgbaImage> {
    let port =
        Port::sprite("picture", move |inputs| shade(inputs.uv())).with_state(State::default());
    let draws = Material::new(port).draws(
        &shapes::quad(),
        shapes::filling(size),
        &View::flat(size, 0.0),
    )?;
    Renderer::default().render(&Pass::new(size, draws).into())
}
