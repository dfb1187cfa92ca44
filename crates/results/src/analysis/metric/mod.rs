//! Defines a metric: a quantity that can be measured for a case, such as its time or its peak heap.
//!
//! Tables, exports, limits, budgets, claims and the `chart` command go by the list of metrics in
//! `table`. A report chooses the few that it charts.

pub(super) mod table;

use patternbench_text::format;

use self::table::{COLLECTIONS, ITERATIONS_PLAYED, METRICS, TIME};
use super::{Estimate, median};
use crate::{Case, Cause, Instrument, Terms, WorkloadInfo};

/// Keeps a number and its unit on one line.
const NO_BREAK_SPACE: &str = "\u{a0}";

/// A quantity that can be measured for a case.
#[derive(Debug)]
pub struct Metric {
    /// Its name in `chart --metric` and in exports.
    pub name: &'static str,
    /// Its column in `results.csv`, and its key in a budget.
    pub key: &'static str,
    /// What people call it. `{iteration}` stands for the reader's word: see [`Self::label`].
    label: &'static str,
    /// What its values are measured in.
    pub unit: Unit,
    /// The instrument that measures it.
    pub instrument: Instrument,
    /// Which of the gate's limits applies to it. Without one, the gate does not compare it.
    pub limit_kind: Option<LimitKind>,
    /// Whether every table and export gives it. If false, exports and the game suite's tables leave
    /// it out, and a report on benches gives it only where some case is above 0. `results.csv`
    /// gives every metric.
    pub is_always_shown: bool,
    /// What lines of code are blamed for when it rises.
    pub cause: Option<Cause>,
    /// Only a harness that sees a case being set up and dropped can give it.
    pub needs_setup: bool,
    read: Read,
}

/// How a metric is read from a case.
#[derive(Debug)]
enum Read {
    /// As a single value.
    Exact(fn(&Case) -> Option<f64>),
    /// As a value with an interval.
    Sampled(fn(&Case) -> Option<Estimate>),
}

/// What the values of a metric are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// Nanoseconds.
    Nanos,
    /// Bytes of memory.
    Bytes,
    /// A plain number.
    Count,
}

/// How far the gate lets a metric rise. Several metrics may share a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LimitKind {
    /// Its key under `[limits]` in the gate's file.
    pub key: &'static str,
    /// The largest rise in percent, where that file gives none.
    pub default_percent: f64,
}

impl Metric {
    /// Its value for `case`, if that was measured. A count that was taken in several processes is
    /// their median.
    pub fn of(&self, case: &Case) -> Option<f64> {
        Some(self.estimate(case)?.value)
    }

    /// Its value for `case` with an interval, which for an exact metric has no width.
    ///
    /// This looks at the case alone. Beside its rivals, use [`super::Comparison::estimate`].
    pub fn estimate(&self, case: &Case) -> Option<Estimate> {
        if let Some(samples) = case.imported_samples(self) {
            return Some(samples.median);
        }
        match self.read {
            Read::Exact(_) => Some(Estimate::exact(median(&mut self.readings(case)?))),
            Read::Sampled(read) => read(case),
        }
    }

    /// What the first process found for `case`, whatever its recounts found.
    pub fn first_reading(&self, case: &Case) -> Option<f64> {
        if let Some(samples) = case.imported_samples(self) {
            return Some(samples.median.value);
        }
        match self.read {
            Read::Exact(read) => read(case),
            Read::Sampled(read) => Some(read(case)?.value),
        }
    }

    /// What each process found for `case`. There is nothing unless the first process has a reading.
    pub(super) fn readings(&self, case: &Case) -> Option<Vec<f64>> {
        if let Some(samples) = case.imported_samples(self)
            && !samples.values.is_empty()
        {
            return Some(samples.values.clone());
        }
        let mut readings = vec![self.first_reading(case)?];
        for recount in &case.recounts {
            readings.extend(self.first_reading(recount));
        }
        Some(readings)
    }

    /// Whether less of it is better, between rivals in this workload.
    pub fn is_a_cost_in(&self, workload: &WorkloadInfo) -> bool {
        if self == COLLECTIONS {
            // This is a total, so it compares only between rivals that ran for equally long.
            return workload.has_fixed_length();
        }
        self != ITERATIONS_PLAYED
    }

    /// Whether it is an average over the iterations that were measured.
    pub fn is_per_iteration(&self) -> bool {
        self.label.ends_with("per {iteration}")
    }

    /// Whether it is estimated from samples, and so has an interval.
    pub fn has_interval(&self) -> bool {
        matches!(self.read, Read::Sampled(_))
    }

    /// The columns of `results.csv` for the two ends of its interval.
    pub fn keys_of_its_interval(&self) -> [String; 2] {
        let stem = if self == TIME { "ns" } else { self.key };
        ["low", "high"].map(|end| format!("{stem}_{end}"))
    }

    /// What people call it, in the reader's terms: "time per iteration".
    pub fn label(&self, terms: Terms) -> String {
        self.label.replace("{iteration}", terms.iteration)
    }

    /// Every metric, in the order in which tables give them.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        METRICS.iter().copied()
    }

    /// The metric with this key or name. A final `-bytes` may be left off, as in `peak`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|metric| {
            let short_name = metric.name.trim_end_matches("-bytes");
            [metric.key, metric.name, short_name].contains(&name)
        })
    }

    /// The metrics of one instrument that the gate compares, each with its limit.
    pub fn gated(
        instrument: Instrument,
    ) -> impl Iterator<Item = (&'static Self, LimitKind)> + Clone {
        Self::all()
            .filter(move |metric| metric.instrument == instrument)
            .filter_map(|metric| Some((metric, metric.limit_kind?)))
    }

    /// The metrics of the heap. They hold on any machine, and so can have a budget.
    pub fn of_the_heap() -> impl Iterator<Item = &'static Self> + Clone {
        Self::all().filter(|metric| metric.instrument == Instrument::Allocations)
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Unit {
    /// The multiples that its values are written in, such as ns, µs and ms. A count has none.
    pub fn steps(self) -> Option<format::Units> {
        match self {
            Self::Nanos => Some(format::TIME),
            Self::Bytes => Some(format::MEMORY),
            Self::Count => None,
        }
    }

    /// As [`write`](Self::write), with more digits.
    pub fn write_precisely(self, value: f64) -> String {
        match self.steps() {
            Some(steps) => steps.write_precisely(value, NO_BREAK_SPACE),
            None => format::precise(value),
        }
    }

    /// `value` as text for a reader, in the multiple that suits it.
    pub fn write(self, value: f64) -> String {
        match self.steps() {
            Some(steps) => steps.write(value, NO_BREAK_SPACE),
            None => format::number(value),
        }
    }
}
