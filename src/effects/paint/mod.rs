//! A picture that paints itself, one colour at a time.
//!
//! ```text
//! picture, palette -> Analysis: runs of one colour -> schedule: the step that paints each texel
//! ```
//!
//! Both are kept from frame to frame. The mask at a time is then one comparison in the shader, so a
//! frame needs no work on the host, and nothing is uploaded to a driver again.

mod analysis;
mod recent;
mod schedule;

use std::sync::Arc;

pub use self::analysis::{Analysis, Run};
use self::recent::Recent;
use self::schedule::{Pace, STEPS_PER_SECOND};
use super::driven::{Driven, Script};
use super::textures;
use crate::material::{Effect, Instance, Kind, Parameter, palette_bytes};
use crate::math::Simd;
use crate::port::*;
use crate::raster::{Draw, TextureSource};
use crate::texture::Texture;
use crate::{Error, Result, Size, memory};

const SCHEDULE: &str = "schedule";
const NUDGE: &str = "nudge";
/// How far off its UV the schedule is read. At half size, every pixel would otherwise fall exactly
/// between texels, where each GPU may pick a different one. No common scale lands on this fraction.
const NUDGE_TEXELS: f64 = 0.07;

pub(super) fn effect() -> impl Effect {
    let port = Port::sprite("paint", shade)
        .with_summary("A picture that paints itself, one colour at a time")
        .with_glsl(include_str!("../../../reference/shaders/paint.frag"));
    Driven::new(port, Painter::default())
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let image = inputs.texture("image", textures::picture);

    let place = inputs.uv() + uniform::<2>(NUDGE);
    let bytes = floor(texture(sampler(SCHEDULE), place).rg() * 255.0 + 0.5);
    let arrival = (bytes.x() + 256.0 * bytes.y()).named("arrival");
    // A time such as 0.7 is a hair under its step in floating point.
    let mask = step(arrival, STEPS_PER_SECOND as f32 * inputs.time() + 0.01).named("mask");
    let texel = texture(image, inputs.uv()).named("texel");
    texel.rgb().extend(texel.a() * mask) * inputs.vertex_color()
}

/// A picture and its palette.
type Subject = (Texture, Vec<[u8; 3]>);

#[derive(Default)]
struct Painter {
    analyses: Recent<Subject, Arc<Analysis>>,
    schedules: Recent<(Subject, Pace), Texture>,
}

impl Script for Painter {
    fn parameters(&self) -> Vec<Parameter> {
        let palette = textures::PICTURE_PALETTE.as_flattened().iter();
        let palette = palette.map(|&byte| f64::from(byte) / 255.0);
        let number =
            |name, default: f64, about| Parameter::new(name, Kind::Numbers, [default]).about(about);
        vec![
            Parameter::new("palette", Kind::Palette, palette).about("The colours of the layers"),
            number("seed", 1.0, "Decides which layers go from right to left"),
            number("delay", 0.0, "Seconds to wait on top of the first one, up to 2"),
            number("base_speed", 8000.0, "The fewest texels that a layer starts in a second"),
            number("fade_speed", 8.0, "The most texels that a run grows by in one step"),
        ]
    }

    fn adjust(&self, instance: &Instance, draw: &mut Draw) -> Result<()> {
        let material = instance.material;
        let TextureSource::Image(picture) = &draw.textures["image"] else {
            let name = &material.name;
            return Err(Error::Invalid(format!(
                "`image` of `{name}` must be a picture, not a pass"
            )));
        };
        let subject = (picture.clone(), palette_bytes(material.value("palette")?));
        let (picture, palette, pace) = (picture.image(), &subject.1, Pace::of(material)?);
        let texels = picture.pixels().len();
        let analyse = || {
            Size::of(picture)?.claim(4)?;
            Analysis::new(picture, palette, Simd::default()).map(Arc::new)
        };
        let schedule = self.schedules.get_or_make((subject.clone(), pace), texels, || {
            let analysis = self.analyses.get_or_make(subject.clone(), texels, analyse)?;
            // The draw list keeps each one, also after `schedules` has let it go.
            memory::claim_another(6 * texels, "a `paint` schedule for each seed and pace")?;
            schedule::texture(&analysis, pace)
        })?;
        let sides = [picture.width(), picture.height()];
        draw.uniforms.set(NUDGE, sides.map(|side| NUDGE_TEXELS / f64::from(side)));
        draw.textures.insert(SCHEDULE.to_owned(), schedule.into());
        Ok(())
    }
}
