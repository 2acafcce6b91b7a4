//! The vector and matrix built-ins that the Builder does not have already.

use super::Lowering;
use crate::program::{Op, Value};

impl Lowering<'_> {
    pub(super) fn cross(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.determinant(&[a[i], a[j], b[i], b[j]])).into()
    }

    pub(super) fn face_forward(
        &mut self,
        normal: &[Value],
        incident: &[Value],
        reference: &[Value],
    ) -> Vec<Value> {
        let along = self.builder.dot(reference, incident);
        let is_facing = self.with_float(along, Op::Less, 0.0);
        let flipped = self.builder.componentwise(Op::Neg, &[normal]);
        self.select(is_facing, normal, &flipped).to_vec()
    }

    pub(super) fn reflect(&mut self, incident: &[Value], normal: &[Value]) -> Vec<Value> {
        let along = self.builder.dot(normal, incident);
        let twice = self.with_float(along, Op::Mul, 2.0);
        self.minus_scaled(incident, normal, twice)
    }

    pub(super) fn refract(
        &mut self,
        incident: &[Value],
        normal: &[Value],
        ratio: Value,
    ) -> Vec<Value> {
        let (zero, one) = (self.builder.float(0.0), self.builder.float(1.0));
        let cosine = self.builder.dot(normal, incident);
        let sine_squared = self.minus_scaled(&[one], &[cosine], cosine);
        let ratio_squared = self.apply(Op::Mul, [ratio, ratio]);
        let out_cosine_squared = self.minus_scaled(&[one], &sine_squared, ratio_squared)[0];

        let out_cosine = self.apply(Op::Sqrt, [out_cosine_squared]);
        let bent_cosine = self.apply(Op::Mul, [ratio, cosine]);
        let along = self.apply(Op::Add, [bent_cosine, out_cosine]);
        let bent = self.builder.componentwise(Op::Mul, &[incident, &[ratio]]);
        let refracted = self.minus_scaled(&bent, normal, along);
        let is_reflected_totally = self.apply(Op::Less, [out_cosine_squared, zero]);
        self.select(is_reflected_totally, &[zero; 4], &refracted).to_vec()
    }

    /// `from - vector * scale`
    fn minus_scaled(&mut self, from: &[Value], vector: &[Value], scale: Value) -> Vec<Value> {
        let scaled = self.builder.componentwise(Op::Mul, &[vector, &[scale]]);
        self.builder.componentwise(Op::Sub, &[from, &scaled])
    }

    /// Expands along the first column. The Builder shares the minors that repeat.
    pub(super) fn determinant(&mut self, matrix: &[Value]) -> Value {
        if let [only] = matrix {
            return *only;
        }
        let mut term = |row| {
            let minor = self.minor(matrix, 0, row);
            self.apply(Op::Mul, [matrix[row], minor])
        };
        let terms: Vec<_> = (0..matrix.len().isqrt()).map(&mut term).collect();
        let signs = [Op::Sub, Op::Add].into_iter().cycle();
        terms[1..].iter().zip(signs).fold(terms[0], |sum, (&term, op)| self.apply(op, [sum, term]))
    }

    /// The determinant of `matrix` without one column and one row.
    fn minor(&mut self, matrix: &[Value], column: usize, row: usize) -> Value {
        let side = matrix.len().isqrt();
        let kept = (0..matrix.len()).filter(|cell| cell / side != column && cell % side != row);
        self.determinant(&kept.map(|cell| matrix[cell]).collect::<Vec<_>>())
    }

    pub(super) fn inverse(&mut self, matrix: &[Value]) -> Vec<Value> {
        let (side, determinant) = (matrix.len().isqrt(), self.determinant(matrix));
        let entry = |cell| {
            let (column, row) = (cell / side, cell % side);
            let minor = self.minor(matrix, row, column);
            let cofactor =
                if (column + row) % 2 == 0 { minor } else { self.apply(Op::Neg, [minor]) };
            self.apply(Op::Div, [cofactor, determinant])
        };
        (0..matrix.len()).map(entry).collect()
    }
}
