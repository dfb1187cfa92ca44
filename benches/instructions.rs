//! Counts each case's instructions with iai-callgrind, as an independent check of patternbench's
//! own counts.
//!
//! Run it through `experiments/instructions`, which installs the runner. It takes its cases from
//! `patternbench list`, with the arguments in `PATTERNBENCH_CASES`.

#![allow(missing_docs, reason = "iai-callgrind's macros make public items")]

#[cfg(target_os = "linux")]
use iai_callgrind::{
    Bench, BinaryBenchmark, BinaryBenchmarkConfig, BinaryBenchmarkGroup, Callgrind, Command,
    EntryPoint, binary_benchmark_group, main,
};

#[cfg(target_os = "linux")]
const PROGRAM: &str = env!("CARGO_BIN_EXE_patternbench");

#[cfg(target_os = "linux")]
fn case_ids() -> Vec<String> {
    let arguments = std::env::var("PATTERNBENCH_CASES").unwrap_or_default();
    let output = std::process::Command::new(PROGRAM)
        .arg("list")
        .args(arguments.split_whitespace())
        .output()
        .expect("cargo has built the binary");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(str::to_owned)
        .collect()
}

#[cfg(target_os = "linux")]
fn add_every_case(group: &mut BinaryBenchmarkGroup) {
    use patternbench::bench_support::{COUNTED_FUNCTION, COUNTING_TUNABLES, PLAY_ARGUMENT};

    let mut benchmark = BinaryBenchmark::new("case");
    let mut callgrind = Callgrind::default();
    callgrind.entry_point(EntryPoint::Custom(COUNTED_FUNCTION.into()));
    benchmark.config(
        BinaryBenchmarkConfig::default()
            .tool(callgrind)
            .envs([("GLIBC_TUNABLES", COUNTING_TUNABLES)]),
    );
    for id in case_ids() {
        let command = Command::new(PROGRAM).args([PLAY_ARGUMENT, &id]).build();
        benchmark.bench(Bench::new(id.replace(['/', '-'], "_")).command(command));
    }
    group.binary_benchmark(benchmark);
}

#[cfg(target_os = "linux")]
binary_benchmark_group!(
    name = suite;
    benchmarks = |group: &mut BinaryBenchmarkGroup| add_every_case(group)
);

#[cfg(target_os = "linux")]
main!(binary_benchmark_groups = suite);

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("iai-callgrind needs valgrind on Linux");
}
