//! Awkward kinds of work, which show where the rasterizer is weakest.

use std::sync::Arc;

use pixelproof::Size;
use pixelproof::image::RgbaImage;
use pixelproof::input::{self, Overrides};
use pixelproof::material::{attributes, shapes};
use pixelproof::raster::{Attribute, DrawList, Mesh, Pass};
use pixelproof::texture::{Filter, Sampler, Texture};

use crate::Workload;
use crate::workloads::{effect, picture, sprite, sprites};

fn shader(name: &str, size: Size) -> DrawList {
    let path = format!("{}/benches/frames/{name}.frag", env!("CARGO_MANIFEST_DIR"));
    input::open(&path, &Overrides { size: Some(size), ..Overrides::default() })
        .unwrap()
        .draw_list(1.0)
        .unwrap()
}

fn on_mesh(size: Size, mesh: Mesh) -> DrawList {
    let mut list = effect("rotate", size, 1.0);
    list.frame.draws[0].mesh = Arc::new(mesh);
    list
}

/// Needles about a pixel wide, in all directions across the frame.
fn needles(count: u32) -> Mesh {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = || [random.f32(), random.f32()];
    let uvs: Vec<_> = (0..count)
        .map(|_| (point(), point()))
        .flat_map(|(tip, [u, v])| [tip, [u, v], [u + 0.001, v + 0.001]])
        .collect();
    let attributes = vec![
        Attribute::new(attributes::POSITION, uvs.iter().map(|[u, v]| [u - 0.5, 0.5 - v])),
        Attribute::new(attributes::COLOR, uvs.iter().map(|_| [1.0; 4])),
        Attribute::new(attributes::UV, uvs),
    ];
    Mesh::new(
        attributes,
        (0..count).map(|needle| [0, 1, 2].map(|corner| 3 * needle + corner)).collect(),
    )
    .unwrap()
}

/// A texture of random bytes, turned so that rows of pixels cut across its rows.
fn static_noise(size: Size, side: u32, mipmaps: Option<Filter>) -> DrawList {
    let (mut image, mut material) = (RgbaImage::new(side, side), picture());
    fastrand::Rng::with_seed(2).fill(&mut image);
    material
        .set_texture(
            "image",
            Texture::new(image, Sampler { mipmaps, ..Sampler::default() }).unwrap(),
        )
        .unwrap();
    Pass::new(size, vec![sprite(&material, size, 1.0, 0.3)]).into()
}

fn layers(size: Size, count: u16, scale: f32) -> DrawList {
    let material = picture();
    Pass::new(
        size,
        (0..count).map(|layer| sprite(&material, size, scale, f32::from(layer))).collect(),
    )
    .into()
}

pub fn all(size: Size) -> Vec<Workload> {
    let grid = || {
        shapes::surface(1000, 1000, |u, v| {
            ([(u - 0.5) * 0.6, (0.5 - v) * 0.6, 0.0], [0.0, 0.0, 1.0])
        })
        .unwrap()
    };
    vec![
        ("64x64", Box::new(|| effect("dissolve", Size::new(64, 64).unwrap(), 1.0))),
        ("4K", Box::new(|| effect("dissolve", Size::new(3840, 2160).unwrap(), 1.0))),
        ("100,000 sprites", Box::new(move || sprites(size, 100_000))),
        ("5,000 small draws", Box::new(move || layers(size, 5000, 0.02))),
        ("3,000 needles", Box::new(move || on_mesh(size, needles(3000)))),
        ("2M tiny triangles", Box::new(move || on_mesh(size, grid()))),
        ("20 layers", Box::new(move || layers(size, 20, 1.0))),
        ("1024 texture", Box::new(move || static_noise(size, 1024, None))),
        ("4096 texture", Box::new(move || static_noise(size, 4096, None))),
        ("4096 with mipmaps", Box::new(move || static_noise(size, 4096, Some(Filter::Linear)))),
        ("49-tap blur", Box::new(move || shader("blur", size))),
        ("ray marcher", Box::new(move || shader("march", size))),
        ("branches", Box::new(move || shader("branches", size))),
    ]
}
