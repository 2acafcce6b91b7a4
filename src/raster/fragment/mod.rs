//! From the triangles of one tile to batches of shaded fragments.
//!
//! Pixels are taken two rows at a time, column by column, so any four lanes that start at an even
//! column are a 2x2 quad, and a run of columns is a run of lanes both in a batch and in the tile.

mod batch;
mod centroid;
mod interpolate;
mod scan;
mod setup;
mod target;
mod tile;

pub(crate) use self::batch::{Batch, Span, Values};
pub(crate) use self::target::{Fragment, Outputs, Shaded, Target};
pub(crate) use self::tile::Shading;
