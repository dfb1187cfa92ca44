//! The figures that the gate watches.

use serde::Deserialize;

use crate::analysis::time;
use crate::report::format;
use crate::results::{Case, Heap, Metric};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gauge {
    Allocations,
    SetupAllocations,
    Bytes,
    PeakBytes,
    LeakedBytes,
    Instructions,
    Time,
}

/// The keys of `[limits]`. Each governs the gauges of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LimitKey {
    Allocations,
    Bytes,
    Instructions,
    Time,
}

impl LimitKey {
    pub const ALL: [Self; 4] = [Self::Allocations, Self::Bytes, Self::Instructions, Self::Time];

    pub fn name(self) -> &'static str {
        match self {
            Self::Allocations => "allocations",
            Self::Bytes => "bytes",
            Self::Instructions => "instructions",
            Self::Time => "time",
        }
    }
}

impl Gauge {
    pub const HEAP: [Self; 5] = [
        Self::Allocations,
        Self::SetupAllocations,
        Self::Bytes,
        Self::PeakBytes,
        Self::LeakedBytes,
    ];

    pub fn of_metric(metric: Metric) -> &'static [Self] {
        match metric {
            Metric::Allocations => &Self::HEAP,
            Metric::Instructions => &[Self::Instructions],
            Metric::Time => &[Self::Time],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Allocations => "allocations per frame",
            Self::SetupAllocations => "set-up allocations",
            Self::Bytes => "bytes per frame",
            Self::PeakBytes => "peak bytes",
            Self::LeakedBytes => "leaked bytes",
            Self::Instructions => "instructions per frame",
            Self::Time => "time per frame",
        }
    }

    pub fn limit(self) -> LimitKey {
        match self {
            Self::Allocations | Self::SetupAllocations => LimitKey::Allocations,
            Self::Bytes | Self::PeakBytes | Self::LeakedBytes => LimitKey::Bytes,
            Self::Instructions => LimitKey::Instructions,
            Self::Time => LimitKey::Time,
        }
    }

    pub fn read(self, case: &Case) -> Option<f64> {
        match self {
            Self::Instructions => case.instructions_per_frame(),
            Self::Time => time(case).map(|time| time.value),
            _ => self.of_heap(case.heap.as_ref()?),
        }
    }

    /// The same figure from the processes that counted it again.
    pub fn read_repeats(self, case: &Case) -> Vec<f64> {
        match (self, &case.instructions) {
            (Self::Instructions, Some(count)) => {
                case.more_instructions.iter().map(|&total| count.frames.average(total)).collect()
            }
            _ => case.more_heaps.iter().filter_map(|heap| self.of_heap(heap)).collect(),
        }
    }

    fn of_heap(self, heap: &Heap) -> Option<f64> {
        Some(match self {
            Self::Allocations => heap.frames.average(heap.allocations),
            Self::SetupAllocations => heap.setup_allocations as f64,
            Self::Bytes => heap.frames.average(heap.bytes.0),
            Self::PeakBytes => heap.peak_bytes.0 as f64,
            Self::LeakedBytes => heap.leaked_bytes.0 as f64,
            Self::Instructions | Self::Time => return None,
        })
    }

    /// Two values that differ, with enough digits to show it.
    pub fn write_apart(self, values: [f64; 2]) -> [String; 2] {
        let [one, other] = values.map(|value| self.write(value));
        if one == other {
            values.map(|value| ((value * 1e4).round() / 1e4).to_string())
        } else {
            [one, other]
        }
    }

    /// A value, with enough digits that the smallest rise still shows.
    pub fn write(self, value: f64) -> String {
        match self {
            Self::Time => format::time(value),
            Self::Allocations if value >= 1.0 => ((value * 1000.0).round() / 1000.0).to_string(),
            _ => format::number(value),
        }
    }
}
