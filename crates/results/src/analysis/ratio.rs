//! Estimates a case's time and the ratio of two cases' times, and judges such a ratio.
//!
//! An interval begins as that of a median over the rounds. It is then widened for *drift*: the
//! change from one run to the next, which the rounds of a single run cannot show. The gate's ratio
//! of two builds of one case is not widened, since they drift together.

use std::fmt;

use super::estimate::mean;
use super::samples::times_per_iteration;
use super::{Estimate, TIME, median};
use crate::{Case, Timing};

/// The rounds in each stage when `run` times a game suite. Criterion benches do not use these: they
/// get [`Round::PER_BATCH`](crate::Round::PER_BATCH) rounds.
///
/// A case goes on to the next stage only while something that the report will say about it is
/// undecided. After each stage, the chance that the interval misses the true value is well under
/// 5%, so that the chance of a miss after any of them stays under 5%.
pub const ROUNDS_PER_STAGE_OF_A_GAME_RUN: [u64; 4] = [7, 7, 14, 27];

/// The rounds that each stage of a gate adds, so that it judges after 7, 10, 20 and 30. Seven are the
/// fewest that give an interval.
pub const ROUNDS_PER_STAGE_OF_A_GATE: [u64; 4] = [7, 3, 10, 10];

/// Differences below this factor come and go with the layout of code and memory.
pub const SMALLEST_EFFECT: f64 = 1.05;

/// The ratios between which a difference is too small to count.
pub const MARGIN_OF_SAME: [f64; 2] = [1.0 / SMALLEST_EFFECT, SMALLEST_EFFECT];

/// Each end of the interval of two rivals' ratio is moved out by this factor.
///
/// The rounds of one run lie close together in time, and share whatever state the machine is in.
/// Two rivals run different code, which that state does not slow alike.
const DRIFT_OF_A_RATIO: f64 = 1.005;

/// A ratio's interval is also widened by `gap.powf(this)`, where `gap` is the slower time over the
/// faster. That is 1.4% for twice the time.
///
/// The further a ratio is from 1, the less code the rivals share, and the less drift cancels.
const DRIFT_WITH_THE_GAP: f64 = 0.02;

/// The factor where both rivals stayed disturbed. A shared core can move such a ratio by up to 8%.
const DRIFT_WHEN_DISTURBED: f64 = 1.10;

/// The factor for two times from another tool. Their samples were taken at different moments, so
/// nothing cancels, and their own spread cannot show how the machine changed in between.
const DRIFT_WHEN_UNPAIRED: f64 = 1.10;

/// The factor for a time. It drifts further than a ratio, since nothing cancels.
const DRIFT_OF_A_TIME: f64 = 1.01;

/// A shared core makes code take up to this many times as long.
const SLOWDOWN_WHEN_DISTURBED: f64 = 2.0;

/// What may be said about a case's time against a rival's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is the case that the others are measured against.
    Reference,
    /// The ratio's whole interval is below [`MARGIN_OF_SAME`].
    Faster,
    /// The whole interval is above that margin.
    Slower,
    /// The whole interval is within that margin.
    Same,
    /// The interval crosses an end of that margin.
    Undecided,
}

impl Verdict {
    /// Judges a ratio of times by its whole interval.
    pub fn of(ratio: Estimate) -> Self {
        let [floor, ceiling] = MARGIN_OF_SAME;
        if ratio.high < floor {
            Self::Faster
        } else if ratio.low > ceiling {
            Self::Slower
        } else if ratio.low >= floor && ratio.high <= ceiling {
            Self::Same
        } else {
            Self::Undecided
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reference => "reference",
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Same => "same",
            Self::Undecided => "undecided",
        })
    }
}

/// A round's nanoseconds per iteration. It is the median of the samples, which passes over short
/// interruptions that were not detected.
pub fn per_iteration(timing: &Timing) -> f64 {
    median(&mut times_per_iteration(timing))
}

fn mean_per_iteration(timing: &Timing) -> f64 {
    mean(&times_per_iteration(timing))
}

/// A case's nanoseconds per iteration, from its own rounds alone. There is none if it has too few
/// rounds for an interval.
///
/// To set a case beside its rivals, use [`Comparison::time`](super::Comparison::time), which allows
/// for the machine's speed changing between rounds.
pub fn own_time(case: &Case) -> Option<Estimate> {
    if let Some(samples) = case.imported_samples(TIME) {
        return Some(samples.median);
    }
    let round_times = case.rounds.iter().map(per_iteration).collect();
    let within_this_run = Estimate::of(round_times)?;
    let fast_time = fast_round(&case.rounds);
    let mut time = within_this_run
        .widened_to_include(fast_time)
        .widened(DRIFT_OF_A_TIME);
    if case.was_disturbed() {
        time.low /= SLOWDOWN_WHEN_DISTURBED;
    }
    Some(time)
}

/// The time that a reference's ratios are multiplied by. It is its [`own_time`], unless that misses
/// periodic work. [`ratio`] counts such work, so the rivals would seem faster than they ever were.
pub(super) fn time_of_a_reference(reference: &Case) -> Option<Estimate> {
    let of_medians = own_time(reference)?;
    let means = reference.rounds.iter().map(mean_per_iteration).collect();
    match Estimate::of(means) {
        Some(of_means) if of_means.low > of_medians.high * SMALLEST_EFFECT => {
            // The slow samples may have been the machine's doing after all.
            let time = of_means.widened(DRIFT_OF_A_TIME);
            Some(time.widened_to_include(of_medians.low))
        }
        _ => Some(of_medians),
    }
}

/// Every sample of a case's time, in nanoseconds per iteration.
pub fn time_samples(case: &Case) -> Vec<f64> {
    match case.imported_samples(TIME) {
        Some(samples) => samples.values.clone(),
        None => case.rounds.iter().flat_map(times_per_iteration).collect(),
    }
}

/// The time of the round that only a tenth of `rounds` beat. There must be a round.
///
/// A machine can run slower for most of a run without that being detected, which moves the median.
/// A slowdown only adds time, so the fastest rounds show what the run would have found without it.
fn fast_round<'a>(rounds: impl IntoIterator<Item = &'a Timing>) -> f64 {
    let mut times: Vec<f64> = rounds.into_iter().map(per_iteration).collect();
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 10]
}

/// `case`'s time over `other`'s. Ours are paired by round, so that a slowdown of the machine
/// cancels. There is no ratio between cases that did different amounts of work. In a gate, `case`
/// is the new side and `other` is the old side of the same case.
///
/// It is of the medians of each round's samples, or of their means if the two ways give intervals
/// that do not overlap.
pub fn ratio(case: &Case, other: &Case) -> Option<Estimate> {
    if case.dropped_share() != other.dropped_share() {
        return None;
    }
    if case.imported.is_some() || other.imported.is_some() {
        // A report can neither print nor draw a ratio that may be 0 or infinite.
        let is_bounded = |ratio: &Estimate| ratio.low > 0.0 && ratio.high.is_finite();
        return unpaired_ratio(case, other).filter(is_bounded);
    }
    let of_medians = paired_ratio(case, other, per_iteration)?;
    let of_means = ratio_of_means(case, other)?;
    // A round's time is usually the median of its samples. But slow samples that one case has in
    // every round are its own periodic work, which medians miss. That shows as two intervals that
    // do not overlap, and then the means are used.
    let disagree = of_means.low > of_medians.high || of_means.high < of_medians.low;
    let within_this_run = if disagree { of_means } else { of_medians };

    // Two builds of one case, as the gate compares, run nearly the same code and drift together.
    // A case against itself also ends here, so its ratio is exactly 1.
    if case.id == other.id {
        return Some(within_this_run);
    }
    Some(with_drift(within_this_run, case, other))
}

/// `case`'s time over `rival`'s, from the mean of each round's samples, with no allowance for
/// drift.
pub fn ratio_of_means(case: &Case, rival: &Case) -> Option<Estimate> {
    paired_ratio(case, rival, mean_per_iteration)
}

/// The ratio of two times that were not taken side by side. Its interval holds if both of theirs
/// do, and the machine's speed has not changed by more than `DRIFT_WHEN_UNPAIRED` in between.
///
/// With few samples, a time's interval can reach down to 0. The ratio's interval then starts at 0,
/// or has an infinite upper end.
pub fn unpaired_ratio(case: &Case, rival: &Case) -> Option<Estimate> {
    let time = own_time(case)?;
    let rivals_time = own_time(rival)?;
    if time.high == 0.0 && rivals_time.high == 0.0 {
        return Some(Estimate::exact(1.0));
    }
    if rivals_time.value == 0.0 {
        return None;
    }
    if time.high == 0.0 {
        return Some(Estimate::exact(0.0));
    }
    let ratio = time.multiplied_by(rivals_time.inverse());
    Some(ratio.widened(DRIFT_WHEN_UNPAIRED))
}

/// The median, over the rounds that both cases have, of `case`'s time over `rival`'s.
fn paired_ratio(case: &Case, rival: &Case, time_of: fn(&Timing) -> f64) -> Option<Estimate> {
    let mut ratios = Vec::new();
    for timing in &case.rounds {
        let same_round = rival
            .rounds
            .binary_search_by_key(&timing.round, |other| other.round);
        if let Ok(index) = same_round {
            ratios.push(time_of(timing) / time_of(&rival.rounds[index]));
        }
    }
    Estimate::of(ratios)
}

/// Widens the ratio of two rivals by what one run cannot show.
fn with_drift(ratio: Estimate, case: &Case, rival: &Case) -> Estimate {
    let fast_time = fast_round(shared_rounds(case, rival));
    let rivals_fast_time = fast_round(shared_rounds(rival, case));
    let ratio = ratio.widened_to_include(fast_time / rivals_fast_time);

    let gap = ratio.value.max(1.0 / ratio.value);
    let ratio = ratio.widened(gap.powf(DRIFT_WITH_THE_GAP));

    if case.was_disturbed() && rival.was_disturbed() {
        return ratio.widened(DRIFT_WHEN_DISTURBED);
    }
    let mut ratio = ratio.widened(DRIFT_OF_A_RATIO);
    // A case that alone was disturbed may be much faster than it looks.
    if case.was_disturbed() {
        ratio.low /= SLOWDOWN_WHEN_DISTURBED;
    }
    if rival.was_disturbed() {
        ratio.high *= SLOWDOWN_WHEN_DISTURBED;
    }
    ratio
}

/// The rounds of `case` that `other` has too.
fn shared_rounds<'a>(case: &'a Case, other: &Case) -> impl Iterator<Item = &'a Timing> {
    let other_has = |round| other.rounds.iter().any(|timing| timing.round == round);
    case.rounds
        .iter()
        .filter(move |timing| other_has(timing.round))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Comparison;
    use crate::testing::timed;

    /// A case that always takes `factor` times as long as [`rival`].
    fn taking(factor: f64) -> Case {
        timed("pool/steady/array/10", [100.0 * factor; 7])
    }

    fn rival() -> Case {
        timed("pool/steady/queue/10", [100.0; 7])
    }

    fn disturbed(mut case: Case) -> Case {
        for timing in &mut case.rounds {
            timing.is_disturbed = true;
        }
        case
    }

    fn verdict(case: Case, rival: Case) -> Verdict {
        Verdict::of(ratio(&case, &rival).unwrap())
    }

    /// The ratio of a case that is as fast as its rival, but for one slow sample in some rounds.
    fn ratio_with_a_slow_sample_in(rounds: usize) -> f64 {
        let mut case = taking(1.0);
        for timing in &mut case.rounds[..rounds] {
            timing.nanos[1] *= 4;
        }
        ratio(&case, &rival()).unwrap().value
    }

    #[test]
    fn a_verdict_needs_the_whole_interval() {
        let judge = |low, high| {
            Verdict::of(Estimate {
                value: (low + high) / 2.0,
                low,
                high,
            })
        };
        assert_eq!(judge(0.80, 0.94), Verdict::Faster);
        assert_eq!(judge(1.06, 1.30), Verdict::Slower);
        assert_eq!(judge(0.96, 1.04), Verdict::Same);
        assert_eq!(judge(1.01, 1.04), Verdict::Same);
        assert_eq!(judge(1.02, 1.30), Verdict::Undecided);
        assert_eq!(judge(0.50, 2.00), Verdict::Undecided);
    }

    #[test]
    fn a_slow_sample_is_ignored_if_few_rounds_have_one() {
        assert_eq!(ratio_with_a_slow_sample_in(3), 1.0);
    }

    #[test]
    fn a_slow_sample_counts_if_every_round_has_one() {
        assert_eq!(ratio_with_a_slow_sample_in(7), 2.0);
    }

    #[test]
    fn an_interval_of_rivals_allows_for_drift() {
        assert_eq!(verdict(taking(1.053), rival()), Verdict::Undecided);
        assert_eq!(verdict(taking(1.06), rival()), Verdict::Slower);
    }

    #[test]
    fn intervals_hold_the_usual_figures_of_a_case_that_was_slowed_in_most_rounds() {
        let mut rounds = [120.0; 55];
        rounds[..12].fill(100.0);
        let slowed = timed("pool/steady/array/10", rounds);
        let rival = timed("pool/steady/queue/10", [100.0; 55]);
        assert!(own_time(&slowed).unwrap().low < 100.0);
        assert_eq!(verdict(slowed, rival), Verdict::Undecided);
    }

    #[test]
    fn a_wide_gap_is_allowed_more_drift_than_a_narrow_one() {
        let upper_end_in_thousandths = |factor: f64| {
            let ratio = ratio(&taking(factor), &rival()).unwrap();
            (1000.0 * ratio.high / ratio.value).round()
        };
        assert_eq!(upper_end_in_thousandths(1.0), 1005.0);
        assert_eq!(upper_end_in_thousandths(2.0), 1019.0);
        assert_eq!(upper_end_in_thousandths(0.5), 1019.0);
    }

    #[test]
    fn a_busy_machine_leaves_only_a_large_gap_decided() {
        let on_a_busy_machine = |factor| verdict(disturbed(taking(factor)), disturbed(rival()));
        assert_eq!(on_a_busy_machine(1.1), Verdict::Undecided);
        assert_eq!(on_a_busy_machine(1.2), Verdict::Slower);
    }

    #[test]
    fn a_case_that_alone_was_disturbed_is_not_called_slower_for_it() {
        assert_eq!(verdict(disturbed(taking(1.8)), rival()), Verdict::Undecided);
    }

    #[test]
    fn a_case_is_not_called_faster_than_a_rival_that_alone_was_disturbed() {
        assert_eq!(
            verdict(taking(1.0 / 1.8), disturbed(rival())),
            Verdict::Undecided
        );
    }

    #[test]
    fn a_case_that_loses_even_to_a_disturbed_rival_is_slower() {
        assert_eq!(verdict(taking(1.8), disturbed(rival())), Verdict::Slower);
    }

    #[test]
    fn a_slowdown_that_hits_both_cases_cancels() {
        let slowdowns = [1.0, 1.0, 3.0, 3.0, 1.0, 2.0, 1.0, 5.0, 1.0, 1.0];
        let case = |nanos: f64| {
            timed(
                "pool/steady/queue/10",
                slowdowns.map(|slowdown| slowdown * nanos),
            )
        };
        let ratio = ratio(&case(1100.0), &case(990.0)).unwrap();
        assert!((ratio.low - 1.111).abs() < 0.001);
        assert!((ratio.high - 1.111).abs() < 0.001);
    }

    #[test]
    fn a_rival_keeps_its_time_beside_a_reference_with_periodic_work() {
        let rival = timed("pool/steady/queue/10", [100.0; 10]);
        let mut reference = timed("pool/steady/allocate/10", [100.0; 10]);
        for round in &mut reference.rounds {
            let usual = round.nanos[0];
            round.nanos = vec![usual, usual, usual, 5 * usual];
        }
        let comparison = Comparison::of(&[&reference, &rival], Some("allocate"));
        assert_eq!(comparison.time(&reference).unwrap().value, 200.0);
        assert_eq!(comparison.time(&rival).unwrap().value, 100.0);
    }
}
