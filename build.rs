//! Records how this build was made, for `results.json`: the compiler, its flags and the commit.
//!
//! Each fact becomes an environment variable, which `src/worker/mod.rs` reads with `env!`.

use std::env;
use std::path::Path;
use std::process::Command;

/// The paths that hold the program's code. An edit anywhere else does not make the build dirty.
const CODE_PATHS: [&str; 5] = ["src", "crates", "build.rs", "Cargo.toml", "Cargo.lock"];

#[derive(Default)]
struct Revision {
    commit: String,
    /// The code differs from the commit.
    dirty: bool,
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let revision = revision().unwrap_or_default();
    let compiler = output_of(&from_cargo("RUSTC"), &["-V"]).unwrap_or_default();
    record("COMPILER", &compiler);
    record("TARGET", &from_cargo("TARGET"));
    record("OPT_LEVEL", &from_cargo("OPT_LEVEL"));
    record("FLAGS", &flags());
    record("COMMIT", &revision.commit);
    record("DIRTY", &revision.dirty.to_string());
}

fn record(name: &str, value: &str) {
    println!("cargo::rustc-env=PATTERNBENCH_{name}={value}");
}

fn from_cargo(variable: &str) -> String {
    env::var(variable).expect("cargo sets this for build scripts")
}

/// What a command prints, or `None` if it cannot start or fails.
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Compiler flags and profile overrides. Results get published, so paths are left out.
fn flags() -> String {
    let mut flags = Vec::new();
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    for flag in encoded.split('\x1f') {
        if flag.contains(['/', '\\']) {
            flags.push("<path>".to_owned());
        } else if !flag.is_empty() {
            flags.push(flag.to_owned());
        }
    }
    for setting in ["LTO", "CODEGEN_UNITS", "PANIC", "OVERFLOW_CHECKS"] {
        let variable = format!("CARGO_PROFILE_RELEASE_{setting}");
        println!("cargo::rerun-if-env-changed={variable}");
        if let Ok(value) = env::var(variable) {
            flags.push(format!("{}={value}", setting.to_lowercase()));
        }
    }
    flags.join(" ")
}

fn revision() -> Option<Revision> {
    // Without its own `.git` the package may lie inside some other repository, whose commit would
    // be the wrong one.
    if !Path::new(".git").exists() {
        return None;
    }
    let head_log = output_of("git", &["rev-parse", "--git-path", "logs/HEAD"])?;
    for path in CODE_PATHS.into_iter().chain([head_log.as_str()]) {
        if Path::new(path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    let commit = output_of("git", &["rev-parse", "HEAD"])?;
    let mut status = vec!["--no-optional-locks", "status", "--porcelain", "--"];
    status.extend(CODE_PATHS);
    let changes = output_of("git", &status)?;
    Some(Revision {
        commit,
        dirty: !changes.is_empty(),
    })
}
