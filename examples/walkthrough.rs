//! Writes docs/walkthrough.md and its pictures from the lessons of the five main effects.
//!
//! Run it from the repository's root: `cargo run --example walkthrough`.

use std::fmt::Write as _;

use pixelproof::explain::{Lesson, LessonStep};
use pixelproof::oracle::Oracle;
use pixelproof::{Scene, Size, effects, files};

const INTRODUCTION: &str = "# The five main effects, step by step

A fragment shader is a small program that runs once for every pixel, and works out that pixel's colour.
Each picture here shows one of its variables, for all of the pixels at once.
A dark chequerboard means that nothing is there.

To play with an effect, run `pixelproof view ring`. For larger pictures, with plots and worked examples,
run `pixelproof explain ring --time 0.3 -o ring.html`; that works for [your own shaders](explain.md) too.
`cargo run --example walkthrough` writes this page.
";

type Settings = &'static [(&'static str, &'static str)];

/// Each effect, with a time and the settings at which all of its steps have something to show.
const EFFECTS: [(&str, f32, Settings); 5] = [
    ("ring", 0.3, &[("peak", "0.45"), ("outer", "0.95")]),
    ("rotate", 0.6, &[]),
    ("dissolve", 0.0, &[]),
    ("shield", 0.3, &[("hit_radius", "0.4")]),
    ("wind", 0.0, &[("wind", "1.5")]),
];

fn row(
    effect: &str,
    LessonStep { topic, image, legend, .. }: &LessonStep,
) -> pixelproof::Result<String> {
    let (name, file) = (&topic.name, format!("walkthrough/{effect}-{}.png", topic.name));
    files::write_png(format!("docs/{file}"), image, &[])?;
    let code = topic.source.as_ref().map_or(name, |source| &source.text).replace('|', "\\|");
    let marks = legend.marks.iter().map(|(mark, _)| format!("; {}", mark.meaning()));
    let (note, key) = (topic.note(), legend.describe().remove(0) + &marks.collect::<String>());
    Ok(format!(
        "| ![{name}]({file}) | `{code}`<br><br>{note}<br><br><sub>In the picture, {key}.</sub> |"
    ))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut page = INTRODUCTION.to_owned();
    for (name, time, settings) in EFFECTS {
        let (mut material, mut options) = (effects::by_name(name)?, format!("--time {time}"));
        for (parameter, value) in settings {
            material.set_text(parameter, value)?;
            write!(options, " --set {parameter}={value}")?;
        }
        writeln!(
            page,
            "\n## {name}\n\n{}. Shown with `{options}`.\n",
            material.effect().summary()
        )?;
        writeln!(page, "| Picture | Step |\n|---|---|")?;
        let list = Scene::of(material)?.with_size(Size::new(128, 128)?).draw_list(time)?;
        let lesson = Lesson::new(&list, None, &Oracle::default())?;
        for step in &lesson.chapters[0].steps {
            writeln!(page, "{}", row(name, step)?)?;
        }
        files::write_png(format!("docs/walkthrough/{name}.png"), &lesson.frame, &[])?;
        writeln!(page, "| ![{name}](walkthrough/{name}.png) | The finished frame, over black. |")?;
    }
    Ok(files::write_whole("docs/walkthrough.md", |file| Ok(file.write_all(page.as_bytes())?))?)
}
