//! Reads a material's compiled shaders for hints about which values and times are worth a trial.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Mat4;

use crate::material::{View, shapes};
use crate::program::{Expression, Op, Program, Shader, Type};
use crate::{Material, Size};

/// The most constants that are taken from one material.
const MAX_CONSTANTS: usize = 8;

/// A larger constant is more likely a hash's than a threshold, and as a loop count it is slow.
const MAX_MAGNITUDE: f64 = 4096.0;

/// The shaders of one material.
pub(super) struct ShaderScan(Vec<Arc<Shader>>);

impl ShaderScan {
    pub fn new(material: &Material) -> Self {
        let view = View::flat(Size::constant(1, 1), 0.0);
        let draws = material.draws(&shapes::quad(), Mat4::IDENTITY, &view).unwrap_or_default();
        Self(draws.into_iter().map(|draw| draw.shader).collect())
    }

    fn iterate_programs(&self) -> impl Iterator<Item = &Program> {
        self.0.iter().flat_map(|shader| [shader.fragment(), shader.vertex()])
    }

    /// The type of the components of the uniform `name`, or `Float` if there is none of that name.
    pub fn get_scalar_type(&self, name: &str) -> Type {
        let mut uniforms = self.iterate_programs().flat_map(Program::uniforms);
        uniforms.find(|uniform| uniform.name == name).map_or(Type::Float, |uniform| uniform.scalar)
    }

    /// Returns distinct constants other than 0 and 1, starting with those that are the fewest
    /// operations away from a uniform.
    pub fn list_constants(&self) -> Vec<f64> {
        let mut ranked: Vec<_> = self.iterate_programs().flat_map(rank_constants).collect();
        ranked.sort_by_key(|&(distance, _)| distance);
        let mut seen = HashSet::from([0.0, -0.0, 1.0].map(f64::to_bits));
        let constants = ranked.into_iter().map(|(_, constant)| constant);
        constants
            .filter(|constant| constant.abs() <= MAX_MAGNITUDE && seen.insert(constant.to_bits()))
            .take(MAX_CONSTANTS)
            .collect()
    }

    /// Returns the uniforms that are the weight of a `mix`, directly or after `clamp` or `smoothstep`.
    pub fn list_mix_weights(&self) -> HashSet<&str> {
        let mut names = HashSet::new();
        for program in self.iterate_programs() {
            for value in program.values() {
                let &Expression::Apply(Op::Mix, [_, _, mut weight]) = program.expression(value)
                else {
                    continue;
                };
                while let &Expression::Apply(Op::Clamp, [operand, ..])
                | &Expression::Apply(Op::Smoothstep, [.., operand]) =
                    program.expression(weight)
                {
                    weight = operand;
                }
                if let &Expression::Uniform { variable, .. } = program.expression(weight) {
                    names.insert(program.uniforms()[variable].name.as_str());
                }
            }
        }
        names
    }
}

/// Lists the constant operands of `program`, each with the number of operations between a uniform
/// and the operation that uses it.
fn rank_constants(program: &Program) -> Vec<(u32, f64)> {
    let (mut distances, mut ranked) = (HashMap::new(), Vec::new());
    for value in program.values() {
        match program.expression(value) {
            Expression::Uniform { .. } => _ = distances.insert(value, 0),
            Expression::Apply(_, operands) => {
                let nearest = operands.iter().filter_map(|operand| distances.get(operand)).min();
                let distance =
                    nearest.map_or(u32::MAX, |distance: &u32| distance.saturating_add(1));
                distances.insert(value, distance);
                for &operand in operands {
                    let &Expression::Constant(bits) = program.expression(operand) else { continue };
                    ranked.extend(match program.type_of(operand) {
                        Type::Float => Some((distance, f32::from_bits(bits).into())),
                        Type::Int | Type::Uint => Some((distance, bits.cast_signed().into())),
                        Type::Bool => None,
                    });
                }
            }
            _ => {}
        }
    }
    ranked
}
