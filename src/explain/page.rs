//! A lesson as one HTML file. It has no script and asks the network for nothing, so it also shows
//! in a file preview, and prints.

use std::fmt::Write as _;
use std::io::Cursor;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, RgbaImage};

use super::numbers::rounded;
use super::picture::fitted;
use super::{Legend, Lesson, LessonStep};
use crate::files::{self, Cause};
use crate::markup::escape;

/// The plot's size in its own units, and the colours of its curves.
const PLOT: [f64; 2] = [512.0, 120.0];
const CURVES: [&str; 4] = ["#ff6b6b", "#5fd38d", "#6aa5ff", "#e8eaee"];

/// A comment as a paragraph, with what is between backticks as code.
fn prose(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => escape(part),
        _ => format!("<code>{}</code>", escape(part)),
    };
    text.split('`').enumerate().map(part).collect()
}

impl Lesson {
    /// Writes the page, under a `title` and a line `about` the frame.
    pub fn write(&self, path: impl AsRef<Path>, title: &str, about: &str) -> crate::Result<()> {
        files::write_whole(path, |file| {
            let [x, y] = self.pixel;
            Ok(write!(
                file,
                include_str!("lesson.html"),
                style = concat!(include_str!("../web/page.css"), include_str!("lesson.css")),
                title = escape(title),
                about = escape(about),
                frame = self.figure(&self.frame, "The finished frame")?,
                x = x,
                y = y,
                chapters = self.body()?,
            )?)
        })
    }

    fn body(&self) -> Result<String, Cause> {
        let mut html = String::new();
        if self.chapters.is_empty() {
            html +=
                "<p>Nothing is drawn at this time. Choose another with <code>--time</code>.</p>";
        }
        if self.left_out > 0 {
            let count = self.left_out;
            write!(
                html,
                "<p>{count} early steps are left out; <code>--show NAME</code> draws any.</p>"
            )?;
        }
        for chapter in &self.chapters {
            if self.chapters.len() > 1 {
                write!(html, "<h2>{}</h2>", escape(&chapter.material))?;
            }
            for (number, step) in (1..).zip(&chapter.steps) {
                self.step(&mut html, number, step)?;
            }
        }
        Ok(html)
    }

    fn step(&self, html: &mut String, number: usize, step: &LessonStep) -> Result<(), Cause> {
        let (topic, name) = (&step.topic, escape(&step.topic.name));
        let (figure, legend) = (self.figure(&step.image, &topic.name)?, legend(&step.legend));
        write!(html, "<section class=panel><div>{figure}{legend}</div><div>")?;
        write!(html, "<h3><span class=quiet>{number}</span> {name}</h3>")?;
        write!(html, "<p>{}</p><dl>", prose(topic.note()))?;
        let mut row = |term: &str, text: &str| {
            write!(html, "<dt>{}</dt><dd><code>{}</code></dd>", escape(term), escape(text))
        };
        if let Some(source) = &topic.source {
            row(&format!("Line {}", source.line), &source.text)?;
        }
        if let Some(formula) = &topic.formula {
            row("Formula", &format!("{} = {formula}", topic.name))?;
        }
        if let Some(line) = &step.example {
            let formula = line.formula.as_ref().map(|formula| format!("{formula}\n= "));
            row("At the dot", &format!("{}{}", formula.unwrap_or_default(), line.value))?;
        }
        Ok(writeln!(html, "</dl>{}</div></section>", self.plot(step))?)
    }

    /// A picture with the lesson's row and pixel marked.
    fn figure(&self, image: &RgbaImage, description: &str) -> Result<String, Cause> {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png)?;
        let [left, top] = self.place().map(|share| 100.0 * share);
        Ok(format!(
            "<figure style=\"--x:{left:.2}%;--y:{top:.2}%\"><img alt=\"{}\" src=\"data:image/png;base64,{}\"></figure>",
            escape(description),
            BASE64_STANDARD.encode(png.into_inner()),
        ))
    }

    /// The lesson's pixel, as shares of the frame.
    fn place(&self) -> [f64; 2] {
        let sides = [self.frame.width(), self.frame.height()];
        [0, 1].map(|axis| (f64::from(self.pixel[axis]) + 0.5) / f64::from(sides[axis]))
    }

    fn plot(&self, step: &LessonStep) -> String {
        let ([width, height], [low, high]) =
            (PLOT, step.legend.extremes.map_or([0.0, 1.0], fitted));
        let level = |value: f64| height * (high - value) / (high - low);
        let (mut curves, mut key) = (String::new(), String::new());
        for component in 0..step.legend.components {
            let (mut path, mut pen) = (String::new(), 'M');
            for (x, value) in step.along_row.iter().enumerate() {
                let Some(&value) = value.get(component).filter(|value| value.is_finite()) else {
                    pen = 'M';
                    continue;
                };
                let x = width * (x as f64 + 0.5) / step.along_row.len() as f64;
                path += &format!("{}{x:.1} {:.1}", std::mem::replace(&mut pen, 'L'), level(value));
            }
            let is_scalar = step.legend.components == 1;
            let color = CURVES[if is_scalar { 3 } else { component }];
            curves += &format!("<path stroke=\"{color}\" d=\"{path}\"/>");
            if !is_scalar {
                key +=
                    &format!(" <b style=\"color:{color}\">{}</b>", &"xyzw"[component..=component]);
            }
        }
        let ([bottom, top], zero, dot) =
            ([low, high].map(|end| rounded(end, 4)), level(0.0), width * self.place()[0]);
        format!(
            "<div class=plot><span>{top}</span><span>{bottom}</span>\
             <svg role=img aria-label=\"The value along the line\" viewBox=\"0 0 {width} {height}\" preserveAspectRatio=none>\
             <path class=guide d=\"M0 {zero:.1}H{width}M{dot:.1} 0V{height}\"/>{curves}</svg>\
             <p>Along the dashed line, from left to right{key}</p></div>"
        )
    }
}

fn legend(legend: &Legend) -> String {
    let [low, high] = legend.ends();
    let ramp = |(letter, [r, g, b]): &(&str, [u8; 3])| {
        format!(
            "<i style=\"background:linear-gradient(90deg,#000,rgb({r} {g} {b}))\" title=\"{letter}\"></i>"
        )
    };
    let ramps: String = legend.ramps().iter().map(ramp).collect();
    let lines: Vec<_> = legend.describe().iter().map(|line| escape(line)).collect();
    format!(
        "<div class=ramps>{low}<div>{ramps}</div>{high}</div><p class=legend>{}</p>",
        lines.join("<br>")
    )
}
