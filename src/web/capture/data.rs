//! The page's data, as its scripts read it. It borrows the numbers of the draw list, and what there
//! may be a million of is a plain struct: a JSON value takes many times the memory.

use serde::Serialize;
use serde_json::Value;

use crate::gles::StateCalls;
use crate::web::{Base64, Packed};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct List<'a> {
    /// An object with the fields that do not grow with the scene.
    #[serde(flatten)]
    pub head: Value,
    pub passes: Vec<Pass<'a>>,
    pub empty_slot: Binding,
    pub programs: Vec<Value>,
    pub meshes: Vec<Mesh<'a>>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Value>,
}

#[derive(Serialize)]
pub(super) struct Pass<'a> {
    /// An object that describes the target.
    #[serde(flatten)]
    pub head: Value,
    pub draws: Vec<Draw<'a>>,
}

#[derive(Serialize)]
pub(super) struct Draw<'a> {
    pub program: usize,
    pub mesh: usize,
    pub uniforms: Vec<(&'a str, Base64<'a>)>,
    pub textures: Vec<(&'a str, Binding)>,
    pub state: StateCalls,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Binding {
    Image { texture: usize, sampler: usize },
    Pass { pass: usize, sampler: usize },
}

#[derive(Serialize)]
pub(super) struct Mesh<'a> {
    pub indices: Base64<'a>,
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Serialize)]
pub(super) struct Attribute<'a> {
    pub name: &'a str,
    pub width: usize,
    pub values: Base64<'a>,
}

#[derive(Serialize)]
pub(super) struct Texture {
    pub format: u32,
    pub levels: Vec<Packed>,
}
