//! All printing. Results go to standard output, and everything else to standard error.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write, stderr};
use std::sync::Mutex;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use patternbench_measure::{Console, Step};
use patternbench_results::{Case, CaseId};
use patternbench_text::{UserError, plain};

use crate::Exit;

/// Prints a result. It is no error if the reader has stopped reading, as `head` does.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints to standard error. A run goes on even if that is closed.
pub fn print_note(text: &str) {
    let lines: Vec<String> = text.lines().map(plain).collect();
    let _ = writeln!(stderr(), "{}", lines.join("\n"));
}

pub fn print_error(text: &str) {
    print_note(&format!("error: {text}"));
}

/// Prints the error that ended a command, with any remedy on a line of its own.
pub fn print_failure(error: &anyhow::Error) {
    let mut causes = Vec::new();
    let mut remedies = Vec::new();
    for link in error.chain() {
        match link.downcast_ref::<UserError>() {
            Some(UserError { cause, remedy }) => {
                causes.push(cause.clone());
                remedies.push(remedy);
            }
            None => causes.push(link.to_string()),
        }
    }
    print_error(&causes.join(": "));
    for remedy in remedies {
        print_note(&format!("help: {remedy}"));
    }
}

/// Prints each case that failed, or that an instrument failed on. Any such case makes the exit `Error`.
pub fn print_failed_cases(cases: &[Case]) -> Exit {
    let mut exit = Exit::Done;
    for case in cases {
        if let Some(reason) = &case.failure {
            print_error(&format!("{} failed: {reason}", case.id));
            exit = Exit::Error;
        }
        for (instrument, reason) in case.broken_instruments() {
            print_error(&format!(
                "{} has no count of {instrument}: {reason}",
                case.id
            ));
            exit = Exit::Error;
        }
    }
    exit
}

/// Shows a measurement's notes and progress on standard error.
pub struct Terminal;

impl Console for Terminal {
    fn note(&self, text: &str) {
        print_note(text);
    }

    fn progress_bar(&self) -> patternbench_measure::ProgressBar {
        let display = Display::new();
        Box::new(move |step, share, case| display.advance(step, share, case))
    }
}

const LENGTH: f64 = 1e9;

/// A bar with the time left, or plain lines where standard error is no terminal.
struct Display {
    /// It has no ticking thread, so it never draws while a clock runs.
    bar: Option<ProgressBar>,
    /// The messages so far. Two sides that work at once give each message twice.
    said: Mutex<HashSet<String>>,
}

impl Display {
    pub fn new() -> Self {
        let bar = (stderr().is_terminal() && std::env::var_os("CI").is_none()).then(|| {
            let style = ProgressStyle::with_template(
                "{prefix:21} [{bar:20}] {percent:>3}%, about {eta} left  {wide_msg}",
            );
            ProgressBar::new(LENGTH as u64)
                .with_style(style.expect("the template is valid").progress_chars("=> "))
        });
        Self {
            bar,
            said: Mutex::default(),
        }
    }

    pub fn advance(&self, step: Step, share: f64, case: Option<&CaseId>) {
        let activity = match step {
            Step::Check => "checking that each one runs".into(),
            Step::CountHeaps => "counting allocations".into(),
            Step::CountInstructions => "counting instructions".into(),
            Step::Time(round) => format!("timing, round {}", round.0 + 1),
        };
        let is_new = |text: &str| {
            self.said
                .lock()
                .is_ok_and(|mut said| said.insert(text.into()))
        };
        let Some(bar) = &self.bar else {
            // Only under valgrind can one case take minutes.
            let line = match case.filter(|_| step == Step::CountInstructions) {
                Some(case) => format!("{activity} of {case}"),
                None => activity,
            };
            if is_new(&line) {
                print_note(&plain(&line));
            }
            return;
        };
        if is_new(&activity) {
            bar.set_prefix(activity);
            if bar.position() as f64 > 0.999 * LENGTH {
                bar.reset();
            }
        }
        if let Some(case) = case {
            bar.set_message(plain(&case.to_string()));
        }
        bar.inc((share * LENGTH) as u64);
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
