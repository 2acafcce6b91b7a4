//! Bit-stable stand-ins for the transcendental methods of `f32`.
//!
//! They are the functions that shaders use. Call them in anything that reaches a pixel, such as a
//! camera, an easing curve or a generated texture: the standard library's differ between systems.

use super::functions;
use super::lanes::Scalar;

macro_rules! on_one_lane {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*);)*) => {$(
        $(#[$doc])*
        pub fn $name($($argument: f32),*) -> f32 {
            functions::$name($(Scalar($argument)),*).0
        }
    )*};
}

on_one_lane! {
    /// The sine, within 3e-7 for angles up to ±10,000.
    sin(radians);
    /// The cosine, within 3e-7 for angles up to ±10,000.
    cos(radians);
    /// The angle of (x, y) in [-π, π], within 4e-7. The origin gives 0.
    atan2(y, x);
    /// The arc sine, within 4e-7.
    asin(x);
    /// The arc cosine, within 4e-7.
    acos(x);
    /// 2 to the power `x`, within 3e-7 of the result.
    exp2(x);
    /// The base-2 logarithm, within 3e-7 of the result.
    log2(x);
    /// `base` to the power `exponent`. A negative base gives NaN.
    pow(base, exponent);
    /// GLSL's `fract`, which subtracts the floor; `f32::fract` truncates.
    fract(x);
    /// GLSL's `mix`.
    mix(from, to, t);
    /// GLSL's `smoothstep`.
    smoothstep(from, to, x);
    /// Decodes an sRGB value in [0, 1].
    srgb_to_linear(stored);
    /// Encodes light in [0, 1] as sRGB.
    linear_to_srgb(light);
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "f64 is the independent reference")]
mod tests {
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    use super::*;

    fn sweep(low: f32, high: f32) -> impl Iterator<Item = (f32, f64)> {
        let mut random = fastrand::Rng::with_seed(1);
        let inner = (0..50_000).map(move |_| low + (high - low) * random.f32());
        inner.chain([low, high]).map(|x| (x, f64::from(x)))
    }

    #[test]
    fn angles_keep_their_documented_error() {
        for (x, wide) in sweep(-7.0, 7.0).chain(sweep(-1e4, 1e4)) {
            assert_abs_diff_eq!(f64::from(sin(x)), wide.sin(), epsilon = 3e-7);
            assert_abs_diff_eq!(f64::from(cos(x)), wide.cos(), epsilon = 3e-7);
            let (y, x) = (sin(x) * 3.0, cos(x) * 3.0);
            let angle = f64::from(y).atan2(f64::from(x));
            assert_abs_diff_eq!(f64::from(atan2(y, x)), angle, epsilon = 4e-7);
        }
        for (x, wide) in sweep(-1.0, 1.0) {
            assert_abs_diff_eq!(f64::from(asin(x)), wide.asin(), epsilon = 4e-7);
            assert_abs_diff_eq!(f64::from(acos(x)), wide.acos(), epsilon = 4e-7);
        }
    }

    #[test]
    fn powers_keep_their_documented_error() {
        for (x, wide) in sweep(-120.0, 120.0).chain(sweep(-1.0, 1.0)) {
            let power = exp2(x);
            assert_relative_eq!(f64::from(power), wide.exp2(), epsilon = 0.0, max_relative = 3e-7);
            let logarithm = f64::from(power).log2();
            assert_relative_eq!(f64::from(log2(power)), logarithm, max_relative = 3e-7);
        }
    }

    #[test]
    fn familiar_values_are_exact() {
        assert_eq!([sin(0.0), cos(0.0), atan2(0.0, 0.0), acos(1.0)], [0.0, 1.0, 0.0, 0.0]);
        assert_eq!(
            [exp2(10.0), log2(0.125), pow(1.0, 7.7), pow(0.0, 0.2)],
            [1024.0, -3.0, 1.0, 0.0]
        );
        assert_eq!([exp2(200.0), exp2(-200.0), log2(0.0)], [f32::INFINITY, 0.0, f32::NEG_INFINITY]);
        assert!(pow(-1.0, 0.5).is_nan() && log2(f32::NAN).is_nan() && asin(1.5).is_nan());
    }

    #[test]
    fn the_srgb_curves_are_within_a_hundredth_of_a_code() {
        let encode = |light: f32| match f64::from(light) {
            dark if dark <= 0.003_130_8 => dark * 12.92,
            light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        };
        for (x, wide) in sweep(0.0, 1.0) {
            assert_abs_diff_eq!(f64::from(linear_to_srgb(x)), encode(x), epsilon = 0.002 / 255.0);
            assert_abs_diff_eq!(encode(srgb_to_linear(x)), wide, epsilon = 0.004 / 255.0);
        }
        assert_eq!([srgb_to_linear(1.0), linear_to_srgb(1.0)], [1.0; 2]);
    }
}
