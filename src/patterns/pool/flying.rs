//! The list of objects in flight, which the pools of boxed objects share.

use super::{Bullet, Projectile};
use crate::patterns::Vec2;

/// The objects in flight, as an engine's scene would hold them.
///
/// The variants that hand out boxed objects share this, so they differ only in where an object
/// comes from and where it goes afterwards.
pub(super) struct Flying<T>(Vec<Box<T>>);

impl<T: Projectile> Flying<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    pub fn launch(&mut self, mut object: Box<T>, shot: Bullet) {
        object.launch(shot);
        self.0.push(object);
    }

    /// Moves every object. For each one whose flight ends, `on_return` tells the game, and then
    /// `put_away` stores or drops the object.
    #[inline]
    pub fn update(
        &mut self,
        is_hit: impl Fn(Vec2) -> bool,
        mut on_return: impl FnMut(&Bullet),
        mut put_away: impl FnMut(Box<T>),
    ) {
        let mut index = 0;
        while let Some(offset_of_ended) = Self::fly_until_one_ends(&mut self.0[index..], &is_hit) {
            index += offset_of_ended;
            on_return(self.0[index].bullet());
            // The last object fills the gap and has yet to move, so the next search starts there.
            put_away(self.0.swap_remove(index));
        }
    }

    /// Moves objects in order until one's flight ends, and returns that one's index in `objects`.
    ///
    /// Kept out of line so that every variant runs the same copy of this loop. Separate copies
    /// differ in speed by as much as a quarter, only because of where they lie in memory.
    #[inline(never)]
    fn fly_until_one_ends(objects: &mut [Box<T>], is_hit: &impl Fn(Vec2) -> bool) -> Option<usize> {
        objects
            .iter_mut()
            .position(|object| object.bullet().fly(is_hit))
    }

    #[inline]
    pub fn recall(&mut self, mut on_return: impl FnMut(&Bullet), mut put_away: impl FnMut(Box<T>)) {
        for mut object in self.0.drain(..) {
            on_return(object.bullet());
            put_away(object);
        }
    }
}
