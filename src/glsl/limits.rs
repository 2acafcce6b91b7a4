//! How much a shader may ask of the compiler. With these, no input overflows the stack, exhausts
//! memory or hangs; each is far above what hand-written shaders use. docs/limits.md lists them.

/// Bytes in one stage's source.
pub const SOURCE_BYTES: usize = 4 << 20;

/// Characters in one name.
pub const NAME_LENGTH: usize = 1024;
pub const LONG_NAME: &str = "this name is longer than 1024 characters";

/// Tokens that macro expansion may copy in one stage.
pub const EXPANDED_TOKENS: usize = 1 << 20;

/// Levels of statements, operators or macro arguments inside one another.
pub const NESTING: usize = 256;

/// Levels of structs inside one another.
pub const STRUCT_NESTING: usize = 16;

/// Members of one struct or uniform block.
pub const MEMBERS: usize = 1024;

/// Functions that share one name.
pub const OVERLOADS: usize = 256;

/// Scalars in one array or struct, and in all the uniforms, inputs and outputs of a stage.
pub const COMPONENTS: usize = 1 << 16;

/// Levels of statements and operators once every call is inlined.
pub const INLINED_NESTING: usize = 2 * NESTING;

/// Scalar operations in one stage, once every call is inlined.
pub const OPERATIONS: usize = 1 << 19;

/// The same, counting again each one that repeats an earlier one.
pub const REPEATED_OPERATIONS: usize = 1 << 22;

/// Scalars read, written or compared on the way to those operations.
pub const COPIED_SCALARS: usize = 1 << 24;
