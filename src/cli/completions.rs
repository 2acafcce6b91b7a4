//! `pixelproof completions`

use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;

use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof completions bash > ~/.local/share/bash-completion/completions/pixelproof
  pixelproof completions zsh > ~/.zfunc/_pixelproof  # a folder in your fpath
  pixelproof completions fish > ~/.config/fish/completions/pixelproof.fish
  pixelproof completions powershell >> $PROFILE";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut cli: Command) -> Report {
        let (name, mut script) = (cli.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut cli, name, &mut script);
        let script = String::from_utf8_lossy(&script).into_owned();
        Report::done(script.clone(), json!({ "script": script }))
    }
}
