//! A struct of arrays with a vectorised move-and-expire pass. It has no stable handles.
//!
//! - **Cost:** the pass moves 4, 8 or 16 bullets with each instruction and never branches. Putting
//!   a bullet into the arrays touches six places in memory, where a `Vec` touches one.
//! - **Pitfall:** the gain depends on the hit test. Arithmetic joined by `|` and `&` vectorises;
//!   branches and lookups may not.
//! - **Choose it** for thousands of bullets that nothing needs to point at.

mod block;
#[cfg(feature = "parallel")]
mod parallel;
mod pass;

#[cfg(feature = "parallel")]
pub use parallel::PackedParallel;

use super::{Bullet, BulletId, Pool};
use crate::patterns::Vec2;
use block::{Block, LANES};

/// How many bullets may be loose among so many: a frame's shots, if bullets live for half a second.
const fn loose_room(bullets: usize) -> usize {
    LANES + bullets / 32
}

/// Bullets packed without gaps, at under 25 bytes each. It grows like a `Vec`, and never drops a shot.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::pool::{Bullet, Packed, Pool};
///
/// let mut bullets = Packed::with_capacity(10_000);
/// for speed in [1.0, 2.0, 9.0] {
///     bullets.fire(Bullet { velocity: Vec2::new(speed, 0.0), frames_left: 60, ..Bullet::default() });
/// }
/// let mut hits = 0;
/// bullets.update(|at| (at.x > 5.0) | (at.y > 5.0), |_| hits += 1);
///
/// let drawn_at: f32 = bullets.iter().map(|bullet| bullet.position.x).sum();
/// assert_eq!((hits, bullets.len(), drawn_at), (1, 2, 3.0));
/// ```
#[derive(Clone, Default)]
pub struct Packed {
    /// All are full. Bullet `i` is lane `i % LANES` of block `i / LANES`.
    blocks: Vec<Block>,
    /// One for each bullet in the blocks. They are kept apart because the pass does not read them.
    ids: Vec<BulletId>,
    /// The bullets that come after the blocks. A new shot waits here, and most go straight on into
    /// the gap that a spent bullet leaves.
    loose: Vec<Bullet>,
    /// The pass turns round in each frame, to start where the cache is still warm.
    runs_forwards: bool,
}

impl Packed {
    /// How many bullets are in flight.
    pub fn len(&self) -> usize {
        self.ids.len() + self.loose.len()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bullets in flight, for drawing. Their order changes as bullets return.
    pub fn iter(&self) -> impl Iterator<Item = Bullet> {
        (0..self.ids.len()).map(|index| self.get(index)).chain(self.loose.iter().copied())
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Bullet {
        self.blocks[index / LANES].get(index % LANES, self.ids[index])
    }

    /// Moves loose bullets into new blocks, until fewer than a block's worth are left.
    #[inline(never)]
    fn pack(&mut self) {
        let (few, sets) = self.loose.as_rchunks::<LANES>();
        for set in sets {
            self.blocks.push(Block::of(set));
            self.ids.extend(set.map(|bullet| bullet.id));
        }
        self.loose.truncate(few.len());
    }
}

impl Pool for Packed {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            blocks: Vec::with_capacity(capacity / LANES),
            ids: Vec::with_capacity(capacity / LANES * LANES),
            loose: Vec::with_capacity(capacity.min(loose_room(capacity))),
            runs_forwards: false,
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        if self.loose.len() == self.loose.capacity()
            && self.loose.len() >= loose_room(self.ids.len())
        {
            self.pack();
        }
        self.loose.push(shot);
        true
    }

    fn update(&mut self, hits: impl Fn(Vec2) -> bool + Sync, mut returned: impl FnMut(&Bullet)) {
        for index in (0..self.loose.len()).rev() {
            if self.loose[index].fly(&hits) {
                returned(&self.loose.swap_remove(index));
            }
        }
        if !self.blocks.is_empty() {
            self.fly_blocks(&hits, &mut returned);
        }
        if self.loose.len() >= LANES {
            self.pack();
        }
    }

    fn recall(&mut self, mut returned: impl FnMut(&Bullet)) {
        self.iter().for_each(|bullet| returned(&bullet));
        self.blocks.clear();
        self.ids.clear();
        self.loose.clear();
    }
}
