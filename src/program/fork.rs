//! Rewrites a fragment program so that, on ranges, each lane takes one side of each jump that it is on.
//!
//! A range that straddles a jump gets everything between the two sides, though a GPU lands on one.
//! Here each lane is given a *path*: its n-th bit picks the side of the n-th such jump that the lane
//! meets. Whatever a GPU does, it follows one of the paths.
//!
//! Only a near tie is forked. `hash < 0.5` has two outcomes too, but they are all that it could ever
//! give, and holding a frame to them would prove nothing.

use super::ir::{Carried, Expression, Loop, Statement};
use super::{Interpolation, Op, Program, Type, Value, Variable, optimize};

/// The most jumps that one lane forks at. At later ones it keeps both sides.
pub(super) const MOST_FORKS: u32 = 6;

/// A jump is a near tie if no operand's range is wider than this.
const WIDEST_TIE: f32 = 1.0 / 16.0;

/// The size of a texture that is read by its nearest texel, and how far off a position may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Texels {
    pub size: [f32; 2],
    pub slack: f32,
}

/// The forked program, and its [`Forker::stride`] at the end. It has one more input, whose two
/// components are the path, as a binary fraction, and the first stride.
///
/// `nearest` has an entry for each texture. As in `edit`, values keep their numbers.
pub(super) fn forked(
    program: &Program,
    outputs: &[Value],
    nearest: &[Option<Texels>],
) -> (Program, Value) {
    let uses = optimize::count_uses(program, outputs);
    let (mut forked, variable) = (program.clone(), program.inputs.len());
    let [path, stride] = [0, 1]
        .map(|component| forked.append(Expression::Input { variable, component }, Type::Float));
    forked.inputs.push(Variable {
        name: String::new(),
        scalar: Type::Float,
        values: vec![path, stride],
        interpolation: Interpolation::Flat,
    });
    let is_on_brink = forked.append(Expression::Constant(0), Type::Bool);
    let mut forker = Forker { program: forked, uses, nearest, path, stride, is_on_brink };
    let mut body = forker.lower_uniform_jumps();
    body.append(&mut forker.program.body);
    forker.program.body = forker.block(body);
    (forker.program, forker.stride)
}

fn jumps(op: Op) -> bool {
    use Op::*;
    matches!(op, Less | LessEqual | Equal | Step | Sign | Fract | Mod | Atan2)
        || matches!(op, Floor | Ceil | Trunc | Round | RoundEven | FloatToInt | FloatToUint)
}

struct Forker<'a> {
    program: Program,
    uses: Vec<u32>,
    nearest: &'a [Option<Texels>],
    path: Value,
    /// Two to the number of forks so far. It never has any width.
    stride: Value,
    /// Whether the lane has been within rounding of the edge of a function's domain, as in `acos(1.0)`.
    /// Then an undefined value is a near tie too, and a comparison with it may go either way.
    is_on_brink: Value,
}

impl Forker<'_> {
    fn is_live(&self, value: Value) -> bool {
        self.uses.get(value.index()).is_some_and(|&uses| uses > 0)
    }

    /// Moves the jumps of the prologue, and all that follows from them, into the lanes.
    fn lower_uniform_jumps(&mut self) -> Vec<Statement> {
        let mut lowered = Vec::new();
        for value in self.program.values() {
            let node = self.program.node(value);
            let stays = !matches!(node.expression, Expression::Apply(op, _) if jumps(op))
                && node.expression.is_uniform(|operand| self.program.node(operand).is_uniform);
            if node.is_uniform && !stays && self.is_live(value) {
                self.program.nodes[value.index()].is_uniform = false;
                lowered.push(Statement::Compute(value));
            }
        }
        lowered
    }

    fn block(&mut self, statements: Vec<Statement>) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.program.body);
        for statement in statements {
            match statement {
                Statement::Compute(value) if self.is_live(value) => {
                    self.rewrite(value);
                    self.program.body.push(statement);
                }
                Statement::Guard(condition, body) => {
                    let before = self.history();
                    let body = self.block(body);
                    self.program.body.push(Statement::Guard(condition, body));
                    self.keep_history_where(condition, before);
                }
                Statement::Loop(whole) if self.is_live(whole.carried[0].value) => {
                    self.repeat(whole)
                }
                _ => {}
            }
        }
        std::mem::replace(&mut self.program.body, outer)
    }

    fn repeat(&mut self, Loop { mut carried, body, span }: Loop) {
        let before = self.history();
        let variables = [Type::Float, Type::Bool]
            .map(|scalar| self.program.append(Expression::Carried, scalar));
        [self.stride, self.is_on_brink] = variables;
        let body = self.block(body);
        let outer = std::mem::replace(&mut self.program.body, body);
        self.keep_history_where(carried[0].value, variables);
        let body = std::mem::replace(&mut self.program.body, outer);
        for ((value, initial), next) in variables.into_iter().zip(before).zip(self.history()) {
            carried.push(Carried { value, initial, next });
        }
        [self.stride, self.is_on_brink] = variables;
        self.program.body.push(Statement::Loop(Loop { carried, body, span }));
    }

    fn history(&self) -> [Value; 2] {
        [self.stride, self.is_on_brink]
    }

    /// Goes back to the history from `before` a block, in the lanes that cannot have run it.
    fn keep_history_where(&mut self, condition: Value, before: [Value; 2]) {
        let (possibly, after) = (self.apply(Op::Lowest, &[condition]), self.history());
        [self.stride, self.is_on_brink] = [0, 1].map(|part| match after[part] == before[part] {
            true => before[part],
            false => self.select(possibly, after[part], before[part]),
        });
    }

    fn rewrite(&mut self, value: Value) {
        self.program.nodes[value.index()].expression = match self.program.expression(value).clone()
        {
            Expression::Apply(op, operands) if jumps(op) => {
                Expression::applying(Op::Copy, &[self.jump(op, &operands[..op.arity()])])
            }
            Expression::Apply(Op::Sqrt | Op::Pow | Op::PowByProducts, [x, ..]) => {
                return self.note_brink(x);
            }
            Expression::Apply(Op::Asin | Op::Acos, [x, ..]) => {
                let (size, [one]) = (self.apply(Op::Abs, &[x]), self.floats([1.0]));
                let margin = self.apply(Op::Sub, &[one, size]);
                return self.note_brink(margin);
            }
            Expression::Sample(mut sample) => {
                if let Some(Texels { size, slack }) = self.nearest[sample.texture] {
                    sample.uv = [0, 1].map(|axis| self.texel(sample.uv[axis], size[axis], slack));
                }
                Expression::Sample(sample)
            }
            other => other,
        };
    }

    fn jump(&mut self, op: Op, operands: &[Value]) -> Value {
        if let (Op::Equal, &[a, b]) = (op, operands)
            && let Some(is_equal) = self.is_extreme(a, b).or_else(|| self.is_extreme(b, a))
        {
            return is_equal;
        }
        match (op, operands) {
            (Op::Fract, &[x]) => {
                let whole = self.jump(Op::Floor, &[x]);
                let (rest, [zero, one]) =
                    (self.apply(Op::Sub, &[x, whole]), self.floats([0.0, 1.0]));
                let rest = self.apply(Op::Clamp, &[rest, zero, one]);
                self.if_settled(whole, rest, op, operands)
            }
            (Op::Mod, &[x, period]) => {
                let quotient = self.apply(Op::Div, operands);
                let whole = self.jump(Op::Floor, &[quotient]);
                let rest = self.apply(Op::MulSubFrom, &[period, whole, x]);
                self.if_settled(whole, rest, op, operands)
            }
            (Op::Atan2, &[y, x]) => {
                let y = self.off_the_cut(y, x);
                self.apply(op, &[y, x])
            }
            _ => {
                let (mut result, is_tie) = (self.apply(op, operands), self.is_tie(operands));
                if op == Op::Sign {
                    let ([low, high], [zero]) = (self.ends(result), self.floats([0.0]));
                    let is_threefold = self.are_apart([low, high], 2);
                    let not_negative = self.apply(Op::Max, &[result, zero]);
                    result = self.fork([is_tie, is_threefold], [low, not_negative], result);
                }
                let sides = self.ends(result);
                let is_twofold = self.are_apart(sides, 1);
                self.fork([is_tie, is_twofold], sides, result)
            }
        }
    }

    /// Asks `max(x, other) == x` as `other <= x`, and so on. Ranges could never call the first true.
    fn is_extreme(&mut self, extreme: Value, x: Value) -> Option<Value> {
        let &Expression::Apply(op @ (Op::Min | Op::Max), _) = self.program.expression(extreme)
        else {
            return None;
        };
        let mut others = vec![extreme];
        // Enough for the components of a vector.
        for _ in 0..2 {
            let parts = |value| match *self.program.expression(value) {
                Expression::Apply(own, [a, b, _]) if own == op && value != x => vec![a, b],
                _ => vec![value],
            };
            others = others.into_iter().flat_map(parts).collect();
        }
        others.remove(others.iter().position(|&other| other == x)?);
        let mut all = self.program.append(Expression::Constant(u32::MAX), Type::Bool);
        for other in others {
            let in_order = if op == Op::Max { [other, x] } else { [x, other] };
            let holds = self.jump(Op::LessEqual, &in_order);
            all = self.apply(Op::And, &[all, holds]);
        }
        Some(all)
    }

    /// `result` where `whole` is certain, and elsewhere `op` as it was.
    fn if_settled(&mut self, whole: Value, result: Value, op: Op, operands: &[Value]) -> Value {
        let is_settled = self.certainly(Op::Equal, whole, whole);
        let joined = self.apply(op, operands);
        self.select(is_settled, result, joined)
    }

    fn note_brink(&mut self, margin: Value) {
        let is_near = self.is_about_zero(margin);
        self.is_on_brink = self.apply(Op::Or, &[self.is_on_brink, is_near]);
    }

    /// Puts `y` to one side of the negative x axis, where `atan` jumps by a whole turn.
    fn off_the_cut(&mut self, y: Value, x: Value) -> Value {
        let [zero, below, above] = self.floats([0.0, -f32::MIN_POSITIVE, f32::MIN_POSITIVE]);
        let (is_level, is_left) = (self.is_about_zero(y), self.certainly(Op::Less, x, zero));
        let sides = [self.apply(Op::Min, &[y, below]), self.apply(Op::Max, &[y, above])];
        self.fork([is_level, is_left], sides, y)
    }

    /// Moves a coordinate that is on the border of two texels to the centre of one.
    fn texel(&mut self, at: Value, size: f32, slack: f32) -> Value {
        let [size, before, after, half] = self.floats([size, -slack, slack, 0.5]);
        let position = self.apply(Op::Mul, &[at, size]);
        let texels = [(before, Op::Lowest), (after, Op::Highest)].map(|(slack, end)| {
            let moved = self.apply(Op::Add, &[position, slack]);
            let furthest = self.apply(end, &[moved]);
            self.apply(Op::Floor, &[furthest])
        });
        let centres = texels.map(|texel| {
            let centre = self.apply(Op::Add, &[texel, half]);
            self.apply(Op::Div, &[centre, size])
        });
        let (is_tie, is_twofold) = (self.is_tie(&[position]), self.are_apart(texels, 1));
        self.fork([is_tie, is_twofold], centres, at)
    }

    /// One of the `sides` where both `conditions` hold and forks remain, and `joined` elsewhere.
    fn fork(&mut self, conditions: [Value; 2], [low, high]: [Value; 2], joined: Value) -> Value {
        let [limit, half] = self.floats([(1 << MOST_FORKS) as f32, 0.5]);
        let (is_wanted, is_allowed) =
            (self.apply(Op::And, &conditions), self.certainly(Op::Less, self.stride, limit));
        let forks = self.apply(Op::And, &[is_wanted, is_allowed]);
        let shifted = self.apply(Op::Mul, &[self.path, self.stride]);
        let bits_left = self.apply(Op::Fract, &[shifted]);
        let goes_low = self.apply(Op::Less, &[bits_left, half]);
        let doubled = self.apply(Op::Add, &[self.stride, self.stride]);
        self.stride = self.select(forks, doubled, self.stride);
        let side = self.select(goes_low, low, high);
        self.select(forks, side, joined)
    }

    fn is_tie(&mut self, operands: &[Value]) -> Value {
        let (widest, [limit]) = (self.widest(operands), self.floats([WIDEST_TIE]));
        let is_narrow = self.certainly(Op::LessEqual, widest, limit);
        let may_be_nan = self.apply(Op::IsNan, &[widest]);
        let is_undefined = self.apply(Op::Lowest, &[may_be_nan]);
        let fell_off = self.apply(Op::And, &[self.is_on_brink, is_undefined]);
        self.apply(Op::Or, &[is_narrow, fell_off])
    }

    /// Whether the range of `x` is narrow, and holds zero.
    fn is_about_zero(&mut self, x: Value) -> Value {
        let (width, [zero, limit]) = (self.widest(&[x]), self.floats([0.0, WIDEST_TIE]));
        let (is_narrow, is_zero) =
            (self.certainly(Op::LessEqual, width, limit), self.apply(Op::Equal, &[x, zero]));
        let holds_zero = self.apply(Op::Lowest, &[is_zero]);
        self.apply(Op::And, &[is_narrow, holds_zero])
    }

    fn widest(&mut self, operands: &[Value]) -> Value {
        let [mut widest] = self.floats([0.0]);
        for &operand in operands {
            let [low, high] = self.ends(operand);
            let width = self.apply(Op::Sub, &[high, low]);
            widest = self.apply(Op::Max, &[widest, width]);
        }
        widest
    }

    /// Of whole numbers or booleans.
    fn are_apart(&mut self, [low, high]: [Value; 2], by: u8) -> Value {
        let is_float = self.program.type_of(low) == Type::Float;
        let (scalar, minus, equals) = match is_float {
            true => (Type::Float, Op::Sub, Op::Equal),
            false => (Type::Int, Op::IntSub, Op::IntEqual),
        };
        let by = self.program.append(Expression::Constant(scalar.encode(by.into())), scalar);
        let gap = self.apply(minus, &[high, low]);
        self.certainly(equals, gap, by)
    }

    fn ends(&mut self, value: Value) -> [Value; 2] {
        [Op::Lowest, Op::Highest].map(|end| self.apply(end, &[value]))
    }

    fn certainly(&mut self, comparison: Op, a: Value, b: Value) -> Value {
        let holds = self.apply(comparison, &[a, b]);
        self.apply(Op::Highest, &[holds])
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let is_float = self.program.type_of(no) == Type::Float;
        self.apply(if is_float { Op::Select } else { Op::SelectWord }, &[condition, yes, no])
    }

    fn floats<const N: usize>(&mut self, numbers: [f32; N]) -> [Value; N] {
        numbers
            .map(|number| self.program.append(Expression::Constant(number.to_bits()), Type::Float))
    }

    fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let scalar = op.result_type(self.program.type_of(operands[operands.len() - 1]));
        self.program.append(Expression::applying(op, operands), scalar)
    }
}
