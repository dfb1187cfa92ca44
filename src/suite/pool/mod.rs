//! The `pool` family: its variants, workloads and claims.

mod claims;
mod gun;
mod script;
mod shortage;
mod variants;

pub use script::Script;
pub use variants::{Object, Pools, played};

use super::{CACHED, Family, IN_A_ROW, Room, Variant, Workload};
use patternbench_tool::results::Life;
use patternbench_tool::results::{Factor, Size, SizeRule};

pub const ABOUT: &str = "A gun fires bullets, which move each frame and return when their time is \
                         up or they hit something. Where should the bullets come from?";

pub fn family(pools: &Pools) -> Family {
    let plain = || pools.holding(Object::Plain);
    let mut family =
        Family::new("pool", ABOUT).workload(steady().variants(pools.every(Object::Plain)));
    if pools.has_builtin {
        family = claims::all().into_iter().fold(family, Family::claim);
        family = family
            .workload(steady_prefab().variants(pools.holding(Object::Prefab)))
            .workload(fire_return(pools));
    }
    [occupancy(), burst(), cold_start()]
        .into_iter()
        .fold(family, |family, workload| family.workload(workload.variants(plain())))
        .workload(scale().variants(pools.scalable()))
}

/// The family with one workload, which replays a user's trace.
pub fn replaying(lives: &[Life], peak_live: u64, pools: &Pools) -> Family {
    let (lives, end) = (lives.to_vec(), lives.iter().map(|life| life.despawn).max());
    let frames = lives.first().zip(end).map_or(0, |(first, end)| end.abs_diff(first.spawn));
    let script = move |size: Size, _| Script::trace(&lives, frames as usize, size.get());
    let workload = Workload::new("trace", "Which pool suits the lifetimes in your game?", script)
        .units("objects live at the peak", "spawn")
        .sizes([peak_live])
        .cycle(frames)
        .warm_up(frames)
        .parameter("capacity", peak_live as f64)
        .parameter("object bytes", Object::Plain.bytes() as f64)
        .why(
            "Each object is a plain bullet that moves in every frame of its life, and fixed pools \
             have just enough room. Figures per frame are averages over the whole trace.",
        )
        .in_unity(allocator_caveat());
    Family::new("pool", ABOUT).workload(workload.variants(pools.every(Object::Plain)))
}

pub fn allocator_caveat() -> &'static str {
    "Scans and shifts follow from the algorithm. The price of `allocate` is that of Rust's \
         allocator: Unity adds `Instantiate` and garbage collection."
}

/// A workload that replaces each returned bullet, so that the number in flight stays the same.
fn refilled(
    name: &str,
    question: &str,
    live_and_capacity: fn(usize, Room) -> (usize, usize),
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
        Some(object) => workload.parameter("object bytes", object.bytes() as f64),
        None => workload,
    }
}

fn on_the_heap(workload: Workload<Script>) -> Workload<Script> {
    let boxed = ["allocate", "list", "queue", "generic", "generic-checked", "growing-queue"];
    workload.depends_on(Factor::Tenants, &boxed, IN_A_ROW)
}

/// Names the variants that work through the idle objects. `what` sets how many there are.
pub fn follows_capacity(workload: Workload<Script>, what: &str) -> Workload<Script> {
    ["list", "array"].into_iter().fold(on_the_heap(workload), |workload, variant| {
        let sentence = format!("The time of `{variant}` follows {what}.");
        workload.depends_on(Factor::Capacity, &[variant], &sentence)
    })
}

fn half_full(live: usize, room: Room) -> (usize, usize) {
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
        .in_unity(allocator_caveat())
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
        )
        .in_unity(
            "Packing the data takes arrays of \
             structs or Burst jobs, not `GameObject`s.",
        );
    workload.info.core = false;
    workload
}

fn steady_prefab() -> Workload<Script> {
    let question = "With an engine-like object that is costly to build, what does a frame cost?";
    with_spare_room(refilled("steady-prefab", question, half_full), Some(Object::Prefab))
        .why(
            "The object owns four parts on the heap. Creating it takes five allocations, while \
             reusing it takes a few writes. Moving it costs the same either way.",
        )
        .in_unity(
            "The costlier the object, the more a pool should save. A real prefab has more to \
             build than this one.",
        )
}

fn fire_return(pools: &Pools) -> Workload<Script> {
    let sizes = Object::PADDED.map(|object| object.bytes() as u64);
    let of_size = |(object, size)| {
        pools
            .holding(object)
            .into_iter()
            .map(move |variant| Variant { only_at: Some(Size(size)), ..variant })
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
        .in_unity(
            "This compares pools with Rust's allocator. A garbage collector allocates \
             differently and pays later.",
        )
}

fn occupancy() -> Workload<Script> {
    const CAPACITY: u16 = 1000;
    let question = "In a pool of 1,000 objects, does it matter how many are in use?";
    on_the_heap(refilled("occupancy", question, |percent, _| {
        (percent * usize::from(CAPACITY) / 100, CAPACITY.into())
    }))
    .units("percent full", "shot")
    .sizes([10, 50, 90])
    .allowed(SizeRule::UpTo(Size(100)))
    .parameter("capacity", CAPACITY)
    .parameter("object bytes", Object::Plain.bytes() as f64)
    .why(
        "A shot from `array` walks past live objects, so it costs more as the pool fills. \
             `list` shifts the idle ones, so a shot costs more as \
             the pool empties.",
    )
    .in_unity("What gets scanned or shifted follows from the algorithm.")
}

fn burst() -> Workload<Script> {
    let question = "Quiet frames, then a volley: what is the worst frame?";
    let script = |size: Size, seed, room| Script::burst(size.get(), seed, room);
    with_spare_room(flying(Workload::with_room("burst", question, script)), Some(Object::Plain))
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
        .in_unity(
            "Scans and shifts pile up in the volley's frame, and so would every `Instantiate`.",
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
    .in_unity(
        "How many objects get built follows from the algorithm. Each would be an \
             `Instantiate`, in an array too.",
    )
}
