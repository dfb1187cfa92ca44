//! Starts other programs so that none outlives the command, and none can fill the disk or memory
//! with what it prints.

use std::collections::VecDeque;
use std::io::Read;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait_timeout::ChildExt;

use crate::interrupt;

/// How often a wait checks for Ctrl-C.
pub const TICK: Duration = Duration::from_millis(200);
/// How much of the end of a measured program's standard error is kept.
const KEPT_STDERR_BYTES: usize = 256 << 10;

/// A running program. Dropping this kills the program and every process that it has started.
pub struct Process {
    pub child: Child,
    is_group_leader: bool,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let child = command
            .spawn()
            .with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self {
            child,
            is_group_leader: false,
        })
    }

    /// Starts the program in a process group of its own. If it crashes, the children that it
    /// leaves behind can still be killed through that group.
    pub fn start_in_a_group(command: &mut Command) -> Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        // A signal to our group does not reach the new one, so the program is told to die with us.
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is a plain system call, and so may run between `fork` and `exec`.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        let mut process = Self::start(command)?;
        process.is_group_leader = true;
        Ok(process)
    }

    /// Waits for the program to end. Returns `None` if it is still running after `timeout`.
    ///
    /// The timeout is counted in ticks, so a pause, as by Ctrl-Z, uses up only one tick of it.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<ExitStatus>> {
        let mut remaining = timeout;
        loop {
            let status = self.child.wait_timeout(remaining.min(TICK))?;
            interrupt::check()?;
            remaining = remaining.saturating_sub(TICK);
            if status.is_some() || remaining.is_zero() {
                return Ok(status);
            }
        }
    }

    /// Starts reading the program's standard error, which must be piped.
    pub fn capture_stderr(&mut self) -> Capture {
        let pipe = self.child.stderr.take().expect("it is piped");
        Capture::start(pipe, KEPT_STDERR_BYTES)
    }

    /// Kills the program and every process that it has started.
    pub fn kill(&mut self) {
        let is_running = matches!(self.child.try_wait(), Ok(None));
        if is_running {
            // They are listed first, since they cannot be traced to a parent that has ended.
            let descendants = Descendants::find(self.child.id());
            // `kill` and `wait` fail only if the process has already gone.
            let _ = self.child.kill();
            if let Some(descendants) = descendants {
                descendants.kill();
            }
            let _ = self.child.wait();
        }
        if self.is_group_leader {
            self.is_group_leader = false;
            // SAFETY: `killpg` takes only numbers.
            #[cfg(unix)]
            unsafe {
                libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL)
            };
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A snapshot of a process's children, their children, and so on.
struct Descendants {
    system: System,
    ids: Vec<Pid>,
}

impl Descendants {
    fn find(process_id: u32) -> Option<Self> {
        let mut system = System::new().ok()?;
        let details = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);

        let mut ids = Vec::new();
        let mut parents = vec![system.process(Pid::from_u32(process_id))?];
        while let Some(parent) = parents.pop() {
            for (id, process) in system.processes() {
                // On Windows a process keeps the id of a parent that has ended, and a later process
                // may be given that id. The start times tell the two apart.
                let is_child = process.parent() == Some(parent.pid())
                    && process.start_time() >= parent.start_time();
                if is_child && !ids.contains(id) {
                    ids.push(*id);
                    parents.push(process);
                }
            }
        }
        Some(Self { system, ids })
    }

    fn kill(self) {
        for id in &self.ids {
            if let Some(process) = self.system.process(*id) {
                process.kill();
            }
        }
    }
}

/// The end of what a program has printed to a pipe. A background thread reads the pipe.
pub struct Capture {
    tail: Arc<Mutex<VecDeque<u8>>>,
    /// Receives nothing, and disconnects when the pipe is closed.
    pipe_closed: Receiver<()>,
}

impl Capture {
    /// Starts reading `pipe`, and keeps its last `max_bytes`.
    fn start(pipe: impl Read + Send + 'static, max_bytes: usize) -> Self {
        let tail = Arc::new(Mutex::new(VecDeque::new()));
        let (pipe_open, pipe_closed) = mpsc::channel();
        let shared_tail = Arc::clone(&tail);
        std::thread::spawn(move || {
            read_tail(pipe, &shared_tail, max_bytes);
            drop(pipe_open);
        });
        Self { tail, pipe_closed }
    }

    /// The text that was kept. Call this once the program has ended.
    pub fn text(&self) -> String {
        // The wait has a limit, since a child that the program left behind may hold the pipe open.
        let _ = self.pipe_closed.recv_timeout(10 * TICK);
        let mut tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(tail.make_contiguous()).into_owned()
    }
}

/// Reads `pipe` until it closes or fails, and keeps the last `max_bytes` in `tail`.
fn read_tail(mut pipe: impl Read, tail: &Mutex<VecDeque<u8>>, max_bytes: usize) {
    let mut buffer = [0; 8192];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&buffer[..length]);
        let surplus = tail.len().saturating_sub(max_bytes);
        tail.drain(..surplus);
    }
}

/// What a tool printed, and whether it succeeded.
pub struct Output {
    pub is_success: bool,
    pub stdout: String,
    /// Empty unless the command pipes it.
    pub stderr: String,
}

/// Runs a tool such as a compiler to its end. Ctrl-C or SIGTERM kills the tool at once, and is
/// returned as the error.
pub fn output(command: &mut Command) -> Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let mut process = Process::start(command)?;
    let stdout = process.child.stdout.take().map(capture_everything);
    let stderr = process.child.stderr.take().map(capture_everything);

    let status = process.wait(Duration::MAX)?;
    let was_killed_by_signal = status.is_some_and(|status| status.code().is_none());
    if was_killed_by_signal {
        // Ctrl-C may have ended the tool before our own handler has run.
        std::thread::sleep(TICK);
        interrupt::check()?;
    }
    Ok(Output {
        is_success: status.is_some_and(|status| status.success()),
        stdout: stdout.map(|capture| capture.text()).unwrap_or_default(),
        stderr: stderr.map(|capture| capture.text()).unwrap_or_default(),
    })
}

fn capture_everything(pipe: impl Read + Send + 'static) -> Capture {
    Capture::start(pipe, usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_endless_output_is_kept() {
        let flood = std::io::repeat(b'x').take(1 << 20).chain(&b"the end"[..]);
        assert_eq!(Capture::start(flood, 10).text(), "xxxthe end");
    }
}
