//! Files that earlier releases wrote still open, whole.

use serde_json::Value;

use crate::support::Sandbox;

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

#[test]
fn format_1_opens_with_every_figure() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", RESULTS);
    sandbox.write("ci/gate.toml", include_str!("../stored/format-1.gate.toml"));
    sandbox
        .run("gate --results old.json --out gate")
        .exits(0)
        .says("Gate passed");
    let [old, new] = [RESULTS, &sandbox.read("gate/results.json")]
        .map(|json| serde_json::from_str::<Value>(json).unwrap());
    for part in ["cases", "settings", "build", "machine", "started", "notes"] {
        assert!(is_kept(&old[part], &new[part]), "{part}");
    }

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
    assert_eq!((old.0.len(), new.0.len()), (389, 389));
    for (id, row) in &old.0 {
        for (column, cell) in row {
            let now = new.cell(id, column);
            // Intervals are worked out from the samples, which were compared above. They may
            // only have grown, and so have taken a verdict away.
            let number = |text: &str| text.parse::<f64>().unwrap();
            let is_kept = now == cell
                || match column.as_str() {
                    "ns_low" | "ns_high" => true,
                    "ratio_low" => number(now) < number(cell),
                    "ratio_high" => number(now) > number(cell),
                    "verdict" => now == "undecided",
                    _ => false,
                };
            assert!(is_kept, "{id}: {column} was {cell}, and is {now}");
        }
    }
}

#[test]
fn benchmarks_of_format_2_open_with_every_figure() {
    let stored = include_str!("../stored/format-2.benches.json");
    let sandbox = Sandbox::new();
    sandbox.write("old.json", stored);
    sandbox.run("report old.json --out out").exits(0);
    let [old, new] = [stored, &sandbox.read("out/results.json")]
        .map(|json| serde_json::from_str::<Value>(json).unwrap());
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
    assert!(
        sandbox
            .read("out/report.md")
            .contains("patternbench run event/churn --seed 1")
    );
    sandbox
        .run("gate --results old.json")
        .exits(2)
        .says("the results lack it");
    sandbox.run("gate event/churn --results old.json").exits(0);
}
