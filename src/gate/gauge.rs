//! The figures that the gate watches.

use serde::Deserialize;

use crate::analysis::time;
use crate::report::format;
use crate::results::{Case, Metric};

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
        let heap = case.heap.as_ref();
        match self {
            Self::Allocations => case.allocations_per_frame(),
            Self::SetupAllocations => heap.map(|heap| heap.setup_allocations as f64),
            Self::Bytes => case.bytes_per_frame(),
            Self::PeakBytes => case.peak_bytes(),
            Self::LeakedBytes => heap.map(|heap| heap.leaked_bytes.0 as f64),
            Self::Instructions => case.instructions_per_frame(),
            Self::Time => time(case).map(|time| time.value),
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
