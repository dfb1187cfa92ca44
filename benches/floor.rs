//! How far `packed` and `vec` are from a bare loop that only reads and writes the same bytes:
//! `cargo bench --bench floor`.
//!
//! Each round times all three, within one process. Each figure is the median over the rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

use multiversion::multiversion;
use patternbench::bench_support;

const ROUNDS: usize = 21;
const LANES: usize = 16;

/// Sixteen bullets: two fields that are read and written, three that are only read, and their ids.
#[derive(Clone)]
#[repr(align(64))]
struct Block([[u32; LANES]; 6]);

/// One frame of the bare loop.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn touch(blocks: &mut [Block]) {
    for Block([x, y, dx, dy, deadline, _]) in blocks {
        for lane in 0..LANES {
            x[lane] ^= dx[lane] ^ deadline[lane];
            y[lane] ^= dy[lane];
        }
        // Keeps the compiler from vectorising across blocks, which would need slow gathers.
        black_box(());
    }
}

fn time_bare_loop(blocks: &mut [Block], frames: u64) -> Duration {
    let start = Instant::now();
    for _ in 0..frames {
        touch(black_box(&mut *blocks));
    }
    start.elapsed()
}

fn median(mut ratios: Vec<f64>) -> f64 {
    ratios.sort_by(f64::total_cmp);
    ratios[ratios.len() / 2]
}

fn compare(bullets: usize) {
    let mut time_packed = bench_support::timer(&format!("pool/scale/packed/{bullets}"));
    let mut time_vec = bench_support::timer(&format!("pool/scale/vec/{bullets}"));
    let mut blocks = vec![Block([[1; LANES]; 6]); bullets.div_ceil(LANES)];
    let frames = 4_000_000 / bullets as u64;

    let mut packed_ratios = Vec::with_capacity(ROUNDS);
    let mut vec_ratios = Vec::with_capacity(ROUNDS);
    for _ in 0..ROUNDS {
        let bare = time_bare_loop(&mut blocks, frames);
        packed_ratios.push(time_packed(frames).div_duration_f64(bare));
        vec_ratios.push(time_vec(frames).div_duration_f64(bare));
    }
    let packed = median(packed_ratios);
    let vec = median(vec_ratios);
    println!(
        "{bullets:>8} bullets: packed takes {packed:.1} times as long as the bare loop, and vec \
         {vec:.1} times"
    );
}

fn main() {
    // `cargo test --benches` runs this unoptimised, and without that flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    for bullets in [1000, 10_000, 100_000, 1_000_000] {
        compare(bullets);
    }
}
