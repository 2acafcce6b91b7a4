//! The options that several subcommands share.

use std::path::{Path, PathBuf};

use clap::Args;
use pixelproof::input::{self, Overrides};
use pixelproof::math::Simd;
use pixelproof::oracle::Oracle;
use pixelproof::program::PrecisionMode;
use pixelproof::watch::Watch;
use pixelproof::{Error, Renderer, Result, Scene, Size};

pub const INPUT_HELP: &str = "A built-in effect's name (see `list`), a scene .toml, a Cocos .effect or .mtl, or a GLSL .frag or .glsl";

/// How the work is done, which never changes a result.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Machine {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Which instructions to use
    #[arg(long, global = true, value_enum, default_value_t)]
    pub simd: Simd,
}

impl Machine {
    pub fn start_threads(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let started = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        started.map_err(|error| Error::Invalid(format!("cannot start {threads} threads: {error}")))
    }

    /// `profile` may be a file, so it is read here, where a mistake in it is reported like any other.
    pub fn oracle(&self, profile: &str) -> Result<Oracle> {
        Ok(Oracle { profile: profile.parse()?, simd: self.simd, ..Oracle::default() })
    }

    pub fn renderer(&self) -> Renderer {
        Renderer::default().with_simd(self.simd)
    }
}

/// Which frame of the input is meant.
#[derive(Args)]
#[command(next_help_heading = "Scene")]
pub struct Setup {
    /// The size of the frame [default: the scene's, or 512x512]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The time, in seconds [default: 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub time: Option<f32>,
    /// Set a parameter: 0.4, 1,0.5,0,1 or #ff8800
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment::<String>)]
    values: Vec<(String, String)>,
    /// Fill a texture slot with a PNG, JPEG or WebP file, or a built-in texture such as `noise`
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = assignment::<PathBuf>)]
    textures: Vec<(String, PathBuf)>,
    /// Set a switch or macro; NAME alone means 1. cocos=2 or cocos=3 sets the engine version
    #[arg(long = "define", value_name = "NAME=VALUE", value_parser = definition)]
    defines: Vec<(String, String)>,
    /// Which floats are rounded to fp16, as on a phone [default: the scene's, or highp]
    #[arg(long, value_enum)]
    precision: Option<PrecisionMode>,
}

fn assignment<T: for<'a> From<&'a str>>(text: &str) -> Result<(String, T), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it has no `=`")?;
    Ok((name.trim().to_owned(), value.into()))
}

pub fn definition(text: &str) -> Result<(String, String), &'static str> {
    assignment(text).or_else(|_| assignment(&format!("{text}=1")))
}

impl Setup {
    pub fn open(&self, input: &str) -> Result<Scene> {
        input::open(input, &self.overrides())
    }

    pub fn overrides(&self) -> Overrides {
        let Self { size, values, textures, defines, .. } = self;
        Overrides {
            size: *size,
            values: values.clone(),
            textures: textures.clone(),
            defines: defines.clone(),
            precision: self.precision,
        }
    }

    pub fn seconds(&self) -> f32 {
        self.time.unwrap_or(0.0)
    }

    /// Opens `input` for a command that writes `outputs`, none of which may be a file that it read.
    pub fn open_to_write(
        &self,
        input: &str,
        outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Scene> {
        let (scene, read) = Watch::during(|| self.open(input));
        read.protect(outputs)?;
        scene
    }
}

/// Reads the name of a PNG file to write.
pub fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    ending_in(text, "png").ok_or("the name must end in .png")
}

/// Reads the name of a page to write.
pub fn html_path(text: &str) -> Result<PathBuf, &'static str> {
    ending_in(text, "html").ok_or("the name must end in .html")
}

pub fn ending_in(text: &str, extension: &str) -> Option<PathBuf> {
    Path::new(text).extension()?.eq_ignore_ascii_case(extension).then(|| text.into())
}
