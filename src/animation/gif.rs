//! GIF, through `gif`. Frames are reduced to palettes of their own and compressed in parallel.

use std::io::Write;

use gif::{DisposalMethod, Frame, Repeat};
use image::RgbaImage;
use rayon::prelude::*;

use super::changes::Patch;
use super::palette::{self, Indexed};
use super::{Encoded, Reel};
use crate::scene::Canvas;

/// A GIF's pixel is opaque or not there. This is the least alpha of one that is.
const OPAQUE: u8 = 128;

pub(super) struct Encoder<W: Write> {
    encoder: gif::Encoder<W>,
    fps: f64,
    /// Over an opaque background, alpha is ignored, as in a game's window.
    has_holes: bool,
}

impl<W: Write> Encoder<W> {
    pub fn new(file: W, canvas: &Canvas, fps: f64) -> Encoded<Self> {
        let (width, height) = (canvas.size.width().try_into()?, canvas.size.height().try_into()?);
        let mut encoder = gif::Encoder::new(file, width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, fps, has_holes: canvas.background[3] < OPAQUE })
    }

    pub fn add(&mut self, reel: Reel) -> Encoded {
        let Self { fps, has_holes, .. } = *self;
        // Delays are whole hundredths. Rounding each frame's end, not its length, stops any drift.
        let end = |frames: usize| ((f64::from(reel.first) + frames as f64) * 100.0 / fps).round();
        let encode = |(index, frame)| Frame {
            delay: (end(index + 1) - end(index)) as u16,
            ..compressed(reel.previous(index).filter(|_| !has_holes), frame, has_holes)
        };
        let frames: Vec<_> = reel.frames.par_iter().enumerate().map(encode).collect();
        Ok(frames.iter().try_for_each(|frame| self.encoder.write_lzw_pre_encoded_frame(frame))?)
    }

    pub fn finish(self) -> Encoded {
        Ok(self.encoder.into_inner().map(drop)?)
    }
}

/// Pixels that are as in `previous` are left clear, and so are holes if the GIF `has_holes`.
fn compressed(previous: Option<&RgbaImage>, frame: &RgbaImage, has_holes: bool) -> Frame<'static> {
    let patch = Patch::between(previous, frame);
    let mut pixels = Vec::with_capacity(patch.width * patch.height);
    for (old, new) in patch.rows(previous.unwrap_or(frame)).zip(patch.rows(frame)) {
        pixels.extend(old.iter().zip(new).map(|(old, new)| {
            let is_clear = (previous.is_some() && old == new) || (has_holes && new[3] < OPAQUE);
            if is_clear { palette::CLEAR } else { u32::from_le_bytes(*new) & 0xff_ffff }
        }));
    }
    let Indexed { palette, indices } = palette::reduce(&pixels);
    let mut frame = Frame {
        left: patch.left as u16,
        top: patch.top as u16,
        width: patch.width as u16,
        height: patch.height as u16,
        dispose: if has_holes { DisposalMethod::Background } else { DisposalMethod::Keep },
        transparent: Some(0),
        palette: Some(palette.into_flattened()),
        buffer: indices.into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
