//! What the commands that measure share: their targets, their cases, and the results so far.

use anyhow::{Context, Result, ensure};

use super::options::{Cases, Workers, file_name};
use super::progress::Display;
use super::remark;
use crate::analysis::Repeats;
use crate::measure::{self, ClockLock, Schedule, Side, this_machine};
use crate::protocol::Input;
use crate::results::{CaseId, Instrument, Results, Runtime, Settings};
use crate::targets::{RUNTIMES, Target, Worker};

pub struct Job {
    /// The first describes the suite.
    targets: Vec<(Runtime, Box<dyn Target>)>,
    pub results: Results,
}

/// Waits until no other run is at work. Keep the turn until the last chart is drawn.
pub fn take_turn() -> Result<ClockLock> {
    ClockLock::acquire(remark)
}

impl Job {
    /// For this very program.
    pub fn here(cases: &Cases, workers: &Workers) -> Result<Self> {
        Self::of(workers.this_program(cases.input()?)?, cases)
    }

    pub fn of(worker: Worker, cases: &Cases) -> Result<Self> {
        let name = cases.scenario.as_deref().map(file_name);
        let described = worker.describe();
        let (build, mut catalog) = described
            .with_context(|| format!("cannot use {}", name.as_deref().unwrap_or("the suite")))?;
        let scenario = match worker.setup.input.as_deref() {
            Some(Input::Scenario(text)) => Some(Settings::without_comments(text)?),
            _ => None,
        };
        let settings = Settings {
            command: ["run".into()]
                .into_iter()
                .chain(name.into_iter().flat_map(|name| ["--scenario".into(), name]))
                .collect(),
            scenario,
            selection: cases.selection()?,
            seed: worker.setup.seed,
            metrics: Vec::new(),
            variables: worker.setup.digests(),
        };
        let mut targets: Vec<(Runtime, Box<dyn Target>)> =
            vec![(Runtime::default(), Box::new(worker.clone()))];
        for (name, open) in RUNTIMES
            .iter()
            .filter(|(name, _)| settings.selection.runtimes.iter().any(|it| it.0 == *name))
        {
            let (target, info) = open(name, &worker)?;
            targets.push((info.runtime.clone(), target));
            catalog.runtimes.push(info);
        }
        Ok(Self { targets, results: Results::begin(settings, build, this_machine(), catalog) })
    }

    /// Takes the workloads outside the core too.
    pub fn with_every_workload(mut self) -> Self {
        self.results.settings.selection.all = true;
        self
    }

    pub fn selected(&self) -> Result<Vec<CaseId>> {
        self.results.settings.selection.resolve(&self.results.catalog)
    }

    pub fn with_references(&self, ids: &[CaseId]) -> Vec<CaseId> {
        self.results.settings.selection.with_references(&self.results.catalog, ids)
    }

    pub fn ensure_optimised(&self, allow_debug: bool) -> Result<()> {
        ensure!(
            self.results.build.is_optimised() || allow_debug,
            "this build is not optimised, so its figures would mislead. Use `cargo run --release`, \
             or add --allow-debug to measure it anyway"
        );
        Ok(())
    }

    pub fn main_target(&self) -> &dyn Target {
        &*self.targets[0].1
    }

    /// Checks `ids`, and counts them with the instruments of the settings.
    pub fn check_and_count(&mut self, ids: &[CaseId]) -> Result<()> {
        let Results { catalog, settings, cases, .. } = &mut self.results;
        for (runtime, target) in &self.targets {
            let own: Vec<CaseId> =
                ids.iter().filter(|id| id.runtime == *runtime).cloned().collect();
            let mut instruments: Vec<Instrument> = settings.metrics.clone();
            instruments.retain(|&it| runtime.is_rust() || target.has(it).is_ok());
            let display = Display::new();
            cases.extend(measure::check_and_count(
                &**target,
                catalog,
                &own,
                &instruments,
                &|step, share| display.advance(step, share),
            )?);
        }
        Ok(())
    }

    /// Each target with its cases.
    pub fn sides(&mut self) -> Vec<Side<'_>> {
        let runtimes = self.results.cases.chunk_by_mut(|a, b| a.id.runtime == b.id.runtime);
        let side = |cases| {
            let cases: &mut [crate::results::Case] = cases;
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

    /// Counts cases again, as often as is `wanted`.
    pub fn repeat(
        &mut self,
        wanted: impl Fn(&crate::results::Case) -> Option<Repeats> + Sync,
    ) -> Result<()> {
        self.sides().into_iter().try_for_each(|side| measure::repeat(side, &wanted))
    }
}

pub fn time(schedule: &Schedule, mut sides: Vec<Side>) -> Result<()> {
    let display = Display::new();
    schedule.run(&mut sides, &|step, share| display.advance(step, share))
}
