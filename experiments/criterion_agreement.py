#!/usr/bin/env python3
"""Checks the figures of `--criterion` against other tools', on the same routines.

Allocations and bytes must equal dhat's. Instructions must be within 1% of iai-callgrind's, less what
it counts inside the allocator. The time of a short routine that allocates must be within 3% of what
plain `cargo bench` gives.

Usage: experiments/criterion_agreement.py   (run nothing else meanwhile)
"""

from __future__ import annotations

import json
import re
import sys
import tempfile
from pathlib import Path

from common import build, median_interval
from criterion_project import MANIFEST, Project
from iai_runner import VERSION, install_runner

ROUTINES = ["sort", "words", "tree", "growth", "arithmetic"]
TIMED_PAIRS = 50

OTHERS = f"""\
criterion = "0.8"
dhat = "0.3"
iai-callgrind = "={VERSION}"

[[bench]]
name = "heap"
harness = false

[[bench]]
name = "instructions"
harness = false

# The settings that patternbench builds a project's own code with.
[profile.bench.package.game]
codegen-units = 1
debug = "line-tables-only"
"""
ALIGNED = {"RUSTFLAGS": "-Cllvm-args=-align-all-functions=6"}

LIBRARY = """\
use std::collections::BTreeMap;
use std::hint::black_box;

fn scrambled(count: u64) -> impl Iterator<Item = u64> {
    (0..black_box(count)).map(|number| number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40)
}

#[inline(never)]
pub fn sort() -> u64 {
    let mut numbers: Vec<u64> = scrambled(2000).collect();
    numbers.sort();
    numbers[0]
}

#[inline(never)]
pub fn words() -> u64 {
    let words: Vec<String> = scrambled(200).map(|number| format!("bullet {number}")).collect();
    black_box(words.join(", ")).len() as u64
}

#[inline(never)]
pub fn tree() -> u64 {
    let mut tree = BTreeMap::new();
    for number in scrambled(500) {
        tree.insert(number, number);
    }
    black_box(tree).len() as u64
}

#[inline(never)]
pub fn growth() -> u64 {
    let even: Vec<u64> = scrambled(5000).filter(|number| number % 2 == 0).collect();
    black_box(even).len() as u64
}

#[inline(never)]
pub fn arithmetic() -> u64 {
    scrambled(1000).fold(0, |sum, number| black_box(sum ^ number))
}

pub fn short() -> Vec<u64> {
    vec![black_box(7); 4]
}
"""


def for_each_routine(template: str) -> str:
    return "\n".join(template.replace("NAME", name) for name in ROUTINES)


CRITERION_BENCH = f"""\
fn all(c: &mut criterion::Criterion) {{
    {for_each_routine('c.bench_function("NAME", |b| b.iter(game::NAME));')}
    c.bench_function("short", |b| b.iter(game::short));
}}
criterion::criterion_group!(benches, all);
criterion::criterion_main!(benches);
"""

DHAT_BENCH = f"""\
#[global_allocator]
static HEAP: dhat::Alloc = dhat::Alloc;

fn count(name: &str, routine: fn() -> u64) {{
    let _profiler = dhat::Profiler::builder().testing().build();
    std::hint::black_box(routine());
    let stats = dhat::HeapStats::get();
    println!("{{name}} {{}} {{}} {{}}", stats.total_blocks, stats.total_bytes, stats.max_bytes);
}}

fn main() {{
    {for_each_routine('count("NAME", game::NAME);')}
}}
"""

IAI_BENCH = f"""\
use iai_callgrind::{{library_benchmark, library_benchmark_group, main}};

{for_each_routine("#[library_benchmark] fn NAME() -> u64 { game::NAME() }")}

library_benchmark_group!(name = all; benchmarks = {", ".join(ROUTINES)});
main!(library_benchmark_groups = all);
"""


def heap_agrees(project: Project, ours: dict[str, dict[str, str]]) -> bool:
    agrees = True
    for line in project.call("cargo", "bench", "--bench", "heap", env=ALIGNED).splitlines():
        name, *words = line.split()
        theirs = [float(word) for word in words]
        own = [float(ours[name][column]) for column in ["allocations_per_frame", "bytes_per_frame", "peak_bytes"]]
        print(f"{name}: allocations, bytes and peak are {own}, and dhat's {theirs}")
        agrees &= own == theirs
    return agrees


def instructions_agree(project: Project, ours: dict[str, dict[str, str]]) -> bool:
    project.call(
        "cargo", "bench", "--bench", "instructions", env={**ALIGNED, "IAI_CALLGRIND_RUNNER": str(install_runner())}
    )
    agrees = True
    for name in ROUTINES:
        file = next((project.folder / "target" / "iai").rglob(f"callgrind.{name}.out"))
        table = project.call("callgrind_annotate", "--inclusive=yes", "--show=Ir", "--threshold=100", "--auto=no", file)
        total = instructions_in(table, "PROGRAM TOTALS")
        allocator = instructions_in(table, r".*__rust_(?:alloc|alloc_zeroed|realloc|dealloc) \[")
        own = float(ours[name]["instructions_per_frame"])
        gap = own / (total - allocator) - 1
        print(
            f"{name}: {own:.0f} instructions; iai-callgrind has {total}, {allocator} of them in the allocator: {gap:+.2%}"
        )
        agrees &= abs(gap) <= 0.01
    return agrees


def instructions_in(table: str, row: str) -> int:
    """The sum of the rows of `callgrind_annotate` that match."""
    counts = re.findall(rf"^ *([\d,]+) \(.*?\) +{row}", table, re.MULTILINE)
    return sum(int(count.replace(",", "")) for count in counts)


def time_agrees(project: Project) -> bool:
    """The two tools take turns, so that a slow spell of the machine meets both."""
    brief = ["--warm-up-time", "0.1", "--measurement-time", "0.3", "--nresamples", "2000", "--noplot"]
    estimates = project.folder / "target" / "criterion" / "short" / "new" / "estimates.json"
    times = []
    ratios = []
    for _ in range(TIMED_PAIRS):
        project.call("cargo", "bench", "--bench", "frame", "--", "short", *brief, env=ALIGNED)
        theirs = json.loads(estimates.read_text())["median"]["point_estimate"]
        own = float(project.measure("short", "--metrics", "time")["short"]["ns_per_frame"])
        times.append(theirs)
        ratios.append(own / theirs)
    low, ratio, high = median_interval(ratios)
    print(
        f"short: {median_interval(times)[1]:.1f} ns under cargo bench; ours is {ratio:.3f} times that ({low:.3f} to {high:.3f})"
    )
    return bool(abs(ratio - 1) <= 0.03)


def main() -> int:
    build()
    files = {
        "Cargo.toml": MANIFEST + OTHERS,
        "src/lib.rs": LIBRARY,
        "benches/frame.rs": CRITERION_BENCH,
        "benches/heap.rs": DHAT_BENCH,
        "benches/instructions.rs": IAI_BENCH,
    }
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder) / "game", files)
        ours = project.measure("--metrics", "allocations,instructions")
        outcomes = [heap_agrees(project, ours), instructions_agree(project, ours), time_agrees(project)]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
