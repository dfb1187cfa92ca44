//! Applies a claim's rule to results.

use std::fmt;

use super::{Comparison, Estimate, FrameProfile, Spread, Sweep, ratio};
use crate::results::{Case, Contrast, Figure, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Confirmed,
    Refuted,
    Depends,
    Undecided,
}

pub enum Answer<'a> {
    Taught {
        ruling: Ruling,
        by: f64,
        tests: Vec<Reading<'a>>,
        asides: Vec<Reading<'a>>,
        /// Some of the workloads' own sizes were left out, and one of them might turn the claim.
        is_partial: bool,
    },
    Costs(Vec<Reading<'a>>),
    Matters(&'a Sweep<'a>, Spread<'a>),
    Spikes(Reading<'a>),
}

/// A contrast, at every size where both of its variants have the figure.
pub struct Reading<'a> {
    pub contrast: &'a Contrast,
    pub sweep: &'a Sweep<'a>,
    /// Smallest size first; never empty.
    pub points: Vec<Point<'a>>,
}

pub struct Point<'a> {
    pub size: Size,
    pub case: &'a Case,
    pub own: f64,
    pub rival: f64,
    pub ratio: Estimate,
}

impl Point<'_> {
    /// Whether the ratio is above `by`. `None` if its interval holds `by`.
    pub fn exceeds(&self, by: f64) -> Option<bool> {
        ((self.ratio.low > by) == (self.ratio.high > by)).then_some(self.ratio.low > by)
    }
}

/// The answer, from the sweeps of the claim's family. `None` if what it needs was not measured.
pub fn answer<'a>(rule: &'a Rule, sweeps: &[&'a Sweep<'a>]) -> Option<Answer<'a>> {
    let sweep = |name: &str| sweeps.iter().copied().find(|sweep| sweep.workload.name == name);
    let read = |contrast: &'a Contrast| {
        Reading::of(contrast, sweep(&contrast.workload)?, |rivals, a, b| {
            compare(&contrast.figure, rivals, a, b)
        })
    };
    Some(match rule {
        Rule::Exceeds { by, tests, asides } => {
            let tests: Vec<Reading> = tests.iter().map(read).collect::<Option<_>>()?;
            let has_every_size = |test: &Reading| {
                test.sweep
                    .workload
                    .sizes
                    .iter()
                    .all(|&size| test.points.iter().any(|point| point.size == size))
            };
            let is_partial = !tests.iter().all(has_every_size);
            let found = tests.iter().flat_map(|test| &test.points).map(|point| point.exceeds(*by));
            let ruling = rule_on(&found.collect::<Vec<_>>(), is_partial);
            Answer::Taught {
                ruling,
                by: *by,
                tests,
                asides: asides.iter().filter_map(read).collect(),
                is_partial,
            }
        }
        Rule::Costs(contrasts) => Answer::Costs(contrasts.iter().map(read).collect::<Option<_>>()?),
        Rule::Matters { workload, size } => {
            let sweep = sweep(workload)?;
            let rivals = sweep.comparisons.iter().find(|rivals| rivals.size == *size)?;
            // The worst choice may be one that a filter left out.
            let is_whole = rivals.ranking().len() == sweep.workload.variants.len();
            Answer::Matters(sweep, Spread::of(rivals).filter(|_| is_whole)?)
        }
        Rule::Spikes(contrast) => {
            Answer::Spikes(Reading::of(contrast, sweep(&contrast.workload)?, |_, case, rival| {
                Some((
                    FrameProfile::of(case)?.worst,
                    FrameProfile::of(rival)?.worst,
                    FrameProfile::worst_ratio(case, rival)?,
                ))
            })?)
        }
    })
}

/// A claim is confirmed or refuted only if no point says otherwise, and most points are decided.
fn rule_on(points: &[Option<bool>], is_partial: bool) -> Ruling {
    let count = |wanted| points.iter().filter(|&&point| point == wanted).count();
    match (count(Some(true)), count(Some(false)), count(None)) {
        (1.., 1.., _) => Ruling::Depends,
        (holds, 0, open) if holds > open && !is_partial => Ruling::Confirmed,
        (0, fails, open) if fails > open && !is_partial => Ruling::Refuted,
        _ => Ruling::Undecided,
    }
}

/// Both cases' figure, and their ratio.
fn compare(
    figure: &Figure,
    rivals: &Comparison,
    case: &Case,
    rival: &Case,
) -> Option<(f64, f64, Estimate)> {
    let count = |case: &Case| match figure {
        Figure::Time => rivals.time(case).map(|time| time.value),
        Figure::BytesPerFrame => case.bytes_per_frame(),
        Figure::PeakBytes => case.peak_bytes(),
        Figure::Quantity(name) => case.quantity(name),
    };
    let (own, other) = (count(case)?, count(rival)?);
    let ratio = match figure {
        Figure::Time => ratio(case, rival)?,
        _ => Estimate::exact(if own == other { 1.0 } else { own / other }),
    };
    Some((own, other, ratio))
}

impl<'a> Reading<'a> {
    fn of(
        contrast: &'a Contrast,
        sweep: &'a Sweep<'a>,
        compare: impl Fn(&Comparison, &Case, &Case) -> Option<(f64, f64, Estimate)>,
    ) -> Option<Self> {
        let points: Vec<Point> = (sweep.comparisons.iter())
            .filter_map(|rivals| {
                let case = rivals.case(&contrast.variant)?;
                let (own, rival, ratio) = compare(rivals, case, rivals.case(&contrast.rival)?)?;
                Some(Point { size: rivals.size, case, own, rival, ratio })
            })
            .collect();
        (!points.is_empty()).then_some(Self { contrast, sweep, points })
    }

    pub fn largest(&self) -> &Point<'a> {
        self.points.last().expect("a reading has a point")
    }
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Confirmed => "confirmed",
            Self::Refuted => "refuted",
            Self::Depends => "depends",
            Self::Undecided => "undecided",
        })
    }
}
