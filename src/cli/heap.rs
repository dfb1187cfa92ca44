use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::options::{Cases, Workers};
use super::{Exit, measuring, say};
use crate::measure::this_build;
use crate::report::terminal;
use crate::results::Metric;
use crate::suite::Suite;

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
    pub fn execute(self, suite: Suite) -> Result<Exit> {
        let (catalog, input) = self.cases.catalog(suite)?;
        let ids = self.cases.selection()?.resolve(&catalog)?;
        measuring::ensure_optimised(&this_build(), self.allow_debug)?;
        match &self.profile {
            Some(_) if ids.len() > 1 => {
                bail!("--profile takes one case, such as {}, not {}", ids[0], ids.len())
            }
            Some(file) if file.exists() => {
                bail!("{} exists already; name a new file", file.display())
            }
            _ => {}
        }
        let worker = self.workers.this_program(input)?;
        let _turn = measuring::take_turn()?;
        let cases = measuring::measure(&worker, &catalog, &ids, &[Metric::Allocations])?;
        say(&terminal::heap(&cases))?;
        if let Some(file) = &self.profile {
            worker.profile(&ids[0], true, file)?;
            // dhat only prints a complaint when it cannot write.
            anyhow::ensure!(file.is_file(), "cannot write {}", file.display());
            say(&format!("\nProfile: {} (open it in valgrind's dh_view.html)", file.display()))?;
        }
        Ok(measuring::conclude(&cases))
    }
}
