//! An animated trading card: a distorted base picture under up to three moving layers.
//!
//! Every choice is made while the shader is recorded, so what is off leaves no trace in it.

use super::common::turned;
use super::driven::{Driven, Script};
use super::textures;
use crate::Result;
use crate::material::{Effect, Instance};
use crate::port::*;
use crate::raster::{Draw, TextureSource};
use crate::texture::{ColorSpace, Filter, Sampler, Texture, Wrap};

/// Declares a choice's options in the order that `card.frag` numbers them.
macro_rules! options {
    ($($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        enum $type { $($variant),* }

        impl $type {
            fn choose(self, inputs: &mut Inputs, name: &str, about: &str) -> Self {
                [$(Self::$variant),*][inputs.choice(name, &[$($name),*], self as usize, about)]
            }
        }
    )*};
}

options! {
    /// A channel of the mask.
    Channel { Red "red", Green "green", Blue "blue", Alpha "alpha" }
    /// What happens to a layer's UV, in order.
    Path { Move "move", Turn "turn", MoveTurn "move_turn", TurnMove "turn_move" }
    /// How a layer joins what is below it.
    Mode { Blend "blend", Add "add" }
}

/// The options for a layer's wrap mode. The first leaves the texture's own.
const WRAPS: [(&str, Option<Wrap>); 4] = [
    ("texture", None),
    ("clamp", Some(Wrap::Clamp)),
    ("repeat", Some(Wrap::Repeat)),
    ("mirror", Some(Wrap::Mirror)),
];

/// The defaults of a layer.
struct Layer {
    name: &'static str,
    image: fn() -> Texture,
    follows_motion: bool,
    path: Path,
    velocity: [f32; 2],
    anchor: [f32; 2],
    angle: f32,
    speed: f32,
    tint: [f32; 4],
    channel: Channel,
    mode: Mode,
}

const LAYERS: [Layer; 3] = [
    Layer {
        name: "layer1",
        image: textures::flames,
        follows_motion: true,
        path: Path::Move,
        velocity: [0.0, 0.45],
        anchor: [0.5, 0.5],
        angle: 0.0,
        speed: 0.0,
        tint: [1.0; 4],
        channel: Channel::Red,
        mode: Mode::Add,
    },
    Layer {
        name: "layer2",
        image: textures::rays,
        follows_motion: false,
        path: Path::MoveTurn,
        velocity: [0.0, 0.0],
        anchor: [0.5, 0.5],
        angle: 0.0,
        speed: 0.3,
        tint: [1.0, 0.72, 0.35, 0.4],
        channel: Channel::Green,
        mode: Mode::Blend,
    },
    Layer {
        name: "layer3",
        image: textures::gleam,
        follows_motion: false,
        path: Path::TurnMove,
        velocity: [-0.35, 0.0],
        anchor: [0.5, 0.5],
        angle: -0.7,
        speed: 0.0,
        tint: [0.7, 0.65, 0.5, 1.0],
        channel: Channel::Blue,
        mode: Mode::Add,
    },
];

pub(super) fn effect() -> impl Effect {
    let port = Port::sprite("card", shade)
        .with_summary("A trading card with heat haze and three animated layers")
        .with_ranges(&[("velocity", [-1.0, 1.0]), ("angle", [-3.2, 3.2]), ("speed", [-2.0, 2.0])])
        .with_dependents("distortion", &["velocity", "strength", "channel", "layer1_distorted"])
        .with_glsl(include_str!("../../reference/shaders/card.frag"));
    Driven::new(port, Samplers)
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let distorts = inputs.switch_on("distortion", "Let noise push the base picture about");
    let velocity = inputs.vector("velocity", [0.05, 0.35], "The noise's drift, in UV a second");
    let strength = inputs.number("strength", 3.0, "The furthest push, in 200ths of the card");
    let channel = Channel::Red.choose(inputs, "channel", "The mask channel that allows the push");
    let passes_on = inputs.switch_on("layer1_distorted", "Push the first layer about as well");
    let image = inputs.texture("image", textures::card);
    let mask = inputs.texture("mask", textures::card_mask);
    let noise = inputs.texture("noise", textures::noise);
    let motion = inputs.texture("motion", textures::card_motion);

    let uv = inputs.uv();
    let masks = texture(mask, uv).named("masks");
    let mut distorted = uv;
    if distorts {
        let wave = 2.0 * texture(noise, uv + velocity * inputs.time()).rg() - 1.0;
        let reach = 0.005 * strength * masks.component(channel as usize);
        distorted = (uv + wave * reach).named("distorted");
    }
    let base = texture(image, distorted).named("base");
    let mut rgb = base.rgb();
    for (layer, uv) in LAYERS.iter().zip([if passes_on { distorted } else { uv }, uv, uv]) {
        rgb = layer.over(rgb, inputs, uv, masks, motion);
    }
    rgb.extend(base.a()) * inputs.vertex_color()
}

impl Layer {
    /// The full name of one of this layer's parameters, slots or steps.
    fn own(&self, part: &str) -> String {
        format!("{}_{part}", self.name)
    }

    /// Declares the layer's parameters, and joins it to `below` if it is on.
    fn over(
        &self,
        below: Vec3,
        inputs: &mut Inputs,
        mut uv: Vec2,
        masks: Vec4,
        motion: Sampler2D,
    ) -> Vec3 {
        let is_on = inputs.switch_on(self.name, "Draw this layer");
        let switch = if self.follows_motion { Inputs::switch_on } else { Inputs::switch };
        let follows_motion = switch(inputs, &self.own("motion"), "Look its UV up in `motion`");
        let path = self.path.choose(inputs, &self.own("path"), "What happens to its UV, in order");
        let velocity = inputs.vector(&self.own("velocity"), self.velocity, "UV a second");
        let anchor = inputs.vector(&self.own("anchor"), self.anchor, "The UV that it turns about");
        let angle = inputs.number(&self.own("angle"), self.angle, "Radians, counter-clockwise");
        let speed = inputs.number(&self.own("speed"), self.speed, "Radians a second");
        inputs.choice(&self.own("wrap"), &WRAPS.map(|(name, _)| name), 0, "Its wrap mode");
        let tint = inputs.color(&self.own("tint"), self.tint, "What it is multiplied by");
        let channel = self.channel.choose(inputs, &self.own("channel"), "Its channel of the mask");
        let mode = self.mode.choose(inputs, &self.own("mode"), "How it joins what is below");
        let image = inputs.texture(&self.own("image"), self.image);
        if !is_on {
            return below;
        }

        if follows_motion {
            uv = texture(motion, uv).rg();
        }
        let moved = |uv: Vec2| uv + velocity * inputs.time();
        let spun = |uv: Vec2| anchor + turned(uv - anchor, angle + speed * inputs.time());
        let source = match path {
            Path::Move => moved(uv),
            Path::Turn => spun(uv),
            Path::MoveTurn => spun(moved(uv)),
            Path::TurnMove => moved(spun(uv)),
        };
        let layer = (texture(image, source.named(&self.own("source"))) * tint).named(self.name);
        let share = masks.component(channel as usize);
        match mode {
            Mode::Blend => mix(below, layer.rgb(), layer.a() * share),
            Mode::Add => below + layer.rgb() * share,
        }
    }
}

/// Sets what a shader cannot: how the layers wrap, and that `motion` is read as plain numbers.
struct Samplers;

impl Script for Samplers {
    fn adjust(&self, instance: &Instance, draw: &mut Draw) -> Result<()> {
        for layer in &LAYERS {
            if let (_, Some(wrap)) = WRAPS[instance.material.value(&layer.own("wrap"))?[0] as usize]
            {
                resample(draw, &layer.own("image"), |old| Sampler { wrap: [wrap; 2], ..old });
            }
        }
        resample(draw, "motion", |old| {
            Sampler { color_space: ColorSpace::Linear, ..old }.filtered(Filter::Linear)
        });
        Ok(())
    }
}

fn resample(draw: &mut Draw, slot: &str, change: impl Fn(Sampler) -> Sampler) {
    match draw.textures.get_mut(slot) {
        Some(TextureSource::Image(texture)) => {
            *texture = texture.with_sampler(change(texture.sampler()));
        }
        Some(TextureSource::Pass(_, sampler)) => *sampler = change(*sampler),
        None => {}
    }
}
