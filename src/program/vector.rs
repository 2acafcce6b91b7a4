//! Vector and matrix built-ins, expanded into scalar operations in one fixed order.
//!
//! Every front end calls these, which is why a Rust port and its GLSL draw the same bits.

use super::{Builder, Op, Value};

impl Builder {
    /// Applies `op` component by component. An operand with one component serves for all.
    pub fn componentwise(&mut self, op: Op, operands: &[&[Value]]) -> Vec<Value> {
        let length = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let component = |operand: &[Value], index: usize| operand[index.min(operand.len() - 1)];
        (0..length)
            .map(|index| {
                let operands: Vec<_> =
                    operands.iter().map(|operand| component(operand, index)).collect();
                self.apply(op, &operands)
            })
            .collect()
    }

    /// The sum of the products, from the first component on.
    pub fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        let first = self.apply(Op::Mul, &[a[0], b[0]]);
        a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| {
            let product = self.apply(Op::Mul, &[a, b]);
            self.apply(Op::Add, &[sum, product])
        })
    }

    /// `sqrt(dot(vector, vector))`. Each component is read once, by an [`Op::Square`], so the range
    /// is already as narrow as it can be.
    pub fn length(&mut self, vector: &[Value]) -> Value {
        let squared = self.dot(vector, vector);
        self.apply(Op::Sqrt, &[squared])
    }

    /// `vector * inversesqrt(dot(vector, vector))`
    pub fn normalize(&mut self, vector: &[Value]) -> Vec<Value> {
        let squared = self.dot(vector, vector);
        let scale = self.apply(Op::InverseSqrt, &[squared]);
        self.componentwise(Op::Normalize, &[vector, &[scale], &[squared]])
    }

    /// `left * right` for column-major matrices, where `inner` is the number of columns of `left`
    /// and of rows of `right`. A vector is one column on the right, and one row on the left.
    pub fn matrix_product(&mut self, left: &[Value], right: &[Value], inner: usize) -> Vec<Value> {
        let height = left.len() / inner;
        let mut product = Vec::new();
        for column in right.chunks(inner) {
            for row in 0..height {
                let row: Vec<_> = left[row..].iter().step_by(height).copied().collect();
                product.push(self.dot(&row, column));
            }
        }
        product
    }
}
