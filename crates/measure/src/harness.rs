//! The interface between the measuring and any kind of benchmark program.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use patternbench_results::{
    Build, Case, CaseId, Catalog, Cause, Checksum, ComparisonId, Instrument, Round, Seed,
    Selection, Settings, Sites,
};

use crate::fingerprint::Fingerprints;
use crate::project::{Built, Targets};
use crate::{Progress, Schedule};

/// A kind of benchmark that a user's cargo project may have. The command line has a flag for each.
pub struct HarnessKind {
    /// The flag, without its dashes.
    pub flag: &'static str,
    /// The flag's line in `--help`.
    pub help: &'static str,
    /// What cargo must build.
    pub targets: Targets,
    pub open: fn(Built, Setup) -> Result<Box<dyn Harness>>,
}

/// Lists the cases of one build, and measures them.
///
/// Only the first four methods are required. When one case goes wrong, the harness
/// [fails](Case::fail) that case and goes on with the others. An error ends the whole run.
pub trait Harness: Sync {
    fn describe(&self) -> Result<Description>;

    /// Fails, with the cause, unless the harness can use this instrument.
    fn supports(&self, instrument: Instrument) -> Result<()>;

    /// Returns a case with the work that it did. This runs the case in a fresh process, unless
    /// [`Self::prepare_checks`] has run it.
    ///
    /// With `count_heap` it also counts allocations, unless it leaves that to
    /// [`Self::count_heaps`].
    fn check(&self, id: &CaseId, count_heap: bool) -> Result<Case>;

    /// Adds one round of timing to each case of a turn, as close together in time as it can.
    fn time(&self, cases: &mut [&mut Case], round: Round) -> Result<()>;

    /// A digest, for each of these cases, of all that decides what work it does. A case without one
    /// is always measured. If there are none, the error says why.
    fn fingerprints(&self, _ids: &[CaseId]) -> Result<Fingerprints> {
        bail!("this kind of benchmark does not say where its code is")
    }

    /// The cases that [`Self::rename`] can give other ids, in the order in which they are run.
    fn renameable_ids(&self) -> Vec<CaseId> {
        Vec::new()
    }

    /// From now on, calls the case `from` by the id `to`, which no other case has.
    fn rename(&mut self, _from: &CaseId, _to: &CaseId) {}

    /// Called at least once before these cases are checked, for a harness that can run many in one
    /// process.
    fn prepare_checks(&self, _ids: &[CaseId], _progress: Progress) -> Result<()> {
        Ok(())
    }

    /// Tells it about the checked cases of the build that it will be compared with, so that it can
    /// count its own over the same iterations.
    fn set_other_side(&self, _others: &[Case]) {}

    /// Counts the allocations of checked cases, for a harness that counts many in one process.
    fn count_heaps(
        &self,
        _cases: &mut [&mut Case],
        _reading: Reading,
        _progress: Progress,
    ) -> Result<()> {
        Ok(())
    }

    /// After the first reading, it may be asked for several others at the same time.
    fn count_instructions(
        &self,
        _cases: &mut [&mut Case],
        _reading: Reading,
        _progress: Progress,
    ) -> Result<()> {
        Ok(())
    }

    /// How many rounds of timing its cases need in a `run`. A gate schedules its own.
    fn schedule_for_a_run<'a>(&self, _catalog: &'a Catalog) -> Schedule<'a> {
        Schedule::one_batch()
    }

    /// Divides cases into turns: the groups that are timed together. By default, rivals share a
    /// turn.
    fn turns<'a>(&self, ids: Vec<&'a CaseId>) -> Vec<Vec<&'a CaseId>> {
        let rivals = |comparison| {
            ids.iter()
                .copied()
                .filter(|id| id.is_in(&comparison))
                .collect()
        };
        ComparisonId::all_of(ids.iter().copied())
            .into_iter()
            .map(rivals)
            .collect()
    }

    /// Ends any process that it has kept alive from one turn to the next, and may
    /// [move its programs](crate::page_cache).
    fn end_round(&self) -> Result<()> {
        Ok(())
    }

    /// Adds one run whose iterations are timed one by one, if `catalog` asks for that for this
    /// case.
    fn time_each_iteration(&self, _case: &mut Case, _catalog: &Catalog) -> Result<()> {
        Ok(())
    }

    /// The lines of the user's code behind each of these costs of checked cases.
    ///
    /// For a case's instructions, it also copies callgrind's file to `callgrind_file`.
    fn sites(&self, costs: &[(&Case, Cause)], _callgrind_file: Option<&Path>) -> Vec<Sites> {
        costs.iter().map(|_| Ok(Vec::new())).collect()
    }

    /// The cases that the same program has under other options, which `gate.toml` may also name.
    fn other_catalogs(&self) -> Result<Vec<Catalog>> {
        Ok(Vec::new())
    }

    /// What to tell a user whose build is not optimised.
    fn how_to_optimise(&self) -> &'static str {
        "give the project's bench profile an opt-level of 2 or more, and no debug assertions"
    }
}

/// Which of a case's counts is being taken. Each comes from a process of its own, in which a harness
/// may vary what should not matter.
#[derive(Clone, Copy, PartialEq)]
pub struct Reading(pub usize);

impl Reading {
    pub const FIRST: Self = Self(0);
}

/// What a harness says about its build, before anything is measured.
#[derive(Default)]
pub struct Description {
    pub build: Build,
    pub catalog: Catalog,
    /// A sentence for each thing that it leaves out.
    pub notes: Vec<String>,
    /// A sentence for each program that stopped before it had listed all its cases.
    pub listing_failures: Vec<String>,
    /// The targets that `cargo bench` would run, and that this harness cannot.
    pub unsupported_targets: Vec<String>,
}

/// What the user sets for every harness.
#[derive(Clone)]
pub struct Setup {
    pub seed: Seed,
    /// The longest that one case may take in one step.
    pub timeout: Duration,
    /// The names of the environment variables that are passed on.
    pub variables: Vec<String>,
}

impl Setup {
    /// The settings to store for a run of `selection`. They have no command and no instrument yet.
    pub fn settings(&self, selection: Selection) -> Settings {
        Settings {
            selection,
            seed: self.seed,
            variables: self.digests(),
            ..Settings::default()
        }
    }

    /// Each of the variables that is set, with a digest of its value.
    pub fn digests(&self) -> BTreeMap<String, Checksum> {
        let mut digests = BTreeMap::new();
        for name in &self.variables {
            if let Some(value) = std::env::var_os(name) {
                digests.insert(name.clone(), Checksum::of_bytes(value.as_encoded_bytes()));
            }
        }
        digests
    }
}
