//! Lists the changes in version 2 of the rendering rules, and the inputs that each can affect.
//!
//! A golden from version 1 may differ because of the rules only if one of these applies. Each test
//! is a necessary condition, and errs towards applying.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::store::has_extension;
use crate::glsl::lexer::{self, TokenKind};
use crate::material::TextureConvention;
use crate::program::{Expression, PrecisionMode};
use crate::raster::{Compare, Draw, DrawList, Samples, TextureSource};
use crate::scene::{Figure, Mask, mesh};
use crate::watch::Watch;
use crate::{Scene, cocos, files};

/// A description, and a test of whether the change can affect an input.
type RuleChange = (&'static str, fn(&Input) -> bool);

const CHANGES_IN_VERSION_2: &[RuleChange] = &[
    ("Shadertoy channels are flipped, repeat and have mipmaps", |input| {
        input.samples_texture_as(TextureConvention::Shadertoy)
            || input.reads_uniform("iChannelResolution")
    }),
    ("Shadertoy's `HW_PERFORMANCE` is 1 and its `iSampleRate` is 44100", |input| {
        input.has_identifier("HW_PERFORMANCE") || input.reads_uniform("iSampleRate")
    }),
    ("glslCanvas's UVs, textures, uniforms and macro follow its conventions", |input| {
        let is_texture_size = |name: &str| {
            name.strip_suffix("Resolution")
                .is_some_and(|sampler| input.has_identifier(sampler) && sampler != "i")
        };
        input.samples_texture_as(TextureConvention::GlslCanvas)
            || input.reads_uniform("u_delta")
            || input.has_identifier("PLATFORM_WEBGL")
            || input.has_identifier("v_texcoord")
                && input.has_figure_matching(|figure| {
                    figure
                        .look
                        .material
                        .effect()
                        .slots()
                        .iter()
                        .all(|slot| slot.convention.is_some())
                })
            || input.has_draw_matching(|draw| {
                draw.uniforms
                    .iter()
                    .any(|(name, _)| is_texture_size(name) && draw.shader.reads_uniform(name))
            })
    }),
    ("Cocos render states and the order of passes follow the engine", |input| {
        input.has_draw_matching(is_cocos) && has_changed_cocos_state(input)
    }),
    ("Cocos's built-in uniforms, switches and chunks follow the engine", |input| {
        input.has_draw_matching(is_cocos) && has_changed_cocos_input(input)
    }),
    (
        "Cocos samplers follow the engine, and 2.x clamps a size that is not a power of two",
        |input| input.has_draw_matching(is_cocos) && has_changed_cocos_sampler(input),
    ),
    ("texel offsets count texels of the mipmap level that is read", |input| {
        input.has_draw_matching(has_offset_into_mipmaps)
    }),
    ("`centroid` takes effect under MSAA", |input| {
        let passes = input.list.passes().filter(|pass| pass.samples != Samples::One);
        passes.flat_map(|pass| &pass.draws).any(|draw| !draw.shader.centroid_indices.is_empty())
    }),
    ("`u_normal_matrix` is supplied as a `mat3` too, and to sprites", |input| {
        input.has_draw_matching(|draw| {
            draw.shader.reads_uniform("u_normal_matrix")
                && (draw.uniforms.get("u_normal_matrix").len() == 9
                    || !draw.shader.vertex_needs("a_normal"))
        })
    }),
    ("a material's stencil writes cannot break a mask", |input| {
        input.has_figure_matching(|figure| figure.mask.is_some_and(|mask| mask != Mask::Scissor))
            && input
                .has_figure_matching(|figure| matches!(figure.look.state.stencil, Some(Some(_))))
    }),
    ("concave OBJ faces, continued lines and partial vertex colors are read correctly", |input| {
        input.has_file_matching(&["obj"], mesh::has_irregular_obj_data)
    }),
    ("an image's EXIF orientation is applied", |input| {
        input.has_file_matching(&["jpg", "jpeg", "png", "webp"], files::has_exif_orientation)
    }),
    ("`__LINE__` follows `#line` and macro calls as GLSL ES specifies", |input| {
        input.has_identifier("__LINE__")
    }),
    ("`declared` and `mediump` precision round on each store, and give `int` 16 bits", |input| {
        input.scene.precision != PrecisionMode::Highp
    }),
];

/// Returns a description of each change since version 1 that can affect the frame of `list`.
/// `input_files` are those that `scene` was read from, if they are known.
pub(super) fn list_applicable_changes(
    scene: &Scene,
    list: &DrawList,
    input_files: &Watch,
) -> Vec<&'static str> {
    // One draw for each shader, since a pass may have thousands with the same.
    let mut shaders = HashSet::new();
    let draws = list.passes().flat_map(|pass| &pass.draws);
    let distinct = draws.filter(|draw| shaders.insert(Arc::as_ptr(&draw.shader)));
    let files: HashSet<_> =
        distinct.flat_map(|draw| draw.shader.fragment().sources().iterate_files()).collect();
    let (identifiers, data_words) = Default::default();
    let mut input = Input { scene, list, input_files, identifiers, data_words };
    // Generated files have names such as `<a>`.
    for (name, text) in files.into_iter().filter(|(name, _)| !name.starts_with('<')) {
        input.add_source(name.as_ref(), text);
    }
    let applicable = CHANGES_IN_VERSION_2.iter().filter(|(_, applies)| applies(&input));
    applicable.map(|&(description, _)| description).collect()
}

struct Input<'a> {
    scene: &'a Scene,
    list: &'a DrawList,
    input_files: &'a Watch,
    /// Those of the users' GLSL, outside comments.
    identifiers: HashSet<String>,
    /// The keys and values of Cocos YAML and materials, in order.
    data_words: Vec<String>,
}

impl Input<'_> {
    fn add_source(&mut self, path: &Path, text: &str) {
        if has_extension(path, &["mtl"]) {
            self.data_words.extend(split_words(text));
        } else if has_extension(path, &["effect"]) {
            let (yaml, programs) = cocos::split_effect_blocks(text);
            self.data_words.extend(yaml.lines().map(strip_yaml_comment).flat_map(split_words));
            self.identifiers.extend(programs.iter().flat_map(|code| list_identifiers(code)));
        } else {
            self.identifiers.extend(list_identifiers(text));
        }
    }

    fn has_identifier(&self, identifier: &str) -> bool {
        self.identifiers.contains(identifier)
    }

    fn has_data_word(&self, word: &str) -> bool {
        self.data_words.iter().any(|other| other == word)
    }

    fn has_draw_matching(&self, predicate: impl Fn(&Draw) -> bool) -> bool {
        self.list.passes().flat_map(|pass| &pass.draws).any(predicate)
    }

    fn reads_uniform(&self, name: &str) -> bool {
        self.has_draw_matching(|draw| draw.shader.reads_uniform(name))
    }

    fn has_figure_matching(&self, predicate: impl Fn(&Figure) -> bool) -> bool {
        let canvases = self.scene.offscreen.iter().chain([&self.scene.frame]);
        canvases
            .flat_map(|canvas| canvas.nodes())
            .filter_map(|node| node.figure.as_ref())
            .any(predicate)
    }

    fn has_file_matching(&self, extensions: &[&str], predicate: fn(&Path) -> bool) -> bool {
        let mut paths = self.input_files.iterate_paths();
        paths.any(|path| has_extension(path, extensions) && predicate(path))
    }

    fn samples_texture_as(&self, convention: TextureConvention) -> bool {
        self.has_figure_matching(|figure| {
            let material = &figure.look.material;
            // Only a slot that the shader reads has a placeholder.
            let mut slots = material.effect().slots().iter().filter(|slot| slot.is_placeholder);
            slots.any(|slot| slot.convention == Some(convention))
        })
    }
}

fn list_identifiers(code: &str) -> Vec<String> {
    lexer::scan(code, |tokens| {
        let identifiers = tokens.iter().filter(|token| token.kind == TokenKind::Word);
        identifiers.map(|token| token.text.to_owned()).collect()
    })
}

fn split_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(str::to_owned)
}

/// Keeps a line whose `#` may be in a quoted string.
fn strip_yaml_comment(line: &str) -> &str {
    let content = line.split_once('#').map(|(content, _)| content);
    content.filter(|content| !content.contains(['"', '\''])).unwrap_or(line)
}

fn has_offset_into_mipmaps(draw: &Draw) -> bool {
    [draw.shader.vertex(), draw.shader.fragment()].into_iter().any(|program| {
        program.values().any(|value| {
            let Expression::Sample(sample) = program.expression(value) else { return false };
            let texture = draw.textures.get(&program.textures()[sample.texture]);
            sample.options.texel_offset != [0; 2]
                && texture.is_some_and(|texture| texture.sampler().mipmaps.is_some())
        })
    })
}

fn is_cocos(draw: &Draw) -> bool {
    let mut files = draw.shader.fragment().sources().iterate_files();
    files.any(|(name, _)| has_extension(name.as_ref(), &["effect"]))
}

fn has_changed_cocos_state(input: &Input) -> bool {
    const KEYS: &str = "blendColor blendColorMask isFrontFaceCCW priority propertyIndex stage";
    let is_state = |word: &String| {
        KEYS.split(' ').any(|key| key == word)
            || word.starts_with("stencil")
            || word.contains("constant_")
    };
    // OpenGL's comparisons, blend factors, faces and blend equations.
    let is_gl_enum = |[key, value]: &[String; 2]| {
        ["blend", "cullMode", "depthFunc"].iter().any(|prefix| key.starts_with(prefix))
            && matches!(
                value.parse(),
                Ok(0x200..=0x207 | 0x300..=0x308 | 0x404..=0x405 | 0x8001..=0x800b)
            )
    };
    let is_second_pass = |[first, second]: &[Draw; 2]| {
        first.material == second.material && !Arc::ptr_eq(&first.shader, &second.shader)
    };
    input.data_words.iter().any(is_state)
        || input.data_words.array_windows().any(is_gl_enum)
        || input.has_draw_matching(|draw| {
            draw.state.depth.is_some_and(|depth| depth.compare == Compare::Always)
        })
        || input.list.passes().any(|pass| pass.draws.array_windows().any(is_second_pass))
}

fn has_changed_cocos_input(input: &Input) -> bool {
    const UNIFORMS: &str = "cc_ambientGround cc_ambientSky cc_exposure cc_fogAdd cc_fogBase \
        cc_fogColor cc_mainLitDir cc_nearFar cc_surfaceTransform";
    const UNSET_IN_2: &str = "cc_matProjInv cc_matViewProjInv cc_screenScale cc_screenSize";
    const SWITCH_PREFIXES: &str = "CC_DEVICE_ CC_EFFECT_ CC_USE_ATTRIBUTE_ CC_USE_FOG CC_USE_HDR";
    let reads_zero = |draw: &Draw, name| {
        draw.shader.reads_uniform(name) && draw.uniforms.get(name).iter().all(|&value| value == 0.0)
    };
    // Rules 1 also fed the UV attributes of the other engine version.
    let is_unfed = |draw: &Draw, name| {
        let attribute = draw.mesh.attribute(name).filter(|_| draw.shader.vertex_needs(name));
        attribute.is_some_and(|attribute| attribute.widened().all(|value| value == glam::Vec4::W))
    };
    let uv_names = ["a_uv0", "a_uv1", "a_texCoord", "a_texCoord1"];
    UNIFORMS.split(' ').any(|name| input.reads_uniform(name))
        || uv_names.into_iter().any(|name| input.has_draw_matching(|draw| is_unfed(draw, name)))
        || UNSET_IN_2.split(' ').any(|name| input.has_draw_matching(|draw| reads_zero(draw, name)))
        || input
            .identifiers
            .iter()
            .any(|word| SWITCH_PREFIXES.split(' ').any(|it| word.starts_with(it)))
        || ["a_uv", "SRGBToLinear", "packDepthToRGBA"].iter().any(|word| input.has_identifier(word))
}

fn has_changed_cocos_sampler(input: &Input) -> bool {
    let is_affected = |source: &TextureSource| match source {
        TextureSource::Image(texture) => {
            let (width, height) = texture.image().dimensions();
            texture.sampler().mipmaps.is_some() || !(width * height).is_power_of_two()
        }
        TextureSource::Pass(..) => false,
    };
    input.has_data_word("sampler")
        || input.has_data_word("__uuid__")
            && input.has_draw_matching(|draw| draw.textures.values().any(is_affected))
}
