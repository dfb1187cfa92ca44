//! Runs a worker to its end, and watches it for a hang and for a pause.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::{Capture, Process, TICK};

/// How much longer than the time limit a case may take under valgrind or dhat.
pub const INSTRUMENT_SLOWDOWN: u32 = 10;

/// A process that has ended.
pub struct Ended {
    /// Why it ended, unless all went well.
    pub trouble: Option<String>,
    /// Holds its files until this is dropped.
    pub folder: TempDir,
    pub stderr: Capture,
}

/// What to run, given a new folder for its files.
pub struct Launch<'a> {
    pub command: &'a dyn Fn(&Path) -> Result<Command>,
    /// The longest that it may go without writing to the file `sign_of_life`.
    pub timeout: Duration,
    pub sign_of_life: &'a str,
    pub is_timed: bool,
}

impl Launch<'_> {
    pub fn run(&self) -> Result<Ended> {
        // No sample may span a pause. One that recurs this often is only a slow machine.
        for _ in 0..if self.is_timed { 5 } else { 0 } {
            if let (ended, false) = self.run_once()? {
                return Ok(ended);
            }
        }
        Ok(self.run_once()?.0)
    }

    /// Also says whether the run was paused meanwhile, as by Ctrl-Z. That is not charged to it.
    fn run_once(&self) -> Result<(Ended, bool)> {
        let folder = temporary_folder()?;
        let mut command = (self.command)(folder.path())?;
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut length = 0;
        let mut silence = Duration::ZERO;
        let mut last_look = Instant::now();
        let mut was_paused = false;
        let mut process = Process::start(&mut command)?;
        let stderr = process.capture_stderr();
        loop {
            let status = process.wait(TICK)?;
            let waited = std::mem::replace(&mut last_look, Instant::now()).elapsed();
            was_paused |= waited > 3 * TICK;
            let now =
                fs::metadata(folder.path().join(self.sign_of_life)).map_or(0, |file| file.len());
            silence = if now == length {
                silence + waited.min(TICK)
            } else {
                Duration::ZERO
            };
            length = now;
            if status.is_some() || silence > self.timeout {
                let ended = Ended {
                    trouble: self.trouble(status),
                    folder,
                    stderr,
                };
                return Ok((ended, was_paused && status.is_some()));
            }
        }
    }

    fn trouble(&self, status: Option<ExitStatus>) -> Option<String> {
        match status {
            None => Some(too_slow(self.timeout)),
            Some(status) => (!status.success()).then(|| format!("its process stopped ({status})")),
        }
    }
}

pub fn temporary_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("patternbench-").tempdir();
    folder.context("cannot make a temporary folder")
}

pub fn too_slow(timeout: Duration) -> String {
    format!("it passed the time limit of {timeout:?} (see --timeout)")
}

impl Ended {
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join(name)).unwrap_or_default())
            .into_owned()
    }
}
