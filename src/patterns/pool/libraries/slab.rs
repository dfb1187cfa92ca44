//! The `slab` crate: one array, whose vacant slots form a free list. Handles are stable.
//!
//! - **Cost:** constant per shot. A frame visits vacant slots too, up to the most ever used.
//! - **Pitfall:** a key is reused, so a stale one names some other bullet without complaint.
//! - **Choose it** when you need handles and can be sure to forget them in time.

use slab::Slab;

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, Pool};

/// Bullets in a `Slab`.
pub struct SlabPool(Slab<Bullet>);

impl Pool for SlabPool {
    fn with_capacity(capacity: usize) -> Self {
        Self(Slab::with_capacity(capacity))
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
        self.0.drain().for_each(|bullet| on_return(&bullet));
    }
}
