//! `pixelproof capture`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use pixelproof::{Result, Scene, web};
use serde_json::json;

use crate::options::{INPUT_HELP, Setup, html_path, png_path};
use crate::report::{Report, decimal};

#[derive(Clone)]
enum Output {
    Frame(PathBuf),
    Page(PathBuf),
}

fn output(text: &str) -> Result<Output, &'static str> {
    let output = png_path(text).map(Output::Frame).or_else(|_| html_path(text).map(Output::Page));
    output.or(Err("the name must end in .png or .html"))
}

const EXAMPLES: &str = "\
Examples:
  pixelproof capture ring --time 1 -o frame.png  # on this machine's driver
  pixelproof capture ring --time 1 -o ring.html  # on a phone, Windows or macOS";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Capture {
    #[arg(help = INPUT_HELP, value_hint = ValueHint::FilePath)]
    input: String,
    /// The PNG to write, or an .html page that draws and saves one in a phone's or desktop's browser
    #[arg(short, long, value_name = "FILE", value_parser = output, value_hint = ValueHint::FilePath)]
    output: Output,
    #[cfg(feature = "gl")]
    #[command(flatten)]
    choice: crate::driver::Choice,
    #[command(flatten)]
    setup: Setup,
}

impl Capture {
    pub fn run(self) -> Result<Report> {
        let (Output::Frame(path) | Output::Page(path)) = &self.output;
        let scene = self.setup.open_to_write(&self.input, [path])?;
        match self.output {
            Output::Frame(_) => self.write_frame(&scene, path),
            Output::Page(_) => self.write_page(&scene, path),
        }
    }

    fn write_page(&self, scene: &Scene, path: &Path) -> Result<Report> {
        let (output, time) = (path.display().to_string(), self.setup.seconds());
        web::write_capture_page(path, &scene.draw_list(time)?, &self.input, time)?;
        let text = format!("wrote {output}; open it in the device's browser, and save the PNG");
        Ok(Report::from_line(text, json!({ "output": output, "time": decimal(time) })))
    }

    #[cfg(feature = "gl")]
    fn write_frame(&self, scene: &Scene, path: &Path) -> Result<Report> {
        let mut driver = self.choice.open()?;
        let frame = driver.capture(scene, self.setup.seconds())?;
        frame.write(path)?;
        let (output, driver) = (path.display().to_string(), driver.name());
        let json = json!({ "output": output, "driver": driver, "subpixel_bits": frame.subpixel_bits, "time": frame.time.map(decimal) });
        Ok(Report::from_line(format!("wrote {output}, drawn by {driver}"), json))
    }

    #[cfg(not(feature = "gl"))]
    fn write_frame(&self, _: &Scene, _: &Path) -> Result<Report> {
        let advice =
            "this build has no `gl` feature; with `-o FILE.html`, a browser draws the frame";
        Err(pixelproof::Error::Driver(advice.to_owned()))
    }
}
