//! Inlines calls of the shader's own functions.

use super::branches::{Slot, forget};
use super::{Lowering, Values};
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::operator::Binary;
use crate::glsl::tree::{Body, Direction, Expr, Function};
use crate::program::Op;

impl<'a> Lowering<'a> {
    /// Arguments are copied in from left to right, and copied out once the body has run.
    pub(super) fn call(
        &mut self,
        function: &'a Function,
        arguments: &'a [Expr],
        span: Span,
    ) -> Result<Values> {
        let Some(body) = &function.body else {
            let error = self.sources.error(span, format!("`{}` is never defined", function.name));
            return Err(error.also(self.sources, function.span, "this is only a prototype"));
        };
        let (mut copied_in, mut copied_out) = (Vec::new(), Vec::new());
        for ((argument, parameter), &id) in
            arguments.iter().zip(&function.parameters).zip(&body.parameters)
        {
            let values = if parameter.direction == Direction::In {
                self.expression(argument)?
            } else {
                let place = self.place(argument)?;
                self.set_origin(self.unit.variable(id).span, parameter.precision);
                let values = match parameter.direction {
                    Direction::Out => self.emit_initial_value(&parameter.ty),
                    _ => self.load(&place),
                };
                copied_out.push((place, id, argument.precision));
                values
            };
            let values = match parameter.direction {
                Direction::Out => values,
                _ => self.narrow_values(values, argument.precision, parameter.precision),
            };
            copied_in.push((Slot::Variable(id), values));
        }
        self.state.extend(copied_in);
        let result = self.run(function, body)?;
        self.set_origin(span, function.precision);
        for (index, (place, id, precision)) in copied_out.iter().enumerate() {
            let values = self.variable(*id);
            let mut values =
                self.narrow_values(values, self.unit.variable(*id).precision, *precision);
            // Parameters may be copied out in any order.
            for (earlier, earlier_id, _) in &copied_out[..index] {
                if let Some(overlap) = self.emit_overlap(earlier, place) {
                    // As in a swap of an element with itself, equal values make the order moot.
                    let earlier_values = self.variable(*earlier_id);
                    let differences =
                        match self.unit.variable(*earlier_id).ty == self.unit.variable(*id).ty {
                            true => self.each_binary(Binary::NotEqual, &earlier_values, &values),
                            false => vec![overlap],
                        };
                    let differs = self.reduce(Op::Or, &differences);
                    let conflicts = self.apply(Op::And, [overlap, differs]);
                    values = self.check_order(conflicts, &values);
                }
            }
            self.store(place, &values);
            self.check_limits()?;
        }
        forget(&mut self.state, &body.locals);
        Ok(result)
    }

    fn run(&mut self, function: &'a Function, body: &'a Body) -> Result<Values> {
        let flags = [Slot::Broke, Slot::Continued, Slot::Returned];
        let outer_flags = self.suspend(flags);
        let outer_type = std::mem::replace(&mut self.result_type, &function.result);
        let outer_precision = std::mem::replace(&mut self.result_precision, function.precision);

        self.block(&body.statements)?;

        self.set_origin(function.span, function.precision);
        let (ran_off_the_end, unset) = (self.flag(Slot::Live), self.unset(&function.result));
        let result = match self.state.remove(&Slot::Result) {
            Some(returned) => self.select(ran_off_the_end, &unset, &returned),
            None => unset,
        };
        (self.result_type, self.result_precision) = (outer_type, outer_precision);
        self.suspend(flags);
        self.resume(outer_flags);
        self.raise(Slot::Live);
        Ok(result)
    }
}
