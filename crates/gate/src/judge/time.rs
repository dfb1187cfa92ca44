//! The rule for the time of one case.
//!
//! In each round the two builds are timed back to back, in random order, which gives a ratio of the
//! new time to the old. [`ratio`] takes the median of those, with an interval that assumes no
//! distribution. A time is "surely" past the limit if that whole interval is above the limit, and
//! "surely" within it if the whole interval is below.
//!
//! A round's time is the median of its samples, or their mean where [`ratio`] finds that medians miss
//! work which happens only now and then.
//!
//! The rule is applied after 7, 10, 20 and 30 rounds. A case goes on only while it is inconclusive.
//! A *batch* is rounds 1 to 10, 11 to 20 or 21 to 30. After 7 rounds the interval runs from the
//! lowest ratio to the highest, so a case passes that early only if all seven are within the limit.

use patternbench_results::analysis::{
    Estimate, ROUNDS_PER_STAGE_OF_A_GATE, TIME, ratio, ratio_of_means, unpaired_ratio,
};
use patternbench_results::{Case, Instrument, Round};

use crate::check::Status;
use crate::config::{Config, Percent};

/// A single batch can be slow because of the machine, so it takes this many to fail a case. One
/// raises a suspicion, a second confirms it, and the third is in case noise spoiled either.
const SLOW_BATCHES_TO_FAIL: usize = 2;

pub struct TimeVerdict {
    pub status: Status,
    /// New over old, across all rounds.
    pub ratio: Estimate,
}

/// The verdict on the rounds so far, or `None` if they give no ratio.
pub fn judge_time(old: &Case, new: &Case, limit: Percent) -> Option<TimeVerdict> {
    let is_imported = new.imported.is_some();
    let overall = if is_imported {
        unpaired_ratio(new, old)?
    } else {
        ratio(new, old)?
    };
    let verdict = |status| {
        Some(TimeVerdict {
            status,
            ratio: overall,
        })
    };

    // 1. Is it surely past the limit? Our own times must be so in two batches, each judged alone.
    //    Imported times have no batches. Their one interval, which allows for drift, decides.
    let is_past_the_limit = if is_imported {
        !limit.allows(overall.low)
    } else {
        batches_past_the_limit(old, new, limit) >= SLOW_BATCHES_TO_FAIL
    };
    if is_past_the_limit {
        return verdict(Status::Failed);
    }
    // 2. Is it surely within the limit, over all rounds together?
    if limit.allows(overall.high) && !means_forbid_an_early_pass(old, new, limit) {
        return verdict(Status::Passed);
    }
    verdict(Status::Inconclusive)
}

/// With seven rounds, noise can hide periodic work that only the means show. So an early pass also
/// needs the means within the limit.
fn means_forbid_an_early_pass(old: &Case, new: &Case, limit: Percent) -> bool {
    let has_a_whole_batch = new.rounds.len() as u64 >= Round::PER_BATCH;
    !has_a_whole_batch && ratio_of_means(new, old).is_some_and(|means| !limit.allows(means.high))
}

/// The number of batches whose whole interval is past the limit.
fn batches_past_the_limit(old: &Case, new: &Case, limit: Percent) -> usize {
    let most_rounds: u64 = ROUNDS_PER_STAGE_OF_A_GATE.iter().sum();
    // `ratio` pairs rounds by their number, so cutting one side to a batch cuts both.
    (0..most_rounds / Round::PER_BATCH)
        .filter_map(|batch| ratio(&with_one_batch(new, batch), old))
        .filter(|ratio| !limit.allows(ratio.low))
        .count()
}

/// A copy of `case` that has only the rounds of this batch.
fn with_one_batch(case: &Case, batch: u64) -> Case {
    let mut rounds = case.rounds.clone();
    rounds.retain(|timing| timing.round.0 / Round::PER_BATCH == batch);
    Case {
        rounds,
        work: case.work.clone(),
        ..Case::new(case.id.clone())
    }
}

/// True if a case has no verdict on its time yet, or an inconclusive one.
pub fn needs_more_rounds(old: &Case, new: &Case, config: &Config) -> bool {
    if !old.can_be_measured_by(Instrument::Time) || !new.can_be_measured_by(Instrument::Time) {
        return false;
    }
    // A side that dropped more of its work, as a full pool drops shots, would only seem faster.
    if old.dropped_share() != new.dropped_share() {
        return false;
    }
    let verdict = TIME
        .limit_kind
        .and_then(|kind| judge_time(old, new, config.limit(&new.id, kind)));
    verdict.is_none_or(|verdict| verdict.status == Status::Inconclusive)
}

#[cfg(test)]
mod tests {
    use patternbench_results::Timing;
    use patternbench_results::testing::timed;

    use super::*;

    // Each is a batch whose rounds alternate between two times. The old side always takes 100 ns.
    const QUIET: [f64; 2] = [95.0, 120.0];
    const NOISY: [f64; 2] = [90.0, 200.0];
    const SLOW: [f64; 2] = [190.0, 210.0];

    fn status_after(batches: &[[f64; 2]]) -> Status {
        let old = timed("pool/steady/queue/10", [100.0; 30]);
        let new = timed(
            "pool/steady/queue/10",
            batches.iter().flat_map(|batch| batch.repeat(5)),
        );
        judge_time(&old, &new, Percent(25.0)).unwrap().status
    }

    #[test]
    fn one_quiet_batch_passes() {
        assert_eq!(status_after(&[QUIET]), Status::Passed);
    }

    #[test]
    fn seven_rounds_do_not_pass_periodic_work_that_one_noisy_round_hides() {
        let add_a_slow_sample = |timing: &mut Timing| {
            let usual = timing.nanos[0];
            timing.nanos = vec![usual, usual, 4 * usual];
        };
        let mut old = timed("pool/steady/queue/10", [100.0; 7]);
        let mut new = old.clone();
        let status = |old: &Case, new: &Case| judge_time(old, new, Percent(25.0)).unwrap().status;
        assert_eq!(status(&old, &new), Status::Passed);

        new.rounds.iter_mut().for_each(add_a_slow_sample);
        add_a_slow_sample(&mut old.rounds[0]);
        assert_eq!(status(&old, &new), Status::Inconclusive);
    }

    #[test]
    fn one_slow_batch_never_fails() {
        assert_eq!(status_after(&[SLOW]), Status::Inconclusive);
        assert_eq!(status_after(&[SLOW, QUIET, QUIET]), Status::Inconclusive);
    }

    #[test]
    fn a_second_slow_batch_confirms_a_failure() {
        assert_eq!(status_after(&[SLOW, SLOW]), Status::Failed);
    }

    #[test]
    fn two_clear_batches_outweigh_a_noisy_one() {
        assert_eq!(status_after(&[NOISY, QUIET, QUIET]), Status::Passed);
        assert_eq!(status_after(&[NOISY, SLOW, SLOW]), Status::Failed);
    }
}
