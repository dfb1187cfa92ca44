//! dhat's heap table: `cargo bench --bench heap -- [FILTER...] [--profile FILE.json]`.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let (cargos, arguments): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|argument| argument == "--bench");
    // `cargo test --benches` runs this unoptimised, and without that flag.
    if cargos.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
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
