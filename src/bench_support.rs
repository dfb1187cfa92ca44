//! What `benches/` needs in order to run the suite without a list of cases of its own.

use std::time::Duration;

use anyhow::Result;
use criterion::{BenchmarkId, Criterion, SamplingMode};
use patternbench_games::protocol::SpareCapacity;
pub use patternbench_games::protocol::{COUNTED_FUNCTION, COUNTING_TUNABLES};
use patternbench_results::{CaseId, Seed, Selection};

use crate::suite::{Runner, Suite, heap};
pub use crate::worker::PLAY_ARGUMENT;

impl Suite {
    /// The id of every case, at the workloads' own sizes.
    ///
    /// # Panics
    /// If the suite is malformed: a name used twice, say.
    pub fn case_ids(self) -> Vec<String> {
        with_every_case(self)
            .1
            .iter()
            .map(CaseId::to_string)
            .collect()
    }
}

fn with_every_case(suite: Suite) -> (Suite, Vec<CaseId>) {
    let suite = suite.complete(None).expect("there is no file to be wrong");
    let catalog = suite.catalog().expect("the suite is well formed");
    (
        suite,
        Selection {
            all: true,
            ..Selection::default()
        }
        .candidates(&catalog),
    )
}

/// Registers every case with criterion. An iteration is one cycle of the workload.
pub fn register(suite: Suite, criterion: &mut Criterion) {
    heap::inhabit();
    let (suite, cases) = with_every_case(suite);
    for workload in cases.chunk_by(|a, b| (&a.family, &a.workload) == (&b.family, &b.workload)) {
        let mut group =
            criterion.benchmark_group(format!("{}/{}", workload[0].family, workload[0].workload));
        group.sampling_mode(SamplingMode::Flat);
        for id in workload {
            // Set up on first use, so that a case which criterion's filter skips costs nothing.
            let mut runner = None;
            group.bench_function(BenchmarkId::new(&id.variant, &id.size), |bencher| {
                let runner = runner.get_or_insert_with(|| ready(&suite, id).expect("it is listed"));
                bencher.iter_custom(|cycles| runner.time(cycles));
            });
        }
        group.finish();
    }
}

/// A built-in case in its steady state, as a function that times so many of its cycles.
pub fn timer(id: &str) -> impl FnMut(u64) -> Duration + use<> {
    let mut runner = warmed_up(id);
    move |cycles| runner.time(cycles)
}

/// The built-in suite's catalog, for the tool's tests.
pub fn builtin_catalog() -> String {
    with_every_case(Suite::builtin())
        .0
        .catalog()
        .expect("the suite is well formed")
        .to_json()
}

pub(crate) fn warmed_up(id: &str) -> Runner {
    let suite = with_every_case(Suite::builtin()).0;
    id.parse()
        .and_then(|id| ready(&suite, &id))
        .expect("the case exists")
}

fn ready(suite: &Suite, id: &CaseId) -> Result<Runner> {
    Ok(suite.prepare(id, Seed::DEFAULT, SpareCapacity::default())?(&id.variant)?.warmed_up())
}
