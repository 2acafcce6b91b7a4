//! Lowering: runs a checked shader symbolically, and records what it computes as a [`Program`].
//!
//! Every value is flattened to scalars and every call is inlined. Variables exist only here, as
//! names for values; where paths meet, the variables that differ become selects. A sampler is the
//! integer index of its texture, so it passes through structs, arrays and calls like any value.

mod arithmetic;
mod branches;
mod builtins;
mod calls;
mod checks;
mod expressions;
mod geometry;
mod interface;
mod loops;
mod packing;
mod places;
mod statements;
mod textures;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::branches::{Slot, State};
use super::tree::{Expr, Role, Unit, VariableId};
use super::types::{Precision, Scalar, Type};
use super::{Result, limits};
use crate::diagnostic::{SourceMap, Span};
use crate::memory;
use crate::program::{Builder, Op, Origin, Program, Value};

/// The scalars of one GLSL value, column by column and member by member.
type Values = Rc<[Value]>;

/// The program that runs the globals' initialisers and then `main`.
pub fn lower(sources: &SourceMap, unit: &Unit) -> Result<Program> {
    let main = unit.functions.iter().find(|function| function.name == "main");
    let Some(main) = main else {
        let message = format!("the {} shader has no `void main()`", unit.dialect.stage);
        return Err(sources.error(unit.origin.slice(0..0), message));
    };
    let mut lowering = Lowering::new(sources, unit, 0);
    lowering.declare_interface()?;
    lowering.block(&unit.globals)?;
    lowering.call(main, &[], main.span)?;
    lowering.finish_outputs()?;
    // Optimising and linking each make copies of it.
    memory::claim(700 * lowering.builder.size(), "this shader")
        .map_err(|error| sources.error(unit.origin, error.to_string()))?;
    let mut program = lowering.builder.finish(sources.clone());
    // With no default, each float names its precision, and only those that say so are highp.
    program.float_precision = unit.float_precision.unwrap_or(Precision::Medium);
    Ok(program)
}

/// The bits of a constant expression. `work` is what earlier ones have cost, and is added to.
pub fn evaluate(
    sources: &SourceMap,
    unit: &Unit,
    value: &Expr,
    work: &mut usize,
) -> Result<Vec<u32>> {
    let mut lowering = Lowering::new(sources, unit, *work);
    let values = lowering.expression(value)?;
    *work = lowering.work + lowering.builder.size();
    let bits: Option<_> = values.iter().map(|&value| lowering.builder.known(value)).collect();
    bits.ok_or_else(|| sources.error(value.span, "this cannot be worked out while compiling"))
}

struct Lowering<'a> {
    sources: &'a SourceMap,
    unit: &'a Unit,
    builder: Builder,
    /// What can change along a path.
    state: State,
    /// Uniforms, inputs and constants, which never do.
    fixed: BTreeMap<VariableId, Values>,
    /// The conditions of the branches and loops that lead here, outermost first.
    path: Vec<Value>,
    /// The result type of the function being inlined.
    result_type: &'a Type,
    result_precision: Option<Precision>,
    texture_count: usize,
    /// False where assignments are not worth showing as steps.
    is_naming: bool,
    /// How many of the builder's values only mark others, and cost the exact frame nothing.
    marker_count: usize,
    depth: usize,
    work: usize,
}

impl<'a> Lowering<'a> {
    fn new(sources: &'a SourceMap, unit: &'a Unit, work: usize) -> Self {
        let mut lowering = Self {
            sources,
            unit,
            builder: Builder::default(),
            state: State::new(),
            fixed: BTreeMap::new(),
            path: Vec::new(),
            result_type: &Type::Void,
            result_precision: None,
            texture_count: 0,
            is_naming: true,
            marker_count: 0,
            depth: 0,
            work,
        };
        lowering.raise(Slot::Live);
        lowering
    }

    /// Where the next operations come from. With no precision in sight, only literals are involved.
    fn set_origin(&mut self, span: Span, precision: Option<Precision>) {
        self.builder.origin = Origin { span: Some(span), precision: precision.unwrap_or_default() };
    }

    fn apply<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        self.builder.apply(op, &operands)
    }

    /// Whether a boolean is settled while compiling, and how.
    fn settled(&self, condition: Value) -> Option<bool> {
        self.builder.literal(condition).map(|bits| bits != 0)
    }

    fn variable(&mut self, id: VariableId) -> Values {
        if let Some(values) = self.state.get(&Slot::Variable(id)).or_else(|| self.fixed.get(&id)) {
            return Rc::clone(values);
        }
        let variable = self.unit.variable(id);
        let Role::Constant(bits) = &variable.role else { return self.unset(&variable.ty) };
        self.work += bits.len();
        let constants = scalars(&variable.ty).into_iter().zip(bits);
        constants.map(|(scalar, &bits)| self.builder.constant(scalar, bits)).collect()
    }

    /// What a variable holds before it is written: zero in the exact frame, anything on a GPU.
    fn unset(&mut self, ty: &Type) -> Values {
        self.emit_unwritten(Op::Unset, ty)
    }

    /// The same for a local, a global or an `out` parameter, which WebGL sets to zero.
    fn emit_initial_value(&mut self, ty: &Type) -> Values {
        self.emit_unwritten(
            if self.unit.zeroed_text.is_some() { Op::Zeroed } else { Op::Unset },
            ty,
        )
    }

    fn emit_unwritten(&mut self, op: Op, ty: &Type) -> Values {
        self.work += ty.components();
        let (zero, size) = (self.builder.float(0.0), self.builder.size());
        let offset = self.builder.origin.span.map_or(0, |span| span.range().start);
        let site = self.builder.constant(Scalar::Uint, !(offset as u32));
        let unset = self.apply(op, [site, zero]);
        let mut values = Vec::new();
        for run in scalars(ty).chunk_by(PartialEq::eq) {
            values.resize(values.len() + run.len(), self.convert(unset, run[0]));
        }
        self.marker_count += self.builder.size() - size;
        values.into()
    }

    /// Shows `values` as the variable's new value to those who follow the program step by step.
    fn name(&mut self, id: VariableId, values: &[Value]) {
        let variable = self.unit.variable(id);
        if self.is_naming && variable.ty.scalar().is_some() {
            self.work += self.path.len();
            self.builder.name_where(&variable.name, values, &self.path);
        }
    }

    /// Runs a step that may recurse, within the limits on depth and size.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.work += 1;
        self.check_limits()?;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn count_operations(&self) -> usize {
        self.builder.size() - self.marker_count
    }

    fn check_limits(&self) -> Result<()> {
        let problem = if self.depth > limits::INLINED_NESTING {
            format!("is nested more than {} levels deep", limits::INLINED_NESTING)
        } else if self.count_operations() > limits::OPERATIONS {
            format!("has more than {} operations", limits::OPERATIONS)
        } else if self.builder.requests() > limits::REPEATED_OPERATIONS {
            format!("has more than {} operations, counting repeats", limits::REPEATED_OPERATIONS)
        } else if self.work > limits::COPIED_SCALARS {
            format!("copies more than {} scalars", limits::COPIED_SCALARS)
        } else {
            return Ok(());
        };
        let span = self.builder.origin.span.unwrap_or(self.unit.origin);
        Err(self.sources.error(span, format!("with its calls inlined, the shader {problem}")))
    }
}

/// The type of each of `ty`'s scalars.
fn scalars(ty: &Type) -> Vec<Scalar> {
    match ty {
        Type::Struct(definition) => {
            definition.members.iter().flat_map(|member| scalars(&member.ty)).collect()
        }
        Type::Array(element, length) => scalars(element).repeat(*length),
        _ => vec![ty.scalar().unwrap_or(Scalar::Int); ty.components()],
    }
}
