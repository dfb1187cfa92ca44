//! A queue that adds a batch of 100 objects whenever fewer than 10 are idle.
//!
//! - **Cost:** as the plain queue, until it grows: then one shot pays for 100 objects.
//! - **Pitfall:** it grows when the game is busiest, and it never shrinks.
//! - **Choose it** when you cannot know the peak, and can afford a slow frame now and then.

use std::collections::VecDeque;

use super::flying::Flying;
use super::{Bullet, Pool, Projectile};
use crate::patterns::Vec2;

const BATCH: usize = 100;
const LOW: usize = 10;

/// A queue pool that needs no capacity: it starts with one batch, whatever it is told.
pub struct GrowingQueue<T = Bullet> {
    idle: VecDeque<Box<T>>,
    flying: Flying<T>,
}

impl<T: Projectile> GrowingQueue<T> {
    fn grow(&mut self) {
        self.idle.extend((0..BATCH).map(|_| Box::default()));
    }
}

impl<T: Projectile> Pool for GrowingQueue<T> {
    fn with_capacity(_: usize) -> Self {
        let mut pool = Self {
            idle: VecDeque::new(),
            flying: Flying::with_capacity(BATCH),
        };
        pool.grow();
        pool
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        if self.idle.len() < LOW {
            self.grow();
        }
        self.flying.launch(
            self.idle.pop_front().expect("it grows before it runs out"),
            shot,
        );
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
