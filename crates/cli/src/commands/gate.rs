//! `gate`: its options, the choice of what to compare with, and the writing up.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use patternbench_gate::output::{self, AcceptIn, Summary, github};
use patternbench_gate::{Builder, ConfigFile, Decision, Evidence, MergeBase, Outcome};
use patternbench_measure::{
    UnavailableInstrument, choose_instruments, interrupt, machine_supports,
};
use patternbench_results::{CaseId, Instrument, Results};
use patternbench_text::{UserError, private};

use crate::options::{
    AllowDebug, Cases, EveryBench, Measuring, Metrics, Output, hide_what_cannot_be_compared,
};
use crate::output_folder::{OutputFolder, Purpose};
use crate::subject::{ProjectOptions, Subject, open_suite_of_this_program};
use crate::terminal::{Terminal, print};
use crate::{CommandLine, Exit};

const COMPARING_HEADING: &str = "Comparing";

/// The arguments that choose cases or say where files go. A command for one case leaves them out.
const NOT_FOR_ONE_CASE: [&str; 8] = [
    "filters", "exclude", "all", "quick", "sizes", "strict", "out", "force",
];

const EXAMPLES: &str = "\
Examples:
  patternbench gate --criterion --against main   the criterion benches of the project here
  patternbench gate                              the heap budgets in ci/gate.toml
  patternbench gate --against origin/main        build both sides, and compare them
  patternbench gate --baseline old/results.json  compare with a stored run";

/// Fail on a regression: against a git ref, stored results or budgets
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(hide_what_cannot_be_compared))]
#[command(mut_arg("every_bench", |option| option.requires("against")))]
#[command(mut_arg("metrics", |option| option.help("What to gate [default: allocations; with --baseline, instructions too; with --against, all]")))]
pub struct GateCommand {
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cases: Cases,
}

#[derive(Args)]
#[command(next_help_heading = COMPARING_HEADING)]
struct Comparing {
    /// Build the working tree and its merge base with this ref, and compare them
    #[arg(long, value_name = "GIT_REF", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with_all = ["baseline", "results"])]
    against: Option<String>,
    /// Compare with these stored results
    #[arg(long, value_name = "RESULTS")]
    baseline: Option<PathBuf>,
    /// Judge these stored results, ours or another tool's, and measure nothing
    #[arg(long, value_name = "RESULTS", conflicts_with = "seed")]
    results: Option<PathBuf>,
    #[command(flatten)]
    every_bench: EveryBench,
    #[command(flatten)]
    config: ConfigFile,
    /// Exit 2 rather than pass with a doubt, such as an inconclusive check or two sides with the same source files
    #[arg(long)]
    strict: bool,
}

impl GateCommand {
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        self.cases.refuse_taught_and_csharp("gate")?;
        let folder = self.output.reserve(Purpose::Gate)?;
        for input in self
            .comparing
            .baseline
            .iter()
            .chain(&self.comparing.results)
        {
            let cause = format!("a gate never rewrites {}", input.display());
            ensure!(
                !folder.would_replace(input),
                UserError::new(cause, "choose another --out")
            );
        }

        let subject = Subject {
            project: &self.project,
            cases: &self.cases,
            measuring: &self.measuring,
            command_line,
        };
        let mut evidence = Evidence::default();
        evidence.outcome.strict = self.comparing.strict;
        let mut rerun_command = subject.program_words(None);
        let gathered = match &self.comparing.against {
            Some(git_ref) => {
                self.against_commit(git_ref, &subject, &mut rerun_command, &mut evidence)
            }
            None => self.without_a_commit(&subject, &mut evidence),
        };
        interrupt::check()?;
        if let Err(error) = gathered {
            evidence.outcome.problem(None, format!("{error:#}"));
        }

        self.write_up(&mut evidence, &rerun_command, command_line, &folder)?;
        Ok(match evidence.outcome.decision() {
            Decision::Passed => Exit::Done,
            Decision::Failed => Exit::Regression,
            Decision::CouldNotCheck => Exit::Error,
        })
    }

    /// Gates against the merge base. Sets `rerun_command` to the start of the command that the
    /// summary gives for gating one case again.
    fn against_commit(
        &self,
        git_ref: &str,
        subject: &Subject,
        rerun_command: &mut Vec<String>,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let gate = self.prepare(&Instrument::ALL, subject, &mut evidence.outcome)?;
        let base = MergeBase::with(git_ref)?;
        let project = subject.open_project()?;
        *rerun_command = subject.program_words(Some(&project));
        let instruments = gate.instruments.clone();
        let open = |built| {
            let job = subject.open_built(built)?.with_instruments(&instruments);
            self.allow_debug.admit(job)
        };
        gate.against_commit(
            &base,
            &Builder {
                project: &project,
                open: &open,
            },
            self.comparing.every_bench.coverage(),
            &Terminal,
            evidence,
        )
    }

    fn without_a_commit(&self, subject: &Subject, evidence: &mut Evidence) -> Result<()> {
        let baseline = self
            .comparing
            .baseline
            .as_deref()
            .map(patternbench_import::load)
            .transpose()?;
        let new_results = self
            .comparing
            .results
            .as_deref()
            .map(patternbench_import::load)
            .transpose()?;
        evidence.baseline_name = baseline.as_ref().map(Results::baseline_name);
        let possible = &instruments_for_stored(baseline.as_ref(), new_results.as_ref());
        let Some(new_results) = new_results else {
            subject.ensure_up_to_date()?;
            let gate = self.prepare(possible, subject, &mut evidence.outcome)?;
            let job = subject.open_current()?.with_instruments(&gate.instruments);
            let job = self.allow_debug.admit(job)?;
            return gate.measure_one_build(baseline, job, evidence);
        };
        ensure!(
            baseline
                .as_ref()
                .is_none_or(|baseline| baseline.run != new_results.run),
            "--results and --baseline hold the same run, so nothing would be checked"
        );
        if new_results.catalog.import.is_some() && baseline.is_some() {
            for instrument in &self.metrics.instruments {
                ensure!(
                    possible.contains(instrument),
                    "neither file has a figure for {instrument}"
                );
            }
        }
        let gate = self.prepare(possible, subject, &mut evidence.outcome)?;
        // `gate.toml` may name cases that were added after these results were stored, so its filters
        // are checked against this program's catalog too.
        let mut other_catalogs = Vec::new();
        if new_results.catalog.is_game_suite() {
            other_catalogs =
                open_suite_of_this_program(&self.cases, &self.measuring)?.catalogs()?;
        }
        gate.judge_results_file(baseline, new_results, other_catalogs, evidence)
    }

    /// Reads `gate.toml`, and chooses among the `possible` instruments.
    fn prepare(
        &self,
        possible: &[Instrument],
        subject: &Subject,
        outcome: &mut Outcome,
    ) -> Result<patternbench_gate::Gate<'_>> {
        let config = self.comparing.config.load(outcome)?;
        let selection = self.cases.selection()?;
        let is_measuring = self.comparing.results.is_none();
        let named = &self.metrics.instruments;
        match named
            .iter()
            .find(|instrument| !possible.contains(instrument))
        {
            Some(Instrument::Time) if !is_measuring => {
                bail!(
                    "with --results, time is gated only for another tool's file, against a --baseline"
                )
            }
            Some(instrument) if !is_measuring => bail!("gating {instrument} needs --baseline"),
            Some(Instrument::Time) => bail!("gating time needs --against"),
            Some(instrument) => bail!("gating {instrument} needs --against or --baseline"),
            None => {}
        }
        let supports = |instrument| {
            if is_measuring {
                machine_supports(instrument)
            } else {
                Ok(())
            }
        };
        let choice = choose_instruments(
            possible,
            named,
            subject.policy_for_a_missing_instrument(),
            supports,
        )?;
        for UnavailableInstrument { instrument, reason } in choice.unavailable {
            outcome
                .caveats
                .push(format!("{instrument} are not gated: {reason}"));
        }
        Ok(patternbench_gate::Gate {
            config,
            config_file: &self.comparing.config,
            selection,
            instruments: choice.used,
        })
    }

    /// Prints the summary, and writes the gate's files.
    fn write_up(
        &self,
        evidence: &mut Evidence,
        rerun_command: &[String],
        command_line: &CommandLine,
        folder: &OutputFolder,
    ) -> Result<()> {
        let for_the_terminal = self.summarise(evidence, rerun_command, command_line, |path| {
            path.display().to_string()
        });
        print(&for_the_terminal.terminal())?;

        // The files get published, so they hold no path of this machine.
        evidence
            .outcome
            .reword(|text| private::text(text, &command_line.paths()));
        let summary = self.summarise(evidence, rerun_command, command_line, private::path);
        let old = evidence.old.as_ref();
        let new = evidence.new.as_ref();
        let published = output::render(&evidence.outcome, &summary, old, new)
            .and_then(|contents| folder.publish(contents));
        published.map_err(|error| match new {
            Some(_) => OutputFolder::rescue(error, &output::measurements(old, new)),
            None => error,
        })?;
        tell_github(&summary)?;
        print(&format!(
            "Summary: {}",
            folder.path().join("summary.md").display()
        ))
    }

    fn summarise(
        &self,
        evidence: &Evidence,
        rerun_command: &[String],
        command_line: &CommandLine,
        show_path: fn(&Path) -> String,
    ) -> Summary {
        let new = evidence.new.as_ref();
        let accept_in = AcceptIn {
            file: show_path(&self.comparing.config.path()),
            baseline: evidence.baseline_name.clone(),
        };
        let options = command_line
            .clone()
            .without(&NOT_FOR_ONE_CASE)
            .words(show_path);
        Summary::new(&evidence.outcome, new, &accept_in, |id| {
            [
                rerun_command.to_vec(),
                for_one_case(id, new, options.clone()),
            ]
            .concat()
        })
    }
}

/// The instruments that can be gated without building the old side.
fn instruments_for_stored(
    baseline: Option<&Results>,
    new_results: Option<&Results>,
) -> Vec<Instrument> {
    // Budgets are on the heap alone.
    let Some(baseline) = baseline else {
        return vec![Instrument::Allocations];
    };
    match new_results {
        // Another tool's figures are all that there is, so whatever either file has is gated.
        Some(new_results) if new_results.catalog.import.is_some() => {
            let mut instruments = Instrument::ALL.to_vec();
            instruments.retain(|instrument| {
                [baseline, new_results]
                    .iter()
                    .any(|results| results.settings.instruments.contains(instrument))
            });
            instruments
        }
        // Our own times are gated only side by side, which needs --against.
        _ => vec![Instrument::Allocations, Instrument::Instructions],
    }
}

/// `words`, which are `gate` and its options, with the arguments that choose this case alone.
fn for_one_case(id: &CaseId, new: Option<&Results>, mut words: Vec<String>) -> Vec<String> {
    let workload = new.and_then(|new| new.catalog.workload(id));
    if !workload.is_some_and(|workload| workload.sizes.contains(&id.size)) {
        words.extend(["--sizes".into(), id.size.to_string()]);
    }
    let filter = id.to_string();
    if filter.starts_with('-') {
        // It would be read as an option.
        words.extend(["--".into(), filter]);
    } else {
        words.insert(1, filter);
    }
    words
}

fn tell_github(summary: &Summary) -> Result<()> {
    if std::env::var_os("GITHUB_ACTIONS").is_some() {
        github::annotations(summary)
            .iter()
            .try_for_each(|line| print(line))?;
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
