//! Lets a game change one packed bullet as if its fields were stored together.

use std::ops::{Deref, DerefMut};

use super::Frame;
use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId};

/// A bullet in a pool, to be changed as a [`Bullet`]. The changes are stored when this is dropped.
pub struct BulletMut<'a, D> {
    /// The game's own data.
    pub data: &'a mut D,
    bullet: Bullet,
    /// Where the pool stores its position and velocity: `x`, `y`, `dx` and `dy`.
    motion: [&'a mut f32; 4],
    deadline: &'a mut u32,
    id: &'a mut BulletId,
    now: Frame,
}

impl<'a, D> BulletMut<'a, D> {
    #[inline]
    pub(super) fn new(
        motion: [&'a mut f32; 4],
        deadline: &'a mut u32,
        id: &'a mut BulletId,
        data: &'a mut D,
        now: Frame,
    ) -> Self {
        let position = Vec2::new(*motion[0], *motion[1]);
        let velocity = Vec2::new(*motion[2], *motion[3]);
        let bullet = Bullet {
            position,
            velocity,
            frames_left: deadline.wrapping_sub(now.0),
            id: *id,
        };
        Self {
            data,
            bullet,
            motion,
            deadline,
            id,
            now,
        }
    }
}

impl<D> Deref for BulletMut<'_, D> {
    type Target = Bullet;

    fn deref(&self) -> &Bullet {
        &self.bullet
    }
}

impl<D> DerefMut for BulletMut<'_, D> {
    fn deref_mut(&mut self) -> &mut Bullet {
        &mut self.bullet
    }
}

impl<D> Drop for BulletMut<'_, D> {
    #[inline]
    fn drop(&mut self) {
        let Bullet {
            position,
            velocity,
            frames_left,
            id,
        } = self.bullet;
        let motion = [position.x, position.y, velocity.x, velocity.y];
        for (place, value) in self.motion.iter_mut().zip(motion) {
            **place = value;
        }
        *self.deadline = self.now.0.wrapping_add(frames_left);
        *self.id = id;
    }
}
