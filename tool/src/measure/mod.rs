//! The order of a measurement, for any target: answers, then counts, then rounds of timing.

mod answers;
mod clock_lock;
mod counts;
mod machine;
mod rounds;
mod side;

use anyhow::Result;

pub use clock_lock::ClockLock;
pub use counts::repeat;
pub use machine::this_machine;
pub use rounds::Schedule;
pub use side::{Progress, Side, Step};

use crate::results::{Case, CaseId, Catalog, Instrument};
use crate::targets::Target;

/// Checks `ids`, and counts them with those of `instruments` that count.
pub fn check_and_count(
    target: &dyn Target,
    catalog: &Catalog,
    ids: &[CaseId],
    instruments: &[Instrument],
    progress: Progress,
) -> Result<Vec<Case>> {
    let (heap, at_once) =
        (instruments.contains(&Instrument::Allocations), target.counts_all_at_once());
    let mut cases = answers::check(target, catalog, ids, heap && !at_once, progress)?;
    if instruments.contains(&Instrument::Instructions) || heap && at_once {
        counts::count(target, cases.iter_mut().collect(), progress)?;
    }
    Ok(cases)
}

#[cfg(test)]
mod tests;
