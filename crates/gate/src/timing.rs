//! Judges the time of one case, from batches of rounds that alternate between two builds.

use patternbench_results::analysis::{Estimate, TIME, ratio};
use patternbench_results::{Case, Instrument, Round};

use crate::Config;
use crate::outcome::Status;
use crate::values::Percent;

/// One to suspect, one to confirm, and one in case noise spoiled either.
pub const MOST_BATCHES: u64 = 3;

/// The status so far, and new over old across all rounds. `Inconclusive` asks for another batch.
///
/// A case fails only when two batches each lie wholly past the limit.
pub fn judge_time(old: &Case, new: &Case, limit: Percent) -> Option<(Status, Estimate)> {
    let overall = ratio(new, old)?;
    let is_past = |&batch: &u64| {
        let rounds = new
            .rounds
            .iter()
            .filter(|timing| timing.round.0 / Round::PER_BATCH == batch)
            .cloned()
            .collect();
        ratio(
            &Case {
                rounds,
                work: new.work.clone(),
                ..Case::new(new.id.clone())
            },
            old,
        )
        .is_some_and(|r| !limit.allows(r.low))
    };
    let status = if (0..MOST_BATCHES).filter(is_past).count() >= 2 {
        Status::Failed
    } else if limit.allows(overall.high) {
        Status::Passed
    } else {
        Status::Inconclusive
    };
    Some((status, overall))
}

/// Whether a case is still to be timed, or is in doubt after the batches so far.
pub fn needs_another_batch(old: &Case, new: &Case, config: &Config) -> bool {
    let judged = TIME
        .limit
        .and_then(|limit| judge_time(old, new, config.limit(&new.id, limit)));
    old.is_open_to(Instrument::Time)
        && new.is_open_to(Instrument::Time)
        && judged.is_none_or(|(status, _)| status == Status::Inconclusive)
}
