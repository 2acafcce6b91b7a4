//! The case split: its cases hold everything that can happen, and nothing between the sides of a jump.

use super::*;

/// The range of the result in each case, for each lane of the inputs.
fn cases(program: &Program, columns: &[Column]) -> Vec<Column> {
    let cases = Cases::new(program, &[], Ranges::default());
    let (machine, bindings) = (&mut Machine::new(Ranges::default()), &cases.bind(&[], Vec::new()));
    let lanes: Vec<_> = (0..columns[0].len()).collect();
    let input = |(variable, _): (usize, _), lane: usize| columns[variable][lane];
    let found = cases.of::<Scalar>((machine, bindings), &lanes, &input, &|_| false);
    found.iter().map(|cases| cases.iter().flatten().map(|case| case.color[0]).collect()).collect()
}

fn near(x: f32) -> Range<Scalar> {
    Range::splat(x - 1e-3, x + 1e-3)
}

/// Adds random steps to `values`, some of them in branches and loops, and returns the last.
fn tangle(builder: &mut Builder, random: &mut Rng, mut values: Vec<Value>, depth: u32) -> Value {
    use Op::*;
    for _ in 0..4 {
        let [a, b, c] = [(); 3].map(|()| values[random.usize(..values.len())]);
        let comparison = [Less, LessEqual, Equal][random.usize(..3)];
        let result = match random.u8(..if depth > 0 { 10 } else { 8 }) {
            0 => {
                let whole = builder.apply(FloatToInt, &[a]);
                builder.apply(IntToFloat, &[whole])
            }
            1 => {
                let extreme = builder.apply([Min, Max][random.usize(..2)], &[a, b]);
                let is_first = builder.apply(Equal, &[extreme, a]);
                builder.select(is_first, b, c)
            }
            2..8 => {
                let ops = [Add, Mul, Floor, Ceil, Trunc, Round, Fract, Mod, Step, Sign, Atan2];
                let op = ops[random.usize(..ops.len())];
                builder.apply(op, &[a, b][..op.arity()])
            }
            8 => {
                let condition = builder.apply(comparison, &[a, b]);
                let guard = builder.begin_guard(condition);
                let inner = tangle(builder, random, values.clone(), depth - 1);
                builder.end_guard(guard);
                builder.select(condition, inner, c)
            }
            _ => {
                let (always, [zero, one, three]) =
                    (builder.bool(true), [0.0, 1.0, 3.0].map(|x| builder.float(x)));
                let open = builder.begin_loop(always, &[a, zero]);
                let next = tangle(builder, random, vec![open.variables[0], b], depth - 1);
                let count = builder.apply(Add, &[open.variables[1], one]);
                let limits =
                    [builder.apply(Less, &[count, three]), builder.apply(comparison, &[next, c])];
                let again = builder.apply(And, &limits);
                builder.end_loop(open, &[next, count], again)[0]
            }
        };
        values.push(builder.apply(Add, &[result, values[values.len() - 1]]));
    }
    values[values.len() - 1]
}

#[test]
fn every_result_of_inputs_within_their_ranges_is_in_one_of_the_cases() {
    let (mut random, mut forked) = (Rng::with_seed(8), 0);
    for seed in 0..400 {
        let program = program(&[Type::Float; 2], |builder, inputs| {
            // This is on a jump in the prologue.
            let [one, three] = [1.0, 3.0].map(|x| builder.float(x));
            let third = builder.apply(Op::Div, &[one, three]);
            let about_one = builder.apply(Op::Mul, &[third, three]);
            tangle(builder, &mut Rng::with_seed(seed), [&[about_one], inputs].concat(), 2)
        });
        let centres = [(); 2].map(|()| [(); 8].map(|()| f32::from(random.i8(-4..=4)) / 2.0));
        let cases = cases(&program, &centres.map(|column| column.map(near).to_vec()));
        forked += cases.iter().filter(|cases| cases.len() > 1).count();
        for _ in 0..20 {
            let mut moved =
                |x: f32| x + [0.0, 9e-4 * (random.f32() * 2.0 - 1.0)][random.usize(..2)];
            let inputs = centres.map(|column| points(column.map(&mut moved)));
            let results = Simd::Native.run(Batch(Exact, &program, &inputs)).unwrap();
            for (result, cases) in results.into_iter().zip(&cases) {
                assert!(cases.len() <= 64);
                let is_held = cases.iter().any(|&case| holds(case, result.low, Type::Float));
                assert!(is_held, "seed {seed}: {result:?} is not in {cases:?}");
            }
        }
    }
    assert!(forked > 2000, "only {forked} lanes forked");
}

#[test]
fn a_near_tie_gives_its_sides_and_a_wide_operand_stays_whole() {
    use Op::*;
    let sides = |op: Op, operands: [Range<Scalar>; 2]| {
        let program =
            program(&[Type::Float; 2], |builder, inputs| builder.apply(op, &inputs[..op.arity()]));
        let cases = cases(&program, &operands.map(|operand| vec![operand])).remove(0);
        cases.iter().map(|case| [case.low.0, case.high.0].map(f32::round)).collect::<Vec<_>>()
    };
    let (two, wide) = (Range::splat(2.0, 2.0), Range::splat(1.7, 2.3));
    assert_eq!(sides(Floor, [near(2.0), two]), [[1.0; 2], [2.0; 2]]);
    assert_eq!(sides(Fract, [near(2.0), two]), [[1.0; 2], [0.0; 2]]);
    assert_eq!(sides(Mod, [near(6.0), two]), [[2.0; 2], [0.0; 2]]);
    assert_eq!(sides(Step, [near(2.0), two]), [[0.0; 2], [1.0; 2]]);
    assert_eq!(sides(Sign, [near(0.0), two]), [[-1.0; 2], [0.0; 2], [1.0; 2]]);
    assert_eq!(sides(Atan2, [near(0.0), near(-1.0)]), [[-3.0; 2], [3.0; 2]]);
    assert_eq!(sides(Floor, [near(2.5), two]), [[2.0; 2]]);
    assert_eq!(sides(Step, [wide, two]), [[0.0, 1.0]]);
    assert_eq!(sides(Fract, [wide, two]), [[0.0, 1.0]]);
}
