//! The variables and constants whose names start with `gl_`. Most are declared on their first
//! use, as few shaders use many.

use std::rc::Rc;

use super::Checker;
use super::scopes::Symbol;
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::lexer::Token;
use crate::glsl::tree::{Role, VariableId};
use crate::glsl::types::Precision::{High, Medium};
use crate::glsl::types::{Member, Precision, Struct, Type};
use crate::glsl::version::Stage::{Fragment, Vertex};
use crate::glsl::version::Version::{Es100, Es300};
use crate::glsl::version::{Dialect, NEEDS_300};

/// `gl_MaxDrawBuffers` in GLSL ES 3.00. Only the first is drawn to.
pub const DRAW_BUFFERS: u32 = 4;

const COMMON_NAMES: [&str; 6] = [
    "gl_Position",
    "gl_PointSize",
    "gl_FragCoord",
    "gl_FragColor",
    "gl_FrontFacing",
    "gl_VertexID",
];

impl<'a> Checker<'a> {
    /// Declares the built-in outputs, which must not count among the locals of whichever function
    /// or loop first names them.
    pub(super) fn predeclare_outputs(&mut self) {
        for name in ["gl_Position", "gl_PointSize", "gl_FragColor", "gl_FragData", "gl_FragDepth"] {
            self.predeclare(name, self.unit.origin.slice(0..0));
        }
    }

    fn predeclare(&mut self, name: &'a str, span: Span) -> Option<VariableId> {
        let (ty, precision, role) = predeclared(name, &self.unit.dialect)?;
        let token = Token { text: name, span, ..Token::end_after(span) };
        let id = self.add_variable(&token, ty, precision, role);
        self.scopes.declare_globally(name, Symbol::Variable(id), span);
        Some(id)
    }

    /// The variable that `name` means here.
    pub(super) fn variable_named(&mut self, name: &'a str, span: Span) -> Result<VariableId> {
        match self.scopes.find(name) {
            Some((Symbol::Variable(id), _)) => return Ok(*id),
            Some((_, declared)) => {
                let error = self.error(span, format!("`{name}` is not a variable"));
                return Err(error.also(self.sources, *declared, "declared here"));
            }
            None => {}
        }
        self.predeclare(name, span).ok_or_else(|| {
            let dialect = &self.unit.dialect;
            let error = self.error(span, format!("`{name}` is not declared"));
            let exists_in = |version| predeclared(name, &Dialect { version, ..dialect.clone() });
            if exists_in(Es300).is_some() {
                error.help(NEEDS_300)
            } else if exists_in(Es100).is_some() {
                error.help("GLSL ES 3.00 replaces it with an output of your own: `out vec4 color;`")
            } else {
                let declared = self.scopes.names(|symbol| matches!(symbol, Symbol::Variable(_)));
                let built_in =
                    COMMON_NAMES.into_iter().filter(|n| predeclared(n, dialect).is_some());
                error.suggest(name, declared.chain(built_in))
            }
        })
    }
}

fn predeclared(name: &str, dialect: &Dialect) -> Option<(Type, Option<Precision>, Role)> {
    let input = Role::Input { is_flat: false, is_centroid: false };
    let output = Role::Output { is_flat: false, location: None };
    let (ty, precision, role) = match (name, dialect.stage, dialect.version) {
        ("gl_Position", Vertex, _) => (Type::floats(4), High, output),
        ("gl_PointSize", Vertex, Es100) => (Type::FLOAT, Medium, output),
        ("gl_PointSize", Vertex, Es300) => (Type::FLOAT, High, output),
        ("gl_VertexID" | "gl_InstanceID", Vertex, Es300) => (Type::INT, High, input),
        ("gl_FragCoord", Fragment, Es100) => (Type::floats(4), Medium, input),
        ("gl_FragCoord", Fragment, Es300) => (Type::floats(4), High, input),
        ("gl_PointCoord", Fragment, _) => (Type::floats(2), Medium, input),
        ("gl_FrontFacing", Fragment, _) => return Some((Type::BOOL, None, input)),
        ("gl_FragColor", Fragment, Es100) => (Type::floats(4), Medium, output),
        ("gl_FragData", Fragment, Es100) => {
            (Type::Array(Rc::new(Type::floats(4)), 1), Medium, output)
        }
        ("gl_FragDepth", Fragment, Es300) => (Type::FLOAT, High, output),
        ("gl_DepthRange", ..) => return Some((depth_range(), None, Role::Uniform)),
        _ => (Type::INT, Medium, Role::Constant(vec![limit(name, dialect)?.cast_unsigned()])),
    };
    Some((ty, Some(precision), role))
}

fn depth_range() -> Type {
    let member =
        |name: &str| Member { name: name.to_owned(), ty: Type::FLOAT, precision: Some(High) };
    let members = ["near", "far", "diff"].map(member).into();
    Type::Struct(Rc::new(Struct::new("gl_DepthRangeParameters".to_owned(), members)))
}

/// The least that OpenGL ES 3.0 promises.
fn limit(name: &str, dialect: &Dialect) -> Option<i32> {
    Some(match (name, dialect.version) {
        (
            "gl_MaxVertexAttribs" | "gl_MaxVertexTextureImageUnits" | "gl_MaxTextureImageUnits",
            _,
        ) => 16,
        ("gl_MaxCombinedTextureImageUnits", _) => 32,
        ("gl_MaxVertexUniformVectors", _) => 256,
        ("gl_MaxFragmentUniformVectors", _) => 224,
        ("gl_MaxVaryingVectors", Es100) | ("gl_MaxFragmentInputVectors", Es300) => 15,
        ("gl_MaxVertexOutputVectors", Es300) => 16,
        ("gl_MaxDrawBuffers", Es100) => 1,
        ("gl_MaxDrawBuffers", Es300) => DRAW_BUFFERS.cast_signed(),
        ("gl_MinProgramTexelOffset", Es300) => -8,
        ("gl_MaxProgramTexelOffset", Es300) => 7,
        _ => return None,
    })
}
