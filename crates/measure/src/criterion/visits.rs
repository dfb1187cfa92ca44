//! Takes a program through its benchmarks, stopping at those that are wanted, and keeps one's
//! trouble from the others.
//!
//! To save time, several programs run at once, and a benchmark that is not wanted is skipped. Some
//! programs cannot bear that: one locks a database, or needs what an earlier benchmark left behind.
//! So a fault is tried again without those savings, and if that helps, they are given up for good.
//! Skipping is given up too where it changes a count: see [`Visitor::keep_state`].

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::{Discriminant, discriminant};
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use anyhow::Result;
use patternbench_probe::protocol::{Request, Task};

use super::ids::BenchName;
use super::program::{Layout, Mode, Program};
use super::session::{Effort, Fault, Session};

// What programs compete for belongs to the whole machine, so these span every side of a gate.

/// Shared by the programs that run, or held by the one that runs alone.
static MACHINE: RwLock<()> = RwLock::new(());
static MUST_RUN_ALONE: AtomicBool = AtomicBool::new(false);
/// The programs that wait at a benchmark for their next turn, by their file.
static WAITING: Mutex<BTreeMap<PathBuf, Session>> = Mutex::new(BTreeMap::new());
static ATTEMPTS_BEGUN: AtomicU64 = AtomicU64::new(0);
static ATTEMPTS_ENDED: AtomicU64 = AtomicU64::new(0);

const ONE_ITERATION: Request = Request {
    task: Task::Time,
    warm_up: 0,
    iterations: 1,
    samples: 1,
};

pub struct Visitor {
    pub program: Program,
    needs_every_bench: AtomicBool,
    /// These are skipped even so.
    faulty: Mutex<HashSet<BenchName>>,
    keeps_state: AtomicBool,
    /// What was run of each benchmark, the first time that it was wanted in each mode.
    first_visits: Mutex<HashMap<(Discriminant<Mode>, BenchName), Effort>>,
}

/// The benchmarks of a program, as far as it got.
pub struct Listing {
    pub benches: Vec<BenchName>,
    pub fault: Option<Fault>,
}

/// What to do at the wanted benchmark with this index.
pub type Action<'a, T> = &'a mut dyn FnMut(usize, &mut Session) -> Result<T>;

#[derive(Clone, Copy)]
struct Precautions {
    runs_alone: bool,
    runs_every_bench: bool,
}

/// How an attempt went wrong.
#[derive(Clone)]
struct Failure {
    fault: Fault,
    /// The index of the wanted benchmark that was running. `None` between benchmarks.
    at: Option<usize>,
    had_company: bool,
}

/// The wanted benchmarks, and what has come of each so far.
struct Visit<'a, T> {
    mode: Mode,
    wanted: HashMap<&'a BenchName, usize>,
    outcomes: Vec<Option<Result<T, Fault>>>,
    action: Action<'a, T>,
    /// The program waits for its next turn afterwards, and does not run to its end.
    stays: bool,
    /// The benchmark that is running.
    at: Option<usize>,
}

fn waiting() -> MutexGuard<'static, BTreeMap<PathBuf, Session>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn must_run_alone() -> bool {
    MUST_RUN_ALONE.load(SeqCst)
}

/// Lets every waiting program run to its end.
pub fn finish_waiting() -> Result<()> {
    let sessions = std::mem::take(&mut *waiting());
    sessions.into_values().try_for_each(Session::finish)
}

impl Visitor {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            needs_every_bench: false.into(),
            faulty: Mutex::default(),
            keeps_state: false.into(),
            first_visits: Mutex::default(),
        }
    }

    /// From now on, a benchmark that was wanted before is never skipped: it runs as many iterations
    /// as it did then, and so leaves the same state for later ones. Says whether that is new.
    pub fn keep_state(&self) -> bool {
        !self.keeps_state.swap(true, SeqCst)
    }

    pub fn list(&self) -> Result<Listing> {
        let skipping = self.list_once(false)?;
        let may_need_them = !skipping.benches.is_empty()
            && skipping
                .fault
                .as_ref()
                .is_some_and(|fault| !fault.is_timeout);
        if may_need_them {
            let running = self.list_once(true)?;
            if running.fault.is_none() {
                self.needs_every_bench.store(true, SeqCst);
                return Ok(running);
            }
        }
        Ok(skipping)
    }

    fn list_once(&self, runs_every_bench: bool) -> Result<Listing> {
        let mut session = Session::start(
            &self.program,
            Mode::Plain {
                layout: Layout::FIRST,
            },
        )?;
        let mut benches = Vec::new();
        let mut walk = || -> Result<()> {
            while let Some(bench) = session.advance()? {
                benches.push(bench);
                if runs_every_bench {
                    session.run(ONE_ITERATION, Duration::ZERO)?;
                }
            }
            Ok(())
        };
        let fault = walk()
            .err()
            .map(|error| error.downcast::<Fault>())
            .transpose()?;
        Ok(Listing { benches, fault })
    }

    /// Does `action` at each of `wanted`, in as few processes as it can.
    pub fn visit<T>(
        &self,
        mode: Mode,
        wanted: &[&BenchName],
        action: Action<T>,
    ) -> Result<Vec<Result<T, Fault>>> {
        self.complete(Visit::new(mode, wanted, action, false))
    }

    /// The same, but the program then waits, so that its next turn needs no new process.
    pub fn take_turn<T>(
        &self,
        layout: Layout,
        wanted: &[&BenchName],
        action: Action<T>,
    ) -> Result<Vec<Result<T, Fault>>> {
        self.complete(Visit::new(Mode::Plain { layout }, wanted, action, true))
    }

    fn complete<T>(&self, mut visit: Visit<T>) -> Result<Vec<Result<T, Fault>>> {
        while visit.remaining() > 0 {
            let mut precautions = Precautions {
                runs_alone: must_run_alone(),
                runs_every_bench: self.needs_every_bench.load(SeqCst),
            };
            let Some(first) = self.attempt(&mut visit, precautions)? else {
                break;
            };
            let remaining = visit.remaining();
            while visit.remaining() == remaining {
                match precautions.after(&first) {
                    Some(more) => precautions = more,
                    None => break,
                }
                self.attempt(&mut visit, precautions)?;
            }
            if visit.remaining() < remaining {
                MUST_RUN_ALONE.fetch_or(precautions.runs_alone, SeqCst);
                self.needs_every_bench
                    .fetch_or(precautions.runs_every_bench, SeqCst);
            } else {
                self.give_up(&mut visit, first);
            }
        }
        Ok(visit.outcomes.into_iter().flatten().collect())
    }

    /// A fault between benchmarks keeps the program from all that remain.
    fn give_up<T>(&self, visit: &mut Visit<T>, Failure { mut fault, at, .. }: Failure) {
        if at.is_none() {
            fault.reason = format!("before the program came to it, {}", fault.reason);
        }
        for (&bench, &index) in &visit.wanted {
            if visit.outcomes[index].is_none() && at.is_none_or(|at| at == index) {
                visit.outcomes[index] = Some(Err(fault.clone()));
                self.faulty().insert(bench.clone());
            }
        }
    }

    fn faulty(&self) -> MutexGuard<'_, HashSet<BenchName>> {
        self.faulty.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Goes through the remaining benchmarks until they are done, or one goes wrong.
    fn attempt<T>(
        &self,
        visit: &mut Visit<T>,
        precautions: Precautions,
    ) -> Result<Option<Failure>> {
        let _alone = precautions.runs_alone.then(|| MACHINE.write());
        let _shared = (!precautions.runs_alone).then(|| MACHINE.read());
        let own = waiting().remove(&self.program.built.file);
        if precautions.runs_alone {
            finish_waiting()?;
        }
        let ended_before = ATTEMPTS_ENDED.load(SeqCst);
        ATTEMPTS_BEGUN.fetch_add(1, SeqCst);
        let walked = self.walk(visit, own, precautions);
        let overlapped = ATTEMPTS_BEGUN.load(SeqCst) > ended_before + 1;
        ATTEMPTS_ENDED.fetch_add(1, SeqCst);
        let Err(error) = walked else { return Ok(None) };
        Ok(Some(Failure {
            fault: error.downcast()?,
            at: visit.at.take(),
            had_company: overlapped || !waiting().is_empty(),
        }))
    }

    fn walk<T>(
        &self,
        visit: &mut Visit<T>,
        waiting_session: Option<Session>,
        precautions: Precautions,
    ) -> Result<()> {
        let mut session = match waiting_session {
            Some(session) if !visit.wanted.keys().any(|it| session.has_reached(it)) => session,
            passed => {
                passed.map_or(Ok(()), Session::finish)?;
                Session::start(&self.program, visit.mode)?
            }
        };
        let mut remaining = visit.remaining();
        while remaining > 0 {
            let Some(bench) = session.advance()? else {
                return Err(Fault::new("it ended. Does the id change from run to run?").into());
            };
            match visit
                .wanted
                .get(&bench)
                .filter(|&&index| visit.outcomes[index].is_none())
            {
                Some(&index) => {
                    visit.at = Some(index);
                    visit.outcomes[index] = Some(Ok((visit.action)(index, &mut session)?));
                    visit.at = None;
                    remaining -= 1;
                    let key = (discriminant(&visit.mode), bench);
                    self.first_visits().entry(key).or_insert(session.effort);
                }
                None => self.pass(&mut session, visit.mode, bench, precautions)?,
            }
        }
        if !visit.stays {
            return session.finish();
        }
        waiting().insert(self.program.built.file.clone(), session);
        Ok(())
    }

    /// Runs as much of a benchmark that is not wanted as later ones may need.
    fn pass(
        &self,
        session: &mut Session,
        mode: Mode,
        bench: BenchName,
        precautions: Precautions,
    ) -> Result<()> {
        if self.faulty().contains(&bench) {
            return Ok(());
        }
        let first_visit = self
            .first_visits()
            .get(&(discriminant(&mode), bench))
            .copied();
        if let Some(Effort { iterations, time }) = first_visit
            && self.keeps_state.load(SeqCst)
        {
            session.run(
                Request {
                    iterations,
                    ..ONE_ITERATION
                },
                time,
            )?;
        } else if precautions.runs_every_bench {
            session.run(ONE_ITERATION, Duration::ZERO)?;
        }
        Ok(())
    }

    fn first_visits(&self) -> MutexGuard<'_, HashMap<(Discriminant<Mode>, BenchName), Effort>> {
        self.first_visits
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        waiting().remove(&self.program.built.file);
    }
}

impl Precautions {
    /// These and the next one that might prevent `failure`, if there is one.
    fn after(self, failure: &Failure) -> Option<Self> {
        if failure.had_company && !self.runs_alone {
            Some(Self {
                runs_alone: true,
                ..self
            })
        } else if !failure.fault.is_timeout && !self.runs_every_bench {
            Some(Self {
                runs_every_bench: true,
                ..self
            })
        } else {
            None
        }
    }
}

impl<'a, T> Visit<'a, T> {
    fn new(mode: Mode, wanted: &[&'a BenchName], action: Action<'a, T>, stays: bool) -> Self {
        Self {
            wanted: wanted.iter().copied().zip(0..).collect(),
            outcomes: wanted.iter().map(|_| None).collect(),
            at: None,
            mode,
            action,
            stays,
        }
    }

    fn remaining(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.is_none())
            .count()
    }
}
