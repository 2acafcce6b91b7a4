//! The command lines that users copy, from `--help` and from the docs, must be real ones.
#![cfg(all(feature = "gl", feature = "viewer"))]

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::Cli;

/// Parses each line of `text` that runs the command, and returns how many there are.
fn parse_commands(text: &str, origin: &str) -> usize {
    let text = text.replace("\\\n", "");
    let lines = text.lines().map(|line| line.trim_start_matches([' ', '$']));
    let parse = |line: &&str| {
        let words = shlex::split(line).unwrap_or_else(|| panic!("{origin}: {line}"));
        match Cli::try_parse_from(words.iter().take_while(|word| !word.starts_with(['>', '|']))) {
            Err(error) if error.kind() != ErrorKind::DisplayHelp => panic!("{origin}: {error}"),
            _ => {}
        }
    };
    lines.filter(|line| line.starts_with("pixelproof ")).inspect(parse).count()
}

#[test]
fn every_command_has_examples_that_parse() {
    let cli = Cli::command();
    for command in cli.get_subcommands().chain([&cli]) {
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(parse_commands(&examples, command.get_name()) >= 2, "{}", command.get_name());
    }
}

#[test]
fn every_command_in_the_docs_parses() {
    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut count = 0;
    for page in pages.chain(["README.md".into()]) {
        for block in std::fs::read_to_string(&page).unwrap().split("```sh").skip(1) {
            count += parse_commands(block.split("```").next().unwrap(), &page.to_string_lossy());
        }
    }
    assert!(count >= 25, "only {count} were found");
}
