//! The `slotmap` crate's dense map: bullets packed together, behind a table of stable handles.
//!
//! - **Cost:** a frame walks only live bullets; each shot and return also updates the table.
//! - **Pitfall:** reaching a bullet by its handle takes two steps.
//! - **Choose it** when you need safe handles, and iterate more than you look up.

use slotmap::{DefaultKey, DenseSlotMap};

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, Pool};

/// Bullets in a `DenseSlotMap`.
pub struct SlotMapPool(DenseSlotMap<DefaultKey, Bullet>);

impl Pool for SlotMapPool {
    fn with_capacity(capacity: usize) -> Self {
        Self(DenseSlotMap::with_capacity(capacity))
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
