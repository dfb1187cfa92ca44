//! Collision by grid, so that finding hits costs one lookup per object and does not drown the
//! patterns.

use crate::patterns::Vec2;

/// The field reaches this far from the origin. Beyond it lies the zone that collects bullets.
pub const HALF_WIDTH: f32 = 128.0;
const SIDE: usize = 2 * HALF_WIDTH as usize;

/// A set of cells, each one unit square.
pub(super) struct Cells(Box<[u32; SIDE * SIDE / 32]>);

#[inline]
pub(super) fn is_on_field(at: Vec2) -> bool {
    (at.x.abs() < HALF_WIDTH) & (at.y.abs() < HALF_WIDTH)
}

/// The word and the bit for a place. Off the field, it is the nearest cell's.
#[inline]
fn locate(at: Vec2) -> (usize, u32) {
    let line = |along: f32| usize::from((along + HALF_WIDTH) as u8);
    let cell = line(at.y) * SIDE + line(at.x);
    (cell / 32, 1 << (cell % 32))
}

impl Cells {
    pub fn new() -> Self {
        Self(Box::new([0; _]))
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline]
    pub fn mark(&mut self, at: Vec2) {
        let (word, bit) = locate(at);
        self.0[word] |= bit;
    }

    #[inline]
    pub fn has(&self, at: Vec2) -> bool {
        let (word, bit) = locate(at);
        self.0[word] & bit != 0
    }
}
