//! The words that cannot be names, other than those of types.

use crate::glsl::version::Version;

/// Whether `word` can start the qualifiers of a declaration.
#[rustfmt::skip]
pub fn is_qualifier(word: &str, version: Version) -> bool {
    match word {
        "const" | "uniform" | "in" | "out" | "inout" | "invariant" | "lowp" | "mediump"
        | "highp" => true,
        "attribute" | "varying" => version == Version::Es100,
        "layout" | "centroid" | "flat" | "smooth" => version == Version::Es300,
        _ => false,
    }
}

/// Whether `word` has a meaning in the grammar.
#[rustfmt::skip]
pub fn is_keyword(word: &str, version: Version) -> bool {
    match word {
        "break" | "continue" | "do" | "for" | "while" | "if" | "else" | "discard" | "return"
        | "struct" | "precision" | "true" | "false" => true,
        "switch" | "case" | "default" => version == Version::Es300,
        _ => is_qualifier(word, version),
    }
}

/// Whether `word` is set aside for other versions of the language.
#[rustfmt::skip]
pub fn is_reserved(word: &str, version: Version) -> bool {
    match word {
        "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto"
        | "inline" | "noinline" | "volatile" | "public" | "static" | "extern" | "external"
        | "interface" | "long" | "short" | "double" | "half" | "fixed" | "unsigned" | "superp"
        | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "dvec2" | "dvec3" | "dvec4"
        | "fvec2" | "fvec3" | "fvec4" | "sampler1D" | "sampler1DShadow" | "sampler2DRect"
        | "sampler3DRect" | "sampler2DRectShadow" | "sizeof" | "cast" | "namespace" | "using" => true,
        "packed" | "switch" | "default" | "flat" | "sampler3D" | "sampler2DShadow" => version == Version::Es100,
        "attribute" | "varying" | "coherent" | "restrict" | "readonly" | "writeonly"
        | "resource" | "atomic_uint" | "noperspective" | "patch" | "sample" | "subroutine"
        | "common" | "partition" | "active" | "filter" | "image1D" | "image2D" | "image3D"
        | "imageCube" | "iimage1D" | "iimage2D" | "iimage3D" | "iimageCube" | "uimage1D"
        | "uimage2D" | "uimage3D" | "uimageCube" | "image1DArray" | "image2DArray"
        | "iimage1DArray" | "iimage2DArray" | "uimage1DArray" | "uimage2DArray" | "imageBuffer"
        | "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow"
        | "iimageBuffer" | "uimageBuffer" | "sampler1DArray" | "sampler1DArrayShadow"
        | "isampler1D" | "isampler1DArray" | "usampler1D" | "usampler1DArray"
        | "isampler2DRect" | "usampler2DRect" | "samplerBuffer" | "isamplerBuffer"
        | "usamplerBuffer" | "sampler2DMS" | "isampler2DMS" | "usampler2DMS"
        | "sampler2DMSArray" | "isampler2DMSArray" | "usampler2DMSArray" => version == Version::Es300,
        _ => false,
    }
}
