//! What a run shows, as values. `report` turns each into one whole sentence.

mod advice;
mod answers;
mod finding;
mod lead;
mod workload;

pub use advice::what_to_use;
pub use answers::{Answered, answered};
pub use finding::{Finding, Value};
pub use lead::headline;
pub use workload::{of_workload, on_what_ran};
