//! Tests of the figures that `run` gives each kind of criterion benchmark.

use super::*;
use crate::support::{Rows, has_valgrind};

fn heap_of(settings: &str, filter: &str) -> Rows {
    let sandbox = project(settings);
    on_plain(&sandbox, &format!("run {filter} --metrics allocations")).exits(0);
    sandbox.rows()
}

fn instructions_of(settings: &str, filter: &str) -> Rows {
    let sandbox = project(settings);
    on_plain(&sandbox, &format!("run {filter} --metrics instructions")).exits(0);
    sandbox.rows()
}

fn heap_figures(rows: &Rows, id: &str) -> [f64; 3] {
    [ALLOCATIONS, BYTES, PEAK].map(|column| rows.number(id, column))
}

#[test]
fn the_heap_is_exact_however_a_benchmark_is_written() {
    let rows = heap_of("allocations=3\nbytes=100", "frame");
    for kind in [
        "plain",
        "clock",
        "async",
        "by reference",
        "총알 by value (+1)",
        "custom",
        "thread",
        "handed over",
    ] {
        assert_eq!(
            heap_figures(&rows, &format!("frame/{kind}")),
            [3.0, 300.0, 100.0],
            "{kind}"
        );
    }
}

#[test]
fn work_that_comes_once_a_second_is_counted() {
    let rows = heap_of("allocations=30\nbytes=100", "frame/once*");
    assert_eq!(
        heap_figures(&rows, "frame/once a second"),
        [0.5, 50.0, 100.0]
    );
}

#[test]
fn one_off_growth_is_not_counted() {
    let rows = heap_of("", "lazy log");
    assert_eq!(heap_figures(&rows, "lazy"), [0.0; 3]);
    assert_eq!(heap_figures(&rows, "log"), [0.0; 3]);
}

#[test]
fn a_large_drop_counts_what_the_routine_allocates_and_not_where_criterion_keeps_it() {
    assert_eq!(
        heap_figures(&heap_of("", "*drop"), "<b>large drop"),
        [2.0, 144.0, 144.0]
    );
}

#[test]
fn a_programs_own_allocator_stays_in_use_and_is_counted() {
    let sandbox = project("");
    sandbox
        .run("run --criterion --bench own_allocator --metrics allocations --out out")
        .exits(0);
    assert_eq!(heap_figures(&sandbox.rows(), "bump"), [1.0, 160.0, 160.0]);
}

#[test]
fn instructions_are_the_routines_alone_however_a_benchmark_is_written() {
    if !has_valgrind() {
        return;
    }
    let rows = instructions_of("turns=20000", "frame");
    let share = |kind: &str| {
        let count = rows.number(&format!("frame/{kind}"), INSTRUCTIONS);
        count / rows.number("frame/plain", INSTRUCTIONS)
    };
    for kind in [
        "clock",
        "async",
        "by reference",
        "총알 by value (+1)",
        "custom",
    ] {
        assert!((share(kind) - 1.0).abs() < 0.01, "{kind}: {}", share(kind));
    }
    assert!((share("once a second") * 60.0 - 1.0).abs() < 0.05);
    assert_eq!(rows.cell("frame/thread", INSTRUCTIONS), "");
}

#[test]
fn one_off_work_in_the_first_sample_is_not_counted() {
    if !has_valgrind() {
        return;
    }
    let rows = instructions_of("spawn_period=1\nturns=8000", "frame/plain uneven/loading");
    let plain = rows.number("frame/plain", INSTRUCTIONS);
    let share = rows.number("uneven/loading", INSTRUCTIONS) / plain;
    assert!((share - 1.0).abs() < 0.01, "{share}");
}

#[test]
fn gaps_in_the_heap_do_not_move_an_instruction_count() {
    if !has_valgrind() {
        return;
    }
    let count = |settings| instructions_of(settings, "grows").number("grows", INSTRUCTIONS);
    // A sample also has a few instructions outside its loop. They are spread over its iterations,
    // whose number depends on how fast the machine was in the trial.
    let difference = count("litter=400") - count("litter=0");
    assert!(difference.abs() < 1.0, "{difference}");
}

#[test]
fn a_report_speaks_of_the_project_and_keeps_its_ids_as_text() {
    let sandbox = project("");
    on_plain(&sandbox, "run *drop sum --metrics time,allocations").exits(0);
    let commit = sandbox.git("rev-parse --short=12 HEAD");
    let page = sandbox.read("out/report.md");
    assert!(page.contains("Benchmarks of itertools"));
    assert!(page.contains(commit.trim()));
    let html = sandbox.read("out/index.html");
    for word in ["Unity", "per frame", "fps", "design pattern", "<b>large"] {
        assert!(!html.contains(word), "{word}");
    }
    assert!(html.contains("peak heap"));
}

#[test]
fn a_report_has_throughput_only_where_a_benchmark_declares_it() {
    let sandbox = project("");
    on_plain(&sandbox, "run sum --metrics time").exits(0);
    assert!(
        sandbox
            .read("out/report.md")
            .contains("Elements per second")
    );
    let sandbox = project("");
    on_plain(&sandbox, "run lookup --metrics time").exits(0);
    assert!(!sandbox.read("out/report.md").contains("per second"));
}

#[test]
fn a_chart_of_ungrouped_benchmarks_has_a_name_and_a_title() {
    let sandbox = project("");
    on_plain(&sandbox, "run lazy log --metrics time").exits(0);
    let charts = sandbox.files("out/charts");
    assert!(!charts.is_empty());
    for (name, bytes) in charts {
        assert!(!name.to_string_lossy().starts_with('-'), "{name:?}");
        assert!(
            !String::from_utf8_lossy(&bytes).contains("\n: time"),
            "{name:?}"
        );
    }
}

#[test]
fn a_library_that_talks_to_callgrind_moves_no_count() {
    if !has_valgrind() {
        return;
    }
    let count =
        |settings| instructions_of(settings, "frame/plain").number("frame/plain", INSTRUCTIONS);
    let without_library = count("");
    let with_library = count("dumps=1");
    // A few instructions are spread over the iterations, whose number follows the machine's speed.
    assert!(
        (with_library - without_library).abs() < 1.0,
        "{with_library} is not {without_library}"
    );
}

#[test]
fn rare_work_is_counted_wherever_a_routine_keeps_its_state() {
    if !has_valgrind() {
        return;
    }
    let sandbox = project("turns=20000\nextra_plays=30");
    on_plain(&sandbox, "run rare --metrics allocations,instructions").exits(0);
    let rows = sandbox.rows();
    let plays = |id: &str| rows.number(id, INSTRUCTIONS) / rows.number("rare/never", INSTRUCTIONS);
    for (place, expected) in [
        ("register", 2.0),
        ("heap", 2.0),
        ("static", 2.0),
        ("setup", 2.0),
        ("file", 2.0),
        ("system", 2.0),
        ("queue", 2.0),
        ("every third", 11.0),
    ] {
        let id = format!("rare/{place}");
        assert_eq!(rows.number(&id, ALLOCATIONS), expected, "{id}");
        assert!(
            (plays(&id) / expected - 1.0).abs() < 0.01,
            "{id}: {}",
            plays(&id)
        );
    }
}

#[test]
#[cfg(target_env = "gnu")]
fn a_routine_with_no_state_is_counted_over_a_few_iterations() {
    if !has_valgrind() {
        return;
    }
    let sandbox = project("turns=20000\nallocations=3");
    on_plain(
        &sandbox,
        "run frame/plain --metrics allocations,instructions",
    )
    .exits(0);
    let results: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/results.json")).unwrap();
    let iterations = results["cases"][0]["instructions"]["frames"].as_u64();
    assert!(matches!(iterations, Some(1 | 12)), "{iterations:?}");
    assert_eq!(
        heap_figures(&sandbox.rows(), "frame/plain"),
        [3.0, 48.0, 16.0]
    );
}
