//! Options that several subcommands share.
//!
//! `--help` lists each under its heading, and the headings in the order in which a command first uses them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use patternbench_games::harness::{CSharp, OwnFile, Program, Worker};
use patternbench_games::protocol::Input;
use patternbench_gate::Coverage;
use patternbench_measure::{Job, Setup, interrupt};
use patternbench_report::Language;
use patternbench_results::{Filter, Instrument, Results, Runtime, Seed, Selection, Size, SizeRule};
use patternbench_text::UserError;
use patternbench_text::file::{self, LARGEST_TYPED_MIB};

use crate::output_folder::{OutputFolder, Purpose};

pub const MEASURING_HEADING: &str = "Measuring";
pub const OUTPUT_HEADING: &str = "Output";
/// The help leaves these options out once a harness's flag, such as `--criterion`, is given.
pub const GAMES_HEADING: &str = "Game patterns";

const MOST_SIZES: usize = 50;

/// Which cases a command takes.
#[derive(Args, Default)]
pub struct Cases {
    /// The leading segments of the ids to take, in either letter case, with * as a wildcard: sort, 'pool/*/queue'. An exact id takes that one alone
    #[arg(value_name = "FILTER", help_heading = None)]
    pub filters: Vec<Filter>,
    #[command(flatten)]
    pub exclude: Exclude,
    /// Take one size, or one input, of each group
    #[arg(long, help_heading = MEASURING_HEADING)]
    quick: bool,
    #[command(flatten)]
    pub games: GameCases,
}

/// The ways of choosing cases that only a game suite has.
#[derive(Args, Default)]
#[command(next_help_heading = GAMES_HEADING)]
pub struct GameCases {
    /// Take every workload, not only the core of pool, state and event
    #[arg(long)]
    all: bool,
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
    #[command(flatten)]
    pub own: Own,
}

#[derive(Args, Clone, Default)]
pub struct Own {
    /// Also measure the pool, state machine or event source in your C# file; it may be repeated. See examples/csharp
    #[arg(long = "own", id = "own", value_name = "FILE.cs", help_heading = GAMES_HEADING)]
    pub paths: Vec<PathBuf>,
}

impl Own {
    pub fn read(&self) -> Result<Vec<OwnFile>> {
        self.paths.iter().map(|path| OwnFile::read(path)).collect()
    }

    /// The `chosen` runtimes. Where there are files and none is chosen, it is the installed C# that is
    /// nearest to Unity's.
    pub fn runtimes(&self, chosen: &Runtimes) -> Result<Vec<Runtime>> {
        let chosen = chosen.chosen();
        if self.paths.is_empty() {
            return Ok(chosen);
        }
        if chosen.is_empty() {
            let nearest = CSharp::nearest_to_unity().context("--own needs C#")?;
            return Ok(vec![nearest]);
        }
        ensure!(
            !chosen.iter().all(Runtime::is_rust),
            UserError::new(
                "--own needs C#",
                "leave out --runtime, or add a C# runtime to it"
            )
        );
        Ok(chosen)
    }

    /// The options as results record them.
    pub fn words(&self) -> Vec<String> {
        let option = |path: &PathBuf| ["--own".into(), file_name(path)];
        self.paths.iter().flat_map(option).collect()
    }
}

#[derive(Args, Default)]
pub struct Exclude {
    /// Leave out what this filter takes; it may be repeated
    #[arg(long = "exclude", id = "exclude", value_name = "FILTER", help_heading = MEASURING_HEADING)]
    pub filters: Vec<Filter>,
}

#[derive(Args, Clone, Default)]
pub struct Runtimes {
    /// Rust, or the C# runtimes that play its twins; mono-boehm is the nearest to Unity [default: rust, or with --own the nearest that is installed]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "R,R", help_heading = GAMES_HEADING)]
    #[arg(value_parser = PossibleValuesParser::new([Runtime::RUST].into_iter().chain(Runtime::CSHARP)))]
    runtime: Vec<String>,
}

fn size(text: &str) -> Result<Size, String> {
    let rule = SizeRule::UpTo(SizeRule::LARGEST);
    let size = text
        .trim()
        .parse()
        .ok()
        .map(Size)
        .filter(|&size| rule.allows(&size.into()));
    size.ok_or(format!("a size is a whole number {rule}"))
}

/// A file's name without its folder, which may name its owner.
pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// Hides the options that a command which compares builds would only refuse.
pub fn hide_what_cannot_be_compared(option: clap::Arg) -> clap::Arg {
    let is_refused = ["taught", "runtime", "own"].contains(&option.get_id().as_str());
    if is_refused {
        option.hide(true)
    } else {
        option
    }
}

impl Cases {
    /// The options that make this selection.
    pub fn of(selection: Selection) -> Self {
        let Selection {
            filters,
            excluded,
            all,
            quick,
            taught,
            sizes,
            runtimes,
        } = selection;
        let runtimes = Runtimes {
            runtime: runtimes.into_iter().map(|runtime| runtime.0).collect(),
        };
        Self {
            filters,
            exclude: Exclude { filters: excluded },
            quick,
            games: GameCases {
                all,
                taught,
                sizes,
                scenario: None,
                runtimes,
                own: Own::default(),
            },
        }
    }

    /// Reads the scenario file, if one is given.
    pub fn scenario(&self) -> Result<Option<Input>> {
        let Some(path) = &self.games.scenario else {
            return Ok(None);
        };
        let text = file::read(path, LARGEST_TYPED_MIB)
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(Input::Scenario(text)))
    }

    pub fn selection(&self) -> Result<Selection> {
        ensure!(
            self.games.sizes.len() <= MOST_SIZES,
            "--sizes takes at most {MOST_SIZES} sizes"
        );
        Ok(Selection {
            filters: self.filters.clone(),
            excluded: self.exclude.filters.clone(),
            all: self.games.all,
            quick: self.quick,
            taught: self.games.taught,
            sizes: self.games.sizes.clone(),
            runtimes: self.games.own.runtimes(&self.games.runtimes)?,
        })
    }

    /// Refuses a C# runtime, for a command or an option that cannot use one.
    pub fn ensure_rust(&self, command: &str) -> Result<()> {
        let is_rust = self.games.runtimes.chosen().iter().all(Runtime::is_rust);
        ensure!(
            is_rust && self.games.own.paths.is_empty(),
            UserError::new(
                format!("{command} is for Rust alone"),
                "leave out --runtime and --own"
            )
        );
        Ok(())
    }

    /// For a command that also measures other builds. An older one may not know what is taught.
    pub fn refuse_taught_and_csharp(&self, command: &str) -> Result<()> {
        ensure!(
            !self.games.taught,
            UserError::new(
                format!("{command} does not take --taught"),
                "choose the cases with filters"
            )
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

/// How each case is run.
#[derive(Args)]
#[command(next_help_heading = MEASURING_HEADING)]
pub struct Measuring {
    /// What a benchmark's hash keys, and a workload's script, are generated from
    #[arg(long, value_name = "N", default_value_t = Seed::DEFAULT.0)]
    pub seed: u64,
    /// Fail what spends longer than this on one step (ten times as long while it is counted)
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Record these environment variables, for comparing runs. A game suite gets almost no others
    #[arg(long, value_delimiter = ',', value_name = "NAME", value_parser = variable)]
    env: Vec<String>,
}

fn variable(name: &str) -> Result<String, &'static str> {
    let is_name = !name.is_empty() && !name.contains('=');
    is_name
        .then(|| name.into())
        .ok_or("it takes a name alone; give the value in the environment")
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it takes seconds, from 0.001 to 86400".into())
}

impl Measuring {
    /// From here on, Ctrl-C ends the measured programs before it ends us.
    pub fn setup(&self) -> Setup {
        interrupt::listen();
        Setup {
            seed: Seed(self.seed),
            timeout: self.timeout,
            variables: self.env.clone(),
        }
    }

    /// The harness for the running program's own suite, or for the user's `input` in its place.
    pub fn own_worker(&self, input: Option<Input>) -> Result<Worker> {
        let setup = self.setup();
        let program = Program::running().context("cannot find this program's own file")?;
        Ok(Worker::new(program, setup, input))
    }
}

#[derive(Args)]
pub struct EveryBench {
    /// Also measure the benchmarks whose code and data have not changed
    #[arg(long = "every-bench", id = "every_bench")]
    is_given: bool,
}

impl EveryBench {
    pub fn coverage(&self) -> Coverage {
        if self.is_given {
            Coverage::EveryCase
        } else {
            Coverage::WhatChanged
        }
    }
}

#[derive(Args)]
pub struct AllowDebug {
    /// Measure an unoptimised build, and mark the results as such
    #[arg(long = "allow-debug", id = "allow_debug", help_heading = MEASURING_HEADING)]
    pub is_given: bool,
}

impl AllowDebug {
    /// Passes `job` on, unless its build is not optimised and must be.
    pub fn admit(&self, job: Job) -> Result<Job> {
        job.ensure_optimised(self.is_given)?;
        Ok(job)
    }
}

#[derive(Args)]
pub struct Metrics {
    /// What to measure [default: all that this machine can]
    #[arg(long = "metrics", id = "metrics", value_delimiter = ',', ignore_case = true, value_name = "M,M", help_heading = MEASURING_HEADING)]
    pub instruments: Vec<Instrument>,
}

/// Where a command's files go.
#[derive(Args)]
#[command(next_help_heading = OUTPUT_HEADING)]
pub struct Output {
    /// The folder to write to [default: reports/<date-time>]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace what this command wrote to --out before, and nothing else there
    #[arg(long, requires = "out")]
    force: bool,
}

impl Output {
    pub fn reserve(&self, purpose: Purpose) -> Result<OutputFolder> {
        OutputFolder::reserve(self.out.as_deref(), self.force, purpose)
    }
}

/// Where a report goes, and how it is headed.
#[derive(Args)]
#[command(next_help_heading = OUTPUT_HEADING)]
pub struct Publishing {
    #[command(flatten)]
    pub output: Output,
    /// The report's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The report's author
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// The report's language
    #[arg(long, ignore_case = true, default_value = "en")]
    pub language: Language,
}

impl Publishing {
    /// Puts the title and the author, where they are given, on `results`.
    pub fn set_title_and_author(&self, results: &mut Results) {
        results.title = self.title.clone().or(results.title.take());
        results.author = self.author.clone().or(results.author.take());
    }

    /// Reserves the folder for pages about results that are already measured.
    pub fn reserve_for(&self, results: &Results, purpose: Purpose) -> Result<OutputFolder> {
        interrupt::listen();
        let folder = self.output.reserve(purpose)?;
        if let Ok(earlier) = Results::load(&folder.path().join("results.json")) {
            let is_kept = earlier.run == results.run
                && earlier
                    .cases
                    .iter()
                    .all(|case| results.case(&case.id).is_some());
            let cause = format!(
                "this would replace the measurements in {} with others, or with only a part of them",
                folder.path().display()
            );
            ensure!(is_kept, UserError::new(cause, "choose another --out"));
        }
        Ok(folder)
    }
}
