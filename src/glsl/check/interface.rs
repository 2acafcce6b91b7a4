//! The rules for what crosses a stage's boundary: inputs, outputs and uniforms.

use std::ops::Range;

use super::Checker;
use super::predeclared::DRAW_BUFFERS;
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::lexer::Token;
use crate::glsl::syntax::ast::Qualifiers;
use crate::glsl::tree::{Role, Variable};
use crate::glsl::types::{Scalar, Type};
use crate::glsl::version::Stage::{Fragment, Vertex};
use crate::glsl::version::Version::{Es100, Es300};

impl<'a> Checker<'a> {
    /// The role of a global that is declared with `storage`.
    pub(super) fn interface_role(
        &self,
        qualifiers: &Qualifiers,
        storage: &Token,
        ty: &Type,
        span: Span,
    ) -> Result<Role> {
        let is_flat = qualifiers.interpolation.is_some_and(|word| word.text == "flat");
        let location = qualifiers.layout.iter().rev().find_map(|&(_, value)| value);
        let input = Role::Input { is_flat, is_centroid: qualifiers.centroid.is_some() };
        let output = Role::Output { is_flat, location };
        let contents = ty.contents();
        let is_floats = ty.without_array().scalar() == Some(Scalar::Float);
        let is_number = ty.scalar().is_some() && !contents.has_bool;
        let is_flat_struct = matches!(ty, Type::Struct(_)) && !contents.has_array;
        let can_vary = !contents.has_bool && contents.struct_depth <= usize::from(is_flat_struct);
        let is_color = matches!(ty.without_array(), Type::Vector(..)) && !contents.has_bool;

        let (version, stage) = (self.version(), self.unit.dialect.stage);
        let (place, role, fits, allowed): (_, _, _, &[_]) = match (version, stage, storage.text) {
            (_, _, "uniform") => ("a uniform", Role::Uniform, true, &[]),
            (Es100, Vertex, "attribute") => ("an attribute", input, is_floats && is_number, &[]),
            (Es100, Vertex, "varying") => ("a varying", output, is_floats, &["invariant"]),
            (Es100, Fragment, "varying") => ("a varying", input, is_floats, &["invariant"]),
            (Es300, Vertex, "in") => ("a vertex input", input, is_number, &["location"]),
            (Es300, Vertex, "out") => {
                ("a vertex output", output, can_vary, &["invariant", "smooth", "flat", "centroid"])
            }
            (Es300, Fragment, "in") => {
                ("a fragment input", input, can_vary, &["smooth", "flat", "centroid"])
            }
            (Es300, Fragment, "out") => {
                ("a fragment output", output, is_color, &["invariant", "location"])
            }
            (_, _, word) => {
                self.require_300(storage.span, &format!("global `{word}` in a {stage} shader"))?;
                return Err(self.error(storage.span, format!("a global cannot be `{word}`")));
            }
        };
        self.allow_only(qualifiers, &[allowed, &[storage.text]].concat(), place)?;
        if !fits {
            return Err(self.error(span, format!("{place} cannot be of type `{ty}`")));
        }
        if contents.has_integer && allowed.contains(&"flat") && !is_flat {
            return Err(self.error(span, format!("{place} that holds integers must be `flat`")));
        }
        Ok(role)
    }

    /// Obeys `invariant name;`.
    pub(super) fn make_invariant(&mut self, name: &Token<'a>) -> Result<()> {
        let id = self.variable_named(name.text, name.span)?;
        let version = self.version();
        let variable = &mut self.unit.variables[id.0];
        let can_be = match variable.role {
            Role::Output { .. } => true,
            Role::Input { .. } => {
                (version, self.unit.dialect.stage) == (Es100, Fragment)
                    && name.text != "gl_FrontFacing"
            }
            _ => false,
        };
        if !can_be {
            return Err(self.error(name.span, format!("`{}` cannot be invariant", name.text)));
        }
        if variable.is_used {
            return Err(self.error(name.span, "`invariant` must come before the first use"));
        }
        variable.is_invariant = true;
        Ok(())
    }

    /// Each of a fragment shader's colours must have a place of its own.
    pub(super) fn refuse_ambiguous_outputs(&self) -> Result<()> {
        if self.unit.dialect.stage == Vertex {
            return Ok(());
        }
        let mut earlier: Vec<(&Variable, Option<Range<usize>>)> = Vec::new();
        for variable in &self.unit.variables {
            let Role::Output { location, .. } = variable.role else { continue };
            if variable.name == "gl_FragDepth" || (self.version() == Es100 && !variable.is_used) {
                continue;
            }
            let count = if let Type::Array(_, length) = variable.ty { length } else { 1 };
            let locations =
                location.map(|first| first as usize..count.saturating_add(first as usize));
            let overlaps = |other: &Option<Range<usize>>| {
                let both = other.as_ref().zip(locations.as_ref());
                both.is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
            };
            if let Some((other, _)) = earlier.iter().find(|(_, other)| overlaps(other)) {
                let message =
                    format!("`{}` and `{}` are the same output", other.name, variable.name);
                let error = self.error(variable.span, message).also(self.sources, other.span, "");
                return Err(match self.version() {
                    Es100 => error.help("use only one of them"),
                    Es300 => error.help("give each its own `layout(location = N)`"),
                });
            }
            if locations.as_ref().map_or(count, |range| range.end) > DRAW_BUFFERS as usize {
                return Err(
                    self.error(variable.span, "this location is beyond `gl_MaxDrawBuffers`")
                );
            }
            earlier.push((variable, locations));
        }
        Ok(())
    }
}
