//! What one round of timing found for one case.

use serde::{Deserialize, Serialize};

use crate::{Iterations, Round};

/// The samples of one case in one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// Which round this is.
    pub round: Round,
    /// The iterations in each sample. They always make up whole cycles of the workload.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    /// The nanoseconds that each sample took. In a runtime with a garbage collector there is one
    /// sample, which is long and has the pauses in it.
    pub nanos: Vec<u64>,
    /// The garbage collections in these iterations, in a runtime that has a collector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pauses: Option<Vec<Pause>>,
    /// In such a runtime: short samples with no collection, taken in turns with the rivals'.
    /// [`times_per_iteration`](crate::analysis::times_per_iteration) combines them with the long sample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub between_collections: Option<Samples>,
    /// Other programs disturbed most samples. The samples are kept, less the time that they spent
    /// off the CPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disturbed: bool,
}

/// Samples that each time the same number of iterations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    /// The iterations in each sample.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    /// The nanoseconds that each sample took.
    pub nanos: Vec<u64>,
}

/// One run of the garbage collector.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    /// The iteration in which it ran.
    #[serde(rename = "frame")]
    pub iteration: u64,
    /// How long it took.
    pub nanos: u64,
}

impl Timing {
    /// The nanoseconds that the collector's pauses took in all.
    pub fn paused_nanos(&self) -> u64 {
        let pauses = self.pauses.as_deref().unwrap_or_default();
        pauses
            .iter()
            .map(|pause| pause.nanos)
            .fold(0, u64::saturating_add)
    }
}
