//! Mistakes made while drawing: a wrong state, upload, sampler or offset. Each is a changed draw list.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use image::RgbaImage;

use super::CauseKind::{self, *};
use super::picture::{GAMMA, TOO_BRIGHT, TOO_DARK};
use super::spots::Spots;
use super::{Cause, DIRECTIONS, heading};
use crate::program::{Builder, Op, Shader, Value, built_in};
use crate::raster::{Draw, DrawList, Factor, TextureSource};
use crate::texture::{self, ColorSpace, Sampler, Texture};
use crate::{Result, parallel};

/// With more slots than this, the rest are suspected only all together.
const MOST_SLOTS: usize = 8;

type Resampling = fn(Sampler) -> Sampler;

/// At most one cause of each kind.
pub(super) fn causes(spots: &mut Spots) -> Vec<Cause> {
    let list = &spots.inquiry.list.clone().with_precision(spots.inquiry.tolerance.precision());
    let mut lineup = Lineup { spots, list, causes: Vec::new() };
    let slots: BTreeSet<_> = draws(list)
        .flat_map(|draw| draw.textures.keys().filter(|name| draw.shader.reads_texture(name)))
        .collect();
    for slot in slots.iter().take(MOST_SLOTS) {
        lineup.textures(Some(slot));
    }
    if slots.len() > 1 {
        lineup.textures(None);
    }
    lineup.colors();
    // A wrong sampler on a smooth picture can be within a small shift of the right one.
    if lineup.causes.is_empty() {
        lineup.shifts(!slots.is_empty());
    }
    lineup.causes
}

struct Lineup<'a, 'b> {
    spots: &'a mut Spots<'b>,
    list: &'a DrawList,
    causes: Vec<Cause>,
}

impl<'a> Lineup<'a, '_> {
    fn suspect(&mut self, kind: CauseKind, message: &str, wrong: &dyn Fn() -> Result<DrawList>) {
        // What a shift brings in at the edge of the frame is anyone's guess.
        let margin = u32::from(kind == Shifted);
        if self.causes.iter().all(|cause| cause.kind != kind)
            && wrong().is_ok_and(|list| self.spots.explains(&list, margin))
        {
            self.causes.push(Cause::new(kind, message));
        }
    }

    /// Suspects one slot, or all of them.
    fn textures(&mut self, slot: Option<&str>) {
        use texture::Filter::{Linear, Nearest};
        use texture::Wrap::{Clamp, Mirror, Repeat};
        let list = self.list;
        let subject = slot.map_or("every texture".to_owned(), |slot| format!("texture `{slot}`"));

        let samplers: [(_, _, Resampling); 9] = [
            (Filter, "has nearest filtering in place of linear", |own| own.filtered(Nearest)),
            (Filter, "has linear filtering in place of nearest", |own| own.filtered(Linear)),
            (Filter, "has no mipmaps", |own| Sampler { mipmaps: None, ..own }),
            (Filter, "has mipmaps", |own| Sampler { mipmaps: Some(Linear), ..own }),
            (Wrap, "has the wrong wrap mode: clamp", |own| Sampler { wrap: [Clamp; 2], ..own }),
            (Wrap, "has the wrong wrap mode: repeat", |own| Sampler { wrap: [Repeat; 2], ..own }),
            (Wrap, "has the wrong wrap mode: mirror", |own| Sampler { wrap: [Mirror; 2], ..own }),
            (Srgb, "was not decoded from sRGB", |own| in_space(own, ColorSpace::Linear)),
            (Srgb, "was decoded from sRGB, but is linear", |own| in_space(own, ColorSpace::Srgb)),
        ];
        for (kind, fault, change) in samplers {
            self.suspect(kind, &format!("{subject} {fault}"), &|| {
                with_textures(list, slot, &|source| {
                    Ok(match source {
                        TextureSource::Image(own) => own.with_sampler(change(own.sampler())).into(),
                        &TextureSource::Pass(index, own) => TextureSource::Pass(index, change(own)),
                    })
                })
            });
        }

        let uploads: [(_, _, fn(&mut RgbaImage)); 3] = [
            (UpsideDown, "is upside down", parallel::flip),
            (RedBlueSwapped, "has red and blue swapped", |image| {
                image.pixels_mut().for_each(|texel| texel.0.swap(0, 2));
            }),
            (PremultipliedAlpha, "has premultiplied alpha, but is used as straight", premultiply),
        ];
        for (kind, fault, change) in uploads {
            self.suspect(kind, &format!("{subject} {fault}"), &|| {
                with_textures(list, slot, &|source| {
                    let TextureSource::Image(own) = source else { return Ok(source.clone()) };
                    let mut image = own.image().clone();
                    change(&mut image);
                    Ok(Texture::new(image, own.sampler())?.into())
                })
            });
        }
    }

    fn colors(&mut self) {
        let list = self.list;
        let (space, message) = match list.frame.color_space {
            ColorSpace::Linear => (ColorSpace::Srgb, "the target encodes sRGB, and should not"),
            ColorSpace::Srgb => (ColorSpace::Linear, "the target's sRGB encoding is missing"),
        };
        self.suspect(Srgb, message, &|| {
            let mut list = list.clone();
            list.frame.color_space = space;
            Ok(list)
        });
        for (message, power) in [(TOO_BRIGHT, 1.0 / GAMMA), (TOO_DARK, GAMMA)] {
            self.recolored(Srgb, message, &|builder, color| {
                let [zero, power] = [0.0, power].map(|constant| builder.float(constant));
                for channel in &mut color[..3] {
                    let positive = builder.apply(Op::Max, &[*channel, zero]);
                    *channel = builder.apply(Op::Pow, &[positive, power]);
                }
            });
        }
        let message = "the shader's red and blue are swapped";
        self.recolored(RedBlueSwapped, message, &|_, color| color.swap(0, 2));

        let doubled = "colours with premultiplied alpha were blended as straight";
        for (from, to, message) in [
            (Factor::SrcAlpha, Factor::One, "straight alpha was blended as premultiplied"),
            (Factor::One, Factor::SrcAlpha, doubled),
        ] {
            self.suspect(PremultipliedAlpha, message, &|| {
                let mut list = list.clone();
                let blends =
                    list.frame.draws.iter_mut().filter_map(|draw| draw.state.blend.as_mut());
                blends
                    .filter(|blend| blend.color.source == from)
                    .for_each(|blend| blend.color.source = to);
                Ok(list)
            });
        }
        self.recolored(PremultipliedAlpha, doubled, &|builder, color| {
            (0..3).for_each(|c| color[c] = builder.apply(Op::Mul, &[color[c], color[3]]));
        });
    }

    fn recolored(
        &mut self,
        kind: CauseKind,
        message: &str,
        change: &dyn Fn(&mut Builder, &mut [Value]),
    ) {
        let list = self.list;
        self.suspect(kind, message, &|| {
            with_shaders(list, &|own| {
                let fragment = own.fragment().with_output(built_in::FRAG_COLOR, change);
                Shader::link(own.vertex().clone(), fragment)
            })
        });
    }

    fn shifts(&mut self, has_textures: bool) {
        let (list, size) = (self.list, self.list.frame.size);
        for (length, amount) in [(0.5, "half a"), (1.0, "a whole")] {
            let steps = DIRECTIONS.map(|way| (way, way.map(|step| step as f32 * length)));
            for (_, texels @ [u, v]) in steps.into_iter().filter(|_| has_textures) {
                let message = format!("samples are shifted by {amount} texel: u {u:+}, v {v:+}");
                self.suspect(Shifted, &message, &|| {
                    with_shaders(list, &|own| {
                        Shader::link(
                            own.vertex().clone(),
                            own.fragment().with_samples_moved(texels),
                        )
                    })
                });
            }
            for (way, [right, down]) in steps {
                let in_clip_space = [right / size.width() as f32, -down / size.height() as f32];
                let slide = |builder: &mut Builder, position: &mut [Value]| {
                    for axis in 0..2 {
                        let by = builder.float(2.0 * in_clip_space[axis]);
                        position[axis] =
                            builder.apply(Op::MulAdd, &[position[3], by, position[axis]]);
                    }
                };
                let message = format!("the picture is shifted {} by {amount} pixel", heading(way));
                self.suspect(Shifted, &message, &|| {
                    with_shaders(list, &|own| {
                        Shader::link(
                            own.vertex().with_output(built_in::POSITION, &slide),
                            own.fragment().with_input_moved(built_in::FRAG_COORD, [-right, down]),
                        )
                    })
                });
            }
        }
    }
}

fn draws(list: &DrawList) -> impl Iterator<Item = &Draw> {
    list.passes().flat_map(|pass| &pass.draws)
}

fn in_space(sampler: Sampler, color_space: ColorSpace) -> Sampler {
    Sampler { color_space, ..sampler }
}

fn premultiply(image: &mut RgbaImage) {
    for texel in image.pixels_mut() {
        let alpha = u32::from(texel[3]);
        (0..3).for_each(|c| texel[c] = ((u32::from(texel[c]) * alpha + 127) / 255) as u8);
    }
}

/// `list` with what fills one `slot`, or all of them, changed in every pass.
fn with_textures(
    list: &DrawList,
    slot: Option<&str>,
    change: &dyn Fn(&TextureSource) -> Result<TextureSource>,
) -> Result<DrawList> {
    let (mut list, mut changed) = (list.clone(), HashMap::new());
    let passes = list.offscreen.iter_mut().chain([&mut list.frame]);
    for (name, source) in
        passes.flat_map(|pass| &mut pass.draws).flat_map(|draw| &mut draw.textures)
    {
        if slot.is_none_or(|slot| slot == name) {
            if !changed.contains_key(source) {
                changed.insert(source.clone(), change(source)?);
            }
            *source = changed[source].clone();
        }
    }
    Ok(list)
}

/// `list` with the shaders of its last pass changed.
fn with_shaders(list: &DrawList, change: &dyn Fn(&Shader) -> Result<Shader>) -> Result<DrawList> {
    let (mut wrong, mut changed) = (list.clone(), HashMap::new());
    for (draw, own) in wrong.frame.draws.iter_mut().zip(&list.frame.draws) {
        let key = Arc::as_ptr(&own.shader);
        if let Entry::Vacant(entry) = changed.entry(key) {
            entry.insert(Arc::new(change(&own.shader)?.never_halved()));
        }
        draw.shader = Arc::clone(&changed[&key]);
    }
    Ok(wrong)
}
