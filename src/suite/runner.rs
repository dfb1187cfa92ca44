//! Plays a simulation in whole cycles, for any instrument.

use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Simulation, heap};
use crate::results::{Checksum, Frames, Quantity, Size};

/// What callgrind is told to count: `counted_frames`, and all that it calls.
pub const COUNTED_FUNCTION: &str = "*runner::counted_frames*";

/// How callgrind's name for [`Playing::frames`] ends.
pub const FRAME_LOOP: &str = "Playing>::frames";

/// A simulation, whatever its type.
pub(super) trait Playing {
    fn frames(&mut self, count: u64);
    fn rewind(&mut self);
    fn operations(&self) -> u64;
    fn finish(&mut self) -> Outcome;
}

/// What the game observed, from set-up to the last frame.
pub struct Outcome {
    pub checksum: Checksum,
    pub dropped_share: f64,
    pub quantities: Vec<Quantity>,
}

pub(super) fn play<R: Simulation>(script: Rc<R::Script>) -> Box<dyn Playing> {
    Box::new(Player { simulation: R::set_up(&script), script })
}

struct Player<R: Simulation> {
    simulation: R,
    script: Rc<R::Script>,
}

impl<R: Simulation> Playing for Player<R> {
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

    fn finish(&mut self) -> Outcome {
        let quantities = self.simulation.quantities(&self.script);
        let dropped_share = self.simulation.dropped_share(&self.script);
        Outcome { checksum: self.simulation.checksum(&self.script), dropped_share, quantities }
    }
}

/// How a workload is divided into cycles, at one size.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub size: Size,
    pub cycle: Frames,
    pub warm_up: Frames,
    pub restarts: bool,
}

type SetUp<'a> = Box<dyn Fn(&str) -> Option<Box<dyn Playing>> + 'a>;

/// A comparison whose script is ready.
pub struct Stage<'a> {
    pace: Pace,
    set_up: SetUp<'a>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(pace: Pace, set_up: impl Fn(&str) -> Option<Box<dyn Playing>> + 'a) -> Self {
        Self { pace, set_up: Box::new(set_up) }
    }

    /// Builds a variant, not yet warmed up.
    pub fn set_up(&self, variant: &str) -> Result<Runner> {
        let playing = (self.set_up)(variant);
        let playing = playing.with_context(|| format!("there is no variant `{variant}` here"))?;
        Ok(Runner { playing, pace: self.pace })
    }

    /// Builds a variant and brings it to its steady state.
    pub fn warmed_up(&self, variant: &str) -> Result<Runner> {
        let mut runner = self.set_up(variant)?;
        runner.warm_up();
        Ok(runner)
    }
}

/// One case, set up.
pub struct Runner {
    playing: Box<dyn Playing>,
    pace: Pace,
}

impl Runner {
    pub fn warm_up(&mut self) {
        let cycles = self.pace.warm_up.0.div_ceil(self.pace.cycle.0);
        self.stretches(cycles, |playing, frames| playing.frames(frames));
    }

    /// The cycles that a checksum and a heap count cover: enough to meet a rare allocation.
    pub fn checked_cycles(&self) -> u64 {
        self.cycles_covering(300)
    }

    /// The cycles that callgrind covers. It is slow, so large sizes get fewer.
    pub fn counted_cycles(&self) -> u64 {
        self.cycles_covering((30_000 / self.pace.size.0).clamp(10, 300))
    }

    pub fn frames_in(&self, cycles: u64) -> Frames {
        Frames(cycles * self.pace.cycle.0)
    }

    /// Plays `cycles`, handing each stretch that is on the clock to `meter` to be run.
    pub fn play(&mut self, cycles: u64, mut meter: impl FnMut(&mut dyn FnMut())) {
        self.stretches(cycles, |playing, frames| meter(&mut || counted_frames(playing, frames)));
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

    pub fn finish(&mut self) -> Outcome {
        self.playing.finish()
    }

    /// The size of the one box that the harness keeps the simulation in.
    pub fn own_bytes(&self) -> u64 {
        size_of_val(&*self.playing) as u64
    }

    fn cycles_covering(&self, frames: u64) -> u64 {
        // Cycles that start over are all alike.
        if self.pace.restarts { 1 } else { frames.div_ceil(self.pace.cycle.0) }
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
