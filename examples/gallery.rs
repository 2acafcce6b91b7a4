//! Writes docs/gallery.md and its pictures: `cargo run --release --example gallery`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use pixelproof::animation::{Animation, Output};
use pixelproof::input::{self, Overrides};
use pixelproof::raster::TextureSource;
use pixelproof::scene::{Canvas, Figure, Look, Sprite};
use pixelproof::texture::Sampler;
use pixelproof::{Renderer, Scene, Size, effects, files};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const INTRODUCTION: &str = "# Gallery

`cargo run --release --example gallery` writes this page. Its pictures are shrunk, and have few frames.
To see one at full size:

```sh
pixelproof render examples/scenes/tree.toml --duration 4 -o tree.gif
```
";

/// The start, the seconds and the frames of an animation.
fn timing(name: &str) -> (f64, f64, f64) {
    match name {
        "halo" => (0.0, 0.2, 10.0),
        "burst" => (0.0, 0.65, 13.0),
        "flipbook" => (0.0, 4.0 / 3.0, 16.0),
        "twinkle" | "stars" => (0.0, std::f64::consts::FRAC_PI_3, 10.0),
        "rotate" | "pulse" => (0.0, std::f64::consts::TAU, 14.0),
        "paint" => (1.0, 13.0, 52.0),
        "shield" => (0.2, 1.2, 12.0),
        "dissolve" => (0.0, 4.0, 16.0),
        _ => (0.0, 2.0, 12.0),
    }
}

/// When a still is shown.
fn still_time(name: &str) -> f32 {
    if name == "mediump-time" { 3600.0 } else { 1.3 }
}

/// `scene` at half its size, with each pixel the mean of four.
fn halved(mut scene: Scene) -> Result<Scene> {
    let size = Size::new(scene.size().width() / 2, scene.size().height() / 2)?;
    let sampler = Sampler { color_space: scene.frame.color_space, ..Sampler::default() };
    let mut material = effects::by_name("tint")?;
    material.set("color", [1; 4])?;
    material.set_texture("image", TextureSource::Pass(scene.offscreen.len(), sampler))?;
    let mut look = Look::from(material);
    look.state.blend = Some(None);

    let mut canvas = Canvas::new(size);
    canvas.color_space = sampler.color_space;
    canvas.add(Figure::new(Sprite::new(size.width() as f32, size.height() as f32), look));
    scene.offscreen.push(std::mem::replace(&mut scene.frame, canvas));
    Ok(scene)
}

/// Writes a GIF of `input`, or a PNG if nothing moves, and returns its name.
fn moving_picture(input: &str, name: &str, side: u32, stem: &str) -> Result<String> {
    let size = Some(Size::new(4 * side, 4 * side)?);
    let scene = halved(halved(input::open(input, &Overrides { size, ..Overrides::default() })?)?)?;
    let (start, seconds, frames) = timing(name);
    let mut renderer = Renderer::default();
    let mut frame =
        |share: f64| renderer.render(&scene.draw_list((start + share * seconds) as f32)?);
    if frame(0.0)? == frame(0.3)? {
        return still_picture(&scene, stem);
    }
    let file = format!("gallery/{stem}.gif");
    let animation =
        Animation::new(Output::Gif(Path::new("docs").join(&file)), seconds, frames / seconds)?;
    animation.starting_at(start).write(&scene, &mut renderer, drop)?;
    Ok(file)
}

fn still_picture(scene: &Scene, stem: &str) -> Result<String> {
    let file = format!("gallery/{stem}.png");
    let frame = Renderer::default().render(&scene.draw_list(still_time(stem))?)?;
    files::write_png(Path::new("docs").join(&file), &frame, &[])?;
    Ok(file)
}

/// A table of the scene files in `folder`, each with the comment that it opens with.
fn table_of_scenes(folder: &str, picture: impl Fn(&str, &str) -> Result<String>) -> Result<String> {
    let entries = Path::new(folder).read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    let mut table = "| | Scene |\n|---|---|\n".to_owned();
    for path in paths {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let (input, text) = (format!("{folder}/{name}.toml"), std::fs::read_to_string(&path)?);
        let about: Vec<_> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
        let (file, about) = (picture(&input, &name)?, about.join(" "));
        writeln!(table, "| ![{name}]({file}) | [{name}](../{input}): {about} |")?;
    }
    Ok(table)
}

fn main() -> Result<()> {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let mut page = format!("{INTRODUCTION}\n## Effects\n\n| | Effect |\n|---|---|\n");
    for name in effects::names() {
        let (file, material) = (moving_picture(name, name, 80, name)?, effects::by_name(name)?);
        writeln!(page, "| ![{name}]({file}) | `{name}`: {}. |", material.effect().summary())?;
    }
    let scenes = table_of_scenes("examples/scenes", |input, name| {
        moving_picture(input, name, 112, &format!("scene-{name}"))
    })?;
    let pitfalls = table_of_scenes("examples/scenes/pitfalls", |input, name| {
        still_picture(&halved(input::open(input, &Overrides::default())?)?, name)
    })?;
    write!(page, "\n## Scenes\n\n{scenes}\n## Pitfalls\n\n{pitfalls}")?;
    Ok(std::fs::write("docs/gallery.md", page)?)
}
