//! The session's side: starts a worker, watches it, and collects its replies.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::protocol::{PROTOCOL, REPLY_FILE, REQUEST_FILE, Reply, Request, Task, WORKER_ARGUMENT};
use super::{Program, Variation, callgrind, hook, interrupt, variables};
use crate::private;
use crate::results::{Build, CaseId, Catalog, Seed};
use crate::suite::Input;

/// How much longer than the time limit a case may take under valgrind or dhat.
pub(super) const INSTRUMENT_SLOWDOWN: u32 = 10;

/// A program that can serve requests: this one, or another build of it.
#[derive(Clone)]
pub struct Worker {
    pub program: Program,
    /// The environment variables that the user passes on.
    pub variables: Vec<String>,
    pub seed: Seed,
    pub input: Option<Arc<Input>>,
    /// The longest that one case may take in one step.
    pub timeout: Duration,
    pub variation: Variation,
}

/// What came of a request.
pub(super) struct Answer {
    pub replies: Vec<Reply>,
    /// The case at which the worker stopped, and why.
    pub failure: Option<(CaseId, String)>,
    /// Holds the worker's files until the answer is dropped.
    pub folder: TempDir,
}

impl Worker {
    pub fn describe(&self) -> Result<(Build, Catalog)> {
        match self.ask(Task::Describe)?.replies.pop() {
            Some(Reply::Described { build, catalog }) => Ok((build, catalog)),
            _ => bail!("{} is not a patternbench program", self.program.path().display()),
        }
    }

    /// Saves a heap profile of `case` for DHAT's viewer.
    pub fn profile(&self, case: &CaseId, with_set_up: bool, file: &Path) -> Result<()> {
        let task =
            Task::Profile { case: case.clone(), with_set_up, file: std::path::absolute(file)? };
        match self.ask(task)?.failure {
            Some((case, reason)) => bail!("{case} failed: {reason}"),
            None => Ok(()),
        }
    }

    pub(super) fn ask(&self, task: Task) -> Result<Answer> {
        let is_timed = matches!(task, Task::Time { .. } | Task::Frames { .. });
        // No sample may span a pause. One that recurs this often is only a slow machine.
        for _ in 0..if is_timed { 5 } else { 0 } {
            if let (answer, false) = self.ask_once(task.clone())? {
                return Ok(answer);
            }
        }
        Ok(self.ask_once(task)?.0)
    }

    /// The answer, and whether a pause fell inside it.
    fn ask_once(&self, task: Task) -> Result<(Answer, bool)> {
        let folder = tempfile::Builder::new().prefix("patternbench-").tempdir();
        let folder = folder.context("cannot make a temporary folder")?;
        let path = |name| folder.path().join(name);
        let (mut command, timeout) = self.command(&task, folder.path());
        let request = Request {
            protocol: PROTOCOL,
            seed: self.seed,
            input: self.input.clone(),
            task,
            room: self.variation.room(),
            scatters_heap: self.variation == Variation::ScatteredHeap,
        };
        fs::write(path(REQUEST_FILE), serde_json::to_vec(&request)?)
            .context("cannot write to the temporary folder")?;
        File::create(path(REPLY_FILE))?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(path("stderr"))?);
        let started = Instant::now();
        let child =
            command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
        let (status, was_paused) = Running(child).watch(&path(REPLY_FILE), started, timeout)?;

        let (mut replies, mut started, mut reason) = (Vec::new(), None, None);
        // A worker that is killed may leave half a line.
        for line in fs::read_to_string(path(REPLY_FILE))?
            .split_inclusive('\n')
            .filter(|l| l.ends_with('\n'))
        {
            match serde_json::from_str(line).context("cannot understand the worker's reply")? {
                Reply::Started(case) => started = Some(case),
                // A panic may name a file, and the reason is published.
                Reply::Failed(why) => reason = reason.or(Some(private::text(&why, &[]))),
                Reply::Refused(why) => bail!(why),
                reply => replies.push(reply),
            }
        }
        let reason = reason.or_else(|| match status {
            None => Some(format!("it passed the time limit of {timeout:?} (see --timeout)")),
            Some(status) if status.success() => None,
            Some(status) => Some(format!("its process stopped ({status})")),
        });
        let failure = match (started, reason) {
            (Some(case), Some(reason)) => Some((case, reason)),
            (None, Some(reason)) => {
                let said = String::from_utf8_lossy(&fs::read(path("stderr"))?).into_owned();
                bail!("the measuring program could not begin: {reason}\n{:.2000}", said.trim());
            }
            (_, None) => None,
        };
        Ok((Answer { replies, failure, folder }, was_paused && status.is_some()))
    }

    fn command(&self, task: &Task, folder: &Path) -> (Command, Duration) {
        let is_counted = matches!(task, Task::Count { .. });
        let (mut command, timeout) = match is_counted {
            true => (
                callgrind::command(self.program.path(), folder),
                self.timeout * INSTRUMENT_SLOWDOWN,
            ),
            false => (Command::new(self.program.path()), self.timeout),
        };
        command.arg(WORKER_ARGUMENT).arg(folder);
        variables::restrict(&mut command, &self.variables);
        // Without a home, criterion calls cargo to find `target/` and writes there.
        command.env("CRITERION_HOME", folder);
        if let Task::Check { heap: true, .. } | Task::Profile { .. } = task {
            command.env(&*hook::HEAP_VARIABLE.to_string_lossy(), "1");
        }
        let (name, for_counting) = callgrind::COUNTING_ENVIRONMENT;
        let users =
            self.variables.iter().filter(|it| *it == name).find_map(|it| std::env::var(it).ok());
        let tunables: Vec<&str> = (users.as_deref().into_iter())
            .chain(is_counted.then_some(for_counting))
            .chain(self.variation.tunables())
            .collect();
        command.envs((!tunables.is_empty()).then(|| (name, tunables.join(":"))));
        (command, timeout)
    }
}

/// A worker process, which is killed if it is still there when this is dropped.
struct Running(Child);

impl Running {
    /// Waits for the end, which is `None` if `timeout` passes with no new reply. It also says
    /// whether the run was paused meanwhile, as by Ctrl-Z. A pause is not charged to the worker.
    fn watch(
        mut self,
        replies: &Path,
        started: Instant,
        timeout: Duration,
    ) -> Result<(Option<ExitStatus>, bool)> {
        const TICK: Duration = Duration::from_millis(200);
        let (mut length, mut silence, mut last_look, mut was_paused) =
            (0, Duration::ZERO, started, false);
        loop {
            let status = self.0.wait_timeout(TICK)?;
            interrupt::check()?;
            let waited = std::mem::replace(&mut last_look, Instant::now()).elapsed();
            was_paused |= waited > 3 * TICK;
            let now = fs::metadata(replies)?.len();
            silence = if now == length { silence + waited.min(TICK) } else { Duration::ZERO };
            length = now;
            if status.is_some() || silence > timeout {
                return Ok((status, was_paused));
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if the process has already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
