use crate::results::{Case, Round};
use crate::targets::Target;

/// A target, and its cases as far as they are measured.
pub struct Side<'a> {
    pub target: &'a dyn Target,
    pub cases: &'a mut [Case],
}

/// The stages of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Check,
    Count,
    Time(Round),
}

/// Told that a step has got so much further, as a share of its work. For timing, that is a share
/// of the batch. It is never called while a clock runs.
pub type Progress<'a> = &'a (dyn Fn(Step, f64) + Sync);
