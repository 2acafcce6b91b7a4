//! Asks for memory ahead of work that needs much of it. A failed allocation aborts the process, and
//! this makes it an error that names the cause.

use std::fmt::Display;

use crate::{Error, Result};

/// Less than this is not worth asking the system about.
const SMALL: usize = 32 << 20;

/// Fails unless the system would grant about `bytes` more now. Nothing is kept or touched.
pub(crate) fn claim(bytes: usize, what: impl Display) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    if bytes < SMALL || trial.try_reserve_exact(bytes.saturating_add(SMALL)).is_ok() {
        // An allocation that nothing uses may be assumed to succeed.
        std::hint::black_box(trial);
        return Ok(());
    }
    let mebibytes = bytes >> 20;
    Err(Error::Invalid(format!(
        "there is not enough memory for {what}: about {mebibytes} MiB more"
    )))
}

/// The same for one of many things that are all kept, each of which may be small.
pub(crate) fn claim_another(bytes: usize, what: impl Display) -> Result<()> {
    claim(bytes.max(SMALL), what)
}

/// What a parser of another crate may need for `text`, given its `costs` for each of some marks.
pub(crate) fn to_parse(text: &[u8], costs: &[(u8, usize)]) -> usize {
    let count = |mark| text.iter().filter(|&&byte| byte == mark).count();
    costs
        .iter()
        .map(|&(mark, cost)| count(mark).saturating_mul(cost))
        .fold(text.len(), usize::saturating_add)
}
