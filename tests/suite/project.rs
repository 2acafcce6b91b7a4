//! A folder of a user's files, and the `pixelproof` command run in it.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A shader whose frames differ from time to time.
pub const WAVES: &str = "precision highp float;
uniform float u_time;
uniform float gain;
varying vec2 uv;
void main() { gl_FragColor = vec4(uv, 0.25 + 0.5 * u_time + gain, 1.0); }
";

pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        // As the root of a repository, it is cut off from any settings above it.
        std::fs::create_dir(project.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `words` are split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pixelproof"));
        command.args(words.split(' ')).current_dir(&self.0);
        command
    }

    /// Runs a command that must end with `status`, and returns its JSON.
    #[track_caller]
    pub fn run(&self, words: &str, status: i32) -> Value {
        let outcome = crate::cli::expect(&self.0, &format!("{words} --json"), status);
        serde_json::from_str(&outcome.out).unwrap_or(Value::Null)
    }
}
