//! What a subcommand has to say, in both forms, and how it ended.

use std::io::{ErrorKind, Write};

use pixelproof::Error;
pub use pixelproof::Status;
use pixelproof::diagnostic::escape_controls;
use serde_json::{Value, json};

pub struct Report {
    pub status: Status,
    pub text: String,
    /// Always an object.
    pub json: Value,
}

/// A time as it was typed. Widening the `f32` would make 0.699999988 of 0.7.
pub fn decimal(seconds: f32) -> f64 {
    seconds.to_string().parse().unwrap_or_default()
}

/// A name must be escaped before it is put in `text`, or a newline in it would pass for a line break.
fn escape_lines(text: &str) -> String {
    let escape_line =
        |line: &str| line.split('\t').map(escape_controls).collect::<Vec<_>>().join("\t");
    text.split('\n').map(escape_line).collect::<Vec<_>>().join("\n")
}

impl Report {
    pub fn done(text: String, json: Value) -> Self {
        Self { status: Status::Pass, text, json }
    }

    /// A success that is one line of text, whatever names are in it.
    pub fn from_line(line: String, json: Value) -> Self {
        Self::done(escape_controls(line), json)
    }

    /// Tells the user of `error` on standard error straight away.
    pub fn failed(error: &Error) -> Self {
        let prefix = if matches!(error, Error::Source(_)) { "" } else { "error: " };
        _ = writeln!(std::io::stderr(), "{prefix}{error}");
        Self {
            status: Status::Failed,
            text: String::new(),
            json: json!({ "error": error.to_string() }),
        }
    }

    /// Returns the status to exit with.
    pub fn print(&self, as_json: bool) -> Status {
        let output =
            if as_json { format!("{:#}", self.json) } else { escape_lines(self.text.trim_end()) };
        if output.is_empty() {
            return self.status;
        }
        match writeln!(std::io::stdout(), "{output}") {
            // A reader that has closed the pipe does not change the answer. A full disk does.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Self::failed(&Error::Invalid(format!("cannot print the result: {cause}"))).status
            }
            _ => self.status,
        }
    }
}
