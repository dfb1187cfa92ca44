use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};

use super::job::{Job, take_turn};
use super::options::{Cases, Workers, file_name};
use super::trace::Replay;
use super::{Exit, conclude, remark, say};
use crate::analysis::METRICS;
use crate::analysis::reproduction::{is_same_build, matches};
use crate::project::BuildOptions;
use crate::protocol::Input;
use crate::report;
use crate::results::{CaseId, Instrument, Results};
use crate::targets::CSharp;

/// Measure the cases of a results file again, and say which counts and ratios agree
#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.hide(true)))]
pub struct Reproduce {
    /// A run's or a paper's results.json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    #[command(flatten)]
    workers: Workers,
    /// Measure an unoptimised build
    #[arg(long)]
    allow_debug: bool,
}

/// The words after `run` or `trace` that results keep.
#[derive(Parser)]
struct Stored<T: Args> {
    #[command(flatten)]
    options: T,
}

impl Reproduce {
    pub fn execute(mut self) -> Result<Exit> {
        let stored = Results::load(&self.results)?;
        self.workers.seed = stored.settings.seed.0;
        let mut unchecked = Vec::new();
        let mut job = self.open(&stored, &mut unchecked)?;
        job.ensure_optimised(self.allow_debug)?;
        ensure!(
            job.results.build.is_optimised() == stored.build.is_optimised(),
            "only one of the two builds is optimised, so they cannot be compared"
        );
        ensure!(
            job.results.settings.variables == stored.settings.variables,
            "the run had other environment variables; set them as it did, and name them with --env"
        );
        let now = job.results.catalog.clone();
        let is_there = |id: &CaseId| {
            let (old, new) = (stored.catalog.workload(id), now.workload(id));
            old.zip(new).is_some_and(|(old, new)| {
                old.parameters == new.parameters
                    && new.variants.contains(&id.variant)
                    && new.allowed.allows(&id.size)
            }) && now.has(id)
        };
        let mut ids = stored.ids();
        ids.retain(|id| {
            id.runtime.is_rust() || now.runtimes.iter().any(|it| it.runtime == id.runtime)
        });
        let gone: Vec<CaseId> = ids.extract_if(.., |id| !is_there(id)).collect();
        unchecked.extend(gone.first().map(|id| {
            format!(
                "{} cases, such as {id}, which this program lacks or plays with other parameters",
                gone.len()
            )
        }));
        ensure!(!ids.is_empty(), "nothing can be measured again: {}", unchecked.join("; "));
        ids.sort_by(|a, b| (a.runtime.cmp(&b.runtime)).then(a.comparison().cmp(&b.comparison())));
        // By what the file holds, and not by what it says that it measured.
        let is_held = |it: &Instrument| {
            METRICS
                .iter()
                .filter(|metric| metric.instrument == *it)
                .any(|metric| stored.cases.iter().any(|case| metric.of(case).is_some()))
        };
        let is_useful = |&it: &Instrument| {
            job.has(it).is_ok()
                && (it != Instrument::Instructions || is_same_build(&stored, &job.results))
        };
        job.results.settings.metrics =
            Instrument::ALL.into_iter().filter(is_held).filter(is_useful).collect();

        let _turn = take_turn()?;
        job.measure(&ids)?;
        let found = matches(&stored, &job.results);
        say(&report::reproduction::summary(&stored, &job.results, &found))?;
        for (run, results) in [("stored", &stored), ("new", &job.results)] {
            if let Some(warning) = report::busy(&results.cases, report::Words::default()) {
                say(&format!("In the {run} run: {warning}"))?;
            }
        }
        unchecked.iter().for_each(|what| remark(&format!("error: not measured again: {what}")));
        let count = |outcome| found.iter().filter(|it| it.agrees == outcome).count();
        let is_whole = conclude(&job.results.cases) == Exit::Done && unchecked.is_empty();
        let (exit, verdict) = match (count(Some(false)), is_whole, count(None)) {
            (1.., ..) => (Exit::Regression, "Not reproduced: some figures do not agree."),
            (0, false, _) => (
                Exit::Broken,
                "Partly reproduced: nothing disagrees, but some cases could not be measured.",
            ),
            (0, true, 1..) => (Exit::Done, "Reproduced, as far as the figures could be compared."),
            (0, true, 0) => (Exit::Done, "Reproduced."),
        };
        say(&format!("\n{verdict}"))?;
        Ok(exit)
    }

    /// The same suite and input, in each of the runtimes that this machine has.
    fn open(&self, stored: &Results, unchecked: &mut Vec<String>) -> Result<Job> {
        let settings = &stored.settings;
        let mut selection = settings.selection.clone();
        selection.runtimes.retain(|it| {
            it.is_rust()
                || CSharp::ensure_installed(it)
                    .map_err(|why| unchecked.push(format!("the C# cases, since {why}")))
                    .is_ok()
        });
        let cases = Cases::of(selection);
        if stored.catalog.benches_of.is_some() {
            return Job::open(
                &cases,
                &self.workers,
                &Stored::<BuildOptions>::try_parse_from(&settings.command)?.options,
            );
        }
        let input = if stored.trace.is_some() {
            let mut replay = Stored::<Replay>::try_parse_from(&settings.command)?.options;
            let name = file_name(&replay.file);
            let found = [self.results.with_file_name(&name), name.clone().into()]
                .into_iter()
                .find(|it| Path::is_file(it));
            replay.file = found.with_context(|| {
                format!("these results replay {name}; put that file beside them")
            })?;
            Some(replay.input()?.0)
        } else {
            settings.scenario.clone().map(Input::Scenario).or(settings.bullets.map(Input::Bullets))
        };
        Job::of(self.workers.this_program(input)?, &cases)
    }
}
