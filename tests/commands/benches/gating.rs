//! Tests of the gate's verdicts on harmful and harmless changes to a project's criterion benches.

use super::*;
use crate::support::{assert_contains, assert_lacks, has_valgrind};

fn gate(sandbox: &Sandbox, filters: &str, metrics: &str) -> Ended {
    on_plain(
        sandbox,
        &format!("gate {filters} --against HEAD --metrics {metrics}"),
    )
}

#[test]
fn a_new_allocation_fails_every_kind_of_benchmark_and_names_its_line() {
    gate(&changed("allocations=2"), "frame", "allocations")
        .exits(1)
        .says("9 benchmarks regressed")
        .says(&format!(
            "+1 allocations per iteration at {}",
            line_that("allocates")
        ));
}

#[test]
fn a_larger_buffer_fails_on_bytes_and_on_the_peak() {
    gate(&changed("bytes=1600"), "frame/plain", "allocations")
        .exits(1)
        .says("bytes per iteration: 16 B to 1.6 kB")
        .says("peak heap: 16 B to 1.6 kB")
        .says(&line_that("allocates"));
}

#[test]
fn a_limit_on_bytes_is_applied() {
    let sandbox = changed("bytes=20");
    sandbox.write("ci/gate.toml", "limits.bytes = '25%'");
    gate(&sandbox, "frame/plain", "allocations").exits(0);
}

#[test]
fn a_limit_that_nothing_was_held_to_is_named() {
    let sandbox = changed("bytes=8");
    sandbox.write("ci/gate.toml", "limits.instructions = '1%'");
    gate(&sandbox, "frame/plain", "allocations")
        .exits(0)
        .says("these limits, since no such figure was compared");
}

#[test]
fn a_budget_holds_the_peak_heap() {
    let sandbox = project("");
    sandbox.write(
        "ci/gate.toml",
        "[[budget]]\ncases = 'frame'\npeak_bytes = 15",
    );
    on_plain(&sandbox, "gate frame/plain")
        .exits(1)
        .says("peak heap: 16 B; budget: at most 15 B");
}

#[test]
fn a_tenth_more_instructions_fail_async_benchmarks_and_those_that_read_the_clock() {
    if !has_valgrind() {
        return;
    }
    gate(
        &changed("turns=2200"),
        "frame/async frame/clock",
        "instructions",
    )
    .exits(1)
    .says("counting instructions of frame/async")
    .says("2 benchmarks regressed")
    .says(&format!(
        "instructions per iteration at {}",
        line_that("spins")
    ));
}

#[test]
fn a_new_allocation_in_a_c_library_fails() {
    if !has_valgrind() {
        return;
    }
    gate(&changed("mallocs=1"), "c*library", "instructions")
        .exits(1)
        .says("C allocations per iteration: 0 to 1");
}

#[test]
fn a_scripted_time_that_doubles_fails() {
    gate(&changed("scripted_micros=20"), "scripted", "time")
        .exits(1)
        .says("time per iteration: 10 µs to 20 µs, +100%");
}

#[test]
fn a_time_that_doubles_on_one_layout_of_the_heap_alone_does_not_fail() {
    gate(&changed("first_layout_micros=20"), "scripted", "time")
        .exits(0)
        .says("inconclusive");
}

#[test]
fn a_scripted_time_within_the_limit_passes() {
    gate(&changed("scripted_micros=12"), "scripted", "time")
        .exits(0)
        .says("1 check passed");
}

#[test]
fn a_starting_capacity_for_a_reused_buffer_passes() {
    gate(&changed("capacity=16"), "log", "allocations").exits(0);
}

#[test]
fn other_hash_collisions_pass() {
    if !has_valgrind() {
        return;
    }
    gate(&changed("key_offset=1000"), "lookup", "instructions").exits(0);
}

#[test]
fn rare_work_fails_although_the_old_side_has_a_stretch_of_equal_iterations() {
    if !has_valgrind() {
        return;
    }
    let sandbox = project("turns=20000\nspawn_period=1");
    sandbox.write("settings.txt", "turns=20000\nspawn_period=10");
    gate(&sandbox, "uneven/wave", "instructions").exits(1);
}

#[test]
fn a_repeat_leaves_a_later_benchmark_the_state_that_it_had_at_first() {
    if !has_valgrind() {
        return;
    }
    let sandbox = project("turns=20000\nspawn_period=1");
    on_plain(&sandbox, "run table --metrics instructions").exits(0);
    assert!(sandbox.rows().number("table/read", INSTRUCTIONS) > 0.0);
}

#[test]
fn another_alignment_of_a_constant_is_inconclusive() {
    if !has_valgrind() {
        return;
    }
    gate(&changed("constant_offset=1"), "scan", "instructions")
        .exits(0)
        .says("a constant's address");
}

#[test]
fn a_rise_that_needs_an_earlier_benchmarks_state_fails() {
    gate(&changed("allocations=2"), "cache", "allocations")
        .exits(1)
        .says("allocations per iteration: 1 to 2")
        .says(&line_that("allocates"));
    if has_valgrind() {
        gate(&changed("turns=2200"), "cache", "instructions")
            .exits(1)
            .says(&line_that("spins"));
    }
}

#[test]
fn an_edited_data_file_is_a_change_of_the_sources() {
    gate(&changed("bytes=8"), "frame/plain --strict", "allocations").exits(0);
}

#[test]
fn an_edited_vendored_dependency_is_named_as_unchecked() {
    let sandbox = project("");
    sandbox.write("vendor/physics/.cargo-checksum.json", "{}");
    sandbox.write("vendor/physics/src/lib.rs", "");
    gate(&sandbox, "frame/plain", "allocations")
        .exits(0)
        .says("no change to a vendored dependency");
}

#[test]
fn an_edit_to_the_sources_is_built_blamed_and_annotated() {
    let mut sandbox = project("");
    sandbox.set_env("GITHUB_ACTIONS", "true");
    let planted = OWN_ALLOCATOR.replace("// PLANT", "std::hint::black_box(vec![1]);");
    sandbox.write("benches/own_allocator.rs", planted);
    let index = OWN_ALLOCATOR
        .lines()
        .position(|line| line.contains("PLANT"));
    let line = index.unwrap() + 1;
    sandbox
        .run(
            "gate --criterion --bench own_allocator --against HEAD --metrics allocations --out out",
        )
        .exits(1)
        .says(&format!(
            "::error file=benches/own_allocator.rs,line={line},"
        ));
    assert_contains(&sandbox.read("out/junit.xml"), "<failure");
}

#[test]
fn the_entry_that_the_summary_offers_accepts_the_regression() {
    let sandbox = changed("allocations=2");
    gate(&sandbox, "frame/plain", "allocations")
        .exits(1)
        .says("add to ci/gate.toml");
    let summary = sandbox.read("out/summary.md");
    let after_fence = summary.split("```toml").nth(1).unwrap();
    let entry = after_fence.split("```").next().unwrap();
    sandbox.write("ci/gate.toml", entry);
    gate(&sandbox, "frame/plain", "allocations")
        .exits(0)
        .says("rises were accepted");
}

#[test]
fn a_branch_is_compared_with_its_merge_base() {
    let sandbox = project("");
    sandbox.git("branch work");
    sandbox.write("settings.txt", "allocations=0");
    sandbox.commit("faster");
    sandbox.git("checkout --quiet work");
    on_plain(
        &sandbox,
        "gate frame/plain --against main --metrics allocations",
    )
    .exits(0)
    .says("against its merge base with main");
}

#[test]
fn what_a_benchmark_cannot_have_is_in_the_first_line_and_skipped_in_junit() {
    if !has_valgrind() {
        return;
    }
    let sandbox = changed("bytes=8");
    gate(
        &sandbox,
        "frame/plain frame/thread",
        "allocations,instructions",
    )
    .exits(0)
    .says("Gate passed: 1 benchmark was not compared in full")
    .says("frame/thread: instructions: other threads work for it")
    .says("Compared allocations of 2 benchmarks, and instructions of 1 benchmark");
    assert_contains(&sandbox.read("out/junit.xml"), "<skipped");
}

#[test]
#[cfg(target_os = "linux")]
fn strict_refuses_a_gap() {
    let sandbox = project("");
    sandbox.write("src/unused.rs", "");
    gate(&sandbox, "frame/plain --strict", "allocations").exits(0);
    gate(&sandbox, "frame/plain child --strict", "allocations")
        .exits(2)
        .says("a child process works for it");
}

#[test]
fn an_override_chooses_a_benchmarks_metrics() {
    let sandbox = changed("scripted_micros=20");
    sandbox.write(
        "ci/gate.toml",
        "[[override]]\ncases = 'scripted'\nmetrics = ['allocations']",
    );
    gate(&sandbox, "scripted", "time")
        .says("time of scripted")
        .says("Left out by an override");
    assert_lacks(&sandbox.read("out/summary.md"), "Regression");
}

#[test]
fn the_default_folder_leaves_the_repository_as_it_was() {
    let sandbox = project("");
    for command in ["gate --against HEAD --metrics allocations", "profile"] {
        sandbox
            .run(&format!("{command} frame/plain --criterion --bench plain"))
            .exits(0);
        assert_eq!(sandbox.git("status --porcelain"), "", "{command}");
    }
}

#[test]
fn a_baseline_with_other_features_is_not_comparable() {
    let sandbox = project("");
    on_plain(&sandbox, "run frame/plain --metrics allocations").exits(0);
    sandbox.write("old/results.json", sandbox.read("out/results.json"));
    let gate = "gate frame/plain --criterion --bench plain --metrics allocations \
        --baseline old/results.json";
    sandbox.run(gate).exits(0);
    sandbox
        .run(&format!("{gate} --no-default-features"))
        .exits(2)
        .says("--no-default-features");
}

#[test]
fn a_baseline_that_version_0_2_counted_opens_and_is_not_comparable() {
    let sandbox = project("");
    sandbox.write(
        "old/results.json",
        include_str!("../../stored/format-2.benches.json"),
    );
    on_plain(
        &sandbox,
        "gate sum --metrics allocations --baseline old/results.json",
    )
    .exits(2)
    .says("allocations are not comparable: the old results were counted in another way");
}

#[test]
fn the_two_sides_of_a_gate_are_charted_as_paired() {
    let sandbox = changed("scripted_micros=12");
    gate(&sandbox, "scripted", "time").exits(0);
    sandbox
        .run("chart out/old-results.json out/results.json scripted --out both.svg")
        .exits(0);
    assert_lacks(&sandbox.read("both.svg"), "unpaired");
}

#[test]
fn a_new_call_is_blamed_and_not_the_function_that_it_calls() {
    let sandbox = project("");
    let line = "black_box(crate::numbers(black_box(3)));";
    let start = "pub fn play(self) -> u64 {";
    sandbox.write(
        "src/lib.rs",
        LIBRARY.replace(start, &format!("{start}\n{line}")),
    );
    gate(&sandbox, "frame/plain", "allocations")
        .exits(1)
        .says(&format!(
            "+1 allocations per iteration at src/lib.rs:28: {line} (in play → numbers)"
        ));
}

#[test]
fn an_accepted_rename_is_still_compared_and_a_new_benchmark_has_its_figures() {
    let sandbox = changed("allocations=2");
    let benches = sandbox.read("benches/plain.rs");
    let added = "c.bench_function(\"frame/added\", |b| b.iter(|| frame.play()));";
    let benches = benches.replace("frame/plain", "frame/simple").replace(
        "let mut is_cached",
        &format!("let frame = Frame::from_settings(); {added} let mut is_cached"),
    );
    sandbox.write("benches/plain.rs", benches);
    let entry = "[[accept]]\nchange = 'removal'\ncases = 'frame/plain'\nreason = 'A better name.'";
    sandbox.write("ci/gate.toml", entry);
    gate(&sandbox, "frame/simple frame/added", "allocations")
        .exits(1)
        .says("regression in frame/simple")
        .says("frame/simple with frame/plain (A better name.)");
    let row = "| `frame/added` | allocations per iteration | – | 2 |  |  | New |";
    assert_contains(&sandbox.read("out/summary.md"), row);
}
