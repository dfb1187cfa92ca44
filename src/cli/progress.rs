//! Progress on standard error: a bar with the time left, or plain lines where that is no terminal.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use super::remark;
use crate::measure::Step;

pub struct Display {
    /// It has no ticking thread, so it never draws while a clock runs.
    bar: Option<ProgressBar>,
    last: Mutex<Option<Step>>,
}

/// Roughly what a step costs per case, in rounds of timing.
fn weight(step: Step) -> u64 {
    match step {
        Step::Check | Step::Time(_) => 1,
        Step::Count => 4,
    }
}

impl Display {
    /// A display for taking `cases` through each of `steps`.
    pub fn new(cases: usize, steps: impl IntoIterator<Item = Step>) -> Self {
        let length = cases as u64 * steps.into_iter().map(weight).sum::<u64>();
        let bar = (stderr().is_terminal() && std::env::var_os("CI").is_none()).then(|| {
            let style = ProgressStyle::with_template(
                "{msg:22} [{wide_bar}] {percent:>3}%, about {eta} left",
            );
            ProgressBar::new(length)
                .with_style(style.expect("the template is valid").progress_chars("=> "))
        });
        Self { bar, last: Mutex::new(None) }
    }

    pub fn advance(&self, step: Step, cases: usize) {
        let message = match step {
            Step::Check => "checking answers".into(),
            Step::Count => "counting instructions".into(),
            Step::Time(round) => format!("timing, round {}", round.0 + 1),
        };
        let is_new = self.last.lock().is_ok_and(|mut last| last.replace(step) != Some(step));
        match &self.bar {
            Some(bar) => {
                bar.set_message(message);
                bar.inc(cases as u64 * weight(step));
            }
            None if is_new => remark(&message),
            None => {}
        }
    }

    /// Takes rounds that turned out not to be needed off the total.
    pub fn skip(&self, case_rounds: u64) {
        self.bar.iter().for_each(|bar| bar.dec_length(case_rounds));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
