//! The parts of variables that are assigned to.

use std::collections::HashMap;
use std::rc::Rc;

use super::branches::Slot;
use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::tree::{Expr, ExprKind, VariableId};
use crate::glsl::types::Scalar;
use crate::program::{Op, Value};

/// Which scalars of a variable an expression such as `a[i].zy` names.
pub(super) struct Place {
    variable: VariableId,
    /// The positions of the scalars, each list with the condition under which it is the one.
    /// There is more than one list only after an index that is not known until run time.
    choices: Vec<(Value, Vec<usize>)>,
    /// Each index in the l-value, with the number of elements that it chooses among.
    indices: Vec<(Value, usize)>,
}

impl<'a> Lowering<'a> {
    /// Evaluates the indices in `target`, which the checker has found assignable.
    pub(super) fn place(&mut self, target: &'a Expr) -> Result<Place> {
        let width = target.ty.components();
        self.work += width;
        if let ExprKind::Variable(variable) = target.kind {
            let choices = vec![(self.builder.bool(true), (0..width).collect())];
            return Ok(Place { variable, choices, indices: Vec::new() });
        }
        let operands = target.kind.operands();
        let Place { variable, mut choices, mut indices } =
            self.nested(|lowering| lowering.place(&operands[0]))?;
        let mut keep = |part: &dyn Fn(&[usize]) -> Vec<usize>| {
            choices.iter_mut().for_each(|(_, positions)| *positions = part(positions));
        };
        match &target.kind {
            ExprKind::Member(_, offset) => keep(&|all| all[*offset..][..width].to_vec()),
            ExprKind::Swizzle(_, picks) => {
                keep(&|all| picks.iter().map(|&pick| all[pick]).collect())
            }
            _ => {
                let index = self.expression(&operands[1])?[0];
                let index = self.convert(index, Scalar::Int);
                indices.push((index, operands[0].ty.components() / width));
                choices = self.elements(&choices, index, width);
            }
        }
        Ok(Place { variable, choices, indices })
    }

    /// The elements that `index` may mean. One that is out of range means none.
    fn elements(
        &mut self,
        arrays: &[(Value, Vec<usize>)],
        index: Value,
        width: usize,
    ) -> Vec<(Value, Vec<usize>)> {
        let (mut choices, known) = (Vec::new(), self.builder.literal(index));
        for (is_array, positions) in arrays {
            for (position, element) in (0..).zip(positions.chunks(width)) {
                if known.is_none_or(|known| known == position) {
                    let position = self.builder.constant(Scalar::Int, position);
                    let is_element = self.apply(Op::IntEqual, [index, position]);
                    choices.push((self.apply(Op::And, [*is_array, is_element]), element.to_vec()));
                }
            }
        }
        if choices.is_empty() {
            choices.push((self.builder.bool(false), arrays[0].1[..width].to_vec()));
        }
        choices
    }

    /// The condition under which two l-values share a scalar, if they can.
    pub(super) fn emit_overlap(&mut self, first: &Place, second: &Place) -> Option<Value> {
        if first.variable != second.variable {
            return None;
        }
        let mut owners = HashMap::new();
        for (condition, positions) in &first.choices {
            owners.extend(positions.iter().map(|&position| (position, *condition)));
        }
        let mut overlaps = Vec::new();
        for (condition, positions) in &second.choices {
            if let Some(&other) = positions.iter().find_map(|position| owners.get(position)) {
                overlaps.push(self.apply(Op::And, [*condition, other]));
            }
        }
        self.work += owners.len();
        (!overlaps.is_empty()).then(|| self.reduce(Op::Or, &overlaps))
    }

    pub(super) fn load(&mut self, place: &Place) -> Values {
        let whole = self.variable(place.variable);
        let part = |positions: &[usize]| positions.iter().map(|&at| whole[at]).collect::<Values>();
        place.choices[1..]
            .iter()
            .fold(part(&place.choices[0].1), |others, (condition, positions)| {
                self.select(*condition, &part(positions), &others)
            })
    }

    pub(super) fn store(&mut self, place: &Place, values: &[Value]) {
        let mut whole = self.variable(place.variable);
        self.work += whole.len();
        let scalars = Rc::make_mut(&mut whole);
        for (condition, positions) in &place.choices {
            for (&at, &value) in positions.iter().zip(values) {
                scalars[at] = self.builder.select(*condition, value, scalars[at]);
            }
        }
        // A write that is out of bounds may land anywhere in the variable.
        for &(index, length) in &place.indices {
            whole = self.check_index(index, length, whole);
        }
        self.name(place.variable, &whole);
        self.state.insert(Slot::Variable(place.variable), whole);
    }
}
