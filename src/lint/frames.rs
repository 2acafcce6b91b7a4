//! Chooses the frames of a scene that are looked at.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::plan::Search;
use super::watch::watch;
use super::{Finding, Linter, decay};
use crate::diagnostic::SourceMap;
use crate::glsl::{self, Source};
use crate::program::{Precision, PrecisionMode, Program, Shader, Type, built_in};
use crate::raster::{Draw, DrawList};
use crate::{Renderer, Result, Scene, Size};

/// The start, and moments that are no whole or half turn of anything.
const TIMES: [f32; 4] = [0.0, 0.7, 2.3, 5.9];

/// The longer side of a frame whose size does not matter to its shaders.
const SIDE: u32 = 128;

/// A scene whose every shader has a text to point into.
pub(super) struct Film {
    scene: Scene,
    /// By the address of a shader, the one that is linted, such as a port's GLSL. The first is kept,
    /// so no other gets that address.
    twins: HashMap<*const Shader, [Arc<Shader>; 2]>,
}

impl Film {
    /// The draws at `time`, shrunk so that neither side is longer than `side`.
    pub fn frame(&mut self, time: f32, side: u32) -> Result<DrawList> {
        let size = self.scene.size();
        let longer = size.width().max(size.height()).max(side);
        let shrunk =
            |own: u32| (u64::from(own) * u64::from(side) / u64::from(longer)).max(1) as u32;
        let size = Size::new(shrunk(size.width()), shrunk(size.height()))?;
        let mut list = self.scene.clone().with_size(size).draw_list(time)?;
        for draw in list.draws_mut() {
            let (shader, fragment) = (&draw.shader, draw.shader.fragment());
            let is_port = *fragment.sources() == SourceMap::default();
            if let Entry::Vacant(entry) = self.twins.entry(Arc::as_ptr(shader)) {
                let twin = if let Some(text) = shader.glsl().filter(|_| is_port) {
                    let mut sources = SourceMap::default();
                    let files =
                        [("vert", &text.vertex), ("frag", &text.fragment)].map(|(ending, text)| {
                            sources.add(format!("<{}.{ending}>", draw.material), text)
                        });
                    let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
                    Arc::new(glsl::compile(&sources, &vertex, &fragment)?)
                } else if !fragment.find_zeroed_variables().is_empty() {
                    Arc::new(Shader::link(
                        shader.vertex().clone(),
                        fragment.with_zeroed_variables_checked(),
                    )?)
                } else {
                    Arc::clone(shader)
                };
                entry.insert([Arc::clone(shader), twin]);
            }
            draw.shader = Arc::clone(&self.twins[&Arc::as_ptr(shader)][1]);
        }
        Ok(list)
    }
}

fn draws(list: &DrawList) -> impl Iterator<Item = &Draw> {
    list.passes().flat_map(|pass| &pass.draws)
}

/// Whether the shaders are given the same in both lists.
fn is_still(earlier: &DrawList, later: &DrawList) -> bool {
    let is_same = |(a, b): (&Draw, &Draw)| {
        let is_unchanged =
            |(name, value)| !a.shader.reads_uniform(name) || b.uniforms.get(name) == value;
        Arc::ptr_eq(&a.shader, &b.shader) && a.mesh == b.mesh && a.uniforms.iter().all(is_unchanged)
    };
    draws(earlier).count() == draws(later).count() && draws(earlier).zip(draws(later)).all(is_same)
}

/// Each pass of `list`, as the last of a list of its own.
pub(super) fn each_pass(list: &DrawList) -> impl Iterator<Item = DrawList> {
    (0..=list.offscreen.len()).map(|pass| list.up_to(pass).unwrap_or_else(|| list.clone()))
}

impl Linter {
    /// With `is_thorough`, a shader that counts in pixels is drawn once at its full size.
    pub(super) fn scene(&self, mut scene: Scene, is_thorough: bool) -> Result<Vec<Finding>> {
        let mode = match std::mem::take(&mut scene.precision) {
            PrecisionMode::Mediump => PrecisionMode::Mediump,
            _ => PrecisionMode::Declared,
        };
        let mut film = Film { scene, twins: HashMap::new() };
        let times = self.time.as_ref().map_or(&TIMES[..], std::slice::from_ref);
        let side = if self.overrides.size.is_some() { u32::MAX } else { SIDE };

        let first = film.frame(times[0], side)?;
        let is_medium = |program: &Program| {
            let is_half = |value| {
                program.type_of(value) != Type::Bool
                    && program.origin(value).precision == Precision::Medium
            };
            program.float_precision < Precision::High || program.values().any(is_half)
        };
        let has_halves = mode == PrecisionMode::Mediump
            || draws(&first)
                .any(|draw| is_medium(draw.shader.vertex()) || is_medium(draw.shader.fragment()));
        let counts_pixels = |draw: &Draw| {
            draw.shader.fragment_reads(built_in::FRAG_COORD, 0)
                || draw.shader.fragment_reads(built_in::FRAG_COORD, 1)
        };
        let is_full = is_thorough && draws(&first).any(counts_pixels);

        let (mut findings, mut moves) = (Vec::new(), self.time.is_some());
        for (index, &time) in times.iter().enumerate() {
            let list = film.frame(time, if is_full && index == 0 { u32::MAX } else { side })?;
            if index > 0 && is_still(&first, &list) {
                continue;
            }
            moves |= index > 0;
            Renderer::check_loops(&list, self.simd)?;
            for pass in each_pass(&list) {
                let size = pass.frame.size;
                findings.extend(watch(&pass, Search::Faults, self.simd)?.findings(size, time));
                if has_halves {
                    let watched =
                        watch(&pass.with_precision(mode), Search::HalfOverflow, self.simd)?;
                    findings.extend(watched.findings(size, time));
                }
            }
        }
        if moves {
            findings.extend(decay::findings(&mut film, mode, self.simd)?);
        }
        Ok(findings)
    }
}
