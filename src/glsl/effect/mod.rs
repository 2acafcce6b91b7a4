//! Makes an [`Effect`] of a user's GLSL files: its uniforms become parameters, and its samplers
//! become slots.

mod bare;
mod glsl_canvas;
mod interface;
mod shadertoy;
mod supplied;
mod wrapper;

use std::path::Path;
use std::sync::{Arc, Once};

use self::interface::Interface;
use super::tree::Unit;
use super::{Stage, analyze, link};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::material::{
    self, Effect, Instance, Parameter, Slot, TextureConvention, attributes, uniforms,
};
use crate::program::Shader;
use crate::raster::{Depth, Draw, State};
use crate::{Result, files};

/// A file of GLSL.
#[derive(Clone, Debug)]
pub struct File {
    /// What errors call it.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl File {
    /// Reads a file as [`files::read_text`] does.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { name: path.display().to_string(), text: files::read_shader_text(path)? })
    }

    fn add_to(&self, sources: &mut SourceMap) -> Span {
        sources.add(&self.name, &self.text)
    }
}

/// An effect written in GLSL ES. It is drawn unblended; its parameters start at zero, and its
/// slots show the emblem.
///
/// ```
/// use pixelproof::glsl::{File, GlslEffect};
/// use pixelproof::{Material, Renderer, Scene};
///
/// let text = "uniform lowp vec4 tint; void main() { gl_FragColor = tint; }";
/// let file = File { name: "flat.frag".into(), text: text.into() };
/// let mut material = Material::new(GlslEffect::bare(&file, &[])?);
/// material.set_text("tint", "#ff8800")?;
/// let frame = Renderer::default().render(&Scene::of(material)?.draw_list(0.0)?)?;
/// assert_eq!(frame.get_pixel(0, 0).0, [255, 136, 0, 255]);
/// # Ok::<(), pixelproof::Error>(())
/// ```
pub struct GlslEffect {
    name: String,
    shader: Arc<Shader>,
    stage: material::Stage,
    interface: Interface,
    custom_attributes: Vec<(String, Diagnostic)>,
    /// Limits the warnings about missing attributes to the first draw that has any.
    attribute_warnings: Once,
}

impl GlslEffect {
    /// A fragment shader by itself, with either `main` or Shadertoy's `mainImage`. Its one `vec2`
    /// input is the UV. `defines` are macros, as names and values.
    pub fn bare(fragment: &File, defines: &[(String, String)]) -> Result<Self> {
        Self::compile_bare(fragment, defines, false)
    }

    /// `is_in_scene` says whether a scene file names the shader.
    pub(crate) fn compile_bare(
        fragment: &File,
        defines: &[(String, String)],
        is_in_scene: bool,
    ) -> Result<Self> {
        let mut sources = SourceMap::default();
        let file = fragment.add_to(&mut sources);
        let defines = wrapper::defines(&mut sources, &[file], defines)?;
        let (source, is_shadertoy) = wrapper::wrap(&sources, file, defines, Stage::Fragment);
        let unit = analyze(&sources, &source, Stage::Fragment)?;
        let convention = match is_shadertoy {
            true => Some(TextureConvention::Shadertoy),
            false => glsl_canvas::is_glsl_canvas_shader(&unit, is_in_scene)
                .then_some(TextureConvention::GlslCanvas),
        };
        let vertex = bare::vertex_stage(&mut sources, &unit, convention.is_some())?;
        let vertex_unit = analyze(&sources, &vertex, Stage::Vertex)?;
        Self::new(&sources, fragment, [&vertex_unit, &unit], convention)
    }

    /// A vertex and a fragment shader. The first reads the mesh's [`attributes`], and both may
    /// read the standard [`uniforms`].
    pub fn pair(vertex: &File, fragment: &File, defines: &[(String, String)]) -> Result<Self> {
        let mut sources = SourceMap::default();
        let files = [vertex, fragment].map(|file| file.add_to(&mut sources));
        let defines = wrapper::defines(&mut sources, &files, defines)?;
        let (vertex_source, _) = wrapper::wrap(&sources, files[0], defines, Stage::Vertex);
        let (source, is_shadertoy) = wrapper::wrap(&sources, files[1], defines, Stage::Fragment);
        let vertex_unit = analyze(&sources, &vertex_source, Stage::Vertex)?;
        let unit = analyze(&sources, &source, Stage::Fragment)?;
        let convention = is_shadertoy.then_some(TextureConvention::Shadertoy);
        Self::new(&sources, fragment, [&vertex_unit, &unit], convention)
    }

    fn new(
        sources: &SourceMap,
        fragment: &File,
        units: [&Unit; 2],
        convention: Option<TextureConvention>,
    ) -> Result<Self> {
        units.iter().try_for_each(|unit| supplied::check_types(sources, unit))?;
        let shader = link(sources, units[0], units[1])?;
        let has_normals =
            shader.vertex().inputs().iter().any(|input| input.name == attributes::NORMAL);
        let stem = Path::new(&fragment.name).file_stem().unwrap_or_default();
        Ok(Self {
            name: stem.to_string_lossy().into_owned(),
            shader: Arc::new(shader),
            stage: if has_normals { material::Stage::Sphere } else { material::Stage::Sprite },
            interface: Interface::new(units, convention),
            custom_attributes: supplied::list_custom_attributes(sources, units[0]),
            attribute_warnings: Once::new(),
        })
    }
}

fn is_named_as_color(name: &str) -> bool {
    name.to_lowercase().contains("colo")
}

impl Effect for GlslEffect {
    fn name(&self) -> &str {
        &self.name
    }

    fn stage(&self) -> material::Stage {
        self.stage
    }

    fn parameters(&self) -> &[Parameter] {
        &self.interface.parameters
    }

    fn slots(&self) -> &[Slot] {
        &self.interface.slots
    }

    fn draws(&self, instance: &Instance) -> Result<Vec<Draw>> {
        let depth = (self.stage == material::Stage::Sphere).then(Depth::default);
        let state = State { depth, ..State::default() };
        let mut draw = Draw { state, ..instance.draw(Arc::clone(&self.shader)) };
        uniforms::set(&mut draw, instance, self.stage);
        self.interface.supply_values(instance, &mut draw);
        let mut missing = (self.custom_attributes.iter())
            .filter(|(name, _)| instance.mesh.attribute(name).is_none())
            .peekable();
        if missing.peek().is_some() {
            self.attribute_warnings
                .call_once(|| missing.for_each(|(_, warning)| log::warn!("{warning}")));
        }
        Ok(vec![draw])
    }
}
