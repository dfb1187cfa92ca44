//! From samples to statements. Pure functions of [`Results`](crate::results::Results).

mod advice;
mod audit;
mod blame;
mod claims;
mod comparison;
mod crossover;
mod estimate;
pub mod findings;
mod growth;
mod metric;
mod pauses;
mod ratio;
pub mod reproduction;
mod samples;
mod spread;
mod sweep;
mod two_speeds;
mod worst_frames;

pub use audit::{LARGEST_MOVE, Move, moves};
pub use blame::changed_sites;
pub use comparison::Comparison;
pub use estimate::Estimate;
pub use metric::{
    ALLOCATIONS, BYTES, C_ALLOCATIONS, COLLECTIONS, INSTRUCTIONS, Limit, METRICS, Metric, PEAK,
    TIME, Unit,
};
pub use pauses::Pauses;
pub use ratio::{LOOKS, MARGIN_OF_SAME, Verdict, ratio, time};
pub use spread::{Counts, KNOWN_SPREAD, Repeats, is_steady, varies};
pub use sweep::{Sweep, needs_more_rounds, sweeps};
pub use two_speeds::two_speeds;
pub use worst_frames::{FrameProfile, profiles_are_whole};
