//! One table-driven suite for every operation on every evaluator, and the control flow round them.

mod cases;
mod tightness;

use fastrand::Rng;

use super::*;
use crate::diagnostic::SourceMap;
use crate::math::Simd;
use crate::math::lanes::{Kernel, Lanes, Scalar};
use crate::math::range::Range;

type Column = Vec<Range<Scalar>>;

/// Runs a program whose inputs are single values, on one column of lanes for each.
struct Batch<'a, E>(E, &'a Program, &'a [Column]);

impl<E: Evaluator> Kernel for Batch<'_, E> {
    type Output = crate::Result<Column>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Self(evaluator, program, columns) = self;
        let tape = Tape::compile(program, &program.outputs()[0].values);
        let bindings = Bindings::new(evaluator, &tape, &[], Vec::new());
        let mut machine = Machine::new(evaluator);
        machine.load(&tape, &bindings);
        for input in &tape.inputs {
            for (lane, &value) in columns[input.variable].iter().enumerate() {
                machine.registers().write::<Scalar, 1>(input.slot, lane, |_| value);
            }
        }
        machine.run::<L>(&tape, &bindings, columns[0].len(), None, None)?;
        Ok((0..columns[0].len()).map(|lane| machine.get(tape.outputs[0], lane)).collect())
    }
}

fn program(inputs: &[Type], body: impl FnOnce(&mut Builder, &[Value]) -> Value) -> Program {
    let mut builder = Builder::default();
    let declare = |&scalar: &Type| builder.input("input", scalar, 1, Interpolation::Flat)[0];
    let inputs: Vec<_> = inputs.iter().map(declare).collect();
    let result = body(&mut builder, &inputs);
    builder.output(built_in::FRAG_COLOR, &[result; 4]);
    builder.finish(SourceMap::default())
}

fn points(values: impl IntoIterator<Item = f32>) -> Column {
    values.into_iter().map(|value| Range::point(Scalar(value))).collect()
}

fn operand_types(op: Op) -> Vec<Type> {
    use Op::*;
    let scalar = match op {
        Select => return vec![Type::Bool, Type::Float, Type::Float],
        SelectWord => return vec![Type::Bool, Type::Int, Type::Int],
        Violates => return vec![Type::Int, Type::Int, Type::Bool],
        UndefinedIf => return vec![Type::Bool, Type::Float],
        UndefinedWordIf => return vec![Type::Bool, Type::Int],
        Unset | Zeroed => return vec![Type::Int, Type::Float],
        And | Or | UndefinedBoolIf => Type::Bool,
        Not | IntAdd | IntSub | IntMul | IntDiv | IntRem | UintDiv | UintRem | BitAnd | BitOr
        | BitXor | ShiftLeft | IntShiftRight | UintShiftRight | IntLess | UintLess | IntEqual
        | IntToFloat | UintToFloat | AsInt | AsUint | BitsToFloat | Int16 | Uint16 => Type::Int,
        _ => Type::Float,
    };
    vec![scalar; op.arity()]
}

fn awkward(random: &mut Rng, scalar: Type) -> Scalar {
    const FLOATS: [f32; 14] = [
        0.0,
        0.5,
        1.0,
        1.5,
        2.0,
        2.5,
        3.0,
        1e-40,
        1e-7,
        8388609.0,
        3e9,
        1e38,
        f32::INFINITY,
        f32::NAN,
    ];
    let sign = if random.bool() { 1.0 } else { -1.0 };
    match (scalar, random.u8(..8)) {
        (Type::Bool, _) => Scalar::splat_mask(random.bool()),
        (_, 0) => Scalar::splat_bits(random.u32(..)),
        (Type::Float, 1 | 2) => Scalar(sign * FLOATS[random.usize(..FLOATS.len())]),
        (Type::Float, 3) => Scalar(sign * random.f32() * 300.0),
        (Type::Float, _) => Scalar(sign * random.f32() * 2.0),
        (_, 1) => Scalar::splat_bits(i32::MIN as u32),
        _ => Scalar::splat_bits(random.i32(-4..40) as u32),
    }
}

/// A range that holds `value`, often with no width.
fn around(random: &mut Rng, value: Scalar, scalar: Type) -> Range<Scalar> {
    let reach = [0.0, 0.0, 1e-6, 1e-2, 3.0][random.usize(..5)];
    let (below, above) = (random.f32() * reach, random.f32() * reach);
    let moved =
        |by: f32| Scalar::splat_bits((value.bits() as i32).saturating_add(by as i32) as u32);
    match scalar {
        Type::Float if !value.0.is_finite() => Range::undefined(),
        Type::Float => Range::new(value - below, value + above),
        Type::Bool if reach > 1.0 => crate::math::range::words::maybe(),
        _ => Range::new(moved(-below), moved(above)),
    }
}

fn operands(random: &mut Rng, op: Op) -> Vec<Column> {
    let mut columns: Vec<Column> = (operand_types(op).into_iter())
        .map(|scalar| (0..BATCH).map(|_| Range::point(awkward(random, scalar))).collect())
        .collect();
    if op == Op::PowByProducts {
        columns[1] = points((0..BATCH).map(|_| random.u8(1..=4).into()));
    }
    columns
}

fn same(a: Scalar, b: Scalar, scalar: Type) -> bool {
    a.bits() == b.bits() || (scalar == Type::Float && a.0.is_nan() && b.0.is_nan())
}

fn holds(range: Range<Scalar>, value: Scalar, scalar: Type) -> bool {
    let [low, high, word] = [range.low, range.high, value].map(|x| x.bits() as i32);
    match scalar {
        // A GPU may flush subnormal results, which no range tracks.
        Type::Float => {
            range.is_undefined().any()
                || range.widen(Scalar(f32::MIN_POSITIVE)).holds(value.0).any()
        }
        _ => (low..=high).contains(&word),
    }
}

#[test]
fn every_operation_is_the_same_on_all_lanes_and_inside_its_range() {
    let mut random = Rng::with_seed(4);
    for &op in Op::ALL {
        let types = operand_types(op);
        let scalar = op.result_type(types[types.len() - 1]);
        let program = program(&types, |builder, inputs| builder.apply(op, inputs));
        for _ in 0..20 {
            let exact_inputs = operands(&mut random, op);
            let wide_inputs: Vec<Column> = (exact_inputs.iter().zip(&types))
                .map(|(column, &scalar)| {
                    column.iter().map(|x| around(&mut random, x.low, scalar)).collect()
                })
                .collect();
            let [(exact, ranges), others @ ..] = Simd::ALL.map(|simd| {
                let exact = simd.run(Batch(Exact, &program, &exact_inputs)).unwrap();
                (exact, simd.run(Batch(Ranges::default(), &program, &wide_inputs)).unwrap())
            });
            for lane in 0..BATCH {
                let (value, range) = (exact[lane].low, ranges[lane]);
                let case = || {
                    let inputs =
                        exact_inputs.iter().zip(&wide_inputs).map(|(a, b)| (a[lane].low, b[lane]));
                    format!(
                        "{op:?} of {:?} gives {value:?} in {range:?}",
                        inputs.collect::<Vec<_>>()
                    )
                };
                // These bound nothing by themselves, and have tests of their own.
                let is_partial = matches!(op, Op::Normalize | Op::Lowest | Op::Highest);
                assert!(is_partial || holds(range, value, scalar), "{}", case());
                for (exact, ranges) in &others {
                    assert!(
                        same(exact[lane].low, value, scalar),
                        "{}, not {:?}",
                        case(),
                        exact[lane]
                    );
                    let Range { low, high } = ranges[lane];
                    assert!(
                        same(low, range.low, scalar) && same(high, range.high, scalar),
                        "{}",
                        case()
                    );
                }
            }
        }
    }
}

#[test]
fn ranges_of_certain_operands_are_narrow() {
    let [a, b, c] = [0.3, 0.9, 0.7].map(|x| Range::point(Scalar(x)));
    let on_floats = |op: &&Op| operand_types(**op).iter().all(|&scalar| scalar == Type::Float);
    for &op in Op::ALL.iter().filter(on_floats).filter(|&&op| op != Op::Half) {
        let range =
            Ranges::default().evaluate(op, if op == Op::Clamp { [b, a, c] } else { [a, b, c] });
        let narrow =
            op.result_type(Type::Float) == Type::Float && (range.high - range.low).0 < 2e-3;
        assert!(range.is_point().any() || narrow, "{op:?} gives {range:?}");
    }
}

#[test]
fn sharing_folding_and_fusing_never_change_a_bit() {
    use Op::{Abs, Add, Div, Fract, Max, Mix, Mul, Neg, Sub};
    let mut random = Rng::with_seed(5);
    for _ in 0..300 {
        let inputs = [(); 2].map(|()| points((0..8).map(|_| random.f32() * 4.0 - 2.0)));
        let mut expected = inputs.to_vec();
        let program = program(&[Type::Float; 2], |builder, inputs| {
            let mut values = inputs.to_vec();
            for constant in [0.0, 1.0, 0.25, 0.3] {
                values.push(builder.float(constant));
                expected.push(points([constant; 8]));
            }
            for _ in 0..20 {
                let op = [Add, Add, Sub, Sub, Mul, Mul, Div, Abs, Neg, Fract, Max, Mix]
                    [random.usize(..12)];
                let picks = [(); 3].map(|()| random.usize(values.len() - 6..values.len()));
                values.push(builder.apply(op, &picks.map(|pick| values[pick])[..op.arity()]));
                let lane = |lane: usize| Exact.evaluate(op, picks.map(|pick| expected[pick][lane]));
                expected.push((0..8).map(lane).collect());
            }
            values[values.len() - 1]
        });
        let results = Simd::Native.run(Batch(Exact, &program, &inputs)).unwrap();
        for (result, expected) in results.iter().zip(&expected[expected.len() - 1]) {
            assert!(same(result.low, expected.low, Type::Float));
        }
    }
}

/// Fibonacci's n-th number, for n of at least 1: the variables trade places on each pass.
fn fibonacci() -> Program {
    program(&[Type::Float], |builder, inputs| {
        let (zero, one, always) = (builder.float(0.0), builder.float(1.0), builder.bool(true));
        let open = builder.begin_loop(always, &[zero, one, zero]);
        let [older, newer, count] = open.variables[..] else { unreachable!() };
        let guard = builder.begin_guard(open.running);
        let sum = builder.apply(Op::Add, &[older, newer]);
        builder.end_guard(guard);
        let sum = builder.select(open.running, sum, newer);
        let count = builder.apply(Op::Add, &[count, one]);
        let again = builder.apply(Op::Less, &[count, inputs[0]]);
        builder.end_loop(open, &[newer, sum, count], again)[0]
    })
}

#[test]
fn each_lane_leaves_a_loop_in_its_own_time() {
    for simd in Simd::ALL {
        let results =
            simd.run(Batch(Exact, &fibonacci(), &[points([10.0, 1.0, 3.0, 20.0])])).unwrap();
        assert_eq!(results.iter().map(|x| x.low.0).collect::<Vec<_>>(), [55.0, 1.0, 2.0, 6765.0]);
    }
}

#[test]
fn a_doubtful_loop_joins_its_exits_and_an_endless_one_stops() {
    let limits = vec![Range::splat(4.5, 5.5), Range::splat(3.0, 1e9)];
    let results = Simd::Native.run(Batch(Ranges::default(), &fibonacci(), &[limits])).unwrap();
    assert!(results[0].low.0 <= 5.0 && results[0].high.0 == 8.0, "{results:?}");
    assert!(results[1].is_undefined().any());
    let error = Simd::Native.run(Batch(Exact, &fibonacci(), &[points([1e9])])).unwrap_err();
    assert!(error.to_string().contains("limit of 262144 passes"));
}

#[test]
fn an_index_is_clamped_and_a_doubtful_one_joins_its_items() {
    for length in [4, 30] {
        let program = program(&[Type::Float], |builder, inputs| {
            let items: Vec<_> = (0..length).map(|item| builder.float(item as f32 * 10.0)).collect();
            let index = builder.apply(Op::FloatToInt, inputs);
            builder.pick(index, &items)
        });
        let indices = [points([-3.0, 2.0, 99.0]), vec![Range::splat(1.5, 3.5)]].concat();
        let results = Simd::Native.run(Batch(Ranges::default(), &program, &[indices])).unwrap();
        let last = (length - 1) as f32 * 10.0;
        let bounds: Vec<_> = results.iter().map(|x| [x.low.0, x.high.0]).collect();
        assert_eq!(bounds, [[0.0; 2], [20.0; 2], [last; 2], [10.0, 30.0]]);
    }
}

#[test]
fn derivatives_are_differences_within_a_quad() {
    let quad = [points([1.0, 3.0, 11.0, 23.0])];
    for (axis, expected) in [(Axis::X, [10.0, 20.0, 10.0, 20.0]), (Axis::Y, [2.0, 2.0, 12.0, 12.0])]
    {
        let program =
            program(&[Type::Float], |builder, inputs| builder.derivative(axis, inputs[0]));
        for simd in Simd::ALL {
            let slopes = simd.run(Batch(Exact, &program, &quad)).unwrap();
            assert_eq!(slopes.iter().map(|x| x.low.0).collect::<Vec<_>>(), expected);
            let range = simd.run(Batch(Ranges::default(), &program, &quad)).unwrap()[0];
            assert_eq!([range.low.0, range.high.0], [expected[0], expected[3]]);
        }
    }
}
