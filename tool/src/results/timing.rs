//! What one round of timing found for one case.

use serde::{Deserialize, Serialize};

use super::{Frames, Round};

/// Short samples are used only if they come within this factor of a whole cycle of the collector.
const MOST_DISAGREEMENT: f64 = 1.1;

/// One round's samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub round: Round,
    /// The frames in each sample: always whole cycles.
    pub frames: Frames,
    /// In a runtime with a garbage collector there is one sample, which is long and has the pauses in it.
    pub nanos: Vec<u64>,
    /// The garbage collections in these frames, in a runtime that has a collector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pauses: Option<Vec<Pause>>,
    /// In such a runtime: short samples with no collection, taken in turns with the rivals'.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub between_collections: Option<Samples>,
    /// Other programs disturbed most samples. They are kept, less the time that they spent off the CPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disturbed: bool,
}

/// Samples of so many frames each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    pub frames: Frames,
    pub nanos: Vec<u64>,
}

/// A frame in which the collector ran.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub frame: u64,
    pub nanos: u64,
}

impl Timing {
    /// The nanoseconds that the collector's pauses took in all.
    pub fn paused(&self) -> u64 {
        self.pauses.iter().flatten().fold(0, |sum, pause| sum.saturating_add(pause.nanos))
    }

    /// Each sample's nanoseconds per frame.
    pub fn per_frame(&self) -> Vec<f64> {
        self.per_frame_from_short_samples()
            .unwrap_or_else(|| self.nanos.iter().map(|&nanos| self.frames.average(nanos)).collect())
    }

    /// The samples between collections, each with the collector's share that the long sample found.
    ///
    /// Code that allocates heavily can run at other speeds as the heap fills, and the short samples
    /// see only the start of that. So there are none if they disagree with a long sample that ran
    /// from one collection to another.
    fn per_frame_from_short_samples(&self) -> Option<Vec<f64>> {
        let short = self.between_collections.as_ref()?;
        let whole = self.nanos[0];
        let with_pauses = whole as f64 / (whole - self.paused()).max(1) as f64;
        let mut times: Vec<f64> =
            short.nanos.iter().map(|&nanos| short.frames.average(nanos) * with_pauses).collect();
        times.sort_by(f64::total_cmp);
        let over_the_total = times[times.len() / 2] / self.frames.average(whole);
        let agrees = (1.0 / MOST_DISAGREEMENT..=MOST_DISAGREEMENT).contains(&over_the_total);
        (agrees || self.paused() == 0).then_some(times)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The long sample takes 100 ns a frame, a fifth of which is one pause.
    fn with_short_samples(nanos: Vec<u64>) -> Timing {
        Timing {
            round: Round(0),
            frames: Frames(10),
            nanos: vec![1000],
            pauses: Some(vec![Pause { frame: 9, nanos: 200 }]),
            between_collections: Some(Samples { frames: Frames(2), nanos }),
            is_disturbed: false,
        }
    }

    #[test]
    fn a_short_sample_gets_the_collectors_share() {
        assert_eq!(with_short_samples(vec![152, 168]).per_frame(), [95.0, 105.0]);
    }

    #[test]
    fn short_samples_that_disagree_with_a_whole_cycle_of_the_collector_are_not_used() {
        assert_eq!(with_short_samples(vec![100, 104]).per_frame(), [100.0]);
        assert_eq!(with_short_samples(vec![220, 224]).per_frame(), [100.0]);
    }
}
