//! Sixteen bullets as a struct of arrays, and the vectorised pass over them.

use multiversion::multiversion;
use wide::i8x16;

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId};

/// One field of a block fills a cache line, and the widest vector register.
pub const LANES: usize = 16;
/// Blocks flown before their spent bullets are taken out: few enough to still be in the cache.
pub const BATCH: usize = 64;

/// Room for every bullet of a batch, and for spare entries after them.
pub type Places = [u16; BATCH * LANES + 4];

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    dx: [f32; LANES],
    dy: [f32; LANES],
    frames_left: [u32; LANES],
}

/// One bit for each lane of a block.
type Lanes = u16;

impl Block {
    pub fn of(bullets: &[Bullet; LANES]) -> Self {
        let mut block = Self::default();
        bullets.iter().enumerate().for_each(|(lane, bullet)| block.set(lane, bullet));
        block
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, id: BulletId) -> Bullet {
        let (position, velocity) =
            (Vec2::new(self.x[lane], self.y[lane]), Vec2::new(self.dx[lane], self.dy[lane]));
        Bullet { position, velocity, frames_left: self.frames_left[lane], id }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bullet: &Bullet) {
        (self.dx[lane], self.dy[lane]) = (bullet.velocity.x, bullet.velocity.y);
        self.set_progress(lane, bullet);
    }

    #[inline(always)]
    fn set_progress(&mut self, lane: usize, bullet: &Bullet) {
        (self.x[lane], self.y[lane]) = (bullet.position.x, bullet.position.y);
        self.frames_left[lane] = bullet.frames_left;
    }

    /// Flies every lane, and returns those whose flight ended. The loop has no
    /// branch, which is what lets the compiler do many lanes with each instruction.
    #[inline(always)]
    fn fly(&mut self, hits: &impl Fn(Vec2) -> bool) -> Lanes {
        let mut ended = [0; LANES];
        for (lane, ended) in ended.iter_mut().enumerate() {
            let mut bullet = self.get(lane, BulletId(0));
            *ended = -i8::from(bullet.fly(hits));
            self.set_progress(lane, &bullet);
        }
        // One instruction gathers the signs. Shifting the bits together would take nine.
        i8x16::from_array(ended).to_bitmask() as Lanes
    }
}

/// Flies up to [`BATCH`] full blocks. It lists the places of the bullets that ended in `places`,
/// in rising order, and returns their number.
///
/// It is compiled once for each kind of CPU, and the best copy is chosen at run time. Arm always
/// has its vectors, and so needs no copy.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+popcnt",
    "x86_64+avx2+bmi1+popcnt"
))]
pub fn fly_batch<H: Fn(Vec2) -> bool>(
    blocks: &mut [Block],
    hits: &H,
    places: &mut Places,
) -> usize {
    let mut ended = [0; BATCH];
    for (block, ended) in blocks.iter_mut().zip(&mut ended) {
        *ended = block.fly(hits);
    }
    let mut count = 0;
    for (group, masks) in ended[..blocks.len().next_multiple_of(4)].chunks_exact(4).enumerate() {
        let mut bits = masks.iter().rfold(0, |bits, &mask| bits << LANES | u64::from(mask));
        let mut next = count;
        count += bits.count_ones() as usize;
        // Four places are written whether or not there are four, and the spare ones overwritten
        // later. A loop that stopped at the right number would be mispredicted nearly every time.
        loop {
            for place in &mut places[next..next + 4] {
                *place = (group * 4 * LANES) as u16 + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            next += 4;
            if bits == 0 {
                break;
            }
        }
    }
    count
}
