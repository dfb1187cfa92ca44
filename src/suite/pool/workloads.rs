//! The workloads of the `pool` family, and the settings that they share.

use patternbench_games::protocol::SpareCapacity;
use patternbench_results::game::{Factor, Life, Scene};
use patternbench_results::{Seed, Size, SizeRule};

use super::csharp::write_script;
use super::object::Object;
use super::script::{self, Script};
use super::variants::{Pools, pool_variant};
use crate::patterns::pool::Allocate;
use crate::suite::{ALLOCATOR_CACHE_CAVEAT, Variant, Workload};

pub fn steady(pools: &Pools) -> Workload<Script> {
    let question = "With small, plain bullets, what does a whole frame cost?";
    at_a_constant_count("steady", question, Script::steady)
        .warn_about_capacity_and_heap()
        .holding(Object::Plain)
        .sizes([10, 100, 1000, 10_000])
        .variants(pools.every(Object::Plain))
        .why(
            "Every variant moves every live bullet, and only about one bullet in fifty is \
             replaced per frame, so a constant cost per shot is a small part of the frame. \
             `array` scans the pool for each shot. `list` shifts every idle object for each shot. \
             `generic-checked` scans the idle objects for each return, and has few, since it \
             grows on demand.",
        )
}

pub fn steady_prefab(pools: &Pools) -> Workload<Script> {
    let question = "With an engine-like object that is costly to build, what does a frame cost?";
    at_a_constant_count("steady-prefab", question, Script::steady)
        .warn_about_capacity_and_heap()
        .holding(Object::Prefab)
        .depends_on(Factor::Caches, &["allocate"], ALLOCATOR_CACHE_CAVEAT)
        .variants(pools.without_rust_style(Object::Prefab))
        .why(
            "The object owns four parts on the heap. Creating it takes five allocations, while \
             reusing it takes a few writes. Moving it costs the same either way.",
        )
}

/// Its size is the size of the object, so each pool is compiled once for each size.
pub fn fire_return(pools: &Pools) -> Workload<Script> {
    let mut variants = Vec::new();
    for object in Object::PADDED {
        for mut variant in pools.without_rust_style(object) {
            variant.only_at = Some(Size(object.bytes() as u64));
            variants.push(variant);
        }
    }
    let sizes = Object::PADDED.map(|object| object.bytes() as u64);
    let question = "Taking and returning alone: at what object size does pooling break even?";
    Workload::with_spare_capacity("fire-return", question, Script::fire_return)
        .warn_about_capacity_and_heap()
        .playable_in_csharp(|script, bytes, writer| {
            write_script(script, Object::Padded(bytes.get()), writer);
        })
        .units("bytes per object", "shot")
        .sizes(sizes)
        .allowed_sizes(SizeRule::OneOf(sizes.map(Size).into()))
        .parameter("shots per frame", script::RECALLED_SHOTS_PER_FRAME)
        .warm_up(2)
        .depends_on(Factor::Caches, &["allocate"], ALLOCATOR_CACHE_CAVEAT)
        .variants(variants)
        .why(
            "Nothing moves, so this is the cost of the pool itself. A new object must be \
             allocated and cleared, which grows with its size; a reused one is only reset.",
        )
}

pub fn occupancy(pools: &Pools) -> Workload<Script> {
    const CAPACITY: usize = 1000;
    let script = |percent_full: Size, seed, _| {
        let live = percent_full.get() * CAPACITY / 100;
        Script::refill(live, CAPACITY, seed)
    };
    let question = "In a pool of 1,000 objects, does it matter how many are in use?";
    at_a_constant_count("occupancy", question, script)
        .warn_about_heap_layout()
        .holding(Object::Plain)
        .units("percent full", "shot")
        .sizes([10, 50, 90])
        .allowed_sizes(SizeRule::UpTo(Size(100)))
        .parameter("capacity", CAPACITY as f64)
        .variants(pools.without_rust_style(Object::Plain))
        .why(
            "A shot from `array` walks past live objects, so it costs more as the pool fills. \
             `list` shifts the idle ones, so a shot costs more as the pool empties.",
        )
}

pub fn burst(pools: &Pools) -> Workload<Script> {
    let question = "Quiet frames, then a volley: what is the worst frame?";
    Workload::with_spare_capacity("burst", question, Script::burst)
        .with_flight_parameters()
        .warn_about_capacity_and_heap()
        .holding(Object::Plain)
        .units("bullets per volley", "shot")
        .cycle(script::BURST_CYCLE)
        .warm_up(2 * script::BURST_CYCLE)
        .profiled(2 * script::BURST_CYCLE)
        .variants(pools.without_rust_style(Object::Plain))
        .why(
            "All the shots of a cycle fall in one frame, and the cost per frame is the average \
             over the cycle. `array` also visits every slot in the quiet frames. \
             `growing-queue` grows during the first volley only. `generic` starts empty, and so \
             creates the whole first volley in one frame.",
        )
}

pub fn cold_start(pools: &Pools) -> Workload<Script> {
    let question =
        "Building the pool and firing the first wave: what does filling in advance cost?";
    Workload::with_spare_capacity("cold-start", question, Script::cold_start)
        .with_flight_parameters()
        .warn_about_capacity_and_heap()
        .holding(Object::Plain)
        .units("bullets in the wave", "shot")
        .sizes([100, 500, 2500])
        .restarts()
        .warn_about_prefilled_constant_time()
        .warm_up(2)
        .variants(pools.without_rust_style(Object::Plain))
        .why(
            "A pool filled in advance builds all of its objects, here twice as many as the wave \
             needs. `allocate` builds only those that are fired. So does `generic`. `array` takes \
             its objects from one allocation, but each shot scans past all the shots before it, \
             so the wave's cost grows with the square of its size. `list` shifts every idle \
             object for each shot, which is quadratic too. Tearing the pool down is off the clock.",
        )
}

pub fn scale(pools: &Pools) -> Workload<Script> {
    let question = "Up to a million bullets: how fast can a pool be?";
    at_a_constant_count("scale", question, Script::steady)
        .warn_about_capacity_and_heap()
        .holding(Object::Plain)
        .rust_only()
        .not_run_by_default()
        .sizes([1000, 10_000, 100_000, 1_000_000])
        .warn_about_fifo_reuse()
        .variants(pools.scalable())
        .why(
            "Once the bullets outgrow a cache, what counts is how many bytes a frame touches, and \
             in what order. A pool that gives each bullet a stable handle also pays for that.",
        )
}

/// Shows a garbage collector's pauses. Its size is the number of other objects in the game.
pub fn scene(pools: &Pools, bullets: Size) -> Workload<Script> {
    let script = move |other_objects, seed, spare_capacity| {
        Script::scene(bullets, other_objects, seed, spare_capacity)
    };
    let question = "In ten minutes of play, how often does the game stop, and for how long?";
    at_a_constant_count("scene", question, script)
        .warn_about_capacity_and_heap()
        .holding(Object::Prefab)
        .not_run_by_default()
        .units("other live objects", "shot")
        .sizes([1000, 20_000, 200_000, 1_000_000])
        .parameter("live bullets", bullets.0 as f64)
        .in_a_scene(Scene::FollowsSize)
        .variants(pools.without_rust_style(Object::Prefab))
        .keep_rivals(|name| ["queue", "generic"].contains(&name))
        .why("Rust has no collector, so nothing looks at the other objects.")
}

/// Replays the lifetimes that a user's game recorded. `lives` is sorted by spawn frame.
pub fn trace(
    lives: &[Life],
    peak_live: u64,
    scene_objects: Size,
    pools: &Pools,
) -> Workload<Script> {
    let last_despawn = lives.iter().map(|life| life.despawn).max();
    let frames = match (lives.first(), last_despawn) {
        (Some(first), Some(last_despawn)) => last_despawn.abs_diff(first.spawn),
        _ => 0,
    };
    let lives = lives.to_vec();
    let script = move |capacity: Size, _| Script::trace(&lives, frames as usize, capacity.get());
    Workload::new(
        "trace",
        "Which pool suits the lifetimes in your game?",
        script,
    )
    .holding(Object::Plain)
    .units("objects live at the peak", "spawn")
    .sizes([peak_live])
    .cycle(frames)
    .warm_up(frames)
    .parameter("capacity", peak_live as f64)
    .in_a_scene(Scene::Fixed(scene_objects))
    .variants(pools.every(Object::Plain))
    .warn_about_heap_layout()
    .why(
        "Each object is a plain bullet that moves in every frame of its life, and fixed pools \
             have just enough room. Figures per frame are averages over the whole trace.",
    )
}

/// Fires and recalls plain bullets as `fire-return` does, to compare the C# twins of `variants`. In
/// Rust, each of them is played by `allocate`. This is only for `experiments/trust`.
pub fn twins(variants: Vec<Variant>) -> Workload<Script> {
    let question = "What do taking and returning cost?";
    Workload::with_spare_capacity("twins", question, Script::fire_return)
        .holding(Object::Plain)
        .sizes([Object::Plain.bytes() as u64])
        .variants(variants.into_iter().map(pool_variant::<Allocate>))
}

/// A workload that replaces each returned bullet, so that the number in flight stays the same.
pub fn at_a_constant_count(
    name: &str,
    question: &str,
    script: impl Fn(Size, Seed, SpareCapacity) -> Script + 'static,
) -> Workload<Script> {
    Workload::with_spare_capacity(name, question, script)
        .with_flight_parameters()
        .units("live bullets", "shot")
        .warm_up(script::AGEING_FRAMES)
}

/// Settings that several pool workloads share.
impl Workload<Script> {
    /// Records what the pools hold, for the report and for C#.
    pub(in crate::suite) fn holding(self, object: Object) -> Self {
        self.parameter("object bytes", object.bytes() as f64)
            .playable_in_csharp(move |script, _, writer| write_script(script, object, writer))
    }

    /// Records how the bullets fly.
    fn with_flight_parameters(self) -> Self {
        self.parameter("shortest life in frames", *script::LIFE_FRAMES.start())
            .parameter("longest life in frames", *script::LIFE_FRAMES.end())
            .parameter("target radius", script::TARGET_RADIUS)
    }

    /// Records how many slots a fixed pool has. Warns about the pools whose times depend on that
    /// number, or on the heap.
    fn warn_about_capacity_and_heap(self) -> Self {
        self.parameter("capacity per live object", script::SLOTS_PER_OBJECT)
            .warn_about_heap_layout()
            .warn_about_prefilled_linear_time(
                "the spare capacity: here there are twice as many slots as live objects",
            )
    }
}
