//! Bullets that carry the game's own data, which the hit test reads.

mod boxed;
#[cfg(feature = "libraries")]
mod slab;
mod vec;

pub use boxed::BoxesWith;
pub use vec::VecWith;

#[cfg(feature = "libraries")]
pub use self::slab::SlabWith;
use super::{Bullet, PackedWith};
use crate::patterns::Vec2;

/// As [`Pool`](super::Pool), for bullets that each carry a `D`.
pub trait PoolWith<D> {
    /// A pool with room for `capacity` bullets in flight.
    fn with_room(capacity: usize) -> Self;
    /// Adds a bullet.
    fn launch(&mut self, shot: Bullet, data: D);
    /// Moves every bullet. One whose flight ends is shown to `on_return` and taken out.
    fn fly(&mut self, is_hit: impl Fn(Vec2, &D) -> bool, on_return: impl FnMut(&Bullet, &D));
}

impl<D: Copy> PoolWith<D> for PackedWith<D> {
    fn with_room(capacity: usize) -> Self {
        Self::with_capacity(capacity)
    }

    #[inline]
    fn launch(&mut self, shot: Bullet, data: D) {
        self.launch(shot, data);
    }

    #[inline]
    fn fly(&mut self, is_hit: impl Fn(Vec2, &D) -> bool, on_return: impl FnMut(&Bullet, &D)) {
        self.fly(is_hit, on_return);
    }
}
