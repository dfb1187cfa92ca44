//! Plays a simulation for any instrument.
//!
//! Instruments cover whole *cycles*. A cycle is the shortest run of frames that is typical of a
//! workload. A *stretch* is a run of frames that is measured without a break: all the cycles asked
//! for, or each cycle alone if the workload restarts between them.
//!
//! Other crates find `runner::counted_frames` and `Playing::frames` by name in callgrind's output.

use std::any::Any;
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use patternbench_games::Frames;
use patternbench_results::{Checksum, Quantity, Size};

use super::{Simulation, heap};

/// The frames that a checksum and a heap count cover: enough to meet a rare allocation.
const CHECKED_FRAMES: u64 = 300;

/// A workload's script, whatever its type. Rivals share one.
pub type AnyScript = Rc<dyn Any>;

/// One case, set up and ready to play.
pub struct Runner {
    playing: Box<dyn Playing>,
    plan: CyclePlan,
    size: Size,
}

/// How a workload is divided into cycles.
#[derive(Clone, Copy)]
pub(super) struct CyclePlan {
    /// The length of one cycle.
    pub cycle: Frames,
    /// Played before measuring, and rounded up to whole cycles.
    pub warm_up: Frames,
    /// The simulation is rewound before each cycle.
    pub restarts: bool,
}

impl CyclePlan {
    /// The cycles that a checksum and a heap count cover.
    pub fn checked_cycles(self) -> u64 {
        self.cycles_covering(CHECKED_FRAMES)
    }

    fn cycles_covering(self, frames: u64) -> u64 {
        // Cycles that start over are all alike, so one is enough.
        if self.restarts {
            1
        } else {
            frames.div_ceil(self.cycle.0)
        }
    }
}

/// What the game observed, from set-up to the last frame.
pub struct Observed {
    pub checksum: Checksum,
    pub dropped_share: f64,
    pub quantities: Vec<Quantity>,
}

/// A [`SimulationWithScript`] of any type.
trait Playing {
    fn frames(&mut self, count: u64);
    fn rewind(&mut self);
    fn operations(&self) -> u64;
    fn has_run_dry(&self) -> bool;
    fn finish(&mut self) -> Observed;
}

struct SimulationWithScript<R: Simulation> {
    simulation: R,
    script: Rc<R::Script>,
}

impl<R: Simulation> Playing for SimulationWithScript<R> {
    fn frames(&mut self, count: u64) {
        for _ in 0..count {
            // A game does other things between frames, so the compiler must not merge them.
            black_box(&mut self.simulation).frame(&self.script);
        }
    }

    fn rewind(&mut self) {
        self.simulation.rewind();
    }

    fn operations(&self) -> u64 {
        self.simulation.operations()
    }

    fn has_run_dry(&self) -> bool {
        self.simulation.has_run_dry(&self.script)
    }

    fn finish(&mut self) -> Observed {
        let quantities = self.simulation.quantities(&self.script);
        let dropped_share = self.simulation.dropped_share(&self.script);
        // The checksum comes last, because taking it may change the simulation.
        let checksum = self.simulation.checksum(&self.script);
        Observed {
            checksum,
            dropped_share,
            quantities,
        }
    }
}

impl Runner {
    pub(super) fn set_up<R: Simulation>(script: AnyScript, plan: CyclePlan, size: Size) -> Self {
        let script: Rc<R::Script> = script
            .downcast()
            .expect("a workload takes only variants of its own script");
        let simulation = R::set_up(&script);
        let playing = Box::new(SimulationWithScript { simulation, script });
        Self {
            playing,
            plan,
            size,
        }
    }

    /// Brings it to its steady state.
    pub fn warm_up(&mut self) {
        let cycles = self.plan.warm_up.0.div_ceil(self.plan.cycle.0);
        self.for_each_stretch(cycles, |playing, frames| playing.frames(frames));
    }

    pub fn warmed_up(mut self) -> Self {
        self.warm_up();
        self
    }

    /// The cycles that a checksum and a heap count cover.
    pub fn checked_cycles(&self) -> u64 {
        self.plan.checked_cycles()
    }

    /// The cycles that callgrind covers. It is slow, so large sizes get fewer.
    pub fn counted_cycles(&self) -> u64 {
        let frames = (30_000 / self.size.0).clamp(10, 300);
        self.plan.cycles_covering(frames)
    }

    pub fn frames_in(&self, cycles: u64) -> Frames {
        Frames(cycles * self.plan.cycle.0)
    }

    /// Plays `cycles`. Each stretch is handed to `measure`, which must call it once.
    pub fn play(&mut self, cycles: u64, mut measure: impl FnMut(&mut dyn FnMut())) {
        self.for_each_stretch(cycles, |playing, frames| {
            measure(&mut || counted_frames(playing, frames));
        });
    }

    /// Plays `cycles` and says how long they took.
    pub fn time(&mut self, cycles: u64) -> Duration {
        let mut total = Duration::ZERO;
        self.play(cycles, |play_stretch| {
            let start = Instant::now();
            play_stretch();
            total += start.elapsed();
        });
        total
    }

    /// Plays the next frame alone, and says how long it took.
    pub fn time_frame(&mut self) -> Duration {
        let start = Instant::now();
        counted_frames(&mut *self.playing, 1);
        start.elapsed()
    }

    pub fn operations(&self) -> u64 {
        self.playing.operations()
    }

    /// Whether the variant has turned work down in a workload that allows none.
    pub fn has_run_dry(&self) -> bool {
        self.playing.has_run_dry()
    }

    /// Takes the answer. No frame may be played afterwards.
    pub fn finish(&mut self) -> Observed {
        self.playing.finish()
    }

    /// The size of the one box that the runner keeps the simulation in.
    pub fn box_bytes(&self) -> u64 {
        size_of_val(&*self.playing) as u64
    }

    /// Divides `cycles` into stretches, and gives `play` the number of frames in each.
    fn for_each_stretch(&mut self, cycles: u64, mut play: impl FnMut(&mut dyn Playing, u64)) {
        if self.plan.restarts {
            for _ in 0..cycles {
                self.playing.rewind();
                heap::finish_deferred_frees();
                play(&mut *self.playing, self.plan.cycle.0);
            }
        } else {
            play(&mut *self.playing, cycles * self.plan.cycle.0);
        }
    }
}

/// Every measured frame of every instrument passes through here, so all measure the same code.
#[inline(never)]
fn counted_frames(playing: &mut dyn Playing, frames: u64) {
    playing.frames(frames);
    // Prevents a tail call, which would leave this function before the work is done.
    black_box(());
}
