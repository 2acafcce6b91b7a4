//! Cocos Creator effects and materials, from files to pixels.

mod chunks;
mod code;
mod conventions;
mod materials;
mod mistakes;
mod passes;
mod warnings;

use std::path::PathBuf;

use pixelproof::image::RgbaImage;
use pixelproof::input::{self, Overrides};
use pixelproof::raster::Draw;
use pixelproof::{Renderer, Result, Scene, Size, files};
use tempfile::TempDir;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

/// A project's `assets` folder, with `art/quarters.png`: red and green over blue and white.
struct Assets(TempDir);

impl Assets {
    fn with(texts: &[(&str, &str)]) -> Self {
        let assets = Self(tempfile::tempdir().unwrap());
        let quarters = RgbaImage::from_raw(2, 2, [RED, GREEN, BLUE, WHITE].concat()).unwrap();
        files::write_png(assets.path("art/quarters.png"), &quarters, &[]).unwrap();
        for (name, text) in texts {
            std::fs::create_dir_all(assets.path(name).parent().unwrap()).unwrap();
            std::fs::write(assets.path(name), text).unwrap();
        }
        assets
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    /// Opens a file at 8x8, with options as the command line has them, but for the dashes.
    fn open(&self, name: &str, options: &[&str]) -> Result<Scene> {
        let mut overrides = Overrides { size: Size::new(8, 8).ok(), ..Overrides::default() };
        for option in options {
            let (kind, pair) = option.split_once(' ').unwrap();
            let (key, value) = pair.split_once('=').unwrap();
            match kind {
                "set" => overrides.values.push((key.into(), value.into())),
                "define" => overrides.defines.push((key.into(), value.into())),
                _ => overrides.textures.push((key.into(), self.path(value))),
            }
        }
        input::open(self.path(name).to_str().unwrap(), &overrides)
    }
}

const SPRITE_VERTEX: &str = "CCProgram vs %{
  precision highp float;
  #include <builtin/uniforms/cc-global>
  #if USE_LOCAL
    #include <builtin/uniforms/cc-local>
  #endif
  in vec3 a_position; in vec2 a_texCoord; out vec2 uv;
  vec4 vert() {
    uv = a_texCoord;
    #if USE_LOCAL
      return cc_matViewProj * cc_matWorld * vec4(a_position, 1);
    #else
      return cc_matViewProj * vec4(a_position, 1);
    #endif
  }
}%";

/// A 3.x effect of one pass with these further `keys`, whose `fragment` code has a `frag` and `uv`.
fn three(keys: &str, fragment: &str) -> String {
    format!(
        "CCEffect %{{ techniques: [{{ passes: [{{ vert: 'vs:vert', frag: 'fs:frag', {keys} }}] }}] }}%
        CCProgram fs %{{\nprecision highp float; in vec2 uv;\n{fragment}\n}}%\n{SPRITE_VERTEX}"
    )
}

/// The same in the style of 2.x, where the code has a `main`.
fn two(keys: &str, fragment: &str) -> String {
    format!(
        "CCEffect %{{ techniques: [{{ passes: [{{ vert: vs, frag: fs, {keys} }}] }}] }}%
        CCProgram fs %{{\nprecision highp float; in vec2 uv;\n{fragment}\n}}%
        CCProgram vs %{{
          #include <cc-global>
          in vec3 a_position; in vec2 a_uv0; out vec2 uv;
          void main() {{ uv = a_uv0; gl_Position = cc_matViewProj * vec4(a_position, 1); }}
        }}%"
    )
}

fn open(effect: &str, options: &[&str]) -> Result<Scene> {
    Assets::with(&[("test.effect", effect)]).open("test.effect", options)
}

fn frame(scene: &Scene) -> RgbaImage {
    Renderer::default().render(&scene.draw_list(0.5).unwrap()).unwrap()
}

fn draws(scene: &Scene) -> Vec<Draw> {
    scene.draw_list(0.5).unwrap().frame.draws
}

/// The top left pixel.
fn color(effect: &str, options: &[&str]) -> [u8; 4] {
    corners(&open(effect, options).unwrap())[0]
}

/// In reading order.
fn corners(scene: &Scene) -> [[u8; 4]; 4] {
    let frame = frame(scene);
    [(0, 0), (7, 0), (0, 7), (7, 7)].map(|(x, y)| frame.get_pixel(x, y).0)
}

/// A project with `a.effect`, and `a.mtl` with these further JSON `members`.
fn create_project(effect: &str, members: &str) -> Assets {
    let material = format!(r#"{{ "_effectAsset": {{ "__uuid__": "e-1" }}, {members} }}"#);
    let meta = r#"{ "uuid": "e-1" }"#;
    Assets::with(&[("a.effect", effect), ("a.effect.meta", meta), ("a.mtl", &material)])
}

/// The warnings of the materials of `scene`, other than a guessed engine version.
fn collect_warnings(scene: &Scene) -> Vec<String> {
    let warnings = scene.materials().flat_map(|material| material.collect_warnings());
    let warnings = warnings.filter(|warning| !warning.message().starts_with("guessed"));
    warnings.map(|warning| warning.to_string()).collect()
}

/// Asserts that `scene` has exactly one warning, and that it contains each of `expected`.
#[track_caller]
fn assert_warning(scene: &Scene, expected: &[&str]) {
    let warnings = collect_warnings(scene);
    let matches =
        matches!(&warnings[..], [only] if expected.iter().all(|part| only.contains(part)));
    assert!(matches, "expected one warning with {expected:?}:\n{}", warnings.join("\n"));
}
