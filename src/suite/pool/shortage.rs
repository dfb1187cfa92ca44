//! Works out how many shots a pool with too few slots drops.
//!
//! It only counts free slots and moves no bullet, so it can cover an hour of play quickly.

use super::script::{Script, Trigger};

pub const FRAMES_PER_HOUR: u64 = 60 * 60 * 60;
/// The count ends early at this many shots fired. Even the largest pool has by then used each of
/// its slots 100 times.
const MOST_FIRED: u64 = 200_000_000;

#[derive(Default)]
pub struct Tally {
    /// The shots that were due, whether they were fired or dropped.
    pub shots: u64,
    pub dropped: u64,
}

impl Tally {
    pub fn dropped_share(&self) -> f64 {
        self.dropped as f64 / self.shots.max(1) as f64
    }
}

/// Counts a scenario's first `frames`, for a pool with this many slots. Nothing is hit in a
/// scenario, so a bullet lives for exactly its time.
pub fn simulate(script: &Script, slots: usize, frames: u64) -> Tally {
    let mut tally = Tally::default();
    let Trigger::Schedule(schedule) = &script.trigger else {
        return tally;
    };
    let longest_life = script
        .shots
        .iter()
        .map(|shot| shot.frames_left as usize)
        .max()
        .unwrap_or(0);
    // A ring buffer of how many slots come free in each of the frames ahead.
    let mut freed_in_frame = vec![0; (longest_life + 1).next_power_of_two()];
    let ring_mask = freed_in_frame.len() - 1;
    let mut free_slots = slots;

    for (frame, &due) in schedule.iter().cycle().take(frames as usize).enumerate() {
        free_slots += std::mem::take(&mut freed_in_frame[frame & ring_mask]);
        let fired = free_slots.min(due as usize);
        let next_shot = tally.shots as usize % script.shots.len();
        let coming_shots = script.shots[next_shot..]
            .iter()
            .chain(script.shots.iter().cycle());
        for shot in coming_shots.take(fired) {
            let return_frame = frame + shot.frames_left as usize;
            freed_in_frame[return_frame & ring_mask] += 1;
        }
        free_slots -= fired;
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
    use patternbench_games::protocol::{Input, SpareCapacity};
    use patternbench_results::Seed;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::suite::Suite;

    /// A scenario's gun, with a simple model of what it drops. Its times are in seconds.
    struct ModelGun {
        shots_per_second: f64,
        shortest_life: f64,
        longest_life: f64,
        burst_shots: u32,
        burst_every: f64,
    }

    impl ModelGun {
        fn average_live(&self) -> f64 {
            let rate = self.shots_per_second + f64::from(self.burst_shots) / self.burst_every;
            rate * (self.shortest_life + self.longest_life) / 2.0
        }

        fn scenario(&self, capacity: usize) -> String {
            let mut text = format!(
                "[pool]\nshots_per_second = {}\nlifetime_seconds = [{:?}, {:?}]\ncapacity = {}\n",
                self.shots_per_second, self.shortest_life, self.longest_life, capacity
            );
            if self.burst_shots > 0 {
                text += &format!("burst_shots = {}\n", self.burst_shots);
                text += &format!("burst_every_seconds = {}", self.burst_every);
            }
            text
        }

        /// Plays an hour shot by shot, with random lifetimes of its own.
        fn dropped_share(&self, capacity: usize) -> f64 {
            let frames = |seconds: f64| (seconds * 60.0) as u32;
            let life_frames = frames(self.shortest_life)..=frames(self.longest_life);
            let mut rng = fastrand::Rng::with_seed(7);
            let mut return_frames = Vec::new();
            let mut owed_shots = 0.0;
            let mut shots = 0;
            let mut dropped = 0;
            for frame in 0..216_000 {
                owed_shots += self.shots_per_second / 60.0;
                let mut due = owed_shots as u32;
                owed_shots %= 1.0;
                if frame % frames(self.burst_every) == 0 {
                    due += self.burst_shots;
                }
                for _ in 0..due {
                    if return_frames.len() == capacity {
                        return_frames.retain(|&return_frame| return_frame > frame);
                    }
                    shots += 1;
                    if return_frames.len() < capacity {
                        return_frames.push(frame + rng.u32(life_frames.clone()));
                    } else {
                        dropped += 1;
                    }
                }
            }
            f64::from(dropped) / f64::from(shots)
        }
    }

    fn reported_share(scenario: &str, variant: &str) -> f64 {
        let input = Input::Scenario(scenario.to_owned());
        let suite = Suite::builtin().complete(Some(&input)).unwrap();
        let id = "pool/scenario/queue/1".parse().unwrap();
        let workload = suite
            .prepare(&id, Seed(1), SpareCapacity::default())
            .unwrap();
        let mut runner = workload.set_up(variant).unwrap().warmed_up();
        runner.finish().dropped_share
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(48)
        })]

        #[test]
        fn the_share_is_within_a_point_of_an_hours_simulation(
            shots_per_ten_seconds in 20..200_u32,
            shortest_half_seconds in 1..16_u32,
            extra_half_seconds in prop_oneof![Just(0), 0..16_u32],
            burst_shots in prop_oneof![Just(0), 1..20_u32],
            burst_every_half_seconds in 1..10_u32,
            capacity_percent in 30..130_u32,
        ) {
            let gun = ModelGun {
                shots_per_second: f64::from(shots_per_ten_seconds) / 10.0,
                shortest_life: f64::from(shortest_half_seconds) / 2.0,
                longest_life: f64::from(shortest_half_seconds + extra_half_seconds) / 2.0,
                burst_shots,
                burst_every: f64::from(burst_every_half_seconds) / 2.0,
            };
            let capacity = gun.average_live() * f64::from(capacity_percent) / 100.0;
            let capacity = capacity.ceil() as usize;
            let scenario = gun.scenario(capacity);

            let expected = gun.dropped_share(capacity);
            let share = reported_share(&scenario, "queue");
            prop_assert!((share - expected).abs() < 0.01, "{scenario}: {share} against {expected}");
            prop_assert_eq!(reported_share(&scenario, "generic"), 0.0);
        }
    }
}
