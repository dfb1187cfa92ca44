//! What each instrument found for one case.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Bytes, CaseId, Checksum, Instrument, Iterations, Nanos, Timing};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub id: CaseId,
    /// Why there are no figures. A failed case keeps none.
    pub failure: Option<String>,
    pub work: Option<Work>,
    pub heap: Option<Heap>,
    pub instructions: Option<InstructionCount>,
    /// The same case from more processes, where it mattered whether its counts vary.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub again: Vec<Case>,
    pub rounds: Vec<Timing>,
    /// For each repeat from a new start, the nanoseconds of each iteration.
    #[serde(rename = "frame_times")]
    pub iteration_times: Vec<Vec<u64>>,
}

/// What the variant did over the checked iterations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// A target that cannot see a case's answer gives none.
    pub checksum: Option<Checksum>,
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    pub operations: u64,
    /// The share of its operations that it turned down, in a workload that allows that.
    pub dropped_share: f64,
    /// Other threads worked during it, and what they do cannot be counted.
    pub threaded: bool,
    /// No rival did the same work, so nothing confirms its answer.
    #[serde(default)]
    pub unchecked: bool,
    /// Why a criterion bench has no counts, in a file from version 0.2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncounted: Option<String>,
    /// Why an instrument gave fewer figures than it usually does.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub gaps: BTreeMap<Instrument, Gap>,
    /// For a criterion bench: the time of an iteration that decided how many were counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned_iteration: Option<Nanos>,
    pub quantities: Vec<Quantity>,
}

/// Why a case lacks figures of one instrument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub kind: GapKind,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GapKind {
    /// The instrument cannot see the case's work, as when another thread does it.
    OutOfReach,
    /// The case times itself, and leaves out work that the instrument would count.
    UntimedWork,
    /// The gate's file says not to measure it.
    LeftOut,
    /// The instrument failed.
    Broken,
}

/// A figure that a workload reports about a variant, beside those that every case has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    /// What it is, with its unit: "bytes per second".
    pub name: String,
    /// Finite, and not negative.
    pub value: f64,
}

impl Quantity {
    /// A named figure.
    pub fn new(name: &str, value: f64) -> Self {
        Self {
            name: name.to_owned(),
            value,
        }
    }
}

/// A figure that a target cannot count is absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heap {
    pub setup_allocations: Option<u64>,
    /// The steady iterations that `allocations` and `bytes` were counted over.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    pub allocations: Option<u64>,
    pub bytes: Option<Bytes>,
    /// The most held at once, from set-up to the last iteration. For a criterion bench, it is the most
    /// that one iteration holds above what was held before it.
    pub peak_bytes: Option<Bytes>,
    /// Still held after the variant was dropped.
    pub leaked_bytes: Option<Bytes>,
    /// All of `allocations` fell in this many of the first iterations.
    #[serde(rename = "allocating_frames")]
    pub allocating_iterations: Option<Iterations>,
    /// Several threads allocated, so the peak depends on how their work overlapped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_threads: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstructionCount {
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    pub operations: u64,
    pub total: u64,
    /// For a criterion bench: the calls to `malloc` that do not come through Rust's global allocator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub c_allocations: Option<u64>,
    /// For a criterion bench: the part of `total` that depends on how its input is aligned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scans: Option<Scans>,
    /// The costliest places, by their own instructions.
    pub functions: Vec<FunctionCost>,
}

/// Calls of library functions, such as `memchr`, that go byte by byte up to an aligned address.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scans {
    pub calls: u64,
    pub instructions: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionCost {
    pub function: String,
    /// The file that the code came from, which tells inlined code apart.
    pub file: String,
    pub instructions: u64,
}

/// What lines can be blamed for. The first four are per iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Instructions,
    Allocations,
    Bytes,
    CAllocations,
    AllocationsWithSetUp,
    BytesHeld,
}

/// The lines behind one cost of one case, the costliest first, or why they were not found.
pub type Sites = anyhow::Result<Vec<Site>>;

/// A line of the user's code, and how much of some metric it causes in an iteration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    /// From the root of the repository.
    pub file: String,
    pub line: u32,
    /// The line itself, by which it is known when an edit has moved it.
    pub text: String,
    pub function: String,
    pub amount: f64,
}

impl Case {
    pub fn new(id: CaseId) -> Self {
        Self {
            id,
            failure: None,
            work: None,
            heap: None,
            instructions: None,
            again: Vec::new(),
            rounds: Vec::new(),
            iteration_times: Vec::new(),
        }
    }

    pub fn fail(&mut self, reason: String) {
        *self = Self {
            failure: Some(reason),
            ..Self::new(self.id.clone())
        };
    }

    /// Why it lacks figures of `instrument`, if there is a reason.
    pub fn gap(&self, instrument: Instrument) -> Option<Gap> {
        let work = self.work.as_ref()?;
        if let Some(gap) = work.gaps.get(&instrument) {
            return Some(gap.clone());
        }
        let is_missing = match instrument {
            Instrument::Time => false,
            Instrument::Allocations => self.heap.is_none(),
            Instrument::Instructions => self.instructions.is_none(),
        };
        let threads = work.threaded.then(|| "other threads work beside it".into());
        let reason = work.uncounted.clone().or(threads).filter(|_| is_missing)?;
        Some(Gap {
            kind: GapKind::OutOfReach,
            reason,
        })
    }

    pub fn set_gap(&mut self, instrument: Instrument, kind: GapKind, reason: impl Into<String>) {
        if let Some(work) = &mut self.work {
            work.gaps.insert(
                instrument,
                Gap {
                    kind,
                    reason: reason.into(),
                },
            );
        }
    }

    /// Whether it runs, and nothing is known to keep `instrument` from measuring it.
    pub fn is_open_to(&self, instrument: Instrument) -> bool {
        self.failure.is_none() && self.gap(instrument).is_none()
    }

    /// The instruments that failed on it, each with the cause.
    pub fn broken_instruments(&self) -> impl Iterator<Item = (Instrument, &str)> {
        let gaps = self.work.iter().flat_map(|work| &work.gaps);
        let broken = gaps.filter(|(_, gap)| gap.kind == GapKind::Broken);
        broken.map(|(instrument, gap)| (*instrument, gap.reason.as_str()))
    }

    /// Whether other programs disturbed more than a quarter of its rounds, repeats and all.
    pub fn was_disturbed(&self) -> bool {
        let disturbed = self.rounds.iter().filter(|timing| timing.is_disturbed);
        4 * disturbed.count() > self.rounds.len()
    }

    pub fn is_threaded(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.threaded)
    }

    pub fn is_unchecked(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.unchecked)
    }

    /// What rivals must agree on.
    pub fn answer(&self) -> Option<(Checksum, u64)> {
        self.work
            .as_ref()
            .and_then(|work| Some((work.checksum?, work.operations)))
    }

    pub fn dropped_share(&self) -> f64 {
        self.work.as_ref().map_or(0.0, |work| work.dropped_share)
    }

    pub fn operations_per_iteration(&self) -> Option<f64> {
        self.work
            .as_ref()
            .map(|work| work.iterations.average(work.operations))
    }

    pub fn quantities(&self) -> &[Quantity] {
        self.work.as_ref().map_or(&[], |work| &work.quantities)
    }

    pub fn quantity(&self, name: &str) -> Option<f64> {
        self.quantities()
            .iter()
            .find(|quantity| quantity.name == name)
            .map(|found| found.value)
    }
}
