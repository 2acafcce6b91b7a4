//! Geometry that has no area, no place or no end, from the library, scene files and meshes. It is
//! drawn the same on all lanes, and never falls outside its envelope.

use std::sync::Arc;

use fastrand::Rng;
use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::RgbaImage;
use pixelproof::math::Simd;
use pixelproof::oracle::{Oracle, Verdict};
use pixelproof::raster::*;
use pixelproof::texture::{Filter, Sampler, Texture, Wrap};
use pixelproof::{Material, Renderer, Result, Scene, Size, input};

#[track_caller]
fn assert_sound(list: &DrawList, case: &str) -> RgbaImage {
    let [scalar, others @ ..] =
        Simd::ALL.map(|simd| Renderer::default().with_simd(simd).render(list).unwrap());
    assert!(others.iter().all(|other| *other == scalar), "SIMD differs in {case}");
    let judgement = Oracle::default().judge(list, &scalar.clone().into()).unwrap();
    assert_ne!(judgement.verdict, Verdict::Mismatch, "{:?} in {case}", judgement.worst);
    scalar
}

#[test]
fn odd_vertices_are_sound_with_textures_tests_and_multisampling() {
    const ODD: [f32; 9] = [0.0, -0.0, 1.0, 1e-40, 1e-9, 1e9, f32::MAX, f32::INFINITY, f32::NAN];
    let [vertex, fragment] = [
        "in vec4 a_position; in vec2 a_uv; out vec2 uv;
        void main() { gl_Position = a_position; uv = a_uv; }",
        "in vec2 uv; uniform highp sampler2D image; out vec4 color;
        void main() { color = texture(image, uv) + vec4(fwidth(uv), gl_FragCoord.zw) * 0.1; }",
    ]
    .map(|code| File {
        name: "odd".into(),
        text: format!("#version 300 es\nprecision highp float;\n{code}"),
    });
    let material = Material::new(GlslEffect::pair(&vertex, &fragment, &[]).unwrap());
    let plain = Scene::of(material).unwrap().draw_list(0.0).unwrap().frame.draws.remove(0);

    let mut drawn = 0;
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let mut number = |usual: f32| match random.u8(..12) {
            0 => random.choice(ODD).unwrap() * random.choice([1.0, -1.0]).unwrap(),
            _ => usual + random.f32() * 3.0 - 1.5,
        };
        let attributes = vec![
            Attribute::new("a_position", [[0.0, 0.0, 0.0, 1.5]; 4].map(|all| all.map(&mut number))),
            Attribute::new("a_uv", [[0.5; 2]; 4].map(|all| all.map(&mut number))),
        ];
        let triangles = vec![[0, 1, 2], [2, 1, 3], [1, 1, 3], [2, 2, 2]];
        let mut draw =
            Draw { mesh: Arc::new(Mesh::new(attributes, triangles).unwrap()), ..plain.clone() };
        draw.state.depth = random.bool().then(Depth::default);
        draw.state.blend = random.bool().then_some(Blend::ALPHA);

        let mut image = RgbaImage::new(random.u32(1..3), random.u32(1..4));
        random.fill(&mut image);
        let sampler = Sampler {
            mipmaps: random.choice([None, Some(Filter::Nearest), Some(Filter::Linear)]).unwrap(),
            ..Sampler::wrapping(random.choice([Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]).unwrap())
        };
        draw.textures.insert("image".into(), Texture::new(image, sampler).unwrap().into());
        let [width, height] = [(); 2].map(|()| random.choice([1, 1, 2, 7]).unwrap());
        let pass = Pass::new(Size::new(width, height).unwrap(), vec![draw]);
        let samples = random.choice([Samples::One, Samples::Four]).unwrap();
        let frame = assert_sound(&Pass { samples, ..pass }.into(), &format!("seed {seed}"));
        drawn += usize::from(frame.pixels().any(|pixel| pixel.0 != [0, 0, 0, 255]));
    }
    assert!(drawn > 300, "only {drawn} drew anything");
}

#[test]
fn a_mesh_with_nothing_in_it_draws_nothing() {
    let scene = Scene::of(pixelproof::effects::by_name("ring").unwrap()).unwrap();
    let mut list = scene.with_size(Size::new(1, 1).unwrap()).draw_list(0.0).unwrap();
    list.frame.draws[0].mesh = Arc::new(Mesh::new(Vec::new(), Vec::new()).unwrap());
    assert_eq!(assert_sound(&list, "an empty mesh")[(0, 0)].0, [0, 0, 0, 255]);
}

fn open(body: &str, obj: &str) -> Result<DrawList> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    std::fs::write(&path, format!("version = 1\n{body}")).unwrap();
    std::fs::write(folder.path().join("a.obj"), obj).unwrap();
    input::open(path.to_str().unwrap(), &Default::default())?.draw_list(0.5)
}

#[test]
fn odd_numbers_in_a_scene_are_refused_or_drawn_soundly() {
    let scene = "size = SIZE
        camera = CAMERA
        pass = [{ name = 'dot', size = [1, 1], node = [{ color = [@, 1, 1], size = @ }] }]
        [[node]]
        image = 'dot'
        mask = MASK
        size = [@, @]
        anchor = @
        scale = { from = @, to = @, duration = 1, delay = @ }
        [[node.child]]
        effect = 'shield'
        segments = [1, 1]
        position = [@, @, @]
        [[node.child]]
        color = '#f80'
        mesh = 'a.obj'
        rotation = [@, @, @]
        scale = [@, @, @]
        sway = true";
    let obj = "v @ @ 0\nv @ 0 @\nv 0 @ @\nv 0 0 0\nvt @ @\nf 1/1 2/1 3/1 4/1\nf 1/1 1/1 2/1";
    let cameras =
        ["{ zoom = @, position = [@, 0] }", "{ type = 'perspective', position = [0, @, @] }"];
    let odd = ["0", "-0.0", "1e-44", "-1e-20", "1e20", "3e38", "-3e38", "inf", "nan"];
    let mut drawn = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let choices = [
            ("SIZE", ["[1, 1]", "[9, 5]"]),
            ("MASK", ["'outside'", "'scissor'"]),
            ("CAMERA", cameras),
        ];
        let scene = choices.into_iter().fold(scene.to_owned(), |scene, (name, texts)| {
            scene.replace(name, random.choice(texts).unwrap())
        });
        let [scene, obj] = [&scene, obj].map(|text| {
            let mut number = || {
                let numbers = if random.u8(..8) == 0 { &odd[..] } else { &["1", "2.5"] };
                random.choice(numbers).unwrap()
            };
            let pieces = text.split_inclusive('@');
            pieces.map(|piece| piece.replace('@', number())).collect::<String>()
        });
        match open(&scene, &obj) {
            Ok(list) => {
                assert_sound(&list, &format!("{scene}\n{obj}"));
                drawn += 1;
            }
            Err(error) => {
                let causes = ["finite", "above 0", "camera"];
                assert!(causes.iter().any(|cause| error.to_string().contains(cause)), "{error}");
            }
        }
    }
    assert!(drawn > 100, "only {drawn} were drawn");
}

#[test]
fn a_sprite_of_no_size_on_a_sample_leaves_the_background_possible() {
    let list = open("size = [1, 1]\nnode = [{ color = '#fff', scale = 0 }]", "").unwrap();
    assert_eq!(assert_sound(&list, "a point")[(0, 0)].0, [0, 0, 0, 255]);
}

#[test]
fn a_face_that_names_no_vertex_is_refused() {
    for face in ["1 2 4", "1 2 -4", "0 1 2", "1 2 99999999999999999999", "1/2 2/2 3/2"] {
        let obj = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf {face}");
        let error = open("node = [{ color = '#fff', mesh = 'a.obj' }]", &obj).unwrap_err();
        assert!(error.to_string().contains("a.obj"), "{face}: {error}");
    }
}
