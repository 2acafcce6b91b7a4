//! Writes an effect in Rust, draws it, and shows that the oracle can tell when it is drawn wrongly.
//!
//! `cargo run --release --example own_effect` leaves `radar.png` in the current folder.

use std::f32::consts::TAU;

use pixelproof::oracle::Oracle;
use pixelproof::port::*;
use pixelproof::{Material, Renderer, Result, Scene, files};

/// A radar screen: range rings, and a beam whose trail fades behind it.
fn radar(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 0.25, "Turns a second");
    let rings = inputs.number("rings", 4.0, "How many range rings");
    let glow = inputs.color("glow", [0.2, 1.0, 0.45, 1.0], "The colour of the phosphor");

    // None of this computes a pixel yet: it records a program, which then runs on SIMD lanes.
    let p = inputs.uv() * 2.0 - 1.0;
    let radius = (length(p) / 0.9).named("radius");
    let bearing = atan(p.y(), p.x()) / TAU;
    let trail = pow(fract(bearing - speed * inputs.time()), 6.0).named("trail");
    let ring = smoothstep(0.46, 0.5, abs(fract(radius * rings) - 0.5));
    let screen = 1.0 - smoothstep(1.01, 1.02, radius);
    (glow.rgb() * (0.08 + 0.5 * ring + 0.8 * trail)).extend(screen)
}

fn main() -> Result<()> {
    let mut material = Material::new(Port::sprite("radar", radar));
    material.set("rings", [5.0])?;
    let scene = Scene::of(material)?;

    let mut renderer = Renderer::default();
    files::write_frame("radar.png", &renderer.render(&scene.draw_list(3.5)?)?)?;
    println!("wrote radar.png");

    for time in [3.5, 3.51] {
        let frame = renderer.render(&scene.draw_list(time)?)?;
        let judgement = Oracle::default().judge(&scene.draw_list(3.5)?, &frame.into())?;
        println!("the frame at t = {time}, judged as t = 3.5: {}", judgement.verdict);
    }
    Ok(())
}
