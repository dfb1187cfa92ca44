//! One chart of the user's own choosing.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::chart::{Chart, Plot, Row, RowGroup, Rows};
use super::plots::{self, style};
use super::words::Language;
use crate::analysis::{ALLOCATIONS, Comparison, Estimate, Metric, Sweep, TIME, sweeps};
use crate::results::{Case, CaseId, Results};
use crate::text::{capitalised, format};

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
    /// Each frame's time, for one size of a workload with bursts
    Frames,
}

pub struct Request<'a> {
    pub cases: &'a [CaseId],
    pub metric: &'static Metric,
    pub words: Language,
    /// Without one, the kind that suits the rest of the request.
    pub kind: Option<Kind>,
    pub reference: Option<&'a str>,
    /// Rows go from the lowest value to the highest, and not in the suite's order.
    pub sort: bool,
}

impl Request<'_> {
    pub fn chart(&self, results: &Results) -> Result<Chart> {
        ensure!(
            self.cases.len() <= MOST_CASES,
            "{} cases are chosen, and a chart takes at most {MOST_CASES}; add a filter",
            self.cases.len()
        );
        let (metric, mut sweeps) = (self.metric, sweeps(results));
        for sweep in &mut sweeps {
            sweep.comparisons.retain(|rivals| {
                self.cases.iter().any(|id| rivals.cases[0].id.comparison() == id.comparison())
            });
        }
        sweeps.retain(|sweep| !sweep.comparisons.is_empty());
        let kind = self.kind.unwrap_or(match &sweeps[..] {
            _ if self.reference.is_some() => Kind::Ratio,
            [only] if only.comparisons.len() > 1 && self.metric != ALLOCATIONS => Kind::Size,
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
        let (mut plot, what) = match (kind, &sweeps[..]) {
            (Kind::Size, [sweep]) => {
                ensure!(
                    sweep.comparisons.len() > 1,
                    "--kind size needs two sizes or more; use --kind bars"
                );
                (
                    plots::against_size(sweep, metric),
                    capitalised(&metric.label_per(sweeps[0].workload.step())),
                )
            }
            (Kind::Frames, [sweep]) => {
                ensure!(
                    self.metric == TIME && sweep.workload.profiled_frames.is_some(),
                    "--kind frames takes the time of a workload with bursts, such as pool/burst"
                );
                let size = self.words.size(sweep.largest().size, sweep);
                (plots::frame_by_frame(sweep, self.words), format!("Frame by frame at {size}"))
            }
            (Kind::Size | Kind::Frames, _) => {
                bail!("this --kind takes one workload, and the filters choose {}", names.join(", "))
            }
            _ => (
                self.rows(&sweeps, kind)?,
                capitalised(&metric.label_per(sweeps[0].workload.step())),
            ),
        };
        match &mut plot {
            Some(Plot::Rows(rows)) if self.sort => rows.sort(),
            _ => ensure!(!self.sort || plot.is_none(), "--sort goes with --kind bars or ratio"),
        }
        let plot = plot.context("there is nothing to draw: these results lack that metric, or only the reference is chosen")?;
        let title =
            if let [name] = &names[..] { format!("{name}: {}", what.to_lowercase()) } else { what };
        Ok(Chart::new(results, title, plot))
    }

    /// Bars or ratios, with a group for each comparison.
    fn rows(&self, sweeps: &[Sweep], kind: Kind) -> Result<Option<Plot>> {
        let (metric, first) = (self.metric, sweeps[0].largest().reference);
        let is_shared = sweeps.iter().all(|sweep| sweep.largest().reference == first);
        let group = |sweep: &Sweep, rivals: &Comparison| {
            let mut heading = self.words.size(rivals.size, sweep);
            if sweeps.len() > 1 {
                heading = format!("{} at {heading}", sweep.name());
            }
            match kind {
                Kind::Ratio if is_shared => self.ratios(sweep, rivals, heading),
                Kind::Ratio => self.ratios(
                    sweep,
                    rivals,
                    format!("{heading}, against {}", rivals.reference.unwrap_or_default()),
                ),
                _ => Ok(plots::bars(sweep.family, rivals, metric, heading)),
            }
        };
        let groups = (sweeps.iter())
            .flat_map(|sweep| sweep.comparisons.iter().map(move |rivals| group(sweep, rivals)))
            .collect::<Result<_>>()?;
        let reference = first.filter(|_| is_shared).unwrap_or("the reference");
        Ok(match kind {
            Kind::Ratio => Rows::ratios(
                groups,
                format!(
                    "{} as a multiple of {reference}'s",
                    capitalised(&metric.label_per(sweeps[0].workload.step()))
                ),
            ),
            _ => Rows::bars(groups),
        })
    }

    /// Keeps the chosen cases, and the reference where a ratio needs it.
    fn narrow<'a>(&self, sweep: &mut Sweep<'a>, kind: Kind) -> Result<()> {
        let (name, variants) = (sweep.name(), sweep.variants());
        let wanted = self.reference.unwrap_or(sweep.workload.reference());
        let reference = variants.iter().find(|variant| **variant == wanted);
        for rivals in &mut sweep.comparisons {
            if kind == Kind::Ratio {
                rivals.reference = Some(reference.with_context(|| {
                    format!("{name} has no variant `{wanted}`; it has {}", variants.join(", "))
                })?);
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
                    // A bar of a count has room to say so.
                    None if case.dropped_share() > 0.0
                        && (self.metric == TIME || kind != Kind::Bars) =>
                    {
                        bail!("{} dropped shots, so it cannot be compared; leave it out", case.id)
                    }
                    None if case.is_threaded() && self.metric != TIME => {
                        bail!("{} starts threads, so it has only a time; leave it out", case.id)
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn ratios(&self, sweep: &Sweep, rivals: &Comparison, heading: String) -> Result<RowGroup> {
        if self.metric == TIME {
            return Ok(plots::ratio_rows(sweep.family, rivals, heading));
        }
        let count = |case: &Case| Some(rivals.figure(self.metric, case)?.value);
        if let Some(case) = rivals.cases.iter().find(|case| count(case) == Some(0.0)) {
            bail!("{} has 0 of that metric, which no ratio can show; use --kind bars", case.id);
        }
        let base = rivals.reference.and_then(|name| count(rivals.case(name)?));
        let row = |case: &&Case| {
            let (variant, ratio) = (&case.id.variant, count(case)? / base?);
            let row = Row {
                label: variant.clone(),
                style: style(sweep.family, variant),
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
