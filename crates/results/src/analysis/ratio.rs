//! Times, ratios of times, and what may be said about them.

use std::fmt;

use super::samples::times_per_iteration;
use super::{Estimate, median};
use crate::{Case, Timing};

/// The batches of a report. A case goes on to the next only while a statement about it is
/// undecided. At each total the interval is well inside its allowance, so that the chance of a
/// miss at any of the looks stays under 5%.
pub const LOOKS: [u64; 4] = [7, 7, 14, 27];

/// Differences below this factor come and go with the layout of code and memory.
pub const SMALLEST_EFFECT: f64 = 1.05;

/// The ratios between which a difference is too small to count.
pub const MARGIN_OF_SAME: [f64; 2] = [1.0 / SMALLEST_EFFECT, SMALLEST_EFFECT];

/// The rounds of one run lie close together in time, and share whatever state the machine is in. Two
/// rivals run different code, which that state does not slow alike. So each end of their interval is
/// moved out by this factor.
const DRIFT_OF_A_RATIO: f64 = 1.005;
/// The further a ratio is from 1, the less code the rivals share, and the less of that drift cancels.
/// So the factor is multiplied by the gap between them to this power: 1.4% more for twice the time.
const DRIFT_WITH_THE_GAP: f64 = 0.02;
/// The factor where both rivals stayed disturbed. A shared core has moved such a ratio by up to 8%.
const DRIFT_WHEN_DISTURBED: f64 = 1.10;
/// A time drifts further than a ratio, since nothing cancels.
const DRIFT_OF_A_TIME: f64 = 1.01;
/// A shared core makes code take up to this many times as long.
const SLOWDOWN_WHEN_DISTURBED: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Reference,
    Faster,
    Slower,
    Same,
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

/// A round's nanoseconds per iteration. The median passes over short interruptions that went unseen.
pub fn per_iteration(timing: &Timing) -> f64 {
    median(&mut times_per_iteration(timing))
}

/// Nanoseconds per iteration.
pub fn time(case: &Case) -> Option<Estimate> {
    let within_this_run = Estimate::of(case.rounds.iter().map(per_iteration).collect())?;
    let mut time = within_this_run
        .holding(fast_round(&case.rounds))
        .widened(DRIFT_OF_A_TIME);
    if case.was_disturbed() {
        time.low /= SLOWDOWN_WHEN_DISTURBED;
    }
    Some(time)
}

/// The time of the round that only a tenth of `rounds` beat. There must be a round.
///
/// A slow spell can last for most of a run without being detected, and then moves the median. It only
/// ever adds time, so the fastest rounds show what the run would have found without it.
fn fast_round<'a>(rounds: impl IntoIterator<Item = &'a Timing>) -> f64 {
    let mut times: Vec<f64> = rounds.into_iter().map(per_iteration).collect();
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 10]
}

/// The rounds of `case` that `other` has too.
fn shared_rounds<'a>(case: &'a Case, other: &Case) -> impl Iterator<Item = &'a Timing> {
    let is_shared = |timing: &&Timing| {
        other
            .rounds
            .iter()
            .any(|theirs| theirs.round == timing.round)
    };
    case.rounds.iter().filter(is_shared)
}

/// `case`'s time over `rival`'s, paired by round so that a slow spell of the machine cancels.
/// There is none between cases that did different amounts of work.
pub fn ratio(case: &Case, rival: &Case) -> Option<Estimate> {
    if case.dropped_share() != rival.dropped_share() {
        return None;
    }
    let by = |per_iteration: fn(&Timing) -> f64| {
        let ratios = case.rounds.iter().filter_map(|timing| {
            let paired = rival
                .rounds
                .binary_search_by_key(&timing.round, |other| other.round)
                .ok()?;
            Some(per_iteration(timing) / per_iteration(&rival.rounds[paired]))
        });
        Estimate::of(ratios.collect())
    };
    let mean = |timing: &Timing| {
        let samples = times_per_iteration(timing);
        samples.iter().sum::<f64>() / samples.len() as f64
    };
    let (typical, whole) = (by(per_iteration)?, by(mean)?);
    // Slow samples that one side has in every round are its own periodic work, and no interruption.
    let are_apart = whole.low > typical.high || whole.high < typical.low;
    let within_this_run = if are_apart { whole } else { typical };
    // Two builds of one case, as the gate compares, run nearly the same code, and so drift together.
    Some(if case.id == rival.id {
        within_this_run
    } else {
        with_drift(within_this_run, case, rival)
    })
}

/// Widens the ratio of two rivals by what one run cannot show.
fn with_drift(ratio: Estimate, case: &Case, rival: &Case) -> Estimate {
    let in_fast_rounds =
        fast_round(shared_rounds(case, rival)) / fast_round(shared_rounds(rival, case));
    let ratio = ratio.holding(in_fast_rounds);
    let gap = ratio.value.max(1.0 / ratio.value);
    let ratio = ratio.widened(gap.powf(DRIFT_WITH_THE_GAP));
    let usual = ratio.widened(DRIFT_OF_A_RATIO);
    match (case.was_disturbed(), rival.was_disturbed()) {
        (false, false) => usual,
        (true, true) => ratio.widened(DRIFT_WHEN_DISTURBED),
        (true, false) => Estimate {
            low: usual.low / SLOWDOWN_WHEN_DISTURBED,
            ..usual
        },
        (false, true) => Estimate {
            high: usual.high * SLOWDOWN_WHEN_DISTURBED,
            ..usual
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::timed;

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
    fn a_slow_sample_counts_if_every_round_has_one() {
        let with_spikes = |rounds: usize| {
            let [mut case, rival] =
                ["array", "queue"].map(|it| timed(&format!("pool/steady/{it}/10"), [100.0; 7]));
            case.rounds
                .iter_mut()
                .take(rounds)
                .for_each(|timing| timing.nanos[1] *= 4);
            ratio(&case, &rival).unwrap().value
        };
        assert_eq!([3, 7].map(with_spikes), [1.0, 2.0]);
    }

    /// The verdict on a case that takes `factor` times its rival's time.
    fn verdict_if_disturbed(factor: f64, are_disturbed: [bool; 2]) -> Verdict {
        let mut cases = [
            timed("pool/steady/array/10", [100.0 * factor; 7]),
            timed("pool/steady/queue/10", [100.0; 7]),
        ];
        for (case, is_disturbed) in cases.iter_mut().zip(are_disturbed) {
            case.rounds
                .iter_mut()
                .for_each(|timing| timing.is_disturbed = is_disturbed);
        }
        Verdict::of(ratio(&cases[0], &cases[1]).unwrap())
    }

    #[test]
    fn an_interval_of_rivals_allows_for_drift() {
        assert_eq!(verdict_if_disturbed(1.053, [false; 2]), Verdict::Undecided);
        assert_eq!(verdict_if_disturbed(1.06, [false; 2]), Verdict::Slower);
    }

    #[test]
    fn an_unseen_spell_that_slows_one_rival_in_most_rounds_leaves_its_usual_figures_in_the_intervals()
     {
        let rounds = (0..55).map(|round| if round < 12 { 100.0 } else { 120.0 });
        let slowed = timed("pool/steady/array/10", rounds);
        let rival = timed("pool/steady/queue/10", [100.0; 55]);
        assert_eq!(
            Verdict::of(ratio(&slowed, &rival).unwrap()),
            Verdict::Undecided
        );
        assert!(time(&slowed).unwrap().low < 100.0);
    }

    #[test]
    fn a_wide_gap_is_allowed_more_drift_than_a_narrow_one() {
        let allowance = |factor: f64| {
            let case = timed("pool/steady/array/10", [100.0 * factor; 7]);
            let ratio = ratio(&case, &timed("pool/steady/queue/10", [100.0; 7])).unwrap();
            (1000.0 * ratio.high / ratio.value).round()
        };
        assert_eq!([1.0, 2.0, 0.5].map(allowance), [1005.0, 1019.0, 1019.0]);
    }

    #[test]
    fn a_busy_machine_leaves_only_a_large_gap_decided() {
        assert_eq!(verdict_if_disturbed(1.1, [true; 2]), Verdict::Undecided);
        assert_eq!(verdict_if_disturbed(1.2, [true; 2]), Verdict::Slower);
    }

    #[test]
    fn a_rival_that_alone_was_disturbed_is_not_called_slower_for_it() {
        assert_eq!(verdict_if_disturbed(1.8, [true, false]), Verdict::Undecided);
        assert_eq!(
            verdict_if_disturbed(1.0 / 1.8, [false, true]),
            Verdict::Undecided
        );
        assert_eq!(verdict_if_disturbed(1.8, [false, true]), Verdict::Slower);
    }

    #[test]
    fn a_slow_spell_that_hits_both_rivals_cancels() {
        let machine = [1.0, 1.0, 3.0, 3.0, 1.0, 2.0, 1.0, 5.0, 1.0, 1.0];
        let case = |nanos: f64| timed("pool/steady/queue/10", machine.map(|pace| pace * nanos));
        let ratio = ratio(&case(1100.0), &case(990.0)).unwrap();
        assert!((ratio.low - 1.111).abs() < 0.001 && (ratio.high - 1.111).abs() < 0.001);
    }
}
