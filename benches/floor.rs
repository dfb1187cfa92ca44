//! How far `packed` is from a bare loop that only reads and writes the same bytes:
//! `cargo bench --bench floor`.
//!
//! The two take turns within one process, and each figure is a median of those turns.

use std::hint::black_box;
use std::time::Instant;

use multiversion::multiversion;
use patternbench::bench_support;

const TURNS: usize = 21;

/// Sixteen bullets: three fields that are read and written, and two that are only read.
#[derive(Clone)]
#[repr(align(64))]
struct Block([[u32; 16]; 5]);

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn touch(blocks: &mut [Block]) {
    for Block([x, y, dx, dy, life]) in blocks {
        for lane in 0..16 {
            (x[lane], y[lane], life[lane]) = (x[lane] ^ dx[lane], y[lane] ^ dy[lane], !life[lane]);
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
        let mut blocks = vec![Block([[1; 16]; 5]); bullets.div_ceil(16) as usize];
        let frames = (4_000_000 / bullets).into();
        let turn = |_| {
            let start = Instant::now();
            (0..frames).for_each(|_| touch(black_box(&mut blocks)));
            let bare = start.elapsed().as_secs_f64();
            (packed(frames).as_secs_f64() / bare, bare * 1e9 / 4e6)
        };
        let mut turns: Vec<(f64, f64)> = (0..TURNS).map(turn).collect();
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, bare) = turns[TURNS / 2];
        println!(
            "{bullets:>8} bullets: a frame of packed takes {ratio:.1} times the bare loop's {bare:.2} ns a bullet"
        );
    }
}
