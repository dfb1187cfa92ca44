//! The worker: the process that a case is measured in.
//!
//! The command line starts its own program again for each measurement, with a hidden argument. That
//! copy reads one [`Request`], does one task with one instrument, writes its replies and exits.
//!
//! - [`check`] finds a case's answer and counts its allocations, through the allocator in [`hook`].
//! - [`time`] times rivals with criterion.
//! - [`count`] plays the frames whose instructions callgrind counts.
//!
//! A worker starts no thread, because glibc's `malloc` does more work in a process that ever had
//! one.

mod check;
mod count;
mod hook;
mod ledger;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod settle;
mod threads;
mod time;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use patternbench_games::protocol::{
    Input, Replies, Reply, Request, SpareCapacity, Task, WORKER_ARGUMENT,
};
use patternbench_probe::protocol::Entry;
use patternbench_results::{Build, CaseId, Instrument, Revision, Seed};

pub use hook::Counting;

use crate::suite::{Suite, csharp, heap};

/// The hidden command that plays one case's counted frames, for an outside counter.
pub const PLAY_ARGUMENT: &str = "__play";

impl Suite {
    /// Runs the whole command line over this suite.
    ///
    /// Call it first thing in `main`: the program is started again for each measurement.
    pub fn main(self) -> ExitCode {
        let mut arguments = std::env::args_os().skip(1);
        let command = arguments.next();
        let operand = arguments.next();
        let outcome = match (command, operand) {
            (Some(command), Some(folder)) if command == WORKER_ARGUMENT => {
                serve(self, folder.as_ref())
            }
            (Some(command), Some(id)) if command == PLAY_ARGUMENT => {
                play(self, &id.to_string_lossy())
            }
            _ => return patternbench_cli::main(),
        };
        match outcome {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error:#}");
                ExitCode::from(2)
            }
        }
    }
}

fn play(suite: Suite, id: &str) -> Result<()> {
    let suite = suite.complete(None)?;
    let case = id.parse()?;
    count::play_counted_cycles(&suite, &case, Seed::DEFAULT, SpareCapacity::default())?;
    Ok(())
}

/// Serves the request in `folder`. If it cannot be served, the reason becomes a reply.
fn serve(suite: Suite, folder: &Path) -> Result<()> {
    let replies = Replies::with_panics(folder)?;
    let outcome = Request::read(folder).and_then(|request| perform(suite, request, &replies));
    if let Err(error) = outcome {
        replies.send(&Reply::Refused(format!("{error:#}")))?;
    }
    Ok(())
}

fn perform(suite: Suite, request: Request, replies: &Replies) -> Result<()> {
    let Request {
        seed,
        input,
        task,
        room: spare_capacity,
        scatters_heap,
        ..
    } = request;
    let input: Option<Input> = match input {
        Some(json) => Some(serde_json::from_str(json.get())?),
        None => None,
    };
    let suite = suite.complete(input.as_ref())?;
    if scatters_heap {
        heap::fragment();
    }
    if task.is_timed() {
        heap::simulate_level_load();
    }
    // The case is announced first, so that a crash while its script is generated is blamed on it.
    let announce_and_prepare = |case: &CaseId| {
        replies.send(&Reply::Started(case.clone()))?;
        suite.prepare(case, seed, spare_capacity)
    };
    match task {
        Task::Describe => {
            let catalog = suite.catalog()?;
            replies.send(&Reply::Described {
                build: this_build(),
                catalog,
            })
        }
        Task::CSharp => {
            let sources = csharp::sources(&suite.catalog()?);
            replies.send(&Reply::Sources(sources))
        }
        Task::Script { case, file } => {
            let script = suite.csharp_script(&case, seed)?;
            Ok(std::fs::write(file, script)?)
        }
        Task::Has(Instrument::Time | Instrument::Instructions) => Ok(()),
        Task::Has(Instrument::Allocations) => hook::ensure_installed(),
        Task::Check {
            case,
            heap: count_heap,
        } => {
            let workload = announce_and_prepare(&case)?;
            let reply = check::check(&workload, &case.variant, count_heap)?;
            replies.send(&reply)
        }
        Task::Profile {
            case,
            with_set_up,
            file,
        } => {
            let workload = announce_and_prepare(&case)?;
            check::profile(&workload, &case.variant, with_set_up, &file)
        }
        Task::Time { cases, run_order } => {
            let workload = announce_and_prepare(&cases[0])?;
            time::round(&workload, &cases, &run_order, replies)
        }
        Task::Frames { case, frames } => {
            let mut runner = announce_and_prepare(&case)?.set_up(&case.variant)?;
            replies.send(&Reply::FrameTimes(time::each_frame(&mut runner, frames)))
        }
        Task::Entries { cases } => {
            let entries = suite.entries().map(|entry| entry.0);
            replies.send(&Reply::EveryEntry(entries.collect()))?;
            for rivals in cases.chunk_by(|a, b| a.comparison() == b.comparison()) {
                let workload = announce_and_prepare(&rivals[0])?;
                for case in rivals {
                    workload.set_up(&case.variant)?.time_frame();
                    if let Some(Entry(entry)) = workload.entry_of(&case.variant) {
                        let case = case.clone();
                        replies.send(&Reply::Played { case, entry })?;
                    }
                }
            }
            Ok(())
        }
        Task::Count { cases } => count::each_in_a_child(&cases, replies, |case| {
            count::play_counted_cycles(&suite, case, seed, spare_capacity)
        }),
    }
}

/// How this program was built, as `build.rs` recorded it.
fn this_build() -> Build {
    let commit = env!("PATTERNBENCH_COMMIT");
    let dirty = env!("PATTERNBENCH_DIRTY") == "true";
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
