//! Figures that another tool measured. They are unpaired: no two were taken side by side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::CaseId;
use crate::analysis::Estimate;

/// The file that a catalog was read from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The tool that wrote it, such as "BenchmarkDotNet". A CSV names none.
    pub tool: Option<String>,
    /// Whether it says which runtime each benchmark ran in. If not, the ids have the default one,
    /// which then means nothing.
    pub has_runtimes: bool,
    /// Every benchmark in it.
    pub ids: Vec<CaseId>,
}

/// What the file says of one benchmark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportedFigures {
    /// Those that are one of our metrics, by its key and in its unit.
    pub metrics: BTreeMap<String, UnpairedSamples>,
    /// The others, such as rates. No limit applies to them.
    pub others: Vec<OtherFigure>,
}

/// A figure that is none of our metrics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherFigure {
    /// What it is, with its unit.
    pub label: String,
    /// `None` if the file does not say which way is better.
    pub is_higher_better: Option<bool>,
    /// Its value.
    pub samples: UnpairedSamples,
}

/// One figure, from samples that share no round with any other's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnpairedSamples {
    /// Their median. A single sample has an interval of no width.
    pub median: Estimate,
    /// The samples themselves, if the file has more than one.
    pub values: Vec<f64>,
}

/// What follows a figure's label in a heading of `results.csv`, to say which way is better.
const HIGHER_IS_BETTER: &str = ", higher is better";
const LOWER_IS_BETTER: &str = ", lower is better";

impl OtherFigure {
    /// Its heading in `results.csv`.
    pub fn heading(&self) -> String {
        let ending = match self.is_higher_better {
            Some(true) => HIGHER_IS_BETTER,
            Some(false) => LOWER_IS_BETTER,
            None => "",
        };
        format!("{}{ending}", self.label)
    }

    /// The figure whose [`heading`](Self::heading) is this.
    pub fn with_heading(heading: &str, samples: UnpairedSamples) -> Self {
        let (label, is_higher_better) = if let Some(label) = heading.strip_suffix(HIGHER_IS_BETTER)
        {
            (label, Some(true))
        } else if let Some(label) = heading.strip_suffix(LOWER_IS_BETTER) {
            (label, Some(false))
        } else {
            (heading, None)
        };
        Self {
            label: label.into(),
            is_higher_better,
            samples,
        }
    }
}

impl UnpairedSamples {
    /// `None` if there are no `values`.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        let median = Estimate::median_of_any_count(values.clone())?;
        if values.len() == 1 {
            values.clear();
        }
        Some(Self { median, values })
    }
}

impl From<Estimate> for UnpairedSamples {
    /// For a file that has a figure, but not its samples.
    fn from(median: Estimate) -> Self {
        Self {
            median,
            values: Vec::new(),
        }
    }
}
