//! One build while it is measured: its harnesses, and its results so far.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use patternbench_results::analysis::Repeats;
use patternbench_results::{
    Case, CaseId, Catalog, Cause, Instrument, Results, Runtime, RuntimeInfo, Settings, Sites,
};
use patternbench_text::{UserError, list};

use crate::fingerprint::Fingerprints;
use crate::project::{Built, Project};
use crate::{Console, Harness, Lane, Progress, answers, counts, repeat, this_machine};

pub struct Job {
    pub results: Results,
    /// A sentence for each program that stopped before it had listed all its cases.
    pub listing_failures: Vec<String>,
    /// The targets that `cargo bench` would run, and that the harness cannot.
    pub unsupported_targets: Vec<String>,
    pub console: &'static dyn Console,
    /// One for each runtime. The first is Rust's, which describes the build.
    harnesses: Vec<RuntimeHarness>,
    /// Held for its lock, which keeps another command from building over the programs.
    _project: Option<Project>,
}

struct RuntimeHarness {
    runtime: Runtime,
    harness: Box<dyn Harness>,
}

impl Job {
    /// Asks `harness` for its cases. Nothing is measured yet.
    pub fn new(
        harness: Box<dyn Harness>,
        settings: Settings,
        console: &'static dyn Console,
    ) -> Result<Self> {
        let description = harness.describe()?;
        let mut results = Results::begin(
            settings,
            description.build,
            this_machine(),
            description.catalog,
        );
        results.notes = description.notes;
        Ok(Self {
            results,
            listing_failures: description.listing_failures,
            unsupported_targets: description.unsupported_targets,
            console,
            harnesses: vec![RuntimeHarness {
                runtime: Runtime::default(),
                harness,
            }],
            _project: None,
        })
    }

    /// The job that `open` makes of what cargo has built, with the commit and the notes of that
    /// build.
    pub fn of_built(mut built: Built, open: impl FnOnce(Built) -> Result<Self>) -> Result<Self> {
        let revision = built.revision.take();
        let notes = std::mem::take(&mut built.notes);
        let mut job = open(built)?;
        job.results.build.revision = revision;
        job.results.notes.extend(notes);
        Ok(job)
    }

    /// Keeps other commands out of `project` for as long as this job lives.
    pub fn holding(self, project: Project) -> Self {
        Self {
            _project: Some(project),
            ..self
        }
    }

    /// Adds the harness that runs the same cases in another runtime.
    pub fn add_runtime(&mut self, info: RuntimeInfo, harness: Box<dyn Harness>) {
        self.harnesses.push(RuntimeHarness {
            runtime: info.runtime.clone(),
            harness,
        });
        self.results.catalog.runtimes.push(info);
    }

    fn main_harness(&self) -> &dyn Harness {
        &*self.harnesses[0].harness
    }

    /// Its catalog, and those that the same program has under other options.
    pub fn catalogs(&self) -> Result<Vec<Catalog>> {
        let mut catalogs = vec![self.results.catalog.clone()];
        catalogs.extend(self.main_harness().other_catalogs()?);
        Ok(catalogs)
    }

    pub fn with_instruments(mut self, instruments: &[Instrument]) -> Self {
        self.results.settings.instruments = instruments.into();
        self
    }

    /// Selects the workloads outside the core too.
    pub fn with_every_workload(mut self) -> Self {
        self.results.settings.selection.all = true;
        self
    }

    /// The cases that the user asked for.
    pub fn selected(&self) -> Result<Vec<CaseId>> {
        let selected = self
            .results
            .settings
            .selection
            .resolve(&self.results.catalog);
        selected.map_err(|error| self.with_listing_failures(error))
    }

    /// If a program crashed while it listed its cases, says so before `error`, since that may be why a
    /// filter matched nothing.
    pub fn with_listing_failures(&self, error: anyhow::Error) -> anyhow::Error {
        if self.listing_failures.is_empty() {
            return error;
        }
        anyhow!("{}. So {error:#}", self.listing_failures.join("; "))
    }

    /// `ids`, and the reference of each comparison that they are in.
    pub fn ids_with_references(&self, ids: &[CaseId]) -> Vec<CaseId> {
        self.results
            .settings
            .selection
            .with_references(&self.results.catalog, ids)
    }

    pub fn ensure_optimised(&self, allow_debug: bool) -> Result<()> {
        let how_to_optimise = self.main_harness().how_to_optimise();
        ensure!(
            self.results.build.is_optimised() || allow_debug,
            UserError::new(
                "this build is not optimised, so its figures would mislead",
                format!("{how_to_optimise}, or add --allow-debug to measure it anyway"),
            )
        );
        Ok(())
    }

    /// Fails, with the first harness's cause, unless some selected runtime can use this instrument.
    pub fn supports(&self, instrument: Instrument) -> Result<()> {
        let selected = &self.results.settings.selection.runtimes;
        let mut first_refusal = None;
        for RuntimeHarness { runtime, harness } in &self.harnesses {
            if selected.is_empty() || selected.contains(runtime) {
                let Err(refusal) = harness.supports(instrument) else {
                    return Ok(());
                };
                first_refusal.get_or_insert(refusal);
            }
        }
        first_refusal.map_or(Ok(()), Err)
    }

    /// See [`Harness::renameable_ids`].
    pub fn renameable_ids(&self) -> Vec<CaseId> {
        self.main_harness().renameable_ids()
    }

    /// Gives the first case of each pair the second id. Nothing may have been measured yet.
    pub fn rename(&mut self, renames: &[(CaseId, CaseId)]) -> Result<()> {
        let harness = &mut self.harnesses[0].harness;
        for (from, to) in renames {
            harness.rename(from, to);
        }
        if !renames.is_empty() {
            self.results.catalog = harness.describe()?.catalog;
        }
        Ok(())
    }

    /// See [`Harness::fingerprints`].
    pub fn fingerprints(&self, ids: &[CaseId]) -> Result<Fingerprints> {
        self.main_harness().fingerprints(ids)
    }

    /// See [`Harness::set_other_side`].
    pub fn set_other_side(&self, other: &Results) {
        for RuntimeHarness { harness, .. } in &self.harnesses {
            harness.set_other_side(&other.cases);
        }
    }

    /// Does that part of [`Self::check_that_cases_work`] which does not depend on the other side.
    pub fn prepare_checks(&self, ids: &[CaseId], progress: Progress) -> Result<()> {
        self.main_harness().prepare_checks(ids, progress)
    }

    /// Adds each of `ids` to the results, with what it did or why it failed. A game suite's heap is
    /// counted here, and not again. A criterion bench's is counted later.
    pub fn check_that_cases_work(&mut self, ids: &[CaseId]) -> Result<()> {
        let count_heap = self
            .results
            .settings
            .instruments
            .contains(&Instrument::Allocations);
        for RuntimeHarness { runtime, harness } in &self.harnesses {
            let mut ids = ids.to_vec();
            ids.retain(|id| id.runtime == *runtime);
            if ids.is_empty() {
                continue;
            }
            let progress = self.console.progress_bar();
            let cases = answers::check(
                &**harness,
                &self.results.catalog,
                &ids,
                count_heap,
                &progress,
            )?;
            self.results.cases.extend(cases);
        }
        Ok(())
    }

    /// Checks `ids`, and counts them with the instruments of the settings.
    pub fn check_and_count(&mut self, ids: &[CaseId]) -> Result<()> {
        self.check_that_cases_work(ids)?;
        let instruments = self.results.settings.instruments.clone();
        let progress = self.console.progress_bar();
        counts::count(self.lanes(), &instruments, &progress)
    }

    /// Takes every figure of `ids` that the settings ask for. This is for `run`: a gate schedules
    /// its own counts and rounds.
    pub fn measure(&mut self, ids: &[CaseId]) -> Result<()> {
        let instruments = self.results.settings.instruments.clone();
        let catalog = self.results.catalog.clone();
        let names = list(instruments.iter().map(Instrument::to_string));
        self.console.note(&format!(
            "measuring {} for {names}",
            catalog.terms().count_cases(ids.len())
        ));
        self.check_and_count(ids)?;
        self.recount_user_cases(&catalog)?;
        if instruments.contains(&Instrument::Time) {
            let schedule = self.main_harness().schedule_for_a_run(&catalog);
            let progress = self.console.progress_bar();
            schedule.run(&mut self.lanes(), &progress)?;
        }
        Ok(())
    }

    /// Counts the user's own Rust code again, so that a later gate knows how far its counts vary.
    /// The counts of the code that comes with patternbench do not vary.
    fn recount_user_cases(&mut self, catalog: &Catalog) -> Result<()> {
        let is_users = |case: &Case| {
            case.id.runtime.is_rust()
                && catalog
                    .variant(&case.id)
                    .is_some_and(|variant| !variant.builtin)
        };
        // Each rule is one pass: given a case, it says which counts to take again.
        for rule in Repeats::TO_FIND_A_SPREAD {
            repeat(&mut self.lanes(), |case| {
                if is_users(case) { rule(case) } else { None }
            })?;
        }
        Ok(())
    }

    /// The lines of the user's code behind each of these costs of checked cases in Rust.
    pub fn sites(&self, costs: &[(CaseId, Cause)], callgrind_file: Option<&Path>) -> Vec<Sites> {
        let working_case =
            |id: &CaseId| self.results.case(id).filter(|case| case.failure.is_none());
        let possible: Vec<(&Case, Cause)> = costs
            .iter()
            .filter_map(|(id, cause)| Some((working_case(id)?, *cause)))
            .collect();
        let mut found = self
            .main_harness()
            .sites(&possible, callgrind_file)
            .into_iter();
        let sites_of = |(id, _): &(CaseId, Cause)| {
            let sites = working_case(id).and_then(|_| found.next());
            sites.unwrap_or_else(|| Err(anyhow!("{id} does not run")))
        };
        costs.iter().map(sites_of).collect()
    }

    /// Each harness with its cases.
    pub fn lanes(&mut self) -> Vec<Lane<'_>> {
        let mut lanes = Vec::new();
        for cases in self
            .results
            .cases
            .chunk_by_mut(|a, b| a.id.runtime == b.id.runtime)
        {
            let runtime = &cases[0].id.runtime;
            if let Some(found) = self
                .harnesses
                .iter()
                .find(|known| known.runtime == *runtime)
            {
                lanes.push(Lane {
                    harness: &*found.harness,
                    cases,
                });
            }
        }
        lanes
    }
}
