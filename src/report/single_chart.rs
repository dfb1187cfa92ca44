//! One chart of the user's own choosing.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::chart::{Chart, Row, RowGroup, Rows};
use super::plots::{self, Measure, style};
use super::{findings, format};
use crate::analysis::{Comparison, Estimate, Sweep, sweeps};
use crate::results::{Case, CaseId, Results};

/// More rows than this make no figure for an article.
const MOST_CASES: usize = 120;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kind {
    /// A line per variant against size, for one workload
    #[value(alias = "against-size")]
    Size,
    /// Each variant as a multiple of the reference
    Ratio,
    /// Bars from zero
    Bars,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Charted {
    Time,
    Allocations,
    Bytes,
    #[value(alias = "peak-bytes")]
    Peak,
    Instructions,
}

impl Charted {
    fn measure(self) -> Measure {
        match self {
            Self::Time => Measure::TIME,
            Self::Allocations => Measure::ALLOCATIONS,
            Self::Bytes => Measure::BYTES,
            Self::Peak => Measure::PEAK,
            Self::Instructions => Measure::INSTRUCTIONS,
        }
    }
}

pub struct Request<'a> {
    pub cases: &'a [CaseId],
    pub metric: Charted,
    /// Without one, the kind that suits the rest of the request.
    pub kind: Option<Kind>,
    pub reference: Option<&'a str>,
}

impl Request<'_> {
    pub fn chart(&self, results: &Results) -> Result<Chart> {
        ensure!(
            self.cases.len() <= MOST_CASES,
            "{} cases are chosen, and a chart takes at most {MOST_CASES}; add a filter",
            self.cases.len()
        );
        let (measure, mut sweeps) = (self.metric.measure(), sweeps(results));
        for sweep in &mut sweeps {
            sweep.comparisons.retain(|rivals| {
                self.cases.iter().any(|id| rivals.cases[0].id.comparison() == id.comparison())
            });
        }
        sweeps.retain(|sweep| !sweep.comparisons.is_empty());
        let kind = self.kind.unwrap_or(match &sweeps[..] {
            _ if self.reference.is_some() => Kind::Ratio,
            [only] if only.comparisons.len() > 1 && self.metric != Charted::Allocations => {
                Kind::Size
            }
            _ => Kind::Bars,
        });
        ensure!(
            kind == Kind::Ratio || self.reference.is_none(),
            "--reference goes with --kind ratio"
        );
        for sweep in &mut sweeps {
            self.narrow(sweep, kind)?;
        }

        let names: Vec<String> = sweeps.iter().map(Sweep::name).collect();
        let heading = |sweep: &Sweep, rivals: &Comparison| {
            let size = findings::size(rivals.size, sweep.workload);
            if names.len() > 1 { format!("{} at {size}", sweep.name()) } else { size }
        };
        let each = sweeps
            .iter()
            .flat_map(|sweep| sweep.comparisons.iter().map(move |rivals| (sweep, rivals)));
        let plot = match kind {
            Kind::Size => {
                ensure!(
                    names.len() == 1,
                    "--kind size takes one workload, and the filters choose {}",
                    names.join(", ")
                );
                plots::against_size(&sweeps[0], measure)
            }
            Kind::Bars => Rows::bars(
                each.map(|(sweep, rivals)| {
                    plots::bars(sweep.family, rivals, measure, heading(sweep, rivals))
                })
                .collect(),
                true,
            ),
            Kind::Ratio => {
                let first = sweeps[0].largest().reference;
                let is_shared = each.clone().all(|(_, rivals)| rivals.reference == first);
                let label = format!(
                    "{} as a multiple of {}'s",
                    measure.name,
                    if is_shared { first } else { "the reference" }
                );
                let group = |(sweep, rivals)| self.ratios(sweep, rivals, heading(sweep, rivals));
                Rows::ratios(each.map(group).collect::<Result<_>>()?, label)
            }
        };
        let plot = plot.context("there is nothing to draw: these results lack that metric, or only the reference is chosen")?;
        let what = measure.name.to_lowercase();
        let title =
            if let [name] = &names[..] { format!("{name}: {what}") } else { measure.name.into() };
        let mut chart = Chart::new(results, title, plot);
        // A title of the user's may not say what the bars are, or what their whiskers mean.
        let interval = if self.metric == Charted::Time { ", with 95% intervals" } else { "" };
        chart.footer = format!("{}{interval}. {}", measure.name, chart.footer);
        Ok(chart)
    }

    /// Keeps the chosen cases, and the reference where a ratio needs it.
    fn narrow<'a>(&self, sweep: &mut Sweep<'a>, kind: Kind) -> Result<()> {
        let (name, variants) = (sweep.name(), sweep.variants());
        let wanted = self.reference.unwrap_or(sweep.workload.reference());
        let reference = variants.iter().find(|variant| **variant == wanted);
        for rivals in &mut sweep.comparisons {
            if kind == Kind::Ratio {
                rivals.reference = reference.with_context(|| {
                    format!("{name} has no variant `{wanted}`; it has {}", variants.join(", "))
                })?;
                ensure!(
                    rivals.case(wanted).is_some(),
                    "`{wanted}` was not measured in {name} at size {}",
                    rivals.size
                );
            }
            rivals.cases.retain(|case| {
                self.cases.contains(&case.id) || kind == Kind::Ratio && case.id.variant == wanted
            });
            // Leaving a chosen case out would make a chart that looks whole and is not.
            for case in &rivals.cases {
                match &case.failure {
                    Some(reason) => bail!("{} failed, so leave it out: {reason}", case.id),
                    None if self.metric == Charted::Time && case.dropped_share() > 0.0 => {
                        bail!(
                            "{} dropped shots, so its time cannot be compared; leave it out",
                            case.id
                        )
                    }
                    None if case.is_threaded() && self.metric != Charted::Time => {
                        bail!("{} starts threads, so it has only a time; leave it out", case.id)
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn ratios(&self, sweep: &Sweep, rivals: &Comparison, heading: String) -> Result<RowGroup> {
        if self.metric == Charted::Time {
            return Ok(plots::ratio_rows(sweep.family, rivals, heading));
        }
        let count = |case: &Case| Some((self.metric.measure().of)(case)?.value);
        let base = rivals.case(rivals.reference).and_then(count);
        ensure!(
            base != Some(0.0),
            "`{}` has 0 of that metric, so there is no ratio to it; use --kind bars",
            rivals.reference
        );
        let row = |case: &&Case| {
            let (variant, ratio) = (&case.id.variant, count(case)? / base?);
            let row = Row {
                label: variant.clone(),
                style: style(sweep.family, variant),
                value: Estimate::exact(ratio),
                note: format::times(ratio),
            };
            (variant != rivals.reference).then_some(row)
        };
        Ok(RowGroup { heading, rows: rivals.cases.iter().filter_map(row).collect() })
    }
}
