//! Invented results of the built-in suite, so that findings and reports are tested without a clock.

pub use patternbench_results::testing::{case, id, paused, rename, timed};
use patternbench_results::{Case, Results, testing};

/// A run of the built-in suite that found `cases`.
pub fn results(cases: impl IntoIterator<Item = Case>) -> Results {
    let catalog = serde_json::from_str(&patternbench::bench_support::builtin_catalog()).unwrap();
    testing::results_of(catalog, cases)
}

/// Three pools at two sizes: a reference, one as fast, and one that falls behind.
pub fn small_run() -> Results {
    results(testing::small_run().cases)
}
