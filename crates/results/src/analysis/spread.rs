//! Handles counts that vary from process to process, as a `HashMap`'s do with its random keys.
//!
//! Such a case is counted in several processes. Its *spread* is the highest count minus the lowest.
//! A change that is no larger than the spread may be chance.

use super::{C_ALLOCATIONS, INSTRUCTIONS, Metric, median};
use crate::Case;

/// A count's spread is known once that count has this many readings.
pub const KNOWN_SPREAD: usize = 10;

/// Where the old spread is not known, a change is beyond chance only if it exceeds this many times
/// the wider of the two sides' spreads. It is above 1 because a single stored count may lie outside
/// the range of all the later ones.
const MARGIN_FOR_AN_UNKNOWN_SPREAD: f64 = 1.5;

/// How many processes a case's counts should come from, the first included.
#[derive(Clone, Copy)]
pub enum Repeats {
    /// Its allocations should be counted in this many.
    Heap(usize),
    /// Its instructions should be counted in this many.
    Instructions(usize),
}

impl Repeats {
    /// How often to count the instructions of a case that varies.
    pub const VARYING_INSTRUCTIONS: Self = Self::Instructions(16);
    /// How often to count its allocations. This takes more processes to be sure of, since a hash
    /// table may grow in only one out of many.
    pub const VARYING_HEAP: Self = Self::Heap(40);

    /// The steps that find the spread of a case of which nothing is known. Each says what to
    /// count next, if anything, given the counts of the steps before it.
    pub const TO_FIND_A_SPREAD: [fn(&Case) -> Option<Self>; 4] = [
        |_| Some(Self::Instructions(2)),
        |case| varies(case).then_some(Self::VARYING_INSTRUCTIONS),
        // Instructions move with any change in the path that the code takes. Without them, only
        // many counts of the heap can tell whether a case varies.
        |case| {
            case.instructions
                .is_none()
                .then_some(Self::Heap(KNOWN_SPREAD))
        },
        |case| varies(case).then_some(Self::VARYING_HEAP),
    ];
}

/// How many processes have counted the allocations of `case`.
pub fn heap_readings(case: &Case) -> usize {
    processes(case)
        .filter(|process| process.heap.is_some())
        .count()
}

/// How many processes have counted the instructions of `case`.
pub fn instruction_readings(case: &Case) -> usize {
    processes(case)
        .filter(|process| process.instructions.is_some())
        .count()
}

/// What each process found for `case`, the first included.
fn processes(case: &Case) -> impl Iterator<Item = &Case> {
    case.recounts.iter().chain([case])
}

/// Whether any count of `case` differs between its processes.
pub fn varies(case: &Case) -> bool {
    let mut counted_metrics = Metric::of_the_heap().chain([INSTRUCTIONS, C_ALLOCATIONS]);
    counted_metrics.any(|metric| varies_in(case, metric))
}

fn varies_in(case: &Case, metric: &Metric) -> bool {
    let first_count = metric.first_reading(case);
    let mut later_counts = case
        .recounts
        .iter()
        .filter_map(|repeat| metric.first_reading(repeat));
    later_counts.any(|count| Some(count) != first_count)
}

/// Whether the instructions of `case` were counted at least twice, and none of its counts differs.
///
/// Two processes are enough, since instructions move with any change in the path that code takes.
pub fn is_known_not_to_vary(case: &Case) -> bool {
    instruction_readings(case) > 1 && !varies(case)
}

/// What each process found for one metric of one case. A time of ours has a single reading.
/// Each sample of an imported figure counts as a process.
pub struct Readings {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    /// How many processes gave a reading.
    pub processes: usize,
    /// It was read in [`KNOWN_SPREAD`] processes, or the case [`is_known_not_to_vary`].
    pub is_spread_known: bool,
}

impl Readings {
    /// The readings of `metric` in `case`. There are none unless its first process has one.
    pub fn of(case: &Case, metric: &Metric) -> Option<Self> {
        let mut readings = metric.readings(case)?;
        // This also sorts the readings.
        let median = median(&mut readings);
        Some(Self {
            median,
            low: readings[0],
            high: readings[readings.len() - 1],
            processes: readings.len(),
            is_spread_known: readings.len() >= KNOWN_SPREAD || is_known_not_to_vary(case),
        })
    }

    /// Whether the change from `old` may be chance. It may if it is no larger than the old spread
    /// or, if that is unknown, than 1.5 times the wider of the two.
    pub fn is_within_the_spread_of(&self, old: &Self) -> bool {
        let change = (self.median - old.median).abs();
        let most_by_chance = if old.is_spread_known {
            old.spread()
        } else {
            MARGIN_FOR_AN_UNKNOWN_SPREAD * self.spread().max(old.spread())
        };
        change <= most_by_chance
    }

    fn spread(&self) -> f64 {
        self.high - self.low
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::ALLOCATIONS;
    use crate::testing::case;

    #[test]
    fn a_count_that_varies_is_its_median_and_not_its_first_reading() {
        let counted = |allocations| case("pool/steady/queue/100", 1000.0, allocations);
        let mut varying = counted(9);
        varying.recounts = vec![counted(4), counted(5)];
        assert_eq!(ALLOCATIONS.of(&varying), Some(5.0));
        assert_eq!(ALLOCATIONS.first_reading(&varying), Some(9.0));
    }
}
