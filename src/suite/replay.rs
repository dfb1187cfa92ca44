//! The `replay` family.

use std::marker::PhantomData;

use patternbench_results::game::{Claim, Compared, Contrast, Rule};
use patternbench_results::{Checksum, Quantity, Seed, Size, SizeRule};

use super::script::{bits, point, rng};
use super::variant::described;
use super::{Family, Simulation, Workload};
use crate::patterns::replay::{
    CommandLog, FRAMES_PER_SECOND, Order, Replay, Snapshots, Unit, simulate,
};

/// The length of the battle, after which it starts again.
const SECONDS: u32 = 10;
const BYTES_PER_SECOND: &str = "bytes per second";

fn workload(name: &str, question: &str, is_playback: bool) -> Workload<Script> {
    Workload::new(name, question, move |size, seed| {
        Script::new(size, seed, is_playback)
    })
    .units("units", "unit update")
    .sizes([12, 120, 1200])
    // Ten seconds of snapshots take 4.8 kB a unit.
    .allowed(SizeRule::UpTo(Size(50_000)))
    .parameter("orders per unit per second", 1)
    .cycle(FRAMES_PER_SECOND.into())
    .warm_up((SECONDS * FRAMES_PER_SECOND).into())
    .variant::<Deck<Snapshots>>(described!("snapshot", "replay/snapshot.rs").taught())
    .variant::<Deck<CommandLog>>(described!("command-log", "replay/command_log.rs").taught())
}

pub fn family() -> Family {
    let record = workload("record", "What does it cost to play a battle and record it?", false)
        .why("Snapshots take 16 bytes for each unit in each of 30 frames a second. `command-log` takes 14 for each order, here one per unit per second. So the two break even at about 34 orders per unit per second.");
    let playback = workload("playback", "And to play it back?", true)
        .why("Snapshots are only copied out. `command-log` has to run the battle again. This battle is one addition per unit; a real one costs far more.");
    let tests = vec![Contrast::new(
        "record",
        "snapshot",
        Compared::Quantity(BYTES_PER_SECOND.into()),
        "command-log",
    )];
    Family::new("replay", "A battle is recorded as bytes and played back to the same state. Should the tape hold states or orders?")
        .workload(record)
        .workload(playback)
        .claim(Claim::new("A command log is far smaller than snapshots.", Rule::Exceeds { by: 10.0, tests, asides: Vec::new() }))
}

struct Script {
    is_playback: bool,
    units: usize,
    /// The orders of each frame.
    frames: Vec<Vec<Order>>,
}

impl Script {
    fn new(size: Size, seed: Seed, is_playback: bool) -> Self {
        let (mut rng, mut frames) = (
            rng(seed),
            vec![Vec::new(); (SECONDS * FRAMES_PER_SECOND) as usize],
        );
        for second in frames.chunks_mut(FRAMES_PER_SECOND as usize) {
            for unit in 0..size.0 as u16 {
                second[rng.u32(..FRAMES_PER_SECOND) as usize].push(Order {
                    unit,
                    velocity: point(&mut rng, 1.0),
                });
            }
        }
        Self {
            is_playback,
            units: size.get(),
            frames,
        }
    }
}

/// Records a battle over and over, or plays one back over and over.
struct Deck<R> {
    tape: Vec<u8>,
    /// How many bytes have been played back.
    played: usize,
    units: Vec<Unit>,
    /// Frames since the battle last started.
    frame: usize,
    updates: u64,
    replay: PhantomData<R>,
}

impl<R: Replay> Deck<R> {
    fn restart(&mut self) {
        self.units.fill(Unit::default());
        (self.frame, self.played) = (0, 0);
    }

    fn record_frame(&mut self, script: &Script) {
        let orders = &script.frames[self.frame];
        simulate(&mut self.units, orders.iter().copied());
        R::record(&mut self.tape, self.frame as u32, orders, &self.units);
        self.frame += 1;
    }

    fn play_frame(&mut self) {
        let mut rest = &self.tape[self.played..];
        R::play(&mut rest, self.frame as u32, &mut self.units);
        self.played = self.tape.len() - rest.len();
        self.frame += 1;
    }

    fn digest(&self) -> Checksum {
        Checksum::of(
            self.units
                .iter()
                .flat_map(|unit| [bits(unit.position), bits(unit.velocity)]),
        )
    }
}

impl<R: Replay + 'static> Simulation for Deck<R> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let units = vec![Unit::default(); script.units];
        let mut deck = Self {
            tape: Vec::new(),
            played: 0,
            units,
            frame: 0,
            updates: 0,
            replay: PhantomData,
        };
        script.frames.iter().for_each(|_| deck.record_frame(script));
        deck
    }

    fn frame(&mut self, script: &Script) {
        if self.frame == script.frames.len() {
            self.restart();
            if !script.is_playback {
                self.tape.clear();
            }
        }
        if script.is_playback {
            self.play_frame()
        } else {
            self.record_frame(script)
        }
        self.updates += self.units.len() as u64;
    }

    fn operations(&self) -> u64 {
        self.updates
    }

    fn quantities(&self, script: &Script) -> Vec<Quantity> {
        let frames = if script.is_playback {
            script.frames.len()
        } else {
            self.frame
        };
        vec![Quantity::new(
            BYTES_PER_SECOND,
            self.tape.len() as f64 * f64::from(FRAMES_PER_SECOND) / frames as f64,
        )]
    }

    /// The units as they are, and as the tape brings them back.
    fn checksum(&mut self, _: &Script) -> Checksum {
        let (live, frames) = (self.digest(), self.frame);
        self.restart();
        (0..frames).for_each(|_| self.play_frame());
        live.and(self.digest())
    }
}
