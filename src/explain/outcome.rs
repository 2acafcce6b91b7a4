//! Says what happened to a fragment after its program: discard, the tests and the blend.

use super::numbers::rounded;
use crate::probe::{Fate, SampleFate};
use crate::raster::{Compare, Equation, Factor, Formula, State};

impl Fate {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Uncovered => "not covered",
            Self::Culled => "culled",
            Self::Scissored => "scissored",
            Self::Discarded => "discarded",
            Self::FailedAlphaTest => "failed the alpha test",
            Self::FailedStencilTest => "failed the stencil test",
            Self::FailedDepthTest => "failed the depth test",
            Self::Written => "written",
        }
    }
}

fn symbol(compare: Compare) -> &'static str {
    match compare {
        Compare::Never => "never against",
        Compare::Less => "<",
        Compare::Equal => "==",
        Compare::LessEqual => "<=",
        Compare::Greater => ">",
        Compare::NotEqual => "!=",
        Compare::GreaterEqual => ">=",
        Compare::Always => "always against",
    }
}

fn weighted(side: &str, factor: Factor) -> String {
    let weight = match factor {
        Factor::Zero => return "0".to_owned(),
        Factor::One => return side.to_owned(),
        Factor::SrcColor => "new",
        Factor::OneMinusSrcColor => "(1 - new)",
        Factor::DstColor => "old",
        Factor::OneMinusDstColor => "(1 - old)",
        Factor::SrcAlpha => "new.a",
        Factor::OneMinusSrcAlpha => "(1 - new.a)",
        Factor::DstAlpha => "old.a",
        Factor::OneMinusDstAlpha => "(1 - old.a)",
        Factor::ConstantColor => "constant",
        Factor::OneMinusConstantColor => "(1 - constant)",
        Factor::ConstantAlpha => "constant.a",
        Factor::OneMinusConstantAlpha => "(1 - constant.a)",
        Factor::SrcAlphaSaturate => "min(new.a, 1 - old.a)",
    };
    format!("{side} * {weight}")
}

fn blend(Formula { source, destination, equation }: Formula) -> String {
    let (new, old) = (weighted("new", source), weighted("old", destination));
    match equation {
        Equation::Add => format!("{new} + {old}"),
        Equation::Subtract => format!("{new} - {old}"),
        Equation::ReverseSubtract => format!("{old} - {new}"),
        Equation::Min => "min(new, old)".to_owned(),
        Equation::Max => "max(new, old)".to_owned(),
    }
}

/// One line for each stage that the fragment reached, with the samples that fared alike together.
pub(super) fn describe(state: &State, alpha: f64, samples: &[SampleFate]) -> Vec<String> {
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        let lines = at_sample(state, alpha, sample);
        match groups.iter_mut().find(|(_, known)| *known == lines) {
            Some((indices, _)) => indices.push(index.to_string()),
            None => groups.push((vec![index.to_string()], lines)),
        }
    }
    let is_one = groups.len() == 1;
    let labelled = |(indices, lines): (Vec<String>, Vec<String>)| {
        let label = if is_one { String::new() } else { format!("sample {}: ", indices.join(", ")) };
        lines.into_iter().map(move |line| format!("{label}{line}"))
    };
    groups.into_iter().flat_map(labelled).collect()
}

fn at_sample(state: &State, alpha: f64, sample: &SampleFate) -> Vec<String> {
    let SampleFate { fate, depth, before, after } = *sample;
    if fate <= Fate::Discarded {
        return vec![fate.name().to_owned()];
    }
    let mut lines = Vec::new();
    let mut test = |failure: Fate, name: &str, comparison: String| {
        if fate >= failure {
            let verdict = if fate == failure { "fails" } else { "passes" };
            lines.push(format!("{name} test {verdict}: {comparison}"));
        }
    };
    if let Some(least) = state.alpha_test {
        test(Fate::FailedAlphaTest, "alpha", format!("{} >= {least}", rounded(alpha, 5)));
    }
    if let Some(stencil) = state.stencil {
        let [own, stored] =
            [stencil.reference, before.stencil].map(|byte| byte & stencil.read_mask);
        test(
            Fate::FailedStencilTest,
            "stencil",
            format!("{own} {} {stored}", symbol(stencil.compare)),
        );
    }
    if let Some(compare) = state.depth.map(|depth| symbol(depth.compare)) {
        test(Fate::FailedDepthTest, "depth", format!("{depth} {compare} {}", before.depth));
    }
    if after.stencil != before.stencil {
        lines.push(format!("stencil becomes {}", after.stencil));
    }
    if fate == Fate::Written {
        if let Some(rule) = state.blend {
            lines.push(format!("blend rgb: {}; alpha: {}", blend(rule.color), blend(rule.alpha)));
        }
        if state.color_mask != [true; 4] {
            lines.push(format!("the colour mask is {:?}", state.color_mask));
        }
        lines.push(format!("{:?} becomes {:?}", before.color, after.color));
    }
    lines
}
