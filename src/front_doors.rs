//! What `benches/` needs in order to run the suite without a list of cases of its own.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};

pub use crate::measure::COUNTING_ENVIRONMENT;
use crate::results::{CaseId, Selection};
pub use crate::suite::COUNTED_FUNCTION;
use crate::suite::{DEFAULT_SEED, Lineup, Runner, Suite, heap};

impl Suite {
    /// The id of every case, at the workloads' own sizes.
    ///
    /// # Panics
    /// If the suite is malformed: a name used twice, say.
    pub fn case_ids(self) -> Vec<String> {
        every_case(&Lineup::plain(self)).iter().map(CaseId::to_string).collect()
    }
}

fn every_case(lineup: &Lineup) -> Vec<CaseId> {
    let catalog = lineup.catalog().expect("the suite is well formed");
    Selection { all: true, ..Selection::default() }.candidates(&catalog)
}

/// Registers every case with criterion. An iteration is one cycle of the workload.
pub fn register(suite: Suite, criterion: &mut Criterion) {
    heap::inhabit();
    let lineup = Lineup::plain(suite);
    let cases = every_case(&lineup);
    for workload in cases.chunk_by(|a, b| (&a.family, &a.workload) == (&b.family, &b.workload)) {
        let mut group =
            criterion.benchmark_group(format!("{}/{}", workload[0].family, workload[0].workload));
        group.sampling_mode(SamplingMode::Flat);
        for id in workload {
            // Set up on first use, so that a case which criterion's filter skips costs nothing.
            let mut runner = None;
            group.bench_function(criterion::BenchmarkId::new(&id.variant, id.size), |bencher| {
                let runner = runner.get_or_insert_with(|| warmed_up(&lineup, id));
                bencher.iter_custom(|cycles| runner.time(cycles));
            });
        }
        group.finish();
    }
}

/// A built-in case in its steady state, as a function that times so many of its cycles.
pub fn timer(id: &str) -> impl FnMut(u64) -> Duration + use<> {
    let lineup = Lineup::plain(Suite::builtin());
    let case = every_case(&lineup).into_iter().find(|case| case.to_string() == id);
    let mut runner = warmed_up(&lineup, &case.expect("the case exists"));
    move |cycles| runner.time(cycles)
}

fn warmed_up(lineup: &Lineup, id: &CaseId) -> Runner {
    let stage = lineup.stage(&id.comparison(), DEFAULT_SEED);
    stage.and_then(|stage| stage.warmed_up(&id.variant)).expect("a listed case exists")
}

/// The hidden subcommand that plays one case's counted frames, for an outside counter.
pub const PLAY_COMMAND: &str = "__play";
