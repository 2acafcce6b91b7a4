//! What a port's fragment function can read. Asking for a parameter also declares it.

use std::collections::BTreeMap;

use super::{Float, Sampler2D, Vec2, Vec3, Vec4, Vector, sampler, uniform, varying};
use crate::material::uniforms::{CAMERA, TIME};
use crate::material::{Kind, Parameter, Slot};
use crate::program::built_in;
use crate::texture::Texture;

/// The varyings, parameters and textures of a [`Port`](super::Port).
///
/// Declare every parameter and texture whatever the switches say, so that users can see them all.
pub struct Inputs<'a> {
    /// The switches that are set, by name; the rest have their defaults.
    switches: &'a BTreeMap<String, u32>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) slots: Vec<Slot>,
    uv: Vec2,
    color: Vec4,
    position: Vec3,
    normal: Vec3,
    frag_coord: Vec4,
    time: Float,
    camera: Vec3,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(switches: &'a BTreeMap<String, u32>) -> Self {
        Self {
            switches,
            parameters: Vec::new(),
            slots: Vec::new(),
            uv: varying("v_uv"),
            color: varying("v_color"),
            position: varying("v_position"),
            normal: varying("v_normal"),
            frag_coord: varying(built_in::FRAG_COORD),
            time: uniform(TIME),
            camera: uniform(CAMERA),
        }
    }

    /// The texture coordinate; (0, 0) is the top left.
    pub fn uv(&self) -> Vec2 {
        self.uv
    }

    /// The vertex colour.
    pub fn vertex_color(&self) -> Vec4 {
        self.color
    }

    /// The position in the world. Only a [mesh](super::Port::mesh) effect has one.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The interpolated normal in the world, a little short of unit length. Only a
    /// [mesh](super::Port::mesh) effect has one.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// `gl_FragCoord`, which counts pixels from the bottom left.
    pub fn frag_coord(&self) -> Vec4 {
        self.frag_coord
    }

    /// Seconds.
    pub fn time(&self) -> Float {
        self.time
    }

    /// The camera's position in the world.
    pub fn camera(&self) -> Vec3 {
        self.camera
    }

    fn declare<const N: usize>(
        &mut self,
        name: &str,
        kind: Kind,
        default: [f32; N],
        about: &str,
    ) -> Vector<N> {
        self.parameters.push(Parameter::new(name, kind, default).about(about));
        uniform(name)
    }

    /// Declares a parameter that is one number.
    pub fn number(&mut self, name: &str, default: f32, about: &str) -> Float {
        self.declare(name, Kind::Numbers, [default], about)
    }

    /// Declares a parameter that is several numbers.
    pub fn vector<const N: usize>(
        &mut self,
        name: &str,
        default: [f32; N],
        about: &str,
    ) -> Vector<N> {
        self.declare(name, Kind::Numbers, default, about)
    }

    /// Declares a parameter that is a colour with alpha.
    pub fn color(&mut self, name: &str, default: [f32; 4], about: &str) -> Vec4 {
        self.declare(name, Kind::Color, default, about)
    }

    /// Declares a switch that is off by default. The effect is compiled anew for each setting, and
    /// its GLSL sees the name in capitals as a macro that is 0 or 1.
    pub fn switch(&mut self, name: &str, about: &str) -> bool {
        self.compile_time(name, Kind::Switch, 0, about) != 0
    }

    /// Like [`Inputs::switch`], but on by default.
    pub fn switch_on(&mut self, name: &str, about: &str) -> bool {
        self.compile_time(name, Kind::Switch, 1, about) != 0
    }

    /// Like [`Inputs::switch`], but among named `options`; the result and the macro are an index.
    pub fn choice(&mut self, name: &str, options: &[&str], default: usize, about: &str) -> usize {
        let options = options.iter().map(|&option| option.to_owned()).collect();
        self.compile_time(name, Kind::Choice(options), default as u32, about) as usize
    }

    fn compile_time(&mut self, name: &str, kind: Kind, default: u32, about: &str) -> u32 {
        self.parameters.push(Parameter::new(name, kind, [default]).about(about));
        self.switches.get(name).copied().unwrap_or(default)
    }

    /// Declares a texture slot, with what fills it unless the user does.
    pub fn texture(&mut self, name: &str, default: fn() -> Texture) -> Sampler2D {
        self.slots.push(Slot::new(name, default));
        sampler(name)
    }
}
