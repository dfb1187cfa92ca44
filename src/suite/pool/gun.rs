//! The simulation that plays a script through any pool. Its `frame` is the code that is measured.

use std::hint::black_box;

use patternbench_results::{Checksum, Quantity};

use super::script::{Script, Trigger};
use super::shortage::{self, FRAMES_PER_HOUR, Tally};
use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, Pool};
use crate::suite::Simulation;
use crate::suite::script::bits;

pub struct Gun<P> {
    /// It is `None` only before the first frame of a cold start.
    pool: Option<P>,
    /// The index of this frame in the script's schedule, if it has one.
    schedule_index: usize,
    /// The index of the next bullet in the script's shots.
    next_shot: usize,
    frames: u64,
    /// The shots that were due, whether they were fired or dropped.
    shots: u64,
    seen: Seen,
}

/// What the game learns from its pool.
#[derive(Default)]
struct Seen {
    live: usize,
    dropped: u64,
    /// A digest of every bullet that came back.
    returned: Checksum,
}

impl Seen {
    #[inline]
    fn note_return(&mut self, bullet: &Bullet) {
        let id_and_life = u64::from(bullet.id.0) << 32 | u64::from(bullet.frames_left);
        let digest = Checksum::of([bits(bullet.position), id_and_life]);
        self.returned = self.returned.and(digest);
        self.live = self.live.saturating_sub(1);
    }
}

/// The hit test. It is made outside the generic code so that every pool gets the same closure type.
/// Pools that share source code then share its machine code too.
fn hits_target(radius: f32) -> impl Fn(Vec2) -> bool + Sync {
    move |position| position.is_within(radius)
}

impl<P: Pool + 'static> Simulation for Gun<P> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let pool = if script.starts_cold {
            None
        } else {
            Some(P::with_capacity(script.capacity))
        };
        Self {
            pool,
            schedule_index: 0,
            next_shot: 0,
            frames: 0,
            shots: 0,
            seen: Seen::default(),
        }
    }

    fn frame(&mut self, script: &Script) {
        let pool = self
            .pool
            .get_or_insert_with(|| P::with_capacity(script.capacity));
        let due = match &script.trigger {
            Trigger::Refill(live) => live.saturating_sub(self.seen.live) as u64,
            Trigger::Recall(count) => u64::from(*count),
            Trigger::Schedule(schedule) => {
                let index = self.schedule_index;
                let due = schedule[index];
                self.schedule_index = if index + 1 == schedule.len() {
                    0
                } else {
                    index + 1
                };
                u64::from(due)
            }
        };
        let mut fired = 0;
        let mut next = self.next_shot;
        for _ in 0..due {
            fired += u64::from(pool.fire(script.shots[next]));
            next = if next + 1 == script.shots.len() {
                0
            } else {
                next + 1
            };
        }
        self.next_shot = next;
        self.frames += 1;
        self.shots += due;
        self.seen.live += fired as usize;
        self.seen.dropped += due - fired;

        // Firing and updating are separate systems in a game; the compiler must not fuse them.
        let pool = black_box(pool);
        let returned = |bullet: &Bullet| self.seen.note_return(bullet);
        if let Trigger::Recall(_) = script.trigger {
            pool.recall(returned);
        } else {
            pool.update(hits_target(script.target_radius), returned);
        }
    }

    fn operations(&self) -> u64 {
        self.shots
    }

    /// The share over an hour of play. A few seconds may hold no dropped shot, or an untypical
    /// number of them.
    fn dropped_share(&self, script: &Script) -> f64 {
        let Some(needed_capacity) = script.needed_capacity else {
            return 0.0;
        };
        let mut trial_pool = P::with_capacity(script.capacity);
        let mut slots = 0;
        while slots < needed_capacity && trial_pool.fire(script.shots[0]) {
            slots += 1;
        }

        let predicted = shortage::simulate(script, slots, self.frames);
        if predicted.dropped != self.seen.dropped {
            // It turns shots down by some rule of its own, so only the pool itself can tell.
            return play_for_an_hour::<P>(script).dropped_share();
        }
        if slots == needed_capacity {
            return 0.0;
        }
        shortage::simulate(script, slots, FRAMES_PER_HOUR).dropped_share()
    }

    fn has_run_dry(&self, script: &Script) -> bool {
        script.needed_capacity.is_none() && self.seen.dropped > 0
    }

    fn quantities(&self, _: &Script) -> Vec<Quantity> {
        match self.pool.as_ref().and_then(P::idle) {
            Some(idle) => vec![Quantity::new("idle objects", idle as f64)],
            None => Vec::new(),
        }
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        if let Some(pool) = &mut self.pool {
            pool.recall(|bullet| self.seen.note_return(bullet));
        }
        let counts = Checksum::of([self.shots, self.seen.dropped, self.seen.live as u64]);
        self.seen.returned.and(counts)
    }

    fn rewind(&mut self) {
        self.pool = None;
        self.schedule_index = 0;
        self.seen.live = 0;
    }
}

fn play_for_an_hour<P: Pool + 'static>(script: &Script) -> Tally {
    let mut gun = Gun::<P>::set_up(script);
    for _ in 0..FRAMES_PER_HOUR {
        gun.frame(script);
    }
    Tally {
        shots: gun.shots,
        dropped: gun.seen.dropped,
    }
}

#[cfg(test)]
mod tests {
    use patternbench_games::protocol::SpareCapacity;
    use patternbench_results::Seed;

    use super::*;
    use crate::patterns::pool::Allocate;
    use crate::suite::Suite;

    /// A pool that has lost its last object after 20,000 shots.
    struct Losing {
        pool: Allocate,
        objects_left: u32,
    }

    impl Pool for Losing {
        fn with_capacity(capacity: usize) -> Self {
            Self {
                pool: Allocate::with_capacity(capacity),
                objects_left: 20_000,
            }
        }

        fn fire(&mut self, shot: Bullet) -> bool {
            self.objects_left = self.objects_left.saturating_sub(1);
            self.objects_left > 0 && self.pool.fire(shot)
        }

        fn update(&mut self, hits: impl Fn(Vec2) -> bool + Sync, returned: impl FnMut(&Bullet)) {
            self.pool.update(hits, returned);
        }

        fn recall(&mut self, returned: impl FnMut(&Bullet)) {
            self.pool.recall(returned);
        }
    }

    #[test]
    fn a_pool_that_runs_dry_after_the_checked_frames_is_noticed() {
        let suite = Suite::empty()
            .pool::<Losing>("losing")
            .complete(None)
            .unwrap();
        let id = "pool/steady/losing/1000".parse().unwrap();
        let workload = suite
            .prepare(&id, Seed(1), SpareCapacity::default())
            .unwrap();
        let mut runner = workload.set_up("losing").unwrap().warmed_up();

        runner.time(runner.checked_cycles());
        assert!(!runner.has_run_dry());
        runner.time(1000);
        assert!(runner.has_run_dry());
    }
}
