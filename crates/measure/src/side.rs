//! A side of a measurement: one harness with its cases. A comparison of two builds has a side for
//! each.

use patternbench_results::Case;

use crate::Harness;

/// A harness, and its cases as far as they are measured.
pub struct Side<'a> {
    pub harness: &'a dyn Harness,
    pub cases: &'a mut [Case],
}
