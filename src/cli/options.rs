//! Options that several subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;

use crate::measure::{Worker, interrupt};
use crate::results::{Filter, Seed, Selection, Size, SizeRule};
use crate::suite::DEFAULT_SEED;

const MOST_SIZES: usize = 50;

#[derive(Args)]
pub struct Cases {
    /// The leading segments of case ids, with * as a wildcard: pool, 'pool/*/queue'
    #[arg(value_name = "FILTER")]
    pub filters: Vec<Filter>,
    /// Take every workload, not only the core of pool, state and event
    #[arg(long)]
    all: bool,
    /// Take one size of each workload
    #[arg(long)]
    quick: bool,
    /// Use these sizes in place of each workload's own: at most 50, each up to 2000000
    #[arg(long, value_delimiter = ',', value_name = "N,N", value_parser = size)]
    sizes: Vec<Size>,
}

fn size(text: &str) -> Result<Size, String> {
    let rule = SizeRule::UpTo(SizeRule::LARGEST);
    let size = text.trim().parse().ok().map(Size).filter(|&size| rule.allows(size));
    size.ok_or(format!("a size is a whole number {rule}"))
}

impl Cases {
    pub fn selection(&self) -> Result<Selection> {
        anyhow::ensure!(self.sizes.len() <= MOST_SIZES, "--sizes takes at most {MOST_SIZES} sizes");
        Ok(Selection {
            filters: self.filters.clone(),
            all: self.all,
            quick: self.quick,
            sizes: self.sizes.clone(),
        })
    }
}

#[derive(Args)]
pub struct Workers {
    /// What the workloads' scripts are generated from
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED.0)]
    seed: u64,
    /// Fail a case that spends longer than this on one step (ten times as long under valgrind)
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it takes seconds, from 0.001 to 86400".into())
}

impl Workers {
    /// The arguments that would change a case's figures if they were left out.
    pub fn words(&self) -> Vec<String> {
        if self.seed == DEFAULT_SEED.0 {
            Vec::new()
        } else {
            vec!["--seed".into(), self.seed.to_string()]
        }
    }

    /// This very program as a worker. From here on, Ctrl-C ends workers before it ends us.
    pub fn this_program(&self) -> Result<Worker> {
        interrupt::listen();
        let program = std::env::current_exe().context("cannot find this program's own file")?;
        Ok(Worker { program, seed: Seed(self.seed), timeout: self.timeout })
    }
}

#[derive(Args)]
pub struct Publishing {
    /// The report's folder [default: reports/<date-time>]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the run that is in --out, and nothing else there
    #[arg(long, requires = "out")]
    pub force: bool,
    /// The report's title
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// The report's author
    #[arg(long, value_name = "TEXT")]
    pub author: Option<String>,
}
