//! Users' GLSL files, from text to frame.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use pixelproof::diagnostic::SourceMap;
use pixelproof::glsl::{self, File, GlslEffect, Source};
use pixelproof::image::{Rgba, RgbaImage};
use pixelproof::material::Kind;
use pixelproof::oracle::{Envelope, Profile};
use pixelproof::raster::DrawList;
use pixelproof::{Material, Renderer, Result, Scene, Size, effects};

fn file(text: &str) -> File {
    File { name: "test.frag".into(), text: text.into() }
}

pub fn bare(text: &str, defines: &[(&str, &str)]) -> Result<Material> {
    let defines: Vec<_> =
        defines.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    GlslEffect::bare(&file(text), &defines).map(Material::new)
}

pub fn draw_list(material: Material, width: u32, height: u32) -> DrawList {
    Scene::of(material)
        .unwrap()
        .with_size(Size::new(width, height).unwrap())
        .draw_list(0.7)
        .unwrap()
}

pub fn render(list: &DrawList) -> RgbaImage {
    Renderer::default().render(list).unwrap()
}

/// The effect with its defaults, and then with each switch in each of its other positions.
fn variants(effect: &str) -> Vec<Material> {
    let material = effects::by_name(effect).unwrap();
    let mut variants = vec![material.clone()];
    for parameter in material.effect().parameters() {
        let positions = match &parameter.kind {
            Kind::Switch => 2,
            Kind::Choice(options) => options.len() as u32,
            _ => 0,
        };
        for position in (0..positions).map(f64::from).filter(|&at| at != parameter.default[0]) {
            variants.push(material.clone().set(&parameter.name, [position]).unwrap().clone());
        }
    }
    variants
}

#[test]
fn every_reference_shader_draws_the_same_bytes_as_its_port() {
    let mut compiled = BTreeSet::new();
    for material in effects::names().flat_map(variants) {
        let ported = draw_list(material.clone(), 96, 64);
        let mut list = ported.clone();
        for draw in
            list.offscreen.iter_mut().chain([&mut list.frame]).flat_map(|pass| &mut pass.draws)
        {
            let texts = draw.shader.glsl().unwrap().clone();
            let mut sources = SourceMap::default();
            let files =
                [&texts.vertex, &texts.fragment].map(|text| sources.add(&material.name, text));
            let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
            draw.shader = Arc::new(glsl::compile(&sources, &vertex, &fragment).unwrap());
            compiled.extend([texts.vertex, texts.fragment]);
        }
        assert!(render(&list) == render(&ported), "{material:?}");
    }
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/shaders").read_dir().unwrap()
    {
        let File { name, text } = File::read(entry.unwrap().path()).unwrap();
        let (_version, body) = text.split_once('\n').unwrap();
        assert!(compiled.iter().any(|text| text.contains(body)), "no effect uses {name}");
    }
}

#[test]
fn a_bare_shader_gets_the_uv_the_size_and_the_time_and_is_not_blended() {
    let text = "precision highp float; varying vec2 st; uniform vec2 u_resolution; uniform float u_time;
        void main() { gl_FragColor = vec4(st.y, gl_FragCoord.y / u_resolution.y, st.x, u_time - 0.5); }";
    let frame = render(&draw_list(bare(text, &[]).unwrap(), 4, 2));
    assert_eq!([frame[(0, 0)].0, frame[(3, 1)].0], [[64, 191, 32, 51], [191, 64, 223, 51]]);
}

#[test]
fn shadertoy_inputs_are_declared_unless_the_file_has_them() {
    let image = "void mainImage(out vec4 color, in vec2 at) {
        float texel = texture(iChannel1, vec2(0)).r;
        color.rgb = vec3(at.x / iResolution.x + iMouse.x, float(iFrame) + iChannelResolution[1].x, texel);
        color.g /= 255.0;
    }";
    let for_elsewhere = "#ifdef STANDALONE\nuniform vec3 iResolution;\nvoid main() {}\n#endif\n";
    for header in ["", "#version 300 es\nuniform highp vec3 iResolution;\n", for_elsewhere] {
        let mut material = bare(&format!("{header}{image}"), &[]).unwrap();
        material.set_text("iMouse", "0.5,0,0,0").unwrap();
        material.set_image("iChannel1", RgbaImage::from_pixel(3, 1, Rgba([9; 4]))).unwrap();
        assert_eq!(render(&draw_list(material, 2, 1))[(0, 0)].0, [191, 42 + 3, 9, 255]);
    }
}

#[test]
fn defines_follow_the_version_and_keep_the_line_numbers() {
    let text = "\u{feff}// 标题\r\n#version 300 es // new\r\nout lowp vec4 o;\r\n#if LEVEL > 1\r\n\
        void main() { o = vec4(LEVEL, __LINE__, 0, 255) / 255.0; }\r\n#endif";
    let list = draw_list(bare(text, &[("LEVEL", "3")]).unwrap(), 1, 1);
    assert_eq!(render(&list)[(0, 0)].0, [3, 5, 0, 255]);
    let for_drivers = &list.frame.draws[0].shader.glsl().unwrap().fragment;
    assert_eq!(
        for_drivers.replace("\n#define LEVEL 3\n#line 2\n", ""),
        text.replace('\u{feff}', "")
    );

    let misspelt = bare(text, &[("level", "3")]).unwrap_err().to_string();
    assert_eq!(misspelt, "the shader has no macro `level`; did you mean `LEVEL`?");
}

/// Each is something that browsers allow and drivers refuse, and draws a red of 0.25.
const ONLY_FOR_BROWSERS: [&str; 5] = [
    "#define SQUARE(x) x*x\nfloat a = 0.5, b = SQUARE(a), c = (b);\nvoid main(void) { RED(c); }",
    "#define K 0.5\nfloat a = 0.5, g = a * K;\n#undef K\n#define K 9.0\nvoid main() { RED(g); }",
    "float a = 0.25; float f(); void main() { RED(f()); } float g = a; float f() { return g; }",
    "#define GLOBAL(name, value) float name = value;\nfloat a = 1.0; GLOBAL(g, a / 4.0) void main() { RED(g); }",
    "#extension GL_OES_standard_derivatives : enable\nvoid main() { RED(dFdx(gl_FragCoord.x) / float(__LINE__)); }",
];

fn only_for_browsers() -> impl Iterator<Item = (&'static str, Material)> {
    let header = "precision highp float;\n#define RED(x) gl_FragColor = vec4(x, 0, 0, 1)\n";
    ONLY_FOR_BROWSERS
        .into_iter()
        .map(move |text| (text, bare(&[header, text].concat(), &[]).unwrap()))
}

#[test]
fn what_only_browsers_allow_reaches_a_driver_as_strict_glsl_that_draws_the_same() {
    for (text, material) in only_for_browsers() {
        let list = draw_list(material, 2, 2);
        let for_drivers = &list.frame.draws[0].shader.glsl().unwrap().fragment;
        let strict = draw_list(bare(&format!("#version 100\n{for_drivers}"), &[]).unwrap(), 2, 2);
        assert!(!for_drivers.contains("#define"), "{for_drivers}");
        assert_eq!(
            [&list, &strict].map(|list| render(list)[(0, 0)].0),
            [[64, 0, 0, 255]; 2],
            "{text}"
        );
    }
}

#[test]
fn a_fetch_outside_the_picture_may_give_anything() {
    let text = "#define color\nvoid mainImage(out vec4 c, vec2 at) { c = texelFetch(iChannel0, ivec2(at.x - 1.5, 0), 0); }";
    let mut material = bare(text, &[("color", "1"), ("color", "")]).unwrap();
    material.set_image("iChannel0", RgbaImage::from_pixel(2, 1, Rgba([99; 4]))).unwrap();
    let list = draw_list(material, 4, 1);
    let envelope = Envelope::new(&list, &Profile::default(), Default::default()).unwrap();
    let is_open = |x| (envelope.low()[(x, 0)][0], envelope.high()[(x, 0)][0]) == (0, 255);
    assert_eq!([0, 1, 2, 3].map(is_open), [true, false, false, true]);
    assert!(render(&list).pixels().all(|pixel| pixel[0] == 99));
}

#[test]
fn errors_point_into_the_file_and_not_the_wrapper() {
    let cases = [
        (
            "void mainImage(out vec4 c, vec2 p) {\n    c = vec4(iTiem);\n}",
            "test.frag:2:14",
            "`iTime`?",
        ),
        ("\nvoid mainImage(out vec3 c, vec2 p) {}", "test.frag:2:6", "does not take (vec4, vec2)"),
        ("varying lowp vec3 n;\nvoid main() { n; }", "test.frag:1:19", "nothing gives `n` a value"),
        ("varying lowp vec2 a_uv;\nvoid main() { a_uv; }", "test.frag:1:19", "another name"),
        ("", "test.frag:1:1", "has no `void main()`"),
    ];
    for (text, place, cause) in cases {
        let error = bare(text, &[]).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
    let endless = bare("void main() {\n    for (;;) gl_FragColor += 1.0;\n}", &[]).unwrap();
    let error = Renderer::default().render(&draw_list(endless, 2, 2)).unwrap_err().to_string();
    assert!(error.contains("test.frag:2:5") && error.contains("limit"), "{error}");
}

const VERTEX: &str = "#version 300 es
    struct Facet { vec2 uv; float lift; };
    uniform Shape { float scale; layout(row_major) mat2 turn; } shape;
    in vec2 a_position; in vec2 a_uv;
    out Facet facet; flat out ivec2 corner;
    void main() {
        facet = Facet(a_uv, shape.scale);
        corner = ivec2(gl_VertexID, gl_InstanceID);
        gl_Position = vec4(shape.turn * a_position * shape.scale, 0, 1);
    }";

const FRAGMENT: &str = "#version 300 es
    precision highp float;
    struct Facet { vec2 uv; float lift; };
    struct Tint { bool is_on; vec3 colors[2]; };
    uniform Tint tints[2];
    in Facet facet; flat in ivec2 corner;
    out vec4 color;
    void main() {
        vec3 tint = tints[1].is_on ? tints[1].colors[corner.x & 1] : vec3(0);
        color = vec4(tint * facet.uv.x, facet.lift / 8.0 + dFdx(facet.uv.x));
    }";

fn pair() -> Material {
    let mut material =
        Material::new(GlslEffect::pair(&file(VERTEX), &file(FRAGMENT), &[]).unwrap());
    let values = [
        ("Shape.scale", "2"),
        ("Shape.turn", "0,1,-1,0"),
        ("tints[1].is_on", "true"),
        ("tints[1].colors", "1,0,0,0,1,0"),
    ];
    for (name, text) in values {
        material.set_text(name, text).unwrap();
    }
    material
}

#[test]
fn a_pair_shares_structs_blocks_and_flat_values() {
    // A quarter turn puts u = 1 at the top. Both triangles end on vertex 0, which picks red.
    let frame = render(&draw_list(pair(), 2, 2));
    assert_eq!([frame[(0, 0)].0, frame[(1, 1)].0], [[191, 0, 0, 64], [64, 0, 0, 64]]);
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn a_driver_agrees_on_names_wrappers_and_built_ins() {
    use pixelproof::oracle::{Oracle, Verdict};

    let formulas = [
        "tan(p.x), sinh(p.y), tanh(3.0 * p.x)",
        "asinh(p.x), acosh(2.0 + p.y), atanh(p.x * 0.9)",
        "refract(normalize(vec3(p, -1)), vec3(0, 0, 1), 0.8)",
        "inverse(mat3(2, p, p.y, 3, 1, p, 4)) * cross(vec3(p, 1), vec3(1, 2, 3))",
        "unpackHalf2x16(packHalf2x16(floor(at) * 0.125)) / 9.0, uint(at.x) * 77u >> 2 & 1u",
        "texelFetch(iChannel0, ivec2(at) * 4 + 1, 0).rgb",
        "textureProjOffset(iChannel0, vec3(p + 1.0, 2), ivec2(-8, 5)).rgb",
    ];
    let shadertoy = formulas.map(|formula| {
        let body = format!(
            "vec2 p = 2.0 * at / iResolution.xy - 1.0; c.rgb = 0.5 + 0.4 * vec3({formula});"
        );
        (formula, bare(&format!("void mainImage(out vec4 c, vec2 at) {{ {body} }}"), &[]).unwrap())
    });
    let mut driver = pixelproof::gl::Driver::open().unwrap();
    for (name, material) in
        shadertoy.into_iter().chain([("the pair", pair())]).chain(only_for_browsers())
    {
        let list = draw_list(material, 64, 48);
        let judgement =
            Oracle::default().judge(&list, &driver.capture_list(&list).unwrap()).unwrap();
        assert_eq!(judgement.verdict, Verdict::Pass, "{name}");
    }
}
