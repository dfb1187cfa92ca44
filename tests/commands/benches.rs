//! `--criterion`, on one small project. Its steps share a test, because they share a build.

use crate::support::{Sandbox, has_valgrind};

const INSTRUCTIONS: &str = "instructions_per_frame";
const ALLOCATIONS: &str = "allocations_per_frame";
const LIBRARY: &str = include_str!("../benches/lib.rs.in");
const CLONE: &str = "black_box(numbers.to_vec());";
const PLAIN: &str = "--criterion --bench plain --out out --force";

fn project() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.environment.extend([
        ("CARGO_TARGET_DIR", sandbox.path("target").display().to_string()),
        ("CARGO_NET_OFFLINE", "true".into()),
    ]);
    let files = [
        ("Cargo.toml", include_str!("../benches/Cargo.toml.in")),
        // For the versions that are already downloaded.
        ("Cargo.lock", include_str!("../../Cargo.lock")),
        ("src/lib.rs", LIBRARY),
        ("benches/plain.rs", include_str!("../benches/plain.rs.in")),
        ("benches/odd.rs", include_str!("../benches/odd.rs.in")),
        ("benches/hidden.rs", include_str!("../benches/hidden.rs.in")),
        ("benches/homemade.rs", "fn main() { loop { std::thread::park() } }"),
        (".gitignore", "/target\n/out\n/Cargo.lock\n"),
    ];
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox.git("init --quiet");
    sandbox.commit("start");
    sandbox
}

fn plant(sandbox: &Sandbox, code: &str) {
    sandbox.write("src/lib.rs", LIBRARY.replace("// PLANT", code));
}

#[test]
fn a_project_with_no_criterion_bench_is_told_so() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = 'bare'\nedition = '2024'");
    sandbox.write("src/lib.rs", "");
    sandbox.run("list --criterion").exits(2).says("no criterion bench");
    sandbox.run("list --features extra").exits(2).says("--criterion");
}

#[test]
fn a_projects_benches_are_listed_measured_gated_profiled_and_traced_back() {
    if !has_valgrind() {
        return;
    }
    let mut sandbox = project();
    for step in [
        just_the_routine_is_counted,
        what_cannot_be_counted_is_marked,
        both_sides_are_counted_over_the_same_iterations,
        a_clone_is_blamed_on_its_line,
        history_names_each_step,
        time_alone_is_gated_without_valgrind,
    ] {
        step(&mut sandbox);
        std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

fn counted_iterations(sandbox: &Sandbox, id: &str) -> u64 {
    let results: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/results.json")).unwrap();
    let case = results["cases"].as_array().unwrap().iter().find(|it| it["id"]["variant"] == id);
    case.unwrap()["instructions"]["frames"].as_u64().unwrap()
}

fn both_sides_are_counted_over_the_same_iterations(sandbox: &mut Sandbox) {
    plant(sandbox, "let numbers = &numbers[..0];");
    sandbox
        .run(&format!("gate costly {PLAIN} --against HEAD --metrics instructions"))
        .exits(0)
        .says("Large gains");
    assert_eq!(counted_iterations(sandbox, "costly"), 2);
}

fn just_the_routine_is_counted(sandbox: &mut Sandbox) {
    sandbox.run("list --criterion").exits(0).says("총알/by value (+1)\n").says("sum/iter/100\n");
    sandbox.run(&format!("run {PLAIN}")).exits(0);
    let rows = sandbox.rows();
    let sum = rows.number("sum/iter/1000", INSTRUCTIONS);
    assert!((8.0..11.0).contains(&(sum / rows.number("sum/iter/100", INSTRUCTIONS))));
    for batched in ["by reference", "총알/by value (+1)"] {
        assert!((rows.number(batched, INSTRUCTIONS) / sum - 1.0).abs() < 0.05, "{batched}");
        assert_eq!(rows.number(batched, ALLOCATIONS), 0.0);
    }
    assert!(rows.number("now and then", INSTRUCTIONS) > 100.0);
    assert!((rows.number("costly", INSTRUCTIONS) / sum / 20_000.0 - 1.0).abs() < 0.01);
    assert_eq!(["costly", "warm"].map(|id| counted_iterations(sandbox, id)), [2, 12]);
    assert_eq!(rows.number("<b>large drop", ALLOCATIONS), 2.0);
    assert!(rows.number("warm", INSTRUCTIONS) < 50.0 && rows.number("warm", ALLOCATIONS) == 0.0);
    assert_eq!((rows.cell("warm", "rounds"), rows.cell("sum/iter/100", "verdict")), ("10", ""));
    let (page, commit) = (sandbox.read("out/report.md"), sandbox.git("rev-parse --short=12 HEAD"));
    assert!(page.contains("Benchmarks of itertools") && page.contains(commit.trim()));
    let html = sandbox.read("out/index.html");
    for word in ["Unity", "per frame", "fps", "design pattern", "<b>large"] {
        assert!(!html.contains(word), "{word}");
    }

    // The benches before it leave gaps in the heap.
    sandbox.run(&format!("run grows {PLAIN} --metrics instructions")).exits(0);
    assert_eq!(sandbox.rows().cell("grows", INSTRUCTIONS), rows.cell("grows", INSTRUCTIONS));
}

fn what_cannot_be_counted_is_marked(sandbox: &mut Sandbox) {
    let ended = sandbox.run("run odd hidden --criterion --timeout 2 --out out").exits(2);
    let ended = ended
        .says("odd/panics failed: it panicked")
        .says("no ammo")
        .says("odd/hangs failed: it passed the time limit");
    let ended = ended
        .says("`homemade` is skipped: it is not criterion's")
        .says("it needs --features extra");
    ended
        .says("iter_custom")
        .says("odd/clock lacks counts: it reads the clock")
        .says("odd/threads lacks counts: other threads");
    let rows = sandbox.rows();
    for id in ["odd/custom", "odd/clock", "odd/threads"] {
        assert_eq!(
            [INSTRUCTIONS, ALLOCATIONS].map(|column| rows.cell(id, column)),
            [""; 2],
            "{id}"
        );
        assert!(rows.number(id, "ns_per_frame") > 0.0);
    }
    assert_eq!(rows.cell("hidden", ALLOCATIONS), "");
    assert!(
        rows.number("hidden", INSTRUCTIONS) > 0.0 && rows.number("odd/sound", INSTRUCTIONS) > 0.0
    );
}

fn a_clone_is_blamed_on_its_line(sandbox: &mut Sandbox) {
    let gate = format!("gate {PLAIN} --against HEAD --metrics allocations,instructions");
    sandbox.write(
        "src/lib.rs",
        LIBRARY.replace(
            "(0..count).collect()",
            "if count == 1000 { black_box(vec![1; 9000]); }\n(0..count).collect()",
        ),
    );
    sandbox.run(&format!("{gate} by*")).exits(0).says("Gate passed");

    plant(sandbox, CLONE);
    sandbox.environment.push(("GITHUB_ACTIONS", "true".into()));
    let ended = sandbox
        .run(&format!("{gate} sum/iter/1000 warm"))
        .exits(1)
        .says("+1 allocations per iteration at src/lib.rs:8");
    let ended = ended
        .says("instructions per iteration at src/lib.rs:8")
        .says("::error file=src/lib.rs,line=8,");
    assert!(
        !ended.stdout.contains("regression in warm")
            && sandbox.read("out/junit.xml").contains("<failure")
    );
    sandbox.environment.pop();

    sandbox.write(
        "ci/gate.toml",
        "[[accept]]\nchange = 'regression'\ncases = 'sum'\nreason = 'meant'",
    );
    sandbox.run(&format!("{gate} sum/iter/100")).exits(0).says("meant");
    sandbox.write("ci/gate.toml", "[[budget]]\ncases = 'sum'\nallocations_per_frame = 0");
    sandbox.run(&format!("gate {PLAIN} sum/iter/100")).exits(1).says("src/lib.rs:8");
    sandbox.write("ci/gate.toml", "[[budget]]\ncases = 'sum'\npeak_bytes = 0");
    sandbox.run(&format!("gate {PLAIN} sum/iter/100")).exits(2);
    for folder in ["ci", "out"] {
        std::fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }

    sandbox
        .run(&format!("profile sum/iter/100 {PLAIN} --against HEAD"))
        .exits(0)
        .says(&format!("+1  src/lib.rs:8  {CLONE}"));
    assert!(sandbox.read("out/callgrind.out").contains("events: Ir"));
    sandbox.run(&format!("profile sum {PLAIN}")).exits(2).says("one case");
}

fn history_names_each_step(sandbox: &mut Sandbox) {
    for (subject, code) in [
        ("clone", CLONE),
        ("broken", "oops"),
        ("comment", &format!("{CLONE} // why")),
        ("revert", ""),
    ] {
        plant(sandbox, code);
        sandbox.commit(subject);
    }
    plant(sandbox, "// uncommitted");
    let (history, before) = (
        format!("history HEAD~4..HEAD sum/iter/100 {PLAIN} --metrics allocations,instructions"),
        sandbox.files("src"),
    );
    let first = sandbox.run(&history).exits(0).says("Commits measured: 4 of 5. With a step: 2.");
    let first = first
        .says(" clone\n  - sum/iter/100: allocations per iteration: 0 to 1")
        .says(" revert\n  - sum/iter/100: allocations per iteration: 1 to 0")
        .says(" broken\n  - it is left out");
    assert_eq!(sandbox.read("out/history.csv").lines().count(), 5);
    let again = sandbox.run(&history).exits(0);
    assert!(
        again.stdout == first.stdout
            && again.stderr.matches("building").count() == 1
            && sandbox.files("src") == before
    );
}

fn time_alone_is_gated_without_valgrind(sandbox: &mut Sandbox) {
    // One that does not work stands in for none.
    std::fs::create_dir(sandbox.path("target/bin")).unwrap();
    std::fs::copy("/bin/false", sandbox.path("target/bin/valgrind")).unwrap();
    sandbox.environment.push((
        "PATH",
        format!("{}:{}", sandbox.path("target/bin").display(), std::env::var("PATH").unwrap()),
    ));
    sandbox.write("ci/gate.toml", "[limits]\ntime = '10000%'");
    sandbox
        .run(&format!("gate warm {PLAIN} --against HEAD"))
        .exits(0)
        .says("But only time is gated")
        .says("Compared time of 1 case");
    sandbox
        .run(&format!("gate warm {PLAIN} --against HEAD --metrics instructions"))
        .exits(2)
        .says("valgrind");
}
