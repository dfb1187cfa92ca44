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
mod view;

#[cfg(feature = "parallel")]
pub use parallel::PackedParallel;

pub use view::BulletMut;

use super::{Bullet, Pool};
use crate::patterns::Vec2;
use block::{Block, LANES};

/// The number of a frame. It may wrap round, since only differences count.
#[derive(Clone, Copy)]
struct Frame(u32);

/// Bullets packed without gaps, at 24 bytes each. It grows like a `Vec`, and never drops a shot.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::pool::{Bullet, Packed, Pool};
///
/// let mut bullets = Packed::with_capacity(10_000);
/// for speed in [1.0, 2.0, 9.0] {
///     let velocity = Vec2::new(speed, 0.0);
///     bullets.fire(Bullet { velocity, frames_left: 60, ..Bullet::default() });
/// }
/// let mut hits = 0;
/// bullets.update(|at| (at.x > 5.0) | (at.y > 5.0), |_| hits += 1);
///
/// let drawn_at: f32 = bullets.iter().map(|bullet| bullet.position.x).sum();
/// assert_eq!((hits, bullets.len(), drawn_at), (1, 2, 3.0));
/// ```
pub type Packed = PackedWith<()>;

/// A [`Packed`] whose bullets each carry a `D` of the game's own.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::pool::{Bullet, PackedWith};
///
/// #[derive(Clone, Copy)]
/// struct Payload { owner: u32, damage: u32 }
///
/// let player = 1;
/// let mut health = 100;
/// let mut bullets = PackedWith::with_capacity(1000);
/// for owner in [1, 2, 3] {
///     let shot = Bullet { frames_left: 60, ..Bullet::default() };
///     bullets.launch(shot, Payload { owner, damage: 10 });
/// }
/// bullets.retain(|_, payload| payload.owner != 3);
/// bullets.iter_mut().for_each(|mut bullet| bullet.velocity = Vec2::new(1.0, 0.0));
/// bullets.fly(
///     |at, payload| at.is_within(2.0) & (payload.owner != player),
///     |_, payload| health -= payload.damage,
/// );
/// assert_eq!((health, bullets.len()), (90, 1));
/// ```
#[derive(Clone)]
pub struct PackedWith<D> {
    /// Bullet `i` is lane `i % LANES` of block `i / LANES`. Lanes from `len` on are stale.
    blocks: Vec<Block<D>>,
    len: usize,
    /// What the deadlines in the blocks count from.
    now: Frame,
}

impl<D: Copy> PackedWith<D> {
    /// A pool with room for `capacity` bullets in flight.
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            blocks: Vec::with_capacity(capacity.div_ceil(LANES)),
            len: 0,
            now: Frame(0),
        }
    }

    /// How many bullets are in flight.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a bullet.
    #[inline]
    pub fn launch(&mut self, shot: Bullet, data: D) {
        if self.len / LANES >= self.blocks.len() {
            self.grow(data);
        }
        self.blocks[self.len / LANES].set(self.len % LANES, &shot, data, self.now);
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self, data: D) {
        self.blocks.push(Block::filled_with(data));
    }

    /// Calls [`Bullet::fly`] once on every bullet. One whose flight ends is shown to `on_return`
    /// and taken out.
    #[inline]
    pub fn fly(&mut self, is_hit: impl Fn(Vec2, &D) -> bool, on_return: impl FnMut(&Bullet, &D)) {
        self.len = pass::fly(&mut self.blocks, self.len, self.now, is_hit, on_return);
        self.now = Frame(self.now.0.wrapping_add(1));
    }

    /// The bullets in flight, for drawing. Their order changes as bullets return.
    pub fn iter(&self) -> impl Iterator<Item = Bullet> {
        self.iter_with_data().map(|(bullet, _)| bullet)
    }

    /// The same, each with its data.
    pub fn iter_with_data(&self) -> impl Iterator<Item = (Bullet, &D)> {
        (0..self.len).map(|index| self.get(index))
    }

    /// The bullets in flight, for steering them or changing their data.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = BulletMut<'_, D>> {
        let now = self.now;
        self.blocks
            .iter_mut()
            .flat_map(move |block| block.lanes_mut(now))
            .take(self.len)
    }

    /// Asks once about each bullet, and takes out those that are not to be kept.
    pub fn retain(&mut self, mut keep: impl FnMut(&Bullet, &D) -> bool) {
        // From the back, so that a gap is filled with a bullet that has been asked about.
        for index in (0..self.len).rev() {
            let (bullet, data) = self.get(index);
            if !keep(&bullet, data) {
                pass::swap_remove(&mut self.blocks, self.len, index, self.now);
                self.len -= 1;
            }
        }
    }

    #[inline]
    fn get(&self, index: usize) -> (Bullet, &D) {
        let block = &self.blocks[index / LANES];
        let lane = index % LANES;
        (block.get(lane, self.now), &block.data[lane])
    }
}

impl<D: Copy> Default for PackedWith<D> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Pool for Packed {
    fn with_capacity(capacity: usize) -> Self {
        Self::with_capacity(capacity)
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        self.launch(shot, ());
        true
    }

    #[inline]
    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, mut on_return: impl FnMut(&Bullet)) {
        self.fly(move |at, ()| is_hit(at), |bullet, ()| on_return(bullet));
    }

    fn recall(&mut self, mut on_return: impl FnMut(&Bullet)) {
        self.iter().for_each(|bullet| on_return(&bullet));
        self.len = 0;
    }
}
