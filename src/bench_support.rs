//! Lets the programs in `benches/` run the suite's cases without keeping their own list of them.

use std::time::Duration;

use anyhow::Result;
use criterion::{BenchmarkId, Criterion, SamplingMode};
pub use patternbench_games::protocol::{COUNTED_FUNCTION, COUNTING_TUNABLES};
use patternbench_games::protocol::{Input, SpareCapacity};
use patternbench_results::{CaseId, Catalog, Seed, Selection};

use crate::suite::{Runner, Suite, heap};
pub use crate::worker::PLAY_ARGUMENT;

impl Suite {
    /// The id of every case, at the workloads' own sizes.
    ///
    /// # Panics
    /// If the suite is malformed: a name used twice, say.
    pub fn case_ids(self) -> Vec<String> {
        let cases = every_case(&completed(self));
        cases.iter().map(CaseId::to_string).collect()
    }
}

/// Registers every case with criterion. One of criterion's iterations is one cycle of the workload.
pub fn register(suite: Suite, criterion: &mut Criterion) {
    heap::simulate_level_load();
    let suite = completed(suite);
    let cases = every_case(&suite);
    for workload_cases in cases.chunk_by(|a, b| a.family == b.family && a.workload == b.workload) {
        let CaseId {
            family, workload, ..
        } = &workload_cases[0];
        let mut group = criterion.benchmark_group(format!("{family}/{workload}"));
        group.sampling_mode(SamplingMode::Flat);
        for id in workload_cases {
            // Set up on first use, so that a case which criterion's filter skips costs nothing.
            let mut runner = None;
            group.bench_function(BenchmarkId::new(&id.variant, &id.size), |bencher| {
                let set_up = || warm_runner(&suite, id).expect("it is listed");
                let runner = runner.get_or_insert_with(set_up);
                bencher.iter_custom(|cycles| runner.time(cycles));
            });
        }
        group.finish();
    }
}

/// A built-in case in its steady state, as a function that times a given number of its cycles.
pub fn timer(id: &str) -> impl FnMut(u64) -> Duration + use<> {
    let mut runner = warm_builtin_runner(id);
    move |cycles| runner.time(cycles)
}

/// The built-in suite's catalog as JSON, for the tests of other crates.
pub fn builtin_catalog() -> String {
    catalog(&completed(Suite::builtin())).to_json()
}

/// The same for the workloads of a scenario file with this text.
pub fn scenario_catalog(text: &str) -> String {
    let input = Input::Scenario(text.into());
    let suite = Suite::builtin().complete(Some(&input));
    catalog(&suite.expect("the scenario is valid")).to_json()
}

pub(crate) fn warm_builtin_runner(id: &str) -> Runner {
    let suite = completed(Suite::builtin());
    let runner = id.parse().and_then(|id| warm_runner(&suite, &id));
    runner.expect("the case exists")
}

fn warm_runner(suite: &Suite, id: &CaseId) -> Result<Runner> {
    let workload = suite.prepare(id, Seed::DEFAULT, SpareCapacity::default())?;
    Ok(workload.set_up(&id.variant)?.warmed_up())
}

fn completed(suite: Suite) -> Suite {
    suite.complete(None).expect("there is no file to be wrong")
}

fn catalog(suite: &Suite) -> Catalog {
    suite.catalog().expect("the suite is well formed")
}

fn every_case(suite: &Suite) -> Vec<CaseId> {
    let everything = Selection {
        all: true,
        ..Selection::default()
    };
    everything.candidates(&catalog(suite))
}
