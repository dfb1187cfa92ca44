//! What a pool with so many slots drops, found by counting and without moving any bullet.

use super::script::{Script, Trigger};

pub const HOUR: u64 = 60 * 60 * 60;
/// The count ends early at this many shots fired. The largest pool has then turned over 100 times.
const MOST_FIRED: u64 = 200_000_000;

#[derive(Default)]
pub struct Tally {
    pub shots: u64,
    pub dropped: u64,
}

impl Tally {
    pub fn share(&self) -> f64 {
        self.dropped as f64 / self.shots.max(1) as f64
    }
}

/// Plays a scenario's first `frames`. Nothing is hit there, so a bullet lives for exactly its time.
pub fn simulate(script: &Script, room: usize, frames: u64) -> Tally {
    let mut tally = Tally::default();
    let Trigger::Schedule(schedule) = &script.trigger else {
        return tally;
    };
    let longest = script
        .shots
        .iter()
        .map(|shot| shot.frames_left as usize)
        .max()
        .unwrap_or(0);
    // The slots that come free in each of the frames ahead, round and round.
    let mut freed = vec![0; (longest + 1).next_power_of_two()];
    let (mask, mut free) = (freed.len() - 1, room);
    for (frame, &due) in schedule.iter().cycle().take(frames as usize).enumerate() {
        free += std::mem::take(&mut freed[frame & mask]);
        let (first, fired) = (
            tally.shots as usize % script.shots.len(),
            free.min(due as usize),
        );
        for shot in script.shots[first..]
            .iter()
            .chain(script.shots.iter().cycle())
            .take(fired)
        {
            freed[(frame + shot.frames_left as usize) & mask] += 1;
        }
        free -= fired;
        tally.shots += u64::from(due);
        tally.dropped += u64::from(due) - fired as u64;
        if tally.shots - tally.dropped > MOST_FIRED {
            break;
        }
    }
    tally
}

#[cfg(test)]
mod tests {
    use patternbench_results::Seed;
    use proptest::prelude::*;

    use crate::suite::{Input, SpareCapacity, Suite};

    /// An hour of a gun, shot by shot, with lifetimes of its own.
    fn hour(rate: f64, life: (f64, f64), (burst, every): (u32, f64), capacity: usize) -> f64 {
        let (mut rng, mut ends) = (fastrand::Rng::with_seed(7), Vec::new());
        let (mut owed, mut shots, mut dropped) = (0.0, 0, 0);
        for frame in 0..216_000 {
            owed += rate / 60.0;
            let due = owed as u32
                + if frame % (every * 60.0) as u32 == 0 {
                    burst
                } else {
                    0
                };
            owed %= 1.0;
            for _ in 0..due {
                if ends.len() == capacity {
                    ends.retain(|&end| end > frame);
                }
                shots += 1;
                if ends.len() < capacity {
                    ends.push(frame + rng.u32((life.0 * 60.0) as u32..=(life.1 * 60.0) as u32));
                } else {
                    dropped += 1;
                }
            }
        }
        f64::from(dropped) / f64::from(shots)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(48) })]

        #[test]
        fn the_share_is_within_a_point_of_an_hours_simulation(
            tenths in 20..200_u32,
            halves in (1..16_u32, prop_oneof![Just(0), 0..16_u32]),
            burst in (prop_oneof![Just(0), 1..20_u32], 1..10_u32),
            percent in 30..130_u32,
        ) {
            let (rate, every) = (f64::from(tenths) / 10.0, f64::from(burst.1) / 2.0);
            let life = (f64::from(halves.0) / 2.0, f64::from(halves.0 + halves.1) / 2.0);
            let usual = (rate + f64::from(burst.0) / every) * (life.0 + life.1) / 2.0;
            let capacity = (usual * f64::from(percent) / 100.0).ceil() as usize;
            let mut text = format!("[pool]\nshots_per_second = {rate}\nlifetime_seconds = [{:?}, {:?}]\ncapacity = {capacity}\n", life.0, life.1);
            if burst.0 > 0 {
                text += &format!("burst_shots = {}\nburst_every_seconds = {every}", burst.0);
            }
            let suite = Suite::builtin().complete(Some(&Input::Scenario(text.clone()))).unwrap();
            let set_up = suite.prepare(&"pool/scenario/queue/1".parse().unwrap(), Seed(1), SpareCapacity::default()).unwrap();
            let share = |variant| set_up(variant).unwrap().warmed_up().finish().dropped_share;
            let expected = hour(rate, life, (burst.0, every), capacity);
            prop_assert!((share("queue") - expected).abs() < 0.01, "{text}: {} against {expected}", share("queue"));
            prop_assert_eq!(share("generic"), 0.0);
        }
    }
}
