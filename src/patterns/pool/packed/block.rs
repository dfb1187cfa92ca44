//! Sixteen bullets as a struct of arrays. A *lane* is one index into those arrays: one bullet.

use wide::{i8x16, i32x4};

use super::Frame;
use super::view::BulletMut;
use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId};

/// One field of a block fills a cache line, and the widest vector register.
pub const LANES: usize = 16;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Block<D> {
    x: [f32; LANES],
    y: [f32; LANES],
    dx: [f32; LANES],
    dy: [f32; LANES],
    /// The frame in which its time is up. A countdown would have to be written in every frame.
    deadline: [u32; LANES],
    id: [BulletId; LANES],
    pub data: [D; LANES],
}

impl<D: Copy> Block<D> {
    pub fn filled_with(data: D) -> Self {
        let zeros = [0.0; LANES];
        Self {
            x: zeros,
            y: zeros,
            dx: zeros,
            dy: zeros,
            deadline: [0; LANES],
            id: [BulletId(0); LANES],
            data: [data; LANES],
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, now: Frame) -> Bullet {
        Bullet {
            position: Vec2::new(self.x[lane], self.y[lane]),
            velocity: Vec2::new(self.dx[lane], self.dy[lane]),
            frames_left: self.deadline[lane].wrapping_sub(now.0),
            id: self.id[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bullet: &Bullet, data: D, now: Frame) {
        self.x[lane] = bullet.position.x;
        self.y[lane] = bullet.position.y;
        self.dx[lane] = bullet.velocity.x;
        self.dy[lane] = bullet.velocity.y;
        self.deadline[lane] = now.0.wrapping_add(bullet.frames_left);
        self.id[lane] = bullet.id;
        self.data[lane] = data;
    }

    pub fn lanes_mut(&mut self, now: Frame) -> impl Iterator<Item = BulletMut<'_, D>> {
        let Self {
            x,
            y,
            dx,
            dy,
            deadline,
            id,
            data,
        } = self;
        let motion = x
            .iter_mut()
            .zip(y)
            .zip(dx)
            .zip(dy)
            .map(|(((x, y), dx), dy)| [x, y, dx, dy]);
        let lanes = motion.zip(deadline).zip(id).zip(data);
        lanes.map(move |(((motion, deadline), id), data)| {
            BulletMut::new(motion, deadline, id, data, now)
        })
    }

    /// Flies `N` lanes from `start`, and says whose flight ended. The loops have no branch, which is
    /// what lets the compiler do many lanes with each instruction.
    #[inline(always)]
    fn fly_lanes<const N: usize>(
        &mut self,
        start: usize,
        is_hit: &impl Fn(Vec2, &D) -> bool,
        now: Frame,
    ) -> [bool; N] {
        let mut x = [0.0; N];
        let mut y = [0.0; N];
        let mut ended = [false; N];
        for index in 0..N {
            let mut bullet = self.get(start + index, now);
            ended[index] = bullet.fly(|_| false);
            x[index] = bullet.position.x;
            y[index] = bullet.position.y;
        }
        // The hit test has a loop of its own. In one with the rest, a test that reads one field of a
        // struct leaves half the lanes unvectorised.
        for index in 0..N {
            let position = Vec2::new(x[index], y[index]);
            ended[index] |= is_hit(position, &self.data[start + index]);
        }
        // Stored afterwards, or the compiler must allow for a store changing what `is_hit` reads.
        self.x[start..start + N].copy_from_slice(&x);
        self.y[start..start + N].copy_from_slice(&y);
        ended
    }

    /// Flies every lane, and returns a bit for each whose flight ended.
    #[inline(always)]
    pub fn fly(&mut self, is_hit: &impl Fn(Vec2, &D) -> bool, now: Frame) -> u16 {
        let signs = self.fly_lanes(0, is_hit, now).map(|ended| -i8::from(ended));
        // One instruction gathers the signs. Shifting the bits together would take nine.
        i8x16::from_array(signs).to_bitmask() as u16
    }

    /// The same for the first `live` lanes, in pieces of 8, 4, 2 and 1. The others hold stale
    /// bullets, which the game's test must never be shown.
    #[inline(always)]
    pub fn fly_part(&mut self, live: usize, is_hit: &impl Fn(Vec2, &D) -> bool, now: Frame) -> u16 {
        self.fly_piece::<8>(live, is_hit, now)
            | self.fly_piece::<4>(live, is_hit, now)
            | self.fly_piece::<2>(live, is_hit, now)
            | self.fly_piece::<1>(live, is_hit, now)
    }

    /// Flies the piece of `N` lanes, if the bit for `N` is set in `live`.
    #[inline(always)]
    fn fly_piece<const N: usize>(
        &mut self,
        live: usize,
        is_hit: &impl Fn(Vec2, &D) -> bool,
        now: Frame,
    ) -> u16 {
        if live & N == 0 {
            return 0;
        }
        // The larger pieces come before it.
        let start = live & (LANES - 2 * N);
        // These signs are 32 bits wide, since gathering a few bytes can take an instruction that
        // valgrind 3.19 lacks.
        let signs = self
            .fly_lanes::<N>(start, is_hit, now)
            .map(|ended| -i32::from(ended));
        let (fours, rest) = signs.as_chunks();
        let bits = fours.iter().rfold(0, |bits, &four| {
            bits << 4 | i32x4::from_array(four).to_bitmask() as u16
        });
        rest.iter()
            .rfold(bits, |bits, &sign| bits << 1 | sign as u16 & 1)
            << start
    }
}
