//! Describes what a benchmark program did wrong.
//!
//! A [`Fault`] fails only the benchmarks that it affects. Any other error ends the whole command.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use patternbench_text::private;

use crate::launch::too_slow;

/// The most characters in the reason for a crash, which quotes the program.
const LONGEST_REASON: usize = 400;

/// What came of measuring one benchmark.
pub enum Outcome<T> {
    Done(T),
    Failed(Fault),
}

/// The program has crashed, hung or misbehaved.
#[derive(Clone, Debug)]
pub struct Fault {
    pub reason: String,
    pub is_timeout: bool,
}

impl<T> Outcome<T> {
    /// What was measured, with a fault as an error.
    pub fn as_result(&self) -> Result<&T, Fault> {
        match self {
            Self::Done(measured) => Ok(measured),
            Self::Failed(fault) => Err(fault.clone()),
        }
    }
}

impl Fault {
    pub fn new(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            is_timeout: false,
        }
    }

    pub fn timeout(limit: Duration) -> Self {
        Self {
            reason: too_slow(limit),
            is_timeout: true,
        }
    }

    /// Says why a program ended too soon: with its panic if it had one, or else with the last line
    /// that it printed.
    pub fn early_exit(status: ExitStatus, stderr: &str) -> Self {
        let reason = if let Some((_, panic)) = stderr.split_once("panicked at ") {
            let location_and_message: Vec<&str> = panic.lines().take(2).collect();
            format!("it panicked at {}", location_and_message.join(" "))
        } else if let Some(line) = stderr.lines().rfind(|line| is_informative(line)) {
            format!("its process stopped ({status}): {}", line.trim())
        } else {
            format!("its process stopped ({status})")
        };
        let reason = private::text(&reason, &[]);
        Self::new(format!("{reason:.LONGEST_REASON$}"))
    }
}

/// criterion prints a line about Gnuplot on any machine that lacks it.
fn is_informative(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with("Gnuplot")
}

impl std::error::Error for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}
