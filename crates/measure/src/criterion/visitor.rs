//! Takes a program through its benchmarks and stops at the wanted ones. When one benchmark crashes
//! or hangs, the program is started again for the others.
//!
//! Two shortcuts save time: several programs run at once, and a benchmark that is not wanted is
//! skipped. Either can break a program, which may lock a database, or need what an earlier
//! benchmark left behind. So after a fault the program is tried again without the shortcuts. If
//! that helps, they stay off.
//!
//! A whole group function is skipped too, with its setup, if it is known that nothing needs it.
//!
//! Skipping also stops where it changes a count: see [`Visitor::start_keeping_state`].

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Result, bail};
use patternbench_probe::protocol::{Entry, Request, Task};

use super::fault::{Fault, Outcome};
use super::ids::BenchmarkName;
use super::program::{Layout, Mode, Program};
use super::session::{AnnouncedBenchmark, Effort, Session};
use super::sharing::{self, OverlapWatch};
use super::visit::{Action, Afterwards, Visit};

pub const ONE_ITERATION: Request = Request {
    task: Task::Time,
    warm_up: 0,
    iterations: 1,
    samples: 1,
};

/// One program, and what has been learnt about how to run it.
pub struct Visitor {
    pub program: Program,
    /// The program fails unless each benchmark that it passes runs at least once.
    needs_every_benchmark: AtomicBool,
    /// The benchmarks that have failed. They never run in passing, whatever later ones need.
    failed: Mutex<HashSet<BenchmarkName>>,
    keeps_state: AtomicBool,
    /// A visit holds this for writing if it must have the program's files to itself, and else for
    /// reading.
    files: RwLock<()>,
    /// The group functions that no benchmark needs, of those that are to be measured.
    needless_functions: Mutex<HashSet<Entry>>,
    /// What was run of each benchmark, the first time that it was wanted in each kind of mode.
    first_efforts: Mutex<HashMap<BenchmarkInMode, Effort>>,
}

#[derive(PartialEq, Eq, Hash)]
struct BenchmarkInMode {
    benchmark: BenchmarkName,
    /// The kind of mode, without its layout.
    mode: Discriminant<Mode>,
}

/// The benchmarks of a program, as far as it got.
pub struct Listing {
    pub benchmarks: Vec<AnnouncedBenchmark>,
    pub fault: Option<Fault>,
}

/// The shortcuts that an attempt does without.
#[derive(Clone, Copy)]
struct Precautions {
    runs_alone: bool,
    runs_every_benchmark: bool,
}

/// How an attempt went wrong.
struct Failure {
    fault: Fault,
    /// The index of the wanted benchmark that was running. It is `None` between benchmarks.
    running: Option<usize>,
    /// Whether another program was alive meanwhile.
    shared_the_machine: bool,
}

impl Visitor {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            needs_every_benchmark: AtomicBool::new(false),
            failed: Mutex::default(),
            keeps_state: AtomicBool::new(false),
            files: RwLock::default(),
            needless_functions: Mutex::default(),
            first_efforts: Mutex::default(),
        }
    }

    /// From now on, a benchmark that was wanted before is never skipped. It runs as many iterations
    /// as it did then, and so leaves the same state for later benchmarks. The program also runs in one
    /// process at a time, since it may keep some of that state in files.
    pub fn start_keeping_state(&self) {
        self.keeps_state.store(true, SeqCst);
    }

    /// From now on, these group functions are skipped until [`Self::need`] names them.
    pub fn start_skipping(&self, group_functions: HashSet<Entry>) {
        *lock(&self.needless_functions) = group_functions;
    }

    /// These group functions must run. `None` stands for them all.
    pub fn need(&self, group_functions: Option<&Vec<Entry>>) {
        let is_needless =
            |entry: &Entry| group_functions.is_some_and(|needed| !needed.contains(entry));
        lock(&self.needless_functions).retain(is_needless);
    }

    pub fn keeps_state(&self) -> bool {
        self.keeps_state.load(SeqCst)
    }

    /// Lists the program's benchmarks. It runs them only if the program fails when they are
    /// skipped.
    pub fn list(&self) -> Result<Listing> {
        let with_skipping = self.list_once(None)?;
        let has_crashed = with_skipping
            .fault
            .as_ref()
            .is_some_and(|fault| !fault.is_timeout);
        if has_crashed && !with_skipping.benchmarks.is_empty() {
            let without_skipping = self.list_once(Some(ONE_ITERATION))?;
            if without_skipping.fault.is_none() {
                self.needs_every_benchmark.store(true, SeqCst);
                return Ok(without_skipping);
            }
        }
        Ok(with_skipping)
    }

    /// With a `request`, each benchmark is also run.
    fn list_once(&self, request: Option<Request>) -> Result<Listing> {
        let mut session = Session::start(
            &self.program,
            Mode::Plain {
                layout: Layout::FIRST,
            },
        )?;
        let mut benchmarks = Vec::new();
        let fault = match collect_benchmarks(&mut session, request, &mut benchmarks) {
            Ok(()) => None,
            Err(error) => Some(error.downcast::<Fault>()?),
        };
        Ok(Listing { benchmarks, fault })
    }

    /// Does `action` at each of `wanted`, in as few processes as it can.
    pub fn visit<T>(
        &self,
        mode: Mode,
        wanted: &[&BenchmarkName],
        action: Action<T>,
    ) -> Result<Vec<Outcome<T>>> {
        let visit = Visit::new(mode, wanted, action, Afterwards::RunToItsEnd);
        if self.keeps_state() {
            let _exclusive = self.files.write();
            self.complete(visit)
        } else {
            let _shared = self.files.read();
            self.complete(visit)
        }
    }

    /// Like [`Self::visit`], but the program then waits, so that its next turn needs no new
    /// process.
    pub fn take_turn<T>(
        &self,
        layout: Layout,
        wanted: &[&BenchmarkName],
        action: Action<T>,
    ) -> Result<Vec<Outcome<T>>> {
        let mode = Mode::Plain { layout };
        self.complete(Visit::new(
            mode,
            wanted,
            action,
            Afterwards::WaitForNextTurn,
        ))
    }

    /// Makes attempts until every wanted benchmark has an outcome.
    fn complete<T>(&self, mut visit: Visit<T>) -> Result<Vec<Outcome<T>>> {
        while visit.remaining() > 0 {
            let precautions = Precautions {
                runs_alone: sharing::must_run_alone(),
                runs_every_benchmark: self.needs_every_benchmark.load(SeqCst),
            };
            let Some(failure) = self.attempt(&mut visit, precautions)? else {
                break;
            };
            match self.retry(&mut visit, precautions, &failure)? {
                Some(helpful_precautions) => self.adopt(helpful_precautions),
                None => self.give_up(&mut visit, failure),
            }
        }
        Ok(visit.outcomes.into_iter().flatten().collect())
    }

    /// Tries again with one more precaution at a time. Returns the precautions with which the
    /// program got further, or `None` if nothing helped.
    fn retry<T>(
        &self,
        visit: &mut Visit<T>,
        mut precautions: Precautions,
        failure: &Failure,
    ) -> Result<Option<Precautions>> {
        let remaining_before = visit.remaining();
        while let Some(stricter) = precautions.one_more_against(failure) {
            precautions = stricter;
            self.attempt(visit, precautions)?;
            if visit.remaining() < remaining_before {
                return Ok(Some(precautions));
            }
        }
        Ok(None)
    }

    /// Takes these precautions in every later attempt.
    fn adopt(&self, precautions: Precautions) {
        if precautions.runs_alone {
            sharing::run_alone_from_now_on();
        }
        if precautions.runs_every_benchmark {
            self.needs_every_benchmark.store(true, SeqCst);
        }
    }

    /// Fails the benchmark that was running. A fault between benchmarks fails all that remain,
    /// since the program cannot reach them.
    fn give_up<T>(&self, visit: &mut Visit<T>, failure: Failure) {
        let mut fault = failure.fault;
        if failure.running.is_none() {
            fault.reason = format!("before the program came to it, {}", fault.reason);
        }
        for (&benchmark, &index) in &visit.wanted {
            let is_affected = failure.running.is_none_or(|running| running == index);
            if is_affected && visit.outcomes[index].is_none() {
                visit.outcomes[index] = Some(Outcome::Failed(fault.clone()));
                lock(&self.failed).insert(benchmark.clone());
            }
        }
    }

    /// Goes through the remaining benchmarks until they are done, or the program fails.
    fn attempt<T>(
        &self,
        visit: &mut Visit<T>,
        precautions: Precautions,
    ) -> Result<Option<Failure>> {
        sharing::with_machine(precautions.runs_alone, || {
            let waiting_session = sharing::take_waiting(self.program.file());
            if precautions.runs_alone {
                sharing::finish_waiting_programs()?;
            }
            let overlap_watch = OverlapWatch::start();
            let walked = self.walk(visit, waiting_session, precautions);
            let has_overlapped = overlap_watch.finish();

            let Err(error) = walked else { return Ok(None) };
            Ok(Some(Failure {
                fault: error.downcast::<Fault>()?,
                running: visit.running.take(),
                shared_the_machine: has_overlapped || sharing::is_any_waiting(),
            }))
        })
    }

    fn walk<T>(
        &self,
        visit: &mut Visit<T>,
        waiting_session: Option<Session>,
        precautions: Precautions,
    ) -> Result<()> {
        let mut session = self.resume_or_start(visit, waiting_session, precautions)?;
        let mut remaining = visit.remaining();
        while remaining > 0 {
            let Some(AnnouncedBenchmark {
                name: benchmark, ..
            }) = session.advance()?
            else {
                bail!(Fault::new("it ended. Does the id change from run to run?"));
            };
            let index = visit.index_if_remaining(&benchmark);
            let in_mode = BenchmarkInMode {
                benchmark,
                mode: discriminant(&visit.mode),
            };
            if let Some(index) = index {
                visit.act(index, &mut session)?;
                remaining -= 1;
                lock(&self.first_efforts)
                    .entry(in_mode)
                    .or_insert(session.effort);
            } else {
                self.pass(&mut session, &in_mode, precautions)?;
            }
        }
        match visit.afterwards {
            Afterwards::RunToItsEnd => session.finish()?,
            Afterwards::WaitForNextTurn => sharing::keep_waiting(self.program.file(), session),
        }
        Ok(())
    }

    /// A program cannot go back, so a waiting one is of use only if every wanted benchmark is
    /// ahead.
    fn resume_or_start<T>(
        &self,
        visit: &Visit<T>,
        waiting_session: Option<Session>,
        precautions: Precautions,
    ) -> Result<Session> {
        if let Some(session) = waiting_session {
            if !visit
                .wanted
                .keys()
                .any(|benchmark| session.has_reached(benchmark))
            {
                return Ok(session);
            }
            session.finish()?;
        }
        let mut session = Session::start(&self.program, visit.mode)?;
        if !precautions.runs_every_benchmark {
            session
                .functions_to_skip
                .extend(&*lock(&self.needless_functions));
        }
        Ok(session)
    }

    /// Runs as much of a benchmark that is not wanted as later ones may need.
    fn pass(
        &self,
        session: &mut Session,
        in_mode: &BenchmarkInMode,
        precautions: Precautions,
    ) -> Result<()> {
        if lock(&self.failed).contains(&in_mode.benchmark) {
            return Ok(());
        }
        let first_effort = lock(&self.first_efforts).get(in_mode).copied();
        if let Some(Effort { iterations, time }) = first_effort
            && self.keeps_state()
        {
            session.run(
                Request {
                    iterations,
                    ..ONE_ITERATION
                },
                time,
            )?;
        } else if precautions.runs_every_benchmark {
            session.run(ONE_ITERATION, Duration::ZERO)?;
        }
        Ok(())
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        // Dropping a session kills its process.
        drop(sharing::take_waiting(self.program.file()));
    }
}

impl Precautions {
    /// These precautions and the next one that might prevent `failure`, if there is one.
    fn one_more_against(self, failure: &Failure) -> Option<Self> {
        if failure.shared_the_machine && !self.runs_alone {
            Some(Self {
                runs_alone: true,
                ..self
            })
        } else if !failure.fault.is_timeout && !self.runs_every_benchmark {
            Some(Self {
                runs_every_benchmark: true,
                ..self
            })
        } else {
            None
        }
    }
}

/// Adds each benchmark that the program reaches to `benchmarks`, which keeps them if the program fails.
fn collect_benchmarks(
    session: &mut Session,
    request: Option<Request>,
    benchmarks: &mut Vec<AnnouncedBenchmark>,
) -> Result<()> {
    while let Some(benchmark) = session.advance()? {
        benchmarks.push(benchmark);
        if let Some(request) = request {
            session.run(request, Duration::ZERO)?;
        }
    }
    Ok(())
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
