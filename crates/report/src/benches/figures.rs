//! The kinds of figure in a group of benchmarks: our metrics, and others such as a throughput. Each is a
//! column of their table, and can be charted.

use patternbench_results::analysis::{Estimate, Metric, TIME, Unit, other_figures};
use patternbench_results::{Case, OtherFigure, Terms};
use patternbench_text::{capitalised, format};

use crate::Words;

#[derive(Clone, PartialEq)]
pub enum FigureKind {
    Metric(&'static Metric),
    Other {
        label: String,
        is_higher_better: Option<bool>,
    },
}

impl FigureKind {
    /// The kinds of figure that any of `cases` has, in this order: the time, figures that are not
    /// our metrics, such as a throughput, and our other metrics. A metric without `is_always_shown`
    /// is left out unless some case is above 0.
    pub fn all_of(cases: &[&Case]) -> Vec<Self> {
        let mut figures = Vec::new();
        for metric in Metric::all().map(Self::Metric) {
            let is_worth_showing = match metric {
                Self::Metric(Metric {
                    is_always_shown: false,
                    ..
                }) => metric.is_ever_above_zero(cases),
                _ => cases.iter().any(|case| metric.estimate(case).is_some()),
            };
            if is_worth_showing {
                figures.push(metric);
            }
        }
        let mut others = Vec::new();
        for other in cases
            .iter()
            .flat_map(|case| other_figures(case))
            .map(Self::from)
        {
            if !others.contains(&other) {
                others.push(other);
            }
        }
        let after_the_time = usize::from(figures.first() == Some(&Self::Metric(TIME)));
        figures.splice(after_the_time..after_the_time, others);
        figures
    }

    /// The value that is drawn or printed for `case`, with its interval.
    pub fn estimate(&self, case: &Case) -> Option<Estimate> {
        if let Self::Metric(metric) = self {
            return metric.estimate(case);
        }
        let mut others = other_figures(case).into_iter();
        let found = others.find(|other| Self::from(other.clone()) == *self)?;
        Some(found.samples.median)
    }

    pub fn is_ever_above_zero(&self, cases: &[&Case]) -> bool {
        let mut estimates = cases.iter().filter_map(|case| self.estimate(case));
        estimates.any(|estimate| estimate.value > 0.0)
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Metric(metric) => metric.unit,
            Self::Other { .. } => Unit::Count,
        }
    }

    /// A throughput can have twelve digits, so it is written as `1.5G`.
    pub fn write(&self, value: f64) -> String {
        match self {
            Self::Metric(metric) => metric.unit.write(value),
            Self::Other { .. } if value >= 1e5 => format::short(value),
            Self::Other { .. } => format::number(value),
        }
    }

    /// What it is called in a file's name.
    pub fn name(&self) -> &str {
        match self {
            Self::Metric(metric) => metric.name,
            Self::Other { label, .. } => label,
        }
    }

    /// A heading for its column, or the text of its button.
    pub fn short_label(&self, words: Words) -> String {
        match self {
            Self::Metric(metric) => words
                .find(
                    &format!("column-{}", metric.name),
                    None,
                    &Default::default(),
                )
                .unwrap_or_else(|| words.metric(metric, Terms::OF_BENCHMARKS)),
            // Another tool's label may be a unit, whose letter case has a meaning.
            Self::Other { label, .. } if label.ends_with(" per second") => {
                capitalised(&words.phrase(label))
            }
            Self::Other { label, .. } => label.clone(),
        }
    }

    /// Its full label, with "higher is better" where that applies.
    pub fn label(&self, words: Words) -> String {
        match self {
            Self::Metric(metric) => words.metric(metric, Terms::OF_BENCHMARKS),
            Self::Other {
                is_higher_better: Some(true),
                ..
            } => words.fill("higher-is-better", [("what", &self.short_label(words))]),
            Self::Other { .. } => self.short_label(words),
        }
    }
}

impl From<OtherFigure> for FigureKind {
    fn from(figure: OtherFigure) -> Self {
        Self::Other {
            label: figure.label,
            is_higher_better: figure.is_higher_better,
        }
    }
}
