//! Lowers the texture functions. The Program has one way to sample, and the rest are built on it.

use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::builtins::{Level, Lookup};
use crate::glsl::tree::Expr;
use crate::glsl::types::{Sampler, Scalar, Type};
use crate::glsl::version::Stage;
use crate::program::{Detail, Op, Sample, Value};
use crate::texture::SampleOptions;

impl Lowering<'_> {
    pub(super) fn sample(
        &mut self,
        lookup: Lookup,
        sampler: &Expr,
        operands: &[Values],
    ) -> Result<Values> {
        self.with_texture(sampler, operands[0][0], |lowering, texture| {
            let (uv, detail) = lowering.position(lookup, texture, operands);
            lowering.builder.origin.precision = sampler.precision.unwrap_or_default();
            let options = lowering.get_sample_options(lookup, operands);
            let mut color = lowering.builder.emit_sample(Sample { texture, uv, detail, options });
            if options.is_fetch {
                color = color.map(|channel| {
                    let channel = lowering.check_level(texture, operands[2][0], channel);
                    lowering.apply(Op::Fetched, [uv[0], uv[1], channel])
                });
            }
            color.into()
        })
    }

    pub(super) fn texture_size(&mut self, sampler: &Expr, operands: &[Values]) -> Result<Values> {
        self.with_texture(sampler, operands[0][0], |lowering, texture| {
            let level = operands[1][0];
            let size = lowering.level_size(texture, level).map(|side| {
                let side = lowering.check_level(texture, level, side);
                lowering.convert(side, Scalar::Int)
            });
            size.into()
        })
    }

    /// Returns `result`, which is undefined if `texture` has no mipmap with the index `level`.
    fn check_level(&mut self, texture: usize, level: Value, result: Value) -> Value {
        if self.builder.literal(level) == Some(0) {
            return result;
        }
        let level = self.convert(level, Scalar::Float);
        let level_count = self.builder.emit_level_count(texture);
        self.apply(Op::CheckLevel, [level, level_count, result])
    }

    fn get_sample_options(&self, lookup: Lookup, operands: &[Values]) -> SampleOptions {
        let is_fetch = lookup.level == Level::Fetch;
        // A fetch has one known level, and `position` adds its offset in that level's texels.
        let index = lookup.offset_position().filter(|_| !is_fetch);
        let texel_offset = [0, 1].map(|axis| {
            index.and_then(|index| self.builder.known(operands[index][axis])).unwrap_or(0) as i8
        });
        SampleOptions { texel_offset, is_fetch }
    }

    /// Runs `read` on the texture that `index` means. A loop's counter can make that any of them.
    fn with_texture(
        &mut self,
        sampler: &Expr,
        index: Value,
        read: impl Fn(&mut Self, usize) -> Values,
    ) -> Result<Values> {
        if sampler.ty != Type::Sampler(Sampler::FLAT) {
            let error = self.sources.error(sampler.span, format!("cannot read a `{}`", sampler.ty));
            return Err(
                error.note("pixelproof's textures are 2D pictures, read through `sampler2D`")
            );
        }
        if let Some(texture) = self.builder.literal(index) {
            return Ok(read(self, texture as usize));
        }
        let mut result = read(self, 0);
        for texture in 1..self.texture_count {
            let candidate = self.builder.int(texture as i32);
            let is_meant = self.apply(Op::IntEqual, [index, candidate]);
            result =
                self.either(is_meant, |lowering| Ok(read(lowering, texture)), |_| Ok(result))?;
            self.check_limits()?;
        }
        Ok(result)
    }

    /// Where to sample, and at what level of detail.
    fn position(
        &mut self,
        lookup: Lookup,
        texture: usize,
        operands: &[Values],
    ) -> ([Value; 2], Detail) {
        let mut uv = operands[1][..2].to_vec();
        let offset = lookup.offset_position().map(|position| &operands[position]);
        let zero = self.builder.float(0.0);
        let detail = match lookup.level {
            Level::Implicit if self.unit.dialect.stage == Stage::Vertex => Detail::Level(zero),
            Level::Implicit => {
                let bias = operands.get(2 + usize::from(offset.is_some()));
                Detail::Implicit(
                    self.check_implicit_level(texture, bias.map_or(zero, |bias| bias[0])),
                )
            }
            Level::Explicit | Level::Fetch => {
                Detail::Level(self.convert(operands[2][0], Scalar::Float))
            }
            Level::Gradients => {
                Detail::Gradients([2, 3].map(|at| [operands[at][0], operands[at][1]]))
            }
        };
        if lookup.is_projected {
            uv = self.builder.componentwise(Op::Div, &[&uv, &operands[1][operands[1].len() - 1..]]);
        }
        // Steps of our own making are not held to the shader's precision.
        self.builder.origin.precision = Default::default();
        let mut size = self.builder.texture_size(texture);
        if lookup.level == Level::Fetch {
            // Either filter gives a texel's own value at its centre.
            size = self.level_size(texture, operands[2][0]);
            let corner = [uv[0], uv[1]].map(|side| self.convert(side, Scalar::Float));
            let centre = corner.map(|side| self.with_float(side, Op::Add, 0.5));
            uv = self.builder.componentwise(Op::Div, &[&centre, &size]);
        }
        if let Some(offset) = offset {
            let texels = [offset[0], offset[1]].map(|side| self.convert(side, Scalar::Float));
            let shift = self.builder.componentwise(Op::Div, &[&texels, &size]);
            uv = self.builder.componentwise(Op::Add, &[&uv, &shift]);
        }
        ([uv[0], uv[1]], detail)
    }

    /// The width and height of a mipmap level, as floats.
    fn level_size(&mut self, texture: usize, level: Value) -> [Value; 2] {
        // An invalid level is reported by `check_level`, so it must not be an invalid shift too.
        let mask = self.builder.int(31);
        let level = self.apply(Op::BitAnd, [level, mask]);
        self.builder.texture_size(texture).map(|side| {
            let side = self.convert(side, Scalar::Int);
            let halved = self.apply(Op::IntShiftRight, [level, side]);
            let halved = self.convert(halved, Scalar::Float);
            self.with_float(halved, Op::Max, 1.0)
        })
    }
}
