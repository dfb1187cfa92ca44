//! `heap`: prints a suite's heap figures.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use patternbench_measure::ClockLock;
use patternbench_report::terminal;
use patternbench_results::Instrument;
use patternbench_text::UserError;

use crate::Exit;
use crate::options::{AllowDebug, Cases, Measuring, OUTPUT_HEADING};
use crate::subject::open_suite;
use crate::terminal::{Terminal, print, print_failed_cases};

/// Print the game patterns' heap figures, or save one case's profile for DHAT's viewer
#[derive(Args)]
pub struct Heap {
    #[command(flatten)]
    cases: Cases,
    /// Save where the one selected case allocates, set-up included, as a new file
    #[arg(long, value_name = "FILE.json", help_heading = OUTPUT_HEADING)]
    profile: Option<PathBuf>,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
}

impl Heap {
    pub fn execute(self) -> Result<Exit> {
        if self.profile.is_some() {
            self.cases.ensure_rust("--profile")?;
        }
        let worker = self.measuring.own_worker(self.cases.scenario()?)?;
        let mut job = open_suite(&worker, &self.cases)?;
        let ids = job.selected()?;
        job.ensure_optimised(self.allow_debug.is_given)?;
        if let Some(file) = &self.profile {
            ensure!(
                ids.len() == 1,
                "--profile takes one case, such as {}, not {}",
                ids[0],
                ids.len()
            );
            ensure!(
                !file.exists(),
                UserError::new(
                    format!("{} exists already", file.display()),
                    "name a new file"
                )
            );
        }
        let _lock = ClockLock::acquire(&Terminal)?;
        job.results.settings.instruments = vec![Instrument::Allocations];
        job.check_and_count(&ids)?;
        let cases = job.results.cases;
        print(&terminal::heap(&cases))?;
        if let Some(file) = &self.profile {
            worker.profile(&ids[0], true, file)?;
            // dhat only prints a complaint when it cannot write.
            ensure!(file.is_file(), "cannot write {}", file.display());
            print(&format!(
                "\nProfile: {} (open it in valgrind's dh_view.html)",
                file.display()
            ))?;
        }
        Ok(print_failed_cases(&cases))
    }
}
