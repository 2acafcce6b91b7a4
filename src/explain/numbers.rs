//! A value as people read it: its components, and how far a GPU may stray from them.

use std::fmt;

use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::probe::Term;
use crate::program::{Program, Type};

/// A scalar, vector or matrix at one vertex or pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers {
    /// The type of each component.
    pub scalar: Type,
    /// The components in the exact frame. True is 1.
    pub exact: Vec<f64>,
    /// The lowest and highest that a correct GPU may have for each. They are infinite where the
    /// result is undefined.
    pub allowed: Option<Vec<[f64; 2]>>,
}

pub(super) fn decode(scalar: Type, bits: u32) -> f64 {
    match scalar {
        Type::Float => f32::from_bits(bits).into(),
        Type::Int => (bits as i32).into(),
        Type::Uint => bits.into(),
        Type::Bool => (bits != 0).into(),
    }
}

fn bounds(scalar: Type, range: Range<Scalar>) -> [f64; 2] {
    let [low, high] = [range.low, range.high].map(|end| decode(scalar, end.bits()));
    match scalar {
        Type::Float if range.is_undefined().any() => [f64::NEG_INFINITY, f64::INFINITY],
        Type::Bool => [high, low],
        Type::Uint if low > high => [0.0, u32::MAX.into()],
        _ => [low, high],
    }
}

/// `number` to about `digits` significant figures, with no trailing zeros.
pub(super) fn rounded(number: f64, digits: usize) -> String {
    let short: f64 = format!("{number:.*e}", digits - 1).parse().unwrap_or(number);
    if short == 0.0 || (1e-4..1e9).contains(&short.abs()) {
        (short + 0.0).to_string()
    } else {
        format!("{short:e}")
    }
}

pub(super) fn spell(scalar: Type, number: f64) -> String {
    match scalar {
        Type::Float if number.abs() < 1e5 => rounded(number, 5),
        Type::Float => rounded(number, 8),
        Type::Int | Type::Uint => number.to_string(),
        Type::Bool => (number != 0.0).to_string(),
    }
}

/// One item by itself, or several in brackets.
pub(super) fn tuple(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    if let [one] = &items[..] { one.clone() } else { format!("({})", items.join(", ")) }
}

impl Numbers {
    pub(super) fn new(program: &Program, terms: &[Term]) -> Self {
        let scalar = terms.first().map_or(Type::Float, |term| program.type_of(term.value));
        let exact = |term: &Term| term.exact.map_or(f64::NAN, |bits| decode(scalar, bits));
        let allowed = terms.iter().map(|term| Some(bounds(scalar, term.allowed?))).collect();
        Self { scalar, exact: terms.iter().map(exact).collect(), allowed }
    }

    /// Whether a component is NaN, or may be anything on a GPU.
    pub fn is_undefined(&self) -> bool {
        let mut bounds = self.allowed.iter().flatten().flatten();
        self.exact.iter().any(|number| number.is_nan()) || bounds.any(|end| end.is_infinite())
    }

    /// The allowed range in a few words, such as `±0.002`, or none if there is no leeway.
    pub fn leeway(&self) -> Option<String> {
        let components = || self.exact.iter().zip(self.allowed.iter().flatten());
        let reach = |(exact, [low, high]): (&f64, &[f64; 2])| (exact - low).max(high - exact);
        let is_wide = |component: (&f64, _)| reach(component) > 0.02 * component.0.abs().max(1.0);
        let span = |(_, &[low, high]): (&f64, &[f64; 2])| match self.scalar {
            _ if high.is_infinite() => "undefined".to_owned(),
            _ if low == high => spell(self.scalar, low),
            Type::Bool => "either".to_owned(),
            scalar => format!("{} to {}", spell(scalar, low), spell(scalar, high)),
        };
        if components().any(|component| is_wide(component) || component.1[1].is_infinite()) {
            return Some(tuple(components().map(span)));
        }
        let widest = components().map(reach).fold(0.0, f64::max);
        (widest > 0.0).then(|| format!("±{}", rounded(widest, 2)))
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A 4x4 matrix. Longer arrays are whole only in JSON.
        const MOST: usize = 16;
        let shown = self.exact.iter().take(MOST).map(|&number| spell(self.scalar, number));
        f.pad(&tuple(shown.chain((self.exact.len() > MOST).then(|| "…".to_owned()))))
    }
}
