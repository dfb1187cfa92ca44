//! Object pools: a gun fires bullets, which fly until their time is up or they hit something.
//!
//! Read [`Allocate`] first. Most later variants fix a flaw of the one before:
//!
//! | Variant | Fixes | At the price of |
//! |---|---|---|
//! | [`Allocate`] | | An allocation per shot |
//! | [`ArrayPool`] | The allocation | A search per shot |
//! | [`ListPool`] | The search | A shift per shot |
//! | [`QueuePool`] | The shift | It still drops shots when no object is idle |
//! | [`GrowingQueue`] | Dropped shots | A slow frame when it grows |
//! | [`GenericPool`], as Unity's `ObjectPool<T>` | In C#, having to write a pool class for each type of object | Callbacks, and a slow frame when it grows |
//! | [`VecPool`] | A pointer to follow for each bullet | Bullets move in memory, so the game cannot keep a reference to one |
//! | [`Packed`] | Updating bullets one at a time | More work per shot |
//!
//! With the `libraries` feature there are also pools on `slab`, `slotmap`, `thunderdome` and
//! `hecs`.
//!
//! # Adding a pool
//!
//! To measure a pool in your own project, copy `examples/own_pool.rs`. It implements [`Pool`], passes
//! that type to `Suite::pool`, and installs the allocator that counts. Such a pool runs in `steady`,
//! `occupancy`, `burst`, `cold-start` and `scale`, on a trace, and on a scenario with
//! `object = "plain"`.
//!
//! To add one to patternbench itself:
//!
//! 1. Copy `queue.rs` in this folder to `mine.rs`, rename `QueuePool<T = Bullet>` to
//!    `MyPool<T = Bullet>`, and change its methods. `T` is the pooled object: any [`Projectile`],
//!    which is a [`Bullet`] or a larger object that holds one. For a pool that can store only
//!    `Bullet`, copy `vec.rs` instead.
//!
//!    If you copied `queue.rs`, keep `flying`, the list of objects in flight, so that your pool
//!    runs the same update loop as its rivals. Change only how idle objects are stored.
//!
//!    Whichever file you copied, rewrite the comments in `mine.rs`. The first paragraph of its `//!`
//!    comment describes the pool in the report, and must be ASCII.
//! 2. Add its `mod` and `pub use` lines to this file.
//! 3. In `tests/patterns/pool.rs`, add `follows_the_model::<MyPool>(Drops, capacity, &steps);` to
//!    `every_pool_follows_the_model`, and run that test. `Drops` is for a pool that refuses a shot
//!    when `capacity` bullets are in flight, as `queue.rs` does. Use `Grows` if it never refuses one.
//! 4. In `src/suite/pool/variants.rs`, add this to the `vec![…]` that ends `pools_for_any_projectile`:
//!
//!    ```text
//!    pool_variant::<pool::MyPool<T>>(builtin_variant!("mine", "pool/mine.rs")),
//!    ```
//!
//!    If you copied `vec.rs`, add the line to `rust_style_pools` instead, without `<T>`. The
//!    report charts the pools of that list as a separate group, "Rust-style". They run only in the
//!    workloads `steady` and `scale`, on a user's trace, and on a scenario with `object = "plain"`.
//!
//!    If taking or returning an object takes longer in a larger pool, also add `"mine"` to
//!    `TOO_SLOW_FOR_SCALE` in `variants.rs`.
//! 5. In `src/suite/pool/caveats.rs`, add `"mine"` to every list that describes your pool. In the
//!    workloads where it matters, the report then warns that your pool's time depends on the pool's
//!    capacity, or on how fragmented the heap is.
//!
//!    Then run `cargo run --release -- audit pool`, which looks for a missing warning. You are
//!    done when no row for `mine` says `MOVES`. The audit times the pools again in other set-ups,
//!    each of which varies one `Factor`, such as the capacity. A row gives one pool's time over that
//!    of the pool in its `over` column. It says `MOVES` if that ratio changes by more than a third,
//!    and the report warns of that factor for neither pool.
//!
//!    Suppose that the row `pool/burst/mine/100` (family, workload, pool and size) says so, and no
//!    list in `caveats.rs` fits. Then add ``.depends_on(FACTOR, &["mine"], "The time of `mine`
//!    depends on …")`` to the chain of calls in `fn burst`, in `src/suite/pool/workloads.rs`. The
//!    row's `with` column says which `FACTOR`:
//!
//!    | `with` | `FACTOR` |
//!    |---|---|
//!    | "4 slots per live object", or another number | `Factor::Capacity` |
//!    | "a heap full of small gaps" | `Factor::HeapLayout` |
//!    | "set up first to last", or "set up last to first" | `Factor::Order`: the order in which the rival pools are built |
//!    | "freed memory is …" | `Factor::Trimming`: when malloc gives freed memory back to the system |
//!    | "no fast bins", or "a thread cache of 64" | `Factor::Caches`: how many freed blocks malloc keeps at hand |
//!
//! 6. Run `cargo test korean_has_every_sentence_of_the_suite`. It fails, and prints an id for each
//!    new sentence: your description, any that you gave to `depends_on`, and the warnings of each
//!    `PREFILLED_*` list in `caveats.rs` that has your pool. Those warnings contain the pool's
//!    name. Add each id to `crates/games/src/messages/ko.ftl`, with the sentence in Korean. An id is
//!    its English sentence with hyphens, so this is the line for the description of `queue.rs`:
//!
//!    ```text
//!    text-idle-objects-wait-in-a-first-in-first-out-queue = 대기 중인 객체를 선입선출 큐에 둔다.
//!    ```
//!
//! 7. If your pool has a counterpart in Unity, add it to the table of pools in `docs/patterns.md`.
//!    If it is in `rust_style_pools`, add it to the first table in `docs/fastest-pool.md`.
//!    If it fixes a flaw of another pool, add it to the table above.
//! 8. If it allocates nothing after a workload's warm-up, add its cases to the first `[[budget]]`
//!    in `ci/gate.toml`: `"pool/steady*/mine"` and `"pool/burst/mine"` for a copy of `queue.rs`, or
//!    `"pool/*/mine"` for a copy of `vec.rs`. A copy of `queue.rs` cannot use `pool/*/mine`,
//!    because it also runs in `cold-start`, which builds the pool while it measures.
//! 9. Measure it beside the others with `cargo run --release -- run pool/steady --quick`. It is in
//!    the report's charts and tables. Unless it has a C# twin, the report's section "Which bullet
//!    pool?" mentions it only if it is the fastest of all.
//!
//! # Adding a C# twin (optional)
//!
//! If Unity courses teach your pool, give it a C# version, its twin. The pool must be in
//! `pools_for_any_projectile`. Adding `csharp:` in step 2 below also marks the pool as taught, so
//! `run --taught`, the report's advice and the student's paper include it.
//!
//! 1. Copy `src/csharp/Pools/QueuePool.cs` to `MyPool.cs`, and name the class after the file.
//!    Rewrite its constructor, `Get` and `Release`. `Get` returns `null` to drop a shot. Our
//!    program that runs the twins (`src/csharp/Player`) moves the bullets, so there is no `update`.
//! 2. Add `csharp: "Pools/MyPool.cs"` to its `builtin_variant!`.
//! 3. Add it to the paper and the advice, in `crates/games/src`:
//!    - In `paper/contents.rs`, add `Mine` to the enum `TaughtVariant`, and to `TaughtVariant::id`
//!      and `Topic::twins`.
//!    - In `paper/key_lines.rs`, add entries for `pool/mine.rs` and `Pools/MyPool.cs`. Each quotes
//!      a line or two for the paper to show.
//!    - In `messages/en.ftl` and `messages/ko.ftl`, add three messages like those of `queue`.
//!      `name-pool-mine` is its name in the paper, and `about-pool-mine` is its description there.
//!      `familiar-pool-mine` is its everyday name in the report's advice, and needs an
//!      `.in-a-sentence` line too, such as "the queue pool".
//! 4. Add it to the table of twins in `docs/csharp.md`.
//! 5. To measure its collector pauses, add `"mine"` to the list `["queue", "generic"]` in the function
//!    `scene` of `src/suite/pool/workloads.rs`.
//! 6. With Mono installed, two tests that count the cases now fail: those that expect "116 of 116" in
//!    `tests/commands/csharp.rs`, and "14 of 14" in `own_csharp.rs`. Give each its new number.

mod allocate;
mod array;
mod bullet;
mod flying;
mod generic;
mod growing_queue;
#[cfg(feature = "libraries")]
mod libraries;
mod list;
mod object_pool;
mod packed;
pub mod payload;
mod prefab;
mod queue;
mod vec;

pub use allocate::Allocate;
pub use array::ArrayPool;
pub use bullet::{Bullet, BulletId, Projectile};
pub use generic::{CheckedPool, GenericPool};
pub use growing_queue::GrowingQueue;
#[cfg(feature = "libraries")]
pub use libraries::{ArenaPool, HecsPool, SlabPool, SlotMapPool};
pub use list::ListPool;
pub use object_pool::{ObjectPool, PoolError};
#[cfg(feature = "parallel")]
pub use packed::PackedParallel;
pub use packed::{BulletMut, Packed, PackedWith};
pub use prefab::Prefab;
pub use queue::QueuePool;
pub use vec::VecPool;

use super::Vec2;

/// Owns the bullets in flight, and updates them. No method promises an order of bullets.
///
/// `fire` stands for the `Get` of Unity's `ObjectPool<T>`. The pool keeps the bullet and moves it,
/// so there is no `Release`: `update` takes back those that have finished, and `recall` takes back
/// all.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::pool::{Bullet, Pool, QueuePool};
///
/// let mut pool = QueuePool::<Bullet>::with_capacity(8);
/// pool.fire(Bullet { velocity: Vec2::new(3.0, 0.0), frames_left: 60, ..Bullet::default() });
///
/// let mut returned_count = 0;
/// for _ in 0..2 {
///     pool.update(|position| position.x > 5.0, |_| returned_count += 1);
/// }
/// assert_eq!(returned_count, 1);
/// ```
pub trait Pool {
    /// A pool with room for `capacity` bullets in flight. A pool that is filled in advance creates
    /// its objects here. A pool that grows may ignore `capacity`.
    fn with_capacity(capacity: usize) -> Self;

    /// Launches `shot`. Returns `false` if there was no room and the shot was dropped.
    fn fire(&mut self, shot: Bullet) -> bool;

    /// Calls [`Bullet::fly`] once on every live bullet, and takes back each for which it returns
    /// `true`, which means that its flight has ended.
    ///
    /// - `is_hit` is the game's collision test. It is given a bullet's new position, and returns
    ///   `true` if the bullet hits something there, which ends its flight. It is `Sync` so that
    ///   `PackedParallel` can call it from several threads. Your pool need not use threads.
    /// - `on_return` is called once with each bullet whose flight ends, by a hit or because its
    ///   time is up.
    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, on_return: impl FnMut(&Bullet));

    /// Takes back every live bullet without moving it, and calls `on_return` with each.
    fn recall(&mut self, on_return: impl FnMut(&Bullet));

    /// Creates `count` objects ahead of need. This is optional: only the `shooter` family calls it,
    /// so it does not affect the `pool` workloads.
    fn prewarm(&mut self, _count: usize) {}

    /// How many objects are built and waiting, for a pool that keeps such objects. This is
    /// optional: the report only shows it, as "idle objects".
    fn idle(&self) -> Option<usize> {
        None
    }
}
