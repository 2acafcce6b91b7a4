//! The part of a frame that is judged. A screenshot has a window round it, a frame counter over it,
//! and no alpha.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use image::RgbaImage;

use super::Envelope;
use crate::{Error, Result, Size};

/// A rectangle of pixels, written `X,Y,WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    /// Its top left pixel, from the top left of the frame.
    pub corner: [u32; 2],
    /// Its width and height.
    pub size: Size,
}

impl Rectangle {
    /// That part of `image`. Fails unless all of it is there.
    pub fn cut(self, image: &RgbaImage) -> Result<RgbaImage> {
        let (Self { corner: [x, y], size }, whole) = (self, Size::of(image)?);
        if x.saturating_add(size.width()) > whole.width()
            || y.saturating_add(size.height()) > whole.height()
        {
            return Err(Error::Invalid(format!(
                "{self} reaches outside the frame, which is {whole}"
            )));
        }
        Ok(image::imageops::crop_imm(image, x, y, size.width(), size.height()).to_image())
    }

    fn holds(self, [x, y]: [u32; 2]) -> bool {
        let within = |at: u32, start, length| at.checked_sub(start).is_some_and(|at| at < length);
        within(x, self.corner[0], self.size.width())
            && within(y, self.corner[1], self.size.height())
    }
}

impl fmt::Display for Rectangle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.corner[0], self.corner[1], self.size)
    }
}

impl FromStr for Rectangle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Result<Vec<u32>, _> =
            text.split([',', 'x', 'X', '×']).map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[x, y, width, height]) => {
                Ok(Self { corner: [x, y], size: Size::new(width, height)? })
            }
            _ => Err(Error::Invalid(format!("`{text}` is not a rectangle such as 10,20,640x360"))),
        }
    }
}

/// What is left out of a judgement. The default leaves out nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// Pixels that may hold anything, and count neither as drawn nor as undecided.
    pub ignored: Vec<Rectangle>,
    /// Whether alpha may be anything.
    pub is_rgb_only: bool,
}

impl Scope {
    /// The `bounds` of a pixel, changed to agree with its `value` in whatever is left out.
    pub(super) fn excuse(&self, pixel: [u32; 2], value: [u8; 4], bounds: Bounds) -> Bounds {
        if self.ignores(pixel) {
            return [value; 2];
        }
        bounds.map(|[r, g, b, a]| [r, g, b, if self.is_rgb_only { value[3] } else { a }])
    }

    /// Whether all that is judged of `frame` has this `color`.
    pub(super) fn is_filled_with(&self, frame: &RgbaImage, color: [u8; 4]) -> bool {
        frame
            .enumerate_pixels()
            .all(|(x, y, value)| self.excuse([x, y], value.0, [color; 2])[0] == value.0)
    }

    pub(super) fn ignores(&self, pixel: [u32; 2]) -> bool {
        self.ignored.iter().any(|rectangle| rectangle.holds(pixel))
    }

    /// `envelope`, changed to agree with `frame` in whatever is left out.
    pub(super) fn apply_to<'a>(
        &self,
        envelope: &'a Envelope,
        frame: &RgbaImage,
    ) -> Cow<'a, Envelope> {
        if *self == Self::default() {
            return Cow::Borrowed(envelope);
        }
        let mut applied = envelope.clone();
        let [low, high] = Arc::make_mut(&mut applied.bounds);
        let exact = Arc::make_mut(&mut applied.exact);
        for (x, y, value) in frame.enumerate_pixels() {
            if self.is_rgb_only {
                exact[(x, y)][3] = value[3];
            }
            [low[(x, y)].0, high[(x, y)].0] = self.excuse([x, y], value.0, envelope.at([x, y]));
            if self.ignores([x, y]) {
                applied.visible.iter_mut().for_each(|plane| plane[(x, y)].0 = [0; 4]);
            }
        }
        Cow::Owned(applied)
    }
}

/// The lowest and the highest bytes of one pixel.
pub(super) type Bounds = [[u8; 4]; 2];
