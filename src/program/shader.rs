//! Links a vertex and a fragment program.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::gate::gated;
use super::halve::halved;
use super::{
    Expression, Interpolation, Listener, Op, Precision, PrecisionMode, Program, Slot, Tape, Type,
    Value,
};
use crate::{Error, Result};

/// The names of the inputs and outputs that the pipeline itself gives meaning to.
pub mod built_in {
    /// Vertex input: the vertex's index, an integer.
    pub const VERTEX_ID: &str = "gl_VertexID";
    /// Vertex output: the position in clip space.
    pub const POSITION: &str = "gl_Position";
    /// Fragment input: the pixel's centre from the bottom left, its depth, and 1/w.
    pub const FRAG_COORD: &str = "gl_FragCoord";
    /// Fragment input: whether the triangle faces the viewer.
    pub const FRONT_FACING: &str = "gl_FrontFacing";
    /// Fragment output: red, green, blue and alpha.
    pub const FRAG_COLOR: &str = "gl_FragColor";
    /// Fragment output: a depth in place of the triangle's own.
    pub const FRAG_DEPTH: &str = "gl_FragDepth";
}

/// The GLSL that a driver is given, word for word, in place of the programs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GlslSource {
    /// The vertex stage.
    pub vertex: String,
    /// The fragment stage.
    pub fragment: String,
    /// The fragment stage's colour variable, such as `gl_FragColor`, which an alpha test reads.
    pub color_output: String,
}

/// What the rasterizer writes into one register of the fragment program, other than a smooth varying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FragmentInput {
    /// The vertex tape's output of this index, from the last vertex.
    Flat(usize),
    /// A component of `gl_FragCoord`.
    Coordinate(usize),
    FrontFacing,
}

/// A vertex and a fragment program, linked and ready to draw with.
#[derive(Debug)]
pub struct Shader {
    vertex: Program,
    fragment: Program,
    glsl: Option<GlslSource>,
    textures_read: BTreeSet<String>,
    /// By the vertex program, and by the fragment program.
    uniforms_read: [BTreeSet<String>; 2],
    /// Itself in fp16 as declared, and then throughout. None if it is one of those, or was changed since.
    halved: Option<[OnceLock<Arc<Shader>>; 2]>,
    /// Itself with its checks, which ranges run. None if it has none, or is that shader.
    checked: Option<OnceLock<Arc<Shader>>>,
    /// Its outputs are the position, and then the varyings that the fragment tape reads.
    pub(crate) vertex_tape: Tape,
    /// It has one more uniform than the program: whether the blend ignores transparent fragments.
    pub(crate) fragment_tape: Tape,
    /// The fragment registers of the smooth varyings, which come straight after the position.
    pub(crate) varyings: Vec<Slot>,
    /// The indices in `varyings` of those that are declared `centroid`.
    pub(crate) centroid_indices: Vec<usize>,
    pub(crate) fragment_inputs: Vec<(FragmentInput, Slot)>,
    pub(crate) color: [Slot; 4],
    pub(crate) discard: Option<Slot>,
    pub(crate) depth: Option<Slot>,
    /// Hears the taps. With one, every covered fragment must be shaded, even if it cannot show.
    pub(crate) listener: Option<Arc<dyn Listener>>,
}

fn four_floats(program: &Program, stage: &str, name: &str) -> Result<Vec<Value>> {
    match program.output(name) {
        Some(values) if values.len() == 4 && program.node(values[0]).scalar == Type::Float => {
            Ok(values.to_vec())
        }
        _ => Err(Error::Invalid(format!(
            "the {stage} program does not write four floats to `{name}`"
        ))),
    }
}

impl Shader {
    /// Matches the fragment program's inputs to the vertex program's outputs by name.
    ///
    /// Fails if one that is read has no match of the same type and length.
    pub fn link(vertex: Program, fragment: Program) -> Result<Self> {
        Self::link_programs(vertex, fragment, false)
    }

    fn link_programs(vertex: Program, fragment: Program, keeps_checks: bool) -> Result<Self> {
        let mut results = four_floats(&fragment, "fragment", built_in::FRAG_COLOR)?;
        let depth =
            fragment.output(built_in::FRAG_DEPTH).and_then(|values| values.first().copied());
        results.extend(fragment.discard.into_iter().chain(depth));
        let gated = gated(&fragment.bypass_markers(keeps_checks), &results[..4], &results[4..]);
        let fragment_tape = Tape::compile(&gated, &results);

        let mut vertex_results = four_floats(&vertex, "vertex", built_in::POSITION)?;
        let (mut varyings, mut fragment_inputs, mut flat) = (Vec::new(), Vec::new(), Vec::new());
        let mut centroid_indices = Vec::new();
        for input in &fragment_tape.inputs {
            let variable = &fragment.inputs[input.variable];
            match variable.name.as_str() {
                built_in::FRAG_COORD => {
                    fragment_inputs.push((FragmentInput::Coordinate(input.component), input.slot))
                }
                built_in::FRONT_FACING => {
                    fragment_inputs.push((FragmentInput::FrontFacing, input.slot))
                }
                name => {
                    let Some(values) = vertex.output(name) else {
                        let known = vertex.outputs.iter().map(|output| output.name.as_str());
                        return Err(Error::unknown("the vertex program", "output", name, known));
                    };
                    if values.len() != variable.values.len()
                        || vertex.node(values[0]).scalar != variable.scalar
                    {
                        let message = format!(
                            "`{name}` has different types in the vertex and fragment programs"
                        );
                        return Err(Error::Invalid(message));
                    }
                    if variable.interpolation != Interpolation::Flat
                        && variable.scalar == Type::Float
                    {
                        if variable.interpolation == Interpolation::Centroid {
                            centroid_indices.push(varyings.len());
                        }
                        vertex_results.push(values[input.component]);
                        varyings.push(input.slot);
                    } else {
                        flat.push((values[input.component], input.slot));
                    }
                }
            }
        }
        for (value, slot) in flat {
            fragment_inputs.push((FragmentInput::Flat(vertex_results.len()), slot));
            vertex_results.push(value);
        }

        let (outputs, vertex_tape) = (
            &fragment_tape.outputs,
            Tape::compile(&vertex.bypass_markers(keeps_checks), &vertex_results),
        );
        let has_checks = !keeps_checks && (vertex.has_checks() || fragment.has_checks());
        Ok(Self {
            color: std::array::from_fn(|channel| outputs[channel]),
            discard: fragment.discard.map(|_| outputs[4]),
            depth: depth.map(|_| outputs[outputs.len() - 1]),
            uniforms_read: [
                vertex_tape.uniforms_read(&vertex),
                fragment_tape.uniforms_read(&fragment),
            ],
            textures_read: vertex.textures_read().chain(fragment.textures_read()).collect(),
            vertex_tape,
            fragment_tape,
            varyings,
            centroid_indices,
            fragment_inputs,
            vertex,
            fragment,
            glsl: None,
            halved: Some(Default::default()),
            checked: has_checks.then(OnceLock::new),
            listener: None,
        })
    }

    /// Attaches the GLSL that means the same as the programs, so that a driver can draw it too.
    pub fn with_glsl(self, glsl: GlslSource) -> Self {
        Self { glsl: Some(glsl), ..self }
    }

    pub(crate) fn heard_by(self, listener: Arc<dyn Listener>) -> Self {
        Self { listener: Some(listener), ..self.never_halved() }
    }

    /// For programs that were changed after any rounding to fp16.
    pub(crate) fn never_halved(self) -> Self {
        Self { halved: None, ..self }
    }

    /// Whether `mode` rounds even the fragment program's `highp` floats.
    pub(crate) fn is_forced_by(&self, mode: PrecisionMode) -> bool {
        mode == PrecisionMode::Mediump && self.fragment.float_precision == Precision::High
    }

    /// The shader that rounds as `mode` says, unless that is this one. It is made once.
    pub(crate) fn halved(&self, mode: PrecisionMode) -> Option<&Arc<Self>> {
        let made = self.halved.as_ref().filter(|_| mode != PrecisionMode::Highp)?;
        let is_forced = self.is_forced_by(mode);
        Some(made[usize::from(is_forced)].get_or_init(|| {
            let [vertex, fragment] = halved(&self.vertex, &self.fragment, is_forced);
            let linked = Self::link(vertex, fragment).expect("the interface is unchanged");
            Arc::new(Self { glsl: self.glsl.clone(), halved: None, ..linked })
        }))
    }

    /// The shader that also runs the checks for undefined results, if it has any. It is made once.
    pub(crate) fn get_checked(&self) -> Option<&Arc<Self>> {
        Some(self.checked.as_ref()?.get_or_init(|| {
            let linked = Self::link_programs(self.vertex.clone(), self.fragment.clone(), true);
            let linked = linked.expect("the front end has matched every input that a check reads");
            Arc::new(Self { listener: self.listener.clone(), ..linked.never_halved() })
        }))
    }

    /// The vertex program.
    pub fn vertex(&self) -> &Program {
        &self.vertex
    }

    /// The fragment program.
    pub fn fragment(&self) -> &Program {
        &self.fragment
    }

    /// Whether either program reads the texture called `name`, as opposed to only declaring it.
    pub fn reads_texture(&self, name: &str) -> bool {
        self.textures_read.contains(name)
    }

    /// Whether the vertex program needs the attribute or uniform `name` for anything that is drawn.
    pub(crate) fn vertex_needs(&self, name: &str) -> bool {
        let Self { vertex, vertex_tape: tape, .. } = self;
        self.uniforms_read[0].contains(name)
            || tape.inputs.iter().any(|input| vertex.inputs[input.variable].name == name)
    }

    /// Whether anything that is drawn depends on the uniform `name`.
    pub(crate) fn reads_uniform(&self, name: &str) -> bool {
        self.uniforms_read.iter().any(|names| names.contains(name))
    }

    /// Whether anything that is drawn may depend on a variable that was never written.
    pub(crate) fn reads_unset_variables(&self) -> bool {
        let mut prologues = self.vertex_tape.prologue.iter().chain(&self.fragment_tape.prologue);
        prologues.any(|(expression, _)| matches!(expression, Expression::Apply(Op::Unset, _)))
    }

    /// Whether either program has a loop that was not unrolled.
    pub(crate) fn has_loops(&self) -> bool {
        self.vertex_tape.has_loops || self.fragment_tape.has_loops
    }

    /// Whether the fragment program needs this component of its input `name`.
    pub(crate) fn fragment_reads(&self, name: &str, component: usize) -> bool {
        let mut inputs =
            self.fragment_tape.inputs.iter().filter(|input| input.component == component);
        inputs.any(|input| self.fragment.inputs[input.variable].name == name)
    }

    /// The GLSL for drivers, if any was attached.
    pub fn glsl(&self) -> Option<&GlslSource> {
        self.glsl.as_ref()
    }
}
