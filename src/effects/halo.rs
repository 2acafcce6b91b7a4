//! A shock wave: a thin ring that grows as it fades, over and over.

use super::common::{fade_out, hsv, turns};
use super::driven::{Driven, Script};
use crate::Result;
use crate::material::{Effect, Instance};
use crate::port::{Inputs, Port, Vec4, abs, fract, length};
use crate::raster::Draw;

const SECONDS: f64 = 0.2;
const FINAL_SCALE: f64 = 1.2;

pub(super) fn effect() -> impl Effect {
    let port = Port::sprite("halo", shade)
        .with_summary("A thin ring that grows and fades, five times a second")
        .with_ranges(&[("speed", [-2.0, 2.0]), ("width", [0.0, 0.3])])
        .with_glsl(include_str!("../../reference/shaders/halo.frag"));
    Driven::new(port, Growth)
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 0.5, "Turns a second");
    let saturation = inputs.number("saturation", 0.6, "0 is white, 1 is full colour");
    let opacity = inputs.number("opacity", 1.0, "Alpha as it starts to grow");
    let radius = inputs.number("radius", 0.76, "The brightest radius; 1 is the sprite's edge");
    let width = inputs.number("width", 0.07, "How far it reaches on each side of that radius");

    let d = (inputs.uv() - 0.5).named("d");
    let hue = fract(turns(d) + speed * inputs.time()).named("hue");
    let band = fade_out(width, width, abs(2.0 * length(d) - radius)).named("band");
    hsv(hue, saturation, 1.0.into()).named("rgb").extend(band * opacity) * inputs.vertex_color()
}

struct Growth;

/// How far through the loop it is, from 0 to 1.
fn progress(time: f64) -> f64 {
    (time / SECONDS).rem_euclid(1.0)
}

impl Script for Growth {
    const SCALE: Option<fn(f64) -> f64> = Some(|time| FINAL_SCALE * progress(time));

    fn adjust(&self, instance: &Instance, draw: &mut Draw) -> Result<()> {
        let opacity = instance.material.value("opacity")?[0];
        draw.uniforms.set("opacity", [opacity * (1.0 - progress(instance.view.time.into()))]);
        Ok(())
    }
}
