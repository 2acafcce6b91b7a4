//! The `pixelproof` command: a thin layer over the library, with one module for each subcommand.

mod bench;
mod capture;
mod completions;
mod diff;
#[cfg(feature = "gl")]
mod driver;
mod explain;
mod lint;
mod list;
mod options;
mod render;
mod report;
mod test;
#[cfg(feature = "viewer")]
mod view;
mod warnings;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use pixelproof::Result;
use pixelproof::diagnostic::escape_controls;

use self::options::Machine;
use self::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof render shield -o shield.png  # draw a built-in effect, a shader or a scene
  pixelproof diff glow.effect frame.png   # did the GPU draw it correctly?
  pixelproof help render                  # one command's options and examples

Exit status: 0 pass, 1 mismatch or finding, 2 bad input or could not run, 3 inconclusive.";

/// Draws shader effects with no GPU, the same on every machine, and judges GPU frames against them.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    machine: Machine,
    /// Print one JSON object instead of text
    #[arg(long, global = true, help_heading = "Running")]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the built-in effects with their parameters, or those of one input
    List(list::List),
    /// Draw the exact frame, or an animation
    Render(render::Render),
    /// Judge whether a GPU's frame is a correct drawing of the input
    Diff(diff::Diff),
    /// Draw on this machine's OpenGL driver, or write a page that draws in any browser
    Capture(capture::Capture),
    /// Capture each input on this machine's driver, and judge the frame
    #[cfg(feature = "gl")]
    Verify(driver::Verify),
    /// Check scenes and shaders against their goldens, and judge stored GPU frames
    Test(test::Test),
    /// Follow a shader step by step: at one pixel, as a picture, or as a lesson
    Explain(explain::Explain),
    /// Open a live window, with sliders, steps and traces
    #[cfg(feature = "viewer")]
    View(view::View),
    /// Find undefined results and precision hazards, by source line
    Lint(lint::Lint),
    /// Measure frame time and overdraw
    Bench(bench::Bench),
    /// Print a script that completes commands and options in your shell
    Completions(completions::Completions),
}

impl Command {
    fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::List(list) => list.run(),
            Self::Render(render) => render.run(machine),
            Self::Diff(diff) => diff.run(machine),
            Self::Capture(capture) => capture.run(),
            #[cfg(feature = "gl")]
            Self::Verify(verify) => verify.run(machine),
            Self::Test(test) => test.run(machine),
            Self::Explain(explain) => explain.run(machine),
            #[cfg(feature = "viewer")]
            Self::View(view) => view.run(machine),
            Self::Lint(lint) => lint.run(machine),
            Self::Bench(bench) => bench.run(machine),
            Self::Completions(completions) => Ok(completions.run(Cli::command())),
        }
    }
}

fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        // clap quotes a rejected argument verbatim, so get its message for the escaped arguments.
        let escaped = std::env::args_os().map(|argument| escape_controls(argument.display()));
        Cli::try_parse_from(escaped).err().unwrap_or(error).exit()
    })
}

fn main() -> ExitCode {
    let Cli { command, machine, json } = parse_arguments();
    warnings::install_logger();
    let report = machine
        .start_threads()
        .and_then(|()| command.run(&machine))
        .unwrap_or_else(|error| Report::failed(&error));
    report.print(json).into()
}

#[cfg(test)]
mod tests;
