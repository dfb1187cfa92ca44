//! From samples to statements. Pure functions of [`Results`](crate::results::Results).

mod advice;
mod audit;
mod claims;
mod crossover;
mod estimate;
mod growth;
mod ratio;
mod sweep;
mod worst_frames;

pub use advice::{Advice, NOTICEABLE, Spread};
pub use audit::{LARGEST_MOVE, Move, moves};
pub use claims::{Answer, Point, Reading, answer};
pub use crossover::crossovers;
pub use estimate::{Estimate, median};
pub use growth::{Basis, Growth, growth};
pub use ratio::{BATCH, MARGIN_OF_SAME, SMALLEST_EFFECT, Verdict, ratio, time};
pub use sweep::{Comparison, Sweep, needs_second_look, sweeps};
pub use worst_frames::FrameProfile;
