//! Seeded draw lists that mix every state and sampler with triangles that need clipping.

use std::sync::Arc;

use fastrand::Rng;
use pixelproof::glam::Mat4;
use pixelproof::image::RgbaImage;
use pixelproof::material::{View, attributes};
use pixelproof::math::transform;
use pixelproof::raster::*;
use pixelproof::texture::{ColorSpace, Filter, Sampler, Texture, Wrap};
use pixelproof::{Size, effects};

pub const FACTORS: [Factor; 15] = {
    use Factor::*;
    [
        Zero,
        One,
        SrcColor,
        OneMinusSrcColor,
        DstColor,
        OneMinusDstColor,
        SrcAlpha,
        OneMinusSrcAlpha,
        DstAlpha,
        OneMinusDstAlpha,
        ConstantColor,
        OneMinusConstantColor,
        ConstantAlpha,
        OneMinusConstantAlpha,
        SrcAlphaSaturate,
    ]
};

pub const EQUATIONS: [Equation; 5] =
    [Equation::Add, Equation::Subtract, Equation::ReverseSubtract, Equation::Min, Equation::Max];

fn one_of<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn sometimes<T>(random: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (random.u8(..3) == 0).then(|| make(random))
}

fn compare(random: &mut Rng) -> Compare {
    use Compare::*;
    one_of(random, &[Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always])
}

fn stencil(random: &mut Rng) -> Stencil {
    use StencilOp::*;
    let [on_fail, on_depth_fail, on_pass] = [(); 3].map(|()| {
        one_of(
            random,
            &[Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap],
        )
    });
    let [read_mask, write_mask] = [(); 2].map(|()| one_of(random, &[255, 255, 1, 6]));
    Stencil {
        compare: compare(random),
        reference: random.u8(..3),
        read_mask,
        write_mask,
        on_fail,
        on_depth_fail,
        on_pass,
    }
}

fn blend(random: &mut Rng) -> Blend {
    let [color, alpha] = [(); 2].map(|()| Formula {
        source: one_of(random, &FACTORS),
        destination: one_of(random, &FACTORS),
        equation: one_of(random, &EQUATIONS),
    });
    let any = Blend { color, alpha, constant: [(); 4].map(|()| random.f32()) };
    one_of(random, &[Blend::ALPHA, Blend::PREMULTIPLIED, Blend::ADDITIVE, any, any, any])
}

fn state(random: &mut Rng) -> State {
    State {
        cull: one_of(random, &[Cull::None, Cull::None, Cull::Back, Cull::Front]),
        scissor: sometimes(random, |random| Scissor {
            x: random.i32(-9..20),
            y: random.i32(-9..20),
            width: 51,
            height: 40,
        }),
        alpha_test: sometimes(random, |random| random.f32() * 0.5),
        stencil: sometimes(random, stencil),
        depth: sometimes(random, |random| Depth { compare: compare(random), write: random.bool() }),
        blend: (random.u8(..4) > 0).then(|| blend(random)),
        color_mask: sometimes(random, |random| [(); 4].map(|()| random.bool()))
            .unwrap_or([true; 4]),
    }
}

fn color_space(random: &mut Rng) -> ColorSpace {
    one_of(random, &[ColorSpace::Linear, ColorSpace::Linear, ColorSpace::Srgb])
}

fn texture(random: &mut Rng) -> Texture {
    let mut image = RgbaImage::new(random.u32(1..40), random.u32(1..40));
    random.fill(&mut image);
    let [magnify, minify, between] =
        [(); 3].map(|()| one_of(random, &[Filter::Nearest, Filter::Linear]));
    let wrap = [(); 2].map(|()| one_of(random, &[Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]));
    let sampler = Sampler {
        wrap,
        magnify,
        minify,
        mipmaps: random.bool().then_some(between),
        color_space: color_space(random),
    };
    Texture::new(image, sampler).unwrap()
}

/// A strip, so that triangles share edges, which now and then reaches behind the camera.
fn mesh(random: &mut Rng) -> Mesh {
    let count = random.u32(3..9);
    let mut values = |low: f32, high: f32| -> Vec<[f32; 4]> {
        (0..count).map(|_| [(); 4].map(|()| low + (high - low) * random.f32())).collect()
    };
    let positions = values(-2.0, 2.0).into_iter().map(|[x, y, z, _]| [x, y, z - 1.7]);
    let attributes = vec![
        Attribute::new(attributes::POSITION, positions),
        Attribute::new(attributes::UV, values(-0.5, 1.5)),
        Attribute::new(attributes::COLOR, values(0.3, 1.2)),
    ];
    Mesh::new(attributes, (2..count).map(|last| [last - 2, last - 1, last]).collect()).unwrap()
}

pub fn draw_list(seed: u64, size: Size) -> DrawList {
    let random = &mut Rng::with_seed(seed);
    let view =
        View { projection: transform::perspective(1.2, 1.0, 0.2, 3.5), ..View::flat(size, 0.4) };
    let draws = (0..random.u8(1..5)).map(|_| {
        let mut material =
            effects::by_name(one_of(random, &["ring", "rotate", "rotate", "dissolve"])).unwrap();
        if material.slot("image").is_ok() {
            material.set_texture("image", texture(random)).unwrap();
        }
        let draw =
            material.draws(&Arc::new(mesh(random)), Mat4::IDENTITY, &view).unwrap().remove(0);
        Draw { state: state(random), ..draw }
    });
    let pass = Pass::new(size, draws.collect());
    let samples = one_of(random, &[Samples::One, Samples::One, Samples::Four]);
    Pass { samples, color_space: color_space(random), clear: random.u32(..).to_le_bytes(), ..pass }
        .into()
}
