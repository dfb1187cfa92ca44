//! Tests of instruction counts, and of what happens when valgrind cannot give them.

use crate::support::{Rows, Sandbox, assert_contains, has_valgrind};

const INSTRUCTIONS: &str = "instructions_per_frame";

#[test]
fn counts_grow_with_the_work_and_do_not_depend_on_other_cases_the_folder_or_the_environment() {
    if !has_valgrind() {
        return;
    }
    let together = Sandbox::new();
    let cases = "pool/steady/list state/patrol/enum event/broadcast/enum";
    together
        .measure(&format!("{cases} --sizes 10,100 --metrics instructions"))
        .exits(0);
    let rows = together.rows();
    check_that_counts_grow_with_the_size(&rows);
    check_that_a_case_counts_the_same_alone_and_elsewhere(&rows);
}

fn check_that_counts_grow_with_the_size(rows: &Rows) {
    for case in [
        "pool/steady/allocate",
        "state/patrol/boxed",
        "state/patrol/enum",
        "event/broadcast/enum",
    ] {
        let growth = rows.number(&format!("{case}/100"), INSTRUCTIONS)
            / rows.number(&format!("{case}/10"), INSTRUCTIONS);
        assert!((5.0..11.0).contains(&growth), "{case} grew {growth} times");
    }
}

fn check_that_a_case_counts_the_same_alone_and_elsewhere(together: &Rows) {
    let mut alone = Sandbox::new();
    let elsewhere = alone.path(&"long %p name".repeat(9));
    std::fs::create_dir(&elsewhere).unwrap();
    alone.set_env("TMPDIR", elsewhere.display().to_string());
    alone.set_env("MALLOC_PERTURB_", "165");
    alone
        .measure("pool/steady/list/100 --metrics instructions")
        .exits(0);
    let rows = alone.rows();
    for id in rows.0.keys() {
        let ratio = rows.number(id, INSTRUCTIONS) / together.number(id, INSTRUCTIONS);
        assert!((ratio - 1.0).abs() < 0.005, "{id}");
    }
}

#[test]
fn without_valgrind_or_cargo_the_rest_is_measured() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PATH", "");
    sandbox
        .measure("event/broadcast/trait/10")
        .exits(0)
        .says("valgrind");
    assert_eq!(
        sandbox
            .rows()
            .cell("event/broadcast/trait/10", INSTRUCTIONS),
        ""
    );
    assert!(sandbox.rows().number("event/broadcast/trait/10", "ratio") > 0.0);
    assert_contains(
        &sandbox.read("out/index.html"),
        "Instruction counts are missing",
    );
    assert!(
        sandbox
            .files(".")
            .keys()
            .all(|path| path.starts_with("out"))
    );
    let left: Vec<_> = sandbox
        .temporary
        .path()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(left, ["patternbench.lock"]);

    sandbox
        .measure("event/broadcast/trait/10 --metrics instructions")
        .exits(2)
        .says("valgrind");
}

#[cfg(target_os = "linux")]
#[test]
fn a_broken_valgrind_is_an_error_with_its_own_words() {
    use std::os::unix::fs::PermissionsExt;
    let mut sandbox = Sandbox::new();
    sandbox.write(
        "bin/valgrind",
        "#!/bin/sh\n[ \"$1\" = --version ] && exit 0\necho bad DWARF >&2\nexit 1\n",
    );
    std::fs::set_permissions(
        sandbox.path("bin/valgrind"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    sandbox.set_env("PATH", sandbox.path("bin").display().to_string());
    sandbox
        .measure("event/broadcast/trait/10")
        .exits(2)
        .says("bad DWARF")
        .says("--metrics");
}

#[test]
fn stripped_symbols_are_named_and_never_a_count_of_zero() {
    if !has_valgrind() {
        return;
    }
    let home = Sandbox::new();
    let mut strip = std::process::Command::new("strip");
    strip
        .arg(env!("CARGO_BIN_EXE_patternbench"))
        .arg("-o")
        .arg(home.path("stripped"));
    assert!(strip.status().unwrap().success());
    let sandbox = Sandbox::for_program(home.path("stripped"));
    sandbox
        .measure("event/broadcast/closure/10 --metrics instructions")
        .exits(2)
        .says("STRIP=false");
    sandbox
        .measure("event/broadcast/closure/10")
        .exits(0)
        .says("STRIP=false");
    assert_eq!(
        sandbox
            .rows()
            .cell("event/broadcast/closure/10", INSTRUCTIONS),
        ""
    );
}
