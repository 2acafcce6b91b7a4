//! Writes the vertex stage for a fragment shader that has none.

use super::{glsl_canvas, is_named_as_color};
use crate::diagnostic::SourceMap;
use crate::glsl::tree::{Role, Unit, Variable};
use crate::glsl::types::Type;
use crate::glsl::version::Version;
use crate::glsl::{Result, Source};
use crate::material::attributes::{COLOR, POSITION, UV};
use crate::material::uniforms::{VIEW_PROJECTION, WORLD};

/// The stage's names for its matrices where the fragment shader declares the standard ones, perhaps
/// at another precision.
pub const PRIVATE_WORLD: &str = "pixelproof_world";
pub const PRIVATE_VIEW_PROJECTION: &str = "pixelproof_view_projection";

/// A stage that places a sprite, and feeds the inputs that `fragment` reads. With
/// `flips_texcoord`, v = 0 of `v_texcoord` is at the bottom.
pub fn vertex_stage(
    sources: &mut SourceMap,
    fragment: &Unit,
    flips_texcoord: bool,
) -> Result<Source> {
    let (version, input, output) = match fragment.dialect.version {
        Version::Es100 => ("100", "attribute", "varying"),
        Version::Es300 => ("300 es", "in", "out"),
    };
    let (mut outputs, mut assignments, mut fed) = (String::new(), String::new(), Vec::new());
    for variable in &fragment.variables {
        let Variable {
            name, ty, role: Role::Input { is_flat, is_centroid }, is_used: true, ..
        } = variable
        else {
            continue;
        };
        if variable.is_built_in() {
            continue;
        }
        let Some(attribute) = attribute_for(variable).filter(|attribute| !fed.contains(attribute))
        else {
            return Err(sources
                .error(variable.span, format!("nothing gives `{name}` a value"))
                .note("a fragment shader by itself gets one `vec2`, the UV, and a `vec4` colour")
                .help("pair it with its vertex shader in a scene"));
        };
        if [POSITION, UV, COLOR].contains(&name.as_str()) {
            let message = format!("`{name}` is the name of a vertex attribute");
            return Err(sources.error(variable.span, message).help("give this input another name"));
        }
        let invariant = if variable.is_invariant { "invariant " } else { "" };
        let flat = if *is_flat { "flat " } else { "" };
        let centroid = if *is_centroid { "centroid " } else { "" };
        outputs += &format!("{invariant}{flat}{centroid}{output} {ty} {name};\n");
        assignments += &match name.as_str() {
            glsl_canvas::TEXCOORD if flips_texcoord => {
                format!("    {name} = vec2({UV}.x, 1.0 - {UV}.y);\n")
            }
            _ => format!("    {name} = {attribute};\n"),
        };
        fed.push(attribute);
    }
    let is_declared = |name| fragment.variables.iter().any(|variable| variable.name == name);
    let world = if is_declared(WORLD) { PRIVATE_WORLD } else { WORLD };
    let view_projection =
        if is_declared(VIEW_PROJECTION) { PRIVATE_VIEW_PROJECTION } else { VIEW_PROJECTION };
    let text = format!(
        "#version {version}
uniform mat4 {world}, {view_projection};
{input} vec3 {POSITION};
{input} vec2 {UV};
{input} vec4 {COLOR};
{outputs}invariant gl_Position;
void main() {{
    gl_Position = {view_projection} * ({world} * vec4({POSITION}, 1.0));
{assignments}}}
"
    );
    let file = sources.add("<vertex shader>", text);
    Ok(Source::verbatim(sources, file))
}

fn attribute_for(input: &Variable) -> Option<&'static str> {
    if input.ty == Type::floats(2) {
        return Some(UV);
    }
    (input.ty == Type::floats(4) && is_named_as_color(&input.name)).then_some(COLOR)
}
