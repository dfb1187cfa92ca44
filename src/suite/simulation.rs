//! [`Simulation`]: the trait through which every variant is measured.

use patternbench_results::{Checksum, Quantity};

/// One variant being played through a workload's script.
///
/// Only [`frame`](Self::frame) is measured. Given the same script, it must do the same on every
/// run, and it must be able to go on for ever: wrap around at the end of the script.
pub trait Simulation: 'static {
    /// The inputs, generated once from a size and a seed and shared by all rivals.
    type Script: 'static;

    /// Builds the variant.
    fn set_up(script: &Self::Script) -> Self;

    /// Plays one frame.
    fn frame(&mut self, script: &Self::Script);

    /// How many operations (shots, transitions, deliveries) have been done so far.
    fn operations(&self) -> u64;

    /// Digests everything that the game has observed. It is called once, after the last frame.
    fn checksum(&mut self, script: &Self::Script) -> Checksum;

    /// Figures of the workload's own, for the report. It is called just before `checksum`.
    fn quantities(&self, _script: &Self::Script) -> Vec<Quantity> {
        Vec::new()
    }

    /// How many of the operations were turned down for lack of room, where the workload allows
    /// that. Such a variant did less work, so it is reported and never ranked against the rest.
    fn dropped(&self, _script: &Self::Script) -> u64 {
        0
    }

    /// The share of the operations that is turned down in long play. Give this in place of
    /// [`dropped`](Self::dropped) if the frames played so far are not typical. It is called just
    /// before `checksum`.
    fn dropped_share(&self, script: &Self::Script) -> f64 {
        self.dropped(script) as f64 / self.operations().max(1) as f64
    }

    /// Whether it has turned work down in a workload that allows none. It is asked after timing,
    /// which plays many more frames than the checksum covers.
    fn has_run_dry(&self, _script: &Self::Script) -> bool {
        false
    }

    /// Goes back to the start, off the clock. It is called before each cycle of a workload that
    /// [restarts](crate::Workload::restarts).
    fn rewind(&mut self) {}
}
