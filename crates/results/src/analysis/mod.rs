//! Turns samples into figures: medians, intervals, ratios and ranks. All of it is pure functions.
//!
//! A [`Metric`] reads one figure from a case, as an [`Estimate`]: a value with its interval. A
//! [`Comparison`] holds one workload's cases at one size, and a [`Sweep`] holds one workload's
//! comparisons at every size.

mod comparison;
mod estimate;
mod metric;
mod other_figures;
mod pauses;
mod ratio;
mod samples;
mod spread;
mod sweep;
mod two_speeds;
mod worst_iteration;

pub use comparison::Comparison;
pub use estimate::{Estimate, median};
pub use metric::table::{
    ALLOCATIONS, BYTES, C_ALLOCATIONS, COLLECTIONS, INSTRUCTIONS, ITERATIONS_PLAYED, LEAKED_BYTES,
    LONGEST_PAUSE, MEDIAN_PAUSE, PEAK, SETUP_ALLOCATIONS, TIME, WORST_ITERATION,
};
pub use metric::{LimitKind, Metric, Unit};
pub use other_figures::other_figures;
pub use pauses::Pauses;
pub use ratio::{
    MARGIN_OF_SAME, ROUNDS_PER_STAGE_OF_A_GAME_RUN, ROUNDS_PER_STAGE_OF_A_GATE, SMALLEST_EFFECT,
    Verdict, own_time, per_iteration, ratio, ratio_of_means, time_samples, unpaired_ratio,
};
pub use spread::{
    KNOWN_SPREAD, Readings, Repeats, heap_readings, instruction_readings, is_known_not_to_vary,
    varies,
};
pub use sweep::{Sweep, sweeps};
pub use two_speeds::two_speeds;
pub use worst_iteration::{IterationProfile, any_case_has_pauses, worst_iteration};
