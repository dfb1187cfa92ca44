//! Keeps track of the benchmark programs that are alive at the same time.
//!
//! Programs run in parallel while they are counted, and wait between turns while they are timed.
//! Some cannot share the machine like that, because they lock a database, for example. What they
//! compete for belongs to the whole machine, so the state here is global, and covers every side.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::thread;

use anyhow::Result;

use super::session::Session;

/// Programs that run in parallel hold this for reading. One that runs alone holds it for writing.
static MACHINE: RwLock<()> = RwLock::new(());
static MUST_RUN_ALONE: AtomicBool = AtomicBool::new(false);
/// The programs that wait at a benchmark for their next turn, by their file.
static WAITING: Mutex<BTreeMap<PathBuf, Session>> = Mutex::new(BTreeMap::new());
static RUNS_BEGUN: AtomicU64 = AtomicU64::new(0);
static RUNS_ENDED: AtomicU64 = AtomicU64::new(0);

/// Whether some program has been found to work only while no other is alive.
pub fn must_run_alone() -> bool {
    MUST_RUN_ALONE.load(SeqCst)
}

pub fn run_alone_from_now_on() {
    MUST_RUN_ALONE.store(true, SeqCst);
}

/// Does `work` once no program runs alone. With `alone`, it waits until none runs at all, and keeps
/// the others from starting.
pub fn with_machine<T>(alone: bool, work: impl FnOnce() -> T) -> T {
    if alone {
        let _exclusive = MACHINE.write();
        work()
    } else {
        let _shared = MACHINE.read();
        work()
    }
}

/// Finds out whether another program ran at any moment while one did.
pub struct OverlapWatch {
    runs_ended_before: u64,
}

impl OverlapWatch {
    pub fn start() -> Self {
        let runs_ended_before = RUNS_ENDED.load(SeqCst);
        RUNS_BEGUN.fetch_add(1, SeqCst);
        Self { runs_ended_before }
    }

    /// Returns whether any run has begun apart from this one and those that had ended before it.
    pub fn finish(self) -> bool {
        let has_overlapped = RUNS_BEGUN.load(SeqCst) > self.runs_ended_before + 1;
        RUNS_ENDED.fetch_add(1, SeqCst);
        has_overlapped
    }
}

/// Keeps the program in `file` alive for its next turn.
pub fn keep_waiting(file: &Path, session: Session) {
    waiting().insert(file.into(), session);
}

pub fn take_waiting(file: &Path) -> Option<Session> {
    waiting().remove(file)
}

pub fn is_any_waiting() -> bool {
    !waiting().is_empty()
}

/// Lets every waiting program run to its end. No clock runs, so they all do so at once.
pub fn finish_waiting_programs() -> Result<()> {
    let sessions = std::mem::take(&mut *waiting());
    // rayon will not do: a thread that waits for it may take up other work, while it holds `MACHINE`.
    thread::scope(|scope| {
        let finishing: Vec<_> = sessions
            .into_values()
            .map(|session| scope.spawn(|| session.finish()))
            .collect();
        finishing
            .into_iter()
            .try_for_each(|thread| thread.join().expect("finishing cannot panic"))
    })
}

fn waiting() -> MutexGuard<'static, BTreeMap<PathBuf, Session>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}
