//! The vectorised pass: flies the blocks, and fills each gap with the last bullet.
//!
//! Its two functions are compiled once for each kind of CPU, and the best copy is chosen at run
//! time. Arm always has its vectors, and so needs no copy.

use multiversion::multiversion;

use super::Frame;
use super::block::{Block, LANES};
use crate::patterns::Vec2;
use crate::patterns::pool::Bullet;

/// Blocks flown before their spent bullets are taken out: few enough to still be in the cache.
const BATCH: usize = 32;
/// The blocks whose lanes fit the bits of a `u64`.
const GROUP: usize = 4;

/// Flies `len` bullets, and returns how many are left.
#[inline]
pub(super) fn fly<D: Copy>(
    blocks: &mut [Block<D>],
    len: usize,
    now: Frame,
    is_hit: impl Fn(Vec2, &D) -> bool,
    mut on_return: impl FnMut(&Bullet, &D),
) -> usize {
    // The full blocks are flown in batches, unless they are few. The rest are flown first.
    let batched = if len < GROUP * LANES { 0 } else { len / LANES };
    let rest = len - batched * LANES;
    let rest_left = fly_few(&mut blocks[batched..], rest, now, &is_hit, &mut on_return);
    let len = batched * LANES + rest_left;
    if batched == 0 {
        len
    } else {
        fly_batches(blocks, batched, len, now, &is_hit, &mut on_return)
    }
}

/// Puts the last of `len` bullets in the place of the one at `index`, and returns that one.
#[inline(always)]
pub(super) fn swap_remove<D: Copy>(
    blocks: &mut [Block<D>],
    len: usize,
    index: usize,
    now: Frame,
) -> (Bullet, D) {
    let last_block = &blocks[(len - 1) / LANES];
    let last_lane = (len - 1) % LANES;
    let last = last_block.get(last_lane, now);
    let last_data = last_block.data[last_lane];

    let block = &mut blocks[index / LANES];
    let lane = index % LANES;
    let removed = (block.get(lane, now), block.data[lane]);
    block.set(lane, &last, last_data, now);
    removed
}

/// Shows the game a bullet whose flight has ended.
#[inline(always)]
fn report<D>((bullet, data): (Bullet, D), on_return: &mut impl FnMut(&Bullet, &D)) {
    // The pool's frame number has yet to advance, so this frame is taken off its life here.
    on_return(
        &Bullet {
            frames_left: bullet.frames_left.saturating_sub(1),
            ..bullet
        },
        &data,
    );
}

/// Flies fewer than 64 bullets, whose last block need not be full. Returns how many are left.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn fly_few<D: Copy, H: Fn(Vec2, &D) -> bool, R: FnMut(&Bullet, &D)>(
    blocks: &mut [Block<D>],
    mut len: usize,
    now: Frame,
    is_hit: &H,
    on_return: &mut R,
) -> usize {
    let mut ended = if len.is_multiple_of(LANES) {
        0
    } else {
        u64::from(blocks[len / LANES].fly_part(len % LANES, is_hit, now))
    };
    for block in blocks[..len / LANES].iter_mut().rev() {
        ended = ended << LANES | u64::from(block.fly(is_hit, now));
    }
    // From the back, so that no gap is filled with a bullet that is itself spent.
    while let Some(index) = ended.checked_ilog2() {
        report(swap_remove(blocks, len, index as usize, now), on_return);
        ended ^= 1 << index;
        len -= 1;
    }
    len
}

/// Flies the blocks before `back`, which are full. The bullets after them have flown already.
/// Returns how many bullets are left in all.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn fly_batches<D: Copy, H: Fn(Vec2, &D) -> bool, R: FnMut(&Bullet, &D)>(
    blocks: &mut [Block<D>],
    mut back: usize,
    mut len: usize,
    now: Frame,
    is_hit: &H,
    on_return: &mut R,
) -> usize {
    // The blocks from `front` up to `back` have yet to fly.
    let mut front = 0;
    let mut places = [0; _];
    while front < back {
        // Memory is read fastest from front to back. But a batch at the front needs enough flown
        // bullets at the back to fill all its gaps.
        let count = BATCH.min(back - front);
        let first = if len >= (back + BATCH) * LANES {
            front
        } else {
            back - count
        };
        if first == front {
            front += count;
        } else {
            back = first;
        }
        let mut ended = [0; BATCH];
        for (block, ended) in blocks[first..first + count].iter_mut().zip(&mut ended) {
            *ended = block.fly(is_hit, now);
        }
        let spent = set_bits(&ended[..count.next_multiple_of(GROUP)], &mut places);
        for &place in spent.iter().rev() {
            report(
                swap_remove(blocks, len, first * LANES + usize::from(place), now),
                on_return,
            );
            len -= 1;
        }
    }
    len
}

/// The places of the bits that are set, in rising order.
#[inline(always)]
fn set_bits<'a>(masks: &[u16], places: &'a mut [u16; BATCH * LANES + 4]) -> &'a [u16] {
    let mut count = 0;
    for (group, masks) in masks.chunks_exact(GROUP).enumerate() {
        let mut bits = masks
            .iter()
            .rfold(0, |bits, &mask| bits << LANES | u64::from(mask));
        let mut next = count;
        count += bits.count_ones() as usize;
        // Four places are written whether or not there are four, and the spare ones overwritten
        // later. A loop that stopped at the right number would be mispredicted nearly every time.
        loop {
            for place in &mut places[next..next + 4] {
                *place = (group * GROUP * LANES) as u16 + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            next += 4;
            if bits == 0 {
                break;
            }
        }
    }
    &places[..count]
}
