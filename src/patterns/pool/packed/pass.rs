//! Flies the blocks batch by batch, and fills the gaps that spent bullets leave.

use super::Packed;
use super::block::{BATCH, LANES, fly_batch};
use crate::patterns::Vec2;
use crate::patterns::pool::Bullet;

impl Packed {
    /// The loose bullets must have flown already.
    #[inline]
    pub(super) fn fly_blocks(
        &mut self,
        hits: &impl Fn(Vec2) -> bool,
        returned: &mut impl FnMut(&Bullet),
    ) {
        let (mut front, mut back, mut places) = (0, self.blocks.len(), [0; _]);
        self.runs_forwards = !self.runs_forwards;
        while front < back {
            // A batch at the front needs enough flown bullets at the back to fill all its gaps.
            let has_fillers = self.len() - back * LANES >= BATCH * LANES;
            let count = BATCH.min(back - front);
            let first = if self.runs_forwards && has_fillers { front } else { back - count };
            (front, back) = if first == front { (front + count, back) } else { (front, first) };
            let spent = fly_batch(&mut self.blocks[first..first + count], hits, &mut places);
            if spent <= self.loose.len() {
                self.swap_for_loose(first, &places[..spent], returned);
            } else {
                // From the back, so that no gap is filled with a bullet that is itself spent.
                for &place in places[..spent].iter().rev() {
                    returned(&self.swap_remove(first * LANES + usize::from(place)));
                }
            }
        }
    }

    /// Puts a loose bullet into each of `places`, which count from the start of block `first`.
    #[inline(always)]
    fn swap_for_loose(&mut self, first: usize, places: &[u16], returned: &mut impl FnMut(&Bullet)) {
        let kept = self.loose.len() - places.len();
        let blocks = &mut self.blocks[first..];
        let ids = &mut self.ids.as_chunks_mut::<LANES>().0[first..][..blocks.len()];
        for (&place, filler) in places.iter().zip(&self.loose[kept..]) {
            let (block, lane) = (usize::from(place) / LANES, usize::from(place) % LANES);
            let spent = blocks[block].get(lane, ids[block][lane]);
            blocks[block].set(lane, filler);
            ids[block][lane] = filler.id;
            returned(&spent);
        }
        self.loose.truncate(kept);
    }

    /// Takes a bullet out and fills its place with the last one.
    #[inline(always)]
    fn swap_remove(&mut self, index: usize) -> Bullet {
        if self.loose.is_empty() {
            self.unpack_last_block();
        }
        if let Some(place) = index.checked_sub(self.ids.len()) {
            return self.loose.swap_remove(place);
        }
        let (spent, last) = (self.get(index), self.loose.pop().expect("some are loose"));
        self.blocks[index / LANES].set(index % LANES, &last);
        self.ids[index] = last.id;
        spent
    }

    #[inline(never)]
    fn unpack_last_block(&mut self) {
        let Some(block) = self.blocks.pop() else { return };
        let ids = self.ids.drain(self.blocks.len() * LANES..);
        self.loose.extend(ids.enumerate().map(|(lane, id)| block.get(lane, id)));
    }
}
