//! Sums up the garbage collector's pauses over the rounds of a case.

use super::{Estimate, median};
use crate::{Case, Iterations, Pause, Timing};

/// The garbage collections in a typical round of one case.
pub struct Pauses {
    /// The iterations of a round.
    pub iterations: Iterations,
    /// The nanoseconds of an iteration with no collection.
    pub ordinary: f64,
    /// The number of collections in a round.
    pub count: Estimate,
    /// The first pause, the second, and so on.
    pub each: Vec<TypicalPause>,
}

/// A pause as the median over the rounds has it. That removes a stall of the machine, which
/// lengthens the pause in only some rounds.
#[derive(Clone, Copy)]
pub struct TypicalPause {
    /// The iteration that it falls in.
    pub iteration: f64,
    pub nanos: Estimate,
}

/// A round in a runtime that has a collector.
struct CollectedRound<'a> {
    timing: &'a Timing,
    pauses: &'a [Pause],
}

impl CollectedRound<'_> {
    /// The nanoseconds of an iteration, without the pauses.
    fn ordinary_iteration(&self) -> f64 {
        let outside_pauses = self.timing.nanos[0].saturating_sub(self.timing.paused_nanos());
        self.timing.iterations.average(outside_pauses)
    }
}

impl Pauses {
    /// The pauses of `case`, or `None` in a runtime with no collector.
    pub fn of(case: &Case) -> Option<Self> {
        let mut rounds = Vec::new();
        for timing in &case.rounds {
            if let Some(pauses) = &timing.pauses {
                rounds.push(CollectedRound { timing, pauses });
            }
        }
        let mut count = median_over(&rounds, |round| round.pauses.len() as f64)?;
        count.value = count.value.ceil();
        let ordinary = median_over(&rounds, |round| round.ordinary_iteration())?;
        let iterations = median_over(&rounds, |round| round.timing.iterations.0 as f64)?;
        let each = (0..count.value as usize).filter_map(|index| typical_pause(&rounds, index));
        Some(Self {
            iterations: Iterations(iterations.value as u64),
            ordinary: ordinary.value,
            count,
            each: each.collect(),
        })
    }

    /// The iterations that are played for each collection.
    pub fn iterations_between(&self) -> Estimate {
        let iterations = Estimate::exact(self.iterations.0 as f64);
        self.count.inverse().multiplied_by(iterations)
    }

    /// The nanoseconds of the median pause, if there was a collection.
    pub fn median(&self) -> Option<Estimate> {
        self.sorted_lengths().get(self.each.len() / 2).copied()
    }

    /// The nanoseconds of the longest pause, if there was a collection.
    pub fn longest(&self) -> Option<Estimate> {
        self.sorted_lengths().pop()
    }

    fn sorted_lengths(&self) -> Vec<Estimate> {
        let mut lengths: Vec<Estimate> = self.each.iter().map(|pause| pause.nanos).collect();
        lengths.sort_by(|a, b| a.value.total_cmp(&b.value));
        lengths
    }
}

fn median_over(rounds: &[CollectedRound], figure: fn(&CollectedRound) -> f64) -> Option<Estimate> {
    Estimate::median_or_range(rounds.iter().map(figure).collect())
}

/// The pause at `index`, over the rounds that have one there.
fn typical_pause(rounds: &[CollectedRound], index: usize) -> Option<TypicalPause> {
    let mut iterations = Vec::new();
    let mut lengths = Vec::new();
    for round in rounds {
        if let Some(pause) = round.pauses.get(index) {
            iterations.push(pause.iteration as f64);
            lengths.push(pause.nanos as f64);
        }
    }
    let nanos = Estimate::median_or_range(lengths)?;
    let iteration = median(&mut iterations);
    Some(TypicalPause { iteration, nanos })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::paused;

    #[test]
    fn a_stall_in_a_different_pause_of_each_round_lengthens_no_pause() {
        let mut case = paused("pool/scene/allocate/1000@mono", 3000.0, 40, 9e6);
        for (round, timing) in case.rounds.iter_mut().enumerate() {
            timing.pauses.as_mut().unwrap()[3 * round].nanos += 30_000_000;
        }
        let pauses = Pauses::of(&case).unwrap();
        assert_eq!(pauses.count.value, 40.0);
        assert_eq!(pauses.longest().unwrap().value, 9e6);
    }

    #[test]
    fn no_collection_is_a_count_of_0_and_no_pause() {
        let case = paused("pool/scene/queue/1000@mono", 3000.0, 0, 0.0);
        let pauses = Pauses::of(&case).unwrap();
        assert_eq!(pauses.count.high, 0.0);
        assert_eq!(pauses.median(), None);
        assert_eq!(pauses.ordinary, 3000.0);
    }
}
