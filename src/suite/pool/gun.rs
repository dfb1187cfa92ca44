//! Plays a pool script through any pool.

use std::hint::black_box;

use patternbench_results::{Checksum, Quantity};

use super::script::{Script, Trigger};
use super::shortage::{self, HOUR};
use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, Pool};
use crate::suite::Simulation;
use crate::suite::script::bits;

pub struct Gun<P> {
    /// Empty only before the first frame of a cold start.
    pool: Option<P>,
    /// Where the schedule has got to.
    step: usize,
    /// Where the list of shots has got to.
    next_shot: usize,
    frames: u64,
    shots: u64,
    seen: Seen,
}

/// What the game learns from its pool.
#[derive(Default)]
struct Seen {
    live: usize,
    dropped: u64,
    returned: Checksum,
}

impl Seen {
    #[inline]
    fn returned(&mut self, bullet: &Bullet) {
        let rest = u64::from(bullet.id.0) << 32 | u64::from(bullet.frames_left);
        self.returned = self
            .returned
            .and(Checksum::of([bits(bullet.position), rest]));
        self.live = self.live.saturating_sub(1);
    }
}

/// One type of hit test for every pool, so that pools which share code also share its machine code.
fn target(radius: f32) -> impl Fn(Vec2) -> bool + Sync {
    move |position| position.is_within(radius)
}

impl<P: Pool + 'static> Simulation for Gun<P> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let pool = (!script.cold).then(|| P::with_capacity(script.capacity));
        Self {
            pool,
            step: 0,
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
                let due = schedule[self.step];
                self.step = if self.step + 1 == schedule.len() {
                    0
                } else {
                    self.step + 1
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
        let returned = |bullet: &Bullet| self.seen.returned(bullet);
        if let Trigger::Recall(_) = script.trigger {
            pool.recall(returned);
        } else {
            pool.update(target(script.target_radius), returned);
        }
    }

    fn operations(&self) -> u64 {
        self.shots
    }

    /// Over an hour, since a few seconds may hold no dropped shot, or none of the steady share.
    fn dropped_share(&self, script: &Script) -> f64 {
        let Some(most_live) = script.short_of else {
            return 0.0;
        };
        let mut probe = P::with_capacity(script.capacity);
        let room = (0..most_live)
            .take_while(|_| probe.fire(script.shots[0]))
            .count();
        if shortage::simulate(script, room, self.frames).dropped == self.seen.dropped {
            return if room < most_live {
                shortage::simulate(script, room, HOUR).share()
            } else {
                0.0
            };
        }
        // It turns shots down by some rule of its own, so only the pool itself can tell.
        let mut gun = Self::set_up(script);
        (0..HOUR).for_each(|_| gun.frame(script));
        shortage::Tally {
            shots: gun.shots,
            dropped: gun.seen.dropped,
        }
        .share()
    }

    fn has_run_dry(&self, script: &Script) -> bool {
        script.short_of.is_none() && self.seen.dropped > 0
    }

    fn quantities(&self, _: &Script) -> Vec<Quantity> {
        let idle = self.pool.as_ref().and_then(P::idle);
        idle.map(|idle| Quantity::new("idle objects", idle as f64))
            .into_iter()
            .collect()
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        if let Some(pool) = &mut self.pool {
            pool.recall(|bullet| self.seen.returned(bullet));
        }
        self.seen.returned.and(Checksum::of([
            self.shots,
            self.seen.dropped,
            self.seen.live as u64,
        ]))
    }

    fn rewind(&mut self) {
        (self.pool, self.step, self.seen.live) = (None, 0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patterns::pool::Allocate;
    use crate::suite::{SpareCapacity, Suite};

    /// It has lost its last object after 20,000 shots.
    struct Losing(Allocate, u32);

    impl Pool for Losing {
        fn with_capacity(capacity: usize) -> Self {
            Self(Allocate::with_capacity(capacity), 20_000)
        }

        fn fire(&mut self, shot: Bullet) -> bool {
            self.1 = self.1.saturating_sub(1);
            self.1 > 0 && self.0.fire(shot)
        }

        fn update(&mut self, hits: impl Fn(Vec2) -> bool + Sync, returned: impl FnMut(&Bullet)) {
            self.0.update(hits, returned);
        }

        fn recall(&mut self, returned: impl FnMut(&Bullet)) {
            self.0.recall(returned);
        }
    }

    #[test]
    fn a_pool_that_runs_dry_after_the_checked_frames_is_noticed() {
        let (suite, id) = (
            Suite::empty()
                .pool::<Losing>("losing")
                .complete(None)
                .unwrap(),
            "pool/steady/losing/1000".parse().unwrap(),
        );
        let mut runner = suite
            .prepare(&id, crate::Seed(1), SpareCapacity::default())
            .unwrap()("losing")
        .unwrap()
        .warmed_up();
        runner.time(runner.checked_cycles());
        assert!(!runner.has_run_dry());
        runner.time(1000);
        assert!(runner.has_run_dry());
    }
}
