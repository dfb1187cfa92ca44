//! One request to a worker, and what came of it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::{Variation, Worker};
use crate::protocol::{
    COUNTED_FUNCTION, COUNTING_TUNABLES, HEAP_VARIABLE, PROTOCOL, REPLY_FILE, REQUEST_FILE, Reply,
    Request, Task, WORKER_ARGUMENT,
};
use crate::results::CaseId;
use crate::targets::launch::{Ended, INSTRUMENT_SLOWDOWN, Launch};
use crate::targets::{callgrind, variables};
use crate::text::private;

pub(super) const NO_ANSWER: &str = "its process ended without an answer";

pub(super) struct Response {
    pub replies: Vec<Reply>,
    /// The case at which the worker stopped, and why.
    pub failure: Option<(CaseId, String)>,
    pub ended: Ended,
}

impl Response {
    /// The reply to a task about one case, or why the case failed.
    pub fn only(mut self) -> Result<Reply, String> {
        self.failure
            .map_or_else(|| self.replies.pop().ok_or(NO_ANSWER.into()), |(_, reason)| Err(reason))
    }
}

impl Worker {
    pub(super) fn ask(&self, task: Task) -> Result<Response> {
        self.ask_with(task, &[])
    }

    /// `counting` are more options for callgrind.
    pub(super) fn ask_with(&self, task: Task, counting: &[&str]) -> Result<Response> {
        let is_slowed = matches!(
            task,
            Task::Count { .. } | Task::Check { heap: true, .. } | Task::Profile { .. }
        );
        let timeout = self.setup.timeout * if is_slowed { INSTRUMENT_SLOWDOWN } else { 1 };
        let command = &|folder: &Path| self.command(&task, counting, folder);
        let ended =
            Launch { command, timeout, sign_of_life: REPLY_FILE, is_timed: task.is_timed() }
                .run()?;

        let (mut replies, mut started, mut reason) = (Vec::new(), None, None);
        // A worker that is killed may leave half a line.
        for line in ended.read(REPLY_FILE).split_inclusive('\n').filter(|l| l.ends_with('\n')) {
            match serde_json::from_str(line).context("cannot understand the worker's reply")? {
                Reply::Started(case) => started = Some(case),
                // A panic may name a file, and the reason is published.
                Reply::Failed(why) => reason = reason.or(Some(private::text(&why, &[]))),
                Reply::Refused(why) => bail!(why),
                reply => replies.push(reply),
            }
        }
        let reason = reason.or(ended.trouble.clone());
        if let (None, Some(reason)) = (&started, &reason) {
            bail!(
                "the measuring program could not begin: {reason}\n{:.2000}",
                ended.stderr.text().trim()
            );
        }
        Ok(Response { replies, failure: started.zip(reason), ended })
    }

    fn command(&self, task: &Task, counting: &[&str], folder: &Path) -> Result<Command> {
        let request = Request {
            protocol: PROTOCOL,
            seed: self.setup.seed,
            input: self.setup.input.clone(),
            task: task.clone(),
            room: self.variation.room(),
            scatters_heap: self.variation == Variation::ScatteredHeap,
        };
        fs::write(folder.join(REQUEST_FILE), serde_json::to_vec(&request)?)
            .context("cannot write to the temporary folder")?;

        let is_counted = matches!(task, Task::Count { .. });
        // Where it can, the worker switches instrumentation on itself, after a fast set-up.
        let at_start = if patternbench_probe::callgrind::IS_SUPPORTED { "no" } else { "yes" };
        let options = [
            "--collect-atstart=no".into(),
            format!("--instr-atstart={at_start}"),
            format!("--toggle-collect={COUNTED_FUNCTION}"),
        ];
        let options: Vec<String> =
            options.into_iter().chain(counting.iter().map(|&it| it.into())).collect();
        let program = self.program.path();
        let mut command = if is_counted {
            callgrind::command(program, folder, &options)
        } else {
            Command::new(program)
        };
        let tunables = is_counted.then_some(COUNTING_TUNABLES).or(self.variation.tunables());
        variables::restrict(&mut command, &self.setup.variables, tunables);
        // Without a home, criterion calls cargo to find `target/`. Its files would go unread and
        // cost a fifth of a round, so its home is a file, below which it can save none.
        command.arg(WORKER_ARGUMENT).arg(folder).env("CRITERION_HOME", folder.join(REQUEST_FILE));
        if let Task::Check { heap: true, .. } | Task::Profile { .. } = task {
            command.env(&*HEAP_VARIABLE.to_string_lossy(), "1");
        }
        Ok(command)
    }
}
