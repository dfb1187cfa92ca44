//! The process that a case is measured in. It does one task with one instrument, and exits.
//!
//! It starts no thread, because glibc's `malloc` does more work in a process that ever had one.

mod check;
mod count;
mod hook;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod settle;
mod threads;
mod time;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
pub use hook::Counting;
use patternbench_games::protocol::{Replies, Reply, Request, SpareCapacity, Task, WORKER_ARGUMENT};
use patternbench_results::{Build, CaseId, Instrument, Revision, Seed};

use crate::suite::{Suite, csharp, heap};

/// The hidden command that plays one case's counted frames, for an outside counter.
pub const PLAY_ARGUMENT: &str = "__play";

impl Suite {
    /// Runs the whole command line over this suite.
    ///
    /// Call it first thing in `main`: the program is started again for each measurement.
    pub fn main(self) -> ExitCode {
        let mut arguments = std::env::args_os().skip(1);
        let served = match (arguments.next(), arguments.next()) {
            (Some(first), Some(folder)) if first == WORKER_ARGUMENT => serve(self, folder.as_ref()),
            (Some(first), Some(id)) if first == PLAY_ARGUMENT => play(self, &id.to_string_lossy()),
            _ => return patternbench_cli::main(),
        };
        served
            .inspect_err(|error| eprintln!("error: {error:#}"))
            .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
    }
}

fn play(suite: Suite, id: &str) -> Result<()> {
    count::alone(
        &suite.complete(None)?,
        Seed::DEFAULT,
        SpareCapacity::default(),
        &id.parse()?,
    )
    .map(drop)
}

fn serve(suite: Suite, folder: &Path) -> Result<()> {
    let replies = Replies::with_panics(folder)?;
    let served = Request::read(folder).and_then(|request| perform(suite, request, &replies));
    served.or_else(|error| replies.send(&Reply::Refused(format!("{error:#}"))))
}

fn perform(suite: Suite, request: Request, replies: &Replies) -> Result<()> {
    let Request {
        seed,
        input,
        task,
        room,
        scatters_heap,
        ..
    } = request;
    let suite = suite.complete(input.as_deref())?;
    if scatters_heap {
        heap::scatter();
    }
    if task.is_timed() {
        heap::inhabit();
    }
    let start = |case: &CaseId| {
        replies.send(&Reply::Started(case.clone()))?;
        suite.prepare(case, seed, room)
    };
    match task {
        Task::Describe => replies.send(&Reply::Described {
            build: this_build(),
            catalog: suite.catalog()?,
        }),
        Task::CSharp => replies.send(&Reply::Sources(csharp::sources(&suite.catalog()?))),
        Task::Script { case, file } => Ok(std::fs::write(file, suite.tape(&case, seed)?)?),
        Task::Has(Instrument::Time) => Ok(()),
        Task::Has(Instrument::Allocations) => hook::ensure_installed(),
        Task::Has(Instrument::Instructions) => count::ensure_symbols(),
        Task::Check { case, heap } => {
            let set_up = start(&case)?;
            replies.send(&check::check(&|| set_up(&case.variant), heap)?)
        }
        Task::Profile {
            case,
            with_set_up,
            file,
        } => {
            let set_up = start(&case)?;
            check::profile(&|| set_up(&case.variant), with_set_up, &file)
        }
        Task::Time { cases, run_order } => {
            time::round(&start(&cases[0])?, &cases, &run_order, replies)
        }
        Task::Frames { case, frames } => {
            let mut runner = start(&case)?(&case.variant)?;
            replies.send(&Reply::FrameTimes(
                (0..frames.0)
                    .map(|_| time::nanos(runner.time_frame()))
                    .collect(),
            ))
        }
        Task::Count { cases } => count::each(&cases, replies, |case| {
            count::alone(&suite, seed, room, case)
        }),
    }
}

fn this_build() -> Build {
    let (commit, dirty) = (
        env!("PATTERNBENCH_COMMIT"),
        env!("PATTERNBENCH_DIRTY") == "true",
    );
    Build {
        program: "patternbench".into(),
        version: env!("CARGO_PKG_VERSION").into(),
        compiler: env!("PATTERNBENCH_COMPILER").into(),
        target: env!("PATTERNBENCH_TARGET").into(),
        opt_level: env!("PATTERNBENCH_OPT_LEVEL").into(),
        debug_assertions: cfg!(debug_assertions),
        flags: env!("PATTERNBENCH_FLAGS").into(),
        revision: (!commit.is_empty()).then(|| Revision {
            commit: commit.into(),
            dirty,
        }),
        ..Build::default()
    }
}
