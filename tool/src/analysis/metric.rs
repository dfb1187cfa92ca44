//! The table of metrics. Tables, charts, exports, limits, budgets and claims all go by it.

use super::estimate::median;
use super::ratio::time;
use super::worst_frames::FrameProfile;
use crate::results::{Case, Instrument, Pause};
use crate::text::format;

/// A figure that any case may have.
#[derive(Debug)]
pub struct Metric {
    /// Its name in `chart --metric` and in exports.
    pub name: &'static str,
    /// Its column in `results.csv`, and its key in a budget.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: Unit,
    pub instrument: Instrument,
    /// Without one, the gate does not compare it.
    pub limit: Option<Limit>,
    /// Whether tables and exports give it. `results.csv` gives every metric.
    pub is_shown: bool,
    read: fn(&Case) -> Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Nanos,
    Bytes,
    Count,
}

/// A key of `[limits]`, and the largest rise in percent where that gives none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit(pub &'static str, pub f64);

use {Instrument as By, Unit::*};

#[rustfmt::skip]
pub static METRICS: &[Metric] = &[
    Metric { name: "time", key: "ns_per_frame", label: "time per frame", unit: Nanos, instrument: By::Time,
        limit: Some(Limit("time", 25.0)), is_shown: true, read: |case| Some(time(case)?.value) },
    Metric { name: "allocations", key: "allocations_per_frame", label: "allocations per frame", unit: Count, instrument: By::Allocations,
        limit: Some(Limit("allocations", 0.0)), is_shown: true, read: |case| case.heap.as_ref().and_then(|it| Some(it.frames.average(it.allocations?))) },
    Metric { name: "bytes", key: "bytes_per_frame", label: "bytes per frame", unit: Bytes, instrument: By::Allocations,
        limit: Some(Limit("bytes", 2.0)), is_shown: true, read: |case| case.heap.as_ref().and_then(|it| Some(it.frames.average(it.bytes?.0))) },
    Metric { name: "peak-bytes", key: "peak_bytes", label: "peak heap", unit: Bytes, instrument: By::Allocations,
        limit: Some(Limit("bytes", 2.0)), is_shown: true, read: |case| Some(case.heap.as_ref()?.peak_bytes?.0 as f64) },
    Metric { name: "instructions", key: "instructions_per_frame", label: "instructions per frame", unit: Count, instrument: By::Instructions,
        limit: Some(Limit("instructions", 2.0)), is_shown: true, read: |case| case.instructions.as_ref().map(|it| it.frames.average(it.total)) },
    Metric { name: "setup-allocations", key: "setup_allocations", label: "set-up allocations", unit: Count, instrument: By::Allocations,
        limit: Some(Limit("allocations", 0.0)), is_shown: false, read: |case| Some(case.heap.as_ref()?.setup_allocations? as f64) },
    Metric { name: "leaked-bytes", key: "leaked_bytes", label: "leaked bytes", unit: Bytes, instrument: By::Allocations,
        limit: Some(Limit("bytes", 2.0)), is_shown: false, read: |case| Some(case.heap.as_ref()?.leaked_bytes?.0 as f64) },
    Metric { name: "worst-frame", key: "worst_frame_ns", label: "worst frame", unit: Nanos, instrument: By::Time,
        limit: None, is_shown: true, read: |case| FrameProfile::of(case)?.seen_worst() },
    Metric { name: "collections", key: "collections", label: "collections", unit: Count, instrument: By::Time,
        limit: None, is_shown: true, read: |case| over_rounds(case, |pauses| Some(pauses.len() as f64)) },
    Metric { name: "median-pause", key: "median_pause_ns", label: "median pause", unit: Nanos, instrument: By::Time,
        limit: None, is_shown: true, read: |case| over_rounds(case, |pauses| middle(pauses.iter().map(|it| it.nanos as f64))) },
    Metric { name: "longest-pause", key: "longest_pause_ns", label: "longest pause", unit: Nanos, instrument: By::Time,
        limit: None, is_shown: true, read: |case| over_rounds(case, |pauses| Some(pauses.iter().map(|it| it.nanos).max()? as f64)) },
];

/// The rows that some sentence or chart is about.
pub static TIME: &Metric = &METRICS[0];
pub static ALLOCATIONS: &Metric = &METRICS[1];
pub static PEAK: &Metric = &METRICS[3];
pub static INSTRUCTIONS: &Metric = &METRICS[4];

fn middle(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| median(&mut values))
}

fn over_rounds(case: &Case, figure: fn(&[Pause]) -> Option<f64>) -> Option<f64> {
    middle(case.rounds.iter().filter_map(|timing| figure(timing.pauses.as_ref()?)))
}

impl Metric {
    pub fn of(&self, case: &Case) -> Option<f64> {
        (self.read)(case)
    }

    /// Its label where figures are per `step`.
    pub fn label_per(&self, step: &str) -> String {
        self.label.replace("frame", step)
    }

    /// By its key or its name; `peak` also stands for `peak-bytes`.
    pub fn named(name: &str) -> Option<&'static Self> {
        METRICS
            .iter()
            .find(|it| [it.key, it.name, it.name.trim_end_matches("-bytes")].contains(&name))
    }

    /// The metrics of one instrument that the gate compares, each with its limit.
    pub fn gated(instrument: Instrument) -> impl Iterator<Item = (&'static Self, Limit)> + Clone {
        METRICS
            .iter()
            .filter(move |it| it.instrument == instrument)
            .filter_map(|it| Some((it, it.limit?)))
    }

    /// The metrics that hold on any machine, and so can have a budget.
    pub fn of_the_heap() -> impl Iterator<Item = &'static Self> + Clone {
        METRICS.iter().filter(|it| it.instrument == Instrument::Allocations)
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Unit {
    /// `None` for a plain count.
    pub fn steps(self) -> Option<format::Units> {
        match self {
            Nanos => Some(format::TIME),
            Bytes => Some(format::MEMORY),
            Count => None,
        }
    }

    pub fn write(self, value: f64) -> String {
        self.steps().map_or_else(|| format::number(value), |steps| steps.write(value, "\u{a0}"))
    }
}
