//! No pool: a new heap object for each shot, dropped when it returns.
//!
//! - **Cost:** one allocation and one free per shot, plus building the object.
//! - **Pitfall:** under a garbage collector each dropped object is garbage, and collecting it
//!   can stall a frame. Rust frees at once, so that cost does not show here.
//! - **Choose it** when shots are rare or objects are cheap. It holds no idle memory and can
//!   never hand out stale state.

use super::flying::Flying;
use super::{Bullet, Pool, Projectile};
use crate::patterns::Vec2;

/// Unity's `Instantiate` and `Destroy`, without the engine's own work.
pub struct Allocate<T = Bullet> {
    flying: Flying<T>,
}

impl<T: Projectile> Pool for Allocate<T> {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            flying: Flying::with_capacity(capacity),
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        self.flying.launch(Box::default(), shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, on_return: impl FnMut(&Bullet)) {
        self.flying.update(is_hit, on_return, drop);
    }

    fn recall(&mut self, on_return: impl FnMut(&Bullet)) {
        self.flying.recall(on_return, drop);
    }
}
