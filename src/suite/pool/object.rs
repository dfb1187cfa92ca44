//! The kinds of object that a pool can hold. They differ in what it costs to build one.

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, Prefab, Projectile};

/// What a pool holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    /// A [`Bullet`].
    Plain,
    /// A [`Prefab`], which owns four parts on the heap.
    Prefab,
    /// A bullet padded to this many bytes, which must be one of [`Object::PADDED`].
    Padded(usize),
}

impl Object {
    pub const PADDED: [Self; 4] = [
        Self::Padded(32),
        Self::Padded(256),
        Self::Padded(2048),
        Self::Padded(16_384),
    ];

    /// Its size, with the parts that it owns.
    pub fn bytes(self) -> usize {
        match self {
            Self::Plain => size_of::<Bullet>(),
            Self::Prefab => {
                let prefab = Prefab::default();
                let points = prefab.collider.capacity() + prefab.trail.capacity();
                size_of::<Prefab>()
                    + prefab.name.len()
                    + size_of_val(&*prefab.transform)
                    + points * size_of::<Vec2>()
            }
            Self::Padded(bytes) => bytes,
        }
    }
}

/// A bullet with `N` more bytes, which are cleared when it is built and left alone on reuse.
pub struct Padded<const N: usize> {
    bullet: Bullet,
    _padding: [u8; N],
}

impl<const N: usize> Default for Padded<N> {
    #[inline]
    fn default() -> Self {
        Self {
            bullet: Bullet::default(),
            _padding: [0; N],
        }
    }
}

impl<const N: usize> Projectile for Padded<N> {
    #[inline]
    fn bullet(&mut self) -> &mut Bullet {
        &mut self.bullet
    }
}
