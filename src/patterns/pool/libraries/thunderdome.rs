//! The `thunderdome` crate: a slab whose stable handles carry a generation.
//!
//! - **Cost:** as a slab, with a generation in each slot.
//! - **Pitfall:** a frame visits vacant slots too, up to the most ever used.
//! - **Choose it** when a stale handle must be detected, and lookups must be quick.

use thunderdome::Arena;

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, Pool};

/// Bullets in an `Arena`.
pub struct ArenaPool(Arena<Bullet>);

impl Pool for ArenaPool {
    fn with_capacity(capacity: usize) -> Self {
        Self(Arena::with_capacity(capacity))
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        self.0.insert(shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, mut on_return: impl FnMut(&Bullet)) {
        self.0.retain(|_, bullet| {
            let ends = bullet.fly(&is_hit);
            if ends {
                on_return(bullet);
            }
            !ends
        });
    }

    fn recall(&mut self, mut on_return: impl FnMut(&Bullet)) {
        self.0.drain().for_each(|(_, bullet)| on_return(&bullet));
    }
}
