//! One measured case: the work that it did, and what each instrument found for it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::analysis::Metric;
use crate::{
    CaseId, Checksum, Heap, ImportedFigures, InstructionCount, Instrument, Iterations, Nanos,
    Timing, UnpairedSamples,
};

/// Everything that was measured of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Which case this is.
    pub id: CaseId,
    /// Why the case failed. A failed case keeps no figures.
    pub failure: Option<String>,
    /// What it did when it was checked. A failed case has none.
    pub work: Option<Work>,
    /// Its allocations, if they were counted.
    pub heap: Option<Heap>,
    /// Its instructions, if they were counted.
    pub instructions: Option<InstructionCount>,
    /// The same case counted in further processes, where it mattered whether its counts vary.
    #[serde(rename = "again", default, skip_serializing_if = "Vec::is_empty")]
    pub recounts: Vec<Case>,
    /// Its timing in each round that it took part in, in the order of the rounds.
    pub rounds: Vec<Timing>,
    /// The nanoseconds of each single iteration. The workload is played from its start several
    /// times for this, and each play has a list.
    #[serde(rename = "frame_times")]
    pub iteration_times: Vec<Vec<u64>>,
    /// Its figures, if another tool measured it. It then has no rounds and no counts of ours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported: Option<ImportedFigures>,
}

/// What a case did when it was first run, to check that it works.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// A digest of the case's answer. A harness that cannot see the answer gives none.
    pub checksum: Option<Checksum>,
    /// How many iterations were checked.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    /// How many of the workload's operations those iterations held.
    pub operations: u64,
    /// The share of its operations that it turned down, in a workload that allows that.
    pub dropped_share: f64,
    /// Other threads worked during it, and what they do cannot be counted.
    pub threaded: bool,
    /// No rival did the same work, so nothing confirms its answer.
    #[serde(default, rename = "unchecked")]
    pub is_unconfirmed: bool,
    /// Why a criterion bench has no counts, in a file from version 0.2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncounted: Option<String>,
    /// Why an instrument gave fewer figures than it usually does.
    #[serde(rename = "gaps", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub missing: BTreeMap<Instrument, WhyMissing>,
    /// For a criterion bench: the time of an iteration that decided how many were counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned_iteration: Option<Nanos>,
    /// The workload's own figures about this case.
    pub quantities: Vec<Quantity>,
    /// For a criterion bench: what it declares that one iteration processes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub throughput: Vec<Throughput>,
}

/// How much one iteration processes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Throughput {
    /// So many bits.
    Bits(u64),
    /// So many bytes.
    Bytes(u64),
    /// So many elements.
    Elements(u64),
}

/// Why a case lacks figures of one instrument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WhyMissing {
    /// The kind of reason, for code to act on.
    pub kind: MissingKind,
    /// The reason in words, for the user.
    pub reason: String,
}

/// The kinds of reason for a [`WhyMissing`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MissingKind {
    /// The instrument cannot see the case's work, as when another thread does it.
    OutOfReach,
    /// The case times itself, and leaves out work that the instrument would count.
    UntimedWork,
    /// The gate chose not to measure it: an override leaves it out, or the case is unchanged.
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

impl Case {
    /// A case that has not been run yet.
    pub fn new(id: CaseId) -> Self {
        Self {
            id,
            failure: None,
            work: None,
            heap: None,
            instructions: None,
            recounts: Vec::new(),
            rounds: Vec::new(),
            iteration_times: Vec::new(),
            imported: None,
        }
    }

    /// Marks the case as failed, and discards its figures.
    pub fn fail(&mut self, reason: String) {
        *self = Self::new(self.id.clone());
        self.failure = Some(reason);
    }

    /// Why it lacks figures of `instrument`, if there is a reason.
    pub fn why_missing(&self, instrument: Instrument) -> Option<WhyMissing> {
        let work = self.work.as_ref()?;
        if let Some(missing) = work.missing.get(&instrument) {
            return Some(missing.clone());
        }
        let lacks_counts = match instrument {
            Instrument::Time => false,
            Instrument::Allocations => self.heap.is_none(),
            Instrument::Instructions => self.instructions.is_none(),
        };
        if !lacks_counts {
            return None;
        }
        let reason = match &work.uncounted {
            Some(reason) => reason.clone(),
            None if work.threaded => "other threads work beside it".into(),
            None => return None,
        };
        Some(WhyMissing {
            kind: MissingKind::OutOfReach,
            reason,
        })
    }

    /// Records why it lacks figures of `instrument`. This does nothing to a case that has failed
    /// or has not been checked.
    pub fn set_why_missing(
        &mut self,
        instrument: Instrument,
        kind: MissingKind,
        reason: impl Into<String>,
    ) {
        if let Some(work) = &mut self.work {
            let reason = reason.into();
            work.missing.insert(instrument, WhyMissing { kind, reason });
        }
    }

    /// Whether it runs, and nothing is known to keep `instrument` from measuring it.
    pub fn can_be_measured_by(&self, instrument: Instrument) -> bool {
        self.failure.is_none() && self.why_missing(instrument).is_none()
    }

    /// The instruments that failed on it, each with the cause.
    pub fn broken_instruments(&self) -> impl Iterator<Item = (Instrument, &str)> {
        let all_missing = self.work.iter().flat_map(|work| &work.missing);
        let broken = all_missing.filter(|(_, missing)| missing.kind == MissingKind::Broken);
        broken.map(|(instrument, missing)| (*instrument, missing.reason.as_str()))
    }

    /// Whether more than a quarter of its rounds stayed disturbed by other programs, even after
    /// they were repeated.
    pub fn was_disturbed(&self) -> bool {
        let disturbed = self.rounds.iter().filter(|timing| timing.is_disturbed);
        4 * disturbed.count() > self.rounds.len()
    }

    /// What another tool reported for `metric`.
    pub fn imported_samples(&self, metric: &Metric) -> Option<&UnpairedSamples> {
        self.imported.as_ref()?.metrics.get(metric.key)
    }

    /// Whether other threads worked during it.
    pub fn is_threaded(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.threaded)
    }

    /// Whether it had no rival to confirm its answer.
    pub fn is_unconfirmed(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.is_unconfirmed)
    }

    /// What rivals must agree on: the checksum, and the number of operations.
    pub fn answer(&self) -> Option<(Checksum, u64)> {
        let work = self.work.as_ref()?;
        Some((work.checksum?, work.operations))
    }

    /// The share of its operations that it turned down, from 0 to 1.
    pub fn dropped_share(&self) -> f64 {
        self.work.as_ref().map_or(0.0, |work| work.dropped_share)
    }

    /// The average number of operations in a checked iteration.
    pub fn operations_per_iteration(&self) -> Option<f64> {
        // No other tool says how many operations an iteration has.
        let work = self.work.as_ref().filter(|_| self.imported.is_none())?;
        Some(work.iterations.average(work.operations))
    }

    /// The workload's own figures about this case.
    pub fn quantities(&self) -> &[Quantity] {
        self.work.as_ref().map_or(&[], |work| &work.quantities)
    }

    /// The value of the workload's own figure with this name.
    pub fn quantity(&self, name: &str) -> Option<f64> {
        let found = self
            .quantities()
            .iter()
            .find(|quantity| quantity.name == name)?;
        Some(found.value)
    }
}
