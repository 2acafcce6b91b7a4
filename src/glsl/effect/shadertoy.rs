//! The declarations and the `main` that Shadertoy puts around an image shader.

use std::collections::BTreeSet;

use crate::glsl::lexer::Token;
use crate::glsl::types::Type;
use crate::glsl::version::Version;

pub const HEADER: &str = "#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
";

/// Shadertoy's name and value for desktop hardware.
pub const PERFORMANCE_MACRO: (&str, &str) = ("HW_PERFORMANCE", "1");

/// Types, names and array sizes.
const UNIFORMS: [(&str, &str, &str); 14] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("sampler2D", "iChannel0", ""),
    ("sampler2D", "iChannel1", ""),
    ("sampler2D", "iChannel2", ""),
    ("sampler2D", "iChannel3", ""),
];

/// The other names of the channels, as structs with these members.
const CHANNEL_STRUCTS: [&str; 4] = ["iCh0", "iCh1", "iCh2", "iCh3"];
const CHANNEL_MEMBERS: [&str; 4] = ["sampler", "size", "time", "loaded"];

/// Shadertoy shows every pixel opaque.
const MAIN: &str = "
out vec4 pixelproof_color;
void main() {
    vec4 color;
    mainImage(color, gl_FragCoord.xy);
    pixelproof_color = vec4(color.rgb, 1.0);
}
";

/// A failed `st_assert` paints the pixel red, green, blue or yellow, by its highest index.
const ASSERTIONS: &str = "int pixelproof_assertion = -1;
void st_assert(bool condition, int index) {
    if (!condition) pixelproof_assertion = max(pixelproof_assertion, index < 0 ? 3 : index);
}
void st_assert(bool condition) { st_assert(condition, 0); }
vec3 pixelproof_show_assertion(vec3 color) {
    int index = pixelproof_assertion;
    return index < 0 ? color : vec3(index == 0 || index > 2, index == 1 || index > 2, index == 2);
}
";

/// Browsers let a shader overload `texture`. Drivers do not, so the overloads get another name.
const TEXTURE_OVERLOADS: &str = "
vec4 pixelproof_texture(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 pixelproof_texture(sampler2D image, vec2 uv, float bias) { return texture(image, uv, bias); }
#define texture pixelproof_texture
";

/// Returns the text before and after a file whose preprocessed tokens are `tokens`. `macros` are
/// the names that it defines.
pub fn generate_wrapper(tokens: &[Token], macros: &BTreeSet<&str>) -> [String; 2] {
    let (mut prelude, mut main) = (declare_inputs(tokens), MAIN.to_owned());
    let mentions_assertions = tokens.iter().any(|token| token.text == "st_assert");
    if mentions_assertions && !declares_function(tokens, "st_assert") {
        prelude += ASSERTIONS;
        main = main.replace("color.rgb", "pixelproof_show_assertion(color.rgb)");
    }
    if declares_function(tokens, "texture") && !macros.contains("texture") {
        prelude += TEXTURE_OVERLOADS;
    }
    // Shadertoy puts its `main` before the file, where no macro of the file applies.
    let words: BTreeSet<_> = main.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let undefines: String =
        words.intersection(macros).map(|name| format!("\n#undef {name}")).collect();
    [prelude, undefines + &main]
}

fn declares_function(tokens: &[Token], name: &str) -> bool {
    tokens.array_windows().any(|[result, function, open]| {
        (function.text, open.text) == (name, "(")
            && Type::named(result.text, Version::Es300).is_some()
    })
}

/// Declares the uniforms that `tokens` do not. Exported files often declare some themselves.
fn declare_inputs(tokens: &[Token]) -> String {
    let declarations = tokens.split(|token| token.text == "uniform").skip(1);
    let declared: BTreeSet<_> = declarations
        .flat_map(|rest| rest.iter().map(|token| token.text).take_while(|&text| text != ";"))
        .collect();
    let missing = UNIFORMS.iter().filter(|(_, name, _)| !declared.contains(name));
    let mut text: String =
        missing.map(|(ty, name, size)| format!("uniform {ty} {name}{size};\n")).collect();
    for name in CHANNEL_STRUCTS {
        if tokens.array_windows().any(|[first, dot, member]| {
            (first.text, dot.text) == (name, ".") && CHANNEL_MEMBERS.contains(&member.text)
        }) && !declared.contains(name)
        {
            text += &format!(
                "uniform struct {{ sampler2D sampler; vec3 size; float time; int loaded; }} {name};\n"
            );
        }
    }
    text
}
