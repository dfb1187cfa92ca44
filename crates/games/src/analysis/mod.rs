//! What can be worked out from a game suite's results, before any of it is put into words.
//!
//! Most of it reads a `Sweep`, which is one workload at every size that was measured. A sweep has
//! a `Comparison` for each size, which holds the variants' cases at that size.

pub mod advice;
pub mod claims;
pub mod crossover;
mod featured;
pub mod garbage;
pub mod growth;
mod rounds;
pub mod spread;
pub mod standing;

pub use featured::{Featured, clearest_comparison, featured_or_all, headline_sweeps, shows_pauses};
pub use rounds::schedule_for_a_run;
