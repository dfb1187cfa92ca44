//! Applies a claim's rule to results.

use patternbench_results::analysis::{
    BYTES, COLLECTIONS, Comparison, Estimate, IterationProfile, Metric, Sweep, TIME,
};
use patternbench_results::game::{Compared, Contrast, Rule};
use patternbench_results::{Case, SizeName};

use super::advice::Spread;
use crate::analysis::Leading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Confirmed,
    Refuted,
    /// It holds wherever it is decided, but some sizes are undecided or were not run.
    HoldsInPart,
    /// It fails wherever it is decided, but some sizes are undecided or were not run.
    FailsInPart,
    Depends,
    Undecided,
}

pub enum Answer<'a> {
    Taught {
        ruling: Ruling,
        by: f64,
        tests: Vec<Reading<'a>>,
        asides: Vec<Reading<'a>>,
    },
    Costs(Vec<Reading<'a>>),
    Matters(&'a Sweep<'a>, Spread<'a>),
    Spikes(Reading<'a>),
}

/// A contrast, at every size where both of its variants have the figure.
pub struct Reading<'a> {
    pub contrast: &'a Contrast,
    /// The contrast's, unless the runtime lacks that.
    pub figure: Compared,
    pub sweep: &'a Sweep<'a>,
    /// Smallest size first; never empty.
    pub points: Vec<Point<'a>>,
}

pub struct Point<'a> {
    pub size: &'a SizeName,
    pub own: f64,
    pub rival: f64,
    pub ratio: Estimate,
}

/// The answer, from the sweeps of the claim's family: on the workloads and sizes that were run.
/// `None` if none was.
pub fn answer<'a>(rule: &'a Rule, sweeps: &[&'a Sweep<'a>]) -> Option<Answer<'a>> {
    let sweep = |name: &str| {
        sweeps
            .iter()
            .copied()
            .find(|sweep| sweep.workload.name == name)
    };
    let read = |contrast: &'a Contrast| {
        let (sweep, mut figure) = (sweep(&contrast.workload)?, contrast.figure.clone());
        // Where bytes cannot be counted, garbage still shows as collections.
        if figure == Compared::metric(BYTES.key)
            && sweep.cases().all(|case| BYTES.of(case).is_none())
        {
            figure = Compared::metric(COLLECTIONS.key);
        }
        let reading = Reading::of(contrast, sweep, |rivals, a, b| {
            compare(&figure, rivals, a, b)
        })?;
        Some(Reading { figure, ..reading })
    };
    let read_all = |contrasts: &'a [Contrast]| {
        Some(contrasts.iter().filter_map(read).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    Some(match rule {
        Rule::Exceeds { by, tests, asides } => {
            let tests = read_all(tests)?;
            let ruling = rule_on(&tests, *by);
            Answer::Taught {
                ruling,
                by: *by,
                tests,
                asides: read_all(asides).unwrap_or_default(),
            }
        }
        Rule::Costs(contrasts) => Answer::Costs(read_all(contrasts)?),
        Rule::Matters { workload, size } => {
            let sweep = sweep(workload)?;
            let taught = sweep.leading();
            let rivals = taught
                .comparisons
                .iter()
                .find(|rivals| rivals.size.count() == Some(*size))?;
            // The worst choice may be one that a filter left out.
            let is_whole = rivals.ranking().len() == sweep.leading_in_all();
            // A brief run in C# has an empty scene, whose pauses are no game's.
            Answer::Matters(
                sweep,
                Spread::of(rivals).filter(|_| is_whole && sweep.runtime.is_rust())?,
            )
        }
        Rule::Spikes(contrast) => Answer::Spikes(Reading::of(
            contrast,
            sweep(&contrast.workload)?,
            |_, case, rival| {
                Some((
                    IterationProfile::worst_of(case)?.value,
                    IterationProfile::worst_of(rival)?.value,
                    IterationProfile::worst_ratio(case, rival)?,
                ))
            },
        )?),
    })
}

/// A flat verdict needs every size decided alike, over the whole range of each workload.
fn rule_on(tests: &[Reading], by: f64) -> Ruling {
    let has = |outcome| {
        tests
            .iter()
            .any(|test| !test.sizes_with(outcome, by).is_empty())
    };
    let is_settled = !has(None) && tests.iter().all(Reading::spans_its_workload);
    match (has(Some(true)), has(Some(false))) {
        (true, true) => Ruling::Depends,
        (true, false) if is_settled => Ruling::Confirmed,
        (true, false) => Ruling::HoldsInPart,
        (false, true) if is_settled => Ruling::Refuted,
        (false, true) => Ruling::FailsInPart,
        (false, false) => Ruling::Undecided,
    }
}

/// Both cases' figure, and their ratio.
fn compare(
    figure: &Compared,
    rivals: &Comparison,
    case: &Case,
    rival: &Case,
) -> Option<(f64, f64, Estimate)> {
    let count = |case: &Case| match figure {
        Compared::Metric(key) => Some(rivals.figure(Metric::named(key)?, case)?.value),
        Compared::Quantity(name) => case.quantity(name),
    };
    let (own, other) = (count(case)?, count(rival)?);
    let ratio = match figure {
        Compared::Metric(key) if Metric::named(key) == Some(TIME) => rivals.between(case, rival)?,
        // Rivals play different numbers of frames, so only some against none says anything.
        Compared::Metric(key) if key == COLLECTIONS.key && (own > 0.0) == (other > 0.0) => {
            return None;
        }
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
                Some(Point {
                    size: rivals.size,
                    own,
                    rival,
                    ratio,
                })
            })
            .collect();
        (!points.is_empty()).then_some(Self {
            contrast,
            figure: contrast.figure.clone(),
            sweep,
            points,
        })
    }

    /// The sizes at which the ratio exceeds `bar`, falls short of it, or with `None` is undecided.
    pub fn sizes_with(&self, outcome: Option<bool>, bar: f64) -> Vec<SizeName> {
        let points = self
            .points
            .iter()
            .filter(|point| point.ratio.exceeds(bar) == outcome);
        points.map(|point| point.size.clone()).collect()
    }

    /// Whether it reaches from the workload's smallest own size to its largest.
    fn spans_its_workload(&self) -> bool {
        let measured = self.points[0].size.count()..=self.largest().size.count();
        self.sweep
            .workload
            .sizes
            .iter()
            .all(|size| measured.contains(&size.count()))
    }

    pub fn largest(&self) -> &Point<'a> {
        self.points.last().expect("a reading has a point")
    }
}
