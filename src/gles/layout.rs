//! The shapes of the types that a driver reports for uniforms and attributes.

use glow::*;

use crate::program::Type;

const VECTORS: [(Type, [u32; 4]); 4] = [
    (Type::Float, [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4]),
    (Type::Int, [INT, INT_VEC2, INT_VEC3, INT_VEC4]),
    (Type::Uint, [UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4]),
    (Type::Bool, [BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4]),
];

const MATRICES: [[u32; 3]; 3] = [
    [FLOAT_MAT2, FLOAT_MAT2x3, FLOAT_MAT2x4],
    [FLOAT_MAT3x2, FLOAT_MAT3, FLOAT_MAT3x4],
    [FLOAT_MAT4x2, FLOAT_MAT4x3, FLOAT_MAT4],
];

/// The shape of a GLSL type. A scalar or a vector has one column.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub scalar: Type,
    pub columns: usize,
    pub rows: usize,
}

impl Layout {
    /// Every type but the samplers, with OpenGL's number for it.
    pub fn all() -> impl Iterator<Item = (u32, Self)> {
        let vectors = VECTORS.into_iter().flat_map(|(scalar, types)| {
            types.into_iter().zip((1..).map(move |rows| Self { scalar, columns: 1, rows }))
        });
        let matrices = (2..).zip(MATRICES).flat_map(|(columns, types)| {
            types.into_iter().zip((2..).map(move |rows| Self {
                scalar: Type::Float,
                columns,
                rows,
            }))
        });
        vectors.chain(matrices)
    }

    /// None for a sampler.
    #[cfg(feature = "gl")]
    pub fn of(gl_type: u32) -> Option<Self> {
        Self::all().find_map(|(known, layout)| (known == gl_type).then_some(layout))
    }
}
