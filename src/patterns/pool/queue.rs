//! Idle objects wait in a first-in, first-out queue.
//!
//! - **Cost:** the same few steps per shot at any size, and no allocation.
//! - **Pitfall:** it hands out the object that has been idle longest, which is the least likely
//!   to be in the CPU's cache. When the queue is empty, the shot is dropped.
//! - **Choose it** when objects are costly to build and you know the most you will need.

use std::collections::VecDeque;

use super::flying::Flying;
use super::{Bullet, Pool, Projectile};
use crate::patterns::Vec2;

/// A fixed pool on a `VecDeque`, which stands for C#'s `Queue<T>`.
pub struct QueuePool<T = Bullet> {
    idle: VecDeque<Box<T>>,
    flying: Flying<T>,
}

impl<T: Projectile> Pool for QueuePool<T> {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            idle: (0..capacity).map(|_| Box::default()).collect(),
            flying: Flying::with_capacity(capacity),
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        let Some(object) = self.idle.pop_front() else {
            return false;
        };
        self.flying.launch(object, shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, on_return: impl FnMut(&Bullet)) {
        self.flying
            .update(is_hit, on_return, |object| self.idle.push_back(object));
    }

    fn recall(&mut self, on_return: impl FnMut(&Bullet)) {
        self.flying
            .recall(on_return, |object| self.idle.push_back(object));
    }

    fn idle(&self) -> Option<usize> {
        Some(self.idle.len())
    }
}
