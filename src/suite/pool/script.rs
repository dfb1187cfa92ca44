//! What the gun fires, and when.

use std::ops::RangeInclusive;

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId, Projectile};
use crate::results::Seed;
use crate::suite::script::{Ring, point, rng};

/// Half a second to a second and a half.
pub const LIFE: RangeInclusive<u32> = 30..=90;
/// Long enough for the opening wave to go and the pool's memory to be well shuffled.
pub const AGEING_FRAMES: u64 = 120;
/// A round target in the middle of the field, which stops about one bullet in five.
pub const TARGET_RADIUS: f32 = 40.0;
/// Shots per frame in `fire-return`.
pub const HANDFUL: u32 = 32;
/// A volley every two seconds, by when the last one is gone.
pub const BURST_CYCLE: u64 = 120;
const QUIET_FRAMES_BEFORE_VOLLEY: usize = 20;

pub struct Script {
    pub capacity: usize,
    /// The pool is built in the first frame of each cycle, and is not prewarmed.
    pub cold: bool,
    pub trigger: Trigger,
    pub shots: Ring<Bullet, 16_384>,
    pub target_radius: f32,
}

/// How many shots each frame fires.
pub enum Trigger {
    /// As many as it takes to have this many in flight.
    Refill(usize),
    /// These numbers in turn, over and over.
    Schedule(Vec<u32>),
    /// This many, all recalled in the same frame without moving.
    Recall(u32),
}

impl Script {
    pub fn refill(live: usize, capacity: usize, seed: Seed) -> Self {
        Self::new(Trigger::Refill(live), capacity, seed)
    }

    pub fn fire_return(seed: Seed) -> Self {
        Self::new(Trigger::Recall(HANDFUL), 2 * HANDFUL as usize, seed)
    }

    pub fn burst(volley: usize, seed: Seed) -> Self {
        let mut schedule = vec![0; BURST_CYCLE as usize];
        schedule[QUIET_FRAMES_BEFORE_VOLLEY] = volley as u32;
        Self::new(Trigger::Schedule(schedule), 2 * volley, seed)
    }

    pub fn cold_start(wave: usize, seed: Seed) -> Self {
        Self { cold: true, ..Self::new(Trigger::Schedule(vec![wave as u32]), 2 * wave, seed) }
    }

    fn new(trigger: Trigger, capacity: usize, seed: Seed) -> Self {
        let mut rng = rng(seed);
        let shots = Ring::generate(|| Bullet {
            position: std::iter::repeat_with(|| point(&mut rng, 100.0))
                .find(|muzzle: &Vec2| !muzzle.is_within(TARGET_RADIUS))
                .expect("the search has no end"),
            velocity: point(&mut rng, 3.0),
            frames_left: rng.u32(LIFE),
            id: BulletId(rng.u32(..)),
        });
        Self { capacity, cold: false, trigger, shots, target_radius: TARGET_RADIUS }
    }
}

/// A bullet with `N` more bytes, which are cleared when it is built and left alone on reuse.
pub struct Padded<const N: usize> {
    bullet: Bullet,
    _payload: [u8; N],
}

impl<const N: usize> Default for Padded<N> {
    #[inline]
    fn default() -> Self {
        Self { bullet: Bullet::default(), _payload: [0; N] }
    }
}

impl<const N: usize> Projectile for Padded<N> {
    #[inline]
    fn bullet(&mut self) -> &mut Bullet {
        &mut self.bullet
    }
}
