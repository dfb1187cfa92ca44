//! Progress on standard error: a bar with the time left, or plain lines where that is no terminal.

use std::collections::HashSet;
use std::io::{IsTerminal, stderr};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use super::remark;
use crate::results::CaseId;
use crate::targets::Step;
use crate::text::plain;

const LENGTH: f64 = 1e9;

pub struct Display {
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
        Self { bar, said: Mutex::default() }
    }

    pub fn advance(&self, step: Step, share: f64, case: Option<&CaseId>) {
        let activity = match step {
            Step::Check => "checking cases".into(),
            Step::CountHeaps => "counting allocations".into(),
            Step::CountInstructions => "counting instructions".into(),
            Step::Time(round) => format!("timing, round {}", round.0 + 1),
        };
        let is_new = |text: &str| self.said.lock().is_ok_and(|mut said| said.insert(text.into()));
        let Some(bar) = &self.bar else {
            // Only under valgrind can one case take minutes.
            let line = match case.filter(|_| step == Step::CountInstructions) {
                Some(case) => format!("{activity} of {case}"),
                None => activity,
            };
            if is_new(&line) {
                remark(&plain(&line));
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
