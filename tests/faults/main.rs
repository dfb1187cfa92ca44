//! What happens when a variant misbehaves. This program is both the tests and, when the variable
//! `FIXTURE` or a file `fixture` names one, the measuring program that they run.

mod against;
mod fixture;
mod hashed;
mod repositories;
#[path = "../support/mod.rs"]
mod support;
mod surroundings;
mod twins;

use std::hint::black_box;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use patternbench::Counting;
use support::{Sandbox, has_valgrind};

#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

fn main() -> ExitCode {
    let fixture = std::env::var("FIXTURE").or_else(|_| std::fs::read_to_string("fixture"));
    match fixture.as_deref() {
        Ok("noisy") => {
            drop(std::thread::spawn(|| {
                (0..u64::MAX).for_each(|number| drop(black_box(Box::new(number))))
            }));
        }
        Ok("twins") => return twins::suite().main(),
        Ok("pooled") => rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build_global()
            .unwrap(),
        _ => {}
    }
    if let Ok(fixture) = fixture {
        return fixture::suite(&fixture).main();
    }
    macro_rules! trials {
        ($($(#[$only:meta])? $test:path),* $(,)?) => {
            vec![$($(#[$only])? Trial::test(stringify!($test), || Ok($test()))),*]
        };
    }
    #[allow(clippy::unit_arg, reason = "a test fails by panicking")]
    let trials = trials![
        a_variant_that_skips_work_is_named_and_never_ranked,
        a_wrong_reference_is_outvoted,
        a_panic_an_abort_or_a_hang_fails_only_that_case,
        slow_set_up_and_drop_do_not_move_figures_per_frame,
        another_threads_allocations_are_not_counted,
        a_threaded_variant_is_timed_but_not_counted,
        a_pool_that_was_started_earlier_is_never_counted_as_nothing,
        a_variant_that_alone_drops_work_is_marked_unchecked,
        growth_in_the_first_frame_is_pointed_out,
        the_audit_times_every_set_up,
        hashed::counts_that_vary_pass_and_a_clone_among_them_fails,
        twins::a_wrong_twin_is_refused_by_name_and_a_stall_is_no_pause,
        hashed::an_answer_that_varies_is_named,
        surroundings::a_variable_is_kept_from_the_code_or_else_recorded_and_compared,
        #[cfg(unix)]
        surroundings::a_pause_is_not_charged_and_its_round_is_played_again,
        #[cfg(unix)]
        surroundings::a_program_that_is_replaced_is_measured_to_the_end,
        #[cfg(unix)]
        surroundings::a_folder_in_use_is_refused_at_once_and_a_late_clash_loses_nothing,
        against::equal_sources_and_outside_dependencies_are_in_the_verdict,
        against::uncommitted_edits_are_gated_and_git_is_left_alone,
        against::other_runs_do_not_wait_for_a_build,
        against::a_gate_says_that_it_waits_for_the_projects_builds,
        against::a_missing_ref_gives_the_fetch_command,
        against::the_change_that_adds_the_gate_must_say_so,
        against::a_side_with_another_protocol_is_refused,
        #[cfg(unix)]
        repositories::our_alignment_joins_the_users_flags_however_they_are_given,
        repositories::patches_siblings_and_a_new_workspace_are_built,
        repositories::a_renamed_member_builds_and_a_patch_to_the_working_tree_is_refused,
        repositories::an_lfs_file_comes_from_the_local_store_and_is_never_downloaded,
        repositories::a_submodule_works_in_a_hook_and_a_shallow_one_says_what_to_fetch,
        repositories::a_base_that_does_not_compile_is_not_taken_for_a_first_gate,
        repositories::history_and_profile_serve_a_suite,
        #[cfg(unix)]
        an_interrupt_leaves_no_process_and_no_file,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn sandbox(fixture: &str) -> Sandbox {
    let sandbox = Sandbox::of(std::env::current_exe().unwrap());
    sandbox.write("fixture", fixture);
    sandbox
}

fn a_variant_that_skips_work_is_named_and_never_ranked() {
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

fn a_wrong_reference_is_outvoted() {
    let ended = sandbox("quiet")
        .run("verify sum/wrong-reference/sound")
        .exits(2)
        .says("skips/100 failed");
    assert!(!ended.stderr.contains("sound/100 failed"));
}

fn a_panic_an_abort_or_a_hang_fails_only_that_case() {
    let sandbox = sandbox("quiet");
    (sandbox
        .measure("sum/broken --metrics time,allocations --timeout 3")
        .exits(2))
    .says("out of bullets")
    .says("sum/broken/aborts/100 failed: its process stopped")
    .says("sum/broken/hangs/100 failed: it passed the time limit")
    .says("sum/broken/late/100 failed: it panicked");
    let rows = sandbox.rows();
    for variant in ["panics", "aborts", "hangs", "late"] {
        assert_eq!(
            rows.cell(
                &format!("sum/broken/{variant}/100"),
                "allocations_per_frame"
            ),
            ""
        );
    }
    // The sound case gets at least the rounds of a first look.
    assert!(rows.number("sum/broken/twin/100", "rounds") >= 7.0);
}

fn slow_set_up_and_drop_do_not_move_figures_per_frame() {
    let sandbox = sandbox("quiet");
    sandbox.measure("sum/slow").exits(0);
    let number = |variant, column| {
        sandbox
            .rows()
            .number(&format!("sum/slow/{variant}/100"), column)
    };
    assert_eq!(number("slow", "setup_allocations"), 20_000.0);
    assert_eq!(number("slow", "allocations_per_frame"), 0.0);
    if has_valgrind() {
        assert_eq!(
            number("slow", "instructions_per_frame"),
            number("sound", "instructions_per_frame")
        );
    }
}

fn another_threads_allocations_are_not_counted() {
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

fn a_threaded_variant_is_timed_but_not_counted() {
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
    assert!(
        sandbox
            .read("out/report.md")
            .contains("other threads work beside `threaded`")
    );
}

fn a_pool_that_was_started_earlier_is_never_counted_as_nothing() {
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

fn a_variant_that_alone_drops_work_is_marked_unchecked() {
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
    assert!(
        sandbox
            .read("out/report.md")
            .contains("The answer of `drops` is unchecked")
    );
}

fn growth_in_the_first_frame_is_pointed_out() {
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
    assert!(
        !sandbox
            .run("gate sum/edited --allow-debug")
            .exits(1)
            .stdout
            .contains("warm_up")
    );
}

fn the_audit_times_every_set_up() {
    let ended = sandbox("quiet")
        .run("audit sum/grows/twin --allow-debug")
        .says("sum/grows/")
        .says("a third");
    assert_ne!(ended.code, Some(2));
    sandbox("quiet")
        .run("audit hash/*/*/5 --allow-debug")
        .exits(2)
        .says("no ratio to audit");
}

#[cfg(unix)]
fn signal(name: &str, ids: &str) -> bool {
    let mut kill = std::process::Command::new("sh");
    kill.args(["-c", &format!("kill -{name} {ids}")])
        .stderr(std::process::Stdio::null());
    kill.status().unwrap().success()
}

#[cfg(unix)]
fn an_interrupt_leaves_no_process_and_no_file() {
    use std::process::Stdio;
    let sandbox = sandbox("quiet");
    let mut run = sandbox
        .command("run --allow-debug sum/broken/hangs")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !sandbox
        .path("hanging")
        .metadata()
        .is_ok_and(|file| file.len() > 0)
    {
        assert!(
            run.try_wait().unwrap().is_none(),
            "the run ended before the case began"
        );
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(signal("INT", &run.id().to_string()));
    assert_eq!(run.wait().unwrap().code(), Some(2));
    assert!(
        !signal("0", &sandbox.read("hanging")),
        "the worker is still there"
    );
    assert!(!sandbox.path("reports").exists());
    assert_eq!(sandbox.temporary.path().read_dir().unwrap().count(), 1);
}
