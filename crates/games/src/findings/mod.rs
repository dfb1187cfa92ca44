//! Decides what to say about a run of a game suite.
//!
//! Each statement is a [`Finding`]: the id of a message, and the values that go into it. Findings
//! are in no language, so tests can check them against the figures. [`crate::sentences`] writes
//! each as one whole sentence. The text of every message is in `messages/en.ftl`.

mod advice;
mod answers;
mod caveats;
mod conclusion;
mod finding;
mod garbage;
mod grouping;
mod headline;
pub mod paper;
mod study;
mod workload;

pub use advice::what_to_use;
pub use answers::{Answered, answered};
pub(crate) use finding::finding;
pub use finding::{Finding, Value};
pub use garbage::collections;
pub use headline::{best_of_the_rest, headline};
pub use workload::{of_workload, on_what_ran};

#[cfg(test)]
mod tests;
