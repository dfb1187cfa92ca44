use anyhow::Result;
use clap::Args;

use super::job::Job;
use super::options::{Cases, Workers};
use super::{Exit, complain, remark, say};
use crate::project::BuildOptions;
use crate::text::plain;

/// Print case ids, one a line; with no filter, every one
#[derive(Args)]
pub struct List {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    workers: Workers,
}

impl List {
    pub fn execute(self) -> Result<Exit> {
        let job = Job::open(&self.cases, &self.workers, &self.build)?.with_every_workload();
        let ids = job.selected()?;
        job.results.notes.iter().for_each(|note| remark(&format!("note: {note}")));
        say(&ids.iter().map(|id| plain(&id.to_string())).collect::<Vec<_>>().join("\n"))?;
        job.troubles.iter().for_each(|trouble| complain(trouble));
        Ok(if job.troubles.is_empty() { Exit::Done } else { Exit::Broken })
    }
}
