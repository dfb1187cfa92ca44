//! What the gun fires, and when.

use std::ops::RangeInclusive;

use patternbench_results::Seed;
use patternbench_results::game::Life;

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId, Projectile};
use crate::suite::SpareCapacity;
use crate::suite::script::{point, rng};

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
/// A fixed pool has this many slots for each object that is live at once.
pub const SLOTS_PER_OBJECT: f64 = 2.0;
/// Too many for a branch predictor to learn their lifetimes.
const DISTINCT_SHOTS: usize = 16_384;
const QUIET_FRAMES_BEFORE_VOLLEY: usize = 20;

pub struct Script {
    pub capacity: usize,
    /// The pool is built in the first frame of each cycle.
    pub cold: bool,
    pub trigger: Trigger,
    /// Fired in turn, over and over.
    pub shots: Box<[Bullet]>,
    /// The most bullets in flight, where the user's capacity is less. Running out of room is then
    /// a result to report, and not a wrong answer.
    pub short_of: Option<usize>,
    pub target_radius: f32,
    /// The game's other objects, which only take up the heap.
    pub _scenery: Scenery,
}

type Scenery = Box<[Box<[u64; 4]>]>;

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

    pub fn fire_return(seed: Seed, room: SpareCapacity) -> Self {
        Self::new(
            Trigger::Recall(HANDFUL),
            room.capacity(HANDFUL as usize, SLOTS_PER_OBJECT),
            seed,
        )
    }

    pub fn burst(volley: usize, seed: Seed, room: SpareCapacity) -> Self {
        let mut schedule = vec![0; BURST_CYCLE as usize];
        schedule[QUIET_FRAMES_BEFORE_VOLLEY] = volley as u32;
        Self::new(
            Trigger::Schedule(schedule),
            room.capacity(volley, SLOTS_PER_OBJECT),
            seed,
        )
    }

    pub fn cold_start(wave: usize, seed: Seed, room: SpareCapacity) -> Self {
        let capacity = room.capacity(wave, SLOTS_PER_OBJECT);
        Self {
            cold: true,
            ..Self::new(Trigger::Schedule(vec![wave as u32]), capacity, seed)
        }
    }

    /// A user's gun. Nothing is hit, so each bullet lives for exactly its time.
    pub fn scenario(
        schedule: Vec<u32>,
        life: RangeInclusive<u32>,
        capacity: usize,
        most_live: usize,
        seed: Seed,
    ) -> Self {
        let short_of = (capacity < most_live).then_some(most_live);
        let (trigger, shots) = (Trigger::Schedule(schedule), shots(life, seed));
        Self {
            capacity,
            cold: false,
            trigger,
            shots,
            short_of,
            target_radius: 0.0,
            _scenery: [].into(),
        }
    }

    /// `lives`, sorted, over `frames`. All have ended by then, so the script can start again.
    pub fn trace(lives: &[Life], frames: usize, capacity: usize) -> Self {
        let mut schedule = vec![0; frames];
        let shot = |(life, id): (&Life, u32)| {
            schedule[life.spawn.abs_diff(lives[0].spawn) as usize] += 1;
            let frames_left = life.despawn.abs_diff(life.spawn) as u32;
            Bullet {
                position: Vec2::default(),
                velocity: Vec2::new(1.0, 0.5),
                frames_left,
                id: BulletId(id),
            }
        };
        let shots = lives.iter().zip(0..).map(shot).collect();
        Self {
            capacity,
            cold: false,
            trigger: Trigger::Schedule(schedule),
            shots,
            short_of: None,
            target_radius: 0.0,
            _scenery: [].into(),
        }
    }

    fn new(trigger: Trigger, capacity: usize, seed: Seed) -> Self {
        Self {
            capacity,
            cold: false,
            trigger,
            shots: shots(LIFE, seed),
            short_of: None,
            target_radius: TARGET_RADIUS,
            _scenery: [].into(),
        }
    }
}

fn shots(life: RangeInclusive<u32>, seed: Seed) -> Box<[Bullet]> {
    let mut rng = rng(seed);
    let shot = |_| Bullet {
        position: std::iter::repeat_with(|| point(&mut rng, 100.0))
            .find(|muzzle: &Vec2| !muzzle.is_within(TARGET_RADIUS))
            .expect("the search has no end"),
        velocity: point(&mut rng, 3.0),
        frames_left: rng.u32(life.clone()),
        id: BulletId(rng.u32(..)),
    };
    (0..DISTINCT_SHOTS).map(shot).collect()
}

/// A bullet with `N` more bytes, which are cleared when it is built and left alone on reuse.
pub struct Padded<const N: usize> {
    bullet: Bullet,
    _payload: [u8; N],
}

impl<const N: usize> Default for Padded<N> {
    #[inline]
    fn default() -> Self {
        Self {
            bullet: Bullet::default(),
            _payload: [0; N],
        }
    }
}

impl<const N: usize> Projectile for Padded<N> {
    #[inline]
    fn bullet(&mut self) -> &mut Bullet {
        &mut self.bullet
    }
}
