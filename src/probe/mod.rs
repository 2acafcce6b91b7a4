//! Looks inside a frame while it is drawn: at one pixel in full, or at chosen values everywhere.
//!
//! Nothing here shades or rasterizes. A probe swaps the shaders of a draw list for
//! [tapped](crate::program::Program::tapped) ones, hands the list to a [`Painter`], and listens. Paint
//! with a [`Renderer`] for exact values, and with the oracle's envelope for ranges. For what neither
//! [`trace`] nor [`field`] collects, give [`listen`] a [`Listener`] of your own.
//!
//! Probes look at a list's last pass; [`DrawList::up_to`] makes any pass the last.

mod events;
mod fate;
pub(crate) mod fault;
mod field;
mod pixel;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

pub(crate) use self::events::{Event, Events, Term};
pub(crate) use self::fate::{Fate, SampleFate};
pub(crate) use self::field::{Field, field};
pub(crate) use self::pixel::{Touch, trace};
use crate::Result;
use crate::math::Simd;
use crate::program::{Listener, Program, Shader, Site};
use crate::raster::{Draw, DrawList, Renderer};

/// Draws a list, exactly or on ranges. The picture is of no interest.
pub(crate) type Painter<'a> = &'a dyn Fn(&DrawList) -> Result<()>;

/// The painter of exact values.
pub(crate) fn exactly(simd: Simd) -> impl Fn(&DrawList) -> Result<()> {
    move |list| Renderer::default().with_simd(simd).render(list).map(drop)
}

/// Which of a shader's two programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    pub fn of(self, shader: &Shader) -> &Program {
        match self {
            Self::Vertex => shader.vertex(),
            Self::Fragment => shader.fragment(),
        }
    }
}

/// Paints `list`, while `listener` hears the `wanted` sites of the draws that are `chosen`.
pub(crate) fn listen(
    list: &DrawList,
    chosen: impl Fn(&Draw) -> bool,
    wanted: impl Fn(&Shader, Stage, Site) -> bool,
    listener: Arc<dyn Listener>,
    paint: Painter,
) -> Result<()> {
    let (mut probed, mut tapped) = (list.clone(), HashMap::new());
    for (draw, original) in probed.frame.draws.iter_mut().zip(&list.frame.draws) {
        if !chosen(original) {
            continue;
        }
        let has_slopes = draw.textures.values().any(|texture| texture.sampler().needs_detail());
        let (shader, key) = (&original.shader, (Arc::as_ptr(&original.shader), has_slopes));
        if let Entry::Vacant(entry) = tapped.entry(key) {
            let tap = |stage: Stage, has_slopes| {
                stage.of(shader).tapped(&|site| wanted(shader, stage, site), has_slopes)
            };
            let linked = Shader::link(tap(Stage::Vertex, false), tap(Stage::Fragment, has_slopes))?;
            entry.insert(Arc::new(linked.heard_by(Arc::clone(&listener))));
        }
        draw.shader = Arc::clone(&tapped[&key]);
    }
    paint(&probed)
}

impl DrawList {
    /// The list whose frame is offscreen pass number `pass`, or none if there is no such pass.
    pub fn up_to(&self, pass: usize) -> Option<Self> {
        let frame = self.offscreen.get(pass)?.clone();
        Some(Self { offscreen: self.offscreen[..pass].to_vec(), frame })
    }
}

#[cfg(test)]
mod tests;
