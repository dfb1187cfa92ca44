//! The `pool` family: its variants, workloads and claims.

mod claims;
mod gun;
mod script;

use gun::Gun;
use script::{Padded, Script};

use super::variant::described;
use super::workload::Entry;
use super::{Family, Variant, Workload};
use crate::patterns::pool::{self, Bullet, Pool, Prefab, Projectile};
use crate::results::{Carry, Size, SizeRule};

fn entry<P: Pool + 'static>(variant: Variant) -> Entry<Script> {
    Entry::new::<Gun<P>>(variant)
}

/// The pools that courses teach, holding objects of type `T`.
fn taught<T: Projectile>() -> Vec<Entry<Script>> {
    vec![
        entry::<pool::Allocate<T>>(described!("allocate", "pool/allocate.rs")),
        entry::<pool::ArrayPool<T>>(described!("array", "pool/array.rs")),
        entry::<pool::ListPool<T>>(described!("list", "pool/list.rs")),
        entry::<pool::QueuePool<T>>(described!("queue", "pool/queue.rs")),
        entry::<pool::GenericPool<T>>(described!("generic", "pool/generic.rs")),
        entry::<pool::CheckedPool<T>>(described!("generic-checked", "pool/generic.rs").mechanism(
            "The generic pool with its duplicate check on: each return scans every idle object.",
        )),
        entry::<pool::GrowingQueue<T>>(described!("growing-queue", "pool/growing_queue.rs")),
    ]
}

pub fn family() -> Family {
    let about = "A gun fires bullets, which move each frame and return when their time is up or \
                 they hit something. Where should the bullets come from?";
    (claims::all().into_iter().fold(Family::new("pool", about), Family::claim))
        .workload(steady().entries(taught::<Bullet>()))
        .workload(steady_prefab().entries(taught::<Prefab>()))
        .workload(fire_return())
        .workload(occupancy().entries(taught::<Bullet>()))
        .workload(burst().entries(taught::<Bullet>()))
        .workload(cold_start().entries(taught::<Bullet>()))
}

/// A workload that replaces each returned bullet, so that the number in flight stays the same.
fn refilled(
    name: &str,
    question: &str,
    live_and_capacity: fn(usize) -> (usize, usize),
) -> Workload<Script> {
    let script = move |size: Size, seed| {
        let (live, capacity) = live_and_capacity(size.get());
        Script::refill(live, capacity, seed)
    };
    flying(Workload::new(name, question, script))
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

fn half_full(live: usize) -> (usize, usize) {
    (live, 2 * live)
}

fn steady() -> Workload<Script> {
    refilled("steady", "With small, plain bullets, what does a whole frame cost?", half_full)
        .sizes([10, 100, 1000, 10_000])
        .why(
            "Every variant moves every live bullet, and only about one bullet in fifty is \
             replaced per frame, so a constant cost per shot is a small part of the frame. A \
             scan or a shift per shot grows with the pool, and is paid once per shot.",
        )
        .carry(Carry::Partly(
            "Scans and shifts cost in any language. The price of `allocate` is that of Rust's \
             allocator: Unity adds `Instantiate` and garbage collection."
                .into(),
        ))
}

fn steady_prefab() -> Workload<Script> {
    let question = "With an engine-like object that is costly to build, what does a frame cost?";
    refilled("steady-prefab", question, half_full)
        .why(
            "The object owns four parts on the heap. Creating it takes five allocations, while \
             reusing it takes a few writes. Moving it costs the same either way.",
        )
        .carry(Carry::Partly(
            "The costlier the object, the more a pool saves, in any engine. A real prefab costs \
             far more to build than this one."
                .into(),
        ))
}

fn fire_return() -> Workload<Script> {
    fn sized<const PADDING: usize>() -> impl Iterator<Item = Entry<Script>> {
        let size = Size(size_of::<Padded<PADDING>>() as u64);
        taught::<Padded<PADDING>>().into_iter().map(move |entry| entry.only_at(size))
    }
    const SIZES: [u64; 4] = [32, 256, 2048, 16_384];
    const BULLET: usize = size_of::<Bullet>();
    let question = "Taking and returning alone: at what object size does pooling break even?";
    Workload::new("fire-return", question, |_, seed| Script::fire_return(seed))
        .units("bytes per object", "shot")
        .sizes(SIZES)
        .allowed(SizeRule::OneOf(SIZES.map(Size).into()))
        .parameter("shots per frame", script::HANDFUL)
        .warm_up(2)
        .entries(sized::<{ 32 - BULLET }>())
        .entries(sized::<{ 256 - BULLET }>())
        .entries(sized::<{ 2048 - BULLET }>())
        .entries(sized::<{ 16_384 - BULLET }>())
        .why(
            "Nothing moves, so this is the cost of the pool itself. A new object must be \
             allocated and cleared, which grows with its size; a reused one is only reset. An \
             allocator may also hand a run of large freed blocks back to the system, and then \
             pays for fresh pages in the next frame.",
        )
        .carry(Carry::No(
            "This compares pools with Rust's allocator. A garbage collector allocates \
             differently and pays later."
                .into(),
        ))
}

fn occupancy() -> Workload<Script> {
    const CAPACITY: u16 = 1000;
    let question = "In a pool of 1,000 objects, does it matter how many are in use?";
    refilled("occupancy", question, |percent| {
        (percent * usize::from(CAPACITY) / 100, CAPACITY.into())
    })
    .units("percent full", "shot")
    .sizes([10, 50, 90])
    .allowed(SizeRule::UpTo(Size(100)))
    .parameter("capacity", CAPACITY)
    .why(
        "A shot from `array` walks past live objects, so it costs more as the pool fills. \
             `list` and `generic-checked` work through the idle ones, so a shot costs more as \
             the pool empties.",
    )
    .carry(Carry::Yes("What gets scanned or shifted follows from the algorithm.".into()))
}

fn burst() -> Workload<Script> {
    let question = "Quiet frames, then a volley: what is the worst frame?";
    flying(Workload::new("burst", question, |size, seed| Script::burst(size.get(), seed)))
        .units("bullets per volley", "shot")
        .cycle(script::BURST_CYCLE)
        .warm_up(2 * script::BURST_CYCLE)
        .profiled(2 * script::BURST_CYCLE)
        .why(
            "All the shots of a cycle fall in one frame, and the cost per frame is the average \
             over the cycle. `array` also visits every slot in the quiet frames. \
             `growing-queue` grows during the first volley only.",
        )
        .carry(Carry::Partly(
            "Scans and shifts pile up in the volley's frame in any language. In Unity, so would \
             every `Instantiate`."
                .into(),
        ))
}

fn cold_start() -> Workload<Script> {
    let question =
        "Building the pool and firing the first wave: what does filling in advance cost?";
    flying(Workload::new("cold-start", question, |size, seed| Script::cold_start(size.get(), seed)))
        .units("bullets in the wave", "shot")
        .sizes([100, 500, 2500])
        .restarts()
        .warm_up(2)
        .why(
            "A pool filled in advance builds all of its objects, here twice as many as the wave \
             needs. `allocate` and the generic pools build only those that are fired, and \
             `array` takes its objects from one allocation.",
        )
        .carry(Carry::Partly(
            "How many objects get built follows from the algorithm. In Unity each is an \
             `Instantiate`, in an array too."
                .into(),
        ))
}
