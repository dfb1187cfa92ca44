//! Compares two builds, and decides whether a change has made a benchmark worse.
//!
//! A [`Gate`] decides in four steps:
//!
//! 1. `scope` chooses the cases, and `config` reads their limits and budgets from `gate.toml`.
//! 2. `side_by_side` measures the old and the new build. Whatever seems to have risen is measured again.
//! 3. `budgets` and `compare` hold each figure to its budget and its limit. Each of those is one
//!    check in an [`Outcome`].
//! 4. [`Outcome::decision`] turns the checks into a pass or a failure, and [`output`] writes that up.
//!
//! [`history`] takes steps 2 and 3 for each commit in a range. [`profile`] takes step 2 for one case.

mod acceptance;
mod budgets;
mod comparable;
mod compare;
mod config;
mod config_file;
mod explain;
pub mod history;
mod loosened;
mod outcome;
pub mod output;
pub mod profile;
mod run;
mod scope;
mod side_by_side;
mod timing;
mod values;
mod varying;

use acceptance::Acceptances;
use budgets::{check_budgets, note_unused_limits};
use compare::Comparer;
pub use config::Config;
pub use config_file::ConfigFile;
use loosened::loosened;
pub use outcome::{Decision, Outcome};
pub use run::{Evidence, Gate};
use scope::Scope;
pub use side_by_side::{Builder, MergeBase};
use timing::judge_time;
use values::Change;

#[cfg(test)]
mod tests;
