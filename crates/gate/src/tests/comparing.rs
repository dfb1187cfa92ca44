//! Tests of what may be compared, and of cases and figures that only one side has.

use patternbench_results::testing::{case, rename, results, small_run};
use patternbench_results::{Instrument, MissingKind, Results, Seed};

use super::{gate, one_allocation, other_checksum};
use crate::Decision::{CouldNotCheck, Passed};
use crate::check::Status;

const ONLY_ALLOCATIONS: &[Instrument] = &[Instrument::Allocations];

fn rename_the_queue(new: &mut Results) {
    rename(new, "queue", "ring");
}

#[test]
fn a_case_that_vanished_is_a_problem() {
    let judged = gate().judge_edit(rename_the_queue);
    judged.assert(
        CouldNotCheck,
        "pool/steady/queue/10 and pool/steady/queue/1000: it has vanished",
    );
}

#[test]
fn an_accepted_renaming_passes_and_lists_the_new_cases() {
    let config = "[[accept]]\nchange = 'removal'\ncases = 'pool/*/queue'\nreason = 'renamed'";
    let judged = gate().config(config).judge_edit(rename_the_queue);
    judged.assert(Passed, "New cases:\n  - pool/steady/ring/10");
}

#[test]
fn a_figure_that_vanished_is_a_problem() {
    let judged = gate().judge_edit(|new| new.cases[0].instructions = None);
    judged.assert(CouldNotCheck, "figure for instructions has vanished");
}

#[test]
fn an_instrument_that_broke_in_a_repeat_on_the_old_side_is_a_problem() {
    let mut old = small_run();
    old.cases[0].set_why_missing(
        Instrument::Instructions,
        MissingKind::Broken,
        "valgrind died",
    );
    let judged = gate().judge(&old, &small_run());
    judged.assert(CouldNotCheck, "on the old side: valgrind died");
}

#[test]
fn another_profile_is_judged_against_a_commit_but_not_against_stored_results() {
    let lower_the_opt_level = |new: &mut Results| new.build.opt_level = "2".into();
    let judged = gate().judge_edit(lower_the_opt_level);
    judged.assert(CouldNotCheck, "opt-level=2");
    let judged = gate().against_a_commit().judge_edit(lower_the_opt_level);
    judged.assert(Passed, "checks passed");
}

#[test]
fn a_case_that_failed_is_a_problem() {
    let judged = gate().judge_edit(|new| new.cases[0].fail("it hung".into()));
    judged.assert(CouldNotCheck, "it hung");
}

/// Results whose only case has a time and no counts, because other threads do its work.
fn threaded_run() -> Results {
    let mut threaded = case("pool/scale/packed-parallel/1000000", 1e6, 0);
    threaded.heap = None;
    threaded.instructions = None;
    threaded.work.as_mut().unwrap().threaded = true;
    results([threaded])
}

#[test]
fn counts_of_threaded_cases_alone_are_nothing_to_check() {
    let run = threaded_run();
    gate()
        .judge(&run, &run)
        .assert(CouldNotCheck, "nothing to check");
}

#[test]
fn the_time_of_a_threaded_case_is_checked() {
    let run = threaded_run();
    let judged = gate().instruments(&Instrument::ALL).judge(&run, &run);
    judged.assert(Passed, "1 check passed");
}

#[test]
fn another_cpu_matters_to_instructions_and_not_to_allocations() {
    let other_cpu = |new: &mut Results| new.machine.cpu = "Other".into();
    gate()
        .judge_edit(other_cpu)
        .assert(CouldNotCheck, "instructions are not comparable: CPU");
    gate()
        .instruments(ONLY_ALLOCATIONS)
        .judge_edit(other_cpu)
        .assert(Passed, "passed");
}

#[test]
fn another_c_library_matters_to_instructions() {
    let judged = gate().judge_edit(|new| new.machine.libc = "musl".into());
    judged.assert(CouldNotCheck, "libc");
}

#[test]
fn another_compiler_matters_even_to_allocations() {
    let gate = gate().instruments(ONLY_ALLOCATIONS);
    let judged = gate.judge_edit(|new| new.build.compiler = "next".into());
    judged.assert(CouldNotCheck, "compiler");
}

#[test]
fn other_flags_matter_even_to_allocations() {
    let gate = gate().instruments(ONLY_ALLOCATIONS);
    let judged = gate.judge_edit(|new| new.build.flags = "-Cx".into());
    judged.assert(CouldNotCheck, "flags");
}

/// Asserts that a rise beside this edit is neither a pass nor a regression.
#[track_caller]
fn assert_changes_the_workload(edit: fn(&mut Results)) {
    let judged = gate().judge_edit(|new| {
        edit(new);
        one_allocation(new);
    });
    assert_eq!(judged.outcome.with_status(&Status::Failed).count(), 0);
    judged.assert(CouldNotCheck, "workload changed");
}

#[test]
fn another_seed_is_a_changed_workload() {
    assert_changes_the_workload(|new| new.settings.seed = Seed(2));
}

#[test]
fn another_parameter_is_a_changed_workload() {
    assert_changes_the_workload(|new| {
        new.catalog.families[0].workloads[0]
            .parameters
            .insert("wind".into(), 1.0);
    });
}

#[test]
fn another_checksum_is_a_changed_workload() {
    assert_changes_the_workload(other_checksum);
}
