//! Tests of benchmarks and instruments that crash, hang or cannot start.

use super::*;

const ODD: &str = "--criterion --bench odd --metrics allocations";
/// A script in place of valgrind. It prints its version, and crashes when it is given a program.
#[cfg(target_os = "linux")]
const CRASHING_VALGRIND: &str = "[ \"$1\" = --version ] && echo valgrind-3.19.0 || kill -ILL $$";

#[test]
fn a_panic_is_named_without_the_home_folder_and_the_others_go_on() {
    let sandbox = project("");
    sandbox
        .run(&format!("run odd/panics odd/sound {ODD} --out out"))
        .exits(2)
        .says("odd/panics failed: it panicked")
        .says("no ammo");
    assert_eq!(sandbox.rows().number("odd/sound", ALLOCATIONS), 1.0);
    if let Ok(home) = std::env::var("HOME") {
        assert!(
            !sandbox
                .read("out/results.json")
                .contains(&format!("{home}/crates"))
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_that_prints_is_stopped_with_its_children() {
    let sandbox = project("");
    sandbox
        .run(&format!("run odd/hangs {ODD} --timeout 2 --out out"))
        .exits(2)
        .says("odd/hangs failed: it passed the time limit");
    let child = std::fs::read_to_string(sandbox.temporary.path().join("child")).unwrap();
    // A process that has ended has no command line, even before the system has cleared it away.
    let command_line = std::fs::read(format!("/proc/{child}/cmdline")).unwrap_or_default();
    assert!(command_line.is_empty());
}

#[test]
fn a_program_that_cannot_start_gives_its_own_message() {
    let ended = project("cannot_start=1")
        .run("list --criterion --bench odd")
        .exits(2)
        .says("libphysics.so: cannot open shared object file");
    assert_eq!(ended.stdout, "");
}

#[test]
fn a_hang_in_setup_is_called_a_hang() {
    project("setup_hangs=1")
        .run(&format!("run odd/sound {ODD} --timeout 1"))
        .exits(2)
        .says("before its first benchmark: it passed the time limit");
}

#[test]
#[cfg(target_os = "linux")]
fn a_valgrind_that_crashes_is_exit_2_and_no_comparison() {
    let mut sandbox = changed("turns=2200");
    sandbox.fake_program("valgrind", CRASHING_VALGRIND);
    on_plain(
        &sandbox,
        "gate frame/plain --against HEAD --metrics allocations,instructions",
    )
    .exits(2)
    .says("under valgrind")
    .says("Compared allocations of 1 benchmark:");
}

#[test]
#[cfg(target_os = "linux")]
fn history_says_what_a_broken_valgrind_missed_and_keeps_none_of_it() {
    if !crate::support::has_valgrind() {
        return;
    }
    let mut sandbox = changed("turns=2200");
    sandbox.commit("slower");
    let history = "history HEAD~1..HEAD frame/plain --metrics instructions";
    let version = std::process::Command::new("valgrind")
        .arg("--version")
        .output()
        .unwrap()
        .stdout;
    let version = String::from_utf8(version).unwrap();
    sandbox.fake_program(
        "valgrind",
        &CRASHING_VALGRIND.replace("valgrind-3.19.0", version.trim()),
    );
    on_plain(&sandbox, history)
        .exits(2)
        .says("steps may have been missed");
    // Removing the last variable takes the fake valgrind off the PATH.
    sandbox.environment.pop();
    on_plain(&sandbox, history).exits(0).says("With a step: 1.");
}

/// Gives the sandbox a PATH with every program but valgrind.
#[cfg(target_os = "linux")]
fn hide_valgrind(sandbox: &mut Sandbox) {
    let programs = sandbox.temporary.path().join("bin");
    std::fs::create_dir(&programs).unwrap();
    for folder in std::env::split_paths(&std::env::var_os("PATH").unwrap()) {
        for program in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let _ = std::os::unix::fs::symlink(program.path(), programs.join(program.file_name()));
        }
    }
    let _ = std::fs::remove_file(programs.join("valgrind"));
    sandbox.set_env("PATH", programs.display().to_string());
}

#[test]
#[cfg(target_os = "linux")]
fn the_heap_is_gated_without_valgrind() {
    let mut sandbox = changed("allocations=2");
    hide_valgrind(&mut sandbox);
    on_plain(&sandbox, "gate frame/plain --against HEAD")
        .exits(1)
        .says("allocations per iteration: 1 to 2")
        .says(&line_that("allocates"))
        .says("But instructions are not gated");
    on_plain(
        &sandbox,
        "gate frame/plain --against HEAD --metrics instructions",
    )
    .exits(2)
    .says("valgrind");
}

#[test]
#[cfg(unix)]
fn a_target_folder_that_cannot_be_written_is_named() {
    let mut sandbox = project("");
    sandbox.set_env("CARGO_TARGET_DIR", "/dev/null/target");
    sandbox
        .run("list --criterion")
        .exits(2)
        .says("/dev/null/target")
        .says("CARGO_TARGET_DIR");
}

#[test]
#[cfg(unix)]
fn sigterm_does_not_wait_for_cargo() {
    let mut sandbox = project("");
    let endless_build = "[ \"$1\" = bench ] && kill -TERM $PPID && exec sleep 99999";
    sandbox.fake_program(
        "cargo",
        &format!("{endless_build}\nexec '{}' \"$@\"", env!("CARGO")),
    );
    sandbox.set_env("CARGO", "cargo");
    sandbox.run("list --criterion").exits(2).says("interrupted");
}
