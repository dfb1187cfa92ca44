//! Counts that vary from process to process, as those of a `HashMap` do with its random keys.

use super::median;
use super::metric::{C_ALLOCATIONS, INSTRUCTIONS, Metric};
use crate::Case;

/// From this many counts, a case's own spread is known.
pub const KNOWN_SPREAD: usize = 10;

/// How many processes a case's counts should come from, the first included.
#[derive(Clone, Copy)]
pub enum Repeats {
    Heap(usize),
    Instructions(usize),
}

impl Repeats {
    pub const VARYING_INSTRUCTIONS: Self = Self::Instructions(16);
    /// A table may grow in one process out of many, so the heap takes more to be sure of.
    pub const VARYING_HEAP: Self = Self::Heap(40);

    /// One after another, these find the spread of a case of which nothing is known.
    pub const TO_FIND_A_SPREAD: [fn(&Case) -> Option<Self>; 4] = [
        |_| Some(Self::Instructions(2)),
        |case| varies(case).then_some(Self::VARYING_INSTRUCTIONS),
        // Instructions move with any change of path. Without them, only many heap counts can tell.
        |case| {
            case.instructions
                .is_none()
                .then_some(Self::Heap(KNOWN_SPREAD))
        },
        |case| varies(case).then_some(Self::VARYING_HEAP),
    ];

    pub fn heaps(case: &Case) -> usize {
        case.again
            .iter()
            .chain([case])
            .filter(|it| it.heap.is_some())
            .count()
    }

    pub fn instructions(case: &Case) -> usize {
        case.again
            .iter()
            .chain([case])
            .filter(|it| it.instructions.is_some())
            .count()
    }
}

pub fn varies(case: &Case) -> bool {
    let differs = |metric: &Metric| {
        case.again
            .iter()
            .filter_map(|it| metric.of(it))
            .any(|it| Some(it) != metric.of(case))
    };
    Metric::of_the_heap()
        .chain([INSTRUCTIONS, C_ALLOCATIONS])
        .any(differs)
}

pub fn is_steady(case: &Case) -> bool {
    Repeats::instructions(case) > 1 && !varies(case)
}

/// One metric of one case, from each process that counted it.
pub struct Counts {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    pub processes: usize,
    /// Enough processes were counted to show how far it varies.
    pub is_spread_known: bool,
}

impl Counts {
    pub fn of(case: &Case, metric: &Metric) -> Option<Self> {
        let mut all: Vec<f64> = case
            .again
            .iter()
            .filter_map(|it| metric.of(it))
            .chain([metric.of(case)?])
            .collect();
        let (median, is_spread_known) = (
            median(&mut all),
            all.len() >= KNOWN_SPREAD || is_steady(case),
        );
        Some(Self {
            median,
            low: all[0],
            high: all[all.len() - 1],
            processes: all.len(),
            is_spread_known,
        })
    }

    /// Whether chance cannot explain the gap from `old`. Between steady counts, it explains none.
    pub fn is_apart_from(&self, old: &Self) -> bool {
        let [own, theirs] = [self, old].map(|it| it.high - it.low);
        // A single stored count may itself have been a rare one, beyond all that are seen now.
        (self.median - old.median).abs()
            > if old.is_spread_known {
                theirs
            } else {
                1.5 * own.max(theirs)
            }
    }
}
