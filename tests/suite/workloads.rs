//! Draw lists that the tests and the benchmark share: heavy geometry, and each pipeline feature.

use std::sync::Arc;

use pixelproof::glam::{Mat4, Vec3};
use pixelproof::material::{View, attributes, shapes};
use pixelproof::math::transform;
use pixelproof::port::*;
use pixelproof::raster::*;
use pixelproof::texture::{ColorSpace, Filter, Sampler, Wrap};
use pixelproof::{Material, Scene, Size, effects};

/// A time at which the effects show something, and no angle is a round one.
const TIME: f32 = 1.0;

/// A built-in effect's own scene.
pub fn effect(name: &str, size: Size, time: f32) -> DrawList {
    Scene::of(effects::by_name(name).unwrap()).unwrap().with_size(size).draw_list(time).unwrap()
}

/// `count` blended rings of 32x32 pixels at random places, in one draw call.
pub fn sprites(size: Size, count: u32) -> DrawList {
    let mut random = fastrand::Rng::with_seed(7);
    let corners = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
    let positions = (0..count).flat_map(|_| {
        let [x, y] =
            [size.width(), size.height()].map(|side| (random.f32() - 0.5) * (side as f32 - 32.0));
        corners.map(|[u, v]| [x + 32.0 * (u - 0.5), y - 32.0 * (v - 0.5)])
    });
    let attributes = vec![
        Attribute::new(attributes::POSITION, positions),
        Attribute::new(attributes::UV, (0..count).flat_map(|_| corners)),
        Attribute::new(attributes::COLOR, (0..4 * count).map(|_| [1.0; 4])),
    ];
    let triangles = (0..count).flat_map(|sprite| {
        [[0, 1, 2], [1, 3, 2]].map(|triangle| triangle.map(|corner| 4 * sprite + corner))
    });
    let mesh = Arc::new(Mesh::new(attributes, triangles.collect()).unwrap());
    let draws =
        effects::by_name("ring").unwrap().draws(&mesh, Mat4::IDENTITY, &View::flat(size, TIME));
    Pass::new(size, draws.unwrap()).into()
}

/// The shield on a sphere of `2 * cells * cells` triangles.
pub fn sphere(size: Size, cells: u32) -> DrawList {
    let mut list = effect("shield", size, TIME);
    list.frame.draws[0].mesh = Arc::new(shapes::sphere(cells, cells).unwrap());
    list
}

/// A port that shows one expression of `v_uv` and `image`.
fn inline(name: &str, glsl: &str, shade: fn(Vec2, Sampler2D) -> Vec4) -> Material {
    let port = Port::sprite(name, move |inputs| {
        shade(inputs.uv(), inputs.texture("image", effects::textures::emblem))
    });
    Material::new(port.with_glsl(&format!(
        "#version 300 es\nprecision highp float;\nuniform highp sampler2D image;\nin vec2 v_uv;\nout vec4 frag_color;\n\
         void main() {{ frag_color = {glsl}; }}"
    )))
}

/// The emblem as it is.
pub fn picture() -> Material {
    inline("picture", "texture(image, v_uv)", |uv, image| texture(image, uv))
}

/// The picture 24 times each way.
pub fn tiled() -> Material {
    inline("tiled", "texture(image, v_uv * 24.0)", |uv, image| texture(image, uv * 24.0))
}

/// A quad that is `scale` times the frame's size, turned by an angle.
pub fn sprite(material: &Material, size: Size, scale: f32, radians: f32) -> Draw {
    let scaled = transform::compose(shapes::filling(size), Mat4::from_scale(Vec3::splat(scale)));
    let world = transform::compose(transform::rotation(Vec3::Z, radians), scaled);
    material.draws(&shapes::quad(), world, &View::flat(size, TIME)).unwrap().remove(0)
}

/// `draw` on a floor that starts behind the camera and runs far ahead.
pub fn floor(mut draw: Draw, size: Size) -> Draw {
    let lens = transform::perspective(1.0, size.width() as f32 / size.height() as f32, 0.1, 100.0);
    let camera = transform::compose(
        lens,
        transform::look_at(Vec3::new(0.3, 2.0, 4.0), Vec3::new(0.0, 0.0, 1.0), Vec3::Y),
    );
    let world = transform::compose(
        transform::rotation(Vec3::X, -std::f32::consts::FRAC_PI_2),
        Mat4::from_scale(Vec3::splat(24.0)),
    );
    draw.uniforms.set("u_view_projection", camera.to_cols_array());
    draw.uniforms.set("u_world", world.to_cols_array());
    draw
}

fn with_sampler(
    mut material: Material,
    texture: pixelproof::texture::Texture,
    sampler: Sampler,
) -> Material {
    material.set_texture("image", texture.with_sampler(sampler)).unwrap();
    material
}

/// The names that [`feature`] takes.
pub const FEATURES: [&str; 11] = [
    "stencil",
    "scissor",
    "color mask",
    "alpha test",
    "derivatives",
    "mipmaps",
    "msaa",
    "srgb texture",
    "srgb target",
    "premultiplied",
    "render to texture",
];

/// A scene that depends on one feature of the pipeline, set `right` or wrongly.
pub fn feature(name: &str, size: Size, right: bool) -> DrawList {
    let mut list = DrawList::from(Pass {
        clear: [40, 50, 70, 255],
        ..Pass::new(size, vec![sprite(&picture(), size, 1.0, 0.0)])
    });
    let DrawList { offscreen, frame } = &mut list;
    let state = &mut frame.draws[0].state;
    let srgb = if right { ColorSpace::Srgb } else { ColorSpace::Linear };
    match name {
        "stencil" => {
            let compare = if right { Compare::Equal } else { Compare::Always };
            state.stencil = Some(Stencil { compare, reference: 1, ..Stencil::default() });
            let stencil =
                Some(Stencil { reference: 1, on_pass: StencilOp::Replace, ..Stencil::default() });
            let state = State { stencil, color_mask: [false; 4], ..State::default() };
            frame.draws.insert(0, Draw { state, ..sprite(&picture(), size, 0.7, 0.4) });
        }
        "scissor" => {
            let (width, height) = (size.width() * 3 / 4, size.height() * 3 / 4);
            state.scissor = Some(Scissor { x: 9, y: if right { 5 } else { 6 }, width, height });
        }
        "color mask" => state.color_mask = [true, !right, true, true],
        "alpha test" => {
            *state = State { alpha_test: Some(if right { 0.5 } else { 0.2 }), ..State::default() }
        }
        "derivatives" => {
            let glsl = |second: &str| {
                format!(
                    "vec4(abs(vec2(dFdx(v_uv.x * v_uv.y), {second}(v_uv.x * v_uv.x + v_uv.y))) * 60.0, 0.5, 1.0)"
                )
            };
            let slopes = inline("slopes", &glsl(if right { "dFdy" } else { "dFdx" }), |uv, _| {
                (abs(vec2(dfdx(uv.x() * uv.y()), dfdy(uv.x() * uv.x() + uv.y()))) * 60.0)
                    .extend(0.5)
                    .extend(1.0)
            });
            frame.draws[0] = sprite(&slopes, size, 1.0, 0.0);
        }
        "mipmaps" => {
            let sampler = Sampler {
                mipmaps: right.then_some(Filter::Linear),
                ..Sampler::wrapping(Wrap::Repeat)
            };
            frame.draws[0] = floor(
                sprite(&with_sampler(tiled(), effects::textures::noise(), sampler), size, 1.0, 0.0),
                size,
            );
        }
        "msaa" => {
            frame.samples = if right { Samples::Four } else { Samples::One };
            let middle = inline("middle", "texture(image, v_uv * 0.6 + 0.2)", |uv, image| {
                texture(image, uv * 0.6 + 0.2)
            });
            frame.draws[0] = sprite(&middle, size, 0.8, 0.3);
        }
        "srgb texture" => {
            let sampler = Sampler { color_space: srgb, ..Sampler::default() };
            frame.draws[0] = sprite(
                &with_sampler(picture(), effects::textures::emblem(), sampler),
                size,
                1.0,
                0.0,
            );
        }
        "srgb target" => frame.color_space = srgb,
        "premultiplied" => {
            let glsl = "vec4(texture(image, v_uv).rgb, 1.0) * (texture(image, v_uv).a * 0.6)";
            let faded = inline("faded", glsl, |uv, image| {
                texture(image, uv).rgb().extend(1.0) * (texture(image, uv).a() * 0.6)
            });
            let state = State::blended(if right { Blend::PREMULTIPLIED } else { Blend::ALPHA });
            frame.draws[0] = Draw { state, ..sprite(&faded, size, 1.0, 0.0) };
        }
        "render to texture" => {
            let first_row = if right { FirstRow::Top } else { FirstRow::Bottom };
            offscreen.push(Pass { first_row, ..frame.clone() });
            frame.draws[0] = sprite(&picture(), size, 0.95, 0.1);
            frame.draws[0]
                .textures
                .insert("image".to_owned(), TextureSource::Pass(0, Sampler::default()));
        }
        _ => panic!("there is no feature `{name}`"),
    }
    list
}
