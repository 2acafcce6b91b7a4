//! Sampling against the formulas of the OpenGL ES specification, and ranges against sampling.

use approx::assert_abs_diff_eq;
use fastrand::Rng;

use super::*;
use crate::math::Accuracy;
use crate::math::lanes::{GROUP, Group, Groups, Scalar};
use crate::math::range::Range;

fn random_texture(random: &mut Rng, sampler: Sampler) -> Texture {
    let mut image = RgbaImage::new(random.u32(1..20), random.u32(1..20));
    random.fill(&mut image);
    Texture::new(image, sampler).unwrap()
}

fn random_sampler(random: &mut Rng) -> Sampler {
    let wrap = [(); 2].map(|()| [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror][random.usize(..3)]);
    let [magnify, minify, between] =
        [(); 3].map(|()| [Filter::Nearest, Filter::Linear][random.usize(..2)]);
    let color_space = [ColorSpace::Linear, ColorSpace::Srgb][random.usize(..2)];
    Sampler { wrap, magnify, minify, mipmaps: random.bool().then_some(between), color_space }
}

/// One group whose lanes all ask the same.
struct Question {
    uv: [Range<Scalar>; 2],
    detail: Range<Scalar>,
    options: SampleOptions,
    answer: [Range<Scalar>; 4],
}

impl Samples<Scalar> for &mut Question {
    fn groups(&self) -> Groups {
        Groups(1)
    }

    fn wanted(&self) -> Channels {
        [true; 4]
    }

    fn get_options(&self) -> SampleOptions {
        self.options
    }

    fn uv(&self, _: usize, _: usize) -> [Range<Scalar>; 2] {
        self.uv
    }

    fn details(&self, _: usize) -> Range<Group> {
        let fill = |value: Scalar| Group([value.bits(); GROUP]);
        Range { low: fill(self.detail.low), high: fill(self.detail.high) }
    }

    fn deliver(&mut self, channel: usize, _: usize, _: usize, value: Range<Scalar>) {
        self.answer[channel] = value;
    }
}

/// Half of the results have a texel offset.
fn generate_options(random: &mut Rng) -> SampleOptions {
    let texel_offset = if random.bool() { [0; 2] } else { [random.i8(-8..8), random.i8(-8..8)] };
    SampleOptions { texel_offset, is_fetch: false }
}

fn add_offset(uv: [f32; 2], options: SampleOptions, image: &RgbaImage) -> [f32; 2] {
    let size = [image.width(), image.height()];
    [0, 1].map(|axis| uv[axis] + f32::from(options.texel_offset[axis]) / size[axis] as f32)
}

fn sample(texture: &Texture, uv: [f32; 2], detail: f32, options: SampleOptions) -> [Scalar; 4] {
    let point = |value| Range::splat(value, value);
    let mut question =
        Question { uv: uv.map(point), detail: point(detail), options, answer: Default::default() };
    texture.sample(&mut question);
    question.answer.map(|value| value.low)
}

fn wrap_index(index: f64, length: u32, wrap: Wrap) -> u32 {
    let (index, length) = (index as i64, i64::from(length));
    let folded = index.rem_euclid(2 * length);
    (match wrap {
        Wrap::Clamp => index.clamp(0, length - 1),
        Wrap::Repeat => index.rem_euclid(length),
        Wrap::Mirror => folded.min(2 * length - 1 - folded),
    }) as u32
}

fn specified(
    image: &RgbaImage,
    sampler: Sampler,
    filter: Filter,
    uv: [f32; 2],
    channel: usize,
) -> f64 {
    let texel = |x, y| {
        let x = wrap_index(x, image.width(), sampler.wrap[0]);
        let y = wrap_index(y, image.height(), sampler.wrap[1]);
        let stored = f32::from(image[(x, y)][channel]) / 255.0;
        let encoded = sampler.color_space == ColorSpace::Srgb && channel < 3;
        f64::from(if encoded { crate::math::exact::srgb_to_linear(stored) } else { stored })
    };
    let x = f64::from(uv[0]) * f64::from(image.width());
    let y = f64::from(uv[1]) * f64::from(image.height());
    if filter == Filter::Nearest {
        return texel(x.floor(), y.floor());
    }
    let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
    let (across, down) = (x - 0.5 - left, y - 0.5 - top);
    let row = |y| texel(left, y) * (1.0 - across) + texel(left + 1.0, y) * across;
    row(top) * (1.0 - down) + row(top + 1.0) * down
}

#[test]
fn every_sampler_follows_the_specification() {
    let mut random = Rng::with_seed(2);
    for _ in 0..3000 {
        let sampler = random_sampler(&mut random);
        let texture = random_texture(&mut random, sampler);
        let images: Vec<_> =
            [texture.image().clone()].into_iter().chain(texture.mipmaps()).collect();
        assert_eq!(texture.get_level_count() as usize, images.len());
        let uv = [(); 2].map(|()| random.f32() * 6.0 - 3.0);
        let detail = random.f32() * 6.0 - 1.5;
        let filter = if detail > 0.0 { sampler.minify } else { sampler.magnify };
        let level = f64::from(detail).clamp(0.0, images.len() as f64 - 1.0);
        let level = if sampler.mipmaps == Some(Filter::Nearest) { level.round() } else { level };

        let options = generate_options(&mut random);
        let color = sample(&texture, add_offset(uv, options, texture.image()), detail, options);
        for (channel, Scalar(value)) in color.into_iter().enumerate() {
            let at = |level: f64| {
                let image = &images[level as usize];
                specified(image, sampler, filter, add_offset(uv, options, image), channel)
            };
            let expected =
                at(level.floor()) * (1.0 - level.fract()) + at(level.ceil()) * level.fract();
            // Each axis is rounded by up to 1/512 texel.
            assert_abs_diff_eq!(f64::from(value), expected, epsilon = 1.0 / 256.0);
        }
    }
}

#[test]
fn a_range_holds_every_sample_in_its_box() {
    let mut random = Rng::with_seed(3);
    for _ in 0..3000 {
        let sampler = random_sampler(&mut random);
        let texture = random_texture(&mut random, sampler);
        let reach = [0.0, 0.01, 0.2, 3.0][random.usize(..4)];
        let [u, v, detail] = [(); 3].map(|()| {
            let low = random.f32() * 6.0 - 3.0;
            Range::<Scalar>::splat(low, low + random.f32() * reach)
        });
        let options = generate_options(&mut random);
        let mut question = Question { uv: [u, v], detail, options, answer: Default::default() };
        texture.bound(&mut question, &Accuracy::default());
        let bounds = question.answer;
        for _ in 0..10 {
            let [u, v, detail] = [u, v, detail].map(|x| x.low + (x.high - x.low) * random.f32());
            for (value, range) in sample(&texture, [u.0, v.0], detail.0, options).iter().zip(bounds)
            {
                assert!(
                    (range.low.0..=range.high.0).contains(&value.0),
                    "{value:?} {range:?} {sampler:?}"
                );
            }
        }
    }
}

#[test]
fn white_is_exactly_one_and_odd_coordinates_are_safe() {
    let white = RgbaImage::from_pixel(3, 1, [255; 4].into());
    for wrap in [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror] {
        let texture = Texture::new(white.clone(), Sampler::wrapping(wrap)).unwrap();
        for odd in [0.37, f32::NAN, f32::INFINITY, -1e30, -1e-30] {
            assert_eq!(
                sample(&texture, [odd; 2], 0.0, SampleOptions::default()).map(|x| x.0),
                [1.0; 4]
            );
        }
    }
}

#[test]
fn mipmaps_average_light() {
    let stripes = RgbaImage::from_fn(4, 2, |x, _| [(x % 2 * 255) as u8; 4].into());
    for (color_space, grey) in [(ColorSpace::Linear, 128), (ColorSpace::Srgb, 188)] {
        let sampler = Sampler { mipmaps: Some(Filter::Linear), color_space, ..Sampler::default() };
        let mipmaps = Texture::new(stripes.clone(), sampler).unwrap().mipmaps();
        assert_eq!(mipmaps.iter().map(RgbaImage::dimensions).collect::<Vec<_>>(), [(2, 1), (1, 1)]);
        assert_eq!(mipmaps[1][(0, 0)].0, [grey, grey, grey, 128]);
    }
}

#[test]
fn the_listed_texels_sum_to_the_sample() {
    let mut random = Rng::with_seed(6);
    for _ in 0..300 {
        let sampler = Sampler { color_space: ColorSpace::Linear, ..random_sampler(&mut random) };
        let texture = random_texture(&mut random, sampler);
        let (uv, detail) = ([(); 2].map(|()| random.f32() * 4.0 - 2.0), random.f32() * 6.0 - 1.0);
        let options = generate_options(&mut random);
        let (color, texels) =
            (sample(&texture, uv, detail, options), texture.texels(uv, detail, options));
        for channel in 0..4 {
            let part = |texel: &Texel| texel.weight * f32::from(texel.color[channel]) / 255.0;
            let sum: f32 = texels.iter().map(part).sum();
            assert_abs_diff_eq!(sum, color[channel].0, epsilon = 1e-5);
        }
    }
}
