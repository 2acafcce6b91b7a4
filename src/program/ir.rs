//! The data of a [`Program`]: values in static single assignment form, and the order to run them in.

use super::Op;
use super::tap::Tap;
use crate::diagnostic::{SourceMap, Span};
use crate::math::lanes::Scalar;
use crate::math::range::Range;
use crate::texture::SampleOptions;

/// One scalar of a program. It means something only to the builder that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(super) u32);

impl Value {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// How the 32 bits of a value are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// IEEE binary32.
    Float,
    /// Two's complement.
    Int,
    /// Unsigned.
    Uint,
    /// All ones or all zeros.
    Bool,
}

impl Type {
    /// Whether `bits` are an integer that `mediump` need not hold.
    pub(super) fn overflows_16_bits(self, bits: u32) -> bool {
        match self {
            Self::Int => i16::try_from(bits as i32).is_err(),
            Self::Uint => u16::try_from(bits).is_err(),
            Self::Float | Self::Bool => false,
        }
    }

    /// The word that holds `number`, converted as GLSL's constructors do.
    pub fn encode(self, number: f64) -> u32 {
        match self {
            Self::Float => (number as f32).to_bits(),
            Self::Int => number as i32 as u32,
            Self::Uint => number as u32,
            Self::Bool => u32::from(number != 0.0).wrapping_neg(),
        }
    }
}

/// A GLSL precision qualifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    /// `lowp`
    Low,
    /// `mediump`
    Medium,
    /// `highp`
    #[default]
    High,
}

/// Where a value was written, and how precise it was asked to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The place in [`Program::sources`]; none for a Rust port.
    pub span: Option<Span>,
    /// The precision in force there.
    pub precision: Precision,
}

/// A direction on screen, as `gl_FragCoord` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// To the right.
    X,
    /// Upward.
    Y,
}

/// Where a sample's level of detail comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail<T = Value> {
    /// From how the coordinates change across the pixel's 2x2 quad, plus a bias.
    Implicit(T),
    /// Given outright. A vertex program has no neighbours, so it needs this or gradients.
    Level(T),
    /// From the given change of (u, v) along x, and along y.
    Gradients([[T; 2]; 2]),
}

impl<T: Copy> Detail<T> {
    pub(super) fn operands(&self) -> &[T] {
        match self {
            Self::Implicit(operand) | Self::Level(operand) => std::slice::from_ref(operand),
            Self::Gradients(gradients) => gradients.as_flattened(),
        }
    }

    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> Detail<U> {
        match self {
            Self::Implicit(bias) => Detail::Implicit(convert(bias)),
            Self::Level(level) => Detail::Level(convert(level)),
            Self::Gradients(gradients) => Detail::Gradients(gradients.map(|uv| uv.map(&convert))),
        }
    }
}

/// How a fragment input varies across a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// With perspective correction.
    #[default]
    Smooth,
    /// Not at all: it has the value of the triangle's last vertex.
    Flat,
    /// As `Smooth`, but under multisampling a partly covered pixel is interpolated at a covered
    /// sample, so the value is never extrapolated.
    Centroid,
}

/// A named input, uniform or output. Matrices and arrays are flattened, column by column.
#[derive(Clone, Debug)]
pub struct Variable {
    /// The name that OpenGL would use, without any trailing `[0]`.
    pub name: String,
    /// The type of each component.
    pub scalar: Type,
    /// The components.
    pub values: Vec<Value>,
    /// Meaningful for the inputs of a fragment program.
    pub interpolation: Interpolation,
}

/// A named intermediate result, kept so that people can follow the program.
#[derive(Clone, Debug)]
pub struct Step {
    /// The variable's name.
    pub name: String,
    /// Its components at this point.
    pub values: Vec<Value>,
    /// Where it was assigned.
    pub span: Option<Span>,
    /// The conditions of the branches round it, outermost first. After one that is false, the
    /// rest and the components hold rubbish.
    pub conditions: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expression {
    Constant(u32),
    /// A component of `Program::uniforms[variable]`.
    Uniform {
        variable: usize,
        component: usize,
    },
    /// A component of `Program::inputs[variable]`.
    Input {
        variable: usize,
        component: usize,
    },
    /// The width or the height of a texture's first level, as a float.
    TextureSize {
        texture: usize,
        axis: usize,
    },
    /// The number of mipmap levels of the texture with this index, as a float.
    TextureLevelCount(usize),
    /// Operands past the arity repeat the first.
    Apply(Op, [Value; 3]),
    Derivative(Axis, Value),
    /// The red of a sample. The next three values are its [`Expression::Channel`]s.
    Sample(Box<Sample>),
    /// Green, blue or alpha of the sample given.
    Channel(Value),
    /// The item at an index, which is clamped.
    Pick(Value, Box<[Value]>),
    /// A variable of a loop; see [`Loop`].
    Carried,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sample {
    pub texture: usize,
    pub uv: [Value; 2],
    pub detail: Detail,
    pub options: SampleOptions,
}

impl Expression {
    pub fn applying(op: Op, operands: &[Value]) -> Self {
        Self::Apply(op, std::array::from_fn(|index| *operands.get(index).unwrap_or(&operands[0])))
    }

    /// Whether it is the same in every lane, given which values are.
    pub fn is_uniform(&self, is_uniform: impl Fn(Value) -> bool) -> bool {
        match self {
            Self::Constant(_)
            | Self::Uniform { .. }
            | Self::TextureSize { .. }
            | Self::TextureLevelCount(_) => true,
            Self::Apply(..) | Self::Pick(..) => self.operands().all(is_uniform),
            _ => false,
        }
    }

    /// False where the rasterizer, a sample or a loop writes the value.
    pub fn has_statement(&self) -> bool {
        !matches!(self, Self::Input { .. } | Self::Channel(_) | Self::Carried)
    }

    /// What computing this as `value` writes: itself, and for a sample the other channels too.
    pub fn results(&self, value: Value) -> impl Iterator<Item = Value> + use<> {
        (value.0..value.0 + if matches!(self, Self::Sample(_)) { 4 } else { 1 }).map(Value)
    }

    pub fn replace_operands(&mut self, replace: impl Fn(Value) -> Value) {
        match self {
            Self::Apply(_, operands) => *operands = operands.map(replace),
            Self::Derivative(_, value) => *value = replace(*value),
            Self::Sample(sample) => {
                (sample.uv, sample.detail) = (sample.uv.map(&replace), sample.detail.map(&replace));
            }
            Self::Pick(index, items) => {
                std::iter::once(index).chain(items).for_each(|value| *value = replace(*value));
            }
            _ => {}
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> {
        let (first, rest): (&[Value], &[Value]) = match self {
            Self::Apply(op, operands) => (&operands[..op.arity()], &[]),
            Self::Derivative(_, value) | Self::Channel(value) => (std::slice::from_ref(value), &[]),
            Self::Sample(sample) => (&sample.uv, sample.detail.operands()),
            Self::Pick(index, items) => (std::slice::from_ref(index), items),
            _ => (&[], &[]),
        };
        first.iter().chain(rest).copied()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub expression: Expression,
    pub scalar: Type,
    /// The same in every lane, and so computed once a draw instead of in a [`Statement`].
    pub is_uniform: bool,
    pub known: Option<Known>,
    pub origin: Origin,
}

/// A value that depends on constants alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    pub exact: Range<Scalar>,
    /// What a GPU may make of it.
    pub allowed: Range<Scalar>,
    /// Whether every GPU agrees on it, as long as it computes in 32 bits.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    Compute(Value),
    /// Work that matters only to lanes where the condition holds, and may be skipped if none does.
    Guard(Value, Vec<Statement>),
    Loop(Loop),
    /// Where a uniform value, which the prologue computes, was written. It does nothing.
    Hoisted(Value),
    /// Where an entry of [`Program::steps`] was named. It does nothing.
    Name(usize),
    Tap(Tap),
}

impl Statement {
    /// See [`Program::loop_copies`].
    pub fn loop_copies(block: &[Self]) -> Vec<(Value, Value)> {
        let (mut copies, mut pending) = (Vec::new(), Vec::from_iter(block));
        while let Some(statement) = pending.pop() {
            match statement {
                Self::Guard(_, body) => pending.extend(body),
                Self::Loop(Loop { carried, body, .. }) => {
                    let sources = |one: &Carried| [(one.initial, one.value), (one.next, one.value)];
                    copies.extend(carried.iter().flat_map(sources));
                    pending.extend(body);
                }
                _ => {}
            }
        }
        copies
    }
}

/// Repeats `body` while the first carried value is true in any lane.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub carried: Vec<Carried>,
    pub body: Vec<Statement>,
    pub span: Option<Span>,
}

/// `value` starts as `initial`, and becomes `next` after each pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Carried {
    pub value: Value,
    pub initial: Value,
    pub next: Value,
}

/// One stage of a shader, as a [port](crate::port) or the GLSL front end records it.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) nodes: Vec<Node>,
    pub(super) body: Vec<Statement>,
    pub(super) inputs: Vec<Variable>,
    pub(super) uniforms: Vec<Variable>,
    pub(super) textures: Vec<String>,
    pub(super) outputs: Vec<Variable>,
    pub(super) discard: Option<Value>,
    pub(super) steps: Vec<Step>,
    /// The values, in rising order, whose two operands were sorted so that they could be shared.
    pub(super) swapped: Vec<Value>,
    pub(super) sources: SourceMap,
    /// What floats have unless they say otherwise.
    pub(crate) float_precision: Precision,
    /// Whether an [`Op::Zeroed`] is undefined on ranges.
    pub(super) checks_zeroed_variables: bool,
}

impl Program {
    /// How many values it has.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Vertex attributes, or a fragment program's varyings and built-in inputs.
    pub fn inputs(&self) -> &[Variable] {
        &self.inputs
    }

    /// The name of the texture in each sample and each query of a size.
    pub(super) fn textures_read(&self) -> impl Iterator<Item = String> {
        self.nodes.iter().filter_map(|node| match &node.expression {
            Expression::Sample(sample) => Some(self.textures[sample.texture].clone()),
            Expression::TextureSize { texture, .. } => Some(self.textures[*texture].clone()),
            _ => None,
        })
    }

    /// The uniforms, in order of declaration.
    pub fn uniforms(&self) -> &[Variable] {
        &self.uniforms
    }

    /// The names of the textures that it may sample.
    pub fn textures(&self) -> &[String] {
        &self.textures
    }

    /// What it writes.
    pub fn outputs(&self) -> &[Variable] {
        &self.outputs
    }

    /// The named values, in the order that they were computed.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The texts that spans point into.
    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// Where `value` was first written.
    pub fn origin(&self, value: Value) -> Origin {
        self.node(value).origin
    }

    /// How `value` is computed.
    pub(crate) fn expression(&self, value: Value) -> &Expression {
        &self.node(value).expression
    }

    /// The operand of `value` that was written at `index`.
    pub(crate) fn written_operand(&self, value: Value, index: usize) -> Option<Value> {
        let is_swapped = self.swapped.binary_search(&value).is_ok();
        self.expression(value).operands().nth(index ^ usize::from(is_swapped))
    }

    /// Every value, each after its operands.
    pub(crate) fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.nodes.len() as u32).map(Value)
    }

    pub(crate) fn type_of(&self, value: Value) -> Type {
        self.node(value).scalar
    }

    /// Each value that is copied into a loop's variable, with that variable.
    pub(crate) fn loop_copies(&self) -> Vec<(Value, Value)> {
        Statement::loop_copies(&self.body)
    }

    pub(super) fn node(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }

    pub(super) fn output(&self, name: &str) -> Option<&[Value]> {
        self.outputs.iter().find(|output| output.name == name).map(|output| &output.values[..])
    }
}
