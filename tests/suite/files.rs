//! Users' ordinary files: every kind is read alike, and no input is written over.

use std::io::{Cursor, Write};

use pixelproof::files;
use pixelproof::image::{DynamicImage, GrayImage, ImageFormat, imageops};
use pixelproof::scene::mesh;
use pixelproof::watch::Watch;

use crate::project::{Project, WAVES};

/// A ramp of greys from left to right, which every kind of PNG can hold.
const RAMP: &str = "precision highp float;
void main() { gl_FragColor = vec4(vec3(floor(gl_FragCoord.x) / 15.0), 1.0); }";
const SIDE: u32 = 16;

fn ramp() -> DynamicImage {
    GrayImage::from_fn(SIDE, SIDE, |x, _| [17 * x as u8].into()).into()
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The ramp with a palette and Adam7 interlacing, neither of which `image` writes.
fn paletted_and_interlaced() -> Vec<u8> {
    // For each pass, its first column and row, and its steps.
    const PASSES: [[u8; 4]; 7] = [
        [0, 0, 8, 8],
        [4, 0, 8, 8],
        [0, 4, 4, 8],
        [2, 0, 4, 4],
        [0, 2, 2, 4],
        [1, 0, 2, 2],
        [0, 1, 1, 2],
    ];
    let mut rows = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    for [left, top, across, down] in PASSES {
        let along = |first, step: u8| (first..SIDE as u8).step_by(step.into());
        let unfiltered: Vec<_> = [0].into_iter().chain(along(left, across)).collect();
        along(top, down).for_each(|_| rows.write_all(&unfiltered).unwrap());
    }
    let (mut info, mut bytes) = (png::Info::with_size(SIDE, SIDE), Vec::new());
    (info.color_type, info.interlaced) = (png::ColorType::Indexed, true);
    info.palette = Some((0..SIDE as u8).flat_map(|x| [17 * x; 3]).collect());
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &rows.finish().unwrap()).unwrap();
    drop(writer);
    bytes
}

#[test]
fn any_kind_of_png_is_the_same_texture_golden_and_frame() {
    let project = Project::new(&[("pixelproof.toml", "size = '16x16'\ntimes = [0]")]);
    project.write("灰 阶/渐 变.frag", RAMP);
    let kinds = [
        ramp(),
        ramp().to_luma16().into(),
        ramp().to_luma_alpha8().into(),
        ramp().to_rgb8().into(),
        ramp().to_rgba16().into(),
    ];
    let kinds = kinds.map(|picture| encoded(picture, ImageFormat::Png));
    for png in kinds.into_iter().chain([paletted_and_interlaced()]) {
        project.write("灰 阶/golden/渐 变.frag@0.png", &png);
        project.write("灰 阶/captures/我的 手机/渐 变.frag@0.png", &png);
        assert_eq!(project.run("test", 0)["counts"]["pass"], 2);
        project.write("图.png", &png);
        project.run("render rotate --size 16x16 --texture image=图.png -o out.png", 0);
        assert!(files::read_image(project.path("out.png")).unwrap() == ramp().to_rgba8());
    }
}

#[test]
fn jpeg_and_webp_are_textures_but_never_frames() {
    let project = Project::new(&[("pixelproof.toml", "size = '16x16'"), ("ramp.frag", RAMP)]);
    project.run("test --accept", 0);
    for (ending, format, slack) in [("jpg", ImageFormat::Jpeg, 4), ("webp", ImageFormat::WebP, 0)] {
        let name = format!("captures/ramp.frag@0.{ending}");
        project.write(&name, encoded(ramp().to_rgb8(), format));
        project.run(&format!("render rotate --size 16x16 --texture image={name} -o out.png"), 0);
        let drawn = files::read_image(project.path("out.png")).unwrap();
        assert!(drawn.iter().zip(&*ramp().to_rgba8()).all(|(a, b)| a.abs_diff(*b) <= slack));

        for line in [&format!("diff ramp.frag {name} --size 16x16"), "test"] {
            assert!(project.run(line, 2).to_string().contains("lossy"), "{line}");
        }
        std::fs::remove_file(project.path(&name)).unwrap();
    }
}

#[test]
fn a_frame_of_twice_the_size_is_said_to_be_rescaled() {
    let project = Project::new(&[("ramp.frag", RAMP)]);
    let large = ramp().resize(2 * SIDE, 2 * SIDE, imageops::Triangle);
    project.write("large.png", encoded(large, ImageFormat::Png));
    let error = project.run("diff ramp.frag large.png --size 16x16", 2).to_string();
    assert!(error.contains("rescaled to 200%"), "{error}");
}

#[test]
fn a_gltf_is_watched_with_its_buffer() {
    let gltf = r#"{
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [0, 0, 0]
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "my%20corners.bin", "byteLength": 36 }]
    }"#;
    let project = Project::new(&[("a.gltf", gltf), ("b.gltf", &gltf.replace("%20", "%ff"))]);
    project.write("my corners.bin", [0; 36]);
    let (read, watch) = Watch::during(|| mesh::read(project.path("a.gltf")));
    assert!(read.is_ok() && !watch.has_changed());
    project.write("my corners.bin", [0; 40]);
    assert!(watch.has_changed());
    assert!(mesh::read(project.path("b.gltf")).is_err());
}

#[test]
fn no_output_option_replaces_an_input() {
    let scene = |image| format!("version = 1\nsize = [8, 8]\n[[node]]\nimage = '{image}'\n");
    let project = Project::new(&[]);
    project.run("render ring --size 8x8 -o art.png", 0);
    let art = project.read("art.png");
    // A picture is known by its contents, so it may have any name.
    for (input, line) in [
        ("art.png", "render a.toml -o art.png"),
        ("art.png", "render a.toml -o new/../art.png"),
        ("art.png", "render a.toml --duration 1 -o art.png"),
        ("art.gif", "render a.toml --duration 1 -o art.gif"),
        ("art/0003.png", "render a.toml --duration 1 -o art/"),
        ("art.png", "bench a.toml --heat-map art.png"),
        ("art.png", "capture a.toml -o art.png"),
        ("art.html", "capture a.toml -o art.html"),
        ("art.png", "explain a.toml --show v_uv -o art.png"),
        ("art.html", "explain a.toml -o art.html"),
        ("art.png", "diff ring art.png --size 8x8 --image art.png"),
        ("art.png", "diff ring art.png --size 8x8 --exact art.png"),
        ("art.html", "diff ring art.html --size 8x8 --report art.html"),
        ("art.html", "diff a.toml art.png --report art.html"),
        ("art.html", "test --report art.html"),
        ("art.xml", "test --junit art.xml"),
        ("golden/a.toml@0.png", "test --accept"),
    ] {
        project.write("a.toml", scene(input));
        project.write(input, &art);
        assert!(project.run(line, 2).to_string().contains("is an input"), "{line}");
        assert!(project.read(input) == art, "{line}");
    }
    for same in ["same.png", "./same.png", "new/../same.png"] {
        project.run(&format!("diff ring art.png --size 8x8 --image same.png --exact {same}"), 2);
    }
}

#[test]
fn an_old_golden_that_is_a_texture_is_not_pruned() {
    let project = Project::new(&[("pixelproof.toml", "size = '8x8'"), ("a.frag", WAVES)]);
    project.run("test --accept", 0);
    std::fs::remove_file(project.path("a.frag")).unwrap();
    project.write("b.toml", "version = 1\n[[node]]\nimage = 'golden/a.frag@0.png'\nsize = 512\n");
    let deleted = &project.run("test --accept --prune", 0)["deleted"];
    assert_eq!(*deleted, serde_json::json!(["golden/a.frag@0.7.png"]));
}
