//! Compares two builds, and decides whether a change has made a benchmark worse.
//!
//! An *instrument* is what `--metrics` chooses: time, allocations or instructions. It gives one or
//! more *metrics*. A *figure* is one metric's value for one case on one side, the old or the new.
//! A *count* is any figure but a time, such as allocations, bytes or instructions.
//!
//! A [`Gate`] has three entry points, all in the `run` module:
//!
//! - [`Gate::against_commit`] builds and measures both the working tree and a commit.
//! - [`Gate::measure_one_build`] measures one build, for its budgets and any stored baseline.
//! - [`Gate::judge_results_file`] judges results from a file, and so skips step 2 below.
//!
//! A gate decides in four steps:
//!
//! 1. `run` builds the sides that it needs. `scope` chooses the cases, and `config` reads their
//!    limits and budgets from `gate.toml`.
//! 2. `side_by_side` measures the old and the new build. It first asks `unchanged` which cases
//!    provably do the same work in both. Those need no comparison, and only their budgets are
//!    checked. A count that has changed, or exceeds its budget, is taken again: `repeats` says
//!    which counts, and how often. A time gets more rounds, up to 30, until it passes or fails its
//!    limit.
//! 3. For each metric of each case, `judge` checks the rise against its limit, and the new figure
//!    against any budget. Each check has a status, and goes into an [`Outcome`]. An `[[accept]]`
//!    entry can excuse a rise, an inconclusive check, a removal, a changed workload or an old side
//!    that cannot be built, but not an exceeded budget.
//!    **The rule for a count is in `judge/count.rs`, and the rule for a time is in
//!    `judge/time.rs`.** A budget simply must not be exceeded: see `judge/new_side.rs`.
//!    `explain` finds the code behind a failed check.
//! 4. [`Outcome::decision`] is `CouldNotCheck` if there is any problem, such as a case that crashed
//!    or vanished. Otherwise it is `Failed` if a check failed, and `Passed` if none did. With
//!    `--strict`, a *doubt* turns that pass into `CouldNotCheck`. A doubt is an inconclusive check,
//!    a caveat or a figure that was not compared. [`output`] writes it all up.
//!
//! [`history`] measures and compares neighbouring commits in this way, without budgets. [`profile`]
//! only counts one case on both sides, once.

mod check;
mod config;
mod explain;
pub mod history;
mod judge;
mod outcome;
pub mod output;
pub mod profile;
mod renames;
mod repeats;
mod run;
mod scope;
mod side_by_side;
mod unchanged;

pub use config::{Config, ConfigFile};
pub use explain::Edits;
pub use outcome::{Decision, Outcome};
pub use run::{Evidence, Gate};
pub use side_by_side::{Builder, MergeBase};
pub use unchanged::Coverage;

#[cfg(test)]
mod tests;
