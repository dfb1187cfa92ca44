//! `paper`: writes a student's paper.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use patternbench_games::paper::contents::{Topic, USUAL_SIZE};
use patternbench_games::paper::{self, Choices, Notes, UnityResults, pdf};
use patternbench_games::protocol::Input;
use patternbench_report::busy;
use patternbench_results::{Field, Results, Size};
use patternbench_text::file::LARGEST_TYPED_MIB;
use patternbench_text::{UserError, file};

use crate::Exit;
use crate::options::{AllowDebug, Cases, Measuring, Own, Publishing, Runtimes};
use crate::output_folder::{OutputFolder, Purpose};
use crate::subject::open_suite;
use crate::terminal::{Terminal, print, print_failed_cases};

const EXAMPLES: &str = "\
Examples:
  patternbench paper --language ko --own StackPool.cs --notes notes.md --author NAME --field Course=NAME --out lab
  patternbench paper lab/results.json --language ko --notes notes.md --out lab --force";

/// Measure the taught patterns and your own C#, and write a short paper to hand in
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("runtime", |runtime| runtime.help(RUNTIME_HELP).help_heading(None)))]
#[command(mut_arg("own", |own| own.conflicts_with("results").help_heading(None)))]
pub struct Paper {
    /// Write the paper from these results, and measure nothing
    #[arg(value_name = "RESULTS.json")]
    results: Option<PathBuf>,
    /// The patterns to write about. Only pool, state and event have C# [default: those three]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "T,T")]
    topics: Vec<Topic>,
    /// The bullets in flight in your game, and as many agents and listeners; up to 5000 [default: 300]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=5000))]
    bullets: Option<u64>,
    /// Your own text, in Markdown. What you write under "## Conclusion" replaces the paper's
    #[arg(long, value_name = "FILE.md")]
    notes: Option<PathBuf>,
    /// A line under the title, such as your student number; it may be repeated
    #[arg(long = "field", value_name = "NAME=VALUE", value_parser = field)]
    fields: Vec<Field>,
    /// Add the results of a performance test that you ran in Unity
    #[arg(long, value_name = "FILE.json")]
    unity: Option<PathBuf>,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    runtimes: Runtimes,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
}

const RUNTIME_HELP: &str = "The languages to write about [default: the installed C# that is nearest to Unity's, or else rust]";

fn field(text: &str) -> Result<Field, &'static str> {
    let (name, value) = text.split_once('=').unwrap_or_default();
    if name.trim().is_empty() || value.trim().is_empty() {
        return Err(
            "write a name, `=` and a value, in quotes if they hold a space: \"Course=Game Programming\"",
        );
    }
    Ok(Field {
        name: name.trim().into(),
        value: value.trim().into(),
    })
}

impl Paper {
    pub fn execute(self) -> Result<Exit> {
        let mut choices = self.choices()?;
        if let Some(path) = &self.results {
            let mut results = self.load(path)?;
            choices.size = results.settings.bullets.unwrap_or(choices.size);
            let folder = self.publishing.reserve_for(&results, Purpose::Paper)?;
            let summary = self.write(&mut results, &choices, &folder)?;
            print(&summary)?;
            return Ok(Exit::Done);
        }
        let folder = self.publishing.output.reserve(Purpose::Paper)?;
        let mut results = self.measure(&choices)?;
        // The paper is about all that has just been measured, in whichever runtimes each topic has.
        choices.runtimes.clear();
        let written = self.write(&mut results, &choices, &folder);
        let summary = written
            .map_err(|error| OutputFolder::rescue(error, &[("results.json", results.to_json())]))?;
        print(&summary)?;
        Ok(print_failed_cases(&results.cases))
    }

    /// Reads the student's files, so that a mistake in one is found before anything is measured.
    fn choices(&self) -> Result<Choices> {
        let mut topics = self.topics.clone();
        topics.sort();
        topics.dedup();
        Ok(Choices {
            size: self.bullets.map_or(USUAL_SIZE, Size),
            topics,
            runtimes: self.runtimes.chosen(),
            language: self.publishing.language,
            notes: self.read_notes()?,
            unity: self.unity.as_deref().map(read_unity).transpose()?,
        })
    }

    fn read_notes(&self) -> Result<Notes> {
        let Some(path) = &self.notes else {
            return Ok(Notes::default());
        };
        let context = || format!("cannot use {}", path.display());
        let text = file::read(path, LARGEST_TYPED_MIB).with_context(context)?;
        let mut picture_folders = Vec::from_iter(path.parent());
        picture_folders.extend(self.publishing.output.out.as_deref());
        Notes::parse(&text, &picture_folders).with_context(context)
    }

    fn load(&self, path: &Path) -> Result<Results> {
        let results = Results::load(path)?;
        if let Some((asked, measured)) = self.bullets.zip(results.settings.bullets) {
            ensure!(
                asked == measured.0,
                UserError::new(
                    format!("these results are for {measured} bullets"),
                    "to measure another number, leave the file out"
                )
            );
        }
        Ok(results)
    }

    fn measure(&self, choices: &Choices) -> Result<Results> {
        let topics = match &choices.topics[..] {
            [] => &Topic::USUAL[..],
            chosen => chosen,
        };
        let mut runtimes = self.own.runtimes(&self.runtimes)?;
        if runtimes.is_empty() {
            runtimes.push(paper::default_runtime(topics, &Terminal));
        }
        let mut cases = Cases::of(paper::selection(topics, &runtimes));
        cases.games.own = self.own.clone();
        let worker = self
            .measuring
            .own_worker(Some(Input::Bullets(choices.size)))?;
        let mut job = open_suite(&worker, &cases)?;
        job.ensure_optimised(self.allow_debug.is_given)?;

        let topic_names = Vec::from_iter(topics.iter().map(|topic| topic.family()));
        let runtime_names = Vec::from_iter(runtimes.iter().map(|runtime| runtime.0.as_str()));
        let mut command = vec!["paper".into()];
        command.extend(["--bullets".into(), choices.size.to_string()]);
        command.extend(["--topics".into(), topic_names.join(",")]);
        command.extend(["--runtime".into(), runtime_names.join(",")]);
        command.extend(self.own.words());
        job.results.settings.command = command;
        paper::measure(job, &runtimes)
    }

    /// Writes the paper's folder, and gives what to tell the student about it.
    fn write(
        &self,
        results: &mut Results,
        choices: &Choices,
        folder: &OutputFolder,
    ) -> Result<String> {
        self.publishing.set_title_and_author(results);
        let is_given_again =
            |stored: &Field| self.fields.iter().any(|given| given.name == stored.name);
        results.fields.retain(|stored| !is_given_again(stored));
        results.fields.extend(self.fields.clone());

        let mut contents = paper::render(results, choices)?;
        let mut lines = Vec::from_iter(busy(&results.cases, self.publishing.language.into()));
        let page = contents
            .get("paper.html")
            .context("the paper has no page")?;
        let path_of = |name| folder.path().join(name).display().to_string();
        let printed = folder
            .ensure_may_write("paper.pdf")
            .and_then(|()| pdf::print(page, folder.path()));
        match printed {
            Ok(pdf) => {
                contents.add("paper.pdf", pdf);
                lines.push(format!("Paper: {}", path_of("paper.pdf")));
            }
            Err(error) => lines.push(format!(
                "Paper: {}\nNo PDF was written: {error:#}.\n\
                 Open the page in a browser, press Ctrl+P, choose A4 and Save as PDF, and turn headers and footers off.",
                path_of("paper.html")
            )),
        }
        folder.publish(contents)?;
        Ok(lines.join("\n"))
    }
}

fn read_unity(path: &Path) -> Result<UnityResults> {
    let results = patternbench_import::load(path)?;
    UnityResults::new(results).with_context(|| format!("cannot use {}", path.display()))
}
