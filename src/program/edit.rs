//! Small changes to a finished program, with which the oracle draws a suspected mistake on purpose.
//!
//! A changed program may read a value that is numbered after its reader. It can be linked and run,
//! but must be rounded to fp16 before the change, if at all.

use super::ir::{Expression, Loop, Statement};
use super::{Builder, Op, Program, Type, Value};

impl Program {
    /// The same program, whose output `name` is what `change` makes of it.
    pub(crate) fn with_output(
        &self,
        name: &str,
        change: &dyn Fn(&mut Builder, &mut [Value]),
    ) -> Self {
        let (mut builder, mut outputs) = (Builder::resume(self.clone()), self.outputs.clone());
        for output in outputs.iter_mut().filter(|output| output.name == name) {
            change(&mut builder, &mut output.values);
        }
        Self { outputs, ..builder.finish(self.sources.clone()) }
    }

    /// The same program, with `offset` added to the first components of its input `name`.
    pub(crate) fn with_input_moved(&self, name: &str, offset: [f32; 2]) -> Self {
        let mut moved = self.clone();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Expression::Input { variable, component: axis @ 0..2 } = node.expression
                && self.inputs[variable].name == name
            {
                // The old value becomes the sum, so that nothing that reads it has to change.
                let input = moved.append(node.expression.clone(), Type::Float);
                let by = moved.append(Expression::Constant(offset[axis].to_bits()), Type::Float);
                moved.nodes[index].expression = Expression::applying(Op::Add, &[input, by]);
                moved.body.insert(0, Statement::Compute(Value(index as u32)));
            }
        }
        moved
    }

    /// The same program, with every sample taken this many `texels` further along u and v.
    pub(crate) fn with_samples_moved(&self, texels: [f32; 2]) -> Self {
        let mut builder = Builder::resume(self.clone());
        let offset = |texture| {
            let size = builder.texture_size(texture);
            [0, 1].map(|axis| {
                let texels = builder.float(texels[axis]);
                builder.apply(Op::Div, &[texels, size[axis]])
            })
        };
        let offsets: Vec<_> = (0..self.textures.len()).map(offset).collect();
        let mut moved = builder.finish(self.sources.clone());
        let body = std::mem::take(&mut moved.body);
        moved.body = moved.move_samples(body, &offsets);
        moved
    }

    fn move_samples(&mut self, block: Vec<Statement>, offsets: &[[Value; 2]]) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.body);
        for mut statement in block {
            match &mut statement {
                Statement::Compute(value) => {
                    if let Expression::Sample(mut sample) = self.expression(*value).clone() {
                        for (uv, by) in sample.uv.iter_mut().zip(offsets[sample.texture]) {
                            let sum = Expression::applying(Op::Add, &[*uv, by]);
                            *uv = self.append(sum, Type::Float);
                        }
                        self.nodes[value.index()].expression = Expression::Sample(sample);
                    }
                }
                Statement::Guard(_, body) | Statement::Loop(Loop { body, .. }) => {
                    *body = self.move_samples(std::mem::take(body), offsets);
                }
                _ => {}
            }
            self.body.push(statement);
        }
        std::mem::replace(&mut self.body, outer)
    }
}
