//! Tests that files written by earlier releases still open, with nothing lost.

use serde_json::Value;

use crate::support::{Sandbox, assert_contains};

const RESULTS: &str = include_str!("../stored/format-1.results.json");

/// Whether every figure and word of `old` is in the same place in `new`.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(key, old)| is_kept(old, &new[key])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        _ => old == new,
    }
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// Whether a CSV cell is unchanged, or changed only as a wider interval would change it.
///
/// Intervals are worked out from the samples, which are compared in the JSON. They may only have
/// grown, and so have taken a verdict away.
fn is_cell_kept(column: &str, old: &str, new: &str) -> bool {
    if new == old {
        return true;
    }
    let number = |text: &str| text.parse::<f64>().unwrap();
    match column {
        "ns_low" | "ns_high" => true,
        "ratio_low" => number(new) < number(old),
        "ratio_high" => number(new) > number(old),
        "verdict" => new == "undecided",
        _ => false,
    }
}

#[test]
fn format_1_opens_with_every_figure() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", RESULTS);
    check_that_the_json_is_kept(&sandbox);
    check_that_the_csv_is_kept(&sandbox);
}

fn check_that_the_json_is_kept(sandbox: &Sandbox) {
    sandbox.write("ci/gate.toml", include_str!("../stored/format-1.gate.toml"));
    sandbox
        .run("gate --results old.json --out gate")
        .exits(0)
        .says("Gate passed");
    let old = parse(RESULTS);
    let new = parse(&sandbox.read("gate/results.json"));
    for part in ["cases", "settings", "build", "machine", "started", "notes"] {
        assert!(is_kept(&old[part], &new[part]), "{part}");
    }
}

fn check_that_the_csv_is_kept(sandbox: &Sandbox) {
    sandbox.write(
        "out/results.csv",
        include_str!("../stored/format-1.results.csv"),
    );
    let old = sandbox.rows();
    sandbox.write(
        "out/results.csv",
        sandbox.run("export old.json --format csv").exits(0).stdout,
    );
    let new = sandbox.rows();
    assert_eq!(old.0.len(), 389);
    assert_eq!(new.0.len(), 389);
    for (id, row) in &old.0 {
        for (column, cell) in row {
            let now = new.cell(id, column);
            assert!(
                is_cell_kept(column, cell, now),
                "{id}: {column} was {cell}, and is {now}"
            );
        }
    }
}

#[test]
fn benchmarks_of_format_2_open_with_every_figure() {
    let stored = include_str!("../stored/format-2.benches.json");
    let sandbox = Sandbox::new();
    sandbox.write("old.json", stored);
    sandbox.run("report old.json --out out").exits(0);
    let old = parse(stored);
    let new = parse(&sandbox.read("out/results.json"));
    assert!(is_kept(&old, &new));
}

#[test]
fn a_filtered_file_of_format_1_opens_but_passes_no_gate_for_what_it_lacks() {
    let sandbox = Sandbox::new();
    let mut old: Value = serde_json::from_str(RESULTS).unwrap();
    old["cases"]
        .as_array_mut()
        .unwrap()
        .retain(|case| case["id"]["workload"] == "churn");
    sandbox.write("old.json", old.to_string());
    sandbox.write("ci/gate.toml", include_str!("../stored/format-1.gate.toml"));
    sandbox.run("report old.json --out out").exits(0);
    assert_contains(
        &sandbox.read("out/report.md"),
        "patternbench run event/churn --seed 1",
    );
    sandbox
        .run("gate --results old.json")
        .exits(2)
        .says("the results lack it");
    sandbox.run("gate event/churn --results old.json").exits(0);
}
