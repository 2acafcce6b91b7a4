//! Culls triangles, and sorts the rest into the tiles that they touch.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::clip::Clipper;
use super::{Corner, Edge, Record, Vertices, bounds, doubled_area};
use crate::program::Evaluator;
use crate::raster::Cull;
use crate::raster::area::Area;
use crate::raster::pipeline::Job;
use crate::{Error, Result, Size};

/// The most pairs of a triangle and a tile in one pass. Many large triangles would fill the memory.
const MOST_TOUCHES: usize = 1 << 26;

/// How a frame is cut into tiles, which are numbered in rows from the bottom left.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    frame: Area,
    pub tile: [usize; 2],
    pub columns: usize,
    rows: usize,
    /// The tile column of each pixel column, and the row of each row. It spares four divisions.
    places: [Vec<u16>; 2],
}

impl Grid {
    pub fn new(frame: Size, tile: Size) -> Self {
        let sides = [(frame.width(), tile.width()), (frame.height(), tile.height())];
        let [columns, rows] = sides.map(|(frame, tile)| frame.div_ceil(tile) as usize);
        let places =
            sides.map(|(frame, tile)| (0..frame).map(|pixel| (pixel / tile) as u16).collect());
        Self {
            frame: Area::of(frame),
            tile: sides.map(|(_, tile)| tile as usize),
            columns,
            rows,
            places,
        }
    }

    pub fn area(&self, column: usize, row: usize) -> Area {
        let corner = |column: usize, row: usize| {
            [(column * self.tile[0]) as i32, (row * self.tile[1]) as i32]
        };
        Area { low: corner(column, row), high: corner(column + 1, row + 1) }.intersect(self.frame)
    }

    #[inline(always)]
    fn tiles(&self, area: Area, axis: usize) -> Range<usize> {
        let place = |pixel: i32| usize::from(self.places[axis][pixel as usize]);
        place(area.low[axis])..place(area.high[axis] - 1) + 1
    }
}

/// A triangle that may cover a sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    /// Counter-clockwise. They index the chunk's own vertices if it was clipped.
    pub corners: [u32; 3],
    /// The vertex that flat varyings come from, always among the pass's own.
    pub provoking: u32,
    pub draw: u32,
    pub is_front: bool,
    pub is_clipped: bool,
}

/// One thread's share of the triangles.
#[derive(Default)]
pub(crate) struct Chunk {
    triangles: Vec<Triangle>,
    /// The vertices that clipping made.
    pub clipped: Vertices,
    /// Whether a triangle was left out because a corner of it [is lost](Corner::is_lost).
    pub has_lost_triangles: bool,
    /// Pairs of a tile and a triangle, in draw order.
    touches: Vec<(u32, u32)>,
    /// The triangles of each tile in turn, and where each tile's start.
    sorted: Vec<u32>,
    starts: Vec<u32>,
}

impl Chunk {
    /// The triangles that touch a tile, in draw order.
    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> impl ExactSizeIterator<Item = &Triangle> {
        let members = &self.sorted[self.starts[tile] as usize..self.starts[tile + 1] as usize];
        members.iter().map(|&index| &self.triangles[index as usize])
    }

    /// Replaces the contents with the triangles that have these numbers in the pass.
    pub(super) fn fill<E: Evaluator>(
        &mut self,
        job: &Job<E>,
        vertices: &Vertices,
        numbers: Range<usize>,
        touches: &AtomicUsize,
    ) -> Result<()> {
        self.triangles.clear();
        self.touches.clear();
        self.clipped.corners.clear();
        self.clipped.words.clear();
        self.has_lost_triangles = false;
        let (mut clipper, mut reported) = (Clipper::default(), 0);

        let first_draw = job.draws.partition_point(|draw| draw.triangles.end <= numbers.start);
        let draws = job.draws.iter().enumerate().skip(first_draw);
        for (index, draw) in draws.take_while(|(_, draw)| draw.triangles.start < numbers.end) {
            let Range { start, end } = draw.triangles;
            let share = numbers.start.max(start) - start..numbers.end.min(end) - start;
            for indices in &draw.call.mesh.triangles()[share] {
                let [a, b, c] = indices.map(|index| index + draw.vertices.start as u32);
                let triangle = Triangle {
                    corners: [a, b, c],
                    provoking: c,
                    draw: index as u32,
                    is_front: true,
                    is_clipped: false,
                };
                let corners = [
                    &vertices.corners[a as usize],
                    &vertices.corners[b as usize],
                    &vertices.corners[c as usize],
                ];
                if E::HAS_WIDTH && corners.iter().any(|corner| corner.is_lost()) {
                    self.has_lost_triangles = true;
                } else if corners[0].needs_clipping()
                    | corners[1].needs_clipping()
                    | corners[2].needs_clipping()
                {
                    let record = |corner: &Corner| {
                        &vertices.record::<E>(corner).0[..draw.record_length::<E>()]
                    };
                    self.add_polygon(
                        job,
                        triangle,
                        clipper.clip::<E>(&job.viewport, corners.map(record)),
                    );
                } else {
                    self.add(job, triangle, corners);
                }
                if self.touches.len() - reported > MOST_TOUCHES / 1024 {
                    self.report(&mut reported, touches)?;
                }
            }
        }
        self.report(&mut reported, touches)?;
        self.sort(job.grid.columns * job.grid.rows);
        Ok(())
    }

    /// Adds the touches that are not `reported` yet to those of `all` the chunks.
    fn report(&self, reported: &mut usize, all: &AtomicUsize) -> Result<()> {
        let new = self.touches.len() - std::mem::replace(reported, self.touches.len());
        if all.fetch_add(new, Ordering::Relaxed) + new > MOST_TOUCHES {
            let message = format!("the triangles of a pass touch over {MOST_TOUCHES} tiles in all");
            return Err(Error::Invalid(message));
        }
        Ok(())
    }

    #[inline(never)]
    fn add_polygon<'a, E: Evaluator>(
        &mut self,
        job: &Job<E>,
        whole: Triangle,
        polygon: impl Iterator<Item = &'a [u32]>,
    ) {
        let first = self.clipped.corners.len() as u32;
        for vertex in polygon {
            let corner = job.viewport.snap::<E>(Record::new(vertex), self.clipped.words.len());
            self.has_lost_triangles |= corner.is_lost();
            self.clipped.corners.push(corner);
            self.clipped.words.extend_from_slice(vertex);
        }
        for last in first + 2..self.clipped.corners.len() as u32 {
            // Weights count from the first corner, so they are most precise round it. A corner on
            // the near plane is often far off screen.
            let mut corners = [first, last - 1, last];
            let nearness =
                |place: &usize| self.clipped.corners[corners[*place] as usize].inverse_w.to_bits();
            let farthest = (0..3).min_by_key(nearness).unwrap_or(0);
            corners.rotate_left(farthest);
            let snapped = corners.map(|index| self.clipped.corners[index as usize]);
            if !snapped.iter().any(Corner::needs_clipping) {
                self.add(job, Triangle { corners, is_clipped: true, ..whole }, snapped.each_ref());
            }
        }
    }

    /// Adds each side of the triangle that may face the viewer and is not culled.
    #[inline(always)]
    fn add<E: Evaluator>(&mut self, job: &Job<E>, triangle: Triangle, [a, b, c]: [&Corner; 3]) {
        let cull = job.draws[triangle.draw as usize].call.state.cull;
        let area = doubled_area([a, b, c]);
        // Snapping can turn a sliver over, so on ranges it may be drawn as either side.
        let doubt = if E::HAS_WIDTH {
            Edge::around([a, b, c]).iter().map(|edge| edge.slack).sum()
        } else {
            0
        };
        if area > -doubt && cull != Cull::Front {
            self.bin(job, triangle, [a, b, c]);
        }
        if area < doubt && cull != Cull::Back {
            let [first, second, third] = triangle.corners;
            self.bin(
                job,
                Triangle { corners: [first, third, second], is_front: false, ..triangle },
                [a, c, b],
            );
        }
    }

    #[inline(always)]
    fn bin<E: Evaluator>(&mut self, job: &Job<E>, triangle: Triangle, corners: [&Corner; 3]) {
        let area =
            bounds(corners, job.pass.samples).intersect(job.draws[triangle.draw as usize].drawable);
        if area.is_empty() {
            return;
        }
        let index = self.triangles.len() as u32;
        self.triangles.push(triangle);
        let (columns, rows) = (job.grid.tiles(area, 0), job.grid.tiles(area, 1));
        let may_miss_tiles = columns.len() > 1 && rows.len() > 1;
        for row in rows {
            for column in columns.clone() {
                let misses =
                    |edge: &Edge| edge.excludes(job.grid.area(column, row).intersect(area));
                if !(may_miss_tiles && Edge::around(corners).iter().any(misses)) {
                    self.touches.push(((row * job.grid.columns + column) as u32, index));
                }
            }
        }
    }

    /// A counting sort, which keeps draw order within each tile.
    fn sort(&mut self, tiles: usize) {
        self.starts.clear();
        self.starts.resize(tiles + 1, 0);
        for &(tile, _) in &self.touches {
            self.starts[tile as usize] += 1;
        }
        for tile in 0..tiles {
            self.starts[tile + 1] += self.starts[tile];
        }
        self.sorted.resize(self.touches.len(), 0);
        for &(tile, triangle) in self.touches.iter().rev() {
            self.starts[tile as usize] -= 1;
            self.sorted[self.starts[tile as usize] as usize] = triangle;
        }
    }
}
