//! Checks that a vertex and a fragment stage agree about what they share.

use std::collections::HashMap;

use super::Result;
use super::tree::{Role, Unit, Variable};
use super::types::Type;
use super::version::Version;
use crate::diagnostic::{Diagnostic, SourceMap, Span};

/// Refuses a pair of stages that a driver would refuse to link.
pub fn check(sources: &SourceMap, vertex: &Unit, fragment: &Unit) -> Result<()> {
    let version = fragment.dialect.version;
    if vertex.dialect.version != version {
        let message =
            format!("this is {version}, but the vertex shader is {}", vertex.dialect.version);
        let error = sources.error(fragment.origin.slice(0..0), message);
        return Err(error.help("give both the same `#version`"));
    }
    check_blocks(sources, vertex, fragment)?;
    let shared = |is_wanted: fn(&Role) -> bool| -> HashMap<_, _> {
        let variables = vertex.variables.iter().filter(|variable| is_wanted(&variable.role));
        variables.map(|variable| (variable.linked_name(), variable)).collect()
    };
    let outputs = shared(|role| matches!(role, Role::Output { .. }));
    let uniforms = shared(|role| matches!(role, Role::Uniform | Role::BlockInstance { .. }));

    for here in &fragment.variables {
        let name = here.linked_name();
        let there = match here.role {
            Role::Input { .. } if here.is_built_in() => {
                let source = if name == "gl_FragCoord" { "gl_Position" } else { "gl_PointSize" };
                if here.is_invariant && !outputs.get(source).is_some_and(|there| there.is_invariant)
                {
                    let message = format!("`{name}` can be invariant only if `{source}` is");
                    return Err(sources.error(here.span, message));
                }
                continue;
            }
            Role::Input { .. } if here.is_used && !outputs.contains_key(name) => {
                let message = format!("the vertex shader has no output `{name}`");
                return Err(sources.error(here.span, message).suggest(name, outputs.into_keys()));
            }
            Role::Input { .. } => outputs.get(name),
            Role::Uniform | Role::BlockInstance { .. } => uniforms.get(name),
            _ => None,
        };
        if let Some(there) = there
            && let Some(what) = difference(here, there, version)
        {
            return Err(report_difference(sources, name, what, [there.span, here.span]));
        }
    }
    Ok(())
}

/// Logs a warning for each color output that the single render target does not receive.
pub fn warn_of_dropped_outputs(sources: &SourceMap, fragment: &Unit) {
    for Variable { name, ty, role, span, .. } in
        fragment.variables.iter().filter(|variable| variable.is_used)
    {
        let message = match (role, ty) {
            (Role::Output { location: Some(location @ 1..), .. }, _) => {
                format!("color output `{name}` at location {location} is not drawn or checked")
            }
            (Role::Output { .. }, Type::Array(_, 2..)) => {
                format!("the color outputs after `{name}[0]` are not drawn or checked")
            }
            _ => continue,
        };
        let warning = sources.warning(*span, message).note("the frame is the output at location 0");
        log::warn!("{}", warning.help("to check another output, give it location 0"));
    }
}

fn report_difference(
    sources: &SourceMap,
    name: &str,
    property: &str,
    [vertex, fragment]: [Span; 2],
) -> Diagnostic {
    let message = format!("the two stages give `{name}` a different {property}");
    let error = sources.error(fragment, message).label("in the fragment shader");
    error.also(sources, vertex, "in the vertex shader")
}

/// Compares the blocks of one name. The types of their members are compared as uniforms.
fn check_blocks(sources: &SourceMap, vertex: &Unit, fragment: &Unit) -> Result<()> {
    let by_name: HashMap<_, _> = vertex.blocks.iter().map(|block| (&block.name, block)).collect();
    for here in &fragment.blocks {
        let Some(there) = by_name.get(&here.name) else { continue };
        let names = there.members.iter().map(|member| &member.name);
        let property = if !here.members.iter().map(|member| &member.name).eq(names) {
            "list of members"
        } else if here.has_instance_name != there.has_instance_name {
            "scope: only one has an instance name"
        } else if here.is_row_major != there.is_row_major || here.members != there.members {
            "matrix layout"
        } else {
            continue;
        };
        return Err(report_difference(sources, &here.name, property, [there.span, here.span]));
    }
    Ok(())
}

/// Whether any struct member differs in precision. Both types have the same leaves.
fn has_member_precision_conflict(first: &Type, second: &Type) -> bool {
    let (Type::Struct(first), Type::Struct(second)) =
        (first.without_array(), second.without_array())
    else {
        return false;
    };
    let mut pairs = first.members.iter().zip(&second.members);
    pairs.any(|(a, b)| a.precision != b.precision || has_member_precision_conflict(&a.ty, &b.ty))
}

/// What the fragment stage's variable has to share with the vertex stage's, and does not.
fn difference(fragment: &Variable, vertex: &Variable, version: Version) -> Option<&'static str> {
    if fragment.leaves() != vertex.leaves() {
        return Some("type");
    }
    let is_100 = version == Version::Es100;
    match (&fragment.role, &vertex.role) {
        (Role::Input { is_flat: here, .. }, Role::Output { is_flat: there, .. })
            if here != there =>
        {
            Some("interpolation")
        }
        (Role::Input { .. }, _) => {
            (is_100 && fragment.is_invariant != vertex.is_invariant).then_some("invariance")
        }
        (role, _) => {
            let is_used_by_both = fragment.is_used && vertex.is_used;
            if (is_used_by_both || matches!(role, Role::BlockInstance { .. }))
                && has_member_precision_conflict(&fragment.ty, &vertex.ty)
            {
                return Some("member precision");
            }
            let matters = !is_100 || is_used_by_both;
            (matters && fragment.precision != vertex.precision).then_some("precision")
        }
    }
}
