//! How far `packed` and `vec` are from a bare loop that only reads and writes the same bytes:
//! `cargo bench --bench floor`.
//!
//! The two take turns within one process, and each figure is a median of those turns.

use std::hint::black_box;
use std::time::Instant;

use multiversion::multiversion;
use patternbench::bench_support;

const TURNS: usize = 21;

/// Sixteen bullets: two fields that are read and written, three that are only read, and their ids.
#[derive(Clone)]
#[repr(align(64))]
struct Block([[u32; 16]; 6]);

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn touch(blocks: &mut [Block]) {
    for Block([x, y, dx, dy, deadline, _]) in blocks {
        for lane in 0..16 {
            (x[lane], y[lane]) = (x[lane] ^ dx[lane] ^ deadline[lane], y[lane] ^ dy[lane]);
        }
        // Keeps the compiler from vectorising across blocks, which would need slow gathers.
        black_box(());
    }
}

fn main() {
    // `cargo test --benches` runs this unoptimised, and without that flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    for bullets in [1000_u32, 10_000, 100_000, 1_000_000] {
        let mut packed = bench_support::timer(&format!("pool/scale/packed/{bullets}"));
        let mut vec = bench_support::timer(&format!("pool/scale/vec/{bullets}"));
        let mut blocks = vec![Block([[1; 16]; 6]); bullets.div_ceil(16) as usize];
        let frames = (4_000_000 / bullets).into();
        let turn = |_| {
            let start = Instant::now();
            (0..frames).for_each(|_| touch(black_box(&mut blocks)));
            let bare = start.elapsed().as_secs_f64();
            [packed(frames), vec(frames)].map(|took| took.as_secs_f64() / bare)
        };
        let turns: Vec<[f64; 2]> = (0..TURNS).map(turn).collect();
        let [packed, vec] = [0, 1].map(|pool| {
            let mut ratios: Vec<f64> = turns.iter().map(|turn| turn[pool]).collect();
            ratios.sort_by(f64::total_cmp);
            ratios[TURNS / 2]
        });
        println!(
            "{bullets:>8} bullets: packed takes {packed:.1} times as long as the bare loop, and vec {vec:.1} times"
        );
    }
}
