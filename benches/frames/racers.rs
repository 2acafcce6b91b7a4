//! The renderers in the race.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use pixelproof::Renderer;
use pixelproof::gl::Driver;
use pixelproof::image::RgbaImage;
use pixelproof::math::Simd;
use pixelproof::raster::DrawList;
use pixelproof::timing::FrameTimes;
use pixelproof::web::write_capture_page;
use serde_json::json;
use tempfile::TempDir;

use crate::browser::Browser;
use crate::{Result, Workload};

pub trait Racer {
    fn name(&self) -> String;

    /// Gets ready for the scene called `name`.
    fn load(&mut self, _name: &str, _list: &DrawList) -> Result<()> {
        Ok(())
    }

    /// The median milliseconds of some frames of the loaded scene.
    fn time(&mut self, list: &DrawList, frames: u32) -> Result<f64>;
}

fn milliseconds(frames: u32, mut draw: impl FnMut() -> pixelproof::Result<()>) -> Result<f64> {
    Ok(FrameTimes::of(frames, |_| draw())?.median().as_secs_f64() * 1e3)
}

pub struct Ours(Renderer, RgbaImage);

impl Ours {
    pub fn new(simd: Simd) -> Self {
        Self(Renderer::default().with_simd(simd), RgbaImage::default())
    }
}

impl Racer for Ours {
    fn name(&self) -> String {
        "Ours".to_owned()
    }

    fn time(&mut self, list: &DrawList, frames: u32) -> Result<f64> {
        milliseconds(frames, || self.0.render_into(list, &mut self.1))
    }
}

/// The system's own.
pub struct Llvmpipe(Driver);

impl Llvmpipe {
    pub fn open() -> Result<Self> {
        Ok(Self(Driver::named("llvmpipe")?))
    }
}

impl Racer for Llvmpipe {
    fn name(&self) -> String {
        let name = self.0.name();
        name.rfind("Mesa").map_or(name, |start| &name[start..]).to_owned()
    }

    fn time(&mut self, list: &DrawList, frames: u32) -> Result<f64> {
        milliseconds(frames, || self.0.draw(list))
    }
}

/// A process can load only one Mesa, so a second is timed by another run of this program.
pub struct OtherMesa {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
    name: String,
}

impl OtherMesa {
    /// The flag that makes this program [`serve`](Self::serve).
    pub const SERVE: &str = "--serve";

    pub fn start(prefix: &str, flags: &[String]) -> Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .args(flags)
            .arg(Self::SERVE)
            .env("LD_LIBRARY_PATH", format!("{prefix}/lib"))
            .env("__EGL_VENDOR_LIBRARY_DIRS", format!("{prefix}/share/glvnd/egl_vendor.d"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut replies = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        let name = replies.next().ok_or(format!("there is no llvmpipe under {prefix}"))??;
        Ok(Self { process, replies, name })
    }

    /// Answers each line: the name of a scene to load, or a number of frames to time.
    pub fn serve(workloads: &[Workload]) -> Result<()> {
        let (mut llvmpipe, mut list) = (Llvmpipe::open()?, None);
        println!("{}", llvmpipe.name());
        for line in std::io::stdin().lines() {
            let line = line?;
            if let Some((_, build)) = workloads.iter().find(|(name, _)| *name == line) {
                list = Some(build());
                println!();
            } else {
                let list = list.as_ref().ok_or("no scene is loaded")?;
                println!("{}", llvmpipe.time(list, line.parse()?)?);
            }
        }
        Ok(())
    }

    fn ask(&mut self, line: &str) -> Result<String> {
        writeln!(self.process.stdin.as_mut().expect("it is piped"), "{line}")?;
        Ok(self.replies.next().ok_or("the other Mesa has stopped")??)
    }
}

impl Racer for OtherMesa {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn load(&mut self, name: &str, _: &DrawList) -> Result<()> {
        self.ask(name).map(drop)
    }

    fn time(&mut self, _: &DrawList, frames: u32) -> Result<f64> {
        Ok(self.ask(&frames.to_string())?.parse()?)
    }
}

/// In headless Chromium, through the capture page.
pub struct SwiftShader(Browser, TempDir);

impl SwiftShader {
    pub fn launch() -> Result<Self> {
        let (mut browser, source) =
            (Browser::launch(), format!("{{ {} }}", include_str!("replay.js")));
        browser.call("Page.enable", json!({}));
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
        Ok(Self(browser, TempDir::new()?))
    }
}

impl Racer for SwiftShader {
    fn name(&self) -> String {
        "SwiftShader".to_owned()
    }

    fn load(&mut self, name: &str, list: &DrawList) -> Result<()> {
        let Self(browser, folder) = self;
        let page = folder.path().join("scene.html");
        write_capture_page(&page, list, name, 0.0)?;
        browser.capture(&page)?;
        Ok(())
    }

    fn time(&mut self, _: &DrawList, frames: u32) -> Result<f64> {
        let median = self.0.evaluate(&format!("timeFrames({frames})"));
        Ok(median.as_f64().ok_or("the page gave no time")?)
    }
}
