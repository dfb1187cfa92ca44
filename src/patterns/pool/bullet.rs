//! The bullet that every pool fires, and the trait for larger objects that fly as one.

use crate::patterns::Vec2;

/// The game's own tag on a bullet: who fired it, say. Pools carry it and never read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BulletId(pub u32);

/// A small plain bullet of 24 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bullet {
    /// Where it is.
    pub position: Vec2,
    /// How far it moves in one frame.
    pub velocity: Vec2,
    /// Frames until its time is up. A bullet fired with 0 flies for one frame, as with 1.
    pub frames_left: u32,
    /// The game's own tag.
    pub id: BulletId,
}

impl Bullet {
    /// Moves one frame on. Returns `true` if the flight ends: time is up, or `is_hit` says so.
    #[inline]
    pub fn fly(&mut self, is_hit: impl Fn(Vec2) -> bool) -> bool {
        self.position += self.velocity;
        self.frames_left = self.frames_left.saturating_sub(1);
        (self.frames_left == 0) | is_hit(self.position)
    }
}

/// A game object that flies as a bullet. `default` builds one, which is the cost a pool saves.
pub trait Projectile: Default + 'static {
    /// The part that flies.
    fn bullet(&mut self) -> &mut Bullet;

    /// Readies a new or used object for `shot`. Whatever this forgets to reset, the shot
    /// inherits from the one before: the classic pooling bug.
    #[inline]
    fn launch(&mut self, shot: Bullet) {
        *self.bullet() = shot;
    }
}

impl Projectile for Bullet {
    #[inline]
    fn bullet(&mut self) -> &mut Bullet {
        self
    }
}
