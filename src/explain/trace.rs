//! One pixel, from the vertices of each triangle over it to the bytes in the frame.

use std::collections::HashMap;
use std::sync::Arc;

use super::lines::{Line, Lines, take_ranges};
use super::outcome;
use super::source::Quotes;
use crate::Result;
use crate::oracle::{Envelope, Oracle, Profile, evaluate_ranges};
use crate::probe::{self, Fate, Stage, Touch};
use crate::raster::{Draw, DrawList, Scissor};

/// Everything that went into one pixel. `Display` gives it as text.
#[derive(Clone, Debug, PartialEq)]
pub struct PixelTrace {
    /// Its column and row, from the top left.
    pub pixel: [u32; 2],
    /// What the pass was cleared to.
    pub background: [u8; 4],
    /// In the order that they were drawn, with those that are culled or hidden.
    pub triangles: Vec<TriangleTrace>,
    /// What the triangles leave, which is the pixel of the exact frame.
    pub color: [u8; 4],
    /// The lowest and the highest bytes that a correct GPU may leave.
    pub allowed: [[u8; 4]; 2],
}

/// One triangle over the pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleTrace {
    /// Its material's name.
    pub material: String,
    /// Its draw call's index in the pass.
    pub draw: usize,
    /// Its index in the mesh.
    pub triangle: usize,
    /// Whether it faces the viewer.
    pub is_front: bool,
    /// The vertex program at each corner.
    pub vertices: [VertexTrace; 3],
    /// The uniforms that the fragment program reads.
    pub uniforms: Vec<Line>,
    /// Its inputs, interpolated at the pixel's centre.
    pub varyings: Vec<Line>,
    /// Each assignment that it makes, ending with the colour.
    pub steps: Vec<Line>,
    /// Whether its loops ran so long that later passes are left out.
    pub is_cut_short: bool,
    /// Discard, the tests and the blend, in words.
    pub outcome: Vec<String>,
    /// The furthest that it got at any sample.
    pub(super) fate: Fate,
}

/// One corner of a triangle.
#[derive(Clone, Debug, PartialEq)]
pub struct VertexTrace {
    /// Its index in the mesh.
    pub index: u32,
    /// Its share of the pixel's varyings, with perspective.
    pub weight: f32,
    /// Its attributes.
    pub inputs: Vec<Line>,
    /// Each assignment that the vertex program makes.
    pub steps: Vec<Line>,
    /// The position and the varyings.
    pub outputs: Vec<Line>,
}

impl PixelTrace {
    /// Traces `pixel` of the frame, with the ranges that `oracle` allows. Fails if the pixel is
    /// outside the frame, or if the list cannot be drawn.
    pub fn new(list: &DrawList, pixel: [u32; 2], oracle: &Oracle) -> Result<Self> {
        let mut trace = Self::as_written(list, pixel, oracle)?;
        // Rounding to fp16 makes other programs, whose values are no longer the exact frame's.
        if let Profile::Gpu(tolerance) = oracle.profile
            && tolerance.half_mediump
        {
            let halved = list.clone().with_precision(tolerance.precision());
            for halved in Self::as_written(&halved, pixel, oracle)?.triangles {
                let place = |one: &TriangleTrace| (one.draw, one.triangle);
                let own = trace.triangles.iter_mut().filter(|own| place(own) == place(&halved));
                own.for_each(|own| own.take_ranges(&halved));
            }
        }
        Ok(trace)
    }

    fn as_written(list: &DrawList, pixel: [u32; 2], oracle: &Oracle) -> Result<Self> {
        let envelope = |list: &DrawList| Envelope::new(list, &oracle.profile, oracle.simd);
        let on_ranges = |list: &DrawList| evaluate_ranges(list, &oracle.profile, oracle.simd);
        let trace = probe::trace(list, pixel, &probe::exactly(oracle.simd), Some(&on_ranges))?;

        let mut quotes = HashMap::new();
        let triangle = |touch: &Touch| {
            let draw = &list.frame.draws[touch.draw];
            let quotes = quotes.entry(Arc::as_ptr(&draw.shader)).or_insert_with(|| {
                [Stage::Vertex, Stage::Fragment].map(|stage| Quotes::new(&draw.shader, stage))
            });
            TriangleTrace::new(draw, touch, quotes)
        };
        let envelope = envelope(&narrowed(list, pixel))?;
        Ok(Self {
            pixel,
            background: list.frame.clear,
            triangles: trace.touches.iter().map(triangle).collect(),
            color: trace.color,
            allowed: [envelope.low(), envelope.high()].map(|bound| bound[pixel.into()].0),
        })
    }

    /// The triangle that most likely matters: the last of those that got furthest.
    pub fn main_triangle(&self) -> Option<&TriangleTrace> {
        let is_opaque = |line: &Line| line.value.exact.get(3).is_none_or(|&alpha| alpha > 0.0);
        let shows = |triangle: &TriangleTrace| triangle.steps.last().is_some_and(is_opaque);
        self.triangles.iter().max_by_key(|triangle| (triangle.fate, shows(triangle)))
    }
}

/// The list with its frame cut down to one pixel.
fn narrowed(list: &DrawList, [x, y]: [u32; 2]) -> DrawList {
    let (mut list, size) = (list.clone(), list.frame.size);
    list.frame.draws.retain(|draw| draw.state.drawable(size).holds([x, size.height() - 1 - y]));
    for draw in &mut list.frame.draws {
        draw.state.scissor = Some(Scissor { x: x as i32, y: y as i32, width: 1, height: 1 });
    }
    list
}

impl TriangleTrace {
    fn new(draw: &Draw, touch: &Touch, [for_vertex, for_fragment]: &mut [Quotes; 2]) -> Self {
        let vertices = [0, 1, 2].map(|corner| {
            let (events, textures) = (&touch.vertices[corner], &touch.vertex_textures);
            let Lines { inputs, steps, outputs, .. } =
                Lines::new(draw.shader.vertex(), events, textures, for_vertex);
            let index = draw.mesh.triangles()[touch.triangle][corner];
            VertexTrace { index, weight: touch.weights[corner], inputs, steps, outputs }
        });
        let Lines { uniforms, inputs, mut steps, outputs } =
            Lines::new(draw.shader.fragment(), &touch.fragment, &touch.textures, for_fragment);
        let color = outputs.into_iter().find(|output| output.name == for_fragment.color);
        let alpha = color.as_ref().map_or(0.0, |color| color.value.exact[3]);
        let is_news = |color: &Line| {
            let last = steps.last().map(|last| last.value.to_string());
            color.formula.is_some() || last != Some(color.value.to_string())
        };
        steps.extend(color.filter(is_news));
        Self {
            material: draw.material.clone(),
            draw: touch.draw,
            triangle: touch.triangle,
            is_front: touch.is_front,
            vertices,
            uniforms,
            varyings: inputs,
            steps,
            is_cut_short: touch.fragment.is_cut_short(),
            outcome: outcome::describe(&draw.state, alpha, &touch.samples),
            fate: touch.fate(),
        }
    }

    fn take_ranges(&mut self, other: &Self) {
        for (own, other) in self.vertices.iter_mut().zip(&other.vertices) {
            take_ranges(&mut own.inputs, &other.inputs);
            take_ranges(&mut own.steps, &other.steps);
            take_ranges(&mut own.outputs, &other.outputs);
        }
        take_ranges(&mut self.uniforms, &other.uniforms);
        take_ranges(&mut self.varyings, &other.varyings);
        take_ranges(&mut self.steps, &other.steps);
    }

    /// How far it got, such as `discarded` or `written`.
    pub fn fate(&self) -> &'static str {
        self.fate.name()
    }

    /// Whether a GPU would run its fragment program at all.
    pub fn is_shaded(&self) -> bool {
        self.fate.is_shaded()
    }
}
