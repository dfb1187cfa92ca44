//! Runs a worker, which is a child process that takes measurements and writes them to files.
//!
//! A worker that hangs is killed. A worker that was paused while it took timings, as by Ctrl-Z, is
//! run again.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::{Capture, Process, TICK};

/// How many times the time limit a case may take under valgrind, or while its heap is counted.
pub const INSTRUMENT_SLOWDOWN: u32 = 10;

/// How often a timed worker is run again because of a pause. What looks like a pause on every
/// attempt is only a slow machine.
const MAX_RETRIES: u32 = 5;

/// A worker to run.
pub struct Launch<'a> {
    /// Makes the worker's command, given a new folder for its files.
    pub command: &'a dyn Fn(&Path) -> Result<Command>,
    /// The longest that the worker may go without writing to the file `sign_of_life`.
    pub timeout: Duration,
    /// The name of a file in the worker's folder.
    pub sign_of_life: &'a str,
    /// Whether the worker takes timings, none of which may span a pause.
    pub is_timed: bool,
}

/// A worker that has ended.
pub struct Ended {
    /// What went wrong, if anything did.
    pub trouble: Option<String>,
    /// Holds the worker's files until this is dropped.
    pub folder: TempDir,
    pub stderr: Capture,
}

/// One run of a worker.
struct Attempt {
    ended: Ended,
    /// Whether the worker was paused on the way. It is false for a worker that timed out.
    ended_after_a_pause: bool,
}

impl Launch<'_> {
    pub fn run(&self) -> Result<Ended> {
        if self.is_timed {
            for _ in 0..MAX_RETRIES {
                let attempt = self.run_once()?;
                if !attempt.ended_after_a_pause {
                    return Ok(attempt.ended);
                }
            }
        }
        Ok(self.run_once()?.ended)
    }

    fn run_once(&self) -> Result<Attempt> {
        let folder = temporary_folder()?;
        let sign_of_life = folder.path().join(self.sign_of_life);
        let mut command = (self.command)(folder.path())?;
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());

        let mut watchdog = Watchdog::start();
        let mut process = Process::start(&mut command)?;
        let stderr = process.capture_stderr();
        loop {
            let status = process.wait(TICK)?;
            watchdog.check(&sign_of_life);
            if status.is_some() || watchdog.silence > self.timeout {
                return Ok(Attempt {
                    ended: Ended {
                        trouble: self.trouble(status),
                        folder,
                        stderr,
                    },
                    ended_after_a_pause: status.is_some() && watchdog.saw_a_pause,
                });
            }
        }
    }

    /// `status` is `None` for a worker that timed out.
    fn trouble(&self, status: Option<ExitStatus>) -> Option<String> {
        match status {
            None => Some(too_slow(self.timeout)),
            Some(status) if status.success() => None,
            Some(status) => Some(format!("its process stopped ({status})")),
        }
    }
}

impl Ended {
    /// The text of a file in the worker's folder. It is empty if the file cannot be read.
    pub fn read(&self, name: &str) -> String {
        let bytes = fs::read(self.folder.path().join(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Watches the file that a worker writes to, in order to notice a hang or a pause.
struct Watchdog {
    last_check: Instant,
    file_length: u64,
    /// How long the file has kept its length.
    silence: Duration,
    saw_a_pause: bool,
}

impl Watchdog {
    fn start() -> Self {
        Self {
            last_check: Instant::now(),
            file_length: 0,
            silence: Duration::ZERO,
            saw_a_pause: false,
        }
    }

    /// Call this once a tick. A much longer gap between calls is taken for a pause.
    fn check(&mut self, file: &Path) {
        let now = Instant::now();
        let gap = now - self.last_check;
        self.last_check = now;
        if gap > 3 * TICK {
            self.saw_a_pause = true;
        }

        let file_length = fs::metadata(file).map_or(0, |metadata| metadata.len());
        if file_length == self.file_length {
            // A pause is not the worker's fault, so it counts as one tick at most.
            self.silence += gap.min(TICK);
        } else {
            self.silence = Duration::ZERO;
            self.file_length = file_length;
        }
    }
}

pub fn temporary_folder() -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix("patternbench-")
        .tempdir()
        .context("cannot make a temporary folder")
}

/// The reason to give for a case that timed out.
pub fn too_slow(timeout: Duration) -> String {
    format!("it passed the time limit of {timeout:?} (see --timeout)")
}
