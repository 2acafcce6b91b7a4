//! Says why pixels have wide ranges: for an inconclusive verdict, and for a pass that matched some.

use super::{Cause, CauseKind, quote_excerpt};
use std::collections::HashSet;
use std::sync::Arc;

use super::undefined::{MAX_CAUSE_COUNT, find_undefined_results};
use super::width::widener;
use crate::math::Simd;
use crate::oracle::{Envelope, Judgement, Ruling, Tolerance};
use crate::raster::DrawList;

/// The undefined results at undecided pixels, and the operation at which their ranges grew most.
pub(in crate::oracle) fn explain_undecided_pixels(
    list: &DrawList,
    settings: (Tolerance, Simd),
    envelope: &Envelope,
    judgement: &Judgement,
) -> Vec<Cause> {
    // With nothing undecided the frame shows nothing, and an undefined result may be why.
    let mut pixels = match judgement.undecided {
        0 => judgement.pixels(|ruling| ruling == Ruling::Matched),
        _ => judgement.pixels(|ruling| ruling == Ruling::Undecided),
    };
    let name = judgement
        .least_decided()
        .filter(|material| material.undecided > 0)
        .map(|material| material.name.as_str());
    if let Some(material) = envelope.materials.iter().position(|own| Some(own.as_str()) == name) {
        pixels.retain(|&pixel| envelope.shows(material, pixel));
    }
    if pixels.is_empty() {
        return describe_zeroed_variables(list);
    }
    let mut causes = find_undefined_results(list, &pixels, settings);
    if let Some(widest) = widener(list, settings, &pixels, name).map(|blame| blame.cause) {
        let index = causes.iter().position(|cause| cause.line == widest.line);
        let first = index.map_or(widest, |index| causes.remove(index));
        causes.insert(0, first);
    }
    causes
}

/// The variables whose zero from WebGL may be why a Shadertoy shows nothing.
fn describe_zeroed_variables(list: &DrawList) -> Vec<Cause> {
    let mut shaders = HashSet::new();
    let draws = list.frame.draws.iter().filter(|draw| shaders.insert(Arc::as_ptr(&draw.shader)));
    let causes = draws.map(|draw| draw.shader.fragment()).flat_map(|program| {
        program.find_zeroed_variables().into_iter().map(|span| {
            let (name, location) =
                (quote_excerpt(program.sources().text(span)), program.sources().locate(span));
            Cause {
                kind: CauseKind::Undefined,
                message: format!("{name} may be read before it is set; WebGL makes it zero"),
                line: Some((location.file.to_owned(), location.line)),
            }
        })
    });
    causes.take(MAX_CAUSE_COUNT).collect()
}

/// The undefined results at matched pixels, where another GPU need not agree with the exact frame.
pub(in crate::oracle) fn explain_matched_pixels(
    list: &DrawList,
    settings: (Tolerance, Simd),
    judgement: &Judgement,
) -> Vec<Cause> {
    let pixels = judgement.pixels(|ruling| matches!(ruling, Ruling::Matched | Ruling::Undecided));
    let mut causes = find_undefined_results(list, &pixels, settings);
    // An exact value does not show that it was never written, so that takes a trace on ranges.
    let mut shaders = list.frame.draws.iter().map(|draw| &draw.shader);
    if shaders.any(|shader| shader.reads_unset_variables()) {
        let blame = widener(list, settings, &pixels, None).filter(|blame| blame.is_unset);
        causes.extend(blame.map(|blame| blame.cause));
    }
    causes
}
