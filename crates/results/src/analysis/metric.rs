//! The table of metrics. Tables, charts, exports, limits, budgets and claims all go by it.

use patternbench_text::format;

use super::{Estimate, IterationProfile, Pauses, time, worst_iteration};
use crate::{Case, Cause, Instrument, Terms, WorkloadInfo};

/// A figure that any case may have.
#[derive(Debug)]
pub struct Metric {
    /// Its name in `chart --metric` and in exports.
    pub name: &'static str,
    /// Its column in `results.csv`, and its key in a budget.
    pub key: &'static str,
    /// What people call it. `{iteration}` stands for the reader's word: see [`Self::label`].
    label: &'static str,
    pub unit: Unit,
    pub instrument: Instrument,
    /// Without one, the gate does not compare it.
    pub limit: Option<Limit>,
    /// Whether tables and exports give it. `results.csv` gives every metric.
    pub is_shown: bool,
    /// What lines of code are blamed for when it rises.
    pub cause: Option<Cause>,
    /// Only a harness that sees a case being set up and dropped can give it.
    pub needs_setup: bool,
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
pub struct Limit {
    pub key: &'static str,
    pub default_percent: f64,
}

const TIME_LIMIT: Limit = Limit {
    key: "time",
    default_percent: 25.0,
};
const ALLOCATIONS_LIMIT: Limit = Limit {
    key: "allocations",
    default_percent: 0.0,
};
const BYTES_LIMIT: Limit = Limit {
    key: "bytes",
    default_percent: 2.0,
};
const INSTRUCTIONS_LIMIT: Limit = Limit {
    key: "instructions",
    default_percent: 2.0,
};

/// Every metric, in the order in which tables give them.
static METRICS: &[&Metric] = &[
    TIME,
    ALLOCATIONS,
    BYTES,
    PEAK,
    INSTRUCTIONS,
    SETUP_ALLOCATIONS,
    LEAKED_BYTES,
    WORST_ITERATION,
    COLLECTIONS,
    MEDIAN_PAUSE,
    LONGEST_PAUSE,
    ITERATIONS_PLAYED,
    C_ALLOCATIONS,
];

pub static TIME: &Metric = &Metric {
    name: "time",
    key: "ns_per_frame",
    label: "time per {iteration}",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit: Some(TIME_LIMIT),
    is_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(time),
};

pub static ALLOCATIONS: &Metric = &Metric {
    name: "allocations",
    key: "allocations_per_frame",
    label: "allocations per {iteration}",
    unit: Unit::Count,
    instrument: Instrument::Allocations,
    limit: Some(ALLOCATIONS_LIMIT),
    is_shown: true,
    cause: Some(Cause::Allocations),
    needs_setup: false,
    read: Read::Exact(|case| {
        let heap = case.heap.as_ref()?;
        Some(heap.iterations.average(heap.allocations?))
    }),
};

pub static BYTES: &Metric = &Metric {
    name: "bytes",
    key: "bytes_per_frame",
    label: "bytes per {iteration}",
    unit: Unit::Bytes,
    instrument: Instrument::Allocations,
    limit: Some(BYTES_LIMIT),
    is_shown: true,
    cause: Some(Cause::Bytes),
    needs_setup: false,
    read: Read::Exact(|case| {
        let heap = case.heap.as_ref()?;
        Some(heap.iterations.average(heap.bytes?.0))
    }),
};

pub static PEAK: &Metric = &Metric {
    name: "peak-bytes",
    key: "peak_bytes",
    label: "peak heap",
    unit: Unit::Bytes,
    instrument: Instrument::Allocations,
    limit: Some(BYTES_LIMIT),
    is_shown: true,
    cause: Some(Cause::BytesHeld),
    needs_setup: false,
    read: Read::Exact(|case| Some(case.heap.as_ref()?.peak_bytes?.0 as f64)),
};

pub static INSTRUCTIONS: &Metric = &Metric {
    name: "instructions",
    key: "instructions_per_frame",
    label: "instructions per {iteration}",
    unit: Unit::Count,
    instrument: Instrument::Instructions,
    limit: Some(INSTRUCTIONS_LIMIT),
    is_shown: true,
    cause: Some(Cause::Instructions),
    needs_setup: false,
    read: Read::Exact(|case| {
        let count = case.instructions.as_ref()?;
        Some(count.iterations.average(count.total))
    }),
};

pub static SETUP_ALLOCATIONS: &Metric = &Metric {
    name: "setup-allocations",
    key: "setup_allocations",
    label: "set-up allocations",
    unit: Unit::Count,
    instrument: Instrument::Allocations,
    limit: Some(ALLOCATIONS_LIMIT),
    is_shown: false,
    cause: Some(Cause::AllocationsWithSetUp),
    needs_setup: true,
    read: Read::Exact(|case| Some(case.heap.as_ref()?.setup_allocations? as f64)),
};

pub static LEAKED_BYTES: &Metric = &Metric {
    name: "leaked-bytes",
    key: "leaked_bytes",
    label: "leaked bytes",
    unit: Unit::Bytes,
    instrument: Instrument::Allocations,
    limit: Some(BYTES_LIMIT),
    is_shown: false,
    cause: Some(Cause::BytesHeld),
    needs_setup: true,
    read: Read::Exact(|case| Some(case.heap.as_ref()?.leaked_bytes?.0 as f64)),
};

pub static WORST_ITERATION: &Metric = &Metric {
    name: "worst-frame",
    key: "worst_frame_ns",
    label: "worst {iteration}",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit: None,
    is_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Exact(|case| {
        let profiled = IterationProfile::of(case)?.seen_worst()?;
        Some(worst_iteration(case).map_or(profiled, |worst| worst.value))
    }),
};

pub static COLLECTIONS: &Metric = &Metric {
    name: "collections",
    key: "collections",
    label: "collections",
    unit: Unit::Count,
    instrument: Instrument::Time,
    limit: None,
    is_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(|case| Some(Pauses::of(case)?.count)),
};

pub static MEDIAN_PAUSE: &Metric = &Metric {
    name: "median-pause",
    key: "median_pause_ns",
    label: "median pause",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit: None,
    is_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(|case| Pauses::of(case)?.median()),
};

pub static LONGEST_PAUSE: &Metric = &Metric {
    name: "longest-pause",
    key: "longest_pause_ns",
    label: "longest pause",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit: None,
    is_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(|case| Pauses::of(case)?.longest()),
};

pub static ITERATIONS_PLAYED: &Metric = &Metric {
    name: "played-frames",
    key: "played_frames",
    label: "{iteration}s played",
    unit: Unit::Count,
    instrument: Instrument::Time,
    limit: None,
    is_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Exact(|case| Some(Pauses::of(case)?.iterations.0 as f64)),
};

pub static C_ALLOCATIONS: &Metric = &Metric {
    name: "c-allocations",
    key: "c_allocations_per_frame",
    label: "C allocations per {iteration}",
    unit: Unit::Count,
    instrument: Instrument::Instructions,
    limit: Some(ALLOCATIONS_LIMIT),
    is_shown: false,
    cause: Some(Cause::CAllocations),
    needs_setup: false,
    read: Read::Exact(|case| {
        let count = case.instructions.as_ref()?;
        Some(count.iterations.average(count.c_allocations?))
    }),
};

impl Metric {
    pub fn of(&self, case: &Case) -> Option<f64> {
        Some(self.estimate(case)?.value)
    }

    pub fn estimate(&self, case: &Case) -> Option<Estimate> {
        match self.read {
            Read::Exact(read) => read(case).map(Estimate::exact),
            Read::Sampled(read) => read(case),
        }
    }

    /// Whether less of it is better, between rivals in this workload.
    pub fn is_a_cost_in(&self, workload: &WorkloadInfo) -> bool {
        self != ITERATIONS_PLAYED && (self != COLLECTIONS || workload.has_fixed_length())
    }

    /// Whether it is an average over the iterations that were measured.
    pub fn is_per_iteration(&self) -> bool {
        self.label.ends_with("per {iteration}")
    }

    pub fn has_interval(&self) -> bool {
        matches!(self.read, Read::Sampled(_))
    }

    /// "time per iteration", in the reader's terms.
    pub fn label(&self, terms: Terms) -> String {
        self.label.replace("{iteration}", terms.iteration)
    }

    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        METRICS.iter().copied()
    }

    /// By its key or its name; `peak` also stands for `peak-bytes`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|it| [it.key, it.name, it.name.trim_end_matches("-bytes")].contains(&name))
    }

    /// The metrics of one instrument that the gate compares, each with its limit.
    pub fn gated(instrument: Instrument) -> impl Iterator<Item = (&'static Self, Limit)> + Clone {
        Self::all()
            .filter(move |it| it.instrument == instrument)
            .filter_map(|it| Some((it, it.limit?)))
    }

    /// The metrics that hold on any machine, and so can have a budget.
    pub fn of_the_heap() -> impl Iterator<Item = &'static Self> + Clone {
        Self::all().filter(|it| it.instrument == Instrument::Allocations)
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
            Self::Nanos => Some(format::TIME),
            Self::Bytes => Some(format::MEMORY),
            Self::Count => None,
        }
    }

    pub fn write(self, value: f64) -> String {
        self.steps().map_or_else(
            || format::number(value),
            |steps| steps.write(value, "\u{a0}"),
        )
    }
}
