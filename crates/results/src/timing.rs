//! What one round of timing found for one case.

use serde::{Deserialize, Serialize};

use crate::{Iterations, Round};

/// One round's samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub round: Round,
    /// The iterations in each sample: always whole cycles.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    /// In a runtime with a garbage collector there is one sample, which is long and has the pauses in it.
    pub nanos: Vec<u64>,
    /// The garbage collections in these iterations, in a runtime that has a collector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pauses: Option<Vec<Pause>>,
    /// In such a runtime: short samples with no collection, taken in turns with the rivals'.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub between_collections: Option<Samples>,
    /// Other programs disturbed most samples. They are kept, less the time that they spent off the CPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disturbed: bool,
}

/// Samples of so many iterations each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    pub nanos: Vec<u64>,
}

/// An iteration in which the collector ran.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    #[serde(rename = "frame")]
    pub iteration: u64,
    pub nanos: u64,
}

impl Timing {
    /// The nanoseconds that the collector's pauses took in all.
    pub fn paused(&self) -> u64 {
        self.pauses
            .iter()
            .flatten()
            .fold(0, |sum, pause| sum.saturating_add(pause.nanos))
    }
}
