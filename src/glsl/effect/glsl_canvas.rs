//! Recognizes a shader that was written for glslCanvas, as those in The Book of Shaders are.

use std::collections::HashSet;

use crate::glsl::tree::{Role, Unit};
use crate::glsl::types::Type;

/// The only output of glslCanvas's vertex shader: (0, 0) at the bottom left.
pub const TEXCOORD: &str = "v_texcoord";

/// Defined before every fragment shader.
pub const PLATFORM_MACRO: &str = "PLATFORM_WEBGL";

/// Appended to a sampler's name, it names the `vec2` uniform that receives the texture's size.
pub const RESOLUTION_SUFFIX: &str = "Resolution";

/// Whether `fragment` declares one of glslCanvas's names, and reads no UV but glslCanvas's.
/// With `is_in_scene`, `v_texcoord` does not suffice for a shader that has samplers: there it is a
/// common name for the UV of a sprite, an atlas or a pass.
pub fn is_glsl_canvas_shader(fragment: &Unit, is_in_scene: bool) -> bool {
    let variables = || fragment.variables.iter().filter(|variable| !variable.is_built_in());
    let uvs = || {
        variables().filter(|variable| {
            matches!(variable.role, Role::Input { .. }) && variable.ty == Type::floats(2)
        })
    };
    let uniforms = || variables().filter(|variable| variable.role == Role::Uniform);
    let sized_samplers: HashSet<_> =
        uniforms().filter_map(|uniform| uniform.name.strip_suffix(RESOLUTION_SUFFIX)).collect();
    let samplers = || uniforms().filter(|uniform| matches!(uniform.ty, Type::Sampler(_)));
    let is_texcoord_sufficient = !is_in_scene || samplers().next().is_none();
    let has_host_sampler = samplers().any(|sampler| {
        let index = sampler.name.strip_prefix("u_tex");
        index.is_some_and(|index| index.parse::<u32>().is_ok())
            || sized_samplers.contains(&*sampler.name)
    });
    (has_host_sampler || is_texcoord_sufficient && uvs().any(|uv| uv.name == TEXCOORD))
        && uvs().all(|uv| uv.name == TEXCOORD || !uv.is_used)
}
