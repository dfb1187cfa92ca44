//! A scenario's `[pool]` table.

use anyhow::{Result, bail};
use patternbench_games::scenario::{PoolTable, Spanned, Value};
use patternbench_results::{Size, SizeRule};

use super::File;
use crate::suite::Workload;
use crate::suite::pool::{self, Object, Pools, Script};

const FPS: f64 = 60.0;
const LONGEST_SECONDS: f64 = 120.0;
/// What the objects of one pool may take. Every rival is in memory at once while they are timed.
const MOST_BYTES: f64 = 500e6;

/// What one gun does, in frames.
#[derive(Clone, Copy)]
struct Firing {
    per_frame: f64,
    life: (u32, u32),
    burst: u32,
    cycle: u32,
}

fn frames(seconds: f64) -> u32 {
    (seconds * FPS).round().max(1.0) as u32
}

impl Firing {
    /// The most bullets that one gun can have in flight.
    fn most_live(self) -> f64 {
        self.per_frame * f64::from(self.life.1)
            + f64::from(self.burst) * f64::from(self.life.1.div_ceil(self.cycle))
    }

    /// The shots of each frame, over whole cycles and at least ten minutes.
    fn schedule(self, guns: Size) -> Vec<u32> {
        let fired_by =
            |frame: u32| (self.per_frame * guns.0 as f64 * f64::from(frame)).ceil() as u64;
        let burst = |frame: u32| {
            if frame.is_multiple_of(self.cycle) {
                self.burst * guns.0 as u32
            } else {
                0
            }
        };
        let length = frames(600.0).next_multiple_of(self.cycle);
        (0..length)
            .map(|frame| (fired_by(frame + 1) - fired_by(frame)) as u32 + burst(frame))
            .collect()
    }
}

pub fn workload(
    file: &File,
    name: &str,
    spanned: &Spanned<PoolTable>,
    pools: &Pools,
) -> Result<Workload<Script>> {
    let table = spanned.get_ref();
    let (firing, object) = (firing(table, file)?, object(table, file)?);
    if firing.most_live() == 0.0 {
        bail!(file.error(
            spanned,
            "this gun never fires; raise shots_per_second, or add bursts"
        ));
    }
    let room = (MOST_BYTES / object.bytes() as f64)
        .min(SizeRule::LARGEST.0 as f64)
        .floor();
    let capacity = table
        .capacity
        .as_ref()
        .map(|given| file.within(given, "capacity", 1.0..=room))
        .transpose()?;
    let most_guns = ((room / firing.most_live()) as u64).min(SizeRule::LARGEST.0);
    if most_guns == 0 {
        bail!(file.error(
            spanned,
            &format!(
                "one gun would have more than {room} of these objects in flight, which is the limit"
            )
        ));
    }
    let guns = table
        .guns
        .as_ref()
        .map_or(Ok(vec![1]), |guns| file.sizes(guns, most_guns))?;

    let script = move |guns: Size, seed| {
        // Two spare slots cover the rounding of shots to frames.
        let most_live = (firing.most_live() * guns.0 as f64).ceil() + 2.0;
        Script::scenario(
            firing.schedule(guns),
            firing.life.0..=firing.life.1,
            capacity.unwrap_or(most_live) as usize,
            most_live as usize,
            seed,
        )
    };
    let mut workload = Workload::new(name, "What does a frame of your guns cost?", script)
        .units("guns", "shot")
        .sizes(guns)
        .allowed(SizeRule::UpTo(Size(most_guns)))
        .cycle(firing.cycle.into())
        .warm_up(firing.life.1.into())
        .parameter("shots per gun per frame", firing.per_frame)
        .parameter("shortest life in frames", firing.life.0)
        .parameter("longest life in frames", firing.life.1)
        .parameter("shots per burst", firing.burst)
        .parameter("frames per cycle", firing.cycle);
    workload = match capacity {
        Some(capacity) => workload.parameter("capacity", capacity),
        None => workload.parameter("capacity per gun", firing.most_live()),
    };
    workload = pool::follows_capacity(
        workload,
        "the number of idle objects, which the capacity sets",
    );
    if firing.burst > 0 {
        workload = workload.profiled((2 * firing.cycle).into());
    }
    file.only(
        pool::holding(workload, object).variants(pools.every(object)),
        &table.variants,
    )
}

fn firing(table: &PoolTable, file: &File) -> Result<Firing> {
    let per_frame = file.within(&table.shots_per_second, "shots_per_second", 0.0..=1e6)? / FPS;
    let life = match *table.lifetime_seconds.get_ref().all() {
        [shortest @ longest] | [shortest, longest]
            if 0.0 < shortest && shortest <= longest && longest <= LONGEST_SECONDS =>
        {
            (frames(shortest), frames(longest))
        }
        _ => bail!(file.error(
            &table.lifetime_seconds,
            "lifetime_seconds is a number above 0 and up to 120, or [shortest, longest]"
        )),
    };
    let (burst, cycle) = match (&table.burst_shots, &table.burst_every_seconds) {
        (Some(shots), Some(every)) => (
            file.within(shots, "burst_shots", 1.0..=1e6)? as u32,
            frames(file.within(every, "burst_every_seconds", 0.01..=LONGEST_SECONDS)?),
        ),
        // Long enough to hold a shot, so that every cycle is typical.
        (None, None) => (
            0,
            (1.0 / per_frame).ceil().clamp(1.0, FPS * LONGEST_SECONDS) as u32,
        ),
        (Some(shots), None) => {
            bail!(file.error(shots, "burst_shots needs burst_every_seconds"))
        }
        (None, Some(every)) => {
            bail!(file.error(every, "burst_every_seconds needs burst_shots"))
        }
    };
    Ok(Firing {
        per_frame,
        life,
        burst,
        cycle,
    })
}

fn object(table: &PoolTable, file: &File) -> Result<Object> {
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
    object.ok_or_else(|| {
        file.error(
            given,
            "object is \"plain\", \"prefab\", or a size in bytes: 32, 256, 2048 or 16384",
        )
    })
}
