//! Our render state, in OpenGL's words.

use serde::Serialize;

use crate::Size;
use crate::raster::{Blend, Compare, Cull, Equation, Factor, State, StencilOp};

/// The calls that set all of the state, so that nothing is left from the draw before. Each field
/// but the first holds the arguments of the function that it is named after.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StateCalls {
    /// Each capability, and whether it is enabled.
    pub switches: [(u32, bool); 5],
    pub cull_face: [u32; 1],
    pub scissor: [i32; 4],
    pub stencil_func: (u32, i32, u32),
    pub stencil_op: [u32; 3],
    pub stencil_mask: [u32; 1],
    pub depth_func: [u32; 1],
    pub depth_mask: [bool; 1],
    pub blend_func_separate: [u32; 4],
    pub blend_equation_separate: [u32; 2],
    pub blend_color: [f32; 4],
    pub color_mask: [bool; 4],
}

impl StateCalls {
    pub fn new(state: &State, target: Size) -> Self {
        let (depth, stencil) = (state.depth.unwrap_or_default(), state.stencil.unwrap_or_default());
        let Blend { color, alpha, constant } = state.blend.unwrap_or(Blend::ALPHA);
        let area = state.drawable(target);
        let ([left, bottom], [right, top]) = (area.low, area.high);
        Self {
            switches: [
                (glow::CULL_FACE, state.cull != Cull::None),
                (glow::SCISSOR_TEST, state.scissor.is_some()),
                (glow::STENCIL_TEST, state.stencil.is_some()),
                (glow::DEPTH_TEST, state.depth.is_some()),
                (glow::BLEND, state.blend.is_some()),
            ],
            cull_face: [if state.cull == Cull::Front { glow::FRONT } else { glow::BACK }],
            scissor: [left, bottom, right - left, top - bottom],
            stencil_func: (
                comparison(stencil.compare),
                stencil.reference.into(),
                stencil.read_mask.into(),
            ),
            stencil_op: [stencil.on_fail, stencil.on_depth_fail, stencil.on_pass].map(stencil_op),
            stencil_mask: [stencil.write_mask.into()],
            depth_func: [comparison(depth.compare)],
            depth_mask: [depth.write],
            blend_func_separate: [color.source, color.destination, alpha.source, alpha.destination]
                .map(factor),
            blend_equation_separate: [color.equation, alpha.equation].map(equation),
            blend_color: constant,
            color_mask: state.color_mask,
        }
    }
}

fn comparison(compare: Compare) -> u32 {
    match compare {
        Compare::Never => glow::NEVER,
        Compare::Less => glow::LESS,
        Compare::Equal => glow::EQUAL,
        Compare::LessEqual => glow::LEQUAL,
        Compare::Greater => glow::GREATER,
        Compare::NotEqual => glow::NOTEQUAL,
        Compare::GreaterEqual => glow::GEQUAL,
        Compare::Always => glow::ALWAYS,
    }
}

fn stencil_op(op: StencilOp) -> u32 {
    match op {
        StencilOp::Keep => glow::KEEP,
        StencilOp::Zero => glow::ZERO,
        StencilOp::Replace => glow::REPLACE,
        StencilOp::Increment => glow::INCR,
        StencilOp::Decrement => glow::DECR,
        StencilOp::Invert => glow::INVERT,
        StencilOp::IncrementWrap => glow::INCR_WRAP,
        StencilOp::DecrementWrap => glow::DECR_WRAP,
    }
}

fn factor(factor: Factor) -> u32 {
    match factor {
        Factor::Zero => glow::ZERO,
        Factor::One => glow::ONE,
        Factor::SrcColor => glow::SRC_COLOR,
        Factor::OneMinusSrcColor => glow::ONE_MINUS_SRC_COLOR,
        Factor::DstColor => glow::DST_COLOR,
        Factor::OneMinusDstColor => glow::ONE_MINUS_DST_COLOR,
        Factor::SrcAlpha => glow::SRC_ALPHA,
        Factor::OneMinusSrcAlpha => glow::ONE_MINUS_SRC_ALPHA,
        Factor::DstAlpha => glow::DST_ALPHA,
        Factor::OneMinusDstAlpha => glow::ONE_MINUS_DST_ALPHA,
        Factor::ConstantColor => glow::CONSTANT_COLOR,
        Factor::OneMinusConstantColor => glow::ONE_MINUS_CONSTANT_COLOR,
        Factor::ConstantAlpha => glow::CONSTANT_ALPHA,
        Factor::OneMinusConstantAlpha => glow::ONE_MINUS_CONSTANT_ALPHA,
        Factor::SrcAlphaSaturate => glow::SRC_ALPHA_SATURATE,
    }
}

fn equation(equation: Equation) -> u32 {
    match equation {
        Equation::Add => glow::FUNC_ADD,
        Equation::Subtract => glow::FUNC_SUBTRACT,
        Equation::ReverseSubtract => glow::FUNC_REVERSE_SUBTRACT,
        Equation::Min => glow::MIN,
        Equation::Max => glow::MAX,
    }
}
