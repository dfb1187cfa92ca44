//! The worker's side: does one task and exits. It starts no thread before it has measured.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::protocol::{PROTOCOL, REPLY_FILE, REQUEST_FILE, Reply, Request, Task};
use super::{callgrind, check, this_build, time};
use crate::suite::{Lineup, Suite, heap};

/// Where replies go.
pub(super) struct Replies(File);

impl Replies {
    pub fn send(&self, reply: &Reply) -> Result<()> {
        Ok((&self.0).write_all((serde_json::to_string(reply)? + "\n").as_bytes())?)
    }
}

/// Serves the request in `folder`.
pub fn serve(suite: Suite, folder: &Path) -> Result<()> {
    let file = File::options().append(true).create(true).open(folder.join(REPLY_FILE))?;
    let (replies, on_panic) = (Replies(file.try_clone()?), Replies(file));
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map_or_else(String::new, |at| {
            format!(" at {}:{}", callgrind::short_path(at.file()), at.line())
        });
        let message = panic.payload_as_str().unwrap_or("no message");
        // If this cannot be written, the exit status still tells of the failure.
        let _ = on_panic.send(&Reply::Failed(format!("it panicked{place}: {message}")));
        // Unwinding would run the variant's destructors, which may hang or panic again.
        std::process::exit(101);
    }));
    let served = read_request(folder).and_then(|request| perform(suite, request, &replies));
    served.or_else(|error| replies.send(&Reply::Refused(format!("{error:#}"))))
}

fn read_request(folder: &Path) -> Result<Request> {
    #[derive(Deserialize)]
    struct Header {
        protocol: u32,
    }
    let json = fs::read_to_string(folder.join(REQUEST_FILE))?;
    let Header { protocol } = serde_json::from_str(&json)?;
    ensure!(
        protocol == PROTOCOL,
        "patternbench {} speaks worker protocol {PROTOCOL} and was addressed in protocol {protocol}",
        env!("CARGO_PKG_VERSION")
    );
    Ok(serde_json::from_str(&json)?)
}

fn perform(
    suite: Suite,
    Request { seed, input, task, room, scatters_heap, .. }: Request,
    replies: &Replies,
) -> Result<()> {
    let mut lineup = Lineup::new(suite, input.as_deref())?;
    lineup.room = room;
    if scatters_heap {
        heap::scatter();
    }
    if matches!(task, Task::Time { .. } | Task::Frames { .. }) {
        heap::inhabit();
    }
    match task {
        Task::Describe => {
            replies.send(&Reply::Described { build: this_build(), catalog: lineup.catalog()? })
        }
        Task::Check { case, heap } => {
            replies.send(&Reply::Started(case.clone()))?;
            let stage = lineup.stage(&case.comparison(), seed)?;
            replies.send(&check::check(&stage, &case.variant, heap)?)
        }
        Task::Profile { case, with_set_up, file } => {
            replies.send(&Reply::Started(case.clone()))?;
            check::profile(
                &lineup.stage(&case.comparison(), seed)?,
                &case.variant,
                with_set_up,
                &file,
            )
        }
        Task::Time { cases, run_order } => time::round(&lineup, seed, &cases, &run_order, replies),
        Task::Frames { case, frames } => {
            replies.send(&Reply::Started(case.clone()))?;
            let mut runner = lineup.stage(&case.comparison(), seed)?.set_up(&case.variant)?;
            replies.send(&Reply::FrameTimes(
                (0..frames.0).map(|_| time::nanos(runner.time_frame())).collect(),
            ))
        }
        Task::Count { cases } => callgrind::count_each(&lineup, seed, &cases, replies),
    }
}
