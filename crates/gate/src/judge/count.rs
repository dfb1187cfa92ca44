//! The rule for one count, such as the instructions or the allocations of a case.
//!
//! A rise past the limit fails, unless the count's spread or an `artefact` could explain it. Most
//! counts have no spread: they are the same in every process. A few vary, as those of a `HashMap`
//! do with its random keys. `repeats` decides which counts are taken in several processes, and a
//! side's figure is their median.

use super::{Figures, artefact};
use crate::check::Status;
use crate::config::Percent;

/// The step of the rule that settled a count.
pub enum CountVerdict {
    WithinTheLimit,
    /// The rise is no more than the old side is known to vary by.
    WithinTheSpread,
    /// The rise may be chance, but the old side was counted too few times to tell.
    SpreadUnknown,
    /// Something other than more work may have caused the rise. The sentence says what.
    MayBeAnArtefact(&'static str),
    Failed,
}

/// `cores` is the number of cores on the machine that took the new count.
pub fn judge_count(figures: &Figures, limit: Percent, cores: usize) -> CountVerdict {
    // 1. Is it past the limit?
    if limit.allows(figures.factor()) {
        return CountVerdict::WithinTheLimit;
    }
    // 2. Could the rise be chance? It could if it is no larger than the old side's spread: its
    //    highest reading minus its lowest. If that spread is known, a rise no larger than it
    //    passes. If it is unknown, a rise of up to 1.5 times the wider side's spread is
    //    inconclusive.
    if figures.new.is_within_the_spread_of(&figures.old) {
        return if figures.old.is_spread_known {
            CountVerdict::WithinTheSpread
        } else {
            CountVerdict::SpreadUnknown
        };
    }
    // 3. Can inlining, alignment or the overlap of threads explain it?
    if let Some(explanation) = artefact::possible_artefact(figures, limit, cores) {
        return CountVerdict::MayBeAnArtefact(explanation);
    }
    CountVerdict::Failed
}

impl CountVerdict {
    pub fn status(&self) -> Status {
        match self {
            Self::WithinTheLimit | Self::WithinTheSpread => Status::Passed,
            Self::SpreadUnknown | Self::MayBeAnArtefact(_) => Status::Inconclusive,
            Self::Failed => Status::Failed,
        }
    }
}
