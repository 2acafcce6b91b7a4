//! Cuts each column of a picture into runs of one palette colour.
//!
//! Walking down one column would touch a new cache line for every texel. Instead each thread takes a
//! strip and walks down its rows, with a column in each lane, and leaves SIMD only where a run ends.

use image::RgbaImage;
use rayon::prelude::*;

use crate::material::Kind;
use crate::math::Simd;
use crate::math::lanes::{Kernel, Lanes};
use crate::{Error, Result, Size};

/// Columns in a strip: enough for a row of it to be prefetched, and a multiple of every lane count.
const STRIP: usize = 256;
/// In place of a colour's index, for fully transparent texels.
const CLEAR: u16 = u16::MAX;

/// Texels of one colour, one below the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The column, from the left.
    pub column: u32,
    /// The first row, from the top.
    pub top: u32,
    /// How many rows.
    pub height: u32,
    /// The colour's index in the palette.
    pub color: usize,
}

/// Where a column changes colour. It takes four bytes, as a photograph has nearly one to a texel.
#[derive(Clone, Copy, Debug)]
struct Change {
    row: u16,
    color: u16,
}

/// The runs of a picture.
#[derive(Debug)]
pub struct Analysis {
    pub(super) size: Size,
    pub(super) colors: usize,
    /// Above its first change a column is clear, and its last is at the bottom edge.
    columns: Vec<Vec<Change>>,
}

impl Analysis {
    /// Gives each texel that is not fully transparent the nearest colour of `palette` by RGB
    /// distance, or the first of several. It runs on rayon's current thread pool.
    ///
    /// Fails if the picture is not a valid [`Size`], or the palette is empty or too long.
    pub fn new(picture: &RgbaImage, palette: &[[u8; 3]], simd: Simd) -> Result<Self> {
        let (size, colors, limit) = (Size::of(picture)?, palette.len(), Kind::MAX_PALETTE);
        if !(1..=limit).contains(&colors) {
            let message = format!("the palette has {colors} colours; it needs 1 to {limit}");
            return Err(Error::Invalid(message));
        }
        let palette: Vec<_> = palette.iter().map(|&color| Weights::of(color)).collect();
        let mut columns = vec![Vec::new(); size.width() as usize];
        columns.par_chunks_mut(STRIP).enumerate().for_each(|(index, columns)| {
            simd.run(Strip { picture, palette: &palette, left: index * STRIP, columns });
        });
        Ok(Self { size, colors, columns })
    }

    /// Every run: column by column from the left, and each column from the top.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        (0..self.size.width()).flat_map(|column| self.runs_in(column))
    }

    pub(super) fn runs_in(&self, column: u32) -> impl Iterator<Item = Run> {
        let stretches = self.columns[column as usize].windows(2);
        stretches.filter(|ends| ends[0].color != CLEAR).map(move |ends| Run {
            column,
            top: ends[0].row.into(),
            height: (ends[1].row - ends[0].row).into(),
            color: ends[0].color.into(),
        })
    }
}

/// A colour c, ready to give |c|² - 2c·t: its squared distance from a texel t, less the |t|² that
/// all colours share. Every term is a whole number that a float holds exactly, so ties are true ties.
struct Weights {
    square: f32,
    doubled: [f32; 3],
}

impl Weights {
    fn of(color: [u8; 3]) -> Self {
        let [r, g, b] = color.map(f32::from);
        Self { square: r * r + g * g + b * b, doubled: [r + r, g + g, b + b] }
    }
}

/// The index of each texel's colour, or [`CLEAR`].
#[inline(always)]
fn nearest<L: Lanes>(texels: L, palette: &[Weights]) -> L {
    let r = texels.keep_bits(255).int_to_float();
    let g = texels.shr(8).keep_bits(255).int_to_float();
    let b = texels.shr(16).keep_bits(255).int_to_float();
    let (mut least, mut found) = (L::splat(f32::INFINITY), L::splat_bits(0));
    for (index, Weights { square, doubled }) in palette.iter().enumerate() {
        let distance = L::splat(*square) - r * doubled[0] - (g * doubled[1] + b * doubled[2]);
        found = distance.lt(least).select(L::splat_bits(index as u32), found);
        least = distance.min(least);
    }
    texels.lacks_bits(0xff00_0000).select(L::splat_bits(CLEAR.into()), found)
}

/// Up to [`STRIP`] neighbouring columns.
struct Strip<'a> {
    picture: &'a RgbaImage,
    palette: &'a [Weights],
    left: usize,
    columns: &'a mut [Vec<Change>],
}

impl Kernel for Strip<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        L::outlined(
            #[inline(always)]
            || self.scan::<L>(),
        );
    }
}

impl Strip<'_> {
    #[inline(always)]
    fn scan<L: Lanes>(self) {
        let Self { picture, palette, left, columns } = self;
        // Lanes past the picture's right edge stay transparent, and so never change.
        let (mut texels, mut colors) = ([0; STRIP], [CLEAR.into(); STRIP]);
        let rows = picture.as_chunks::<4>().0.chunks_exact(picture.width() as usize);
        for (row, bytes) in (0..picture.height() as u16).zip(rows) {
            for (texel, &bytes) in texels.iter_mut().zip(&bytes[left..]) {
                *texel = u32::from_le_bytes(bytes);
            }
            for first in (0..columns.len()).step_by(L::COUNT) {
                let here = nearest(L::load(&texels[first..]), palette);
                let changed = here.int_eq(L::load(&colors[first..])).not();
                here.store(&mut colors[first..]);
                for lane in changed.set_lanes() {
                    let column = first + lane;
                    columns[column].push(Change { row, color: colors[column] as u16 });
                }
            }
        }
        for column in columns {
            column.push(Change { row: picture.height() as u16, color: CLEAR });
        }
    }
}
