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

/// How often a wait looks for Ctrl-C.
pub const TICK: Duration = Duration::from_millis(200);
/// How much of the end of a measured program's standard error is kept.
const KEPT_BYTES: usize = 256 << 10;

/// A running program. When this is dropped, it is killed with all that it has started.
pub struct Process {
    pub child: Child,
    is_group_leader: bool,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let child = command.spawn();
        let child = child.with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self {
            child,
            is_group_leader: false,
        })
    }

    /// Starts it in a process group of its own, which also holds the children that it leaves
    /// behind when it crashes.
    pub fn start_in_a_group(command: &mut Command) -> Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        // A signal to our own group no longer reaches it, so it is told to die with us.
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

    /// How it ended, unless it outlasts `timeout`. A pause, as by Ctrl-Z, counts as one tick.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<ExitStatus>> {
        let mut left = timeout;
        loop {
            let status = self.child.wait_timeout(left.min(TICK))?;
            interrupt::check()?;
            left = left.saturating_sub(TICK);
            if status.is_some() || left.is_zero() {
                return Ok(status);
            }
        }
    }

    /// Starts reading its standard error, which must be piped.
    pub fn capture_stderr(&mut self) -> Capture {
        Capture::of(self.child.stderr.take().expect("it is piped"), KEPT_BYTES)
    }

    pub fn kill(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let descendants = Descendants::of(self.child.id());
            // Both fail only if the process has already gone.
            let _ = self.child.kill();
            descendants.into_iter().for_each(Descendants::kill);
            let _ = self.child.wait();
        }
        if std::mem::take(&mut self.is_group_leader) {
            // SAFETY: it takes only numbers.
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

/// A process's children, theirs, and so on, at one moment.
struct Descendants {
    system: System,
    ids: Vec<Pid>,
}

impl Descendants {
    fn of(process: u32) -> Option<Self> {
        let mut system = System::new().ok()?;
        let details = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let mut ids = Vec::new();
        let mut parents = Vec::from_iter(system.process(Pid::from_u32(process)));
        while let Some(parent) = parents.pop() {
            for (id, child) in system.processes() {
                // Windows keeps the id of a parent that has ended, and gives it to a later process.
                let is_child = child.parent() == Some(parent.pid())
                    && child.start_time() >= parent.start_time();
                if is_child && !ids.contains(id) {
                    ids.push(*id);
                    parents.push(child);
                }
            }
        }
        Some(Self { system, ids })
    }

    fn kill(self) {
        for process in self.ids.iter().filter_map(|id| self.system.process(*id)) {
            process.kill();
        }
    }
}

/// The end of what a program has printed to a pipe.
pub struct Capture {
    kept: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the pipe is closed.
    closed: Receiver<()>,
}

impl Capture {
    fn of(mut pipe: impl Read + Send + 'static, most_bytes: usize) -> Self {
        let kept = Arc::new(Mutex::new(VecDeque::new()));
        let (is_open, closed) = mpsc::channel();
        let shared = Arc::clone(&kept);
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&buffer[..length]);
                let surplus = kept.len().saturating_sub(most_bytes);
                kept.drain(..surplus);
            }
            drop(is_open);
        });
        Self { kept, closed }
    }

    /// For a program that has ended. A child that it left may still hold the pipe open.
    pub fn text(&self) -> String {
        let _ = self.closed.recv_timeout(10 * TICK);
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(kept.make_contiguous()).into_owned()
    }
}

/// What a tool printed, and whether it succeeded.
pub struct Output {
    pub is_success: bool,
    pub stdout: String,
    /// Empty unless the command pipes it.
    pub stderr: String,
}

/// Runs a tool such as a compiler to its end. Ctrl-C or SIGTERM ends it at once, and is the error.
pub fn output(command: &mut Command) -> Result<Output> {
    let mut process = Process::start(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
    let stdout = process
        .child
        .stdout
        .take()
        .map(|pipe| Capture::of(pipe, usize::MAX));
    let stderr = process
        .child
        .stderr
        .take()
        .map(|pipe| Capture::of(pipe, usize::MAX));
    let status = process.wait(Duration::MAX)?;
    if status.is_some_and(|status| status.code().is_none()) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_endless_output_is_kept() {
        let flood = std::io::repeat(b'x').take(1 << 20).chain(&b"the end"[..]);
        assert_eq!(Capture::of(flood, 10).text(), "xxxthe end");
    }
}
