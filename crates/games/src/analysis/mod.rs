//! What can be worked out from a game suite's results, before any of it is put into words.

pub mod advice;
pub mod claims;
pub mod crossover;
pub mod growth;
mod leading;
mod rounds;

pub use leading::{Leading, headline_sweeps};
pub use rounds::schedule_for_a_report;
