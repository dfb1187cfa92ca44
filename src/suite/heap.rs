//! The heap that a workload runs on.

use std::hint::black_box;

/// Leaves 100,000 small gaps between blocks that stay, as a long session of play may.
pub fn scatter() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blocks: Vec<Vec<u8>> =
        (0..200_000).map(|_| Vec::with_capacity(rng.usize(16..256))).collect();
    let mut gaps: Vec<Vec<u8>> = blocks.iter_mut().step_by(2).map(std::mem::take).collect();
    rng.shuffle(&mut gaps);
    // Keeps the allocations from being optimised away.
    drop(black_box(gaps));
    std::mem::forget(black_box(blocks));
}
