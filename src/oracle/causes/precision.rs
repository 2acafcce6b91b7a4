//! A frame that was computed in 16-bit floats.
//!
//! The envelope in fp16 can be wide enough to hold many a bug. So the frame must also share most of
//! its error with our own frame in fp16.

use super::spots::Spots;
use super::{Cause, CauseKind, Inquiry};
use crate::Result;
use crate::program::PrecisionMode;

/// The most of the squared error that may be left over. Drivers round in other places than we do.
const LEFT_OVER: f64 = 0.6;

pub(super) fn cause(spots: &mut Spots) -> Result<Option<Cause>> {
    let inquiry @ &Inquiry { list, .. } = spots.inquiry;
    for (mode, message) in [
        (
            PrecisionMode::Declared,
            "mediump ran in 16 bits, as it may on phones; use highp, or pass --profile mobile",
        ),
        (PrecisionMode::Mediump, "it was computed in mediump in place of highp"),
    ] {
        let halved = list.clone().with_precision(mode);
        if spots.clears(&halved, 0).is_some()
            && inquiry.error(&inquiry.exact(&halved)?, [0, 0])
                < LEFT_OVER * inquiry.error(&inquiry.exact(list)?, [0, 0])
        {
            return Ok(Some(Cause::new(CauseKind::Mediump, message)));
        }
    }
    Ok(None)
}
