//! Runs the dEQP shader library: every `.test` file under a directory, or one file.
//!
//! `cargo run --release --example conformance -- WebGL/sdk/tests/deqp/data`

mod generate;
mod parse;
mod run;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use pixelproof::{Renderer, files};

use self::parse::Case;

#[derive(Default)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
}

fn find_test_files(root: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        paths.push(entry?.into_path());
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "test"));
    if paths.is_empty() {
        return Err(format!("{} contains no .test file", root.display()).into());
    }
    Ok(paths)
}

/// The WebGL repository keeps its longest files both whole and in parts, under other group names.
fn build_case_key(case: &Case) -> String {
    let name = case.name.rsplit('.').next().unwrap_or_default().to_owned();
    format!("{:?}", Case { name, ..case.clone() })
}

/// Writes each failed or skipped case, and each directory's counts. Returns the number of failures.
fn run_files(paths: &[PathBuf], output: &mut impl Write) -> Result<usize, Box<dyn Error>> {
    let (mut renderer, mut failure_count) = (Renderer::default(), 0);
    for siblings in paths.chunk_by(|first, second| first.parent() == second.parent()) {
        let (mut counts, mut seen) = (Counts::default(), HashSet::new());
        for path in siblings {
            let cases = parse::parse_cases(&files::read_text(path)?)
                .map_err(|message| format!("{}: {message}", path.display()))?;
            if cases.is_empty() {
                return Err(format!("{} contains no case", path.display()).into());
            }
            for case in cases.iter().filter(|case| seen.insert(build_case_key(case))) {
                let name = format!("{}: {}", path.display(), case.name);
                if !case.extensions.is_empty() {
                    counts.skipped += 1;
                    writeln!(output, "SKIPPED {name} needs {}", case.extensions.join(", "))?;
                } else if let Err(error) = run::run_case(case, &mut renderer) {
                    counts.failed += 1;
                    writeln!(output, "FAILED {name}\n{error}\n")?;
                } else {
                    counts.passed += 1;
                }
            }
        }
        let Counts { passed, failed, skipped } = counts;
        let directory = siblings[0].parent().unwrap_or(&siblings[0]).display();
        writeln!(output, "{directory}: {passed} passed, {failed} failed, {skipped} skipped")?;
        failure_count += failed;
    }
    Ok(failure_count)
}

/// Returns the exit status: 0 if no case fails, 1 if any does, and 2 for unreadable input.
fn run_directory(root: &Path, output: &mut impl Write) -> u8 {
    match find_test_files(root).and_then(|paths| run_files(&paths, output)) {
        Ok(failure_count) => u8::from(failure_count > 0),
        Err(error) => {
            eprintln!("error: {error}");
            2
        }
    }
}

fn main() -> ExitCode {
    let Some(root) = std::env::args_os().nth(1) else {
        eprintln!("usage: conformance DIRECTORY_OR_FILE");
        return ExitCode::from(2);
    };
    run_directory(root.as_ref(), &mut std::io::stdout()).into()
}
