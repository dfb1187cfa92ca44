//! Tests of which benchmarks are found, and that they are started as `cargo bench` starts them.

use super::*;

fn list(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let ended = sandbox
        .run(&format!("list --criterion {arguments}"))
        .exits(0);
    ended.stdout.lines().map(String::from).collect()
}

/// A package with this manifest after its name, and nothing built.
fn bare(manifest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Cargo.toml",
        format!("[package]\nname = 'bare'\nedition = '2024'\n{manifest}"),
    );
    sandbox.write("src/lib.rs", "");
    sandbox
}

#[test]
fn long_and_repeated_ids_are_kept_and_printed_text_is_no_id() {
    let ids = list(&project(""), "--bench plain");
    for id in ["twice", "twice #2", &"총알".repeat(20), "sum/iter/100"] {
        assert!(ids.contains(&id.to_owned()), "{id}");
    }
    assert!(!ids.iter().any(|id| id.contains("noise")));
}

#[test]
fn a_program_that_reads_no_arguments_is_listed_without_being_measured() {
    assert_eq!(
        list(&project(""), "--bench odd"),
        ["odd/panics", "odd/hangs", "odd/sound"]
    );
}

#[test]
fn an_exact_id_takes_that_benchmark_alone() {
    assert_eq!(list(&project(""), "--bench plain twice"), ["twice"]);
}

#[test]
fn exclude_leaves_benchmarks_out() {
    assert_eq!(
        list(&project(""), "--bench plain sum --exclude sum/iter/1000"),
        ["sum/iter/100"]
    );
}

#[test]
fn a_benchmark_gets_cargos_variables() {
    let sandbox = project("");
    sandbox.write(".cargo/config.toml", "[env]\nLEVEL = 'cave'");
    assert_eq!(list(&sandbox, "--bench plain env"), ["env/itertools cave"]);
}

#[test]
fn both_sides_get_the_files_that_git_ignores() {
    let sandbox = changed("allocations=2");
    sandbox.write("ignored/level.txt", "cave");
    on_plain(&sandbox, "gate data --against HEAD --metrics allocations")
        .exits(1)
        .says("regression in data/cave");
}

#[test]
fn an_empty_folder_that_git_ignores_is_there() {
    let sandbox = project("");
    std::fs::create_dir(sandbox.path("ignored")).unwrap();
    assert_eq!(list(&sandbox, "--bench plain has*"), ["has a folder"]);
}

#[test]
fn a_relative_variable_of_cargos_leads_to_each_sides_own_files() {
    let sandbox = changed("a longer file");
    sandbox.write(
        ".cargo/config.toml",
        "[env]\nWORKSPACE = { value = '', relative = true }",
    );
    on_plain(
        &sandbox,
        "gate workspace --against HEAD --metrics allocations",
    )
    .exits(1)
    .says("bytes per iteration: 0 B to 13 B");
}

#[test]
fn programs_that_cannot_run_together_take_turns() {
    on_plain(
        &project("locks=1"),
        "gate database --against HEAD --metrics time",
    )
    .exits(0)
    .says("Compared time of 2 benchmarks");
}

#[test]
fn skipped_bench_targets_are_named_with_the_reason() {
    project("")
        .run("list --criterion")
        .exits(0)
        .says("`homemade` is skipped: it is not criterion's")
        .says("`optional` is skipped: it needs --features extra");
}

#[test]
fn a_project_with_no_bench_is_told_so() {
    bare("")
        .run("list --criterion")
        .exits(2)
        .says("no criterion bench");
}

#[test]
fn a_build_option_needs_something_to_build() {
    bare("")
        .run("list --features extra")
        .exits(2)
        .says("--criterion");
}

#[test]
fn a_project_with_another_harness_is_told_which() {
    let sandbox =
        bare("[dev-dependencies]\nbencher = '0.1'\n[[bench]]\nname = 'b'\nharness = false");
    sandbox.write("benches/b.rs", "");
    sandbox
        .run("list --criterion")
        .exits(2)
        .says("its package uses bencher");
}

#[test]
fn benches_in_a_crate_of_their_own_are_pointed_to() {
    let sandbox = bare("autobenches = false");
    sandbox.write(
        "speed/Cargo.toml",
        "[dependencies]\ncriterion = '0.8'\n[workspace]",
    );
    sandbox
        .run("list --criterion")
        .exits(2)
        .says("run this command in speed");
}

#[test]
fn members_are_chosen_as_cargo_chooses_them() {
    let sandbox = bare("[workspace]\nmembers = ['speed']");
    let member = "[package]\nname = 'speed'\nedition = '2024'\n\
        [dev-dependencies]\ncriterion = '0.8'\n[[bench]]\nname = 'b'\nharness = false";
    sandbox.write("speed/Cargo.toml", member);
    sandbox.write("speed/benches/b.rs", "");
    sandbox
        .run("list --criterion")
        .exits(2)
        .says("add --workspace, or --package speed");
    sandbox
        .run("list --criterion -p bare -p gone")
        .exits(2)
        .says("there is no package `gone`");
}

#[test]
fn a_feature_that_another_member_switches_on_counts_as_it_does_for_cargo() {
    let sandbox = bare(
        "[features]\nfast = []\n[[bench]]\nname = 'b'\nrequired-features = ['fast']\n\
        [workspace]\nmembers = ['user']",
    );
    sandbox.write("benches/b.rs", "");
    let member = "[package]\nname = 'user'\nedition = '2024'\n\
        [dependencies]\nbare = { path = '..', features = ['fast'] }";
    sandbox.write("user/Cargo.toml", member);
    sandbox.write("user/src/lib.rs", "");
    sandbox
        .run("list --criterion")
        .says("`b` is skipped: it needs --features fast");
    sandbox
        .run("list --criterion --workspace")
        .says("`b` is skipped: it is not criterion's");
}

#[test]
fn stored_results_are_judged_with_no_project_to_build() {
    let sandbox = project("");
    on_plain(&sandbox, "run frame/plain --metrics allocations").exits(0);
    let elsewhere = Sandbox::new();
    elsewhere.write("new.json", sandbox.read("out/results.json"));
    elsewhere.write(
        "ci/gate.toml",
        "[[budget]]\ncases = 'frame'\nallocations_per_frame = 1",
    );
    elsewhere
        .run("gate --criterion --results new.json")
        .exits(0)
        .says("Gate passed");
}
