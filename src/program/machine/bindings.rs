//! The prologue: work on uniforms alone, done once a draw.
//!
//! It runs on ranges too, because a GPU's `cos(time)` has as much error as any other cosine.

use super::pick;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::program::ir::Expression;
use crate::program::{Evaluator, Tape};
use crate::texture::Texture;

/// What a tape needs from one draw.
pub(crate) struct Bindings {
    pub(super) broadcasts: Vec<Range<Scalar>>,
    pub textures: Vec<Texture>,
    /// Whether fragments must be run in whole 2x2 quads.
    pub needs_quads: bool,
}

impl Bindings {
    /// `uniforms` and `textures` follow the program's own lists. A missing number is 0.
    pub fn new<E: Evaluator>(
        evaluator: E,
        tape: &Tape,
        uniforms: &[&[f64]],
        textures: Vec<Texture>,
    ) -> Self {
        let mut values: Vec<Range<Scalar>> = Vec::with_capacity(tape.prologue.len());
        for (expression, scalar) in &tape.prologue {
            let point = |bits| Range::point(Scalar::splat_bits(bits));
            values.push(match expression {
                Expression::Constant(bits) => point(*bits),
                Expression::Uniform { variable, component } => {
                    let number =
                        uniforms.get(*variable).and_then(|numbers| numbers.get(*component));
                    point(scalar.encode(*number.unwrap_or(&0.0)))
                }
                Expression::TextureSize { texture, axis } => {
                    let size: [u32; 2] = textures[*texture].image().dimensions().into();
                    point((size[*axis] as f32).to_bits())
                }
                Expression::TextureLevelCount(texture) => {
                    point((textures[*texture].get_level_count() as f32).to_bits())
                }
                Expression::Apply(op, operands) => {
                    evaluator.evaluate(*op, operands.map(|operand| values[operand.index()]))
                }
                Expression::Pick(index, items) => {
                    let item = |position: usize| values[items[position].index()];
                    pick::<E>(*scalar, values[index.index()], items.len(), item)
                }
                other => unreachable!("{other:?} is not uniform"),
            });
        }
        let needs_detail = |&texture: &usize| textures[texture].sampler().needs_detail();
        let needs_quads = tape.has_derivatives || tape.implicit_textures.iter().any(needs_detail);
        let broadcasts = tape.broadcasts.iter().map(|&entry| values[entry]).collect();
        Self { broadcasts, textures, needs_quads }
    }
}
