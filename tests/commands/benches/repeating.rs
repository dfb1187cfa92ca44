//! Tests of the counts that are taken again, in fresh processes.

use super::*;
use crate::support::{assert_lacks, has_valgrind};

/// The project, with one more bench target. Each test names its own, since a program's repeats are
/// kept beside it.
fn project_with_target(name: &str) -> Sandbox {
    let sandbox = project("");
    let manifest = sandbox.read("Cargo.toml");
    let target = format!("\n[[bench]]\nname = '{name}'\nharness = false\n");
    sandbox.write("Cargo.toml", manifest + &target);
    let program = include_str!("../../benches/repeats.rs.in");
    sandbox.write(&format!("benches/{name}.rs"), program);
    sandbox.commit("target");
    sandbox
}

/// Deletes the repeats that an earlier run of the tests has kept for this target.
fn forget_readings(name: &str) {
    for side in ["old", "new"] {
        let folder = format!("{TARGET_FOLDER}/patternbench-gate/{side}/benches/release/deps");
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let file_name = entry.file_name().into_string().unwrap();
            if file_name.starts_with(name) && file_name.ends_with(".readings.json") {
                std::fs::remove_file(entry.path()).unwrap();
            }
        }
    }
}

#[test]
fn one_lucky_reading_does_not_meet_a_budget() {
    let sandbox = project_with_target("lucky");
    sandbox.write(
        "ci/gate.toml",
        "[[budget]]\ncases = 'lucky*'\nallocations_per_frame = 0",
    );
    sandbox
        .run("gate lucky* --criterion --bench lucky --out out")
        .exits(1)
        .says("allocations per iteration: 1; budget");
}

#[test]
fn processes_that_share_a_file_do_not_make_a_count_vary() {
    if !has_valgrind() {
        return;
    }
    forget_readings("sharing");
    let mut sandbox = project_with_target("sharing");
    sandbox.write("settings.txt", "turns=2200");
    // With more threads than sides, each side takes several readings at once.
    sandbox.set_env("RAYON_NUM_THREADS", "6");
    sandbox
        .run("gate with* --criterion --bench sharing --against HEAD --metrics instructions --out out")
        .exits(1);
    assert_lacks(&sandbox.read("out/summary.md"), "vary");
}

#[test]
fn repeats_are_kept_for_as_long_as_the_first_reading_is_the_same() {
    if !has_valgrind() {
        return;
    }
    forget_readings("kept");
    let mut sandbox = project_with_target("kept");
    let log = sandbox.path("ignored");
    let script = format!(
        "echo \"$1\" >>'{}'; PATH=${{PATH#*:}} exec valgrind \"$@\"",
        log.display()
    );
    sandbox.fake_program("valgrind", &script);
    let processes_under_callgrind = || {
        sandbox.write("ignored", "");
        sandbox
            .run("run steady --criterion --bench kept --metrics instructions --out out --force")
            .exits(0);
        sandbox.read("ignored").matches("--tool=callgrind").count()
    };

    assert_eq!(processes_under_callgrind(), 2);
    assert_eq!(processes_under_callgrind(), 1);
    sandbox.write("settings.txt", "turns=2001");
    assert_eq!(processes_under_callgrind(), 2);
}
