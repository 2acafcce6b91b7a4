//! Draws an effect, and holds every pixel against a formula.

use std::collections::HashMap;
use std::sync::Arc;

use approx::assert_abs_diff_eq;
use pixelproof::diagnostic::SourceMap;
use pixelproof::glam::{DVec2, DVec3, DVec4, dvec2};
use pixelproof::glsl::{self, Source};
use pixelproof::image::RgbaImage;
use pixelproof::material::{View, attributes, shapes};
use pixelproof::raster::{Attribute, Draw, Mesh, Pass, TextureSource};
use pixelproof::texture::{Texture, Wrap};
use pixelproof::{Material, Renderer, Size, effects};

/// Neither black nor opaque, so that a wrong alpha shows in every channel.
const BACKGROUND: [u8; 4] = [40, 90, 160, 120];
const VERTEX_COLORS: [[f32; 4]; 2] = [[1.0; 4], [0.9, 0.6, 0.75, 0.8]];
/// In codes: half of one for rounding to a byte, and a little for `f32`.
const TOLERANCE: f64 = 0.6;
/// How far in UV a pixel may be from where the formula is taken. Samples are placed to 1/256 of a
/// texel, which is up to 8e-6 off in a texture of 256, and may be on either side of a hard edge.
const NUDGE: f64 = 2e-5;

/// Odd both ways, so that one pixel lies on the very centre.
pub fn size() -> Size {
    Size::new(75, 51).unwrap()
}

/// An effect with some values set, at one moment.
pub struct Case {
    pub material: Material,
    pub time: f64,
    label: String,
    values: HashMap<String, Vec<f64>>,
    textures: HashMap<String, Texture>,
}

impl Case {
    /// `settings` are `name=value` pairs with spaces between.
    pub fn new(effect: &str, time: f32, settings: &str) -> Self {
        let mut material = effects::by_name(effect).unwrap();
        for (name, value) in pairs(settings) {
            material.set_text(name, value).unwrap();
        }
        let label = format!("{effect} at {time} s with [{settings}]");
        Self::of(material, time.into(), label)
    }

    fn of(material: Material, time: f64, label: String) -> Self {
        let values = material.values().map(|(known, value)| (known.name.clone(), value.to_vec()));
        let textures = material.effect().slots().iter().map(|slot| match material.texture(slot) {
            TextureSource::Image(texture) => (slot.name.clone(), texture),
            TextureSource::Pass(..) => unreachable!("no case has a pass"),
        });
        Self { values: values.collect(), textures: textures.collect(), material, time, label }
    }

    pub fn with_picture(mut self, slot: &str, picture: RgbaImage) -> Self {
        self.material.set_image(slot, picture).unwrap();
        Self::of(self.material, self.time, self.label)
    }

    pub fn picture(&self, slot: &str) -> &RgbaImage {
        self.textures[slot].image()
    }

    /// A value as a user would type it, such as the name of a choice.
    pub fn text(&self, name: &str) -> String {
        self.material.parameter(name).unwrap().format(&self.values[name])
    }

    pub fn number(&self, name: &str) -> f64 {
        self.values[name][0]
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name) == 1.0
    }

    pub fn vec2(&self, name: &str) -> DVec2 {
        DVec2::from_slice(&self.values[name])
    }

    pub fn vec3(&self, name: &str) -> DVec3 {
        DVec3::from_slice(&self.values[name])
    }

    pub fn vec4(&self, name: &str) -> DVec4 {
        DVec4::from_slice(&self.values[name])
    }

    /// A bilinear read of a slot. `noise` repeats and the rest clamp.
    pub fn sample(&self, slot: &str, uv: DVec2) -> DVec4 {
        self.sample_wrapped(slot, uv, if slot == "noise" { Wrap::Repeat } else { Wrap::Clamp })
    }

    pub fn sample_wrapped(&self, slot: &str, uv: DVec2, wrap: Wrap) -> DVec4 {
        let image = self.picture(slot);
        let wrapped = |index: f64, length: u32| {
            let length = f64::from(length);
            let folded = index.rem_euclid(2.0 * length);
            match wrap {
                Wrap::Clamp => index.clamp(0.0, length - 1.0) as u32,
                Wrap::Repeat => index.rem_euclid(length) as u32,
                Wrap::Mirror => folded.min(2.0 * length - 1.0 - folded) as u32,
            }
        };
        let place = uv * dvec2(image.width().into(), image.height().into()) - 0.5;
        let (first, share) = (place.floor(), place - place.floor());
        let texel = |right: f64, down: f64| {
            let x = wrapped(first.x + right, image.width());
            unit(image[(x, wrapped(first.y + down, image.height()))].0)
        };
        let row = |down| texel(0.0, down).lerp(texel(1.0, down), share.x);
        row(0.0).lerp(row(1.0), share.y)
    }

    /// Checks the effect on a quad that fills the frame, with white and with coloured vertices.
    /// `formula` gives the colour at a UV; a discarded pixel is transparent.
    pub fn check(&self, formula: impl Fn(&Self, DVec2) -> DVec4) {
        self.check_within(NUDGE, formula);
    }

    pub fn check_within(&self, nudge: f64, formula: impl Fn(&Self, DVec2) -> DVec4) {
        for color in VERTEX_COLORS {
            let view = View::flat(size(), self.time as f32);
            let draws = self.material.draws(&quad(color), shapes::filling(size()), &view).unwrap();
            let color = DVec4::from(color.map(f64::from));
            self.check_draws(draws, nudge, |uv| formula(self, uv) * color);
        }
    }

    /// `formula` gives the colour at a place in the frame, from (0, 0) to (1, 1). A pixel may have
    /// any value that it takes within `nudge` of the pixel's centre.
    pub fn check_draws(&self, draws: Vec<Draw>, nudge: f64, formula: impl Fn(DVec2) -> DVec4) {
        let (label, frame) = (&self.label, render(draws.clone()));
        assert!(frame.pixels().any(|pixel| pixel.0 != BACKGROUND), "{label} shows nothing");
        let from_glsl = render(draws.into_iter().map(compiled_from_glsl).collect());
        assert!(frame == from_glsl, "{label}: the port and its GLSL draw different bytes");

        let extent = dvec2(frame.width().into(), frame.height().into());
        for (x, y, pixel) in frame.enumerate_pixels() {
            let centre = (dvec2(x.into(), y.into()) + 0.5) / extent;
            let around = [(0.0, 0.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
                .map(|offset| blended(formula(centre + DVec2::from(offset) * nudge)));
            let low = around.into_iter().fold(DVec4::MAX, DVec4::min);
            let high = around.into_iter().fold(DVec4::MIN, DVec4::max);
            let drawn = unit(pixel.0);
            let error = 255.0 * (drawn - drawn.clamp(low, high)).abs().max_element();
            if error > TOLERANCE {
                eprintln!("{label}: ({x}, {y}) is {:?}, not {:.1}", pixel.0, around[0] * 255.0);
            }
            assert_abs_diff_eq!(error, 0.0, epsilon = TOLERANCE);
        }
    }
}

/// Checks that the effect's defaults are these `name=value` pairs.
pub fn check_defaults(effect: &str, defaults: &str) {
    let material = effects::by_name(effect).unwrap();
    for (name, value) in pairs(defaults) {
        let parameter = material.parameter(name).unwrap();
        assert_eq!(parameter.format(&parameter.default), value, "`{name}` of {effect}");
    }
}

fn pairs(settings: &str) -> impl Iterator<Item = (&str, &str)> {
    settings.split_whitespace().map(|pair| pair.split_once('=').unwrap())
}

fn unit(bytes: [u8; 4]) -> DVec4 {
    DVec4::from(bytes.map(f64::from)) / 255.0
}

fn blended(color: DVec4) -> DVec4 {
    assert!(color.is_finite(), "the formula gives {color}");
    let color = color.clamp(DVec4::ZERO, DVec4::ONE);
    color.with_w(1.0) * color.w + unit(BACKGROUND) * (1.0 - color.w)
}

/// The unit quad, with this vertex colour.
pub fn quad(color: [f32; 4]) -> Arc<Mesh> {
    let white = shapes::quad();
    let recolor = |attribute: &Attribute| match attribute.name() {
        attributes::COLOR => Attribute::new(attributes::COLOR, [color; 4]),
        _ => attribute.clone(),
    };
    let attributes = white.attributes().iter().map(recolor).collect();
    Arc::new(Mesh::new(attributes, white.triangles().to_vec()).unwrap())
}

fn render(draws: Vec<Draw>) -> RgbaImage {
    let pass = Pass { clear: BACKGROUND, ..Pass::new(size(), draws) };
    Renderer::default().render(&pass.into()).unwrap()
}

fn compiled_from_glsl(draw: Draw) -> Draw {
    let (text, mut sources) = (draw.shader.glsl().unwrap(), SourceMap::default());
    let files = [sources.add("vert", &text.vertex[..]), sources.add("frag", &text.fragment[..])];
    let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
    let shader = glsl::compile(&sources, &vertex, &fragment);
    Draw { shader: Arc::new(shader.unwrap_or_else(|error| panic!("{error}"))), ..draw }
}
