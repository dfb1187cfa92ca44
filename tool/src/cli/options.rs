//! Options that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::PossibleValuesParser;

use crate::interrupt;
use crate::protocol::Input;
use crate::report::{Language, OutputFolder, Purpose};
use crate::results::{Filter, Results, Runtime, Seed, Selection, Size, SizeRule};
use crate::targets::{Program, Setup, Worker};
use crate::text::file::{self, LARGEST_TYPED};

const MOST_SIZES: usize = 50;

#[derive(Args, Default)]
pub struct Cases {
    /// The leading segments of case ids, in either letter case, with * as a wildcard: pool, 'pool/*/queue'. An exact id takes that case alone
    #[arg(value_name = "FILTER")]
    pub filters: Vec<Filter>,
    #[command(flatten)]
    pub exclude: Exclude,
    /// Take every workload, not only the core of pool, state and event
    #[arg(long)]
    all: bool,
    /// Take one size of each workload
    #[arg(long)]
    quick: bool,
    /// Take only the variants that courses teach
    #[arg(long)]
    taught: bool,
    /// Use these sizes in place of each workload's own: at most 50, each up to 2000000
    #[arg(long, value_delimiter = ',', value_name = "N,N", value_parser = size)]
    sizes: Vec<Size>,
    /// Take the workloads that this file describes, in place of the built-in ones
    #[arg(long, value_name = "FILE.toml")]
    pub scenario: Option<PathBuf>,
    #[command(flatten)]
    pub runtimes: Runtimes,
}

#[derive(Args, Default)]
pub struct Exclude {
    /// Leave out the cases that this filter takes; it may be repeated
    #[arg(long = "exclude", id = "exclude", value_name = "FILTER")]
    pub filters: Vec<Filter>,
}

#[derive(Args, Clone, Default)]
pub struct Runtimes {
    /// Rust, or the C# runtimes that play its twins; mono-boehm is the nearest to Unity [default: rust]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "R,R")]
    #[arg(value_parser = PossibleValuesParser::new([Runtime::RUST].into_iter().chain(Runtime::CSHARP)))]
    runtime: Vec<String>,
}

fn size(text: &str) -> Result<Size, String> {
    let rule = SizeRule::UpTo(SizeRule::LARGEST);
    let size = text.trim().parse().ok().map(Size).filter(|&size| rule.allows(&size.into()));
    size.ok_or(format!("a size is a whole number {rule}"))
}

/// A file's name without its folder, which may name its owner.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Cases {
    /// The options that make this selection.
    pub fn of(selection: Selection) -> Self {
        let Selection { filters, excluded, all, quick, taught, sizes, runtimes } = selection;
        let runtimes = Runtimes { runtime: runtimes.into_iter().map(|it| it.0).collect() };
        Self {
            filters,
            exclude: Exclude { filters: excluded },
            all,
            quick,
            taught,
            sizes,
            scenario: None,
            runtimes,
        }
    }

    /// The scenario, if one is given.
    pub fn input(&self) -> Result<Option<Input>> {
        let read = |path| {
            file::read(path, LARGEST_TYPED)
                .with_context(|| format!("cannot read {}", path.display()))
        };
        Ok(self.scenario.as_deref().map(read).transpose()?.map(Input::Scenario))
    }

    pub fn selection(&self) -> Result<Selection> {
        anyhow::ensure!(self.sizes.len() <= MOST_SIZES, "--sizes takes at most {MOST_SIZES} sizes");
        Ok(Selection {
            filters: self.filters.clone(),
            excluded: self.exclude.filters.clone(),
            all: self.all,
            quick: self.quick,
            taught: self.taught,
            sizes: self.sizes.clone(),
            runtimes: self.runtimes.chosen(),
        })
    }

    /// For a command that builds other code than this program's, or looks into Rust's.
    pub fn ensure_rust(&self, command: &str) -> Result<()> {
        let is_rust = self.runtimes.chosen().iter().all(Runtime::is_rust);
        anyhow::ensure!(is_rust, "{command} is for Rust alone; leave out --runtime");
        Ok(())
    }

    /// For a command that also measures other builds, which may not know what is taught.
    pub fn ensure_comparable(&self, command: &str) -> Result<()> {
        anyhow::ensure!(
            !self.taught,
            "{command} does not take --taught; choose the cases with filters"
        );
        self.ensure_rust(command)
    }
}

impl Runtimes {
    pub fn chosen(&self) -> Vec<Runtime> {
        ([Runtime::RUST].into_iter().chain(Runtime::CSHARP))
            .filter(|name| self.runtime.iter().any(|it| it.eq_ignore_ascii_case(name)))
            .map(|name| Runtime(name.into()))
            .collect()
    }
}

#[derive(Args)]
pub struct Workers {
    /// What the workloads' scripts, and a criterion bench's hash keys, are generated from
    #[arg(long, value_name = "N", default_value_t = Seed::DEFAULT.0)]
    pub seed: u64,
    /// Fail a case that spends longer than this on one step (ten times as long under valgrind or dhat)
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Pass these environment variables to a suite, which otherwise gets almost none, and record them for comparing. Criterion benches get all
    #[arg(long, value_delimiter = ',', value_name = "NAME", value_parser = variable)]
    pub env: Vec<String>,
}

fn variable(name: &str) -> Result<String, &'static str> {
    let is_name = !name.is_empty() && !name.contains('=');
    is_name.then(|| name.into()).ok_or("it takes a name alone; give the value in the environment")
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it takes seconds, from 0.001 to 86400".into())
}

impl Workers {
    /// The arguments that would change a case's figures if they were left out.
    pub fn words(&self) -> Vec<String> {
        let seed = (self.seed != Seed::DEFAULT.0).then(|| ["--seed".into(), self.seed.to_string()]);
        let variables = self.env.iter().map(|name| ["--env".into(), name.clone()]);
        seed.into_iter().chain(variables).flatten().collect()
    }

    /// From here on, Ctrl-C ends the measured programs before it ends us.
    pub fn setup(&self, input: Option<Input>) -> Setup {
        interrupt::listen();
        Setup {
            seed: Seed(self.seed),
            input: input.map(Arc::new),
            timeout: self.timeout,
            variables: self.env.clone(),
        }
    }

    pub fn this_program(&self, input: Option<Input>) -> Result<Worker> {
        let setup = self.setup(input);
        Ok(Worker::new(Program::running().context("cannot find this program's own file")?, setup))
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
    /// The report's language
    #[arg(long, ignore_case = true, default_value = "en")]
    pub language: Language,
}

impl Publishing {
    /// Puts the title and the author, where they are given, on `results`.
    pub fn sign(&self, results: &mut Results) {
        results.title = self.title.clone().or(results.title.take());
        results.author = self.author.clone().or(results.author.take());
    }

    /// Claims the folder for pages about results that are already measured.
    pub fn claim_for(&self, results: &Results, purpose: Purpose) -> Result<OutputFolder> {
        interrupt::listen();
        let (folder, ids) =
            (OutputFolder::claim(self.out.as_deref(), self.force, purpose)?, results.ids());
        let there = Results::load(&folder.path().join("results.json")).ok();
        anyhow::ensure!(
            there
                .is_none_or(|it| it.run == results.run
                    && it.cases.iter().all(|case| ids.contains(&case.id))),
            "this would replace the measurements in {} with others, or with only a part of them; choose another --out",
            folder.path().display()
        );
        Ok(folder)
    }
}
