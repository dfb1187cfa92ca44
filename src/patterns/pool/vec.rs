//! A plain `Vec` of bullets, with `swap_remove`. It has no stable handles.
//!
//! - **Cost:** a push per shot and one copy per return. A frame walks only live bullets, in order.
//! - **Pitfall:** a return moves another bullet, so an index is good for one frame only.
//! - **Choose it** by default in Rust, when nothing needs to point at a bullet.

use super::{Bullet, Pool};
use crate::patterns::Vec2;

/// Stores bullets by value in one `Vec`, so there are no separate objects to reuse.
pub struct VecPool(Vec<Bullet>);

impl Pool for VecPool {
    fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        self.0.push(shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, mut on_return: impl FnMut(&Bullet)) {
        let mut index = 0;
        while let Some(bullet) = self.0.get_mut(index) {
            if bullet.fly(&is_hit) {
                // The last bullet fills the gap and has yet to move, so `index` stays.
                on_return(&self.0.swap_remove(index));
            } else {
                index += 1;
            }
        }
    }

    fn recall(&mut self, mut on_return: impl FnMut(&Bullet)) {
        self.0.drain(..).for_each(|bullet| on_return(&bullet));
    }
}
