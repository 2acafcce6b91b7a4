//! Clips a triangle in homogeneous coordinates, to the near and far planes and the guard band.

use super::{Record, Viewport};
use crate::program::Evaluator;

/// A convex polygon, as vertex records end to end.
#[derive(Default)]
pub(super) struct Clipper {
    polygon: Vec<u32>,
    previous: Vec<u32>,
}

impl Clipper {
    /// The records of the polygon that is left of the triangle with these three.
    pub fn clip<E: Evaluator>(
        &mut self,
        viewport: &Viewport,
        triangle: [&[u32]; 3],
    ) -> std::slice::ChunksExact<'_, u32> {
        let length = triangle[0].len();
        self.polygon.clear();
        if triangle
            .iter()
            .flat_map(|vertex| Record::<E>::new(vertex).position())
            .all(f64::is_finite)
        {
            triangle.iter().for_each(|vertex| self.polygon.extend_from_slice(vertex));
        }
        for plane in 0..6 {
            let clearance =
                |vertex: &[u32]| viewport.clearances(Record::<E>::new(vertex).position())[plane];
            std::mem::swap(&mut self.polygon, &mut self.previous);
            self.polygon.clear();
            let vertices = self.previous.chunks_exact(length);
            for (from, to) in vertices.clone().zip(vertices.cycle().skip(1)) {
                let (start, end) = ((from, clearance(from)), (to, clearance(to)));
                if start.1 >= 0.0 {
                    self.polygon.extend_from_slice(from);
                }
                // Always from the inside out, so that two triangles cut a shared edge alike.
                match (start.1 >= 0.0, end.1 >= 0.0) {
                    (true, false) => cut::<E>(start, end, plane < 2, &mut self.polygon),
                    (false, true) => cut::<E>(end, start, plane < 2, &mut self.polygon),
                    _ => {}
                }
            }
        }
        self.polygon.chunks_exact(length)
    }
}

/// Appends the vertex at which an edge meets a plane, given each end's clearance.
fn cut<E: Evaluator>(
    inner: (&[u32], f64),
    outer: (&[u32], f64),
    is_depth_plane: bool,
    polygon: &mut Vec<u32>,
) {
    let t = inner.1 / (inner.1 - outer.1);
    // A GPU's error in z and w slides its cut along the edge. At the guard band, that cannot show.
    let doubt =
        |end: &[u32]| f64::from(Record::<E>::new(end).radius(2) + Record::<E>::new(end).radius(3));
    let slide = if E::HAS_WIDTH && is_depth_plane {
        (doubt(inner.0) + doubt(outer.0)) / (inner.1 - outer.1)
    } else {
        0.0
    };
    for (word, (&from, &to)) in inner.0.iter().zip(outer.0).enumerate() {
        let [from, to] = [from, to].map(|bits| f64::from(f32::from_bits(bits)));
        let mut value = from + (to - from) * t;
        if E::HAS_WIDTH {
            // The varyings slide along with the position, so to them it is no error.
            let slide = if word < 4 * Record::<E>::WORDS { slide.min(1.0) } else { 0.0 };
            let error = (to - from).abs() * slide + value.abs() * f64::from(f32::EPSILON);
            value += if word % 2 == 0 { -error } else { error };
        }
        polygon.push((value as f32).to_bits());
    }
}
