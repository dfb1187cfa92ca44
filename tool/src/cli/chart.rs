use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use super::options::{Exclude, file_name};
use super::{Exit, say};
use crate::analysis::{METRICS, Metric};
use crate::report::chart::{Lettering, NoFont, Theme};
use crate::report::chosen::Run;
use crate::report::single_chart::{Kind, Request, Scaling};
use crate::report::{Language, Words};
use crate::results::{CaseId, Filter, Results, select_from};
use crate::text::literal;

const LONGEST_TEXT: usize = 300;
const MOST_RUNS: usize = 20;
const MOST_PANELS: usize = 3;

const EXAMPLES: &str = "\
Examples:
  patternbench chart results.json pool/steady/queue pool/steady/list --out pools.svg
  patternbench chart results.json pool/steady/generic --reference queue --out ratio.png
  patternbench chart before/results.json after/results.json pool/steady/queue --out change.svg
  patternbench chart results.json 'state/patrol/*/1000' --metric time,allocations \\
      --label 'boxed=new for each state' --theme dark --width 1920 --height 1080 --out slide.png";

/// Draw one chart from saved results, for an article or a slide
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Chart {
    /// A run's results.json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    /// More results files, and then the cases to draw
    #[arg(value_name = "MORE.json|FILTER", required = true)]
    rest: Vec<String>,
    #[command(flatten)]
    exclude: Exclude,
    /// The file to write
    #[arg(long, value_name = "FILE.svg|FILE.png")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// What to draw; each gets a panel
    #[arg(long, default_value = "time", ignore_case = true, value_delimiter = ',', value_parser = metrics())]
    metric: Vec<&'static Metric>,
    /// How to draw it [default: size for one workload at several sizes; bars for allocations and the rest]
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    /// Draw ratios to this variant, each with that pair's own interval
    #[arg(long, value_name = "VARIANT")]
    reference: Option<String>,
    /// Put the lowest bar or ratio first
    #[arg(long)]
    sort: bool,
    /// The scale of a chart of lines [default: log against size, linear for frames]
    #[arg(long, ignore_case = true)]
    axis: Option<Scaling>,
    /// Your own name for a variant, a workload, a runtime or a results file
    #[arg(long, value_name = "ID=TEXT", value_parser = label)]
    label: Vec<(String, String)>,
    /// The background
    #[arg(long, ignore_case = true, default_value = "light")]
    theme: Theme,
    /// The language of the axes and notes
    #[arg(long, ignore_case = true, default_value = "en")]
    language: Language,
    /// The chart's title; what it would have been becomes the subtitle
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The file's width in pixels [default: 600 for SVG, 1200 for PNG]
    #[arg(long, value_parser = value_parser!(u32).range(400..=4096))]
    width: Option<u32>,
    /// Its height in pixels [default: what the content needs]
    #[arg(long, value_parser = value_parser!(u32).range(150..=4096))]
    height: Option<u32>,
    /// For a PNG: a TrueType or OpenType font, to use before the built-in one and the system's
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

fn metrics() -> impl TypedValueParser<Value = &'static Metric> {
    let names = METRICS
        .iter()
        .map(|it| PossibleValue::new(it.name).alias(it.name.trim_end_matches("-bytes")));
    PossibleValuesParser::new(names)
        .try_map(|name| Metric::named(&name.to_lowercase()).ok_or("no such metric"))
}

fn label(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').map(|(id, name)| (id.trim(), name.trim()));
    let parts = parts.filter(|(_, name)| (1..=LONGEST_TEXT).contains(&name.chars().count()));
    parts
        .map(|(id, name)| (id.into(), literal(name)))
        .ok_or(format!("it takes ID=TEXT, with 1 to {LONGEST_TEXT} letters of text"))
}

/// Files of one run are joined, so that their times stay paired. Each run goes by the name of its
/// file, or of the folder of a `results.json`, with a number where those are alike.
fn load(paths: &[&Path]) -> Result<Vec<(Run, Vec<String>)>> {
    ensure!(paths.len() <= MOST_RUNS, "a chart takes at most {MOST_RUNS} results files");
    let short = |path: &Path| {
        let folder = std::path::absolute(path).ok().and_then(|it| Some(file_name(it.parent()?)));
        folder
            .filter(|_| path.ends_with("results.json"))
            .unwrap_or(file_name(&path.with_extension("")))
    };
    let mut runs: Vec<(Run, Vec<String>)> = Vec::new();
    for &path in paths {
        let (mut results, typed) = (Results::load(path)?, path.display().to_string());
        if let Some((run, spellings)) =
            runs.iter_mut().find(|(run, _)| run.results.run == results.run)
        {
            results.cases.retain(|case| run.results.cases.iter().all(|known| known.id != case.id));
            run.results.cases.append(&mut results.cases);
            spellings.push(typed);
            continue;
        }
        let is_unique = paths.iter().filter(|it| short(it) == short(path)).count() == 1;
        let name =
            if is_unique { short(path) } else { format!("{} {}", short(path), runs.len() + 1) };
        runs.push((Run { name, results }, vec![typed]));
    }
    Ok(runs)
}

impl Chart {
    pub fn execute(self) -> Result<Exit> {
        let shown = self.out.display();
        ensure!(
            self.force || !self.out.exists(),
            "{shown} exists already; add --force to replace it"
        );
        ensure!(
            self.title.as_ref().is_none_or(|title| title.chars().count() <= LONGEST_TEXT),
            "a title has at most {LONGEST_TEXT} letters"
        );
        ensure!(self.metric.len() <= MOST_PANELS, "a chart takes at most {MOST_PANELS} metrics");
        let (more, filters): (Vec<&String>, Vec<_>) =
            self.rest.iter().partition(|it| it.to_lowercase().ends_with(".json"));
        ensure!(!filters.is_empty(), "name the cases to draw after the files, as in pool/steady");
        let paths: Vec<&Path> =
            [self.results.as_path()].into_iter().chain(more.into_iter().map(Path::new)).collect();
        let (runs, spellings): (Vec<Run>, Vec<_>) = load(&paths)?.into_iter().unzip();
        let filters: Vec<Filter> = filters.into_iter().map(|it| it.clone().into()).collect();
        let cases = select_from(
            &runs.iter().flat_map(|run| run.results.ids()).collect::<Vec<_>>(),
            &filters,
            &self.exclude.filters,
        )?;
        if let Some(idle) =
            runs.iter().find(|run| run.results.cases.iter().all(|case| !cases.contains(&case.id)))
        {
            bail!("{} has none of the chosen cases", idle.name);
        }
        let names = self.names(&runs, &spellings, &cases)?;
        let request = Request {
            cases: &cases,
            metrics: &self.metric,
            words: Words { language: self.language, names: &names },
            kind: self.kind,
            reference: self.reference.as_deref(),
            sort: self.sort,
            axis: self.axis,
        };
        let mut chart = request.chart(&runs)?;
        chart.subtitle = self.title.clone().map(|own| std::mem::replace(&mut chart.title, own));
        (chart.width, chart.height, chart.theme) = (self.width, self.height, self.theme);

        let bytes = match self.out.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => {
                ensure!(
                    self.font.is_none(),
                    "--font is for a PNG; an SVG is shown in its viewer's fonts"
                );
                chart.svg()?.into_bytes()
            }
            Some(ending) if ending == "png" => {
                chart.png(&self.lettering()?).map_err(|error| match error.downcast::<NoFont>() {
                    Ok(why) => {
                        anyhow::anyhow!("{why}. Or write an SVG, or give a font with --font FILE")
                    }
                    Err(error) => error,
                })?
            }
            _ => bail!("--out must end in .svg or .png"),
        };
        write_whole(&self.out, &bytes).with_context(|| format!("cannot write {shown}"))?;
        say(&format!("Chart: {shown}"))?;
        Ok(Exit::Done)
    }

    /// The labels, each by the id that the chart knows it by.
    fn names(
        &self,
        runs: &[Run],
        spellings: &[Vec<String>],
        cases: &[CaseId],
    ) -> Result<Vec<(String, String)>> {
        let mut known = BTreeSet::from_iter(
            runs.iter().map(|run| run.name.clone()).chain(self.reference.clone()),
        );
        for id in cases {
            let workload = format!("{}/{}", id.family, id.workload).trim_start_matches('/').into();
            let reference = runs
                .iter()
                .find_map(|run| Some(run.results.catalog.workload(id)?.reference().to_owned()));
            known.extend(
                [id.variant.clone(), id.runtime.0.clone(), workload].into_iter().chain(reference),
            );
        }
        let resolve = |(id, text): &(String, String)| {
            let run = runs
                .iter()
                .zip(spellings)
                .find(|(_, typed)| typed.contains(id))
                .map(|(run, _)| &run.name);
            // A label renames a variant throughout, so a longer id must mean just that.
            let is_meant = |case: &CaseId| Filter::from(id.clone()).matches(case);
            let case = cases.iter().find(|it| {
                id.split('/').count() > 2
                    && cases.iter().all(|case| is_meant(case) == (case.variant == it.variant))
            });
            let found = known
                .get(id)
                .or(run)
                .or(known.iter().find(|it| it.eq_ignore_ascii_case(id)))
                .or(case.map(|it| &it.variant));
            let all = || Vec::from_iter(known.iter().map(String::as_str)).join(", ");
            Ok((
                found
                    .with_context(|| {
                        format!(
                            "--label names `{id}`, which is not in this chart; it has {}",
                            all()
                        )
                    })?
                    .clone(),
                text.clone(),
            ))
        };
        self.label.iter().map(resolve).collect()
    }

    fn lettering(&self) -> Result<Lettering> {
        let mut lettering = Lettering::for_png();
        if let Some(path) = &self.font {
            let added =
                fs::read(path).map_err(Into::into).and_then(|bytes| lettering.add_font(bytes));
            added.with_context(|| format!("cannot use the font {}", path.display()))?;
        }
        Ok(lettering)
    }
}

/// A failed write leaves an earlier file as it was.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = std::path::absolute(path)?.parent().context("it has no folder")?.to_owned();
    fs::create_dir_all(&folder)?;
    // `make_in` leaves the file's permissions to the user's settings, as for any other file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
