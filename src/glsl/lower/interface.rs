//! Declares a stage's uniforms, inputs and outputs, under the names that OpenGL gives them.

use super::branches::Slot;
use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::tree::{Role, Variable, VariableId};
use crate::glsl::types::{Scalar, Type};
use crate::glsl::version::Stage;
use crate::program::{Interpolation, Value, built_in};

impl Lowering<'_> {
    pub(super) fn declare_interface(&mut self) -> Result<()> {
        for (index, variable) in self.unit.variables.iter().enumerate() {
            let id = VariableId(index);
            self.set_origin(variable.span, variable.precision);
            match &variable.role {
                Role::Output { .. } => {
                    let unset = self.unset(&variable.ty);
                    self.state.insert(Slot::Variable(id), unset);
                }
                // A mesh need not have an attribute that nothing reads.
                Role::Input { .. } if !variable.is_used => {}
                Role::Uniform | Role::BlockInstance { .. } | Role::Input { .. } => {
                    let values = self.given(variable);
                    self.fixed.insert(id, values);
                }
                Role::Mutable | Role::ReadOnly | Role::Constant(_) => {}
            }
            self.check_limits()?;
        }
        Ok(())
    }

    /// The value of a uniform or an input.
    fn given(&mut self, variable: &Variable) -> Values {
        match variable.name.as_str() {
            "gl_DepthRange" => {
                return [0.0, 1.0, 1.0].map(|depth| self.builder.float(depth)).into();
            }
            "gl_InstanceID" => return [self.builder.int(0)].into(),
            // Only triangles are drawn, and it is undefined on those.
            "gl_PointCoord" => return self.unset(&variable.ty),
            _ => {}
        }
        let mut values = Vec::new();
        for (name, ty) in variable.leaves() {
            let length = ty.components();
            match (ty.without_array().scalar(), &variable.role) {
                (None, _) => {
                    self.builder.texture(&name);
                    values.push(self.builder.int(self.texture_count as i32));
                    self.texture_count += 1;
                }
                (Some(scalar), &Role::Input { is_flat, is_centroid }) => {
                    let interpolation = match (is_flat, is_centroid) {
                        (true, _) => Interpolation::Flat,
                        (false, true) => Interpolation::Centroid,
                        (false, false) => Interpolation::Smooth,
                    };
                    values.extend(self.builder.input(&name, scalar, length, interpolation));
                }
                (Some(scalar), _) => values.extend(self.builder.uniform(&name, scalar, length)),
            }
        }
        values.into()
    }

    pub(super) fn finish_outputs(&mut self) -> Result<()> {
        let is_vertex = self.unit.dialect.stage == Stage::Vertex;
        for (index, variable) in self.unit.variables.iter().enumerate() {
            if matches!(variable.role, Role::Output { .. })
                && (is_vertex || (variable.name == built_in::FRAG_DEPTH && variable.is_used))
            {
                self.output(VariableId(index));
            }
        }
        self.set_origin(self.unit.origin.slice(0..0), None);
        if !is_vertex {
            let color = self.color()?;
            self.builder.output(built_in::FRAG_COLOR, &color);
            let discarded = self.flag(Slot::Discarded);
            self.builder.discard(discarded);
        }
        Ok(())
    }

    fn output(&mut self, id: VariableId) {
        let mut rest = &self.variable(id)[..];
        for (name, ty) in self.unit.variable(id).leaves() {
            let own;
            (own, rest) = rest.split_at(ty.components());
            self.builder.output(&name, own);
        }
    }

    /// The four channels that a fragment shader gives the target. Any that it lacks are unset.
    fn color(&mut self) -> Result<Vec<Value>> {
        let mut color = self.unset(&Type::floats(4)).to_vec();
        if let Some(id) = self.unit.color_output() {
            let Variable { ty, span, .. } = self.unit.variable(id);
            let &Type::Vector(Scalar::Float, channels) = ty.without_array() else {
                let message = format!("cannot draw a `{ty}`: the target holds colours");
                return Err(self.sources.error(*span, message).help("declare it as `vec4`"));
            };
            color[..channels].copy_from_slice(&self.variable(id)[..channels]);
        }
        Ok(color)
    }
}
