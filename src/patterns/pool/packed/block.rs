//! Sixteen bullets as a struct of arrays.

use wide::i8x16;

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
        let (position, velocity) =
            (Vec2::new(self.x[lane], self.y[lane]), Vec2::new(self.dx[lane], self.dy[lane]));
        Bullet {
            position,
            velocity,
            frames_left: self.deadline[lane].wrapping_sub(now.0),
            id: self.id[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bullet: &Bullet, data: D, now: Frame) {
        (self.x[lane], self.y[lane]) = (bullet.position.x, bullet.position.y);
        (self.dx[lane], self.dy[lane]) = (bullet.velocity.x, bullet.velocity.y);
        self.deadline[lane] = now.0.wrapping_add(bullet.frames_left);
        (self.id[lane], self.data[lane]) = (bullet.id, data);
    }

    pub fn lanes_mut(&mut self, now: Frame) -> impl Iterator<Item = BulletMut<'_, D>> {
        let Self { x, y, dx, dy, deadline, id, data } = self;
        let motion = x.iter_mut().zip(y).zip(dx).zip(dy).map(|(((x, y), dx), dy)| [x, y, dx, dy]);
        (motion.zip(deadline).zip(id).zip(data)).map(move |(((motion, deadline), id), data)| {
            BulletMut::new(motion, deadline, id, data, now)
        })
    }

    /// Flies `N` lanes from `start`, and returns a bit for each whose flight ended. The loop has no
    /// branch, which is what lets the compiler do many lanes with each instruction.
    #[inline(always)]
    pub fn fly<const N: usize>(
        &mut self,
        start: usize,
        hits: &impl Fn(Vec2, &D) -> bool,
        now: Frame,
    ) -> u16 {
        let mut ended = [0; LANES];
        for (lane, ended) in (start..start + N).zip(&mut ended) {
            let mut bullet = self.get(lane, now);
            *ended = -i8::from(bullet.fly(|at| hits(at, &self.data[lane])));
            (self.x[lane], self.y[lane]) = (bullet.position.x, bullet.position.y);
        }
        // One instruction gathers the signs. Shifting the bits together would take nine.
        (i8x16::from_array(ended).to_bitmask() as u16) << start
    }

    /// The same for the first `live` lanes: eight, four, and the rest one by one. The others hold
    /// stale bullets, which the game's test must never be shown. A piece of two would compile to an
    /// instruction that valgrind 3.19 lacks.
    #[inline(always)]
    pub fn fly_part(&mut self, live: usize, hits: &impl Fn(Vec2, &D) -> bool, now: Frame) -> u16 {
        let eight = if live & 8 == 0 { 0 } else { self.fly::<8>(0, hits, now) };
        let four = if live & 4 == 0 { 0 } else { self.fly::<4>(live & 8, hits, now) };
        (live & 12..live).fold(eight | four, |ended, lane| ended | self.fly::<1>(lane, hits, now))
    }
}
