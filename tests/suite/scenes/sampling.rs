//! Texel offsets in mipmaps, and the texture results that GLSL leaves undefined.

use pixelproof::texture::{Filter, Sampler, Texture};

use super::*;

/// An 8x4 frame of `expression`, which can use the pixel's `ivec2 p` and `vec2 uv`. One pixel covers
/// one texel of level 1 of the repeating `sampler2D t`.
fn create_scene(expression: &str, mipmaps: &str) -> Scene {
    let shader = format!(
        "#version 300 es
        precision highp float; precision highp int;
        uniform highp sampler2D t; out vec4 color;
        void main() {{
            ivec2 p = ivec2(gl_FragCoord.xy);
            vec2 uv = gl_FragCoord.xy / vec2(8, 4), dx = vec2(0.125, 0), dy = vec2(0, 0.25);
            const ivec2 offset = ivec2(3, -1);
            color = {expression};
        }}"
    );
    let text = format!(
        "version = 1\nsize = [8, 4]\n[[node]]\neffect = 'a.frag'\nsize = [8, 4]
        textures.t = {{ image = 'noise.png', wrap = 'repeat', mipmaps = {mipmaps} }}"
    );
    open_with_sources(&text, &[("a.frag", &shader)])
}

/// Each of these reads level 1.
const OFFSET_LOOKUPS: [&str; 9] = [
    "textureOffset(t, uv, offset)",
    "textureProjOffset(t, vec3(uv * 2.0, 2), offset)",
    "textureProjOffset(t, vec4(uv * 4.0, 9, 4), offset, 0.0)",
    "textureLodOffset(t, uv, 1.0, offset)",
    "textureProjLodOffset(t, vec3(uv * 2.0, 2), 1.0, offset)",
    "textureGradOffset(t, uv, dx, dy, offset)",
    "textureProjGradOffset(t, vec3(uv * 2.0, 2), dx, dy, offset)",
    "texelFetchOffset(t, ((p + offset) & ivec2(7, 3)) - offset, 1, offset)",
    "textureLod(t, uv + vec2(offset) / vec2(8, 4), 1.0)",
];

#[test]
fn offsets_count_texels_of_the_sampled_level() {
    let sampler = Sampler { mipmaps: Some(Filter::Linear), ..Sampler::default() };
    let level = Texture::new(create_noise(), sampler).unwrap().mipmaps().remove(0);
    let expected = RgbaImage::from_fn(8, 4, |x, y| level[((x + 3) % 8, (3 - y + 3) % 4)]);
    for lookup in OFFSET_LOOKUPS {
        for mipmaps in ["true", "'nearest'"] {
            assert_eq!(frame(&create_scene(lookup, mipmaps), 0.0), expected, "{lookup}");
        }
    }
}

const TRILINEAR_LOOKUP: &str = "textureLodOffset(t, uv, 1.5, offset)";

#[test]
fn trilinear_filtering_scales_the_offset_for_each_level() {
    let formula = "mix(textureLod(t, uv + vec2(offset) / vec2(8, 4), 1.0),
        textureLod(t, uv + vec2(offset) / vec2(4, 2), 2.0), 0.5)";
    let [actual, expected] =
        [TRILINEAR_LOOKUP, formula].map(|lookup| frame(&create_scene(lookup, "true"), 0.0));
    assert!(actual.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn undefined_lookups_allow_any_value() {
    // Every texel is opaque, so only an undefined result can lower alpha.
    for (expression, mipmaps, is_undefined) in [
        ("texelFetch(t, ivec2(0), 4)", "true", false),
        ("texelFetch(t, ivec2(0), 5)", "true", true),
        ("texelFetch(t, ivec2(0), 1)", "false", true),
        ("texelFetch(t, ivec2(0), p.x - 9)", "true", true),
        ("texelFetch(t, ivec2(0), p.x + 32)", "true", true),
        ("texelFetch(t, ivec2(8, 0), 1)", "true", true),
        ("texelFetchOffset(t, ivec2(0), 1, offset)", "true", true),
        ("vec4(textureSize(t, 4).x)", "true", false),
        ("vec4(textureSize(t, 5).x)", "true", true),
        ("vec4(textureSize(t, p.x + 1).x)", "false", true),
        ("textureProj(t, vec3(uv, 0.5))", "false", false),
        ("textureProj(t, vec3(uv, p.x / 8))", "false", true),
        ("textureProjLod(t, vec4(uv, 1, p.x / 8), 1.0)", "true", true),
        ("texture(t, sqrt(-uv))", "false", true),
        ("textureLod(t, uv, 99.0)", "true", false),
    ] {
        let envelope = render_envelope(&create_scene(expression, mipmaps));
        for (low, high) in envelope.low().pixels().zip(envelope.high().pixels()) {
            let expected = if is_undefined { 0 } else { 255 };
            assert_eq!([low[3], high[3]], [expected, 255], "{expression}");
        }
    }
}

#[test]
fn fetch_range_excludes_neighboring_levels() {
    let envelope = render_envelope(&create_scene("texelFetch(t, p, 1)", "true"));
    assert!(envelope.low().iter().zip(envelope.high().iter()).all(|(low, high)| high - low <= 6));
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn llvmpipe_offsets_are_inside_the_envelope() {
    let level_0_offset =
        create_scene("textureLod(t, uv + vec2(offset) / vec2(16, 8), 1.0)", "true");
    for lookup in OFFSET_LOOKUPS.into_iter().chain([TRILINEAR_LOOKUP]) {
        let scene = create_scene(lookup, "true");
        assert_eq!(judge_llvmpipe_frame(&scene, &scene).outside, 0, "{lookup}");
        assert!(judge_llvmpipe_frame(&level_0_offset, &scene).outside > 8, "{lookup}");
    }
}
