//! The page that shows verdicts with their evidence, down to the pixel.

use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;
use serde::Serialize;

use super::{Packed, Page};
use crate::oracle::{Judgement, Ruling};
use crate::{Error, Result, Status};

const PAGE: Page = Page {
    style: include_str!("style.css"),
    body: include_str!("body.html"),
    scripts: &[include_str!("stage.js"), include_str!("inspector.js"), include_str!("main.js")],
};

/// One result in a report.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// What was checked.
    pub title: String,
    /// How it went.
    pub status: Status,
    /// The same in a word, such as `changed`.
    pub outcome: String,
    /// What was found, one fact each.
    pub details: Vec<String>,
    /// The pictures, if there are any.
    pub evidence: Option<Evidence>,
}

impl Entry {
    /// The entry for something that could not be judged at all.
    pub fn failed(title: &str, error: &Error) -> Self {
        Self {
            title: title.to_owned(),
            status: Status::Failed,
            outcome: "error".to_owned(),
            details: vec![error.to_string()],
            evidence: None,
        }
    }
}

/// The pictures behind a result, compressed.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    exact: Packed,
    /// What is held against the exact frame, and what that is called.
    other: Option<(&'static str, Packed)>,
    judged: Option<Judged>,
}

#[derive(Clone, Debug, Serialize)]
struct Judged {
    low: Packed,
    high: Packed,
    map: Packed,
    /// Red is 0 for a pixel that is inside, 1 for undecided, 2 for outside and 3 for matched.
    rulings: Packed,
    worst: Option<[u32; 2]>,
}

impl Evidence {
    /// The label for a frame from a driver, which may or may not have a GPU behind it.
    pub const CAPTURED: &str = "Captured";

    /// The exact frame, with nothing to compare it with.
    pub fn of(exact: &RgbaImage) -> Self {
        Self { exact: exact.into(), other: None, judged: None }
    }

    /// Adds a `frame` to wipe against, which the page calls `label`. It may have another size.
    pub fn beside(self, label: &'static str, frame: &RgbaImage) -> Self {
        Self { other: Some((label, frame.into())), ..self }
    }

    /// Like [`Evidence::beside`], with the verdict map and the ranges of the frame's `judgement`.
    pub fn judged(self, label: &'static str, frame: &RgbaImage, judgement: &Judgement) -> Self {
        let [low, high] = judgement.bounds();
        let mut rulings = RgbaImage::new(low.width(), low.height());
        for (pixel, ruling) in rulings.pixels_mut().zip(judgement.rulings()) {
            pixel[0] = match ruling {
                Ruling::Inside => 0,
                Ruling::Undecided => 1,
                Ruling::Outside(_) => 2,
                Ruling::Matched => 3,
            };
        }
        let pictures = [frame, low, high, &judgement.picture(frame), &rulings];
        let packed: Vec<_> = pictures.into_par_iter().map(Packed::from).collect();
        let [frame, low, high, map, rulings] = packed.try_into().expect("one for each picture");
        let worst = judgement.worst.map(|worst| worst.pixel);
        Self {
            other: Some((label, frame)),
            judged: Some(Judged { low, high, map, rulings, worst }),
            ..self
        }
    }
}

/// Writes one page that shows `entries`, the gravest first, under a `summary`, which may be empty.
pub fn write_report(
    path: impl AsRef<Path>,
    summary: &str,
    entries: impl IntoIterator<Item = Entry>,
) -> Result<()> {
    #[derive(Serialize)]
    struct Data<'a> {
        summary: &'a str,
        entries: Vec<Entry>,
    }
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by_key(|entry| std::cmp::Reverse((entry.status, entry.evidence.is_some())));
    PAGE.write(path.as_ref(), &Data { summary, entries })
}
