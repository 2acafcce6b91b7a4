//! The rules that are narrower than their formulas would be, against the true extremes.

use super::*;
use crate::math::Accuracy;

/// Boxes of vectors, as a column for each component.
fn boxes(random: &mut Rng, width: usize) -> Vec<Column> {
    let mut range = || {
        let centre = [0.0, 0.01, 1.0, 1.0, 70.0][random.usize(..5)] * (random.f32() * 2.0 - 1.0);
        around(random, Scalar(centre), Type::Float)
    };
    (0..width).map(|_| (0..BATCH).map(|_| range()).collect()).collect()
}

/// Where a function of a vector's signs and sizes has its extremes: at ends and zeros.
fn corners(columns: &[Column], lane: usize) -> Vec<Vec<f64>> {
    columns.iter().fold(vec![Vec::new()], |vectors, column| {
        let Range { low: Scalar(low), high: Scalar(high) } = column[lane];
        let stops = [low, high, 0.0_f32.clamp(low, high)];
        vectors.iter().flat_map(|start| stops.map(|x| [&start[..], &[x.into()]].concat())).collect()
    })
}

fn assert_tight(build: fn(&mut Builder, &[Value]) -> Value, truth: fn(&[f64]) -> f64) {
    let mut random = Rng::with_seed(6);
    for width in 1..=4 {
        let (program, columns) =
            (program(&vec![Type::Float; width], build), boxes(&mut random, width));
        let ranges = Simd::Native.run(Batch(Ranges::default(), &program, &columns)).unwrap();
        for (lane, range) in ranges.into_iter().enumerate() {
            let vectors = corners(&columns, lane);
            let values = || vectors.iter().map(|vector| truth(vector));
            assert_eq!(range.is_undefined().any(), values().any(f64::is_nan), "{vectors:?}");
            if !range.is_undefined().any() {
                let (low, high) = (values().fold(1e9, f64::min), values().fold(-1e9, f64::max));
                let margins = [low - f64::from(range.low.0), f64::from(range.high.0) - high];
                let most = 2e-3 * low.abs().max(high.abs());
                assert!(
                    margins.iter().all(|margin| (0.0..=most).contains(margin)),
                    "{range:?} of {vectors:?}"
                );
            }
        }
    }
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|x| x * x).sum::<f64>().sqrt()
}

#[test]
fn length_is_bounded_by_its_true_extremes() {
    assert_tight(Builder::length, length);
}

#[test]
fn normalize_is_bounded_by_its_true_extremes_and_holds_the_exact_result() {
    let first = |builder: &mut Builder, vector: &[Value]| builder.normalize(vector)[0];
    assert_tight(first, |vector| vector[0] / length(vector));

    let mut random = Rng::with_seed(7);
    let vectors = [(); 3].map(|()| points((0..BATCH).map(|_| awkward(&mut random, Type::Float).0)));
    let program = program(&[Type::Float; 3], first);
    let exact = Simd::Native.run(Batch(Exact, &program, &vectors)).unwrap();
    let ranges = Simd::Native.run(Batch(Ranges::default(), &program, &vectors)).unwrap();
    for (value, range) in exact.into_iter().zip(ranges) {
        assert!(holds(range, value.low, Type::Float), "{value:?} in {range:?}");
        assert!(range.is_undefined().any() || range.magnitude().0 < 1.000_01, "{range:?}");
    }
}

#[test]
fn smoothstep_is_bounded_between_edges_that_may_cross_if_it_keeps_to_its_formula() {
    let by_formula = Ranges(Accuracy { reversed_smoothstep: true, ..Accuracy::default() });
    let bounds = |ranges: Ranges, from: Range<Scalar>, x: f32| {
        let range =
            ranges.evaluate(Op::Smoothstep, [from, Range::splat(0.3, 0.3), Range::splat(x, x)]);
        (!range.is_undefined().any()).then_some([range.low.0, range.high.0].map(f32::round))
    };
    let (equal, near) = (Range::splat(0.3, 0.3), Range::splat(0.29, 0.31));
    assert_eq!(bounds(by_formula, near, 0.4), Some([0.0, 1.0]));
    assert_eq!(bounds(by_formula, near, 0.3), None);
    assert_eq!(bounds(by_formula, equal, 0.4), None);
    assert_eq!(bounds(Ranges::default(), near, 0.4), None);
}
