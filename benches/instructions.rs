//! iai-callgrind over the `patternbench` binary: an independent check of that binary's own counter.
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
fn every_case(group: &mut BinaryBenchmarkGroup) {
    use patternbench::bench_support::{COUNTED_FUNCTION, COUNTING_TUNABLES, PLAY_ARGUMENT};

    let program = env!("CARGO_BIN_EXE_patternbench");
    let arguments = std::env::var("PATTERNBENCH_CASES").unwrap_or_default();
    let list = std::process::Command::new(program)
        .arg("list")
        .args(arguments.split_whitespace())
        .output();
    let list = list.expect("cargo has built the binary");
    assert!(
        list.status.success(),
        "{}",
        String::from_utf8_lossy(&list.stderr)
    );

    let mut benchmark = BinaryBenchmark::new("case");
    let mut callgrind = Callgrind::default();
    callgrind.entry_point(EntryPoint::Custom(COUNTED_FUNCTION.into()));
    benchmark.config(
        BinaryBenchmarkConfig::default()
            .tool(callgrind)
            .envs([("GLIBC_TUNABLES", COUNTING_TUNABLES)]),
    );
    for id in String::from_utf8_lossy(&list.stdout).lines() {
        let command = Command::new(program).args([PLAY_ARGUMENT, id]).build();
        benchmark.bench(Bench::new(id.replace(['/', '-'], "_")).command(command));
    }
    group.binary_benchmark(benchmark);
}

#[cfg(target_os = "linux")]
binary_benchmark_group!(
    name = suite;
    benchmarks = |group: &mut BinaryBenchmarkGroup| every_case(group)
);

#[cfg(target_os = "linux")]
main!(binary_benchmark_groups = suite);

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("iai-callgrind needs valgrind on Linux");
}
