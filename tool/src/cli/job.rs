//! What the commands that measure share: their targets, their cases, and the results so far.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::options::{Cases, Workers, file_name};
use super::progress::Display;
use super::remark;
use crate::analysis::Repeats;
use crate::measure::{self, ClockLock, Schedule, Side, this_machine};
use crate::project::{BuildOptions, Built, Programs, Project, Repository, Skipped, freshness};
use crate::protocol::Input;
use crate::results::{Case, CaseId, Catalog, Cause, Instrument, Results, Runtime, Settings, Sites};
use crate::targets::{CSharp, Criterion, Program, Setup, Target, Worker};
use crate::text::list;

pub struct Job {
    /// The first describes the suite.
    targets: Vec<(Runtime, Box<dyn Target>)>,
    /// The first again, if it is a program built on patternbench.
    worker: Option<Worker>,
    /// Keeps another command from building over the programs.
    _project: Option<Project>,
    pub results: Results,
    /// A sentence for each bench program that could not list all its benchmarks.
    pub troubles: Vec<String>,
    /// The bench targets that `cargo bench` would run and we cannot.
    pub other_harnesses: Vec<String>,
}

/// Waits until no other run is at work. Keep the turn until the last chart is drawn.
pub fn take_turn() -> Result<ClockLock> {
    ClockLock::acquire(remark)
}

impl Job {
    /// For the criterion benches of the project here if `build` says so, or else for this program.
    pub fn open(cases: &Cases, workers: &Workers, build: &BuildOptions) -> Result<Self> {
        if !build.criterion {
            return build.ensure_unused().and_then(|()| Self::here(cases, workers));
        }
        cases.ensure_rust("--criterion")?;
        let project = Project::here(build, remark)?;
        let job = Self::of_built(project.build_working_tree(false)?, cases, workers, build)?;
        Ok(Self { _project: Some(project), ..job })
    }

    /// For this very program.
    pub fn here(cases: &Cases, workers: &Workers) -> Result<Self> {
        let mut job = Self::of(workers.this_program(cases.input()?)?, cases)?;
        if job.results.build.revision.is_none() && freshness::is_built_here() {
            job.results.build.revision =
                Repository::here().and_then(|it| it.working_revision()).ok();
        }
        Ok(job)
    }

    pub fn of_built(
        built: Built,
        cases: &Cases,
        workers: &Workers,
        build: &BuildOptions,
    ) -> Result<Self> {
        let setup = workers.setup(cases.input()?);
        let mut job = match built.programs {
            Programs::Suite(file) => {
                Self::of(Worker::new(Program::at(file, built.root), setup), cases)?
            }
            Programs::Benches(benches) => {
                ensure!(
                    setup.input.is_none(),
                    "--scenario is for the built-in suite, and does not go with --criterion"
                );
                let skipped = benches.skipped.clone();
                let target = Criterion::open(*benches, built.root, setup.clone())?;
                let troubles = target.troubles.clone();
                let mut job = Self::of_target(Box::new(target), &setup, cases)?;
                job.results.settings.command.extend(build.words());
                job.troubles = troubles;
                for skipped in skipped {
                    job.results.notes.push(skipped.to_string());
                    if let Skipped::AnotherHarness { target, .. } = skipped {
                        job.other_harnesses.push(target);
                    }
                }
                job
            }
        };
        job.results.build.revision = built.revision;
        job.results.notes.extend(built.notes);
        Ok(job)
    }

    pub fn of(worker: Worker, cases: &Cases) -> Result<Self> {
        let mut job = Self::of_target(Box::new(worker.clone()), &worker.setup, cases)?;
        let Results { settings, catalog, .. } = &mut job.results;
        for runtime in settings.selection.runtimes.iter().filter(|it| !it.is_rust()) {
            let target = CSharp::open(runtime, &worker, catalog)?;
            catalog.runtimes.push(target.info());
            job.targets.push((runtime.clone(), Box::new(target)));
        }
        Ok(Self { worker: Some(worker), ..job })
    }

    fn of_target(target: Box<dyn Target>, setup: &Setup, cases: &Cases) -> Result<Self> {
        let name = cases.scenario.as_deref().map(file_name);
        let (build, catalog) = target
            .describe()
            .with_context(|| format!("cannot use {}", name.as_deref().unwrap_or("the suite")))?;
        let scenario = match setup.input.as_deref() {
            Some(Input::Scenario(text)) => Some(Settings::without_comments(text)?),
            _ => None,
        };
        let settings = Settings {
            command: ["run".into()]
                .into_iter()
                .chain(name.into_iter().flat_map(|name| ["--scenario".into(), name]))
                .collect(),
            scenario,
            bullets: if let Some(Input::Bullets(size)) = setup.input.as_deref() {
                Some(*size)
            } else {
                None
            },
            selection: cases.selection()?,
            seed: setup.seed,
            metrics: Vec::new(),
            variables: setup.digests(),
        };
        let results = Results::begin(settings, build, this_machine(), catalog);
        Ok(Self {
            targets: vec![(Runtime::default(), target)],
            worker: None,
            _project: None,
            results,
            troubles: Vec::new(),
            other_harnesses: Vec::new(),
        })
    }

    /// Its catalog, and the program's own suite where a scenario has taken its place.
    pub fn catalogs(&self) -> Result<Vec<Catalog>> {
        let mut catalogs = vec![self.results.catalog.clone()];
        if let Some(mut plain) = self.worker.clone()
            && plain.setup.input.take().is_some()
        {
            catalogs.push(plain.describe()?.1);
        }
        Ok(catalogs)
    }

    /// The lines behind each of these costs, of cases in Rust that have been checked.
    pub fn sites(&self, costs: &[(CaseId, Cause)], keep: Option<&Path>) -> Vec<Sites> {
        let running = |(id, cause): &(CaseId, Cause)| {
            let mut cases = self.results.cases.iter().filter(|case| case.failure.is_none());
            cases.find(|case| case.id == *id).map(|case| (case, *cause))
        };
        let asked: Vec<_> = costs.iter().filter_map(running).collect();
        let mut found = self.targets[0].1.sites(&asked, keep).into_iter();
        let of = |cost| {
            running(cost)
                .and_then(|_| found.next())
                .with_context(|| format!("{} does not run", cost.0))?
        };
        costs.iter().map(of).collect()
    }

    /// Takes the workloads outside the core too.
    pub fn with_every_workload(mut self) -> Self {
        self.results.settings.selection.all = true;
        self
    }

    pub fn selected(&self) -> Result<Vec<CaseId>> {
        self.blaming_troubles(self.results.settings.selection.resolve(&self.results.catalog))
    }

    /// A filter may match nothing because the program that has its case broke down.
    pub fn blaming_troubles<T>(&self, selection: Result<T>) -> Result<T> {
        selection.map_err(|error| match &self.troubles[..] {
            [] => error,
            troubles => anyhow!("{}. So {error:#}", troubles.join("; ")),
        })
    }

    pub fn with_references(&self, ids: &[CaseId]) -> Vec<CaseId> {
        self.results.settings.selection.with_references(&self.results.catalog, ids)
    }

    pub fn ensure_optimised(&self, allow_debug: bool) -> Result<()> {
        let is_fit = self.results.build.is_optimised() || allow_debug;
        ensure!(
            is_fit || self.worker.is_some(),
            "the project's bench profile is not optimised, or has debug assertions; add --allow-debug to measure it anyway"
        );
        ensure!(
            is_fit,
            "this build is not optimised, so its figures would mislead. Use `cargo run --release`, \
             or add --allow-debug to measure it anyway"
        );
        Ok(())
    }

    /// Fails, with the remedy, unless some runtime of the run can use this instrument.
    pub fn has(&self, instrument: Instrument) -> Result<()> {
        let chosen = &self.results.settings.selection.runtimes;
        let used = self
            .targets
            .iter()
            .filter(|(runtime, _)| chosen.is_empty() || chosen.contains(runtime));
        used.map(|(_, target)| target.has(instrument))
            .reduce(|first, next| first.or_else(|why| next.or(Err(why))))
            .unwrap_or(Ok(()))
    }

    pub fn count_like(&self, other: &Results) {
        self.targets.iter().for_each(|(_, target)| target.count_like(&other.cases));
    }

    /// Plays `ids` once each. Where counting the heap takes no more than that, it does so too.
    pub fn check(&mut self, ids: &[CaseId]) -> Result<()> {
        let Results { catalog, settings, cases, .. } = &mut self.results;
        let heap = settings.metrics.contains(&Instrument::Allocations);
        for (runtime, target) in &self.targets {
            let own: Vec<CaseId> =
                ids.iter().filter(|id| id.runtime == *runtime).cloned().collect();
            let display = Display::new();
            let progress = |step, share, case: Option<&_>| display.advance(step, share, case);
            cases.extend(measure::check(&**target, catalog, &own, heap, &progress)?);
        }
        Ok(())
    }

    /// Checks `ids`, and counts them with the instruments of the settings.
    pub fn check_and_count(&mut self, ids: &[CaseId]) -> Result<()> {
        self.check(ids)?;
        let instruments = self.results.settings.metrics.clone();
        count(self.sides(), &instruments)
    }

    /// Takes every figure of `ids` that the settings ask for, as a report needs them.
    pub fn measure(&mut self, ids: &[CaseId]) -> Result<()> {
        let (instruments, catalog) =
            (self.results.settings.metrics.clone(), self.results.catalog.clone());
        remark(&format!(
            "measuring {} cases for {}",
            ids.len(),
            list(instruments.iter().map(Instrument::to_string))
        ));
        self.check_and_count(ids)?;
        // So that a gate can later judge a user's own code by its spread. Ours has none.
        for stage in Repeats::TO_FIND_A_SPREAD {
            measure::repeat(&mut self.sides(), |case| {
                stage(case).filter(|_| {
                    case.id.runtime.is_rust()
                        && catalog.variant(&case.id).is_some_and(|it| !it.builtin)
                })
            })?;
        }
        if instruments.contains(&Instrument::Time) {
            time(&Schedule::for_a_report(&catalog), self.sides())?;
        }
        Ok(())
    }

    /// Each target with its cases.
    pub fn sides(&mut self) -> Vec<Side<'_>> {
        let runtimes = self.results.cases.chunk_by_mut(|a, b| a.id.runtime == b.id.runtime);
        let side = |cases| {
            let cases: &mut [Case] = cases;
            Some(Side {
                target: &*self
                    .targets
                    .iter()
                    .find(|(runtime, _)| *runtime == cases[0].id.runtime)?
                    .1,
                cases,
            })
        };
        runtimes.filter_map(side).collect()
    }
}

pub fn count(sides: Vec<Side>, instruments: &[Instrument]) -> Result<()> {
    let display = Display::new();
    measure::count(sides, instruments, &|step, share, case| display.advance(step, share, case))
}

pub fn time(schedule: &Schedule, mut sides: Vec<Side>) -> Result<()> {
    let display = Display::new();
    schedule.run(&mut sides, &|step, share, case| display.advance(step, share, case))
}
