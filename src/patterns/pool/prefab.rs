//! A bullet that is as costly to build as an object in a game engine.

use super::{Bullet, Projectile};
use crate::patterns::Vec2;

/// An engine-like bullet that owns four parts on the heap: costly to build, cheap to reset.
#[derive(Debug)]
pub struct Prefab {
    bullet: Bullet,
    /// The name shown in the scene.
    pub name: String,
    /// A 4 by 4 matrix.
    pub transform: Box<[f32; 16]>,
    /// The outline that collides.
    pub collider: Vec<Vec2>,
    /// Where it has been, for drawing a trail.
    pub trail: Vec<Vec2>,
}

impl Default for Prefab {
    fn default() -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        Self {
            bullet: Bullet::default(),
            name: "Bullet(Clone)".to_owned(),
            transform: Box::new(std::array::from_fn(|cell| f32::from(cell % 5 == 0))),
            collider: corners.map(|(x, y)| Vec2::new(x, y)).to_vec(),
            trail: Vec::with_capacity(16),
        }
    }
}

impl Projectile for Prefab {
    #[inline]
    fn bullet(&mut self) -> &mut Bullet {
        &mut self.bullet
    }

    #[inline]
    fn launch(&mut self, shot: Bullet) {
        self.bullet = shot;
        self.trail.clear();
    }
}
