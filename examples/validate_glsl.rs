//! Checks `.vert` and `.frag` files one by one, as a driver's compiler would, without drawing.
//!
//! `cargo run --example validate_glsl -- shaders/*.vert shaders/*.frag`

use std::process::ExitCode;

use pixelproof::diagnostic::SourceMap;
use pixelproof::glsl::{self, Source, Stage};

fn validate(path: &str) -> Result<(), Box<dyn std::error::Error>> {
    let stage = if path.ends_with(".vert") { Stage::Vertex } else { Stage::Fragment };
    let mut sources = SourceMap::default();
    let file = sources.add(path, glsl::File::read(path)?.text);
    Ok(glsl::validate(&sources, &Source::verbatim(&sources, file), stage)?)
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        match validate(&path) {
            Ok(()) => println!("accepted {path}"),
            Err(error) => {
                println!("refused  {path}\n{error}\n");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
