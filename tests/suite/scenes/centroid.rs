//! `centroid` varyings under multisampling.

use super::*;

const VERTEX: &str = "#version 300 es
    uniform mat4 u_world, u_view_projection;
    in vec3 a_position; in vec2 a_uv;
    QUALIFIER out vec2 uv;
    void main() { uv = a_uv; gl_Position = u_view_projection * u_world * vec4(a_position, 1); }";

const BARE: &str = "effect = 'a.frag'";
const PAIR: &str = "effect = { vertex = 'a.vert', fragment = 'a.frag' }";
const ROTATED: &str = "size = 20\nrotation = 25";

/// Red where `uv` was extrapolated well past the sprite, and otherwise green.
const EXTRAPOLATION: &str =
    "any(greaterThan(abs(uv - 0.5), vec2(0.505))) ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1)";

/// A 32x32 multisampled scene whose last node draws `expression` and has the keys in `node`.
fn create_scene(qualifier: &str, expression: &str, preamble: &str, node: &str) -> Scene {
    let fragment = format!(
        "#version 300 es
        precision highp float;
        uniform highp sampler2D t; {qualifier} in vec2 uv; out vec4 color;
        void main() {{ color = {expression}; }}"
    );
    let text = format!(
        "version = 1\nsize = [32, 32]\nmsaa = 4\n{preamble}\n[[node]]\n{node}
        textures.t = {{ image = 'noise.png', mipmaps = true }}"
    );
    let vertex = VERTEX.replace("QUALIFIER", qualifier);
    open_with_sources(&text, &[("a.frag", &fragment), ("a.vert", &vertex)])
}

#[test]
fn centroid_prevents_extrapolation() {
    for effect in [BARE, PAIR] {
        let count_red_pixels = |qualifier| {
            let scene = create_scene(qualifier, EXTRAPOLATION, "", &format!("{effect}\n{ROTATED}"));
            frame(&scene, 0.0).pixels().filter(|pixel| pixel[0] > 0).count()
        };
        assert!(count_red_pixels("") > 10);
        assert_eq!(count_red_pixels("centroid"), 0, "{effect}");
    }
}

#[test]
fn partly_covered_pixel_uses_its_first_covered_sample() {
    // The sprite spans x = 12.75 to 19.25, so column 12 covers only the sample at x = 12.875,
    // and column 19 only that at 19.125. The shader gives the fraction of the interpolated x.
    let node = format!("{BARE}\nsize = [6.5, 20]");
    let scene = create_scene("centroid", "vec4(fract(12.75 + 6.5 * uv.x))", "", &node);
    let image = frame(&scene, 0.0);
    for (x, expected) in [(12, 0.875 / 4.0), (13, 0.5), (19, 0.125 / 4.0)] {
        let actual = f32::from(image[(x, 16)][0]);
        assert!((actual - expected * 255.0).abs() <= 1.0, "column {x}: {actual}");
    }
}

#[test]
fn atlas_bleeding_is_a_mismatch() {
    use pixelproof::oracle::{Oracle, Verdict};

    // The sprite shows 4x4 texels from the middle of the texture, so any other texel is bleeding.
    let expression = "texelFetch(t, ivec2(uv * 4.0 + vec2(6, 2)), 0)";
    let [center, centroid] = ["", "centroid"]
        .map(|qualifier| create_scene(qualifier, expression, "", &format!("{BARE}\n{ROTATED}")));
    let judgement =
        Oracle::default().judge(&centroid.draw_list(0.0).unwrap(), &frame(&center, 0.0).into());
    assert_eq!(judgement.unwrap().verdict, Verdict::Mismatch);
}

/// Scenes in which the centroid moves at an edge, behind an occluder, or where a GPU clips.
pub fn create_edge_cases() -> Vec<(String, Scene)> {
    let occluder = "[[node]]\ncolor = '#00f'\nsize = 9\nrotation = 40\ndepth = true";
    let layouts = [
        ("", ROTATED.to_owned()),
        ("", format!("{ROTATED}\nposition = [9, 7]")),
        (occluder, format!("{ROTATED}\ndepth = true")),
        (occluder, format!("{ROTATED}\ndepth = true\nalpha_test = 0.1")),
        ("[camera]\ntype = 'perspective'", "size = 1.5\nrotation = [50, 20, 25]".to_owned()),
    ];
    let expressions =
        ["vec4(uv * 4.0 - 1.5, 0, 1)", "vec4(8.0 * fwidth(uv), 0, 1)", "texture(t, uv * 2.0)"];
    let mut cases = Vec::new();
    for (preamble, node) in layouts {
        for expression in expressions {
            let scene = create_scene("centroid", expression, preamble, &format!("{PAIR}\n{node}"));
            cases.push((format!("{expression} with {preamble} {node}"), scene));
        }
    }
    cases
}

#[test]
fn envelope_contains_the_exact_frame() {
    for (name, scene) in create_edge_cases() {
        let (envelope, image) = (render_envelope(&scene), frame(&scene, 0.0));
        let mut bounds = envelope.low().iter().zip(envelope.high().iter()).zip(image.iter());
        assert!(bounds.all(|((low, high), value)| (low..=high).contains(&value)), "{name}");
    }
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn llvmpipe_centroids_are_inside_the_envelope() {
    use pixelproof::oracle::Verdict;

    for (name, scene) in create_edge_cases() {
        let judgement = judge_llvmpipe_frame(&scene, &scene);
        assert_eq!(judgement.outside, 0, "{name}: {:?}", judgement.worst);
    }
    let node = format!("{BARE}\n{ROTATED}");
    let [center, centroid] =
        ["", "centroid"].map(|qualifier| create_scene(qualifier, EXTRAPOLATION, "", &node));
    assert_eq!(judge_llvmpipe_frame(&centroid, &centroid).verdict, Verdict::Pass);
    assert_eq!(judge_llvmpipe_frame(&center, &centroid).verdict, Verdict::Mismatch);
}
