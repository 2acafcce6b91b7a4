//! How much a scene file may ask for; each is far above real use. docs/limits.md lists them.

/// Bytes in the file. Scripts write scenes with every node spelt out, so this is more than for
/// other text.
pub const SOURCE_BYTES: u64 = 64 << 20;

/// Nodes, copies included.
pub const NODES: usize = 1_000_000;

/// Values in those nodes and the materials, counting each copy.
pub const VALUES: usize = 1 << 26;

/// Bytes in a mesh file, and in all the buffers that it names.
pub const MESH_BYTES: u64 = 2 << 30;

/// The most vertices of one concave face, since ear clipping is not linear in their number.
pub const CONCAVE_FACE_VERTICES: usize = 1 << 14;
