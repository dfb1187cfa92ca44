//! What the commands that compare builds share: which cases, and how each build is made and run.

use anyhow::Result;
use clap::Args;

use super::job::Job;
use super::options::{Cases, Workers};
use super::remark;
use crate::project::{BuildOptions, Built, Project};
use crate::results::Instrument;

#[derive(Args)]
pub struct Builds {
    #[command(flatten)]
    pub cases: Cases,
    #[command(flatten)]
    pub build: BuildOptions,
    #[command(flatten)]
    pub workers: Workers,
    /// Measure an unoptimised build
    #[arg(long)]
    pub allow_debug: bool,
}

impl Builds {
    pub fn project(&self) -> Result<Project> {
        Project::here(&self.build, remark)
    }

    /// The job of measuring `built` with `instruments`, if it is fit for that.
    pub fn job(&self, built: Built, instruments: &[Instrument]) -> Result<Job> {
        let mut job = Job::of_built(built, &self.cases, &self.workers, &self.build)?;
        job.results.settings.metrics = instruments.into();
        job.ensure_optimised(self.allow_debug).map(|()| job)
    }

    /// The job of measuring the working tree where it lies, or else this program.
    pub fn job_here(&self) -> Result<Job> {
        Job::open(&self.cases, &self.workers, &self.build)
    }
}
