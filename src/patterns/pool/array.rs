//! A fixed array, filled in advance; each shot scans from index 0 for an inactive object.
//!
//! - **Cost:** no allocation, but a shot walks past the live bullets, and a frame visits every
//!   slot, in use or not.
//! - **Pitfall:** the scan is invisible with ten bullets and ruinous with ten thousand. When
//!   every slot is taken, the shot is dropped.
//! - **Choose it** for a handful of objects, where it is the simplest pool to get right.

use super::{Bullet, Pool, Projectile};
use crate::patterns::Vec2;

/// The classroom's first pool.
pub struct ArrayPool<T = Bullet> {
    slots: Box<[Slot<T>]>,
}

#[derive(Default)]
struct Slot<T> {
    active: bool,
    object: T,
}

impl<T: Projectile> Pool for ArrayPool<T> {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            slots: (0..capacity).map(|_| Slot::default()).collect(),
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        let Some(slot) = self.slots.iter_mut().find(|slot| !slot.active) else {
            return false;
        };
        slot.active = true;
        slot.object.launch(shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, mut on_return: impl FnMut(&Bullet)) {
        for slot in self.slots.iter_mut().filter(|slot| slot.active) {
            if slot.object.bullet().fly(&is_hit) {
                on_return(slot.object.bullet());
                slot.active = false;
            }
        }
    }

    fn recall(&mut self, mut on_return: impl FnMut(&Bullet)) {
        for slot in self.slots.iter_mut().filter(|slot| slot.active) {
            on_return(slot.object.bullet());
            slot.active = false;
        }
    }

    fn idle(&self) -> Option<usize> {
        Some(self.slots.iter().filter(|slot| !slot.active).count())
    }
}
