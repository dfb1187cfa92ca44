//! The collector's pauses, over the rounds of a case.

use super::{Estimate, median};
use crate::{Case, Iterations, Pause, Timing};

pub struct Pauses {
    /// The iterations of a round.
    pub iterations: Iterations,
    /// The nanoseconds of an iteration with no collection.
    pub ordinary: f64,
    pub count: Estimate,
    /// The iteration and the length of the first pause, the second, and so on, over the rounds. A stall
    /// of the machine that lengthens a pause is not in every round, and goes.
    pub each: Vec<(f64, Estimate)>,
}

impl Pauses {
    /// `None` in a runtime with no collector.
    pub fn of(case: &Case) -> Option<Self> {
        let rounds: Vec<(&Timing, &[Pause])> = case
            .rounds
            .iter()
            .filter_map(|it| Some((it, &it.pauses.as_ref()?[..])))
            .collect();
        let over_rounds = |figure: &dyn Fn(&Timing, &[Pause]) -> f64| {
            Estimate::or_range(
                rounds
                    .iter()
                    .map(|(timing, pauses)| figure(timing, pauses))
                    .collect(),
            )
        };
        let count = over_rounds(&|_, pauses| pauses.len() as f64)?;
        let ordinary = over_rounds(&|timing, _| {
            timing
                .iterations
                .average(timing.nanos[0].saturating_sub(timing.paused()))
        })?;
        let nth = |place: usize| {
            let all = rounds.iter().filter_map(|(_, pauses)| pauses.get(place));
            let (mut iterations, lengths): (Vec<f64>, _) =
                all.map(|it| (it.iteration as f64, it.nanos as f64)).unzip();
            Estimate::or_range(lengths).map(|length| (median(&mut iterations), length))
        };
        let count = Estimate {
            value: count.value.ceil(),
            ..count
        };
        Some(Self {
            iterations: Iterations(
                over_rounds(&|timing, _| timing.iterations.0 as f64)?.value as u64,
            ),
            ordinary: ordinary.value,
            each: (0..count.value as usize).filter_map(nth).collect(),
            count,
        })
    }

    /// The iterations that are played for each collection.
    pub fn iterations_between(&self) -> Estimate {
        self.count
            .inverse()
            .times(Estimate::exact(self.iterations.0 as f64))
    }

    pub fn median(&self) -> Option<Estimate> {
        self.by_length().get(self.each.len() / 2).copied()
    }

    pub fn longest(&self) -> Option<Estimate> {
        self.by_length().pop()
    }

    fn by_length(&self) -> Vec<Estimate> {
        let mut lengths: Vec<Estimate> = self.each.iter().map(|(_, length)| *length).collect();
        lengths.sort_by(|a, b| a.value.total_cmp(&b.value));
        lengths
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::paused;

    #[test]
    fn a_stall_in_every_round_lengthens_no_pause() {
        let mut case = paused("pool/scene/allocate/1000@mono", 3000.0, 40, 9e6);
        for (round, timing) in case.rounds.iter_mut().enumerate() {
            timing.pauses.as_mut().unwrap()[3 * round].nanos += 30_000_000;
        }
        let pauses = Pauses::of(&case).unwrap();
        assert_eq!(
            (pauses.count.value, pauses.longest().unwrap().value),
            (40.0, 9e6)
        );
    }

    #[test]
    fn no_collection_is_a_count_of_0_and_no_pause() {
        let pauses = Pauses::of(&paused("pool/scene/queue/1000@mono", 3000.0, 0, 0.0)).unwrap();
        assert_eq!(
            (pauses.count.high, pauses.median(), pauses.ordinary),
            (0.0, None, 3000.0)
        );
    }
}
