//! Every step of a frame's shaders, each as a picture, a plot and a worked example.

use std::sync::Arc;

use image::RgbaImage;

use super::{Legend, Line, PixelTrace, Scale, Topic};
use crate::Result;
use crate::oracle::Oracle;
use crate::program::Site;
use crate::raster::{DrawList, Renderer};

/// A frame taken apart. [`Lesson::write`] makes a page of it.
pub struct Lesson {
    /// The exact frame.
    pub frame: RgbaImage,
    /// The pixel of the worked examples. The plots follow its row.
    pub pixel: [u32; 2],
    /// One for each fragment program, in draw order.
    pub chapters: Vec<Chapter>,
    /// How many steps are left out to keep within [`Lesson::MOST_STEPS`].
    pub left_out: usize,
}

/// The steps of one fragment program.
pub struct Chapter {
    /// The first material that draws with it.
    pub material: String,
    /// In order.
    pub steps: Vec<LessonStep>,
}

/// One step of a lesson.
pub struct LessonStep {
    /// What it is.
    pub topic: Topic,
    /// Its picture.
    pub image: RgbaImage,
    /// How to read that.
    pub legend: Legend,
    /// Its components at each pixel of the lesson's row; none where it is not computed.
    pub along_row: Vec<Vec<f64>>,
    /// How it came about at the lesson's pixel, if it is computed there.
    pub example: Option<Line>,
}

impl Lesson {
    /// The most steps in a lesson. Of a longer shader it keeps the last, which are usually `main`.
    pub const MOST_STEPS: usize = 64;

    /// Takes the frame of `list` apart. With no `pixel`, it picks one that shows something.
    pub fn new(list: &DrawList, pixel: Option<[u32; 2]>, oracle: &Oracle) -> Result<Self> {
        let frame = Renderer::default().with_simd(oracle.simd).render(list)?;
        let pixel = pixel.unwrap_or_else(|| telling_pixel(&frame, list.frame.clear));
        let trace = PixelTrace::new(list, pixel, oracle)?;
        let topics = Topic::all(list);
        let programs: Vec<_> = topics.chunk_by(|a, b| Arc::ptr_eq(&a.shader, &b.shader)).collect();
        let share = (Self::MOST_STEPS / programs.len().max(1)).max(1);

        let step = |topic: &Topic| {
            let picture = topic.picture(list, Scale::Fit, oracle.simd)?;
            let value =
                |x| picture.value([x, pixel[1]]).map(|value| value.exact).unwrap_or_default();
            let along_row = (0..frame.width()).map(value).collect();
            let example = trace.line_of(list, topic).cloned();
            let (image, legend) = (picture.image, picture.legend);
            Ok(LessonStep { topic: topic.clone(), image, legend, along_row, example })
        };
        let (mut chapters, mut left_out) = (Vec::new(), topics.len());
        for topics in programs.into_iter().take(Self::MOST_STEPS) {
            let kept = &topics[topics.len().saturating_sub(share)..];
            let mut steps: Vec<_> = kept.iter().map(step).collect::<Result<_>>()?;
            left_out -= steps.len();
            if steps.iter().any(|step| !step.is_blank()) {
                steps.retain(|step| !step.is_blank());
            }
            chapters.push(Chapter { material: topics[0].material.clone(), steps });
        }
        Ok(Self { frame, pixel, chapters, left_out })
    }
}

impl LessonStep {
    /// A white vertex colour, or a sum that starts at 0, has nothing to teach.
    fn is_blank(&self) -> bool {
        let is_flat = self.legend.extremes.is_some_and(|[least, most]| least == most);
        is_flat
            && self.legend.marks.is_empty()
            && self.topic.formula.is_none()
            && self.example.as_ref().is_some_and(|line| line.formula.is_none())
    }
}

impl PixelTrace {
    /// The last time that `topic` was computed at the pixel of this trace of `list`.
    fn line_of(&self, list: &DrawList, topic: &Topic) -> Option<&Line> {
        let uses_shader = |draw: usize| Arc::ptr_eq(&list.frame.draws[draw].shader, &topic.shader);
        let triangles = self.triangles.iter().filter(|triangle| uses_shader(triangle.draw));
        let triangle = triangles
            .filter(|triangle| triangle.is_shaded())
            .max_by_key(|triangle| triangle.fate)?;
        match topic.site {
            Site::Input(_) => triangle.varyings.iter().find(|line| line.name == topic.name),
            Site::Output(_) => triangle.steps.last(),
            _ => triangle
                .steps
                .iter()
                .rfind(|line| (&line.name, &line.source) == (&topic.name, &topic.source)),
        }
    }
}

/// A pixel that is clearly drawn, a little off the middle of what is, since symmetry hides things.
fn telling_pixel(frame: &RgbaImage, background: [u8; 4]) -> [u32; 2] {
    let is_drawn = |color: [u8; 4]| (0..4).any(|c| color[c].abs_diff(background[c]) > 48);
    let drawn = frame.enumerate_pixels().filter(|(.., color)| is_drawn(color.0));
    let drawn: Vec<_> = drawn.map(|(x, y, _)| [x, y]).collect();
    let Some(&[_, y]) = drawn.get(drawn.len() * 2 / 5) else {
        return [frame.width() / 2, frame.height() / 2];
    };
    let in_row: Vec<_> = drawn.into_iter().filter(|pixel| pixel[1] == y).collect();
    in_row[in_row.len() * 3 / 4]
}
