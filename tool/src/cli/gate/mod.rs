//! `gate`: its options, and the ending that its three ways share.

mod against;
mod stored;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::builds::Builds;
use super::config_file::ConfigFile;
use super::job::Job;
use super::{Exit, comparing, say};
use crate::gate::output::{self, AcceptIn, Summary, github};
use crate::gate::{Decision, Outcome};
use crate::project::freshness;
use crate::report::{OutputFolder, Purpose};
use crate::results::{CaseId, Instrument, Results};
use crate::text::{list, private};

const EXAMPLES: &str = "\
Examples:
  patternbench gate --criterion --against main   the criterion benches of the project here
  patternbench gate                              the heap budgets in ci/gate.toml
  patternbench gate --against origin/main        build both sides, and compare them
  patternbench gate --baseline old/results.json  compare with a stored run";

/// Fail on a regression: against budgets, stored results or a git ref
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Gate {
    #[command(flatten)]
    builds: Builds,
    /// Build the working tree and its merge base with this ref, and compare them
    #[arg(long, value_name = "GIT_REF", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with_all = ["baseline", "results"])]
    against: Option<String>,
    /// Compare with these stored results
    #[arg(long, value_name = "RESULTS.json")]
    baseline: Option<PathBuf>,
    /// Judge these stored results, and measure nothing
    #[arg(long, value_name = "RESULTS.json", conflicts_with = "seed")]
    results: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFile,
    /// What to gate [default: allocations; with --baseline, instructions too; with --against, all]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "M,M")]
    metrics: Vec<Instrument>,
    /// Exit 2 on any doubt: an inconclusive check, anything that was not compared, equal sources
    #[arg(long)]
    strict: bool,
    /// The folder for the summary, JUnit file and chart [default: reports/<date-time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace an earlier gate's files in --out, and nothing else there
    #[arg(long, requires = "out")]
    force: bool,
}

/// What a gate has gathered, however far it got.
#[derive(Default)]
struct Evidence {
    outcome: Outcome,
    /// The old side, if this gate measured it.
    old: Option<Results>,
    new: Option<Results>,
    /// The words that start the gated program.
    program: Vec<String>,
    baseline_started: Option<String>,
}

impl Gate {
    pub fn execute(self) -> Result<Exit> {
        self.builds.cases.ensure_comparable("gate")?;
        let folder = OutputFolder::claim(self.out.as_deref(), self.force, Purpose::Gate)?;
        for input in self.baseline.iter().chain(&self.results) {
            ensure!(
                !folder.would_replace(input),
                "a gate never rewrites {}; choose another --out",
                input.display()
            );
        }
        let mut evidence = Evidence { program: freshness::run_command(), ..Evidence::default() };
        if self.builds.build.criterion {
            evidence.program = vec![freshness::own_name()];
        }
        evidence.outcome.strict = self.strict;
        let gathered = match &self.against {
            Some(reference) => self.against(reference, &mut evidence),
            None => self.stored(&mut evidence),
        };
        crate::interrupt::check()?;
        let Evidence { mut outcome, old, new, program, baseline_started } = evidence;
        if let Err(error) = gathered {
            outcome.problem(None, format!("{error:#}"));
        }

        let summarise = |outcome: &Outcome, shown: fn(&Path) -> String| {
            let file = shown(&self.config.path());
            let accept_in = AcceptIn { file, baseline: baseline_started.clone() };
            Summary::new(outcome, new.as_ref(), &accept_in, |id| {
                [program.clone(), self.for_one(id, new.as_ref(), shown)].concat()
            })
        };
        say(&summarise(&outcome, |path| path.display().to_string()).terminal())?;
        // The files get published, so they hold no path of this machine.
        let given =
            [&self.baseline, &self.results, &self.config.given, &self.builds.cases.scenario];
        let given: Vec<&Path> = given.into_iter().filter_map(Option::as_deref).collect();
        outcome.reword(|text| private::text(text, &given));
        let summary = summarise(&outcome, private::path);
        let published = output::render(&outcome, &summary, old.as_ref(), new.as_ref())
            .and_then(|contents| super::publish(&folder, contents));
        published.map_err(|error| match &new {
            Some(_) => {
                OutputFolder::rescue(error, &output::measurements(old.as_ref(), new.as_ref()))
            }
            None => error,
        })?;
        tell_github(&summary)?;
        say(&format!("Summary: {}", folder.path().join("summary.md").display()))?;
        Ok(match outcome.decision() {
            Decision::Passed => Exit::Done,
            Decision::Regressed => Exit::Regression,
            Decision::Broken => Exit::Broken,
        })
    }

    /// The metrics asked for, or else all that this way of gating can judge.
    fn metrics(&self, possible: &[Instrument], outcome: &mut Outcome) -> Result<Vec<Instrument>> {
        if let Some(metric) = self.metrics.iter().find(|metric| !possible.contains(metric)) {
            let needs =
                if *metric == Instrument::Time { "--against" } else { "--against or --baseline" };
            anyhow::bail!("gating {metric} needs {needs}");
        }
        let mut metrics = possible.to_vec();
        metrics.retain(|metric| self.metrics.is_empty() || self.metrics.contains(metric));
        if self.results.is_some() {
            return Ok(metrics);
        }
        // Benchmarks are gated as far as the system allows. A suite's user says what to leave out.
        let asked =
            if self.builds.build.criterion { self.metrics.clone() } else { metrics.clone() };
        if let Some(why) = comparing::do_without_valgrind(&mut metrics, &asked)? {
            outcome.caveats.push(format!("instructions are not gated: {why}"));
        }
        Ok(metrics)
    }

    /// The arguments that gate one case alone, in the same way.
    fn for_one(
        &self,
        id: &CaseId,
        new: Option<&Results>,
        shown: fn(&Path) -> String,
    ) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_deref().map(shown);
        let is_usual_size = new
            .and_then(|new| new.catalog.workload(id))
            .is_some_and(|w| w.sizes.contains(&id.size));
        let metrics: Vec<String> = self.metrics.iter().map(Instrument::to_string).collect();
        let options = [
            ("--against", self.against.clone()),
            ("--baseline", path(&self.baseline)),
            ("--results", path(&self.results)),
            ("--scenario", path(&self.builds.cases.scenario)),
            ("--config", path(&self.config.given)),
            ("--metrics", (!metrics.is_empty()).then(|| metrics.join(","))),
            ("--sizes", (!is_usual_size).then(|| id.size.to_string())),
        ];
        let options = options
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten();
        let debug = self.builds.allow_debug.then(|| "--allow-debug".to_owned());
        let mut words = vec!["gate".to_owned()];
        words.extend(options.chain(self.builds.build.words()).chain(self.builds.workers.words()));
        words.extend(debug);
        match id.to_string() {
            // It would be read as an option.
            id if id.starts_with('-') => words.extend(["--".into(), id]),
            id => words.insert(1, id),
        }
        words
    }
}

/// Accounts for the benchmarks of the new side that cannot even be listed.
fn note_shortfalls(new: &Job, outcome: &mut Outcome) {
    for trouble in &new.troubles {
        outcome.problem(None, trouble);
    }
    if !new.other_harnesses.is_empty() {
        let names = list(new.other_harnesses.clone());
        outcome
            .caveats
            .push(format!("bench targets that are not criterion's are not gated: {names}"));
    }
}

fn tell_github(summary: &Summary) -> Result<()> {
    if std::env::var_os("GITHUB_ACTIONS").is_some() {
        github::annotations(summary).iter().try_for_each(|line| say(line))?;
    }
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let mut file = File::options()
            .append(true)
            .create(true)
            .open(path)
            .context("cannot open the step summary")?;
        writeln!(file, "{}", summary.markdown()?)?;
    }
    Ok(())
}
