//! Unpacks one input of the fuzzer into a folder, and opens each file as a user would.
//!
//! A line `>>> NAME` starts the next file. One called `options` stands for the command line.

use std::path::Path;

use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::RgbaImage;
use pixelproof::input::{self, Overrides};
use pixelproof::lint::Linter;
use pixelproof::oracle::{Rectangle, Tolerance};
use pixelproof::testing::{Shard, Suite};
use pixelproof::{Error, Material, Renderer, Result, Scene, Size, files, scene};

/// Anything larger is opened but not drawn, since drawing it would only be slow.
const MOST_PIXELS: usize = 1 << 12;
const MOST_TRIANGLES: usize = 1 << 13;

/// Opens every file of the bundle, of which the first is called `first`. Gives the first refusal.
pub fn open(first: &str, bytes: &[u8]) -> Result<()> {
    let bundle = split(first, bytes);
    if !bundle.iter().all(|(name, bytes)| stays_inside(name, bytes)) {
        return Err(Error::Invalid("the bundle might name a file outside its folder".into()));
    }
    // `.git` and `assets` end the searches that go up from a file.
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("assets");
    for new in [&folder, &root.path().join(".git")] {
        std::fs::create_dir(new).unwrap();
    }
    for (name, bytes) in &bundle {
        // Pictures are decoded by other crates, so each is the same small one.
        if name.ends_with(".png") {
            files::write_frame(folder.join(name), &RgbaImage::new(3, 2))?;
        } else {
            std::fs::write(folder.join(name), bytes).unwrap();
        }
    }
    let options = Options::read(&folder)?;
    let outcomes = bundle.iter().map(|(name, _)| options.open(&folder.join(name)));
    outcomes.fold(Ok(()), Result::and)
}

fn split(first: &str, bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let is_plain = |name: &&str| {
        name.len() < 32
            && name.starts_with(|letter: char| letter.is_ascii_lowercase())
            && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '.')
    };
    let (mut bundle, mut file) = (Vec::new(), (first.to_owned(), Vec::new()));
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let heading = str::from_utf8(line).ok().and_then(|line| line.strip_prefix(">>> "));
        match heading.map(str::trim_end).filter(is_plain) {
            Some(name) => bundle.push(std::mem::replace(&mut file, (name.to_owned(), Vec::new()))),
            None => file.1.extend(line),
        }
    }
    bundle.push(file);
    bundle
}

/// Whether no path in the file can start at the root or climb, however it is escaped.
fn stays_inside(name: &str, bytes: &[u8]) -> bool {
    let names_no_files = [".frag", ".vert", ".obj", ".bin"].iter().any(|end| name.ends_with(end));
    let is_harmless = |(at, byte)| match (&bytes[..at], byte, &bytes[at..]) {
        (before, &b'/', _) => {
            before.iter().rfind(|byte| !b"/*".contains(byte)).is_some_and(u8::is_ascii_alphanumeric)
        }
        (before, b'\\', rest) => before.ends_with(b" ") && rest.starts_with(b"\\\n"),
        (_, b'%', rest) => !rest.get(1).is_some_and(u8::is_ascii_hexdigit),
        (before, b':', _) => !before.ends_with(b"file"),
        _ => true,
    };
    names_no_files || bytes.iter().enumerate().all(is_harmless)
}

/// Lines such as `set gain=2`.
struct Options {
    overrides: Overrides,
    lints: bool,
}

impl Options {
    fn read(folder: &Path) -> Result<Self> {
        let (mut overrides, mut lints) = (Overrides::default(), false);
        overrides.size = Size::new(3, 2).ok();
        for line in std::fs::read_to_string(folder.join("options")).unwrap_or_default().lines() {
            let (option, text) = line.split_once(' ').unwrap_or((line, ""));
            let pair = text.split_once('=').map(|(name, value)| (name.into(), value.into()));
            match option {
                "set" => overrides.values.extend(pair),
                "define" => overrides.defines.extend(pair),
                "size" => _ = text.parse::<Size>()?,
                "shard" => _ = text.parse::<Shard>()?,
                "ignore" => _ = text.parse::<Rectangle>()?,
                _ => lints |= option == "lint",
            }
        }
        Ok(Self { overrides, lints })
    }

    fn open(&self, path: &Path) -> Result<()> {
        let [name, extension] =
            [path.file_name(), path.extension()].map(|part| part.unwrap_or_default().to_str());
        match (name.unwrap(), extension.unwrap()) {
            ("profile.toml", _) => Tolerance::read(path).map(drop),
            ("pixelproof.toml", _) => Suite::find(&[path.parent().unwrap()]).map(drop),
            (_, "obj" | "gltf" | "glb") => scene::mesh::read(path).map(drop),
            (_, "vert") => {
                let stages = [File::read(path)?, File::read(path.with_extension("frag"))?];
                let pair = GlslEffect::pair(&stages[0], &stages[1], &self.overrides.defines)?;
                draw(&Scene::of(Material::new(pair))?.with_size(Size::new(3, 2)?))
            }
            (_, "frag") if path.with_extension("vert").exists() => Ok(()),
            (_, "toml") => draw(&input::open(path.to_str().unwrap(), &self.overrides)?),
            (_, "frag" | "effect" | "mtl") => self.open_effect(path.to_str().unwrap()),
            _ => Ok(()),
        }
    }

    fn open_effect(&self, input: &str) -> Result<()> {
        if !self.lints {
            return draw(&input::open(input, &self.overrides)?);
        }
        let (overrides, time) = (self.overrides.clone(), Some(0.5));
        Linter { overrides, time, ..Linter::default() }.check(input).map(drop)
    }
}

fn draw(scene: &Scene) -> Result<()> {
    let list = scene.draw_list(0.5)?;
    let pixels: usize = list.passes().map(|pass| pass.size.area()).sum();
    let draws = list.passes().flat_map(|pass| &pass.draws);
    let triangles: usize = draws.map(|draw| draw.mesh.triangles().len()).sum();
    if pixels <= MOST_PIXELS && triangles <= MOST_TRIANGLES {
        Renderer::default().render(&list)?;
    }
    Ok(())
}
