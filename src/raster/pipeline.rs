//! Runs the stages of one pass in order, each across all of rayon's threads.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use image::RgbaImage;
use rayon::prelude::*;

use super::area::Area;
use super::fragment::{Shading, Target};
use super::geometry::{Geometry, Grid, Record, Viewport};
use super::output::Tests;
use super::{Draw, FirstRow, Pass, TextureSource};
use crate::math::Simd;
use crate::math::lanes::{Kernel, Lanes};
use crate::program::{Bindings, Evaluator, Program, Tape};
use crate::texture::{Sampler, Texture};
use crate::{Result, Size, memory, parallel};

/// A draw with its prologues run, and its place among the pass's vertices and triangles.
pub(crate) struct BoundDraw<'a> {
    pub call: &'a Draw,
    /// Its index in the pass.
    pub index: usize,
    pub vertex: Bindings,
    pub fragment: Bindings,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    pub drawable: Area,
    pub tests: Tests,
    /// Whether depth and stencil can be tested before shading, which then cannot affect them.
    pub tests_early: bool,
}

impl BoundDraw<'_> {
    #[inline(always)]
    pub fn record_length<E: Evaluator>(&self) -> usize {
        self.call.shader.vertex_tape.outputs.len() * Record::<E>::WORDS
    }
}

/// One pass, with everything that its stages share.
pub(crate) struct Job<'a, E> {
    pub pass: &'a Pass,
    pub draws: Vec<BoundDraw<'a>>,
    pub evaluator: E,
    pub simd: Simd,
    pub viewport: Viewport,
    pub grid: Grid,
    pub interpolation_error: f32,
}

/// How passes are drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings<E> {
    pub evaluator: E,
    pub simd: Simd,
    pub tile: Size,
    /// These three describe a GPU, and matter only on ranges.
    pub subpixel_bits: u32,
    pub snaps_either_way: bool,
    pub interpolation_error: f32,
}

impl<E> Settings<E> {
    pub fn new(evaluator: E) -> Self {
        // Colour for this many pixels fits in the first-level cache beside a batch's registers.
        let tile = const { Size::constant(256, 16) };
        Self {
            evaluator,
            simd: Simd::default(),
            tile,
            subpixel_bits: 8,
            snaps_either_way: false,
            interpolation_error: 0.0,
        }
    }
}

/// The offscreen passes of a frame so far, as textures.
#[derive(Default)]
pub(crate) struct Rendered {
    passes: Vec<Texture>,
    views: HashMap<(usize, Sampler), Texture>,
}

impl Rendered {
    /// Makes a texture of what `pass` drew.
    pub fn texture(pass: &Pass, mut picture: RgbaImage) -> Result<Texture> {
        if pass.first_row == FirstRow::Bottom {
            parallel::flip(&mut picture);
        }
        Texture::new(picture, Sampler::default())
    }

    pub fn push(&mut self, texture: Texture) {
        self.passes.push(texture);
    }

    /// Gets every texture that `pass` reads ready to sample.
    fn prepare(&mut self, pass: &Pass) -> Result<()> {
        let mut textures = HashSet::new();
        for source in pass.draws.iter().flat_map(|draw| draw.textures.values()) {
            if let &TextureSource::Pass(index, sampler) = source {
                self.views
                    .entry((index, sampler))
                    .or_insert_with(|| self.passes[index].with_sampler(sampler));
            }
            textures.insert(self.get(source).clone());
        }
        memory::claim(textures.iter().map(Texture::bytes_to_prepare).sum(), "the textures")?;
        textures.iter().for_each(Texture::prepare);
        Ok(())
    }

    fn get<'a>(&'a self, source: &'a TextureSource) -> &'a Texture {
        match source {
            TextureSource::Image(texture) => texture,
            &TextureSource::Pass(index, sampler) => &self.views[&(index, sampler)],
        }
    }
}

impl<'a, E: Evaluator> Job<'a, E> {
    fn new(settings: Settings<E>, pass: &'a Pass, rendered: &Rendered) -> Self {
        let Settings { evaluator, simd, tile, subpixel_bits, interpolation_error, .. } = settings;
        let bind = |(index, call): (usize, &'a Draw)| {
            let ignores_transparent =
                [call.state.blend.is_some_and(|blend| blend.ignores_transparent()).into()];
            let bind = |program: &Program, tape: &Tape| {
                let declared =
                    program.uniforms().iter().map(|uniform| call.uniforms.get(&uniform.name));
                let uniforms: Vec<_> = declared.chain([&ignores_transparent[..]]).collect();
                let texture = |name| {
                    call.textures
                        .get(name)
                        .map_or_else(Texture::unbound, |source| rendered.get(source).clone())
                };
                Bindings::new(
                    evaluator,
                    tape,
                    &uniforms,
                    program.textures().iter().map(texture).collect(),
                )
            };
            let (shader, state) = (&call.shader, &call.state);
            let decides_late =
                shader.discard.is_some() || shader.depth.is_some() || state.alpha_test.is_some();
            BoundDraw {
                call,
                index,
                vertex: bind(shader.vertex(), &shader.vertex_tape),
                fragment: bind(shader.fragment(), &shader.fragment_tape),
                vertices: 0..0,
                triangles: 0..0,
                drawable: state.drawable(pass.size),
                tests: Tests::new(state),
                tests_early: !decides_late && !E::HAS_WIDTH,
            }
        };
        let mut draws: Vec<_> =
            pass.draws.par_iter().enumerate().with_min_len(32).map(bind).collect();
        let (mut vertices, mut triangles) = (0..0, 0..0);
        for draw in &mut draws {
            vertices = vertices.end..vertices.end + draw.call.mesh.vertex_count();
            triangles = triangles.end..triangles.end + draw.call.mesh.triangles().len();
            (draw.vertices, draw.triangles) = (vertices.clone(), triangles.clone());
        }
        let viewport = Viewport::new(pass.size, subpixel_bits, settings.snaps_either_way);
        let grid = Grid::new(pass.size, tile);
        Self { pass, draws, evaluator, simd, viewport, grid, interpolation_error }
    }
}

/// The buffers for drawing passes onto one kind of target.
pub(crate) struct Pipeline<T: Target> {
    pub settings: Settings<T::Evaluator>,
    pub geometry: Geometry,
    /// The column and row of each tile to draw, if not all. The rest of the outputs stays as it is.
    pub only: Option<Vec<[usize; 2]>>,
    workers: Vec<Mutex<Shading<T>>>,
}

/// One tile's part of each output: its rows, from the bottom up.
type Parts<'a> = Vec<Vec<&'a mut [u8]>>;

impl<T: Target> Pipeline<T> {
    pub fn new(settings: Settings<T::Evaluator>) -> Self {
        Self { settings, geometry: Geometry::default(), only: None, workers: Vec::new() }
    }

    /// Draws `pass`, and fills `outputs`, which have its size, with the target's.
    pub fn draw(
        &mut self,
        pass: &Pass,
        rendered: &mut Rendered,
        outputs: &mut [&mut RgbaImage],
        new_target: impl Fn() -> T,
    ) -> Result<()> {
        rendered.prepare(pass)?;
        let job = Job::new(self.settings, pass, rendered);
        self.geometry.build(&job)?;
        let new_worker = || Mutex::new(Shading::new(new_target(), job.evaluator));
        self.workers.resize_with(rayon::current_num_threads(), new_worker);

        let (row_bytes, [tile_width, tile_height]) =
            (4 * pass.size.width() as usize, job.grid.tile);
        let mut bands: Vec<Vec<&mut [u8]>> = Vec::new();
        for output in outputs {
            let output_bands = output.rchunks_mut(row_bytes * tile_height);
            bands.resize_with(output_bands.len(), Vec::new);
            bands.iter_mut().zip(output_bands).for_each(|(bands, band)| bands.push(band));
        }
        let has_tests = pass.has_tests();
        bands.into_par_iter().with_max_len(1).enumerate().try_for_each(|(row, band)| {
            if self.only.as_ref().is_some_and(|only| only.iter().all(|tile| tile[1] != row)) {
                return Ok(());
            }
            let mut tiles: Vec<Parts> = (0..job.grid.columns).map(|_| Vec::new()).collect();
            for output in band {
                let mut lines: Vec<_> = output
                    .rchunks_mut(row_bytes)
                    .map(|line| line.chunks_mut(4 * tile_width))
                    .collect();
                for parts in &mut tiles {
                    parts.push(
                        lines.iter_mut().map(|line| line.next().unwrap_or_default()).collect(),
                    );
                }
            }
            tiles.into_par_iter().enumerate().try_for_each(|(column, parts)| {
                if self.only.as_ref().is_some_and(|only| !only.contains(&[column, row])) {
                    return Ok(());
                }
                let worker =
                    &self.workers[rayon::current_thread_index().unwrap_or(0) % self.workers.len()];
                let shading = &mut *worker.lock().unwrap_or_else(PoisonError::into_inner);
                job.simd.run(Tile {
                    shading,
                    job: &job,
                    geometry: &self.geometry,
                    place: [column, row],
                    has_tests,
                    parts,
                })
            })
        })
    }
}

struct Tile<'a, 'b, T: Target> {
    shading: &'a mut Shading<T>,
    job: &'a Job<'a, T::Evaluator>,
    geometry: &'a Geometry,
    place: [usize; 2],
    has_tests: bool,
    parts: Parts<'b>,
}

impl<T: Target> Kernel for Tile<'_, '_, T> {
    type Output = Result<()>;

    fn run<L: Lanes>(self) -> Result<()> {
        let Self { shading, job, geometry, place: [column, row], has_tests, mut parts } = self;
        let area = job.grid.area(column, row);
        L::outlined(
            #[inline(always)]
            || {
                shading.target.surface().clear(area, job.pass, has_tests);
                shading.target.begin(parts.len());
                shading.draw::<L>(job, geometry, row * job.grid.columns + column, area)?;
                shading.target.end();
                shading.target.surface().resolve::<L>(job.pass);
                let layout = shading.target.surface().layout();
                for (index, rows) in parts.iter_mut().enumerate() {
                    layout.copy::<L>(shading.target.output(index), rows);
                }
                Ok(())
            },
        )
    }
}
