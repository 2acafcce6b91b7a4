//! How the world is looked at.

use glam::{DVec2, Mat4, Vec2, Vec3};

use super::Animated;
use crate::material::View;
use crate::math::transform;
use crate::{Error, Result, Size};

/// What a 2D camera does when the frame's proportions are not those of its area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    /// It shows all of the area, and more on two sides.
    #[default]
    Contain,
    /// It fills the frame with the area, and cuts two sides off.
    Cover,
    /// It stretches the area over the frame.
    Stretch,
}

/// A 2D camera, with y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Flat {
    /// How much of the world it shows, whatever the size of the frame.
    pub area: Vec2,
    /// What it does in a frame of other proportions.
    pub fit: Fit,
    /// The point in the middle of the frame.
    pub position: Animated<Vec2>,
    /// How much it magnifies.
    pub zoom: Animated<f32>,
}

impl Flat {
    /// A unit is a pixel in a frame of this size, and the origin is in the middle.
    pub fn new(size: Size) -> Self {
        let (position, zoom) = (Vec2::ZERO.into(), 1.0.into());
        Self { area: extent(size).as_vec2(), fit: Fit::default(), position, zoom }
    }

    fn view(&self, size: Size, time: f32) -> View {
        let pixels_per_unit = extent(size) / self.area.as_dvec2();
        let fitted = match self.fit {
            Fit::Contain => DVec2::splat(pixels_per_unit.min_element()),
            Fit::Cover => DVec2::splat(pixels_per_unit.max_element()),
            Fit::Stretch => pixels_per_unit,
        };
        let shown = (extent(size) / fitted).as_vec2() / self.zoom.at(time);
        let (flat, position) = (View::flat(size, time), self.position.at(time).extend(0.0));
        let corner = (shown / 2.0).extend(flat.camera.z);
        View {
            view: Mat4::from_translation(Vec3::ZERO - position),
            projection: transform::orthographic(-corner, corner),
            camera: flat.camera + position,
            ..flat
        }
    }
}

/// A 3D camera. The default looks at the origin from (0, 0, 3), with y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Perspective {
    /// Where it is.
    pub position: Animated<Vec3>,
    /// What it points at.
    pub target: Animated<Vec3>,
    /// The direction that is upward in the frame.
    pub up: Animated<Vec3>,
    /// The angle that the frame's shorter side spans, in degrees.
    pub field_of_view: Animated<f32>,
    /// Nothing nearer is drawn.
    pub near: f32,
    /// Nothing further is drawn.
    pub far: f32,
}

impl Default for Perspective {
    fn default() -> Self {
        Self {
            position: Vec3::new(0.0, 0.0, 3.0).into(),
            target: Vec3::ZERO.into(),
            up: Vec3::Y.into(),
            field_of_view: 45.0.into(),
            near: 0.1,
            far: 100.0,
        }
    }
}

impl Perspective {
    fn view(&self, size: Size, time: f32) -> View {
        let aspect = size.width() as f32 / size.height() as f32;
        let angle = self.field_of_view.at(time).to_radians();
        let lens = transform::perspective(angle, aspect, self.near, self.far);
        let fit = Mat4::from_scale(Vec3::new(aspect.min(1.0), aspect.min(1.0), 1.0));
        let camera = self.position.at(time);
        let view = transform::look_at(camera, self.target.at(time), self.up.at(time));
        View { size, time, view, projection: transform::compose(fit, lens), camera }
    }
}

/// Either kind of camera.
#[derive(Clone, Debug, PartialEq)]
pub enum Camera {
    /// 2D.
    Flat(Flat),
    /// 3D.
    Perspective(Perspective),
}

impl Camera {
    pub(super) fn view(&self, size: Size, time: f32) -> Result<View> {
        let view = match self {
            Self::Flat(camera) => camera.view(size, time),
            Self::Perspective(camera) => camera.view(size, time),
        };
        let fault = if !view.view.is_finite() {
            "is at its target, or looks along its `up`"
        } else if !view.projection.is_finite() {
            "shows nothing: its area, its angle or its depth is 0"
        } else {
            return Ok(view);
        };
        Err(Error::Invalid(format!("at {time} s the camera {fault}")))
    }
}

pub(super) fn extent(size: Size) -> DVec2 {
    DVec2::new(size.width().into(), size.height().into())
}
