//! The uniforms that the engine sets, as it sets them on OpenGL.

use glam::{Mat4, Vec4};

use crate::cocos::Edition;
use crate::material::View;
use crate::math::transform::{apply, compose, for_normals, invert};

/// What the values are made from.
pub struct Frame<'a> {
    pub view: &'a View,
    pub world: Mat4,
    pub edition: Edition,
}

/// A name, and how to get its numbers.
pub type Uniform = (&'static str, fn(&Frame) -> Vec<f32>);

const UNIFORMS: &[Uniform] = &[
    ("cc_time", time),
    ("cc_screenSize", screen_size),
    ("cc_nativeSize", screen_size),
    ("cc_screenScale", |_| vec![1.0; 4]),
    ("cc_viewPort", |frame| [&[0.0; 2], &screen_size(frame)[..2]].concat()),
    ("cc_nearFar", near_and_far),
    // No screen rotation, the code of a game's camera, and the cosine and sine of a skybox at 0.
    ("cc_surfaceTransform", |_| vec![0.0, 100.0, 1.0, 0.0]),
    ("cc_cameraPos", camera),
    ("cc_matView", |frame| columns(frame.view.view)),
    ("cc_matViewInv", |frame| columns(invert(frame.view.view))),
    ("cc_matProj", |frame| columns(frame.view.projection)),
    ("cc_matProjInv", |frame| columns(invert(frame.view.projection))),
    ("cc_matViewProj", |frame| columns(view_projection(frame.view))),
    ("cc_matViewProjInv", |frame| columns(invert(view_projection(frame.view)))),
    ("cc_matWorld", |frame| columns(frame.world)),
    ("cc_matWorldIT", |frame| columns(for_normals(frame.world))),
];

/// The uniforms that 2.x declares and its web renderer never sets.
const UNSET_IN_2: [&str; 4] =
    ["cc_screenSize", "cc_screenScale", "cc_matProjInv", "cc_matViewProjInv"];

/// The exposure of 3.x's default camera: f/16, 1/125 s and ISO 100.
const EXPOSURE: f64 = 0.833333 / (16.0 * 16.0 * 125.0);

/// The default fog color, 200 of 255, in linear light.
const FOG_GRAY: f64 = (200.0 / 255.0) * (200.0 / 255.0);

/// The uniforms that depend on a 3.x scene's settings, as they are in a new scene with no light.
const SCENE_DEFAULTS: &[(&str, [f64; 4])] = &[
    ("cc_exposure", [EXPOSURE, 1.0 / EXPOSURE, 1.0, 38400.0]),
    ("cc_mainLitDir", [0.0, 0.0, 1.0, 0.0]),
    ("cc_ambientSky", [0.2, 0.5, 0.8, 20000.0 * EXPOSURE]),
    ("cc_ambientGround", [0.2, 0.2, 0.2, 1.0]),
    ("cc_fogColor", [FOG_GRAY; 4]),
    ("cc_fogBase", [0.5, 300.0, 0.3, 0.0]),
    ("cc_fogAdd", [1.5, 1.2, 5.0, 0.0]),
];

/// The switches that 3.x's default pipeline sets to something other than 0.
const SWITCHES_OF_3: &[(&str, &str)] = &[
    ("CC_USE_HDR", "1"),
    ("CC_USE_FOG", "4"),
    ("CC_DEVICE_SUPPORT_FLOAT_TEXTURE", "1"),
    ("CC_DEVICE_MAX_FRAGMENT_UNIFORM_VECTORS", "1024"),
    ("CC_DEVICE_MAX_VERTEX_UNIFORM_VECTORS", "1024"),
    ("CC_EFFECT_USED_FRAGMENT_UNIFORM_VECTORS", "128"),
    ("CC_EFFECT_USED_VERTEX_UNIFORM_VECTORS", "128"),
];

/// The uniforms that `edition` sets for each draw.
pub fn get_uniforms(edition: Edition) -> impl Iterator<Item = Uniform> {
    UNIFORMS.iter().copied().filter(move |(name, _)| !is_unset(name, edition))
}

/// Whether `edition` declares the uniform `name` but never sets it.
pub fn is_unset(name: &str, edition: Edition) -> bool {
    edition == Edition::Two && UNSET_IN_2.contains(&name)
}

/// The value of the uniform `name` in a new scene, unless that is zero.
pub fn get_scene_default(name: &str, edition: Edition) -> Option<[f64; 4]> {
    let found = SCENE_DEFAULTS.iter().find(|(known, _)| *known == name);
    found.filter(|_| edition == Edition::Three).map(|&(_, value)| value)
}

/// The value that the engine gives the switch `name`, whatever the material says.
pub fn get_switch_value(name: &str, edition: Edition, is_sprite: bool) -> Option<&'static str> {
    let is_on_in_2 = if is_sprite {
        name == "USE_TEXTURE"
    } else {
        // A mesh renderer reports its attributes, and every mesh here has all of them.
        name.strip_prefix("CC_USE_ATTRIBUTE_")
            .is_some_and(|attribute| ["UV0", "COLOR", "NORMAL", "TANGENT"].contains(&attribute))
    };
    match edition {
        Edition::Two => is_on_in_2.then_some("1"),
        Edition::Three => {
            SWITCHES_OF_3.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
        }
    }
}

pub fn view_projection(view: &View) -> Mat4 {
    compose(view.projection, view.view)
}

fn columns(matrix: Mat4) -> Vec<f32> {
    matrix.to_cols_array().into()
}

/// The seconds, and the length and number of a frame at 60 a second.
fn time(frame: &Frame) -> Vec<f32> {
    let seconds = frame.view.time;
    let last = if frame.edition == Edition::Two { 0.0 } else { seconds };
    vec![seconds, 1.0 / 60.0, (seconds * 60.0).round(), last]
}

fn screen_size(frame: &Frame) -> Vec<f32> {
    let (width, height) = (frame.view.size.width() as f32, frame.view.size.height() as f32);
    vec![width, height, 1.0 / width, 1.0 / height]
}

fn near_and_far(frame: &Frame) -> Vec<f32> {
    let [near, far] = [-1.0, 1.0].map(|depth| {
        let point = apply(invert(frame.view.projection), Vec4::new(0.0, 0.0, depth, 1.0));
        -point.z / point.w
    });
    // The third component is the lowest z of clip space.
    vec![near, far, -1.0, 0.0]
}

/// In 3.x, `w` says which way up the graphics API is, and 3 is OpenGL.
fn camera(frame: &Frame) -> Vec<f32> {
    let convention = if frame.edition == Edition::Two { 0.0 } else { 3.0 };
    frame.view.camera.extend(convention).to_array().into()
}
