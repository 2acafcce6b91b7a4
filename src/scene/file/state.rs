//! Reads render state. Its words are OpenGL's, in lower case.

use super::value::{Table, Value};
use crate::Result;
use crate::raster::{Blend, Compare, Cull, Depth, Equation, Factor, Formula, Stencil, StencilOp};
use crate::scene::StateChanges;

pub(super) const KEYS: &[&str] = &["blend", "cull", "alpha_test", "depth", "stencil", "color_mask"];

pub(super) fn read(table: Table, state: &mut StateChanges) -> Result<()> {
    const SIDES: &[(&str, Cull)] =
        &[("none", Cull::None), ("back", Cull::Back), ("front", Cull::Front)];
    let cutoff = |value: Value| value.number_that("0 to 1, or false", |a| (0.0..=1.0).contains(&a));
    table.fill("cull", &mut state.cull, |value| value.choice(SIDES).map(Some))?;
    table.fill("blend", &mut state.blend, |value| unless_off(value, blend))?;
    table.fill("alpha_test", &mut state.alpha_test, |value| unless_off(value, cutoff))?;
    table.fill("depth", &mut state.depth, |value| unless_off(value, depth))?;
    table.fill("stencil", &mut state.stencil, |value| unless_off(value, stencil))?;
    table.fill("color_mask", &mut state.color_mask, |value| color_mask(value).map(Some))
}

fn unless_off<T>(value: Value, read: fn(Value) -> Result<T>) -> Result<Option<Option<T>>> {
    (value.as_flag() != Some(false)).then(|| read(value)).transpose().map(Some)
}

fn blend(value: Value) -> Result<Blend> {
    if value.as_flag().is_some() {
        return Ok(Blend::ALPHA);
    }
    if value.as_table().is_none() {
        let over = |source, destination| Blend {
            color: Formula::add(source, destination),
            ..Blend::ALPHA
        };
        return value.choice(&[
            ("alpha", Blend::ALPHA),
            ("premultiplied", Blend::PREMULTIPLIED),
            ("add", Blend::ADDITIVE),
            ("multiply", over(Factor::DstColor, Factor::OneMinusSrcAlpha)),
            ("screen", over(Factor::One, Factor::OneMinusSrcColor)),
        ]);
    }
    const COLOR: [&str; 3] = ["source", "destination", "equation"];
    const ALPHA: [&str; 3] = ["alpha_source", "alpha_destination", "alpha_equation"];
    let table = value.table(&[&COLOR, &ALPHA, &["constant"]])?;
    let formula = |[source, destination, joint]: [&str; 3], mut formula: Formula| -> Result<_> {
        table.fill(source, &mut formula.source, factor)?;
        table.fill(destination, &mut formula.destination, factor)?;
        table.fill(joint, &mut formula.equation, equation)?;
        Ok(formula)
    };
    let color = formula(COLOR, Blend::ALPHA.color)?;
    let constant = table.read("constant", Value::color)?.unwrap_or_default();
    Ok(Blend { color, alpha: formula(ALPHA, color)?, constant })
}

fn factor(value: Value) -> Result<Factor> {
    value.choice(&[
        ("zero", Factor::Zero),
        ("one", Factor::One),
        ("src_color", Factor::SrcColor),
        ("one_minus_src_color", Factor::OneMinusSrcColor),
        ("dst_color", Factor::DstColor),
        ("one_minus_dst_color", Factor::OneMinusDstColor),
        ("src_alpha", Factor::SrcAlpha),
        ("one_minus_src_alpha", Factor::OneMinusSrcAlpha),
        ("dst_alpha", Factor::DstAlpha),
        ("one_minus_dst_alpha", Factor::OneMinusDstAlpha),
        ("constant_color", Factor::ConstantColor),
        ("one_minus_constant_color", Factor::OneMinusConstantColor),
        ("constant_alpha", Factor::ConstantAlpha),
        ("one_minus_constant_alpha", Factor::OneMinusConstantAlpha),
        ("src_alpha_saturate", Factor::SrcAlphaSaturate),
    ])
}

fn equation(value: Value) -> Result<Equation> {
    value.choice(&[
        ("add", Equation::Add),
        ("subtract", Equation::Subtract),
        ("reverse_subtract", Equation::ReverseSubtract),
        ("min", Equation::Min),
        ("max", Equation::Max),
    ])
}

fn compare(value: Value) -> Result<Compare> {
    value.choice(&[
        ("never", Compare::Never),
        ("less", Compare::Less),
        ("equal", Compare::Equal),
        ("less_equal", Compare::LessEqual),
        ("greater", Compare::Greater),
        ("not_equal", Compare::NotEqual),
        ("greater_equal", Compare::GreaterEqual),
        ("always", Compare::Always),
    ])
}

fn depth(value: Value) -> Result<Depth> {
    let mut depth = Depth::default();
    if value.as_flag().is_none() {
        let table = value.table(&[&["compare", "write"]])?;
        table.fill("compare", &mut depth.compare, compare)?;
        table.fill("write", &mut depth.write, Value::flag)?;
    }
    Ok(depth)
}

fn stencil(value: Value) -> Result<Stencil> {
    const TEST: &[&str] = &["compare", "reference", "read_mask", "write_mask"];
    let table = value.table(&[TEST, &["on_fail", "on_depth_fail", "on_pass"]])?;
    let byte = |value: Value| value.whole(0..=255);
    let mut stencil = Stencil::default();
    table.fill("compare", &mut stencil.compare, compare)?;
    table.fill("reference", &mut stencil.reference, byte)?;
    table.fill("read_mask", &mut stencil.read_mask, byte)?;
    table.fill("write_mask", &mut stencil.write_mask, byte)?;
    table.fill("on_fail", &mut stencil.on_fail, operation)?;
    table.fill("on_depth_fail", &mut stencil.on_depth_fail, operation)?;
    table.fill("on_pass", &mut stencil.on_pass, operation)?;
    Ok(stencil)
}

fn operation(value: Value) -> Result<StencilOp> {
    value.choice(&[
        ("keep", StencilOp::Keep),
        ("zero", StencilOp::Zero),
        ("replace", StencilOp::Replace),
        ("increment", StencilOp::Increment),
        ("decrement", StencilOp::Decrement),
        ("invert", StencilOp::Invert),
        ("increment_wrap", StencilOp::IncrementWrap),
        ("decrement_wrap", StencilOp::DecrementWrap),
    ])
}

fn color_mask(value: Value) -> Result<[bool; 4]> {
    match value.as_text().filter(|letters| letters.chars().all(|letter| "rgba".contains(letter))) {
        Some(letters) => Ok(['r', 'g', 'b', 'a'].map(|channel| letters.contains(channel))),
        None => value.expected(r#"the channels to write, such as "rgb", or "" for none"#),
    }
}
