//! Progress on standard error: a bar with the time left, or plain lines where that is no terminal.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use super::remark;
use crate::measure::Step;

const LENGTH: f64 = 1e9;

pub struct Display {
    /// It has no ticking thread, so it never draws while a clock runs.
    bar: Option<ProgressBar>,
    last: Mutex<Option<Step>>,
}

impl Display {
    pub fn new() -> Self {
        let bar = (stderr().is_terminal() && std::env::var_os("CI").is_none()).then(|| {
            let style = ProgressStyle::with_template(
                "{msg:22} [{wide_bar}] {percent:>3}%, about {eta} left",
            );
            ProgressBar::new(LENGTH as u64)
                .with_style(style.expect("the template is valid").progress_chars("=> "))
        });
        Self { bar, last: Mutex::new(None) }
    }

    pub fn advance(&self, step: Step, share: f64) {
        let message = match step {
            Step::Check => "checking answers".into(),
            Step::Count => "counting instructions".into(),
            Step::Time(round) => format!("timing, round {}", round.0 + 1),
        };
        let is_new = self.last.lock().is_ok_and(|mut last| last.replace(step) != Some(step));
        match &self.bar {
            Some(bar) => {
                if is_new && bar.position() as f64 > 0.999 * LENGTH {
                    bar.reset();
                }
                bar.set_message(message);
                bar.inc((share * LENGTH) as u64);
            }
            None if is_new => remark(&message),
            None => {}
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
