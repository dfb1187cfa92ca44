//! The harness for a project's criterion benchmarks, which need no change to be measured.
//!
//! Their programs are built with a probe inside criterion. The probe announces each benchmark that
//! its program reaches, and runs as many iterations of it as we ask for.
//!
//! Each benchmark first gets a [trial] run, which decides its [plan] of iterations. Its
//! [instructions] are then counted under callgrind, its [heap] is counted natively, and its [timing]
//! is taken in rounds. The counts take fewer iterations of a routine that is [stateless]. All of these
//! reach a benchmark through the same layers:
//!
//! - [`benchmarks`] knows which program has which benchmark, and runs the programs in parallel.
//! - [`visitor`] takes one program to the wanted benchmarks, and recovers when it fails.
//! - [`session`] talks to the probe in one process.
//! - [`program`] makes the command that starts that process.

mod benchmarks;
mod counting;
mod deadline;
mod fault;
mod fingerprints;
mod heap;
mod ids;
mod instructions;
mod kept_readings;
mod plan;
mod program;
mod routine;
mod session;
mod sharing;
mod sites;
mod stateless;
mod timing;
mod trial;
mod visit;
mod visitor;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use benchmarks::{Benchmark, Benchmarks, StepProgress};
use fault::Outcome;
use patternbench_results::{Build, Case, CaseId, Catalog, Cause, Instrument, Round, Sites};
use program::{Layout, Mode, Program};
use session::Session;
use trial::{Trial, TrialRun};

use crate::fingerprint::{Fingerprints, Side};
use crate::project::{Built, Programs, Skipped, Targets};
use crate::{
    Description, Harness, HarnessKind, Progress, Reading, Setup, Step, callgrind, page_cache,
};

/// Raise this with any change that gives the same code other counts. Version 0.2 recorded none.
const COUNTING_METHOD: u32 = 6;

pub static KIND: HarnessKind = HarnessKind {
    flag: "criterion",
    help: "Take the criterion benchmarks of the cargo project here, as they are",
    targets: Targets::CriterionBenches,
    open: |built, setup| Ok(Box::new(Criterion::open(built, setup)?)),
};

struct Criterion {
    build: Build,
    side: Side,
    benchmarks: Benchmarks,
    skipped: Vec<Skipped>,
    /// The cases of the build that this one will be compared with.
    other_side: Mutex<HashMap<CaseId, Case>>,
}

impl Criterion {
    /// Runs each program once, to list its benchmarks.
    fn open(built: Built, setup: Setup) -> Result<Self> {
        let Programs::Benches(benches) = built.programs else {
            unreachable!("cargo builds the targets that `KIND` asks for");
        };
        let mut programs = Vec::new();
        for program in benches.programs {
            programs.push(Program {
                built: program,
                setup: setup.clone(),
                seeded_random: benches.seeded_random.clone(),
            });
        }
        Ok(Self {
            build: benches.build,
            side: Side::new(built.slot_folder, built.root),
            benchmarks: Benchmarks::list(programs)?,
            skipped: benches.skipped,
            other_side: Mutex::default(),
        })
    }

    fn other_side(&self) -> MutexGuard<'_, HashMap<CaseId, Case>> {
        self.other_side
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Harness for Criterion {
    fn describe(&self) -> Result<Description> {
        let build = Build {
            program: "patternbench".into(),
            counting_method: Some(COUNTING_METHOD),
            ..self.build.clone()
        };
        let mut unsupported_targets = Vec::new();
        for skipped in &self.skipped {
            if let Skipped::AnotherHarness { target, .. } = skipped {
                unsupported_targets.push(target.clone());
            }
        }
        Ok(Description {
            build,
            catalog: Catalog::of_benchmarks(&self.build.program, &self.benchmarks.ids()),
            notes: self.skipped.iter().map(Skipped::to_string).collect(),
            listing_failures: self.benchmarks.listing_failures.clone(),
            unsupported_targets,
        })
    }

    fn supports(&self, instrument: Instrument) -> Result<()> {
        if instrument == Instrument::Instructions {
            callgrind::valgrind_version()?;
            ensure!(
                patternbench_probe::callgrind::IS_SUPPORTED,
                "instructions are counted on x86-64 and AArch64 only"
            );
        }
        Ok(())
    }

    fn set_other_side(&self, others: &[Case]) {
        let by_id = others.iter().map(|case| (case.id.clone(), case.clone()));
        *self.other_side() = by_id.collect();
    }

    fn renameable_ids(&self) -> Vec<CaseId> {
        self.benchmarks.ids()
    }

    fn rename(&mut self, from: &CaseId, to: &CaseId) {
        self.benchmarks.rename(from, to);
    }

    fn fingerprints(&self, ids: &[CaseId]) -> Result<Fingerprints> {
        fingerprints::take(&self.benchmarks, ids, &self.side)
    }

    /// Gives each benchmark its trial, unless it has had one.
    fn prepare_checks(&self, ids: &[CaseId], progress: Progress) -> Result<()> {
        for id in ids {
            let needed_functions = self.benchmarks[id].needed_functions.get();
            self.benchmarks.visitor_of(id).need(needed_functions);
        }
        let run_trial = |_: &Benchmark, session: &mut Session| TrialRun::take(session);

        let mut untried: Vec<&CaseId> = ids.iter().collect();
        untried.retain(|&id| self.benchmarks[id].trial_run.get().is_none());
        let mode = Mode::Plain {
            layout: Layout::FIRST,
        };
        let progress = StepProgress {
            step: Step::Check,
            progress,
        };
        let outcomes = self
            .benchmarks
            .visit_with_progress(mode, &untried, progress, run_trial)?;
        for (id, outcome) in untried.into_iter().zip(outcomes) {
            self.benchmarks[id].trial_run.get_or_init(|| outcome);
        }
        Ok(())
    }

    /// A benchmark gives no answer to check, so this only says whether it ran in its trial.
    fn check(&self, id: &CaseId, _count_heap: bool) -> Result<Case> {
        let benchmark = self.benchmarks.get(id);
        let benchmark = benchmark.context("there is no such benchmark")?;
        match benchmark
            .trial_run
            .get()
            .context("the benchmark has had no trial")?
        {
            Outcome::Done(run) => {
                let read = || Trial::read(Case::new(id.clone()), run, self.other_side().get(id));
                Ok(benchmark.trial.get_or_init(read).case.clone())
            }
            Outcome::Failed(fault) => {
                let mut case = Case::new(id.clone());
                case.fail(fault.reason.clone());
                Ok(case)
            }
        }
    }

    fn count_heaps(
        &self,
        cases: &mut [&mut Case],
        reading: Reading,
        progress: Progress,
    ) -> Result<()> {
        counting::count_heaps(&self.benchmarks, cases, reading, progress)
    }

    fn count_instructions(
        &self,
        cases: &mut [&mut Case],
        reading: Reading,
        progress: Progress,
    ) -> Result<()> {
        counting::count_instructions(&self.benchmarks, cases, reading, progress)
    }

    fn turns<'a>(&self, ids: Vec<&'a CaseId>) -> Vec<Vec<&'a CaseId>> {
        timing::turns(&self.benchmarks, &ids)
    }

    fn time(&self, cases: &mut [&mut Case], round: Round) -> Result<()> {
        timing::time_turn(&self.benchmarks, cases, round)
    }

    fn end_round(&self) -> Result<()> {
        sharing::finish_waiting_programs()?;
        self.benchmarks.program_files().for_each(page_cache::reload);
        Ok(())
    }

    fn sites(&self, costs: &[(&Case, Cause)], callgrind_file: Option<&Path>) -> Vec<Sites> {
        let profiles = match sites::Profiles::take(&self.benchmarks, costs, callgrind_file) {
            Ok(profiles) => profiles,
            Err(error) => return costs.iter().map(|_| Err(anyhow!("{error:#}"))).collect(),
        };
        costs
            .iter()
            .map(|&(case, cause)| profiles.sites(&case.id, cause, &self.side.sources))
            .collect()
    }
}
