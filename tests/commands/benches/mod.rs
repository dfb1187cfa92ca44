//! Tests of `--criterion`, on the small project in `tests/benches`.
//!
//! Each test has a repository of its own. They share one target folder, and most change only the
//! project's `settings.txt`, so its programs are built once.

mod counting;
mod finding;
mod gating;
#[cfg(target_os = "linux")]
mod repeating;
#[cfg(target_os = "linux")]
mod skipping;
mod tracing;
mod troubles;

use crate::support::{Ended, Sandbox};

const ALLOCATIONS: &str = "allocations_per_frame";
const BYTES: &str = "bytes_per_frame";
const PEAK: &str = "peak_bytes";
const INSTRUCTIONS: &str = "instructions_per_frame";

const TARGET_FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/benches");
const LIBRARY: &str = include_str!("../../benches/lib.rs.in");
const OWN_ALLOCATOR: &str = include_str!("../../benches/own_allocator.rs.in");

/// A repository with the project committed, and these lines in its `settings.txt`.
fn project(settings: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.environment.extend([
        ("CARGO_TARGET_DIR", TARGET_FOLDER.into()),
        ("CARGO_NET_OFFLINE", "true".into()),
    ]);
    for (name, text) in [
        ("Cargo.toml", include_str!("../../benches/Cargo.toml.in")),
        // Our lock file names versions that are already downloaded.
        ("Cargo.lock", include_str!("../../../Cargo.lock")),
        ("src/lib.rs", LIBRARY),
        (
            "benches/plain.rs",
            include_str!("../../benches/plain.rs.in"),
        ),
        ("benches/odd.rs", include_str!("../../benches/odd.rs.in")),
        ("benches/own_allocator.rs", OWN_ALLOCATOR),
        (
            "benches/homemade.rs",
            "fn main() { loop { std::thread::park() } }",
        ),
        ("benches/optional.rs", "fn main() {}"),
        ("settings.txt", settings),
        (".gitignore", "/out\n/old\n/ignored\n/Cargo.lock\n"),
    ] {
        sandbox.write(name, text);
    }
    sandbox.git("init --quiet --initial-branch=main");
    sandbox.commit("start");
    sandbox
}

/// The project, with `settings` as an uncommitted change.
fn changed(settings: &str) -> Sandbox {
    let sandbox = project("");
    sandbox.write("settings.txt", settings);
    sandbox
}

/// Runs a command on the bench target `plain`, into the folder `out`.
fn on_plain(sandbox: &Sandbox, command: &str) -> Ended {
    sandbox.run(&format!(
        "{command} --criterion --bench plain --out out --force"
    ))
}

/// The file and number of the library's line that ends in this comment, as the gate prints them.
fn line_that(comment: &str) -> String {
    let index = LIBRARY
        .lines()
        .position(|line| line.ends_with(comment))
        .unwrap();
    format!("src/lib.rs:{}", index + 1)
}
