//! The CI gate: limits, comparing two results, building a git ref, and what CI shows.

mod acceptance;
mod budgets;
mod comparable;
mod compare;
mod config;
mod explain;
pub mod freshness;
mod gauge;
mod loosened;
mod outcome;
pub mod output;
mod scope;
pub mod sides;
mod timing;
mod values;
mod varying;

pub use acceptance::{Acceptances, Change};
pub use budgets::check_budgets;
pub use compare::Comparer;
pub use config::Config;
pub use explain::add_call_sites;
pub use loosened::loosened;
pub use outcome::{Outcome, Verdict};
pub use scope::Scope;
pub use timing::{MOST_BATCHES, judge_time, needs_another_batch};
pub use varying::{find_own_spreads, find_spreads};

#[cfg(test)]
mod tests;
