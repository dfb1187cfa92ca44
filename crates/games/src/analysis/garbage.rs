//! How much garbage a case makes, in whichever metric its runtime can give.

use patternbench_results::Case;
use patternbench_results::analysis::{ALLOCATIONS, BYTES, COLLECTIONS, Metric};

/// The most direct metric of garbage that the case has.
pub fn metric(case: &Case) -> Option<&'static Metric> {
    [ALLOCATIONS, BYTES, COLLECTIONS]
        .into_iter()
        .find(|metric| metric.of(case).is_some())
}

/// The case's garbage, in that metric.
pub fn amount(case: &Case) -> Option<f64> {
    metric(case)?.of(case)
}

/// Whether the case is known to make no garbage.
pub fn is_absent(case: &Case) -> bool {
    amount(case) == Some(0.0)
}
