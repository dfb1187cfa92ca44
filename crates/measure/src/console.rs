//! How a measurement keeps its user informed. Nothing in this crate prints.

use patternbench_results::{CaseId, Round};

/// Where notes and progress go. The command line writes them to standard error.
pub trait Console: Sync {
    /// Shows a line of text.
    fn note(&self, text: &str);

    /// Starts showing progress, until the result is dropped.
    fn progress_bar(&self) -> ProgressBar;
}

/// The stages of a measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Check,
    CountHeaps,
    CountInstructions,
    Time(Round),
}

/// Takes a step, the share of its work that has just been done, and perhaps the case that comes next.
///
/// For timing, the share is of one batch of rounds. It is never called while a clock runs.
pub type Progress<'a> = &'a (dyn Fn(Step, f64, Option<&CaseId>) + Sync);

/// An owned [`Progress`].
pub type ProgressBar = Box<dyn Fn(Step, f64, Option<&CaseId>) + Sync>;
