//! The `replay` family: a battle is recorded as bytes, and played back from them.

use std::marker::PhantomData;

use patternbench_results::game::{Claim, Compared, Contrast, Rule};
use patternbench_results::{Checksum, Quantity, Seed, Size, SizeRule};

use super::script::{bits, random_point, seeded_rng};
use super::variant::builtin_variant;
use super::{Family, Simulation, Workload};
use crate::patterns::replay::{
    CommandLog, FRAMES_PER_SECOND, Order, Replay, Snapshots, Unit, simulate,
};

const ABOUT: &str = "A battle is recorded as bytes and played back to the same state. Should the \
                     tape hold states or orders?";
/// The battle lasts ten seconds, and then starts again.
const BATTLE_FRAMES: u32 = 10 * FRAMES_PER_SECOND;
/// The name of the quantity that says how fast a recording grows.
const BYTES_PER_SECOND: &str = "bytes per second";

pub fn family() -> Family {
    let growth = Compared::Quantity(BYTES_PER_SECOND.into());
    let far_smaller = Rule::Exceeds {
        by: 10.0,
        tests: vec![Contrast::new("record", "snapshot", growth, "command-log")],
        asides: Vec::new(),
    };
    Family::new("replay", ABOUT)
        .workload(record())
        .workload(playback())
        .claim(Claim::new(
            "A command log is far smaller than snapshots.",
            far_smaller,
        ))
}

fn record() -> Workload<Script> {
    let question = "What does it cost to play a battle and record it?";
    workload("record", question, Mode::Record).why(
        "Snapshots take 16 bytes for each unit in each of 30 frames a second. `command-log` takes \
         14 for each order, here one per unit per second. So the two break even at about 34 \
         orders per unit per second.",
    )
}

fn playback() -> Workload<Script> {
    workload("playback", "And to play it back?", Mode::Playback).why(
        "Snapshots are only copied out. `command-log` has to run the battle again. This battle is \
         one addition per unit; a real one costs far more.",
    )
}

/// What the family's workloads share, with its list of variants.
fn workload(name: &str, question: &str, mode: Mode) -> Workload<Script> {
    Workload::new(name, question, move |size, seed| {
        Script::new(size, seed, mode)
    })
    .units("units", "unit update")
    .sizes([12, 120, 1200])
    // Ten seconds of snapshots take 4.8 kB a unit.
    .allowed_sizes(SizeRule::UpTo(Size(50_000)))
    .parameter("orders per unit per second", 1)
    .cycle(FRAMES_PER_SECOND.into())
    .warm_up(BATTLE_FRAMES.into())
    .variant::<Recorder<Snapshots>>(builtin_variant!("snapshot", "replay/snapshot.rs").taught())
    .variant::<Recorder<CommandLog>>(
        builtin_variant!("command-log", "replay/command_log.rs").taught(),
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Record,
    Playback,
}

struct Script {
    mode: Mode,
    units: usize,
    orders_by_frame: Vec<Vec<Order>>,
}

impl Script {
    /// Gives each unit one order a second, in a random frame of that second.
    fn new(size: Size, seed: Seed, mode: Mode) -> Self {
        let mut rng = seeded_rng(seed);
        let mut orders_by_frame = vec![Vec::new(); BATTLE_FRAMES as usize];
        for second in orders_by_frame.chunks_mut(FRAMES_PER_SECOND as usize) {
            for unit in 0..size.0 as u16 {
                let frame = rng.u32(..FRAMES_PER_SECOND) as usize;
                let velocity = random_point(&mut rng, 1.0);
                second[frame].push(Order { unit, velocity });
            }
        }
        Self {
            mode,
            units: size.get(),
            orders_by_frame,
        }
    }
}

/// Records a battle over and over, or plays one back over and over.
struct Recorder<R> {
    recording: Vec<u8>,
    /// How much of the recording has been played back.
    played_bytes: usize,
    units: Vec<Unit>,
    /// Frames since the battle last started.
    frame: usize,
    updates: u64,
    replay: PhantomData<R>,
}

impl<R: Replay> Recorder<R> {
    fn restart(&mut self) {
        self.units.fill(Unit::default());
        self.frame = 0;
        self.played_bytes = 0;
    }

    fn record_frame(&mut self, script: &Script) {
        let orders = &script.orders_by_frame[self.frame];
        simulate(&mut self.units, orders.iter().copied());
        R::record(&mut self.recording, self.frame as u32, orders, &self.units);
        self.frame += 1;
    }

    fn play_frame(&mut self) {
        let mut rest = &self.recording[self.played_bytes..];
        R::play(&mut rest, self.frame as u32, &mut self.units);
        self.played_bytes = self.recording.len() - rest.len();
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

impl<R: Replay + 'static> Simulation for Recorder<R> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let mut recorder = Self {
            recording: Vec::new(),
            played_bytes: 0,
            units: vec![Unit::default(); script.units],
            frame: 0,
            updates: 0,
            replay: PhantomData,
        };
        for _ in 0..script.orders_by_frame.len() {
            recorder.record_frame(script);
        }
        recorder
    }

    fn frame(&mut self, script: &Script) {
        if self.frame == script.orders_by_frame.len() {
            self.restart();
            if script.mode == Mode::Record {
                self.recording.clear();
            }
        }
        match script.mode {
            Mode::Playback => self.play_frame(),
            Mode::Record => self.record_frame(script),
        }
        self.updates += self.units.len() as u64;
    }

    fn operations(&self) -> u64 {
        self.updates
    }

    fn quantities(&self, script: &Script) -> Vec<Quantity> {
        let recorded_frames = match script.mode {
            Mode::Playback => script.orders_by_frame.len(),
            Mode::Record => self.frame,
        };
        let bytes = self.recording.len() as f64;
        let bytes_per_second = bytes * f64::from(FRAMES_PER_SECOND) / recorded_frames as f64;
        vec![Quantity::new(BYTES_PER_SECOND, bytes_per_second)]
    }

    /// Covers the units as they are, and as the recording brings them back.
    fn checksum(&mut self, _: &Script) -> Checksum {
        let before_playback = self.digest();
        let frames = self.frame;
        self.restart();
        for _ in 0..frames {
            self.play_frame();
        }
        before_playback.and(self.digest())
    }
}
