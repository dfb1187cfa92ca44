//! Object pools: a gun fires bullets, which fly until their time is up or they hit something.
//!
//! Read [`Allocate`] first. Each later variant answers a flaw of the one before:
//!
//! | Variant | Answers | At the price of |
//! |---|---|---|
//! | [`Allocate`] | | An allocation per shot |
//! | [`ArrayPool`] | The allocation | A search per shot |
//! | [`ListPool`] | The search | A shift per shot |
//! | [`QueuePool`] | The shift | Shots dropped when it is empty |
//! | [`GrowingQueue`] | Dropped shots | A slow frame when it grows |
//! | [`GenericPool`] | A new class per kind of object | Callbacks; and that slow frame too, unless it is prewarmed |
//! | [`VecPool`] | A pointer to follow for each bullet | Nothing can point at a bullet |
//! | [`Packed`] | Moving bullets one at a time | More work per shot |
//!
//! With the `libraries` feature there are also pools on `slab`, `slotmap`, `thunderdome` and
//! `hecs`.
//!
//! # Adding a pool
//!
//! To measure a pool in your own project, implement [`Pool`] and pass it to `Suite::pool`, as
//! `examples/own_pool.rs` does. To add one to patternbench itself:
//!
//! 1. Copy `queue.rs` in this folder, and implement [`Pool`] in the copy. The first paragraph of
//!    its `//!` comment describes the pool in the report.
//! 2. Add its `mod` and `pub use` lines to this file.
//! 3. Add it to a list in `src/suite/pool/variants.rs`, which puts it in the workloads.
//! 4. Add it to the model test in `tests/patterns/pool.rs`.
//! 5. Measure it with `cargo run --release -- run 'pool/*/NAME' --quick`.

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

/// Somewhere to keep bullets in flight. No method promises an order of bullets.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::pool::{Bullet, Pool, QueuePool};
///
/// let mut pool = QueuePool::<Bullet>::with_capacity(8);
/// pool.fire(Bullet { velocity: Vec2::new(3.0, 0.0), frames_left: 60, ..Bullet::default() });
///
/// let mut hits = 0;
/// for _ in 0..2 {
///     pool.update(|position| position.x > 5.0, |_| hits += 1);
/// }
/// assert_eq!(hits, 1);
/// ```
pub trait Pool {
    /// A pool with room for `capacity` bullets in flight.
    fn with_capacity(capacity: usize) -> Self;

    /// Launches `shot`. Returns `false` if there was no room and the shot was dropped.
    fn fire(&mut self, shot: Bullet) -> bool;

    /// Calls [`Bullet::fly`] once on every live bullet. One whose flight ends is shown to
    /// `returned` and taken back.
    fn update(&mut self, hits: impl Fn(Vec2) -> bool + Sync, returned: impl FnMut(&Bullet));

    /// Takes back every live bullet without moving it, showing each to `returned`.
    fn recall(&mut self, returned: impl FnMut(&Bullet));

    /// Creates `count` objects ahead of need. Only a pool that creates on demand has work to do.
    /// The `pool` workloads never call it: such a pool grows as it would in a game.
    fn prewarm(&mut self, _count: usize) {}

    /// How many objects are built and waiting, for a pool that keeps such objects.
    fn idle(&self) -> Option<usize> {
        None
    }
}
