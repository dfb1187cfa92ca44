//! `audit`: checks that a suite's ratios do not come from its set-up.

use anyhow::Result;
use clap::Args;
use patternbench_report::{Words, busy};

use crate::Exit;
use crate::options::{AllowDebug, Cases, Measuring};
use crate::subject::open_suite;
use crate::terminal::{print, print_failed_cases};
/// Vary what should not matter, and say which ratios of the game patterns move
#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
}

impl Audit {
    pub fn execute(self) -> Result<Exit> {
        self.cases.ensure_rust("audit")?;
        let worker = self.measuring.own_worker(self.cases.scenario()?)?;
        let job = open_suite(&worker, &self.cases)?.with_every_workload();
        job.ensure_optimised(self.allow_debug.is_given)?;
        let audit = patternbench_games::audit::audit(job, &worker)?;

        let has_failed_case = print_failed_cases(&audit.cases) == Exit::Error;
        print(&audit.table)?;
        if let Some(warning) = busy(&audit.cases, Words::default()) {
            print(&warning)?;
        }
        Ok(if has_failed_case {
            Exit::Error
        } else if audit.unexplained_moves > 0 {
            Exit::Regression
        } else {
            Exit::Done
        })
    }
}
