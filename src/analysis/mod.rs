//! From samples to statements. Pure functions of [`Results`](crate::results::Results).

mod estimate;
mod ratio;
mod sweep;

pub use estimate::Estimate;
pub use ratio::{BATCH, SMALLEST_EFFECT, Verdict, ratio, time};
pub use sweep::{Comparison, Sweep, needs_second_look, sweeps};
