//! The harness for a game suite in Rust.
//!
//! A suite is a program that is built on patternbench: this one, or another build of it. The
//! harness starts that program again for each task, as a worker, and talks to it by
//! [`crate::protocol`].

mod call_sites;
mod fingerprints;
mod instructions;
mod program;
mod request;
mod timing;
mod variation;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use patternbench_measure::fingerprint::Fingerprints;
use patternbench_measure::{
    Description, Harness, Progress, Reading, Schedule, Setup, blame, machine_supports, page_cache,
};
use patternbench_results::{Case, CaseId, Catalog, Cause, Instrument, Round, Sites, Source};
use patternbench_text::UserError;
pub use program::Program;
use rayon::prelude::*;
use request::NO_ANSWER;
use serde_json::value::{RawValue, to_raw_value};
pub use variation::Variation;

use crate::analysis::schedule_for_a_run;
use crate::protocol::{Input, Reply, Task};

#[derive(Clone)]
pub struct Worker {
    pub program: Program,
    pub setup: Setup,
    /// The user's own workload, which takes the place of the suite's.
    pub input: Option<Arc<EncodedInput>>,
    pub variation: Variation,
}

pub struct EncodedInput {
    pub value: Input,
    json: Arc<RawValue>,
}

impl EncodedInput {
    fn new(value: Input) -> Self {
        let json = to_raw_value(&value).expect("an input has only text and numbers");
        Self {
            value,
            json: json.into(),
        }
    }
}

impl Worker {
    pub fn new(program: Program, setup: Setup, input: Option<Input>) -> Self {
        Self {
            program,
            setup,
            input: input.map(EncodedInput::new).map(Arc::new),
            variation: Variation::Usual,
        }
    }

    /// Saves a heap profile of `case` for DHAT's viewer.
    pub fn profile(&self, case: &CaseId, with_set_up: bool, file: &Path) -> Result<()> {
        let task = Task::Profile {
            case: case.clone(),
            with_set_up,
            file: std::path::absolute(file)?,
        };
        match self.ask(task)?.failure {
            Some(failure) => bail!("{} failed: {}", failure.case, failure.reason),
            None => Ok(()),
        }
    }

    /// The sources of the C# player and of the twins.
    pub(super) fn csharp_sources(&self) -> Result<Vec<Source>> {
        match self.ask(Task::CSharp)?.replies.pop() {
            Some(Reply::Sources(sources)) => Ok(sources),
            _ => bail!(NO_ANSWER),
        }
    }

    /// Saves a case's script for the C# player.
    pub(super) fn save_script(&self, case: &CaseId, file: &Path) -> Result<()> {
        self.ask(Task::Script {
            case: case.clone(),
            file: file.into(),
        })?;
        Ok(())
    }

    fn ask_for_description(&self) -> Result<Description> {
        match self.ask(Task::Describe)?.replies.pop() {
            Some(Reply::Described { build, catalog }) => Ok(Description {
                build,
                catalog,
                ..Description::default()
            }),
            _ => bail!("{} is not a patternbench program", self.program.name),
        }
    }

    /// A worker gets few environment variables. A suite that reads another would silently measure
    /// something else.
    fn ensure_independent_of_the_environment(&self, catalog: &Catalog) -> Result<()> {
        let mut unrestricted = self.clone();
        unrestricted.setup.variables = std::env::vars_os()
            .filter_map(|(name, _)| name.into_string().ok())
            .collect();
        ensure!(
            unrestricted.ask_for_description()?.catalog == *catalog,
            UserError::new(
                "the suite depends on an environment variable",
                "pass that on with --env NAME"
            )
        );
        Ok(())
    }

    fn sites_of(&self, case: &Case, cause: Cause, callgrind_file: Option<&Path>) -> Sites {
        let charges = match cause {
            Cause::Instructions => self.charge_instructions(&case.id, callgrind_file)?,
            _ => self.charge_heap(case, cause)?,
        };
        Ok(blame::sites(charges, &self.program.root))
    }

    fn charge_heap(&self, case: &Case, cause: Cause) -> Result<blame::Charges> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("profile.json");
        let is_per_frame = matches!(cause, Cause::Allocations | Cause::Bytes);
        self.profile(&case.id, !is_per_frame, &file)?;
        let frames = case.work.as_ref().map_or(1, |work| work.iterations.0);
        call_sites::read(
            &std::fs::read(file)?,
            self.program.files(),
            cause,
            frames as f64,
        )
    }
}

impl Harness for Worker {
    fn describe(&self) -> Result<Description> {
        let mut description = self.ask_for_description()?;
        self.ensure_independent_of_the_environment(&description.catalog)?;
        description.build.program = self.program.name.clone();
        // In somebody else's program, the commit of our library is not that of the measured code.
        if self.program.name != "patternbench" {
            description.build.revision = None;
        }
        Ok(description)
    }

    fn supports(&self, instrument: Instrument) -> Result<()> {
        machine_supports(instrument)?;
        if instrument == Instrument::Instructions {
            return self.ensure_symbols();
        }
        self.ask(Task::Has(instrument))?;
        Ok(())
    }

    fn check(&self, id: &CaseId, count_heap: bool) -> Result<Case> {
        let mut case = Case::new(id.clone());
        match self
            .ask(Task::Check {
                case: id.clone(),
                heap: count_heap,
            })?
            .into_reply()
        {
            Ok(Reply::Checked { work, heap }) => {
                case.work = Some(work);
                case.heap = heap;
            }
            Ok(_) => case.fail(NO_ANSWER.into()),
            Err(reason) => case.fail(reason),
        }
        Ok(case)
    }

    fn time(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        self.time_round(rivals, round)
    }

    fn end_round(&self) -> Result<()> {
        // In `run` the program is this one, whose pages cannot be dropped while it runs.
        let is_a_side_of_a_gate = self.program.side.is_some();
        if is_a_side_of_a_gate {
            page_cache::reload(self.program.path());
        }
        Ok(())
    }

    fn fingerprints(&self, ids: &[CaseId]) -> Result<Fingerprints> {
        self.take_fingerprints(ids)
    }

    fn count_instructions(
        &self,
        cases: &mut [&mut Case],
        _reading: Reading,
        progress: Progress,
    ) -> Result<()> {
        self.count_in_parallel(cases, progress)
    }

    fn schedule_for_a_run<'a>(&self, catalog: &'a Catalog) -> Schedule<'a> {
        schedule_for_a_run(catalog)
    }

    fn time_each_iteration(&self, case: &mut Case, catalog: &Catalog) -> Result<()> {
        let workload = catalog.workload(&case.id);
        let Some(frames) = workload.and_then(|workload| workload.game.profiled_frames) else {
            return Ok(());
        };
        match self
            .ask(Task::Frames {
                case: case.id.clone(),
                frames,
            })?
            .into_reply()
        {
            Ok(Reply::FrameTimes(times)) => case.iteration_times.push(times),
            Ok(_) => case.fail(NO_ANSWER.into()),
            Err(reason) => case.fail(reason),
        }
        Ok(())
    }

    fn sites(&self, costs: &[(&Case, Cause)], callgrind_file: Option<&Path>) -> Vec<Sites> {
        costs
            .par_iter()
            .map(|&(case, cause)| self.sites_of(case, cause, callgrind_file))
            .collect()
    }

    /// The suite's own workloads, where a user's have taken their place.
    fn other_catalogs(&self) -> Result<Vec<Catalog>> {
        if self.input.is_none() {
            return Ok(Vec::new());
        }
        let without_input = Self {
            input: None,
            ..self.clone()
        };
        Ok(vec![without_input.describe()?.catalog])
    }

    fn how_to_optimise(&self) -> &'static str {
        "use `cargo run --release`"
    }
}
