//! What the measuring asks of any kind of program.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::protocol::Input;
use crate::results::{
    Build, Case, CaseId, Catalog, Cause, Checksum, ComparisonId, Frames, Instrument, Round, Seed,
    Sites,
};

/// A program that can list cases and measure them.
///
/// A case that goes wrong is [failed](Case::fail), and the others go on. An error ends the run.
pub trait Target: Sync {
    fn describe(&self) -> Result<(Build, Catalog)>;

    /// Fails, with the remedy, unless it can use this instrument.
    fn has(&self, instrument: Instrument) -> Result<()>;

    /// Comes before these cases are checked, for a target that can try many faster than one by one.
    fn try_out(&self, _ids: &[CaseId], _progress: Progress) -> Result<()> {
        Ok(())
    }

    /// Plays a case once for its answer, in a fresh process. With `heap`, it counts that too,
    /// unless it leaves that to [`count_heaps`](Self::count_heaps).
    fn check(&self, id: &CaseId, heap: bool) -> Result<Case>;

    /// Sorts checked cases into those that are timed together. Each lot is one turn of a side.
    fn turns<'a>(&self, ids: Vec<&'a CaseId>) -> Vec<Vec<&'a CaseId>> {
        let rivals = |comparison| ids.iter().copied().filter(|id| id.is_in(&comparison)).collect();
        ComparisonId::all_of(ids.iter().copied()).into_iter().map(rivals).collect()
    }

    /// Adds one round to each case of a turn, timed as close together as it can.
    fn time(&self, cases: &mut [&mut Case], round: Round) -> Result<()>;

    /// Ends whatever it has kept running from one turn to the next.
    fn end_round(&self) -> Result<()> {
        Ok(())
    }

    /// Has its counts span the same frames as these of another build, where it has a choice.
    fn count_like(&self, _others: &[Case]) {}

    /// Counts the heap of checked cases, for a target that does many in one process.
    fn count_heaps(&self, _cases: &mut [&mut Case], _progress: Progress) -> Result<()> {
        Ok(())
    }

    fn count_instructions(&self, _cases: &mut [&mut Case], _progress: Progress) -> Result<()> {
        Ok(())
    }

    /// Adds one play of so many frames from a new start, each timed by itself.
    fn time_frames(&self, _case: &mut Case, _frames: Frames) -> Result<()> {
        Ok(())
    }

    /// The user's lines behind each of these costs of checked cases. For a case's instructions, it
    /// can also `keep` a file for KCachegrind.
    fn sites(&self, costs: &[(&Case, Cause)], _keep: Option<&Path>) -> Vec<Sites> {
        costs.iter().map(|_| Ok(Vec::new())).collect()
    }
}

/// The stages of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Check,
    CountHeaps,
    CountInstructions,
    Time(Round),
}

/// Told that a step has got so much further, as a share of its work, and perhaps which case it
/// goes on with. For timing, that is a share of the batch. It is never called while a clock runs.
pub type Progress<'a> = &'a (dyn Fn(Step, f64, Option<&CaseId>) + Sync);

/// What the user sets for every target.
#[derive(Clone)]
pub struct Setup {
    pub seed: Seed,
    pub input: Option<Arc<Input>>,
    /// The longest that one case may take in one step.
    pub timeout: Duration,
    /// The environment variables that are passed on.
    pub variables: Vec<String>,
}

impl Setup {
    /// Those of the variables that are set, each with a digest of its value.
    pub fn digests(&self) -> BTreeMap<String, Checksum> {
        let digest = |name: &String| {
            Some((name.clone(), Checksum::of_bytes(std::env::var_os(name)?.as_encoded_bytes())))
        };
        self.variables.iter().filter_map(digest).collect()
    }
}
