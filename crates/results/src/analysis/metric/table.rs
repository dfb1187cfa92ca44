//! The list of metrics: what each is called, how the gate limits it, and how to read it.

use super::{LimitKind, Metric, Read, Unit};
use crate::analysis::{IterationProfile, Pauses, own_time, worst_iteration};
use crate::{Case, Cause, Instrument};

const TIME_LIMIT: LimitKind = LimitKind {
    key: "time",
    default_percent: 25.0,
};
const ALLOCATIONS_LIMIT: LimitKind = LimitKind {
    key: "allocations",
    default_percent: 0.0,
};
const BYTES_LIMIT: LimitKind = LimitKind {
    key: "bytes",
    default_percent: 2.0,
};
const INSTRUCTIONS_LIMIT: LimitKind = LimitKind {
    key: "instructions",
    default_percent: 2.0,
};

/// Every metric, in the order in which tables give them.
pub(super) static METRICS: &[&Metric] = &[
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

/// The nanoseconds of an iteration.
pub static TIME: &Metric = &Metric {
    name: "time",
    key: "ns_per_frame",
    label: "time per {iteration}",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit_kind: Some(TIME_LIMIT),
    is_always_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(own_time),
};

/// The allocations in an iteration.
pub static ALLOCATIONS: &Metric = &Metric {
    name: "allocations",
    key: "allocations_per_frame",
    label: "allocations per {iteration}",
    unit: Unit::Count,
    instrument: Instrument::Allocations,
    limit_kind: Some(ALLOCATIONS_LIMIT),
    is_always_shown: true,
    cause: Some(Cause::Allocations),
    needs_setup: false,
    read: Read::Exact(|case| {
        let heap = case.heap.as_ref()?;
        Some(heap.iterations.average(heap.allocations?))
    }),
};

/// The bytes allocated in an iteration.
pub static BYTES: &Metric = &Metric {
    name: "bytes",
    key: "bytes_per_frame",
    label: "bytes per {iteration}",
    unit: Unit::Bytes,
    instrument: Instrument::Allocations,
    limit_kind: Some(BYTES_LIMIT),
    is_always_shown: true,
    cause: Some(Cause::Bytes),
    needs_setup: false,
    read: Read::Exact(|case| {
        let heap = case.heap.as_ref()?;
        Some(heap.iterations.average(heap.bytes?.0))
    }),
};

/// The most bytes held at once.
pub static PEAK: &Metric = &Metric {
    name: "peak-bytes",
    key: "peak_bytes",
    label: "peak heap",
    unit: Unit::Bytes,
    instrument: Instrument::Allocations,
    limit_kind: Some(BYTES_LIMIT),
    is_always_shown: true,
    cause: Some(Cause::BytesHeld),
    needs_setup: false,
    read: Read::Exact(|case| Some(case.heap.as_ref()?.peak_bytes?.0 as f64)),
};

/// The instructions in an iteration.
pub static INSTRUCTIONS: &Metric = &Metric {
    name: "instructions",
    key: "instructions_per_frame",
    label: "instructions per {iteration}",
    unit: Unit::Count,
    instrument: Instrument::Instructions,
    limit_kind: Some(INSTRUCTIONS_LIMIT),
    is_always_shown: true,
    cause: Some(Cause::Instructions),
    needs_setup: false,
    read: Read::Exact(|case| {
        let count = case.instructions.as_ref()?;
        Some(count.iterations.average(count.total))
    }),
};

/// The allocations made while a case is set up.
pub static SETUP_ALLOCATIONS: &Metric = &Metric {
    name: "setup-allocations",
    key: "setup_allocations",
    label: "set-up allocations",
    unit: Unit::Count,
    instrument: Instrument::Allocations,
    limit_kind: Some(ALLOCATIONS_LIMIT),
    is_always_shown: false,
    cause: Some(Cause::AllocationsWithSetUp),
    needs_setup: true,
    read: Read::Exact(|case| Some(case.heap.as_ref()?.setup_allocations? as f64)),
};

/// The bytes still held after a case is dropped.
pub static LEAKED_BYTES: &Metric = &Metric {
    name: "leaked-bytes",
    key: "leaked_bytes",
    label: "leaked bytes",
    unit: Unit::Bytes,
    instrument: Instrument::Allocations,
    limit_kind: Some(BYTES_LIMIT),
    is_always_shown: false,
    cause: Some(Cause::BytesHeld),
    needs_setup: true,
    read: Read::Exact(|case| Some(case.heap.as_ref()?.leaked_bytes?.0 as f64)),
};

/// The nanoseconds of the slowest iteration, in a case whose iterations were timed one by one.
pub static WORST_ITERATION: &Metric = &Metric {
    name: "worst-frame",
    key: "worst_frame_ns",
    label: "worst {iteration}",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit_kind: None,
    is_always_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Exact(worst_profiled_iteration),
};

/// The garbage collections in a round.
pub static COLLECTIONS: &Metric = &Metric {
    name: "collections",
    key: "collections",
    label: "collections",
    unit: Unit::Count,
    instrument: Instrument::Time,
    limit_kind: None,
    is_always_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(|case| Some(Pauses::of(case)?.count)),
};

/// The nanoseconds of the garbage collector's median pause.
pub static MEDIAN_PAUSE: &Metric = &Metric {
    name: "median-pause",
    key: "median_pause_ns",
    label: "median pause",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit_kind: None,
    is_always_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(|case| Pauses::of(case)?.median()),
};

/// The nanoseconds of the garbage collector's longest pause.
pub static LONGEST_PAUSE: &Metric = &Metric {
    name: "longest-pause",
    key: "longest_pause_ns",
    label: "longest pause",
    unit: Unit::Nanos,
    instrument: Instrument::Time,
    limit_kind: None,
    is_always_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Sampled(|case| Pauses::of(case)?.longest()),
};

/// The iterations in a round, over which its garbage collections were counted.
pub static ITERATIONS_PLAYED: &Metric = &Metric {
    name: "played-frames",
    key: "played_frames",
    label: "{iteration}s played",
    unit: Unit::Count,
    instrument: Instrument::Time,
    limit_kind: None,
    is_always_shown: true,
    cause: None,
    needs_setup: false,
    read: Read::Exact(|case| Some(Pauses::of(case)?.iterations.0 as f64)),
};

/// The calls to `malloc` in an iteration that bypass Rust's global allocator.
pub static C_ALLOCATIONS: &Metric = &Metric {
    name: "c-allocations",
    key: "c_allocations_per_frame",
    label: "C allocations per {iteration}",
    unit: Unit::Count,
    instrument: Instrument::Instructions,
    limit_kind: Some(ALLOCATIONS_LIMIT),
    is_always_shown: false,
    cause: Some(Cause::CAllocations),
    needs_setup: false,
    read: Read::Exact(|case| {
        let count = case.instructions.as_ref()?;
        Some(count.iterations.average(count.c_allocations?))
    }),
};

/// The worst iteration, with or without a collection. A case has one only if its iterations were
/// timed one by one, and the clock could see the worst of those.
fn worst_profiled_iteration(case: &Case) -> Option<f64> {
    let worst_in_profile = IterationProfile::of(case)?.seen_worst()?;
    Some(worst_iteration(case).map_or(worst_in_profile, |worst| worst.value))
}
