//! Draws a scene on ranges.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;

use super::scope::Bounds;
use super::tile::{COLOR_OUTPUTS, EnvelopeTile};
use super::{Profile, Tolerance};
use crate::math::Simd;
use crate::program::{PrecisionMode, Ranges};
use crate::raster::fragment::Target;
use crate::raster::pipeline::{Pipeline, Rendered, Settings};
use crate::raster::{Draw, DrawList, Pass, Renderer};
use crate::texture::Texture;
use crate::{Result, Size};

/// The lowest and the highest bytes that a correct GPU may leave in each pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// The lowest and the highest, which each judgement shares.
    pub(super) bounds: Arc<[RgbaImage; 2]>,
    /// One correct drawing, which pixels with a wide range are compared with.
    pub(super) exact: Arc<RgbaImage>,
    /// The clear color, unless a frame that has nothing else can pass.
    pub(super) background: Option<[u8; 4]>,
    pub(super) materials: Vec<String>,
    /// For each 32 materials, a little-endian word for each pixel: a bit for each that may change it.
    pub(super) visible: Vec<RgbaImage>,
}

impl Envelope {
    /// Fails if the list is invalid, or a shader's loop does not end.
    pub fn new(list: &DrawList, profile: &Profile, simd: Simd) -> Result<Self> {
        Ok(Self::with_painter(list, profile, simd)?.0)
    }

    /// The envelope, and what painted it if it was drawn on ranges.
    pub(super) fn with_painter(
        list: &DrawList,
        profile: &Profile,
        simd: Simd,
    ) -> Result<(Self, Option<Painter>)> {
        list.frame.size.claim(if *profile == Profile::Exact { 5 } else { 6 })?;
        // This comes first, since it finds an endless loop many times sooner than ranges do.
        let frame = Renderer::default().with_simd(simd).render(list)?;
        match *profile {
            Profile::Gpu(tolerance) => Self::on_ranges(list, frame, tolerance, simd),
            Profile::Exact => {
                let everywhere = RgbaImage::from_pixel(
                    frame.width(),
                    frame.height(),
                    1_u32.to_le_bytes().into(),
                );
                let envelope = Self {
                    bounds: Arc::new([frame.clone(), frame.clone()]),
                    exact: Arc::new(frame),
                    background: None,
                    materials: vec!["frame".to_owned()],
                    visible: vec![everywhere],
                };
                Ok((envelope, None))
            }
        }
    }

    /// The lowest value of each byte.
    pub fn low(&self) -> &RgbaImage {
        &self.bounds[0]
    }

    /// The highest value of each byte.
    pub fn high(&self) -> &RgbaImage {
        &self.bounds[1]
    }

    pub(super) fn at(&self, [x, y]: [u32; 2]) -> Bounds {
        [self.low()[(x, y)].0, self.high()[(x, y)].0]
    }

    pub(super) fn narrow(&mut self, pixels: &[([u32; 2], Bounds)]) {
        let [low, high] = Arc::make_mut(&mut self.bounds);
        for &([x, y], bounds) in pixels {
            [low[(x, y)].0, high[(x, y)].0] = bounds;
        }
    }

    /// Whether the material of this index may change the pixel.
    pub(super) fn shows(&self, material: usize, [x, y]: [u32; 2]) -> bool {
        u32::from_le_bytes(self.visible[material / 32][(x, y)].0) >> (material % 32) & 1 == 1
    }

    fn on_ranges(
        list: &DrawList,
        exact: RgbaImage,
        tolerance: Tolerance,
        simd: Simd,
    ) -> Result<(Self, Option<Painter>)> {
        let (mut materials, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |name: &str| {
            materials.push(name.to_owned());
            materials.len() - 1
        };
        let of_draws = list
            .frame
            .draws
            .iter()
            .map(|draw| *indices.entry(&draw.material).or_insert_with(|| index_of(&draw.material)))
            .collect();
        let planes = COLOR_OUTPUTS + materials.len().div_ceil(32);
        // One more is for the rulings of a judgement.
        list.frame.size.claim(planes + 1)?;
        let mut outputs = blanks(list.frame.size, planes);
        let mut painter = Painter::new(tolerance, simd, of_draws);
        painter.paint(list, &mut outputs, None)?;
        let bounds = Arc::new([outputs.remove(0), outputs.remove(0)]);
        let (exact, background) = (Arc::new(exact), Some(list.frame.clear));
        Ok((Self { bounds, exact, background, materials, visible: outputs }, Some(painter)))
    }
}

/// Draws `list` on the ranges of `profile` alone, for the listeners of its shaders.
pub(crate) fn evaluate_ranges(list: &DrawList, profile: &Profile, simd: Simd) -> Result<()> {
    let Profile::Gpu(tolerance) = *profile else { return Ok(()) };
    list.frame.size.claim(COLOR_OUTPUTS)?;
    let outputs = &mut blanks(list.frame.size, COLOR_OUTPUTS);
    Painter::new(tolerance, simd, [].into()).paint(list, outputs, None)
}

pub(super) fn blanks(size: Size, count: usize) -> Vec<RgbaImage> {
    (0..count).map(|_| size.blank()).collect()
}

/// Draws lists on ranges, and keeps its buffers from one to the next.
pub(super) struct Painter {
    pipeline: Pipeline<EnvelopeTile>,
    precision: PrecisionMode,
    /// The material of each draw of the frame's own pass, if planes of material bits are wanted.
    materials: Arc<[usize]>,
    /// The offscreen passes of the last list.
    rendered: Rendered,
    /// Each of those with its texture, which the next list keeps if it starts with the same passes.
    painted: Vec<(Pass, Texture)>,
}

/// Some tiles of a frame: their size, and the column and row of each from the bottom left.
pub(super) type Tiles<'a> = (Size, &'a [[usize; 2]]);

impl Painter {
    pub fn new(tolerance: Tolerance, simd: Simd, materials: Arc<[usize]>) -> Self {
        let pipeline = Pipeline::new(Settings {
            simd,
            subpixel_bits: tolerance.subpixel_bits,
            snaps_either_way: tolerance.snaps_either_way,
            interpolation_error: tolerance.interpolation,
            ..Settings::new(Ranges(tolerance.accuracy))
        });
        Self {
            pipeline,
            precision: tolerance.precision(),
            materials,
            rendered: Rendered::default(),
            painted: Vec::new(),
        }
    }

    /// Fills `outputs` with the lowest colours, the highest, and any planes of material bits: for
    /// the whole frame, or `only` for some tiles.
    pub fn paint(
        &mut self,
        list: &DrawList,
        outputs: &mut [RgbaImage],
        only: Option<Tiles>,
    ) -> Result<()> {
        list.check()?;
        let list = self.prepare_list(list);
        self.rendered = Rendered::default();
        let pairs = self.painted.iter().zip(&list.offscreen);
        let unchanged = pairs.take_while(|((old, _), new)| draw_alike(old, new)).count();
        self.painted.truncate(unchanged);
        for (index, pass) in list.offscreen.iter().enumerate() {
            if index >= unchanged {
                let mut bounds = [pass.size.try_blank()?, pass.size.try_blank()?];
                self.pass(pass, &mut bounds, None)?;
                let [low, high] = bounds.map(|bound| Rendered::texture(pass, bound));
                self.painted.push((pass.clone(), low?.up_to(high?)));
            }
            self.rendered.push(self.painted[index].1.clone());
        }
        self.pass(&list.frame, outputs, only)
    }

    /// Draws some tiles of `list`, which was the last to be painted, onto another kind of target.
    pub fn repaint<T: Target<Evaluator = Ranges>>(
        &mut self,
        list: &DrawList,
        outputs: &mut [RgbaImage],
        (tile, places): Tiles,
        new_target: impl Fn() -> T,
    ) -> Result<()> {
        let mut pipeline = Pipeline::new(Settings { tile, ..self.pipeline.settings });
        pipeline.only = Some(places.to_vec());
        let (list, outputs) = (self.prepare_list(list), &mut Vec::from_iter(outputs));
        pipeline.draw(&list.frame, &mut self.rendered, outputs, new_target)
    }

    /// Whether the last frame had a triangle that may be anywhere, and so may change any pixel.
    pub fn has_lost_triangles(&self) -> bool {
        self.pipeline.geometry.chunks.iter().any(|chunk| chunk.has_lost_triangles)
    }

    pub fn ranges(&self) -> Ranges {
        self.pipeline.settings.evaluator
    }

    /// The list with the shaders that ranges run.
    fn prepare_list<'a>(&self, list: &'a DrawList) -> Cow<'a, DrawList> {
        let mut list = match self.precision {
            PrecisionMode::Highp => Cow::Borrowed(list),
            mode => Cow::Owned(list.clone().with_precision(mode)),
        };
        if list
            .passes()
            .flat_map(|pass| &pass.draws)
            .any(|draw| draw.shader.get_checked().is_some())
        {
            for draw in list.to_mut().draws_mut() {
                draw.shader = Arc::clone(draw.shader.get_checked().unwrap_or(&draw.shader));
            }
        }
        list
    }

    fn pass(&mut self, pass: &Pass, outputs: &mut [RgbaImage], only: Option<Tiles>) -> Result<()> {
        let Self { pipeline, materials, rendered, .. } = self;
        pipeline.settings.tile = only.map_or(Settings::new(()).tile, |(size, _)| size);
        pipeline.only = only.map(|(_, places)| places.to_vec());
        let new_tile = || EnvelopeTile::new(Arc::clone(materials));
        pipeline.draw(pass, rendered, &mut outputs.iter_mut().collect::<Vec<_>>(), new_tile)?;
        if self.has_lost_triangles() {
            for (index, output) in outputs.iter_mut().enumerate() {
                output.fill(if index == 0 { 0 } else { 255 });
            }
        }
        Ok(())
    }
}

/// Whether two passes are sure to draw the same, if the passes before them do.
fn draw_alike(a: &Pass, b: &Pass) -> bool {
    let target = |&Pass { size, clear, samples, color_space, first_row, ref draws }: &Pass| {
        (size, clear, samples, color_space, first_row, draws.len())
    };
    let are_alike = |(a, b): (&Draw, &Draw)| {
        let Draw { material: _, shader, mesh, uniforms, textures, state } = a;
        // A scene gives the time to every draw, whether its shader has a use for it or not.
        let names = uniforms.iter().chain(b.uniforms.iter()).map(|(name, _)| name);
        let mut read = names.filter(|name| shader.reads_uniform(name));
        Arc::ptr_eq(shader, &b.shader)
            && (textures, state) == (&b.textures, &b.state)
            && read.all(|name| uniforms.get(name) == b.uniforms.get(name))
            // Sprites get a new mesh in every list.
            && (Arc::ptr_eq(mesh, &b.mesh) || *mesh == b.mesh)
    };
    target(a) == target(b) && a.draws.iter().zip(&b.draws).all(are_alike)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Scene, effects};

    #[test]
    fn an_offscreen_pass_is_painted_again_only_after_a_change() {
        let size = Size::constant(4, 4);
        let pass = |effect| {
            let scene = Scene::of(effects::by_name(effect).unwrap()).unwrap().with_size(size);
            move |time| scene.draw_list(time).unwrap().frame
        };
        let (still, moving) = (pass("tint"), pass("ring"));
        let mut painter = Painter::new(Tolerance::desktop(), Simd::default(), [].into());
        let [before, after] = [0.0, 1.0].map(|time| {
            let offscreen = vec![still(time), moving(time), still(time)];
            let list = DrawList { offscreen, frame: still(time) };
            painter.paint(&list, &mut blanks(size, COLOR_OUTPUTS), None).unwrap();
            painter.painted.clone()
        });
        assert_eq!([0, 1, 2].map(|pass| before[pass].1 == after[pass].1), [true, false, false]);
    }
}
