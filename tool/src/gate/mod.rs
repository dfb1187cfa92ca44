//! The CI gate: limits, comparing two results, and what CI shows. It runs nothing.

mod acceptance;
mod budgets;
mod comparable;
mod compare;
mod config;
mod explain;
mod loosened;
mod outcome;
pub mod output;
mod scope;
mod steps;
mod timing;
mod values;
mod varying;

pub use acceptance::Acceptances;
pub use budgets::{check_budgets, note_unused_limits};
pub use compare::Comparer;
pub use config::Config;
pub use explain::add_sites;
pub use loosened::loosened;
pub use outcome::{Decision, Outcome};
pub use scope::Scope;
pub use steps::{shortfalls, steps};
pub use timing::{MOST_BATCHES, judge_time, needs_another_batch};
pub use values::Change;
pub use varying::{STAGES, plan_repeats};

#[cfg(test)]
mod tests;
