//! Times, ratios of times, and what may be said about them.

use std::fmt;

use super::estimate::{Estimate, median};
use crate::results::{Case, SMALLEST_EFFECT, Timing};

/// The rounds in a batch of the gate, the audit or a history.
pub const BATCH: u64 = 10;
/// The batches of a report. A case goes on to the next only while a statement about it is
/// undecided. At each total the interval is well inside its allowance, so that the chance of a
/// miss at any of the looks stays under 5%.
pub const LOOKS: [u64; 4] = [7, 7, 14, 27];

/// The ratios between which a difference is too small to count.
pub const MARGIN_OF_SAME: [f64; 2] = [1.0 / SMALLEST_EFFECT, SMALLEST_EFFECT];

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

/// A round's nanoseconds per frame. The median passes over samples that were interrupted.
pub(super) fn per_frame(timing: &Timing) -> f64 {
    median(&mut timing.nanos.iter().map(|&nanos| timing.frames.average(nanos)).collect::<Vec<_>>())
}

/// Nanoseconds per frame.
pub fn time(case: &Case) -> Option<Estimate> {
    Estimate::of(case.rounds.iter().map(per_frame).collect())
}

/// `case`'s time over `rival`'s, paired by round so that a slow spell of the machine cancels.
/// There is none between cases that did different amounts of work.
pub fn ratio(case: &Case, rival: &Case) -> Option<Estimate> {
    if case.dropped_share() != rival.dropped_share() {
        return None;
    }
    let by = |per_frame: fn(&Timing) -> f64| {
        let ratios = case.rounds.iter().filter_map(|timing| {
            let paired =
                rival.rounds.binary_search_by_key(&timing.round, |other| other.round).ok()?;
            Some(per_frame(timing) / per_frame(&rival.rounds[paired]))
        });
        Estimate::of(ratios.collect())
    };
    let mean = |timing: &Timing| {
        timing.frames.average(timing.nanos.iter().sum()) / timing.nanos.len() as f64
    };
    let (typical, whole) = (by(per_frame)?, by(mean)?);
    // Slow samples that one side has in every round are its own periodic work, and no interruption.
    Some(if whole.low > typical.high || whole.high < typical.low { whole } else { typical })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_results::timed;

    #[test]
    fn a_verdict_needs_the_whole_interval() {
        let judge = |low, high| Verdict::of(Estimate { value: (low + high) / 2.0, low, high });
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
            case.rounds.iter_mut().take(rounds).for_each(|timing| timing.nanos[1] *= 4);
            ratio(&case, &rival).unwrap().value
        };
        assert_eq!([3, 7].map(with_spikes), [1.0, 2.0]);
    }

    #[test]
    fn a_slow_spell_that_hits_both_rivals_cancels() {
        let machine = [1.0, 1.0, 3.0, 3.0, 1.0, 2.0, 1.0, 5.0, 1.0, 1.0];
        let case = |nanos: f64| timed("pool/steady/queue/10", machine.map(|pace| pace * nanos));
        let ratio = ratio(&case(1100.0), &case(990.0)).unwrap();
        assert!((ratio.low - 1.111).abs() < 0.001 && (ratio.high - 1.111).abs() < 0.001);
    }
}
