//! One chart of the user's own choosing, from one run or several.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use patternbench_results::analysis::{ALLOCATIONS, Comparison, Estimate, Metric, Sweep, TIME};
use patternbench_results::{Case, CaseId, FamilyInfo};
use patternbench_text::{capitalised, format, plural};

use crate::chart::{Chart, Plot, Row, RowGroup, Rows, source};
use crate::chosen::{Chosen, Run};
use crate::plots::style;
use crate::{Words, plots};

/// More rows than this make no figure for an article.
const MOST_CASES: usize = 120;

#[derive(Clone, Copy)]
pub enum Kind {
    /// A line per variant against size, for one workload.
    Size,
    /// Each variant as a multiple of another.
    Ratio,
    /// Bars from zero.
    Bars,
    /// A client's own kind, for one workload.
    Custom(&'static dyn CustomKind),
}

/// A kind of chart that only a client of this crate can draw.
pub trait CustomKind {
    /// What the chart shows, to follow the workload's name in its title.
    fn title(&self, sweep: &Sweep, words: Words) -> String;

    /// `None` if there is nothing to draw.
    fn plot(&self, workload: &Chosen, metric: &Metric, words: Words) -> Result<Option<Plot>>;
}

impl Kind {
    fn is_ratio(self) -> bool {
        matches!(self, Self::Ratio)
    }

    fn is_bars(self) -> bool {
        matches!(self, Self::Bars)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scaling {
    Linear,
    Log,
}

pub struct Request<'a> {
    pub cases: &'a [CaseId],
    /// A panel for each.
    pub metrics: &'a [&'static Metric],
    pub words: Words<'a>,
    /// Without one, the kind that suits the rest of the request.
    pub kind: Option<Kind>,
    pub reference: Option<&'a str>,
    /// Rows go from the lowest value to the highest, and not in the suite's order.
    pub sort: bool,
    pub axis: Option<Scaling>,
}

impl Request<'_> {
    pub fn chart(&self, runs: &[Run]) -> Result<Chart> {
        let (count, words) = (self.cases.len(), self.words);
        ensure!(
            count <= MOST_CASES,
            "{count} cases are chosen, and a chart takes at most {MOST_CASES}; add a filter"
        );
        let mut workloads = Chosen::of(runs, self.cases, words);
        let kind = self.kind.unwrap_or(match &workloads[..] {
            _ if self.reference.is_some() => Kind::Ratio,
            [only] if only.sizes().len() > 1 && self.metrics != [ALLOCATIONS] => Kind::Size,
            _ => Kind::Bars,
        });
        ensure!(
            kind.is_ratio() || self.reference.is_none(),
            "--reference goes with --kind ratio"
        );
        let is_unpaired = workloads.iter().any(|it| it.parts.len() > 1);
        for part in workloads.iter_mut().flat_map(|it| &mut it.parts) {
            self.narrow(&mut part.sweep, kind, is_unpaired)?;
        }

        let mut plots: Vec<Plot> = self
            .metrics
            .iter()
            .map(|metric| self.plot(&workloads, kind, metric))
            .collect::<Result<_>>()?;
        for plot in &mut plots {
            match plot {
                Plot::Lines(lines) => {
                    lines.is_log = self.axis.map_or(lines.is_log, |it| it == Scaling::Log)
                }
                Plot::Rows(_) => ensure!(
                    self.axis
                        .is_none_or(|it| (it == Scaling::Log) == (kind.is_ratio())),
                    "bars are always linear, and ratios always logarithmic; --axis goes with --kind size or frames"
                ),
            }
        }
        if self.sort {
            let mut rows = plots.iter_mut().map(|plot| {
                if let Plot::Rows(rows) = plot {
                    Some(rows)
                } else {
                    None
                }
            });
            let first = rows
                .next()
                .flatten()
                .context("--sort goes with --kind bars or ratio")?;
            first.sort();
            rows.flatten().for_each(|other| other.follow(first));
        }
        let first = &workloads[0].parts[0].sweep;
        let what = match kind {
            Kind::Custom(custom) => custom.title(first, words),
            _ => words.list(
                "and",
                self.metrics
                    .iter()
                    .map(|it| words.phrase(&it.label(first.terms))),
            ),
        };
        // Benchmarks in no group have no name in common.
        let title = if let [only] = &workloads[..]
            && !only.name.is_empty()
        {
            format!("{}: {what}", words.label(&only.name))
        } else {
            capitalised(&what)
        };
        Ok(Chart::of(
            title,
            plots,
            self.sources(runs, &workloads),
            words,
        ))
    }

    fn sources(&self, runs: &[Run], workloads: &[Chosen]) -> String {
        let parts = || workloads.iter().flat_map(|it| &it.parts);
        let of_run = |(index, run): (usize, &Run)| {
            let measured = source(
                &run.results,
                parts()
                    .filter(|it| it.run == index)
                    .map(|it| it.sweep.runtime),
                self.words,
            );
            if runs.len() > 1 {
                format!("{}: {measured}", self.words.label(&run.name))
            } else {
                measured
            }
        };
        let is_timed = self.metrics.iter().any(|it| it.has_interval());
        let are_sides_of_a_gate =
            matches!(runs, [one, other] if one.results.paired_with == Some(other.results.run));
        let notes = [
            (
                runs.len() > 1 && is_timed && !are_sides_of_a_gate,
                "key-unpaired",
            ),
            (
                is_timed && parts().any(|a| parts().any(|b| a.sweep.runtime != b.sweep.runtime)),
                "key-runtimes",
            ),
            (
                workloads.iter().any(|it| it.differs(runs)),
                "key-workloads-differ",
            ),
        ];
        let notes = notes
            .into_iter()
            .filter(|it| it.0)
            .map(|it| self.words.text(it.1));
        notes
            .chain(runs.iter().enumerate().map(of_run))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn plot(&self, workloads: &[Chosen], kind: Kind, metric: &Metric) -> Result<Plot> {
        let cases = || {
            workloads
                .iter()
                .flat_map(|it| &it.parts)
                .flat_map(|it| it.sweep.cases())
        };
        let lacking = cases().find(|case| {
            !metric.has_interval() && metric.of(case).is_none() && !case.id.runtime.is_rust()
        });
        if let Some(case) = lacking.filter(|_| cases().any(|case| metric.of(case).is_some())) {
            bail!(
                "{} has no figure for {}; leave it out, as in 'pool/steady@rust'",
                case.id,
                metric.name
            );
        }
        let words = self.words;
        let plot = match (kind, workloads) {
            (Kind::Size, [only]) => {
                ensure!(
                    only.sizes().len() > 1,
                    "--kind size needs two sizes or more; use --kind bars"
                );
                let mut all = Vec::new();
                for (source, part) in only.parts.iter().enumerate() {
                    for mut series in plots::series(&part.sweep, metric, words) {
                        (series.name, series.style) =
                            (series.name + &part.suffix, series.style.of_source(source));
                        all.push(series);
                    }
                }
                plots::lines(all, &only.parts[0].sweep, metric, words)
            }
            (Kind::Custom(custom), [only]) => custom.plot(only, metric, words)?,
            (Kind::Size | Kind::Custom(_), _) => {
                let names: Vec<&str> = workloads.iter().map(|it| it.name.as_str()).collect();
                bail!(
                    "this --kind takes one workload, and the filters choose {}",
                    names.join(", ")
                )
            }
            _ => self.rows(workloads, kind, metric)?,
        };
        plot.with_context(|| format!("there is nothing to draw for {}: these results lack that metric, or only the reference is chosen", metric.name))
    }

    /// Bars or ratios, with a group for each size of each workload.
    fn rows(&self, workloads: &[Chosen], kind: Kind, metric: &Metric) -> Result<Option<Plot>> {
        let (words, first) = (self.words, &workloads[0].parts[0].sweep);
        let reference = first.largest().reference.filter(|&name| {
            workloads
                .iter()
                .flat_map(|it| &it.parts)
                .all(|it| it.sweep.largest().reference == Some(name))
        });
        let (what, mut groups) = (words.metric(metric, first.terms), Vec::new());
        for (workload, size) in workloads
            .iter()
            .flat_map(|it| it.sizes().into_iter().map(move |size| (it, size)))
        {
            let mut heading = words.size(size, &workload.parts[0].sweep);
            if workloads.len() > 1 {
                heading = words.fill(
                    "workload-at",
                    [
                        ("workload", &words.label(&workload.name)),
                        ("size", &heading),
                    ],
                );
            }
            if self.metrics.len() > 1 {
                heading = format!("{what}, {heading}");
            }
            let parts = workload.at(size);
            if kind.is_bars() {
                groups.push(plots::bars_of(&parts, metric, heading, words));
                continue;
            }
            for (family, rivals, _, suffix) in parts {
                let mut heading = format!("{heading}{suffix}");
                if reference.is_none() {
                    heading = words.fill(
                        "against",
                        [
                            ("what", &heading),
                            ("name", &words.label(rivals.reference.unwrap_or_default())),
                        ],
                    );
                }
                groups.push(self.ratios(family, rivals, metric, heading)?);
            }
        }
        let name = reference.map_or(words.text("the-reference"), |it| words.label(it));
        Ok(if kind.is_bars() {
            Rows::bars(groups)
        } else {
            Rows::ratios(
                groups,
                words.fill("axis-ratio", [("what", &what), ("name", &name)]),
            )
        })
    }

    /// Keeps the chosen cases, and the reference where a ratio needs it.
    fn narrow<'a>(&self, sweep: &mut Sweep<'a>, kind: Kind, is_unpaired: bool) -> Result<()> {
        let (name, variants) = (sweep.name(), sweep.variants());
        if let Some(metric) = self
            .metrics
            .iter()
            .find(|it| !it.is_a_cost_in(sweep.workload))
        {
            bail!(
                "the variants of {name} played different numbers of {}s, so {} cannot be compared; take pool/scene",
                sweep.terms.iteration,
                metric.name
            );
        }
        let wanted = self.reference.unwrap_or(sweep.workload.reference());
        let reference = variants.iter().find(|variant| **variant == wanted);
        for rivals in &mut sweep.comparisons {
            if kind.is_ratio() {
                rivals.reference = Some(reference.with_context(|| {
                    format!(
                        "{name} has no variant `{wanted}`; it has {}",
                        variants.join(", ")
                    )
                })?);
                ensure!(
                    rivals.case(wanted).is_some(),
                    "`{wanted}` was not measured in {name} at size {}",
                    rivals.size
                );
            } else if is_unpaired {
                // With no baseline, each time is drawn with its own whole interval.
                rivals.reference = None;
            }
            rivals.cases.retain(|case| {
                self.cases.contains(&case.id) || kind.is_ratio() && case.id.variant == wanted
            });
            // Leaving a chosen case out would make a chart that looks whole and is not.
            for case in &rivals.cases {
                match &case.failure {
                    Some(reason) => bail!("{} failed, so leave it out: {reason}", case.id),
                    // A bar of a count has room to say so.
                    None if case.dropped_share() > 0.0
                        && (self.metrics.contains(&TIME) || !kind.is_bars()) =>
                    {
                        bail!(
                            "{} dropped {}, so it cannot be compared; leave it out",
                            case.id,
                            plural(&sweep.workload.operation)
                        )
                    }
                    None => {}
                }
                for metric in self
                    .metrics
                    .iter()
                    .filter(|metric| metric.of(case).is_none())
                {
                    if let Some(gap) = case.gap(metric.instrument) {
                        bail!(
                            "{} has no figure for {}, so leave it out: {}",
                            case.id,
                            metric.name,
                            gap.reason
                        );
                    }
                }
            }
        }
        Ok(())
    }

    fn ratios(
        &self,
        family: &FamilyInfo,
        rivals: &Comparison,
        metric: &Metric,
        heading: String,
    ) -> Result<RowGroup> {
        if metric == TIME {
            return Ok(plots::ratio_rows(family, rivals, heading, self.words));
        }
        let count = |case: &Case| Some(rivals.figure(metric, case)?.value);
        if let Some(case) = rivals.cases.iter().find(|case| count(case) == Some(0.0)) {
            bail!(
                "{} has 0 of that metric, which no ratio can show; use --kind bars",
                case.id
            );
        }
        let base = rivals.reference.and_then(|name| count(rivals.case(name)?));
        let row = |case: &&Case| {
            let (variant, ratio) = (&case.id.variant, count(case)? / base?);
            let row = Row {
                label: self.words.label(variant),
                style: style(family, variant),
                value: Estimate::exact(ratio),
                note: format::times(ratio),
            };
            (Some(&**variant) != rivals.reference).then_some(row)
        };
        Ok(RowGroup {
            heading,
            rows: rivals.cases.iter().filter_map(row).collect(),
            baseline: None,
        })
    }
}
