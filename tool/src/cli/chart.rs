use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use super::{Exit, say};
use crate::analysis::{METRICS, Metric};
use crate::report::Language;
use crate::report::chart::Lettering;
use crate::report::single_chart::{Kind, Request};
use crate::results::{Filter, Results, select_from};

const EXAMPLES: &str = "\
Examples:
  patternbench chart results.json pool/steady/queue pool/steady/list --out pools.svg
  patternbench chart results.json pool/steady/generic --reference queue --out ratio.png
  patternbench chart results.json 'state/patrol/*/1000' --metric allocations \\
      --title 'Garbage per frame' --width 1920 --height 1080 --out slide.png";

/// Draw one chart from saved results, for an article or a slide
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Chart {
    /// A run's results.json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    /// The cases to draw
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<Filter>,
    /// The file to write
    #[arg(long, value_name = "FILE.svg|FILE.png")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// What to draw
    #[arg(long, default_value = "time", ignore_case = true, value_parser = metrics())]
    metric: &'static Metric,
    /// How to draw it [default: size for one workload at several sizes; bars for allocations and the rest]
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    /// Draw ratios to this variant, each with that pair's own interval
    #[arg(long, value_name = "VARIANT")]
    reference: Option<String>,
    /// Put the lowest bar or ratio first
    #[arg(long)]
    sort: bool,
    /// The chart's title; what it would have been becomes the subtitle
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The file's width in pixels [default: 600 for SVG, 1200 for PNG]
    #[arg(long, value_parser = value_parser!(u32).range(400..=4096))]
    width: Option<u32>,
    /// Its height in pixels [default: what the content needs]
    #[arg(long, value_parser = value_parser!(u32).range(150..=4096))]
    height: Option<u32>,
    /// For a PNG: a TrueType or OpenType font, for letters that the built-in one lacks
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

impl Chart {
    pub fn execute(self) -> Result<Exit> {
        let shown = self.out.display();
        ensure!(
            self.force || !self.out.exists(),
            "{shown} exists already; add --force to replace it"
        );
        ensure!(
            self.title.as_ref().is_none_or(|title| title.chars().count() <= 300),
            "a title has at most 300 letters"
        );
        let results = Results::load(&self.results)?;
        let cases = select_from(&results.ids(), &self.filters)?;
        let request = Request {
            cases: &cases,
            metric: self.metric,
            words: Language::En,
            kind: self.kind,
            reference: self.reference.as_deref(),
            sort: self.sort,
        };
        let mut chart = request.chart(&results)?;
        chart.subtitle = self.title.clone().map(|own| std::mem::replace(&mut chart.title, own));
        (chart.width, chart.height) = (self.width, self.height);

        let bytes = match self.out.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => {
                ensure!(
                    self.font.is_none(),
                    "--font is for a PNG; an SVG is shown in its viewer's fonts"
                );
                chart.svg()?.into_bytes()
            }
            Some(ending) if ending == "png" => chart.png(&self.lettering(&chart.title)?)?,
            _ => bail!("--out must end in .svg or .png"),
        };
        write_whole(&self.out, &bytes).with_context(|| format!("cannot write {shown}"))?;
        say(&format!("Chart: {shown}"))?;
        Ok(Exit::Done)
    }

    fn lettering(&self, title: &str) -> Result<Lettering> {
        let mut lettering = Lettering::for_png();
        if let Some(path) = &self.font {
            let added =
                fs::read(path).map_err(Into::into).and_then(|bytes| lettering.add_font(bytes));
            added.with_context(|| format!("cannot use the font {}", path.display()))?;
        }
        if let Some(letter) = lettering.first_missing(title) {
            bail!(
                "the font lacks the letter \"{letter}\" of the title. Write an SVG, or give a font that has it with --font FILE"
            );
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
