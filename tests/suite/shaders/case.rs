//! A random shader with its values and textures, and the ways of spelling it that must draw alike.

use fastrand::Rng;
use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::RgbaImage;
use pixelproof::raster::{Blend, DrawList};
use pixelproof::texture::{Filter, Sampler, Texture, Wrap};
use pixelproof::{Material, Result, Scene, Size};

use super::code::Code;
use super::grammar::{INPUTS, PRELUDE};
use super::writer;

/// How a shader gets its inputs, and so what can be done with them ahead of the pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// Work on them is done once for the draw.
    Uniforms,
    /// They are folded, and unroll loops.
    Constants,
    /// The same, through the preprocessor.
    Macros,
    /// They seem to vary by pixel, and the whole colour seems to decide whether a pixel shows. So
    /// nothing is folded, hoisted or skipped.
    Opaque,
}

impl Spelling {
    pub const ALL: [Self; 4] = [Self::Uniforms, Self::Constants, Self::Macros, Self::Opaque];
}

#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    pub code: Code,
    values: [Vec<f32>; INPUTS.len()],
    textures: [Texture; 2],
    blend: Option<Blend>,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let values = INPUTS.map(|(ty, _, count)| {
            let number = |_| match ty {
                "int" | "uint" => random.u8(..6).into(),
                "bool" => random.u8(..2).into(),
                // These are the numbers that folding treats specially.
                _ if random.u8(..4) == 0 => random.choice([0.0, 1.0, -1.0, 2.0, 0.5]).unwrap(),
                _ => random.f32() * 2.0 - 1.0,
            };
            (0..count).map(number).collect()
        });
        let textures = [None, Some(Filter::Linear)].map(|mipmaps| {
            let mut image = RgbaImage::new(4 << random.u8(..2), random.u32(4..9));
            random.fill(&mut image);
            let wrap = [random.choice([Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]).unwrap(); 2];
            Texture::new(image, Sampler { wrap, mipmaps, ..Sampler::default() }).unwrap()
        });
        let blend = random.bool().then_some(Blend::ALPHA);
        Self { seed, values, textures, blend, code: writer::write(random) }
    }

    pub fn text(&self, spelling: Spelling) -> String {
        let mut text = "#version 300 es\nprecision highp float;\nprecision highp int;\n".to_owned();
        let mut main = String::new();
        for ((ty, name, _), numbers) in INPUTS.iter().zip(&self.values) {
            let numbers: Vec<_> = numbers.iter().map(|number| format!("{number:?}")).collect();
            let value = format!("{ty}({})", numbers.join(", "));
            text += &match spelling {
                Spelling::Uniforms => format!("uniform {ty} {name};\n"),
                Spelling::Constants => format!("const {ty} {name} = {value};\n"),
                Spelling::Macros => format!("#define {name}_ {value}\n#define {name} {name}_\n"),
                Spelling::Opaque => {
                    main += &format!("    {name} = uv.x < -1.0 ? {ty}(7) : {value};\n");
                    format!("{ty} {name};\n")
                }
            };
        }
        main += "    color = paint();\n";
        if spelling == Spelling::Opaque {
            text += "bool is_gone = false;\n#define DISCARD is_gone = true\n";
            main += "    if (is_gone != (uv.x < -1.0 && color == vec4(0.5))) discard;\n";
            main += "    if (uv.x < -1.0) color.a = length(color);\n";
        } else {
            text += "#define DISCARD discard\n";
        }
        format!("{text}{PRELUDE}{}void main() {{\n{main}}}\n", self.code)
    }

    /// A frame of a few groups of lanes, which ends within a vector and within a quad.
    pub fn draw_list(&self, spelling: Spelling) -> Result<DrawList> {
        let file = File { name: "random.frag".into(), text: self.text(spelling) };
        let mut material = Material::new(GlslEffect::bare(&file, &[])?);
        for (name, texture) in ["plain", "mipped"].iter().zip(&self.textures) {
            material.set_texture(name, texture.clone())?;
        }
        let mut list = Scene::of(material)?.with_size(Size::new(23, 13)?).draw_list(0.0)?;
        list.frame.clear = [40, 90, 160, 200];
        let draw = &mut list.frame.draws[0];
        draw.state.blend = self.blend;
        for ((_, name, _), numbers) in INPUTS.iter().zip(&self.values) {
            draw.uniforms.set(name, numbers.iter().copied());
        }
        Ok(list)
    }
}
