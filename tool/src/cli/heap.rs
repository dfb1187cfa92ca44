use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::job::{Job, take_turn};
use super::options::{Cases, Workers};
use super::{Exit, conclude, say};
use crate::report::terminal;
use crate::results::Instrument;

/// Print the heap table, or save one case's profile for DHAT's viewer
#[derive(Args)]
pub struct Heap {
    #[command(flatten)]
    cases: Cases,
    /// Save where the one selected case allocates, set-up included, as a new file
    #[arg(long, value_name = "FILE.json")]
    profile: Option<PathBuf>,
    #[command(flatten)]
    workers: Workers,
    /// Measure an unoptimised build
    #[arg(long)]
    allow_debug: bool,
}

impl Heap {
    pub fn execute(self) -> Result<Exit> {
        self.profile.iter().try_for_each(|_| self.cases.ensure_rust("--profile"))?;
        let worker = self.workers.this_program(self.cases.input()?)?;
        let mut job = Job::of(worker.clone(), &self.cases)?;
        let ids = job.selected()?;
        job.ensure_optimised(self.allow_debug)?;
        match &self.profile {
            Some(_) if ids.len() > 1 => {
                bail!("--profile takes one case, such as {}, not {}", ids[0], ids.len())
            }
            Some(file) if file.exists() => {
                bail!("{} exists already; name a new file", file.display())
            }
            _ => {}
        }
        let _turn = take_turn()?;
        job.results.settings.metrics = vec![Instrument::Allocations];
        job.check_and_count(&ids)?;
        let cases = job.results.cases;
        say(&terminal::heap(&cases))?;
        if let Some(file) = &self.profile {
            worker.profile(&ids[0], true, file)?;
            // dhat only prints a complaint when it cannot write.
            anyhow::ensure!(file.is_file(), "cannot write {}", file.display());
            say(&format!("\nProfile: {} (open it in valgrind's dh_view.html)", file.display()))?;
        }
        Ok(conclude(&cases))
    }
}
