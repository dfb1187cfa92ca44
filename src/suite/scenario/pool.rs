//! Turns a scenario's `[pool]` table into a workload. Its size is the number of guns.

use anyhow::Result;
use patternbench_games::scenario::{PoolTable, Spanned, Value};
use patternbench_results::{Seed, Size, SizeRule};

use super::FRAMES_PER_SECOND;
use super::file::ScenarioFile;
use crate::suite::Workload;
use crate::suite::pool::{Object, Pools, ScenarioGun, Script};

/// The limit on a bullet's life, and on the length of a cycle.
const LONGEST_SECONDS: f64 = 120.0;
/// What the objects of one pool may take. Every rival is in memory at once while they are timed.
const MOST_BYTES: f64 = 500e6;

/// How one gun fires.
#[derive(Clone, Copy)]
struct Firing {
    /// The steady fire, apart from bursts.
    shots_per_frame: f64,
    life: Lifetime,
    cycle: Cycle,
}

/// How many frames a bullet lives.
#[derive(Clone, Copy)]
struct Lifetime {
    shortest: u32,
    longest: u32,
}

/// The run of frames that the firing repeats.
#[derive(Clone, Copy)]
struct Cycle {
    frames: u32,
    /// Fired in its first frame. It is 0 for a gun without bursts.
    burst_shots: u32,
}

pub fn workload(
    file: &ScenarioFile,
    name: &str,
    spanned_table: &Spanned<PoolTable>,
    pools: &Pools,
) -> Result<Workload<Script>> {
    let table = spanned_table.get_ref();
    let firing = read_firing(file, table)?;
    let object = read_object(file, table)?;
    if firing.most_live() == 0.0 {
        let remedy = "raise shots_per_second, or add bursts";
        return Err(file.error_with_remedy(spanned_table, "this gun never fires", remedy));
    }

    let most_objects = (MOST_BYTES / object.bytes() as f64)
        .min(SizeRule::LARGEST.0 as f64)
        .floor();
    let capacity = match &table.capacity {
        Some(given) => Some(file.number_in(given, "capacity", 1.0..=most_objects)?),
        None => None,
    };
    let most_guns = ((most_objects / firing.most_live()) as u64).min(SizeRule::LARGEST.0);
    if most_guns == 0 {
        let cause = format!(
            "one gun would have more than {most_objects} of these objects in flight, which is the \
             limit"
        );
        return Err(file.error(spanned_table, &cause));
    }
    let guns = match &table.guns {
        Some(given) => file.sizes(given, most_guns)?,
        None => vec![1],
    };

    let workload = firing_workload(name, firing, capacity)
        .sizes(guns)
        .allowed_sizes(SizeRule::UpTo(Size(most_guns)))
        .holding(object)
        .variants(pools.every(object));
    file.choose_variants(workload, table.variants.as_deref())
}

/// The workload of guns that fire in this way. Without a `capacity`, each pool is large enough.
fn firing_workload(name: &str, firing: Firing, capacity: Option<f64>) -> Workload<Script> {
    let Firing {
        shots_per_frame,
        life,
        cycle,
    } = firing;
    let script = move |guns, seed| firing.script(guns, capacity, seed);
    let mut workload = Workload::new(name, "What does a frame of your guns cost?", script)
        .units("guns", "shot")
        .cycle(cycle.frames.into())
        .warm_up(life.longest.into())
        .parameter("shots per gun per frame", shots_per_frame)
        .parameter("shortest life in frames", life.shortest)
        .parameter("longest life in frames", life.longest)
        .parameter("shots per burst", cycle.burst_shots)
        .parameter("frames per cycle", cycle.frames)
        .warn_about_heap_layout()
        .warn_about_prefilled_linear_time("the number of idle objects, which the capacity sets");
    if cycle.burst_shots > 0 {
        workload = workload.profiled((2 * cycle.frames).into());
    }
    match capacity {
        Some(capacity) => workload.parameter("capacity", capacity),
        None => workload.parameter("capacity per gun", firing.most_live()),
    }
}

impl Firing {
    /// The most bullets that one gun can have in flight.
    fn most_live(self) -> f64 {
        let steady_fire = self.shots_per_frame * f64::from(self.life.longest);
        let bursts_in_flight = self.life.longest.div_ceil(self.cycle.frames);
        steady_fire + f64::from(self.cycle.burst_shots) * f64::from(bursts_in_flight)
    }

    fn script(self, guns: Size, capacity: Option<f64>, seed: Seed) -> Script {
        // Two spare slots cover the rounding of shots to frames.
        let most_live = (self.most_live() * guns.0 as f64).ceil() + 2.0;
        let gun = ScenarioGun {
            schedule: self.schedule(guns),
            life_frames: self.life.shortest..=self.life.longest,
            capacity: capacity.unwrap_or(most_live) as usize,
            most_live: most_live as usize,
        };
        Script::scenario(gun, seed)
    }

    /// The shots of each frame, over whole cycles and at least ten minutes.
    fn schedule(self, guns: Size) -> Vec<u32> {
        let length = frames_in(600.0).next_multiple_of(self.cycle.frames);
        (0..length)
            .map(|frame| self.shots_in(frame, guns))
            .collect()
    }

    fn shots_in(self, frame: u32, guns: Size) -> u32 {
        // Rounding the running total, and not each frame's share, keeps a fractional rate exact.
        let fired_before =
            |frame: u32| (self.shots_per_frame * guns.0 as f64 * f64::from(frame)).ceil() as u64;
        let mut shots = (fired_before(frame + 1) - fired_before(frame)) as u32;
        if frame.is_multiple_of(self.cycle.frames) {
            shots += self.cycle.burst_shots * guns.0 as u32;
        }
        shots
    }
}

/// The nearest whole number of frames, and at least one.
fn frames_in(seconds: f64) -> u32 {
    (seconds * FRAMES_PER_SECOND).round().max(1.0) as u32
}

fn read_firing(file: &ScenarioFile, table: &PoolTable) -> Result<Firing> {
    let shots_per_second =
        file.number_in(&table.shots_per_second, "shots_per_second", 0.0..=1e6)?;
    let shots_per_frame = shots_per_second / FRAMES_PER_SECOND;
    let life = read_lifetime(file, table)?;
    let cycle = read_cycle(file, table, shots_per_frame)?;
    Ok(Firing {
        shots_per_frame,
        life,
        cycle,
    })
}

fn read_lifetime(file: &ScenarioFile, table: &PoolTable) -> Result<Lifetime> {
    let refusal = || {
        let cause = "lifetime_seconds is a number above 0 and up to 120, or [shortest, longest]";
        file.error(&table.lifetime_seconds, cause)
    };
    let (shortest, longest) = match *table.lifetime_seconds.get_ref().all() {
        [seconds] => (seconds, seconds),
        [shortest, longest] => (shortest, longest),
        _ => return Err(refusal()),
    };
    let is_valid = 0.0 < shortest && shortest <= longest && longest <= LONGEST_SECONDS;
    if !is_valid {
        return Err(refusal());
    }
    Ok(Lifetime {
        shortest: frames_in(shortest),
        longest: frames_in(longest),
    })
}

fn read_cycle(file: &ScenarioFile, table: &PoolTable, shots_per_frame: f64) -> Result<Cycle> {
    match (&table.burst_shots, &table.burst_every_seconds) {
        (Some(shots), Some(interval)) => {
            let shots = file.number_in(shots, "burst_shots", 1.0..=1e6)?;
            let seconds =
                file.number_in(interval, "burst_every_seconds", 0.01..=LONGEST_SECONDS)?;
            Ok(Cycle {
                frames: frames_in(seconds),
                burst_shots: shots as u32,
            })
        }
        (None, None) => {
            // The cycle is long enough to hold a shot, so that every cycle is typical.
            let frames_per_shot = (1.0 / shots_per_frame).ceil();
            let frames = frames_per_shot.clamp(1.0, FRAMES_PER_SECOND * LONGEST_SECONDS) as u32;
            Ok(Cycle {
                frames,
                burst_shots: 0,
            })
        }
        (Some(shots), None) => Err(file.error(shots, "burst_shots needs burst_every_seconds")),
        (None, Some(interval)) => {
            Err(file.error(interval, "burst_every_seconds needs burst_shots"))
        }
    }
}

fn read_object(file: &ScenarioFile, table: &PoolTable) -> Result<Object> {
    let Some(given) = &table.object else {
        return Ok(Object::Plain);
    };
    let object = match given.get_ref() {
        Value::String(word) if word.eq_ignore_ascii_case("plain") => Some(Object::Plain),
        Value::String(word) if word.eq_ignore_ascii_case("prefab") => Some(Object::Prefab),
        Value::Integer(bytes) => Object::PADDED
            .into_iter()
            .find(|object| object.bytes() as i64 == *bytes),
        _ => None,
    };
    let cause = "object is \"plain\", \"prefab\", or a size in bytes: 32, 256, 2048 or 16384";
    object.ok_or_else(|| file.error(given, cause))
}
