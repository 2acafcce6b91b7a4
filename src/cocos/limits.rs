//! How much an effect may ask of the loader. With these, no input overflows the stack, exhausts
//! memory or hangs; each is far above real use. docs/limits.md lists them.

/// Values in one YAML or JSON document, counting each alias as a copy.
pub const VALUES: usize = 100_000;

/// Levels of lists, maps, includes or macros inside one another.
pub const NESTING: usize = 64;

/// Passes in all the techniques of one effect.
pub const PASSES: usize = 64;

/// Tokens that includes, macros and `#pragma for` may each produce in one stage.
pub const TOKENS: usize = 1 << 18;

/// Switches or uniforms in one pass, and the values of one switch.
pub const NAMES: usize = 1024;

/// Values of all the switches of one stage.
pub const SWITCH_VALUES: usize = 1 << 14;

/// Numbers in the uniforms of one pass: as many as fill the largest block of most GPUs.
pub const COMPONENTS: usize = 1 << 14;

/// Numbers in the properties of one pass, of which several may fill one uniform.
pub const PROPERTY_COMPONENTS: usize = 4 * COMPONENTS;

/// Files and folders looked at in one search of a project.
pub const PROJECT_ENTRIES: usize = 1 << 20;

/// How many values or tokens one with this `text` counts as. Copies of a long one add up too.
pub fn weight(text: &str) -> usize {
    1 + text.len() / 64
}
