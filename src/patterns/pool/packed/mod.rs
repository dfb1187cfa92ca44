//! A struct of arrays with a vectorised move-and-expire pass. It has no stable handles.
//!
//! - **Cost:** the pass moves 4, 8 or 16 bullets with each instruction and never branches. A shot
//!   or a return touches six places in memory, where a `Vec` touches one.
//! - **Pitfall:** the gain depends on the hit test. Arithmetic joined by `|` and `&` vectorises;
//!   branches and lookups may not.
//! - **Choose it** for thousands of bullets that nothing needs to point at.

mod block;
#[cfg(feature = "parallel")]
mod parallel;

#[cfg(feature = "parallel")]
pub use parallel::PackedParallel;

use super::{Bullet, BulletId, Pool};
use crate::patterns::Vec2;
use block::{BATCH, Block, LANES, fly_batch};

/// Bullets packed without gaps, at 24 bytes each. It grows like a `Vec`, and never drops a shot.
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
    /// Bullet `i` is lane `i % LANES` of block `i / LANES`. Lanes past the last bullet are unused.
    blocks: Vec<Block>,
    /// One for each live bullet. They are kept apart because the pass does not read them.
    ids: Vec<BulletId>,
    /// The pass turns round in each frame, to start where the cache is still warm.
    runs_forwards: bool,
}

impl Packed {
    /// How many bullets are in flight.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The bullets in flight, for drawing. Their order changes as bullets return.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Bullet> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Bullet {
        self.blocks[index / LANES].get(index % LANES, self.ids[index])
    }

    /// Takes a bullet out and fills its place with the last one, which must have flown already.
    #[inline(always)]
    fn swap_remove(&mut self, index: usize) -> Bullet {
        let (spent, last) = (self.get(index), self.get(self.len() - 1));
        self.blocks[index / LANES].set(index % LANES, &last);
        self.ids.swap_remove(index);
        spent
    }
}

impl Pool for Packed {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            blocks: Vec::with_capacity(capacity.div_ceil(LANES)),
            ids: Vec::with_capacity(capacity),
            runs_forwards: false,
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        let index = self.len();
        if index / LANES == self.blocks.len() {
            self.blocks.push(Block::default());
        }
        self.blocks[index / LANES].set(index % LANES, &shot);
        self.ids.push(shot.id);
        true
    }

    fn update(&mut self, hits: impl Fn(Vec2) -> bool + Sync, mut returned: impl FnMut(&Bullet)) {
        // The last block goes lane by lane, so `hits` is never asked about a bullet that is not there.
        let (mut front, mut back) = (0, self.len() / LANES);
        for index in (back * LANES..self.len()).rev() {
            let mut bullet = self.get(index);
            let ends = bullet.fly(&hits);
            self.blocks[back].set_progress(index % LANES, &bullet);
            if ends {
                returned(&self.swap_remove(index));
            }
        }
        if back == 0 {
            return;
        }

        let mut places = [0; _];
        self.runs_forwards = !self.runs_forwards;
        while front < back {
            // A batch at the front needs enough flown bullets at the back to fill all its gaps.
            let has_fillers = self.len() - back * LANES >= BATCH * LANES;
            let count = BATCH.min(back - front);
            let first = if self.runs_forwards && has_fillers { front } else { back - count };
            (front, back) = if first == front { (front + count, back) } else { (front, first) };
            let spent = fly_batch(&mut self.blocks[first..first + count], &hits, &mut places);
            // From the back, so that no gap is filled with a bullet that is itself spent.
            for &place in places[..spent].iter().rev() {
                returned(&self.swap_remove(first * LANES + usize::from(place)));
            }
        }
    }

    fn recall(&mut self, mut returned: impl FnMut(&Bullet)) {
        self.iter().for_each(|bullet| returned(&bullet));
        self.ids.clear();
    }
}
