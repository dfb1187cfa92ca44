//! A program built on patternbench: this one, or another build of it.

mod call_sites;
mod program;
mod request;
mod variation;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use patternbench_probe::protocol::{Contention, Disturbance};
use rayon::prelude::*;

pub use program::Program;
pub use variation::Variation;

use super::blame::{self, Charges, Lines};
use super::callgrind::{self, Dump};
use super::samples::{self, Concurrency, Sample};
use super::target::{Progress, Setup, Step, Target};
use crate::protocol::{NO_SYMBOLS, Reply, Task};
use crate::results::{
    Build, Case, CaseId, Catalog, Cause, Frames, Instrument, Round, Sites, Source,
};
use request::NO_ANSWER;

/// valgrind takes about 100 MB a process, and gains little from more of them.
const MOST_COUNTERS: usize = 4;
/// Cases per valgrind process: many, since it takes seconds to start. Each leaves up to 1 MB of files.
const CASES_PER_COUNTER: usize = 600;

#[derive(Clone)]
pub struct Worker {
    pub program: Program,
    pub setup: Setup,
    pub variation: Variation,
}

impl Worker {
    pub fn new(program: Program, setup: Setup) -> Self {
        Self { program, setup, variation: Variation::Usual }
    }

    fn sites_of(&self, case: &Case, cause: Cause, keep: Option<&Path>) -> Sites {
        let mut charges = Charges::new();
        if cause == Cause::Instructions {
            let mut response = self.ask_with(
                Task::Count { cases: vec![case.id.clone()] },
                &[callgrind::WITH_ADDRESSES],
            )?;
            let Some(Reply::Counted { process, count, .. }) = response.replies.pop() else {
                bail!("{} cannot be counted", case.id)
            };
            let file = callgrind::file_of(response.ended.folder.path(), process);
            let dump = Dump::read(&file)?;
            keep.map(|keep| std::fs::copy(file, keep)).transpose()?;
            Lines::of(self.program.path())?.charge(
                &dump,
                Cause::Instructions,
                1.0 / count.frames.0 as f64,
                &mut charges,
            );
        } else {
            let folder = tempfile::tempdir()?;
            let (file, frames) = (
                folder.path().join("profile.json"),
                case.work.as_ref().map_or(1, |work| work.frames.0),
            );
            self.profile(&case.id, !matches!(cause, Cause::Allocations | Cause::Bytes), &file)?;
            charges = call_sites::read(
                &std::fs::read(file)?,
                self.program.files(),
                cause,
                frames as f64,
            )?;
        }
        Ok(blame::sites(charges, &self.program.root))
    }

    /// Saves a heap profile of `case` for DHAT's viewer.
    pub fn profile(&self, case: &CaseId, with_set_up: bool, file: &Path) -> Result<()> {
        let task =
            Task::Profile { case: case.clone(), with_set_up, file: std::path::absolute(file)? };
        self.ask(task)?.failure.map_or(Ok(()), |(case, reason)| bail!("{case} failed: {reason}"))
    }

    /// The sources of the C# player and its twins.
    pub(super) fn csharp(&self) -> Result<Vec<Source>> {
        let Some(Reply::Sources(all)) = self.ask(Task::CSharp)?.replies.pop() else {
            bail!(NO_ANSWER)
        };
        Ok(all)
    }

    /// Saves a case's script for that player.
    pub(super) fn save_script(&self, case: &CaseId, file: &Path) -> Result<()> {
        self.ask(Task::Script { case: case.clone(), file: file.into() }).map(drop)
    }

    fn ask_for_catalog(&self) -> Result<(Build, Catalog)> {
        match self.ask(Task::Describe)?.replies.pop() {
            Some(Reply::Described { build, catalog }) => Ok((build, catalog)),
            _ => bail!("{} is not a patternbench program", self.program.name),
        }
    }

    /// One valgrind process forks for each case. Another is started after a case that fails.
    fn count_batch(&self, mut rest: &mut [&mut Case]) -> Result<()> {
        while !rest.is_empty() {
            let cases = rest.iter().map(|case| case.id.clone()).collect();
            let response = self.ask(Task::Count { cases }).context(
                "valgrind failed; repair or upgrade it, or leave instructions out with --metrics",
            )?;
            let mut counts = response.replies.into_iter();
            while let Some(case) = rest.split_off_first_mut() {
                let Some(Reply::Counted { process, mut count, .. }) = counts.next() else {
                    let reason = response.failure.map_or(NO_ANSWER.into(), |(_, reason)| reason);
                    case.fail(callgrind::with_remedy(reason));
                    break;
                };
                let dump = Dump::read(&callgrind::file_of(response.ended.folder.path(), process))?;
                count.total = dump.total();
                count.functions = dump.functions();
                ensure!(count.total > 0, NO_SYMBOLS);
                case.instructions = Some(count);
            }
        }
        Ok(())
    }

    /// Sets the rivals up in one order and runs them in another, all in one fresh process.
    fn time_together(&self, mut rivals: Vec<&mut Case>, round: Round) -> Result<()> {
        while !rivals.is_empty() {
            let mut cases: Vec<CaseId> = rivals.iter().map(|case| case.id.clone()).collect();
            let mut run_order: Vec<usize> = (0..cases.len()).collect();
            self.variation.order(&mut cases);
            fastrand::shuffle(&mut run_order);
            let response = self.ask(Task::Time { cases, run_order })?;
            for reply in response.replies.into_iter().filter(|_| response.failure.is_none()) {
                let Reply::Timed { case, frames, nanos, lost_nanos, contention } = reply else {
                    continue;
                };
                let timed = rivals.extract_if(.., |rival| rival.id == case).next();
                let timed = timed.context("another case was timed")?;
                let mut taken = Vec::new();
                for (index, nanos) in nanos.into_iter().enumerate() {
                    let disturbance = Disturbance {
                        lost_nanos: lost_nanos.get(index).copied().unwrap_or(0),
                        contention: Contention(contention.get(index).copied().unwrap_or(0)),
                    };
                    taken.push(Sample { nanos, disturbance });
                }
                let concurrency =
                    if timed.is_threaded() { Concurrency::Parallel } else { Concurrency::Serial };
                timed.rounds.push(samples::timing(round, frames, &taken, concurrency));
            }
            // The others start the round again, so that they are still timed side by side.
            if let Some((id, reason)) =
                response.failure.or_else(|| Some((rivals.first()?.id.clone(), NO_ANSWER.into())))
            {
                rivals
                    .extract_if(.., |rival| rival.id == id)
                    .next()
                    .context("another case failed")?
                    .fail(reason);
            }
        }
        Ok(())
    }
}

impl Target for Worker {
    fn describe(&self) -> Result<(Build, Catalog)> {
        let (mut build, catalog) = self.ask_for_catalog()?;
        let mut unrestricted = self.clone();
        unrestricted.setup.variables =
            std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
        ensure!(
            unrestricted.ask_for_catalog()?.1 == catalog,
            "the suite depends on an environment variable; pass that on with --env NAME"
        );
        // In somebody else's program, the commit of the library is not that of the measured code.
        build.revision.take_if(|_| self.program.name != "patternbench");
        Ok((Build { program: self.program.name.clone(), ..build }, catalog))
    }

    fn has(&self, instrument: Instrument) -> Result<()> {
        if instrument == Instrument::Instructions {
            callgrind::valgrind_version()?;
        }
        self.ask(Task::Has(instrument)).map(drop)
    }

    fn check(&self, id: &CaseId, heap: bool) -> Result<Case> {
        let mut case = Case::new(id.clone());
        match self.ask(Task::Check { case: id.clone(), heap })?.only() {
            Ok(Reply::Checked { work, heap }) => (case.work, case.heap) = (Some(work), heap),
            other => case.fail(other.err().unwrap_or(NO_ANSWER.into())),
        }
        Ok(case)
    }

    /// A threaded rival gets a process of its own.
    fn time(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        let (threaded, plain): (Vec<_>, _) =
            rivals.iter_mut().map(|case| &mut **case).partition(|case| case.is_threaded());
        let mut groups: Vec<_> =
            threaded.into_iter().map(|case| vec![case]).chain([plain]).collect();
        fastrand::shuffle(&mut groups);
        groups.into_iter().try_for_each(|group| self.time_together(group, round))
    }

    /// Counts do not depend on load, so several counters run at once.
    fn count_instructions(&self, cases: &mut [&mut Case], progress: Progress) -> Result<()> {
        let total = cases.len();
        let counters = rayon::current_num_threads().min(MOST_COUNTERS);
        let batch_count = total.div_ceil(CASES_PER_COUNTER).next_multiple_of(counters);
        // Dealt out like cards, so that the slow cases of one workload are spread.
        let mut batches: Vec<Vec<&mut Case>> = (0..batch_count).map(|_| Vec::new()).collect();
        for (index, case) in cases.iter_mut().enumerate() {
            batches[index % batch_count].push(case);
        }
        batches.par_chunks_mut((batch_count / counters).max(1)).try_for_each(|share| {
            for batch in share {
                self.count_batch(batch)?;
                progress(Step::CountInstructions, batch.len() as f64 / total as f64, None);
            }
            Ok(())
        })
    }

    fn time_frames(&self, case: &mut Case, frames: Frames) -> Result<()> {
        match self.ask(Task::Frames { case: case.id.clone(), frames })?.only() {
            Ok(Reply::FrameTimes(times)) => case.frame_times.push(times),
            other => case.fail(other.err().unwrap_or(NO_ANSWER.into())),
        }
        Ok(())
    }

    fn sites(&self, costs: &[(&Case, Cause)], keep: Option<&Path>) -> Vec<Sites> {
        costs.par_iter().map(|&(case, cause)| self.sites_of(case, cause, keep)).collect()
    }
}
