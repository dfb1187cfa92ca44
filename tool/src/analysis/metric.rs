//! The table of metrics. Tables, charts, exports, limits, budgets and claims all go by it.

use super::estimate::Estimate;
use super::pauses::Pauses;
use super::ratio::time;
use super::worst_frames::{FrameProfile, worst_frame};
use crate::results::{Case, Catalog, Instrument, WorkloadInfo};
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
    read: Read,
}

#[derive(Debug)]
enum Read {
    Exact(fn(&Case) -> Option<f64>),
    Sampled(fn(&Case) -> Option<Estimate>),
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

use {Instrument as By, Read::*, Unit::*};

#[rustfmt::skip]
pub static METRICS: &[Metric] = &[
    Metric { name: "time", key: "ns_per_frame", label: "time per frame", unit: Nanos, instrument: By::Time,
        limit: Some(Limit("time", 25.0)), is_shown: true, read: Sampled(time) },
    Metric { name: "allocations", key: "allocations_per_frame", label: "allocations per frame", unit: Count, instrument: By::Allocations,
        limit: Some(Limit("allocations", 0.0)), is_shown: true, read: Exact(|case| case.heap.as_ref().and_then(|it| Some(it.frames.average(it.allocations?)))) },
    Metric { name: "bytes", key: "bytes_per_frame", label: "bytes per frame", unit: Bytes, instrument: By::Allocations,
        limit: Some(Limit("bytes", 2.0)), is_shown: true, read: Exact(|case| case.heap.as_ref().and_then(|it| Some(it.frames.average(it.bytes?.0)))) },
    Metric { name: "peak-bytes", key: "peak_bytes", label: "peak heap", unit: Bytes, instrument: By::Allocations,
        limit: Some(Limit("bytes", 2.0)), is_shown: true, read: Exact(|case| Some(case.heap.as_ref()?.peak_bytes?.0 as f64)) },
    Metric { name: "instructions", key: "instructions_per_frame", label: "instructions per frame", unit: Count, instrument: By::Instructions,
        limit: Some(Limit("instructions", 2.0)), is_shown: true, read: Exact(|case| case.instructions.as_ref().map(|it| it.frames.average(it.total))) },
    Metric { name: "setup-allocations", key: "setup_allocations", label: "set-up allocations", unit: Count, instrument: By::Allocations,
        limit: Some(Limit("allocations", 0.0)), is_shown: false, read: Exact(|case| Some(case.heap.as_ref()?.setup_allocations? as f64)) },
    Metric { name: "leaked-bytes", key: "leaked_bytes", label: "leaked bytes", unit: Bytes, instrument: By::Allocations,
        limit: Some(Limit("bytes", 2.0)), is_shown: false, read: Exact(|case| Some(case.heap.as_ref()?.leaked_bytes?.0 as f64)) },
    Metric { name: "worst-frame", key: "worst_frame_ns", label: "worst frame", unit: Nanos, instrument: By::Time,
        limit: None, is_shown: true, read: Exact(|case| FrameProfile::of(case)?.seen_worst().map(|seen| worst_frame(case).map_or(seen, |it| it.value))) },
    Metric { name: "collections", key: "collections", label: "collections", unit: Count, instrument: By::Time,
        limit: None, is_shown: true, read: Sampled(|case| Some(Pauses::of(case)?.count)) },
    Metric { name: "median-pause", key: "median_pause_ns", label: "median pause", unit: Nanos, instrument: By::Time,
        limit: None, is_shown: true, read: Sampled(|case| Pauses::of(case)?.median()) },
    Metric { name: "longest-pause", key: "longest_pause_ns", label: "longest pause", unit: Nanos, instrument: By::Time,
        limit: None, is_shown: true, read: Sampled(|case| Pauses::of(case)?.longest()) },
    Metric { name: "played-frames", key: "played_frames", label: "frames played", unit: Count, instrument: By::Time,
        limit: None, is_shown: true, read: Exact(|case| Some(Pauses::of(case)?.frames.0 as f64)) },
    Metric { name: "c-allocations", key: "c_allocations_per_frame", label: "C allocations per frame", unit: Count, instrument: By::Instructions,
        limit: Some(Limit("allocations", 0.0)), is_shown: false, read: Exact(|case| case.instructions.as_ref().and_then(|it| Some(it.frames.average(it.c_allocations?)))) },
];

/// The rows that some sentence or chart is about.
pub static TIME: &Metric = &METRICS[0];
pub static ALLOCATIONS: &Metric = &METRICS[1];
pub static BYTES: &Metric = &METRICS[2];
pub static COLLECTIONS: &Metric = &METRICS[8];
pub static PEAK: &Metric = &METRICS[3];
pub static INSTRUCTIONS: &Metric = &METRICS[4];
pub static C_ALLOCATIONS: &Metric = &METRICS[12];

impl Metric {
    pub fn of(&self, case: &Case) -> Option<f64> {
        Some(self.estimate(case)?.value)
    }

    pub fn estimate(&self, case: &Case) -> Option<Estimate> {
        match self.read {
            Exact(read) => read(case).map(Estimate::exact),
            Sampled(read) => read(case),
        }
    }

    /// Whether less of it is better, between rivals in this workload. Only in a scene do they
    /// play as many frames.
    pub fn is_a_cost_in(&self, workload: &WorkloadInfo) -> bool {
        self.key != "played_frames" && (self != COLLECTIONS || workload.scene.is_some())
    }

    /// Whether the cases of this catalog can have it. A criterion bench's setup is never measured.
    pub fn applies_to(&self, catalog: &Catalog) -> bool {
        match catalog.benches_of {
            Some(_) => !["setup_allocations", "leaked_bytes"].contains(&self.key),
            None => self != C_ALLOCATIONS,
        }
    }

    pub fn has_interval(&self) -> bool {
        matches!(self.read, Sampled(_))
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
