//! Listens to a pass while it is drawn, and tallies the pixels and vertices that meet each fault.
//!
//! It is drawn on ranges first. They show where a fault may happen, and whether it then reaches the
//! picture: a `sqrt` of a negative number that a later `?:` throws away harms nobody. If anything is
//! found, the pass is drawn exactly, to see which of those faults do happen.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::batch::Lane;
use super::plan::{Plan, Post, Search};
use crate::Result;
use crate::diagnostic::Span;
use crate::math::Simd;
use crate::oracle::{Profile, Tolerance, evaluate_ranges};
use crate::probe::fault::{Fault, Operands};
use crate::probe::{self, Stage};
use crate::program::{Fragments, Hearing, Listener, Op, Shader, Value};
use crate::raster::{DrawList, Factor};

/// The faults of one kind on one line of one program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// An index into [`Watched::shaders`].
    pub shader: usize,
    pub is_vertex: bool,
    pub line: usize,
    pub fault: Fault,
}

/// One time that a fault was met.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub span: Span,
    pub op: Option<Op>,
    pub operands: Operands,
    /// Whether its result was not finite, and the colour then came out as NaN.
    pub is_nan: bool,
    pub is_of_sine: bool,
    /// The initial value of the variable that was read before it was written.
    pub unset: Option<Value>,
    /// The pixel, in rows from the top, or the vertex.
    pub place: usize,
}

impl Hit {
    pub fn new(span: Span, place: usize, operands: Operands) -> Self {
        Self { span, place, operands, op: None, is_nan: false, is_of_sine: false, unset: None }
    }
}

pub(super) struct Tally {
    /// A bit for each place.
    places: Vec<u64>,
    /// The first that ends in NaN, or else the first.
    pub example: Hit,
    draw: usize,
}

impl Tally {
    pub fn new(example: Hit, draw: usize) -> Self {
        Self { places: Vec::new(), example, draw }
    }

    pub fn count(&self) -> usize {
        self.places.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn has(&self, place: usize) -> bool {
        self.places.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1)
    }

    pub fn add(&mut self, hit: Hit, draw: usize) {
        self.places.resize(self.places.len().max(hit.place / 64 + 1), 0);
        self.places[hit.place / 64] |= 1 << (hit.place % 64);
        let order = |hit: Hit, draw| (!hit.is_nan, hit.place, draw);
        if order(hit, draw) < order(self.example, self.draw) {
            (self.example, self.draw) = (hit, draw);
        }
    }
}

#[derive(Default)]
pub(super) struct Heard {
    pub tallies: BTreeMap<Key, Tally>,
    /// How many fragments each shader ran for.
    pub fragments: HashMap<usize, usize>,
}

/// What the last pass of a list met.
pub(super) struct Watched {
    pub shaders: Vec<Arc<Shader>>,
    pub possible: Heard,
    /// A part of what is possible.
    pub certain: Heard,
}

pub(super) fn watch(list: &DrawList, search: Search, simd: Simd) -> Result<Watched> {
    let (mut shaders, mut indices, mut draws) = (Vec::new(), HashMap::new(), Vec::new());
    for draw in &list.frame.draws {
        let index = *indices.entry(Arc::as_ptr(&draw.shader)).or_insert_with(|| {
            shaders.push(Arc::clone(&draw.shader));
            shaders.len() - 1
        });
        let source = draw.state.blend.map(|blend| blend.color.source);
        draws.push((index, source == Some(Factor::SrcAlpha)));
    }
    let stages = [Stage::Vertex, Stage::Fragment];
    let plan = |shader: &Arc<Shader>| stages.map(|stage| Plan::new(shader, stage, search));
    let watcher = Watcher {
        plans: shaders.iter().map(plan).collect(),
        draws,
        size: [list.frame.size.width(), list.frame.size.height()].map(|side| side as usize),
        possible: None,
        heard: Mutex::default(),
    };
    let run = |watcher: Watcher, paint: probe::Painter| -> Result<_> {
        let watcher = Arc::new(watcher);
        let wanted = |shader: &Shader, stage, site| {
            watcher.plans[indices[&std::ptr::from_ref(shader)]][stage as usize].wants(site)
        };
        probe::listen(list, |_| true, wanted, watcher.clone(), paint)?;
        let mut watcher = Arc::into_inner(watcher).expect("the tapped shaders are gone");
        let heard = std::mem::take(watcher.heard.get_mut().unwrap_or_else(PoisonError::into_inner));
        Ok((watcher, heard))
    };

    // A coarser grid would only blur varyings, and every GPU of today has this one.
    let profile = Profile::Gpu(Tolerance { subpixel_bits: 8, ..Tolerance::default() });
    let (mut watcher, possible) = run(watcher, &|list| evaluate_ranges(list, &profile, simd))?;
    if possible.tallies.keys().all(|key| key.fault == Fault::Hash) {
        return Ok(Watched { shaders, possible, certain: Heard::default() });
    }
    let lines: HashSet<_> = possible.tallies.keys().map(|key| (key.shader, key.line)).collect();
    for (shader, plans) in watcher.plans.iter_mut().enumerate() {
        let is_suspect = |post: &Post| lines.contains(&(shader, post.mark.line));
        plans.iter_mut().for_each(|plan| plan.posts.retain(|_, post| is_suspect(post)));
    }
    let (watcher, certain) =
        run(Watcher { possible: Some(possible), ..watcher }, &probe::exactly(simd))?;
    Ok(Watched { shaders, possible: watcher.possible.unwrap_or_default(), certain })
}

pub(super) struct Watcher {
    /// For each shader, its vertex program's and its fragment program's.
    pub plans: Vec<[Plan; 2]>,
    /// For each draw, its shader, and whether its blend ignores the colour of what is transparent.
    pub draws: Vec<(usize, bool)>,
    size: [usize; 2],
    /// What the ranges found, while the pass is drawn exactly.
    pub possible: Option<Heard>,
    pub heard: Mutex<Heard>,
}

impl Listener for Watcher {
    fn vertices(&self, draw: usize, vertices: std::ops::Range<usize>) -> Option<Hearing<'_>> {
        let lane = |(index, place)| Lane::new(index, place);
        self.hear(draw, Stage::Vertex, vertices.enumerate().map(lane).collect())
    }

    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>> {
        let [width, height] = self.size;
        let lane = |index: usize| {
            let [x, y] = batch.pixel.each_ref().map(|coordinates| coordinates[index] as usize);
            Lane::new(index, (height - 1 - y) * width + x)
        };
        self.hear(batch.draw, Stage::Fragment, batch.lanes().map(lane).collect())
    }
}
