//! Tests that a gate measures every benchmark that a change reaches, and few others.
//!
//! In the project in `tests/reach`, each benchmark allocates as often as one number says. Each
//! number takes another way to its benchmark, and is named for that way.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::{Ended, Sandbox, assert_contains};

const IN_CODE: [&str; 19] = [
    "inlined",
    "called",
    "table",
    "float",
    "text",
    "embedded",
    "generated_code",
    "like_a_location",
    "function_table",
    "later_frame",
    "trait_object",
    "setup",
    "lazy",
    "static",
    "static_through_setup",
    "thread_local",
    "captured",
    "through_an_input",
    "passed_on",
];
/// One of these reaches many benchmarks, and would hide a fault with another. So each has a round.
const FAR_REACHING: [&str; 7] = [
    "later_file",
    "data_file",
    "markdown_file",
    "generated_file",
    "file_of_a_thread",
    "environment",
    "file_size",
];

const TEMPLATES: [(&str, &str); 10] = [
    ("Cargo.toml", include_str!("../../reach/Cargo.toml.in")),
    ("build.rs", include_str!("../../reach/build.rs.in")),
    ("src/lib.rs", include_str!("../../reach/lib.rs.in")),
    ("benches/code.rs", include_str!("../../reach/code.rs.in")),
    ("benches/files.rs", include_str!("../../reach/files.rs.in")),
    ("src/embedded.txt", "$embedded$"),
    ("later.txt", "$later_file$"),
    ("level.txt", "$data_file$"),
    ("LEVEL.md", "$markdown_file$"),
    ("thread.txt", "$file_of_a_thread$"),
];

fn write_project(sandbox: &Sandbox, changed: &BTreeMap<&str, usize>) {
    // The numbers all differ, or the compiler would merge benchmarks whose code is otherwise the same.
    let mut numbers: BTreeMap<&str, usize> =
        IN_CODE.into_iter().chain(FAR_REACHING).zip(10..).collect();
    numbers.extend(changed);
    for (file, template) in TEMPLATES {
        let mut text = template.replace("$long_name$", &"x".repeat(5000));
        for (name, number) in &numbers {
            text = text.replace(&format!("${name}$"), &number.to_string());
        }
        sandbox.write(file, text);
    }
    sandbox.write("size.txt", "x".repeat(numbers["file_size"]));
}

fn project() -> Sandbox {
    let mut sandbox = Sandbox::new();
    let target_folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/reach");
    sandbox.set_env("CARGO_TARGET_DIR", target_folder);
    sandbox.set_env("CARGO_NET_OFFLINE", "true");
    write_project(&sandbox, &BTreeMap::new());
    sandbox.write("README.md", "A game.");
    // Our lock file names versions that are already downloaded.
    sandbox.write("Cargo.lock", include_str!("../../../Cargo.lock"));
    sandbox.write(".gitignore", "/out\n/Cargo.lock\n");
    sandbox.git("init --quiet --initial-branch=main");
    sandbox.commit("start");
    sandbox
}

fn gate(sandbox: &Sandbox, options: &str) -> Ended {
    sandbox.run(&format!(
        "gate --criterion --against HEAD --metrics allocations --out out --force {options}"
    ))
}

/// The allocations of an iteration, for each benchmark in one of the gate's files.
fn allocations(sandbox: &Sandbox, file: &str) -> BTreeMap<String, f64> {
    if !sandbox.path(file).exists() {
        return BTreeMap::new();
    }
    let exported = sandbox.run(&format!("export {file} --format bencher"));
    let by_name: BTreeMap<String, Value> = serde_json::from_str(&exported.stdout).unwrap();
    let count = |figures: Value| figures["allocations"]["value"].as_f64().unwrap();
    by_name
        .into_iter()
        .map(|(name, figures)| (name, count(figures)))
        .collect()
}

/// The name of the number that a benchmark is about.
fn number_of(benchmark: &str) -> &str {
    benchmark.split('/').next().unwrap()
}

#[test]
fn no_random_change_to_code_constants_or_data_is_skipped() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut in_code = IN_CODE;
    random.shuffle(&mut in_code);
    let sandbox = project();
    for (some_code, far_reaching) in in_code.chunks(3).zip(FAR_REACHING) {
        let names = some_code.iter().copied().chain([far_reaching]);
        let changed: BTreeMap<_, _> = names.map(|name| (name, random.usize(40..100))).collect();
        write_project(&sandbox, &changed);

        gate(&sandbox, "--every-bench").exits(1);
        let before = allocations(&sandbox, "out/old-results.json");
        let mut moved = allocations(&sandbox, "out/results.json");
        moved.retain(|name, count| before[name] != *count);
        let numbers_that_moved: BTreeSet<&str> = moved.keys().map(|name| number_of(name)).collect();
        assert!(numbers_that_moved.iter().eq(changed.keys()), "{moved:?}");

        gate(&sandbox, "").exits(1);
        let measured = allocations(&sandbox, "out/results.json");
        for (name, count) in &moved {
            assert_eq!(measured.get(name), Some(count), "{name}, of {changed:?}");
        }
        // A test that measured everything would pass the check above too.
        for name in measured.keys().map(|name| number_of(name)) {
            assert!(
                changed.contains_key(name) || FAR_REACHING.contains(&name),
                "{name}, of {changed:?}"
            );
        }
    }
}

#[test]
fn comments_docs_and_unused_code_reach_only_what_may_open_files_later() {
    let sandbox = project();
    let library = sandbox
        .read("src/lib.rs")
        .replace("\n\n", "\n\n// A comment.\n");
    sandbox.write(
        "src/lib.rs",
        library + "pub fn unused() -> String { 7.to_string() }",
    );
    sandbox.write("README.md", "A better game.");
    gate(&sandbox, "--strict")
        .exits(0)
        .says("The change reaches 2 of 34 benchmarks");
    let measured = allocations(&sandbox, "out/results.json");
    assert!(measured.keys().eq(["file_of_a_thread", "later_file"]));
    assert_contains(&sandbox.read("out/junit.xml"), "name=\"table\"");
}

#[test]
fn a_budget_holds_an_unchanged_benchmark_with_the_data_that_another_leaves_for_it() {
    let sandbox = project();
    let budget = "[[budget]]\ncases = 'static/read'\nallocations_per_frame = 9";
    sandbox.write("ci/gate.toml", budget);
    gate(&sandbox, "static")
        .exits(1)
        .says("allocations per iteration: 23; budget: at most 9")
        .says("The change reaches 0 of 2 benchmarks");
}

#[test]
fn budgets_that_metrics_leaves_out_are_noted_once_and_run_nothing() {
    let sandbox = project();
    let budget = "[[budget]]\ncases = ['table', 'called']\nallocations_per_frame = 99";
    sandbox.write("ci/gate.toml", budget);
    write_project(&sandbox, &[("table", 50)].into());
    sandbox.run("gate table called --criterion --against HEAD --metrics time --out out");
    let summary = sandbox.read("out/summary.md");
    assert_eq!(summary.matches("leaves out allocations").count(), 1);
    let results: Value = serde_json::from_str(&sandbox.read("out/results.json")).unwrap();
    assert_eq!(results["cases"].as_array().unwrap().len(), 1);
}

#[test]
fn a_changed_benchmark_is_measured_after_one_that_sets_a_variable_for_it() {
    let sandbox = project();
    let program = |factor: u64| {
        let template = include_str!("../../reach/process.rs.in");
        template.replace("$factor$", &factor.to_string())
    };
    sandbox.write("benches/files.rs", program(2));
    sandbox.commit("variable");
    sandbox.write("benches/files.rs", program(3));
    gate(&sandbox, "--bench files")
        .exits(1)
        .says("allocations per iteration: 21 to 31");
}

#[test]
fn a_history_keeps_the_figures_of_what_a_commit_leaves_unchanged() {
    let sandbox = project();
    write_project(&sandbox, &[("table", 50)].into());
    sandbox.commit("larger");
    sandbox
        .run("history HEAD~1..HEAD table called --criterion --metrics allocations --out out")
        .exits(0)
        .says("table: allocations per iteration: 12 to 50");
    let table = sandbox.read("out/history.csv");
    assert_eq!(table.matches(",called,").count(), 2);
}
