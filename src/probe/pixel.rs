//! The whole history of one pixel.
//!
//! The list is drawn with a scissor round the pixel and a label on every vertex, which the
//! rasterizer interpolates like any varying: that gives the triangles there, and their weights. Then
//! each of those triangles is drawn by itself with every tap open.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::fate::{Arrival, Pixel};
use super::{Events, Fate, Painter, SampleFate, Stage, Term, listen};
use crate::math::lanes::{Lanes, Scalar};
use crate::program::{Fragments, Hearing, Listener, Shader, Site, Type, built_in};
use crate::raster::{Attribute, Compare, Depth, Draw, DrawList, Mesh, Pass, Scissor, State};
use crate::texture::Texture;
use crate::{Error, Result, memory};

/// The weights of the three corners, and the triangle's index.
const LABEL: &str = "probe:label";

/// The most triangles over one pixel that a trace follows.
const MOST_TOUCHES: usize = 4096;

/// One triangle over the pixel, whether or not it shows.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    /// Its draw's index in the pass, and its own in the mesh.
    pub draw: usize,
    pub triangle: usize,
    pub is_front: bool,
    /// The share of each corner in the varyings, with perspective.
    pub weights: [f32; 3],
    /// The vertex program at each corner.
    pub vertices: [Events; 3],
    pub fragment: Events,
    /// What each program's slots held in the exact frame.
    pub vertex_textures: Vec<Texture>,
    pub textures: Vec<Texture>,
    pub samples: Vec<SampleFate>,
}

impl Touch {
    /// The furthest that it got at any sample.
    pub fn fate(&self) -> Fate {
        self.samples.iter().map(|sample| sample.fate).max().unwrap_or(Fate::Uncovered)
    }
}

/// What made one pixel.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    /// In the order that they were drawn.
    pub touches: Vec<Touch>,
    /// What the touches leave, which is the pixel of the exact frame.
    pub color: [u8; 4],
}

/// Traces `pixel`, counted from the top left. Terms have ranges if there is a painter `on_ranges`.
pub(crate) fn trace(
    list: &DrawList,
    pixel: [u32; 2],
    exactly: Painter,
    on_ranges: Option<Painter>,
) -> Result<Trace> {
    let (pass, [x, y]) = (&list.frame, pixel);
    if x >= pass.size.width() || y >= pass.size.height() {
        let size = pass.size;
        return Err(Error::Invalid(format!("pixel {x},{y} is outside the frame, which is {size}")));
    }
    let mut labels = Labels { pixel, shaders: HashMap::new() };
    let found = find_triangles(list, &mut labels, exactly)?;
    if found.len() > MOST_TOUCHES {
        return Err(Error::Invalid(format!(
            "{} triangles cover pixel {x},{y}; a trace follows at most {MOST_TOUCHES}",
            found.len()
        )));
    }

    let room = Events::room_in_loops(found.len());
    let bytes = found.iter().map(|&(draw, _)| {
        let shader = &pass.draws[draw].shader;
        3 * Events::most_bytes(shader.vertex(), room) + Events::most_bytes(shader.fragment(), room)
    });
    let what = format_args!("a trace of the {} triangles over pixel {x},{y}", found.len());
    memory::claim(bytes.fold(0, usize::saturating_add), what)?;

    let alone = |&(draw, triangle): &(usize, usize)| {
        labels.draw(&pass.draws[draw], Arc::new(labelled(&pass.draws[draw].mesh, [triangle])?))
    };
    let singles = with_draws(list, found.iter().map(alone).collect::<Result<_>>()?);
    let recorder =
        Arc::new(Recorder(found.iter().map(|_| Mutex::new(Recording::new(room))).collect()));
    for paint in [exactly].into_iter().chain(on_ranges) {
        listen(&singles, |_| true, |_, _, _| true, recorder.clone(), paint)?;
    }

    let (mut target, mut touches) = (Pixel::cleared(pass), Vec::new());
    for (index, (draw, triangle)) in found.into_iter().enumerate() {
        let Recording { vertices, fragment, vertex_textures, textures, depths } =
            std::mem::take(&mut *recorder.get(index));
        let (call, probed) = (&pass.draws[draw], singles.frame.draws[index].shader.fragment());
        let output = |name| {
            let position = probed.outputs().iter().position(|output| output.name == name)?;
            fragment.at(Site::Output(position))
        };
        let first =
            |terms: Option<&[Term]>, index: usize| terms.map_or(0.0, |terms| terms[index].float());
        let [label, facing] =
            [2, 1].map(|back| fragment.at(Site::Input(probed.inputs().len() - back)));
        let own_depth =
            output(built_in::FRAG_DEPTH).map(|depth| Scalar(depth[0].float()).clamp(0.0, 1.0).0);
        let arrival = Arrival {
            is_front: first(facing, 0).to_bits() != 0,
            is_scissored: !call.state.drawable(pass.size).holds([x, pass.size.height() - 1 - y]),
            is_discarded: first(fragment.at(Site::End), 0).to_bits() != 0,
            color: [0, 1, 2, 3].map(|channel| first(output(built_in::FRAG_COLOR), channel)),
            depths: depths
                .iter()
                .map(|depth| depth.map(|depth| own_depth.unwrap_or(depth)))
                .collect(),
        };
        let weights = [0, 1, 2].map(|corner| first(label, corner));
        let (is_front, samples) = (arrival.is_front, target.receive(&call.state, &arrival));
        let [a, b, c] = vertices;
        let vertices = [a, b, c].map(|events| events.without_probes(call.shader.vertex()));
        let fragment = fragment.without_probes(call.shader.fragment());
        touches.push(Touch {
            draw,
            triangle,
            is_front,
            weights,
            vertices,
            fragment,
            vertex_textures,
            textures,
            samples,
        });
    }
    Ok(Trace { touches, color: target.color() })
}

fn with_draws(list: &DrawList, draws: Vec<Draw>) -> DrawList {
    let Pass { size, clear, samples, color_space, first_row, .. } = list.frame;
    let frame = Pass { size, clear, samples, color_space, first_row, draws };
    DrawList { offscreen: list.offscreen.clone(), frame }
}

/// Each draw and triangle over the pixel.
fn find_triangles(
    list: &DrawList,
    labels: &mut Labels,
    paint: Painter,
) -> Result<BTreeSet<(usize, usize)>> {
    let (mut meshes, mut draws) = (HashMap::new(), Vec::new());
    for draw in &list.frame.draws {
        let key = Arc::as_ptr(&draw.mesh);
        if let Entry::Vacant(entry) = meshes.entry(key) {
            entry.insert(Arc::new(labelled(&draw.mesh, 0..draw.mesh.triangles().len())?));
        }
        draws.push(labels.draw(draw, Arc::clone(&meshes[&key]))?);
    }
    let finder = Arc::new(Finder::default());
    let is_label = |shader: &Shader, stage, site| {
        (stage, site) == (Stage::Fragment, Site::Input(shader.fragment().inputs().len() - 2))
    };
    listen(&with_draws(list, draws), |_| true, is_label, finder.clone(), paint)?;
    Ok(std::mem::take(&mut *lock(&finder.0)))
}

/// These triangles of `mesh`, each with three labelled vertices of its own.
fn labelled(mesh: &Mesh, triangles: impl IntoIterator<Item = usize> + Clone) -> Result<Mesh> {
    let indices = triangles.clone().into_iter().flat_map(|triangle| mesh.triangles()[triangle]);
    let indices: Vec<_> = indices.collect();
    let labels = triangles.into_iter().map(|triangle| triangle as f32).flat_map(|triangle| {
        [[1.0, 0.0, 0.0, triangle], [0.0, 1.0, 0.0, triangle], [0.0, 0.0, 1.0, triangle]]
    });
    let mut attributes: Vec<_> = mesh.attributes().iter().map(|all| all.select(&indices)).collect();
    attributes.push(Attribute::new(LABEL, labels));
    attributes
        .push(Attribute::new(built_in::VERTEX_ID, indices.iter().map(|&index| [index as f32])));
    let corners = (0..indices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]);
    Mesh::new(attributes, corners.collect())
}

/// Makes draws whose fragment programs end their inputs with the label and the facing.
struct Labels {
    pixel: [u32; 2],
    shaders: HashMap<*const Shader, Arc<Shader>>,
}

impl Labels {
    fn draw(&mut self, draw: &Draw, mesh: Arc<Mesh>) -> Result<Draw> {
        let key = Arc::as_ptr(&draw.shader);
        if let Entry::Vacant(entry) = self.shaders.entry(key) {
            let (mut vertex, mut fragment) =
                (draw.shader.vertex().clone(), draw.shader.fragment().clone());
            vertex.pass_through(LABEL, Type::Float, 4);
            fragment.pass_through(LABEL, Type::Float, 4);
            fragment.pass_through(built_in::FRONT_FACING, Type::Bool, 1);
            entry.insert(Arc::new(Shader::link(vertex, fragment)?));
        }
        // Nothing is culled or hidden, and an alpha test has depths worked out but tested late.
        let [x, y] = self.pixel.map(|coordinate| coordinate as i32);
        let state = State {
            scissor: Some(Scissor { x, y, width: 1, height: 1 }),
            alpha_test: Some(f32::NEG_INFINITY),
            depth: Some(Depth { compare: Compare::Always, write: false }),
            ..State::default()
        };
        Ok(Draw { shader: Arc::clone(&self.shaders[&key]), mesh, state, ..draw.clone() })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Finder(Mutex<BTreeSet<(usize, usize)>>);

impl Listener for Finder {
    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>> {
        Some(Box::new(move |label| {
            let triangle = |lane| (batch.draw, label.result(3, lane).low.0 as usize);
            lock(&self.0).extend(batch.lanes().map(triangle));
        }))
    }
}

#[derive(Default)]
struct Recording {
    vertices: [Events; 3],
    fragment: Events,
    vertex_textures: Vec<Texture>,
    textures: Vec<Texture>,
    depths: Vec<Option<f32>>,
}

impl Recording {
    fn new(room_in_loops: usize) -> Self {
        let events = || Events::new(room_in_loops);
        Self { vertices: [events(), events(), events()], fragment: events(), ..Self::default() }
    }
}

/// A recording for each draw, which is one triangle.
struct Recorder(Vec<Mutex<Recording>>);

impl Recorder {
    fn get(&self, draw: usize) -> MutexGuard<'_, Recording> {
        lock(&self.0[draw])
    }
}

impl Listener for Recorder {
    fn vertices(&self, draw: usize, _: std::ops::Range<usize>) -> Option<Hearing<'_>> {
        let mut recording = self.get(draw);
        Some(Box::new(move |reading| {
            if reading.tap.site == Site::End && !reading.is_on_ranges {
                recording.vertex_textures = reading.textures.to_vec();
            }
            (0..)
                .zip(&mut recording.vertices)
                .for_each(|(lane, events)| events.record(reading, lane));
        }))
    }

    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>> {
        let (mut recording, lane) = (self.get(batch.draw), batch.lanes().next()?);
        Some(Box::new(move |reading| {
            recording.fragment.record(reading, lane);
            if reading.tap.site == Site::End && !reading.is_on_ranges {
                recording.textures = reading.textures.to_vec();
                // Clipping may have cut the triangle into pieces that share the pixel's samples.
                let depth = |(covered, depth): (&&[u32], &&[u32])| {
                    let lane = batch.lanes().find(|&lane| covered[lane] != 0)?;
                    Some(f32::from_bits(depth[lane]))
                };
                recording.depths = batch.covered.iter().zip(&batch.depth).map(depth).collect();
            }
        }))
    }
}
