//! Plays a simulation in whole cycles, for any instrument.

use std::any::Any;
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use patternbench_games::Frames;
use patternbench_results::{Checksum, Quantity, Size};

use super::{Simulation, heap};

/// A workload's script, whatever its type. Rivals share one.
pub type AnyScript = Rc<dyn Any>;

/// One case, set up.
pub struct Runner {
    playing: Box<dyn Playing>,
    pace: Pace,
    size: Size,
}

/// How a workload is divided into cycles.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub cycle: Frames,
    pub warm_up: Frames,
    pub restarts: bool,
}

impl Pace {
    /// The cycles that a checksum and a heap count cover: enough to meet a rare allocation.
    pub fn checked_cycles(self) -> u64 {
        self.cycles_covering(300)
    }

    fn cycles_covering(self, frames: u64) -> u64 {
        // Cycles that start over are all alike.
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

/// Hides the type of a simulation and its script.
trait Playing {
    fn frames(&mut self, count: u64);
    fn rewind(&mut self);
    fn operations(&self) -> u64;
    fn has_run_dry(&self) -> bool;
    fn finish(&mut self) -> Observed;
}

impl<R: Simulation> Playing for (R, Rc<R::Script>) {
    fn frames(&mut self, count: u64) {
        for _ in 0..count {
            // A game does other things between frames, so the compiler must not merge them.
            black_box(&mut self.0).frame(&self.1);
        }
    }

    fn rewind(&mut self) {
        self.0.rewind();
    }

    fn operations(&self) -> u64 {
        self.0.operations()
    }

    fn has_run_dry(&self) -> bool {
        self.0.has_run_dry(&self.1)
    }

    fn finish(&mut self) -> Observed {
        let (simulation, script) = self;
        let (quantities, dropped_share) = (
            simulation.quantities(script),
            simulation.dropped_share(script),
        );
        Observed {
            checksum: simulation.checksum(script),
            dropped_share,
            quantities,
        }
    }
}

impl Runner {
    pub(super) fn set_up<R: Simulation>(script: AnyScript, pace: Pace, size: Size) -> Self {
        let script: Rc<R::Script> = script
            .downcast()
            .expect("a workload takes only variants of its own script");
        Self {
            playing: Box::new((R::set_up(&script), script)),
            pace,
            size,
        }
    }

    /// Brings it to its steady state.
    pub fn warmed_up(mut self) -> Self {
        self.warm_up();
        self
    }

    pub fn warm_up(&mut self) {
        let cycles = self.pace.warm_up.0.div_ceil(self.pace.cycle.0);
        self.stretches(cycles, |playing, frames| playing.frames(frames));
    }

    pub fn checked_cycles(&self) -> u64 {
        self.pace.checked_cycles()
    }

    /// The cycles that callgrind covers. It is slow, so large sizes get fewer.
    pub fn counted_cycles(&self) -> u64 {
        self.pace
            .cycles_covering((30_000 / self.size.0).clamp(10, 300))
    }

    pub fn has_run_dry(&self) -> bool {
        self.playing.has_run_dry()
    }

    pub fn frames_in(&self, cycles: u64) -> Frames {
        Frames(cycles * self.pace.cycle.0)
    }

    /// Plays `cycles`, handing each stretch that is on the clock to `meter` to be run.
    pub fn play(&mut self, cycles: u64, mut meter: impl FnMut(&mut dyn FnMut())) {
        self.stretches(cycles, |playing, frames| {
            meter(&mut || counted_frames(playing, frames))
        });
    }

    /// Plays `cycles` and says how long they took.
    pub fn time(&mut self, cycles: u64) -> Duration {
        let mut total = Duration::ZERO;
        self.play(cycles, |stretch| {
            let start = Instant::now();
            stretch();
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

    pub fn finish(&mut self) -> Observed {
        self.playing.finish()
    }

    /// The size of the one box that the harness keeps the simulation in.
    pub fn own_bytes(&self) -> u64 {
        size_of_val(&*self.playing) as u64
    }

    fn stretches(&mut self, cycles: u64, mut run: impl FnMut(&mut dyn Playing, u64)) {
        if self.pace.restarts {
            for _ in 0..cycles {
                self.playing.rewind();
                heap::finish_frees();
                run(&mut *self.playing, self.pace.cycle.0);
            }
        } else {
            run(&mut *self.playing, cycles * self.pace.cycle.0);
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
