//! Animated PNG, through `png`.

use std::io::Write;

use super::changes::Patch;
use super::{Encoded, Reel};
use crate::{Size, files};

pub(super) struct Encoder<W: Write> {
    writer: png::Writer<W>,
    bytes: Vec<u8>,
}

/// The seconds that a frame lasts, as a fraction. It is exact for rates such as 60 or 29.97.
fn delay(fps: f64) -> (u16, u16) {
    let over = |numerator: u16| (fps * f64::from(numerator)).round();
    let fits = [10_000, 1000, 100, 10].into_iter().find(|&n| over(n) <= u16::MAX.into());
    let numerator = fits.unwrap_or(1);
    (numerator, over(numerator) as u16)
}

impl<W: Write> Encoder<W> {
    pub fn new(file: W, size: Size, frames: u32, fps: f64) -> Encoded<Self> {
        const FOR_EVER: u32 = 0;
        let mut encoder = files::png_encoder(file, [size.width(), size.height()], &files::rules())?;
        encoder.set_animated(frames, FOR_EVER)?;
        let (numerator, denominator) = delay(fps);
        encoder.set_frame_delay(numerator, denominator)?;
        Ok(Self { writer: encoder.write_header()?, bytes: Vec::new() })
    }

    pub fn add(&mut self, reel: Reel) -> Encoded {
        for (index, frame) in reel.frames.iter().enumerate() {
            let patch = Patch::between(reel.previous(index), frame);
            self.bytes.clear();
            patch.rows(frame).for_each(|row| self.bytes.extend(row.as_flattened()));
            // Each setter checks the patch against what the other last set.
            self.writer.reset_frame_position()?;
            self.writer.set_frame_dimension(patch.width as u32, patch.height as u32)?;
            self.writer.set_frame_position(patch.left as u32, patch.top as u32)?;
            self.writer.write_image_data(&self.bytes)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Encoded {
        Ok(self.writer.finish()?)
    }
}
