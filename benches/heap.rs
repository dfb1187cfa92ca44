//! Prints the heap table, by running `patternbench heap`:
//! `cargo bench --bench heap -- [FILTER...] [--profile FILE.json]`.

use std::process::{Command, ExitCode};

/// `cargo bench` adds this to the user's arguments.
const BENCH_FLAG: &str = "--bench";

fn main() -> std::io::Result<ExitCode> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --benches` runs this unoptimised, and without the flag.
    if !arguments.iter().any(|argument| argument == BENCH_FLAG) {
        return Ok(ExitCode::SUCCESS);
    }
    arguments.retain(|argument| argument != BENCH_FLAG);
    let status = Command::new(env!("CARGO_BIN_EXE_patternbench"))
        .arg("heap")
        .args(arguments)
        .status()?;
    Ok(if status.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
