//! How a command or a check ended.

use std::process::ExitCode;

use serde::Serialize;

/// In rising order of gravity, so that the worst of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Nothing is wrong. Exit status 0.
    Pass,
    /// Nothing was found wrong, but too little could be judged. Exit status 3.
    Inconclusive,
    /// A mismatch or a finding. Exit status 1.
    Mismatch,
    /// Bad input, or the work could not be done. Exit status 2.
    Failed,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Pass => 0,
            Status::Mismatch => 1,
            Status::Failed => 2,
            Status::Inconclusive => 3,
        })
    }
}
