//! What a run shows, as values. `report` turns each into one whole sentence.

mod advice;
mod answers;
mod conclusion;
mod finding;
mod garbage;
mod lead;
pub mod paper;
mod workload;

pub use advice::what_to_use;
pub use answers::{Answered, answered};
pub(crate) use finding::finding;
pub use finding::{Finding, Value};
pub use garbage::collections;
pub use lead::{best_of_the_rest, headline};
pub use workload::{of_workload, on_what_ran};

#[cfg(test)]
mod tests;
