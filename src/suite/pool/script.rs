//! The script of a pool workload: which bullets the gun fires, and in which frames.

use std::ops::RangeInclusive;

use fastrand::Rng;
use patternbench_games::protocol::SpareCapacity;
use patternbench_results::game::Life;
use patternbench_results::{Seed, Size};

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId};
use crate::suite::script::{random_point, seeded_rng};

/// A bullet lives for half a second to a second and a half.
pub const LIFE_FRAMES: RangeInclusive<u32> = 30..=90;
/// A warm-up long enough for the opening wave to go and the pool's memory to be well shuffled.
pub const AGEING_FRAMES: u64 = 120;
/// A round target in the middle of the field, which stops about one bullet in five.
pub const TARGET_RADIUS: f32 = 40.0;
/// The shots of each frame in `fire-return`.
pub const RECALLED_SHOTS_PER_FRAME: u32 = 32;
/// A volley every two seconds, by when the last one is gone.
pub const BURST_CYCLE: u64 = 120;
/// A fixed pool has this many slots for each object that is live at once.
pub const SLOTS_PER_OBJECT: f64 = 2.0;
/// Too many for a branch predictor to learn their lifetimes.
const DISTINCT_SHOTS: usize = 16_384;
const QUIET_FRAMES_BEFORE_VOLLEY: usize = 20;

pub struct Script {
    pub capacity: usize,
    /// The pool is built in the first frame of each cycle, so building it is measured.
    pub starts_cold: bool,
    pub trigger: Trigger,
    /// Fired in order, over and over.
    pub shots: Box<[Bullet]>,
    /// The capacity that would be enough, if the user gave the pool less. A dropped shot is then a
    /// result to report, and not a wrong answer.
    pub needed_capacity: Option<usize>,
    pub target_radius: f32,
    /// The game's other objects, which only take up the heap.
    _scenery: Box<[SceneObject]>,
}

type SceneObject = Box<[u64; 4]>;

/// How many shots each frame fires.
pub enum Trigger {
    /// As many as it takes to have this many in flight.
    Refill(usize),
    /// These numbers in order, one for each frame, over and over.
    Schedule(Vec<u32>),
    /// This many, all recalled in the same frame without moving.
    Recall(u32),
}

/// The guns of a user's scenario, taken together.
pub struct ScenarioGun {
    /// The shots of each frame.
    pub schedule: Vec<u32>,
    pub life_frames: RangeInclusive<u32>,
    pub capacity: usize,
    /// The most bullets that can be in flight at once.
    pub most_live: usize,
}

impl Script {
    /// Keeps `live` bullets in flight, from a pool of `capacity`.
    pub fn refill(live: usize, capacity: usize, seed: Seed) -> Self {
        Self::with_target(Trigger::Refill(live), capacity, seed)
    }

    /// Keeps `live` bullets in flight, from a pool that is half full unless an audit varies that.
    pub fn steady(live: Size, seed: Seed, spare_capacity: SpareCapacity) -> Self {
        let capacity = spare_capacity.capacity(live.get(), SLOTS_PER_OBJECT);
        Self::refill(live.get(), capacity, seed)
    }

    /// As [`steady`](Self::steady), in a game that has other objects too.
    pub fn scene(
        live: Size,
        other_objects: Size,
        seed: Seed,
        spare_capacity: SpareCapacity,
    ) -> Self {
        let scenery = (0..other_objects.0)
            .map(|index| Box::new([index; 4]))
            .collect();
        Self {
            _scenery: scenery,
            ..Self::steady(live, seed, spare_capacity)
        }
    }

    /// The same script serves every size, since the size only chooses the type of object.
    pub fn fire_return(_object_bytes: Size, seed: Seed, spare_capacity: SpareCapacity) -> Self {
        let shots = RECALLED_SHOTS_PER_FRAME;
        let capacity = spare_capacity.capacity(shots as usize, SLOTS_PER_OBJECT);
        Self::with_target(Trigger::Recall(shots), capacity, seed)
    }

    pub fn burst(volley: Size, seed: Seed, spare_capacity: SpareCapacity) -> Self {
        let mut schedule = vec![0; BURST_CYCLE as usize];
        schedule[QUIET_FRAMES_BEFORE_VOLLEY] = volley.0 as u32;
        let capacity = spare_capacity.capacity(volley.get(), SLOTS_PER_OBJECT);
        Self::with_target(Trigger::Schedule(schedule), capacity, seed)
    }

    pub fn cold_start(wave: Size, seed: Seed, spare_capacity: SpareCapacity) -> Self {
        let trigger = Trigger::Schedule(vec![wave.0 as u32]);
        let capacity = spare_capacity.capacity(wave.get(), SLOTS_PER_OBJECT);
        Self {
            starts_cold: true,
            ..Self::with_target(trigger, capacity, seed)
        }
    }

    pub fn scenario(gun: ScenarioGun, seed: Seed) -> Self {
        let shots = random_shots(gun.life_frames, seed);
        let mut script = Self::without_target(Trigger::Schedule(gun.schedule), gun.capacity, shots);
        if gun.capacity < gun.most_live {
            script.needed_capacity = Some(gun.most_live);
        }
        script
    }

    /// Fires a bullet for each of `lives`, which are sorted by spawn frame. All of them have ended
    /// after `frames`, so the script can start again.
    pub fn trace(lives: &[Life], frames: usize, capacity: usize) -> Self {
        let mut schedule = vec![0; frames];
        let mut shots = Vec::with_capacity(lives.len());
        for (id, life) in (0..).zip(lives) {
            let frame = life.spawn.abs_diff(lives[0].spawn) as usize;
            schedule[frame] += 1;
            shots.push(Bullet {
                position: Vec2::default(),
                velocity: Vec2::new(1.0, 0.5),
                frames_left: life.despawn.abs_diff(life.spawn) as u32,
                id: BulletId(id),
            });
        }
        Self::without_target(Trigger::Schedule(schedule), capacity, shots.into())
    }

    /// A script of the usual random bullets, some of which hit the target.
    fn with_target(trigger: Trigger, capacity: usize, seed: Seed) -> Self {
        let shots = random_shots(LIFE_FRAMES, seed);
        Self {
            target_radius: TARGET_RADIUS,
            ..Self::without_target(trigger, capacity, shots)
        }
    }

    /// A script in which nothing is hit, so each bullet lives for exactly its time.
    fn without_target(trigger: Trigger, capacity: usize, shots: Box<[Bullet]>) -> Self {
        Self {
            capacity,
            starts_cold: false,
            trigger,
            shots,
            needed_capacity: None,
            target_radius: 0.0,
            _scenery: Box::default(),
        }
    }
}

fn random_shots(life_frames: RangeInclusive<u32>, seed: Seed) -> Box<[Bullet]> {
    let mut rng = seeded_rng(seed);
    let random_shot = |_| Bullet {
        position: random_point_outside_the_target(&mut rng),
        velocity: random_point(&mut rng, 3.0),
        frames_left: rng.u32(life_frames.clone()),
        id: BulletId(rng.u32(..)),
    };
    (0..DISTINCT_SHOTS).map(random_shot).collect()
}

fn random_point_outside_the_target(rng: &mut Rng) -> Vec2 {
    loop {
        let point = random_point(rng, 100.0);
        if !point.is_within(TARGET_RADIUS) {
            return point;
        }
    }
}
