//! Records how this build was made, for `results.json`.

use std::env;
use std::path::Path;
use std::process::Command;

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Compiler flags and profile overrides. Results get published, so paths are left out.
fn flags() -> String {
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let mut flags: Vec<String> = (encoded.split('\x1f').filter(|flag| !flag.is_empty()))
        .map(|flag| {
            if flag.contains(['/', '\\']) {
                "<path>"
            } else {
                flag
            }
            .to_owned()
        })
        .collect();
    for setting in ["LTO", "CODEGEN_UNITS", "PANIC", "OVERFLOW_CHECKS"] {
        let name = format!("CARGO_PROFILE_RELEASE_{setting}");
        println!("cargo::rerun-if-env-changed={name}");
        flags.extend(env::var(name).map(|value| format!("{}={value}", setting.to_lowercase())));
    }
    flags.join(" ")
}

/// The commit, and whether the code differs from it. Without its own `.git` the package may lie
/// inside some other repository, whose commit would be the wrong one.
fn revision() -> Option<(String, bool)> {
    const CODE: [&str; 5] = ["src", "crates", "build.rs", "Cargo.toml", "Cargo.lock"];
    if !Path::new(".git").exists() {
        return None;
    }
    let head_log = output("git", &["rev-parse", "--git-path", "logs/HEAD"])?;
    for path in CODE
        .iter()
        .chain([&head_log.as_str()])
        .filter(|path| Path::new(path).exists())
    {
        println!("cargo::rerun-if-changed={path}");
    }
    let status = [
        &["--no-optional-locks", "status", "--porcelain", "--"][..],
        &CODE,
    ]
    .concat();
    Some((
        output("git", &["rev-parse", "HEAD"])?,
        !output("git", &status)?.is_empty(),
    ))
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let from_cargo = |name| env::var(name).expect("cargo sets this for build scripts");
    let (commit, dirty) = revision().unwrap_or_default();
    for (name, value) in [
        (
            "COMPILER",
            output(&from_cargo("RUSTC"), &["-V"]).unwrap_or_default(),
        ),
        ("TARGET", from_cargo("TARGET")),
        ("OPT_LEVEL", from_cargo("OPT_LEVEL")),
        ("FLAGS", flags()),
        ("COMMIT", commit),
        ("DIRTY", dirty.to_string()),
    ] {
        println!("cargo::rustc-env=PATTERNBENCH_{name}={value}");
    }
}
