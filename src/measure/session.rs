//! Takes a list of cases through the instruments, one worker process after another.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::protocol::{Reply, Task};
use super::worker::INSTRUMENT_SLOWDOWN;
use super::{Worker, callgrind};
use crate::results::{Case, CaseId, Catalog, ComparisonId, Round, Timing, dissenters};

/// valgrind takes about 100 MB a process, and gains little from more of them.
const MOST_COUNTERS: usize = 4;
/// Cases per valgrind process: enough to spread its start-up, few enough to show progress.
const CASES_PER_COUNTER: usize = 48;

/// The stages of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Check,
    Count,
    Time(Round),
}

/// Told that so many cases have finished a step. It is never called while a clock runs.
pub type Progress<'a> = &'a (dyn Fn(Step, usize) + Sync);

/// The cases of one program, and what has been found about them so far.
pub struct Session<'a> {
    worker: &'a Worker,
    progress: Progress<'a>,
    pub cases: Vec<Case>,
}

impl<'a> Session<'a> {
    /// Plays each case once, counting the heap if asked, and fails those that give a wrong
    /// answer. Every session starts so: nothing unchecked is ever measured.
    pub fn check(
        worker: &'a Worker,
        catalog: &Catalog,
        ids: &[CaseId],
        heap: bool,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let cases = ids.par_iter().with_max_len(1).map(|id| {
            let case = check_one(worker, id, heap);
            progress(Step::Check, 1);
            case
        });
        let mut session = Self { worker, progress, cases: cases.collect::<Result<_>>()? };
        for comparison in session.comparisons() {
            session.settle(catalog, &comparison)?;
        }
        Ok(session)
    }

    /// Goes on with cases that are already checked.
    pub fn resume(worker: &'a Worker, cases: Vec<Case>, progress: Progress<'a>) -> Self {
        Self { worker, progress, cases }
    }

    pub fn comparisons(&self) -> Vec<ComparisonId> {
        ComparisonId::all_of(self.cases.iter().map(|case| &case.id))
    }

    /// Counts instructions. Counts do not depend on load, so several counters run at once.
    pub fn count(&mut self) -> Result<()> {
        let (worker, progress) = (self.worker, self.progress);
        let total = self.cases.len();
        let mut countable: Vec<&mut Case> = self
            .cases
            .iter_mut()
            .filter(|case| case.failure.is_none() && !case.is_threaded())
            .collect();
        progress(Step::Count, total - countable.len());
        let counters = rayon::current_num_threads().min(MOST_COUNTERS);
        let batch_count = countable.len().div_ceil(CASES_PER_COUNTER).next_multiple_of(counters);
        // Dealt out like cards, so that the slow cases of one workload are spread.
        let mut batches: Vec<Vec<&mut Case>> = (0..batch_count).map(|_| Vec::new()).collect();
        for (index, case) in countable.drain(..).enumerate() {
            batches[index % batch_count].push(case);
        }
        batches.par_chunks_mut((batch_count / counters).max(1)).try_for_each(|share| {
            share.iter_mut().try_for_each(|batch| {
                count_batch(worker, batch)?;
                progress(Step::Count, batch.len());
                Ok(())
            })
        })
    }

    /// Times one round of the chosen rivals of one comparison: in a fresh process, shuffled.
    /// A threaded rival gets a process of its own.
    pub fn time(&mut self, chosen: impl Fn(&CaseId) -> bool, round: Round) -> Result<()> {
        let rivals = self.cases.iter().filter(|case| chosen(&case.id));
        let total = rivals.clone().count();
        let (threaded, plain): (Vec<&Case>, Vec<&Case>) =
            rivals.filter(|case| case.failure.is_none()).partition(|case| case.is_threaded());
        let mut groups: Vec<Vec<CaseId>> =
            threaded.iter().map(|case| vec![case.id.clone()]).collect();
        groups.push(plain.iter().map(|case| case.id.clone()).collect());
        // Not seeded: an order that recurred in every run would be a bias that none could see.
        fastrand::shuffle(&mut groups);
        for group in groups {
            self.time_group(group, round)?;
        }
        (self.progress)(Step::Time(round), total);
        Ok(())
    }

    /// Plays each case of a profiled workload once more from a new start, in a fresh process.
    pub fn time_frames(&mut self, catalog: &Catalog) -> Result<()> {
        for case in self.cases.iter_mut().filter(|case| case.failure.is_none()) {
            let Some(frames) =
                catalog.workload(&case.id).and_then(|workload| workload.profiled_frames)
            else {
                continue;
            };
            match ask_about(self.worker, Task::Frames { case: case.id.clone(), frames })? {
                Ok(Reply::FrameTimes(times)) => case.frame_times.push(times),
                other => case.fail(other.err().unwrap_or(NO_ANSWER.into())),
            }
        }
        Ok(())
    }

    fn time_group(&mut self, mut cases: Vec<CaseId>, round: Round) -> Result<()> {
        while !cases.is_empty() {
            let mut run_order: Vec<usize> = (0..cases.len()).collect();
            let mut in_order = cases.clone();
            self.worker.variation.order(&mut in_order);
            fastrand::shuffle(&mut run_order);
            let answer = self.worker.ask(Task::Time { cases: in_order, run_order })?;
            for reply in answer.replies.into_iter().filter(|_| answer.failure.is_none()) {
                if let Reply::Timed { case, frames, nanos } = reply {
                    self.case(&case)?.rounds.push(Timing { round, frames, nanos });
                    cases.retain(|other| *other != case);
                }
            }
            // The others start the round again, so that they are still timed side by side.
            if let Some((failed, reason)) =
                answer.failure.or_else(|| cases.first().map(|id| (id.clone(), NO_ANSWER.into())))
            {
                self.case(&failed)?.fail(reason);
                cases.retain(|other| *other != failed);
            }
        }
        Ok(())
    }

    /// Fails the minority where rivals disagree, and marks a case that no rival confirms. In either
    /// event the unselected rivals are asked first.
    fn settle(&mut self, catalog: &Catalog, comparison: &ComparisonId) -> Result<()> {
        let is_alone = |case: &Case, rivals: &[&Case]| {
            !rivals.iter().any(|rival| rival.id != case.id && rival.answer() == case.answer())
        };
        let selected: Vec<&Case> = self.cases.iter().filter(|c| c.id.is_in(comparison)).collect();
        if dissenters(&selected).is_empty()
            && !selected.iter().any(|case| case.work.is_some() && is_alone(case, &selected))
        {
            return Ok(());
        }
        let known = |id: &CaseId| selected.iter().find(|case| case.id == *id).map(|&c| c.clone());
        let mut everyone = Vec::new();
        for id in catalog.rivals(comparison) {
            everyone.push(known(&id).map_or_else(|| check_one(self.worker, &id, false), Ok)?);
            // One witness is enough for a lone case, such as a reference that was selected alone.
            let asked: Vec<&Case> = everyone
                .iter()
                .filter(|it| known(&it.id).is_none())
                .chain(selected.iter().copied())
                .collect();
            if dissenters(&asked).is_empty()
                && !selected.iter().any(|case| case.work.is_some() && is_alone(case, &asked))
            {
                return Ok(());
            }
        }
        let everyone: Vec<&Case> = everyone.iter().collect();
        for (id, reason) in dissenters(&everyone) {
            if let Ok(case) = self.case(&id) {
                case.fail(reason);
            }
        }
        for case in self.cases.iter_mut().filter(|case| case.id.is_in(comparison)) {
            let unchecked = is_alone(case, &everyone);
            case.work.iter_mut().for_each(|work| work.unchecked = unchecked);
        }
        Ok(())
    }

    fn case(&mut self, id: &CaseId) -> Result<&mut Case> {
        let case = self.cases.iter_mut().find(|case| case.id == *id);
        case.with_context(|| format!("{id} was not asked for"))
    }
}

const NO_ANSWER: &str = "its process ended without an answer";

/// The reply to a task about one case, or why the case failed.
fn ask_about(worker: &Worker, task: Task) -> Result<Result<Reply, String>> {
    let mut answer = worker.ask(task)?;
    Ok(match answer.failure {
        Some((_, reason)) => Err(reason),
        None => answer.replies.pop().ok_or(NO_ANSWER.into()),
    })
}

fn check_one(worker: &Worker, id: &CaseId, heap: bool) -> Result<Case> {
    // The time limit is for the variant's own work and not for dhat's, so that is tried first.
    let alone = play(worker, id, false)?;
    if !heap || alone.failure.is_some() {
        return Ok(alone);
    }
    let mut counted = play(worker, id, true)?;
    if counted.failure.is_none() && counted.answer() != alone.answer() {
        counted.fail("it gives another answer in each process; does its checksum follow the order of a `HashMap`?".into());
    }
    Ok(counted)
}

/// Plays a case once, in a process of its own.
pub(super) fn play(worker: &Worker, id: &CaseId, heap: bool) -> Result<Case> {
    let timeout = worker.timeout * if heap { INSTRUMENT_SLOWDOWN } else { 1 };
    let (worker, start) = (Worker { timeout, ..worker.clone() }, Instant::now());
    let mut case = play_once(&worker, id, heap)?;
    // An unrelated thread that wakes now and then is seldom there in every process.
    for _ in 0..3 {
        if case.is_threaded() && start.elapsed() < Duration::from_secs(1) {
            case = play_once(&worker, id, heap)?;
        }
    }
    Ok(case)
}

fn play_once(worker: &Worker, id: &CaseId, heap: bool) -> Result<Case> {
    let mut case = Case::new(id.clone());
    match ask_about(worker, Task::Check { case: id.clone(), heap })? {
        Ok(Reply::Checked { work, heap }) => (case.work, case.heap) = (Some(work), heap),
        other => case.fail(other.err().unwrap_or(NO_ANSWER.into())),
    }
    Ok(case)
}

/// Counts `batch` in one valgrind process, starting another after each case that fails.
fn count_batch(worker: &Worker, batch: &mut [&mut Case]) -> Result<()> {
    let mut rest = batch;
    while !rest.is_empty() {
        let cases = rest.iter().map(|case| case.id.clone()).collect();
        let answer = worker.ask(Task::Count { cases }).context(
            "valgrind failed; repair or upgrade it, or leave instructions out with --metrics",
        )?;
        let mut reason = answer.failure.map(|(_, reason)| reason);
        let mut counts = answer.replies.into_iter();
        while let Some(case) = rest.split_off_first_mut() {
            let Some(Reply::Counted { process, mut count, .. }) = counts.next() else {
                let reason = reason.take().unwrap_or(NO_ANSWER.into());
                case.fail(format!(
                    "{reason}. It ran without valgrind, which cannot execute every instruction \
                     that -C target-cpu=native allows"
                ));
                break;
            };
            callgrind::read_counts(answer.folder.path(), process, &mut count)?;
            case.instructions = Some(count);
        }
    }
    Ok(())
}
