//! The conventions of Shadertoy and glslCanvas, and the values that are supplied to any shader.

use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::{Rgba, RgbaImage};
use pixelproof::material::{View, shapes};
use pixelproof::raster::Pass;
use pixelproof::{Material, Result, Size};

use crate::glsl::{bare, draw_list, render};

/// Red is 10 times the column, and green 10 times the row from the top.
fn create_ramp(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba([10 * x as u8, 10 * y as u8, 0, 255]))
}

fn render_pixel(material: Material) -> [u8; 4] {
    render(&draw_list(material, 1, 1))[(0, 0)].0
}

fn compile_shadertoy(globals: &str, color: &str) -> Material {
    let main = format!("void mainImage(out vec4 result, vec2 at) {{ result = {color}; }}");
    bare(&format!("{globals}\n{main}"), &[]).unwrap()
}

/// One period to the right of column 1, in the bottom row of four.
const REPEATED_READ: &str = "textureLod(iChannel0, vec2(1.375, 0.125), 0.0)";

#[test]
fn shadertoy_channel_repeats_flips_and_has_mipmaps() {
    let minified = "textureLod(iChannel0, vec2(0.1), 2.0)";
    for (color, expected) in [(REPEATED_READ, [10, 30, 0, 255]), (minified, [15, 15, 0, 255])] {
        let mut material = compile_shadertoy("", color);
        material.set_image("iChannel0", create_ramp(4, 4)).unwrap();
        assert_eq!(render_pixel(material), expected, "{color}");
    }
}

#[test]
fn shadertoy_default_texture_follows_the_same_convention() {
    let default = compile_shadertoy("", "texture(iChannel2, at / 12.0)");
    let mut explicit = default.clone();
    explicit
        .set_image("iChannel2", pixelproof::effects::textures::emblem().image().clone())
        .unwrap();
    assert!(render(&draw_list(default, 24, 24)) == render(&draw_list(explicit, 24, 24)));
}

#[cfg(feature = "cli")]
#[test]
fn scene_texture_keys_override_shadertoy_defaults() {
    let shader = format!("void mainImage(out vec4 c, vec2 at) {{ c = {REPEATED_READ}; }}");
    let project = crate::project::Project::new(&[("toy.frag", &shader)]);
    create_ramp(4, 4).save(project.path("ramp.png")).unwrap();
    let read_pixel = |arguments: &str| {
        project.run(&format!("render {arguments} --size 1x1 -o out.png"), 0);
        pixelproof::files::read_image(project.path("out.png")).unwrap()[(0, 0)].0
    };
    assert_eq!(read_pixel("toy.frag --texture iChannel0=ramp.png"), [10, 30, 0, 255]);
    for (keys, expected) in [
        ("", [10, 30, 0, 255]),
        (", flip = false", [10, 0, 0, 255]),
        (", wrap = 'clamp'", [30, 30, 0, 255]),
    ] {
        let node =
            format!("effect = 'toy.frag'\ntextures.iChannel0 = {{ image = 'ramp.png'{keys} }}");
        project.write("scene.toml", format!("version = 1\nsize = [1, 1]\n[[node]]\n{node}"));
        assert_eq!(read_pixel("scene.toml"), expected, "{keys}");
    }
}

#[test]
fn shadertoy_performance_macro_is_one_unless_redefined() {
    let main = "void mainImage(out vec4 c, vec2 at) { c = vec4(HW_PERFORMANCE) / 255.0; }";
    let read_value = |header: &str, defines| {
        render_pixel(bare(&format!("{header}\n{main}"), defines).unwrap())[0]
    };
    assert_eq!(read_value("", &[]), 1);
    assert_eq!(read_value("#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 0\n#endif", &[]), 1);
    assert_eq!(read_value("const int HW_PERFORMANCE = 3;", &[]), 3);
    assert_eq!(read_value("#ifndef HW_PERFORMANCE\nint HW_PERFORMANCE = 3;\n#endif", &[]), 1);
    assert_eq!(read_value("#define HW_PERFORMANCE 2", &[]), 2);
    assert_eq!(read_value("", &[("HW_PERFORMANCE", "0")]), 0);
}

#[test]
fn shadertoy_channel_struct_and_sizes_describe_the_channel() {
    let color =
        "vec4(texelFetch(iCh1.sampler, ivec2(0), 0).g * 255.0, iCh1.size.x + float(iCh1.loaded),
        iChannelResolution[3].y + iSampleRate / 441.0, 0) / 255.0";
    let mut material = compile_shadertoy("", color);
    material.set_image("iChannel1", create_ramp(5, 3)).unwrap();
    material.set_image("iChannel3", create_ramp(2, 7)).unwrap();
    assert_eq!(render_pixel(material), [20, 6, 107, 255]);
}

#[test]
fn shadertoy_failed_assertion_paints_the_pixel() {
    for (calls, expected) in [
        ("st_assert(true)", [51, 51, 51, 255]),
        ("st_assert(false)", [255, 0, 0, 255]),
        ("st_assert(false, 2), st_assert(false, 1)", [0, 0, 255, 255]),
        ("st_assert(false, 9)", [255, 255, 0, 255]),
    ] {
        assert_eq!(render_pixel(compile_shadertoy("", &format!("({calls}, vec4(0.2))"))), expected);
    }
}

/// Browsers compile each of these, and each draws a red of 0.2.
const SHADERTOY_IDIOMS: [&str; 6] = [
    "#define entry mainImage\nvoid entry(out vec4 c, vec2 p) { c = vec4(1 % 2) * 0.2; }",
    "#define mainImage inner(out vec4 c, vec2 p); \\\n void mainImage(out vec4 c, vec2 p) { \\\n\
     inner(c, p); c *= float(5 % 3); } void inner\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(0.1); }",
    "void mainImage(out vec4 c, vec2 p) { c = vec4(0.2); }\n#define rgb 1\n#define main 2\n#define xy",
    "struct Lamp { float power; }, lamps[2];\n\
     void mainImage(out vec4 c, vec2 p) { float, a = 0.2; lamps[1].power = a; c = vec4(lamps[1].power); }",
    "float texture(vec2 p) { return 0.2; }\n\
     void mainImage(out vec4 c, vec2 p) { c = vec4(texture(p), texture(iChannel0, p / 64.0).gba); }",
    "#extension all : warn\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(0.2); }",
];

#[test]
fn shadertoy_idioms_compile() {
    for text in SHADERTOY_IDIOMS {
        assert_eq!(render_pixel(bare(text, &[]).unwrap())[0], 51, "{text}");
    }
}

fn compile_es100(globals: &str, color: &str) -> Result<Material> {
    let main = format!("void main() {{ gl_FragColor = {color}; }}");
    bare(&format!("precision highp float;\n{globals}\n{main}"), &[])
}

#[test]
fn glsl_canvas_texcoord_starts_at_the_bottom_left() {
    let material = compile_es100("varying vec2 v_texcoord;", "vec4(v_texcoord, 0, 1)").unwrap();
    let frame = render(&draw_list(material, 2, 2));
    assert_eq!([frame[(0, 1)].0, frame[(1, 0)].0], [[64, 64, 0, 255], [191, 191, 0, 255]]);
}

#[test]
fn image_is_upright_in_glsl_canvas_and_plain_shaders() {
    for (sampler, globals, uv) in [
        ("u_tex1", "uniform vec2 u_resolution;", "gl_FragCoord.xy / u_resolution"),
        ("photo", "uniform vec2 photoResolution;", "gl_FragCoord.xy / photoResolution"),
        ("photo", "varying vec2 v_texcoord;", "v_texcoord"),
        ("u_tex0", "varying vec2 uv;", "uv"),
    ] {
        let globals = format!("uniform sampler2D {sampler}; {globals}");
        let mut material = compile_es100(&globals, &format!("texture2D({sampler}, {uv})")).unwrap();
        material.set_image(sampler, create_ramp(4, 2)).unwrap();
        assert!(render(&draw_list(material, 4, 2)) == create_ramp(4, 2), "{globals}");
    }
}

/// Renders a 4x4 scene with this `body`, in which `a.frag` is `shader` and `ramp.png` is 4x4.
#[cfg(feature = "cli")]
fn render_scene(shader: &str, body: &str) -> RgbaImage {
    let scene = format!("version = 1\nsize = [4, 4]\n{body}");
    let project = crate::project::Project::new(&[("a.frag", shader), ("s.toml", &scene)]);
    create_ramp(4, 4).save(project.path("ramp.png")).unwrap();
    project.run("render s.toml -o out.png", 0);
    pixelproof::files::read_image(project.path("out.png")).unwrap()
}

#[cfg(feature = "cli")]
fn create_texcoord_shader(sampler: &str, uv: &str) -> String {
    format!(
        "precision highp float; varying vec2 v_texcoord; uniform sampler2D {sampler};
        void main() {{ gl_FragColor = texture2D({sampler}, {uv}); }}"
    )
}

#[cfg(feature = "cli")]
#[test]
fn pass_is_upright_in_every_kind_of_shader_unless_it_sets_flip() {
    let shadertoy = "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at / 4.0); }";
    for (shader, slot, inverting_flip) in [
        (create_texcoord_shader("source", "v_texcoord"), "source", true),
        (create_texcoord_shader("u_tex0", "v_texcoord"), "u_tex0", false),
        (shadertoy.to_owned(), "iChannel0", false),
    ] {
        let render_with = |keys: &str| {
            let pass = format!("[[pass]]\nname = 'p'\n{keys}\nnode = [{{ image = 'ramp.png' }}]");
            render_scene(
                &shader,
                &format!("{pass}\n[[node]]\neffect = 'a.frag'\ntextures.{slot} = 'p'"),
            )
        };
        assert!(render_with("") == create_ramp(4, 4), "{slot}");
        assert_eq!(render_with(&format!("flip = {inverting_flip}"))[(0, 0)].0[1], 30, "{slot}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn scene_sprite_with_v_texcoord_clamps_and_starts_at_the_top() {
    let shader = create_texcoord_shader("image", "v_texcoord + vec2(1.0, 0.25)");
    let frame = render_scene(&shader, "[[node]]\neffect = 'a.frag'\nimage = 'ramp.png'");
    assert_eq!(frame[(0, 0)].0, [30, 10, 0, 255]);
}

#[test]
fn glsl_canvas_repeats_only_power_of_two_images() {
    for (height, expected) in [(4, 10), (3, 30)] {
        let color = "texture2D(u_tex0, vec2(1.375, 0.5))";
        let mut material = compile_es100("uniform sampler2D u_tex0;", color).unwrap();
        material.set_image("u_tex0", create_ramp(4, height)).unwrap();
        assert_eq!(render_pixel(material)[0], expected);
    }
}

#[test]
fn glsl_canvas_values_are_supplied_unless_set() {
    let globals = "uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution; uniform float u_delta;
        #ifndef PLATFORM_WEBGL\n#error\n#endif";
    let color = "vec4(u_tex0Resolution, u_delta * 600.0, 255) / 255.0";
    let mut material = compile_es100(globals, color).unwrap();
    material.set_image("u_tex0", create_ramp(5, 3)).unwrap();
    assert_eq!(render_pixel(material.clone()), [5, 3, 10, 255]);
    material.set("u_tex0Resolution", [7, 8]).unwrap().set("u_delta", [0.1]).unwrap();
    assert_eq!(render_pixel(material), [7, 8, 60, 255]);
}

/// Draws a quad whose world matrix scales by (`width`, `height`, 1), so that it fills the frame.
fn render_scaled_quad(material: &Material, width: u32, height: u32) -> RgbaImage {
    let size = Size::new(width, height).unwrap();
    let draws = material.draws(&shapes::quad(), shapes::filling(size), &View::flat(size, 0.0));
    render(&Pass::new(size, draws.unwrap()).into())
}

#[test]
fn standard_matrices_may_have_any_precision_in_a_bare_shader() {
    for precision in ["lowp", "mediump", "highp"] {
        let globals = format!("uniform {precision} mat4 u_world, u_view_projection;");
        let color = "vec4(u_world[0][0] / 255.0, u_view_projection[0][0] * 0.4, 0, 1)";
        let frame = render_scaled_quad(&compile_es100(&globals, color).unwrap(), 4, 2);
        assert!(frame.pixels().all(|pixel| pixel.0 == [4, 51, 0, 255]), "{precision}");
    }
}

#[test]
fn normal_matrix_is_the_inverse_transpose_as_mat3_or_mat4() {
    for ty in ["mat3", "mat4"] {
        let color = "vec4(u_normal_matrix[0][0], u_normal_matrix[1][1], u_normal_matrix[2][2], 1)";
        let material = compile_es100(&format!("uniform {ty} u_normal_matrix;"), color).unwrap();
        assert_eq!(render_scaled_quad(&material, 5, 3)[(0, 0)].0, [51, 85, 255, 255], "{ty}");
    }
}

#[test]
fn supplied_value_of_an_unexpected_type_is_an_error() {
    for (declaration, name, expected) in [
        ("uniform mat3", "u_world", "`mat4`, not `mat3`"),
        ("uniform mat2", "u_normal_matrix", "`mat3` or `mat4`, not `mat2`"),
        ("uniform vec4", "u_time", "`float`, not `vec4`"),
        ("uniform vec2", "u_camera", "`vec3`, not `vec2`"),
        ("uniform vec4", "u_resolution", "`vec2` or `vec3`, not `vec4`"),
        ("in ivec2", "a_uv", "not `ivec2`"),
        ("in mat2", "a_color", "not `mat2`"),
    ] {
        let vertex = format!("#version 300 es\n{declaration} {name};\nvoid main() {{ {name}; }}");
        let [vertex, fragment] =
            [("a.vert", vertex), ("a.frag", "#version 300 es\nvoid main() {}".into())]
                .map(|(name, text)| File { name: name.into(), text });
        let error = GlslEffect::pair(&vertex, &fragment, &[]).err().unwrap().to_string();
        assert!(error.contains(expected) && error.contains("a.vert:2:"), "{error}");
    }
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn driver_accepts_the_host_wrappers() {
    use pixelproof::oracle::{Oracle, Verdict};

    let mut materials = Vec::from(SHADERTOY_IDIOMS.map(|text| bare(text, &[]).unwrap()));
    let asserted = "(st_assert(at.x < 8.0, 1), textureLod(iCh0.sampler, at / iCh0.size.xy, 0.0))";
    materials.push(compile_shadertoy("", asserted));
    let globals =
        "varying vec2 v_texcoord; uniform mediump mat4 u_world; uniform mat3 u_normal_matrix;";
    let color = "vec4(v_texcoord, u_world[0][0] * u_normal_matrix[1][1] / 4.0, 1)";
    materials.push(compile_es100(globals, color).unwrap());
    let mut driver = pixelproof::gl::Driver::open().unwrap();
    for (index, material) in materials.into_iter().enumerate() {
        let list = draw_list(material, 16, 16);
        let frame = driver.capture_list(&list).unwrap();
        assert_eq!(
            Oracle::default().judge(&list, &frame).unwrap().verdict,
            Verdict::Pass,
            "{index}"
        );
    }
}
