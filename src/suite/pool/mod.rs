//! The `pool` family: its variants, workloads and claims.

mod claims;
mod gun;
mod payload;
mod scene;
mod script;
mod shortage;
mod tape;
mod variants;

use patternbench_results::game::{Factor, Life, Scene};
use patternbench_results::{Size, SizeRule};
pub use scene::SCENE_BULLETS;
pub use script::Script;
pub use variants::{Object, Pools, played};

use super::{CACHED, Family, IN_A_ROW, SpareCapacity, Variant, Workload};
use crate::patterns::pool::Allocate;

pub const ABOUT: &str = "A gun fires bullets, which move each frame and return when their time is \
                         up or they hit something. Where should the bullets come from?";

pub fn family(pools: &Pools, scene_bullets: Size) -> Family {
    let plain = || pools.holding(Object::Plain);
    let mut family =
        Family::new("pool", ABOUT).workload(steady().variants(pools.every(Object::Plain)));
    if pools.has_builtin {
        family = claims::all().into_iter().fold(family, Family::claim);
        family = family
            .workload(steady_prefab().variants(pools.holding(Object::Prefab)))
            .workload(fire_return(pools));
    }
    family = [occupancy(), burst(), cold_start()]
        .into_iter()
        .fold(family, |family, workload| {
            family.workload(workload.variants(plain()))
        })
        .workload(scale().variants(pools.scalable()));
    if pools.has_builtin {
        family
            .workload(payload::workload())
            .workload(scene::workload(pools, scene_bullets))
    } else {
        family
    }
}

/// The family with one workload, which replays a user's trace.
pub fn replaying(lives: &[Life], peak_live: u64, scene_objects: Size, pools: &Pools) -> Family {
    let (lives, end) = (lives.to_vec(), lives.iter().map(|life| life.despawn).max());
    let frames = lives
        .first()
        .zip(end)
        .map_or(0, |(first, end)| end.abs_diff(first.spawn));
    let script = move |size: Size, _| Script::trace(&lives, frames as usize, size.get());
    let workload = Workload::new(
        "trace",
        "Which pool suits the lifetimes in your game?",
        script,
    )
    .units("objects live at the peak", "spawn")
    .sizes([peak_live])
    .cycle(frames)
    .warm_up(frames)
    .parameter("capacity", peak_live as f64)
    .in_a_scene(Scene::Of(scene_objects))
    .why(
        "Each object is a plain bullet that moves in every frame of its life, and fixed pools \
             have just enough room. Figures per frame are averages over the whole trace.",
    );
    Family::new("pool", ABOUT)
        .workload(holding(workload, Object::Plain).variants(pools.every(Object::Plain)))
}

/// A workload that replaces each returned bullet, so that the number in flight stays the same.
fn refilled(
    name: &str,
    question: &str,
    live_and_capacity: fn(usize, SpareCapacity) -> (usize, usize),
) -> Workload<Script> {
    let script = move |size: Size, seed, room| {
        let (live, capacity) = live_and_capacity(size.get(), room);
        Script::refill(live, capacity, seed)
    };
    flying(Workload::with_room(name, question, script))
        .units("live bullets", "shot")
        .warm_up(script::AGEING_FRAMES)
}

/// Records how the bullets of a workload fly.
fn flying(workload: Workload<Script>) -> Workload<Script> {
    workload
        .parameter("shortest life in frames", *script::LIFE.start())
        .parameter("longest life in frames", *script::LIFE.end())
        .parameter("target radius", script::TARGET_RADIUS)
}

/// Records the size of the objects, and the capacity of a fixed pool.
fn with_spare_room(workload: Workload<Script>, object: Option<Object>) -> Workload<Script> {
    let workload = workload.parameter("capacity per live object", script::SLOTS_PER_OBJECT);
    let workload = follows_capacity(
        workload,
        "the spare capacity: here there are twice as many slots as live objects",
    );
    match object {
        Some(object) => holding(workload, object),
        None => workload
            .portable(|script, size, out| tape::write(script, Object::Padded(size.get()), out)),
    }
}

/// Records what the pools hold, for the report and for C#.
pub fn holding(workload: Workload<Script>, object: Object) -> Workload<Script> {
    let workload = workload.parameter("object bytes", object.bytes() as f64);
    workload.portable(move |script, _, out| tape::write(script, object, out))
}

fn on_the_heap(workload: Workload<Script>) -> Workload<Script> {
    let boxed = [
        "allocate",
        "list",
        "queue",
        "generic",
        "generic-checked",
        "growing-queue",
    ];
    workload.depends_on(Factor::Tenants, &boxed, IN_A_ROW)
}

/// Names the variants that work through the idle objects. `what` sets how many there are.
pub fn follows_capacity(workload: Workload<Script>, what: &str) -> Workload<Script> {
    ["list", "array"]
        .into_iter()
        .fold(on_the_heap(workload), |workload, variant| {
            let sentence = format!("The time of `{variant}` follows {what}.");
            workload.depends_on(Factor::Capacity, &[variant], &sentence)
        })
}

fn half_full(live: usize, room: SpareCapacity) -> (usize, usize) {
    (live, room.capacity(live, script::SLOTS_PER_OBJECT))
}

fn steady() -> Workload<Script> {
    let question = "With small, plain bullets, what does a whole frame cost?";
    with_spare_room(refilled("steady", question, half_full), Some(Object::Plain))
        .sizes([10, 100, 1000, 10_000])
        .why(
            "Every variant moves every live bullet, and only about one bullet in fifty is \
             replaced per frame, so a constant cost per shot is a small part of the frame. \
             `array` scans the pool for each shot. `list` shifts every idle object for each shot. \
             `generic-checked` scans the idle objects for each return, and has few, since it \
             grows on demand.",
        )
}

fn scale() -> Workload<Script> {
    let question = "Up to a million bullets: how fast can a pool be?";
    let mut workload = with_spare_room(refilled("scale", question, half_full), Some(Object::Plain))
        .sizes([1000, 10_000, 100_000, 1_000_000])
        .depends_on(
            Factor::Capacity,
            &["queue"],
            "`queue` takes its idle objects in turn, so the memory it touches follows the capacity.",
        )
        .why(
            "Once the bullets outgrow a cache, what counts is how many bytes a frame touches, and \
             in what order. A pool that gives each bullet a stable handle also pays for that.",
        );
    (workload.info.core, workload.info.game.is_portable) = (false, false);
    workload
}

fn steady_prefab() -> Workload<Script> {
    let question = "With an engine-like object that is costly to build, what does a frame cost?";
    with_spare_room(
        refilled("steady-prefab", question, half_full),
        Some(Object::Prefab),
    )
    .why(
        "The object owns four parts on the heap. Creating it takes five allocations, while \
             reusing it takes a few writes. Moving it costs the same either way.",
    )
}

/// Fires and recalls plain bullets, the same number in each frame, through these pools alone.
pub fn fire_return_through(name: &str, variants: Vec<Variant>) -> Workload<Script> {
    let script = |_, seed, room| Script::fire_return(seed, room);
    let workload = Workload::with_room(name, "What do taking and returning cost?", script);
    let size = Object::Plain.bytes() as u64;
    let played = variants.into_iter().map(played::<Allocate>);
    holding(workload, Object::Plain)
        .sizes([size])
        .variants(played)
}

fn fire_return(pools: &Pools) -> Workload<Script> {
    let sizes = Object::PADDED.map(|object| object.bytes() as u64);
    let of_size = |(object, size)| {
        pools
            .holding(object)
            .into_iter()
            .map(move |variant| Variant {
                only_at: Some(Size(size)),
                ..variant
            })
    };
    let question = "Taking and returning alone: at what object size does pooling break even?";
    let script = |_, seed, room| Script::fire_return(seed, room);
    with_spare_room(Workload::with_room("fire-return", question, script), None)
        .units("bytes per object", "shot")
        .sizes(sizes)
        .allowed(SizeRule::OneOf(sizes.map(Size).into()))
        .parameter("shots per frame", script::HANDFUL)
        .warm_up(2)
        .depends_on(Factor::Caches, &["allocate"], CACHED)
        .variants(Object::PADDED.into_iter().zip(sizes).flat_map(of_size))
        .why(
            "Nothing moves, so this is the cost of the pool itself. A new object must be \
             allocated and cleared, which grows with its size; a reused one is only reset.",
        )
}

fn occupancy() -> Workload<Script> {
    const CAPACITY: u16 = 1000;
    let question = "In a pool of 1,000 objects, does it matter how many are in use?";
    let fill = |percent, _| (percent * usize::from(CAPACITY) / 100, CAPACITY.into());
    holding(
        on_the_heap(refilled("occupancy", question, fill)),
        Object::Plain,
    )
    .units("percent full", "shot")
    .sizes([10, 50, 90])
    .allowed(SizeRule::UpTo(Size(100)))
    .parameter("capacity", CAPACITY)
    .why(
        "A shot from `array` walks past live objects, so it costs more as the pool fills. \
             `list` shifts the idle ones, so a shot costs more as \
             the pool empties.",
    )
}

fn burst() -> Workload<Script> {
    let question = "Quiet frames, then a volley: what is the worst frame?";
    let script = |size: Size, seed, room| Script::burst(size.get(), seed, room);
    with_spare_room(
        flying(Workload::with_room("burst", question, script)),
        Some(Object::Plain),
    )
    .units("bullets per volley", "shot")
    .cycle(script::BURST_CYCLE)
    .warm_up(2 * script::BURST_CYCLE)
    .profiled(2 * script::BURST_CYCLE)
    .why(
        "All the shots of a cycle fall in one frame, and the cost per frame is the average \
             over the cycle. `array` also visits every slot in the quiet frames. \
             `growing-queue` grows during the first volley only. `generic` starts empty, and so \
             creates the whole first volley in one frame.",
    )
}

fn cold_start() -> Workload<Script> {
    let question =
        "Building the pool and firing the first wave: what does filling in advance cost?";
    let script = |size: Size, seed, room| Script::cold_start(size.get(), seed, room);
    with_spare_room(
        flying(Workload::with_room("cold-start", question, script)),
        Some(Object::Plain),
    )
    .units("bullets in the wave", "shot")
    .sizes([100, 500, 2500])
    .restarts()
    .depends_on(
        Factor::Capacity,
        &["queue"],
        "`queue` builds an object for every slot, so its time follows the capacity.",
    )
    .warm_up(2)
    .why(
        "A pool filled in advance builds all of its objects, here twice as many as the wave \
             needs. `allocate` builds only those that are fired. So does `generic`. `array` takes \
             its objects from one allocation, but each shot scans past all the shots before it, \
             so the wave's cost grows with the square of its size. `list` shifts every idle \
             object for each shot, which is quadratic too. Tearing the pool down is off the clock.",
    )
}
