//! The uniforms and attributes that are supplied without being set, and their types.

use super::bare;
use crate::diagnostic::{Diagnostic, SourceMap};
use crate::glsl::Result;
use crate::glsl::tree::{Role, Unit, Variable};
use crate::glsl::types::Type;
use crate::glsl::version::Stage;
use crate::material::attributes::{COLOR, NORMAL, POSITION, UV};
use crate::material::{Instance, uniforms};
use crate::math::transform;
use crate::raster::{Draw, TextureSource};
use crate::texture::Texture;

/// What the frame counter and the frame time are computed from.
const FRAME_RATE: f64 = 60.0;

/// Computes a uniform's components for one draw.
pub type Value = fn(&Instance, &Draw) -> Vec<f64>;

/// Returns the types that the uniform `name` may have, and its value as a `ty`.
pub fn find_uniform(name: &str, ty: &Type) -> Option<(&'static [&'static str], Value)> {
    Some(match name {
        uniforms::TIME | "iTime" => (&["float"], |instance, _| vec![instance.view.time.into()]),
        uniforms::CAMERA => (&["vec3"], |_, draw| draw.uniforms.get(uniforms::CAMERA).into()),
        uniforms::WORLD | bare::PRIVATE_WORLD => {
            (&["mat4"], |_, draw| draw.uniforms.get(uniforms::WORLD).into())
        }
        uniforms::VIEW_PROJECTION | bare::PRIVATE_VIEW_PROJECTION => {
            (&["mat4"], |_, draw| draw.uniforms.get(uniforms::VIEW_PROJECTION).into())
        }
        uniforms::NORMAL_MATRIX => (
            &["mat3", "mat4"],
            if ty.components() == 9 {
                compute_normal_matrix::<3>
            } else {
                compute_normal_matrix::<4>
            },
        ),
        "u_resolution" | "iResolution" => {
            (&["vec2", "vec3"], |instance, _| get_frame_size(instance).into())
        }
        "iTimeDelta" => (&["float"], |_, _| vec![1.0 / FRAME_RATE]),
        "iFrameRate" => (&["float"], |_, _| vec![FRAME_RATE]),
        "iFrame" => (&["int", "uint", "float"], |instance, _| {
            vec![(f64::from(instance.view.time) * FRAME_RATE).round()]
        }),
        "iChannelResolution" => {
            (&["vec3[4]", "vec3[3]", "vec3[2]", "vec3[1]"], |instance, draw| {
                (0..4)
                    .flat_map(|index| get_texture_size(instance, draw, &format!("iChannel{index}")))
                    .collect()
            })
        }
        _ => return None,
    })
}

/// The initial value of each component of a parameter.
pub fn get_default(name: &str, ty: &Type) -> f64 {
    match name {
        "u_delta" if *ty == Type::FLOAT => 1.0 / FRAME_RATE,
        "iSampleRate" => 44100.0,
        _ if parse_channel_member(name).is_some_and(|(_, member)| member == "loaded") => 1.0,
        _ => 0.0,
    }
}

/// Splits Shadertoy's `iCh2.size` into `iChannel2` and `size`.
pub fn parse_channel_member(name: &str) -> Option<(String, &str)> {
    let (index, member) = name.strip_prefix("iCh")?.split_once('.')?;
    matches!(index, "0" | "1" | "2" | "3").then(|| (format!("iChannel{index}"), member))
}

/// Rejects a supplied uniform or attribute that `unit` reads as an unexpected type.
pub fn check_types(sources: &SourceMap, unit: &Unit) -> Result<()> {
    for variable in unit.variables.iter().filter(|variable| variable.is_used) {
        let (name, ty) = (variable.name.as_str(), &variable.ty);
        let expected = match (&variable.role, name) {
            (Role::Uniform, _) if let Some((types, _)) = find_uniform(name, ty) => types,
            (Role::Input { .. }, POSITION | NORMAL | UV | COLOR)
                if unit.dialect.stage == Stage::Vertex =>
            {
                &["float", "vec2", "vec3", "vec4"]
            }
            _ => continue,
        };
        if !expected.contains(&ty.to_string().as_str()) {
            let message =
                format!("`{name}` is supplied as `{}`, not `{ty}`", expected.join("` or `"));
            return Err(sources
                .error(variable.span, message)
                .help("change its type, or rename it"));
        }
    }
    Ok(())
}

/// Each other attribute that `vertex` reads, with the warning for a mesh that lacks it.
pub fn list_custom_attributes(sources: &SourceMap, vertex: &Unit) -> Vec<(String, Diagnostic)> {
    let standard = [POSITION, NORMAL, UV, COLOR];
    let custom = vertex.variables.iter().filter(|variable| {
        matches!(variable.role, Role::Input { .. })
            && variable.is_used
            && !variable.is_built_in()
            && !standard.contains(&variable.name.as_str())
    });
    let describe = |Variable { name, span, .. }: &Variable| {
        let message = format!("the mesh has no attribute `{name}`, so it reads (0, 0, 0, 1)");
        let warning = sources
            .warning(*span, message)
            .note(format!("a scene's meshes have `{}`", standard.join("`, `")));
        (name.clone(), warning.suggest(name, standard))
    };
    custom.map(describe).collect()
}

/// The top left `SIZE` columns and rows.
fn compute_normal_matrix<const SIZE: usize>(instance: &Instance, _: &Draw) -> Vec<f64> {
    let columns = transform::for_normals(instance.world).to_cols_array_2d();
    columns[..SIZE].iter().flat_map(|column| &column[..SIZE]).map(|&value| value.into()).collect()
}

pub fn get_image_size(texture: &Texture) -> [f64; 3] {
    [texture.image().width(), texture.image().height(), 1].map(f64::from)
}

fn get_frame_size(instance: &Instance) -> [f64; 3] {
    [instance.view.size.width(), instance.view.size.height(), 1].map(f64::from)
}

/// An earlier pass, or an empty slot, is taken to be as large as the frame, as Shadertoy's buffers are.
pub fn get_texture_size(instance: &Instance, draw: &Draw, slot: &str) -> [f64; 3] {
    match draw.textures.get(slot).or_else(|| instance.material.chosen_texture(slot)) {
        Some(TextureSource::Image(texture)) => get_image_size(texture),
        _ => get_frame_size(instance),
    }
}
