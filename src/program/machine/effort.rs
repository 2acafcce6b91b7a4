//! Counts what loops do for one vertex or pixel, so that an endless one is refused.

use crate::Error;
use crate::program::Tape;
use crate::program::tape::Looping;

/// The most passes that a shader's loops may make, all together, for one vertex or pixel.
pub const LOOP_LIMIT: u32 = 1 << 18;

/// The most operations in those passes. With a long body, the passes alone could take hours.
const OPERATION_LIMIT: usize = 1 << 26;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Effort {
    passes: u32,
    operations: usize,
}

impl Effort {
    /// Counts one pass, and says whether it goes past a limit.
    #[inline(always)]
    pub fn spend(&mut self, looping: &Looping) -> bool {
        self.passes += 1;
        self.operations = self.operations.saturating_add(looping.operations);
        self.passes > LOOP_LIMIT || self.operations > OPERATION_LIMIT
    }

    /// Whether it is beyond what shaders that end are likely to need.
    #[inline(always)]
    pub fn is_suspect(self) -> bool {
        self.passes > LOOP_LIMIT / 32 || self.operations > OPERATION_LIMIT / 32
    }

    #[cold]
    pub fn refusal(self, looping: &Looping, tape: &Tape) -> Error {
        let limit = match self.passes > LOOP_LIMIT {
            true => format!("{LOOP_LIMIT} passes"),
            false => format!("{OPERATION_LIMIT} operations"),
        };
        let message = format!("this loop was still running after the limit of {limit}");
        match looping.span {
            Some(span) => tape.sources.error(span, message).into(),
            None => Error::Invalid(message),
        }
    }
}
