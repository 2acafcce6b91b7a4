//! The two vertex programs that ports draw with. Each mirrors its file in `reference/shaders/`.

use super::{Mat4, Vec2, Vec3, Vec4, attribute, normalize, output, record, uniform};
use crate::material::uniforms::{NORMAL_MATRIX, VIEW_PROJECTION, WORLD};
use crate::material::{Stage, attributes};
use crate::program::{Program, built_in};

/// The program for effects shown on `stage`, and its GLSL.
pub(super) fn program(stage: Stage) -> (Program, &'static str) {
    match stage {
        Stage::Sprite => {
            (record(|| _ = sprite()), include_str!("../../reference/shaders/sprite.vert"))
        }
        Stage::Sphere => (record(mesh), include_str!("../../reference/shaders/mesh.vert")),
    }
}

/// Returns the position in the world.
fn sprite() -> Vec4 {
    let (world, view_projection): (Mat4, Mat4) = (uniform(WORLD), uniform(VIEW_PROJECTION));
    let position: Vec3 = attribute(attributes::POSITION);
    let (uv, color): (Vec2, Vec4) = (attribute(attributes::UV), attribute(attributes::COLOR));
    let world_position = world.transform(position.extend(1.0)).named("world_position");
    output(built_in::POSITION, view_projection.transform(world_position).named("clip_position"));
    output("v_uv", uv);
    output("v_color", color);
    world_position
}

fn mesh() {
    output("v_position", sprite().xyz());
    let (normal_matrix, normal): (Mat4, Vec3) =
        (uniform(NORMAL_MATRIX), attribute(attributes::NORMAL));
    output(
        "v_normal",
        normalize(normal_matrix.transform(normal.extend(0.0)).xyz()).named("world_normal"),
    );
}
