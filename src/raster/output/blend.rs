//! OpenGL's blend factors and equations, on values in [0, 1].

use crate::math::lanes::Lanes;
use crate::math::range::{Range, arithmetic};
use crate::program::Evaluator;
use crate::raster::{Blend, Equation, Factor, Formula};

type Color<L> = [Range<L>; 4];

#[inline(always)]
fn complement<L: Lanes>(x: Range<L>) -> Range<L> {
    Range::new(L::splat(1.0) - x.high, L::splat(1.0) - x.low)
}

/// The inputs of one channel's blend.
#[derive(Clone, Copy)]
struct Inputs<L> {
    source: Range<L>,
    destination: Range<L>,
    constant: Range<L>,
}

impl Factor {
    /// `value` weighted by this factor. `alpha` is none when `own` is the alpha channel itself.
    #[inline(always)]
    fn weigh<L: Lanes>(
        self,
        value: Range<L>,
        own: Inputs<L>,
        alpha: Option<Inputs<L>>,
    ) -> Range<L> {
        let (is_alpha, alpha) = (alpha.is_none(), alpha.unwrap_or(own));
        let weight = match self {
            Self::Zero => return Range::splat(0.0, 0.0),
            Self::One => return value,
            Self::SrcColor => own.source,
            Self::OneMinusSrcColor => complement(own.source),
            Self::DstColor => own.destination,
            Self::OneMinusDstColor => complement(own.destination),
            Self::SrcAlpha => alpha.source,
            Self::OneMinusSrcAlpha => complement(alpha.source),
            Self::DstAlpha => alpha.destination,
            Self::OneMinusDstAlpha => complement(alpha.destination),
            Self::ConstantColor => own.constant,
            Self::OneMinusConstantColor => complement(own.constant),
            Self::ConstantAlpha => alpha.constant,
            Self::OneMinusConstantAlpha => complement(alpha.constant),
            Self::SrcAlphaSaturate if is_alpha => return value,
            Self::SrcAlphaSaturate => arithmetic::min(alpha.source, complement(alpha.destination)),
        };
        Range::new(value.low * weight.low, value.high * weight.high)
    }
}

impl Formula {
    #[inline(always)]
    fn apply<L: Lanes>(self, own: Inputs<L>, alpha: Option<Inputs<L>>) -> Range<L> {
        let source = self.source.weigh(own.source, own, alpha);
        let destination = self.destination.weigh(own.destination, own, alpha);
        match self.equation {
            Equation::Add => {
                Range::new(source.low + destination.low, source.high + destination.high)
            }
            Equation::Subtract => {
                Range::new(source.low - destination.high, source.high - destination.low)
            }
            Equation::ReverseSubtract => {
                Range::new(destination.low - source.high, destination.high - source.low)
            }
            Equation::Min => arithmetic::min(own.source, own.destination),
            Equation::Max => arithmetic::max(own.source, own.destination),
        }
    }
}

impl Blend {
    /// Whether a fragment whose alpha is 0 leaves the frame as it is, whatever its colour.
    #[inline(always)]
    pub(crate) fn ignores_transparent(&self) -> bool {
        let keeps_destination = |formula: Formula| {
            matches!(formula.destination, Factor::One | Factor::OneMinusSrcAlpha)
                && matches!(formula.equation, Equation::Add | Equation::ReverseSubtract)
        };
        self.color.source == Factor::SrcAlpha
            && keeps_destination(self.color)
            && keeps_destination(self.alpha)
    }

    /// Whether a fragment whose alpha is 1 replaces what is in the frame.
    #[inline(always)]
    pub(crate) fn yields_to_opaque(&self) -> bool {
        [self.color, self.alpha].iter().all(|formula| {
            matches!(formula.source, Factor::One | Factor::SrcAlpha)
                && (formula.destination, formula.equation)
                    == (Factor::OneMinusSrcAlpha, Equation::Add)
        })
    }

    #[inline(always)]
    fn mix<L: Lanes>(
        &self,
        source: Color<L>,
        destination: Color<L>,
        constant: Color<L>,
    ) -> Color<L> {
        let [red, green, blue, alpha] = constant;
        let alpha = Inputs { source: source[3], destination: destination[3], constant: alpha };
        let mut result = [self.alpha.apply(alpha, None); 4];
        for (channel, constant) in [red, green, blue].into_iter().enumerate() {
            let own =
                Inputs { source: source[channel], destination: destination[channel], constant };
            result[channel] = self.color.apply(own, Some(alpha));
        }
        result
    }

    /// Whether a channel's result only ever rises, or only ever falls, with the source's alpha.
    #[inline(always)]
    fn is_monotonic_in_alpha(&self, channel: usize) -> bool {
        use Factor::{OneMinusSrcAlpha, OneMinusSrcColor, SrcAlpha, SrcAlphaSaturate, SrcColor};
        if channel < 3 {
            self.color.source != SrcAlphaSaturate && self.color.destination != SrcAlphaSaturate
        } else {
            !matches!(self.alpha.source, SrcAlpha | OneMinusSrcAlpha | SrcColor | OneMinusSrcColor)
        }
    }

    /// The blended colour, not yet clamped.
    #[inline(always)]
    pub(super) fn apply<E: Evaluator, L: Lanes>(
        &self,
        source: Color<L>,
        destination: Color<L>,
        constant: Color<L>,
    ) -> Color<L> {
        let mut result = self.mix(source, destination, constant);
        if E::HAS_WIDTH {
            // Alpha weighs both sides, and cannot be low on one while it is high on the other.
            let [red, green, blue, alpha] = source;
            let thinnest =
                self.mix([red, green, blue, Range::point(alpha.low)], destination, constant);
            let thickest =
                self.mix([red, green, blue, Range::point(alpha.high)], destination, constant);
            for channel in 0..4 {
                if self.is_monotonic_in_alpha(channel) {
                    result[channel] = thinnest[channel].join(thickest[channel]);
                }
            }
        }
        result
    }
}
