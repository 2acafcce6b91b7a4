//! Compiles a pass for one setting of its switches, and works out what the result expects.

use std::sync::Arc;

use super::vertices::Space;
use super::{Pass, engine};
use crate::cocos::Edition;
use crate::cocos::code::{Defines, Target};
use crate::diagnostic::{Diagnostic, SourceMap};
use crate::material::attributes;
use crate::program::Shader;
use crate::{Error, Result, glsl};

pub struct Variant {
    pub(super) shader: Arc<Shader>,
    pub(super) space: Space,
    /// Those that either stage declares.
    pub(super) engine_uniforms: Vec<engine::Uniform>,
}

impl Variant {
    pub(super) fn compile(sources: &SourceMap, pass: &Pass, defines: &Defines) -> Result<Self> {
        let shader = compile(sources, pass, defines).map_err(|error| match error {
            Error::Source(error) => {
                let error = pass.fragment.expansions.explain(sources, error);
                let error = pass.vertex.expansions.explain(sources, error);
                name_switches(error, defines).into()
            }
            other => other,
        })?;
        let declared = [shader.vertex(), shader.fragment()].map(|program| program.uniforms());
        let is_declared =
            |name: &str| declared.iter().copied().flatten().any(|uniform| uniform.name == name);
        let engine_uniforms =
            engine::get_uniforms(pass.edition).filter(|(name, _)| is_declared(name));
        Ok(Self {
            engine_uniforms: engine_uniforms.collect(),
            space: space(&shader, pass, defines),
            shader: Arc::new(shader),
        })
    }

    /// Whether it takes positions in the mesh's own space, and places them itself.
    pub fn is_local(&self) -> bool {
        self.space == Space::Local
    }

    pub fn needs_normals(&self) -> bool {
        self.shader.vertex_needs(attributes::NORMAL)
    }
}

/// Code often compiles only with a switch that its material turns on.
fn name_switches(error: Diagnostic, defines: &Defines) -> Diagnostic {
    let off = defines.iter().filter(|&(name, value)| value == "0" && !name.starts_with("CC_"));
    match off.map(|(name, _)| &name[..]).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => error,
        names => error.note(format!("it was compiled with these switches off: {names}")),
    }
}

/// 3.x builds both forms, and some effects work only in the older one.
fn compile(sources: &SourceMap, pass: &Pass, defines: &Defines) -> Result<Shader> {
    let compile_for = |target| {
        let vertex = pass.vertex.translate(sources, defines, target)?;
        glsl::compile(sources, &vertex, &pass.fragment.translate(sources, defines, target)?)
    };
    if pass.edition == Edition::Two {
        return compile_for(Target::Es100);
    }
    compile_for(Target::Es300).or_else(|newer| {
        let old_words = ["texture2D", "textureCube", "gl_Frag", "varying", "attribute"];
        let is_old_style = matches!(&newer, Error::Source(error)
            if old_words.iter().any(|word| sources.text(error.span()).starts_with(word)));
        compile_for(Target::Es100).map_err(|older| if is_old_style { older } else { newer })
    })
}

/// The space that the vertex program takes its positions to be in.
fn space(shader: &Shader, pass: &Pass, defines: &Defines) -> Space {
    let asks_for_local = ["CC_USE_MODEL", "USE_LOCAL"].map(|name| defines.get(name));
    let is_batched = match asks_for_local {
        [None, None] => pass.properties.has_sprite(),
        switches => switches.iter().flatten().all(|value| *value == "0"),
    };
    if !shader.vertex_needs("cc_matViewProj") && !shader.vertex_needs("cc_matProj") {
        Space::Clip
    } else if shader.vertex_needs("cc_matWorld") && !is_batched {
        Space::Local
    } else {
        Space::World
    }
}
