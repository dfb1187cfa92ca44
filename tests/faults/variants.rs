//! Tests of variants that give a wrong answer, crash, hang or use other threads.

use crate::sandbox;
#[cfg(unix)]
use crate::signal;
use crate::support::{assert_contains, has_valgrind};

pub fn a_variant_that_skips_work_is_named_and_never_ranked() {
    let sandbox = sandbox("quiet");
    sandbox
        .run("verify sum/wrong")
        .exits(2)
        .says("sum/wrong/skips/100 failed: it gives a different answer");
    sandbox
        .measure("sum/wrong --metrics time")
        .exits(2)
        .says("sum/wrong/skips/100 failed");
    assert_eq!(
        sandbox.rows().cell("sum/wrong/skips/100", "ns_per_frame"),
        ""
    );
    assert!(sandbox.rows().number("sum/wrong/twin/100", "ratio") > 0.0);
}

pub fn a_wrong_reference_is_outvoted() {
    let ended = sandbox("quiet")
        .run("verify sum/wrong-reference/sound")
        .exits(2)
        .says("skips/100 failed");
    assert!(!ended.stderr.contains("sound/100 failed"));
}

pub fn a_panic_an_abort_or_a_hang_fails_only_that_case() {
    let sandbox = sandbox("quiet");
    sandbox
        .measure("sum/broken --metrics time,allocations --timeout 3")
        .exits(2)
        .says("out of bullets")
        .says("sum/broken/aborts/100 failed: its process stopped")
        .says("sum/broken/hangs/100 failed: it passed the time limit")
        .says("sum/broken/late/100 failed: it panicked");
    let rows = sandbox.rows();
    for variant in ["panics", "aborts", "hangs", "late"] {
        let id = format!("sum/broken/{variant}/100");
        assert_eq!(rows.cell(&id, "allocations_per_frame"), "");
    }
    // The sound case gets at least the rounds of a first look.
    assert!(rows.number("sum/broken/twin/100", "rounds") >= 7.0);
}

pub fn slow_set_up_and_drop_do_not_move_figures_per_frame() {
    let sandbox = sandbox("quiet");
    sandbox.measure("sum/slow").exits(0);
    let rows = sandbox.rows();
    let number = |variant, column| rows.number(&format!("sum/slow/{variant}/100"), column);
    assert_eq!(number("slow", "setup_allocations"), 20_000.0);
    assert_eq!(number("slow", "allocations_per_frame"), 0.0);
    if has_valgrind() {
        assert_eq!(
            number("slow", "instructions_per_frame"),
            number("sound", "instructions_per_frame")
        );
    }
}

pub fn another_threads_allocations_are_not_counted() {
    let sandbox = sandbox("noisy");
    sandbox
        .measure("sum/slow/twin --sizes 20000 --metrics allocations")
        .exits(0);
    assert_eq!(
        sandbox
            .rows()
            .number("sum/slow/twin/20000", "allocations_per_frame"),
        0.0
    );
}

pub fn a_threaded_variant_is_timed_but_not_counted() {
    let sandbox = sandbox("quiet");
    sandbox.measure("sum/threads/threaded").exits(0);
    let rows = sandbox.rows();
    assert!(rows.number("sum/threads/threaded/100", "ratio") > 0.0);
    assert_eq!(
        rows.cell("sum/threads/threaded/100", "instructions_per_frame"),
        ""
    );
    assert_eq!(
        rows.cell("sum/threads/threaded/100", "allocations_per_frame"),
        ""
    );
    assert_contains(
        &sandbox.read("out/report.md"),
        "other threads work beside `threaded`",
    );
}

pub fn a_pool_that_was_started_earlier_is_never_counted_as_nothing() {
    let sandbox = sandbox("pooled");
    sandbox.measure("sum/pool --metrics allocations").exits(0);
    assert_eq!(
        sandbox
            .rows()
            .cell("sum/pool/pooled/100", "allocations_per_frame"),
        ""
    );
    assert_eq!(
        sandbox
            .rows()
            .number("sum/pool/twin/100", "allocations_per_frame"),
        0.0
    );
}

pub fn a_variant_that_alone_drops_work_is_marked_unchecked() {
    let sandbox = sandbox("quiet");
    sandbox
        .run("verify sum/drops")
        .exits(0)
        .says("2 of 3")
        .says("drops/100 is unchecked");
    sandbox
        .run("verify sum/drops/sound")
        .exits(0)
        .says("1 of 1");
    sandbox.measure("sum/drops --metrics allocations").exits(0);
    assert_contains(
        &sandbox.read("out/report.md"),
        "The answer of `drops` is unchecked",
    );
}

pub fn growth_in_the_first_frame_is_pointed_out() {
    let sandbox = sandbox("wasteful");
    sandbox.write(
        "ci/gate.toml",
        "[[budget]]\ncases = 'sum'\nallocations_per_frame = 0",
    );
    sandbox
        .run("gate sum/grows --allow-debug")
        .exits(1)
        .says("in the first 1 of 300")
        .says("warm_up");
    let steady = sandbox.run("gate sum/edited --allow-debug").exits(1);
    assert!(!steady.stdout.contains("warm_up"));
}

pub fn the_audit_times_every_set_up() {
    let ended = sandbox("quiet")
        .run("audit sum/grows/twin --allow-debug")
        .says("sum/grows/")
        .says("a third");
    assert_ne!(ended.code, Some(2));
}

pub fn the_audit_needs_a_ratio() {
    sandbox("quiet")
        .run("audit hash/*/*/5 --allow-debug")
        .exits(2)
        .says("no ratio to audit");
}

#[cfg(unix)]
pub fn an_interrupt_leaves_no_process_and_no_file() {
    use std::process::Stdio;
    let sandbox = sandbox("quiet");
    let mut run = sandbox
        .command("run --allow-debug sum/broken/hangs")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    sandbox.wait_for_file("hanging", &mut run);
    assert!(signal("INT", &run.id().to_string()));
    assert_eq!(run.wait().unwrap().code(), Some(2));
    assert!(
        !signal("0", &sandbox.read("hanging")),
        "the worker is still there"
    );
    assert!(!sandbox.path("reports").exists());
    assert_eq!(sandbox.temporary.path().read_dir().unwrap().count(), 1);
}
