//! Tests of which counts pass, fail or are inconclusive.

use patternbench_results::testing::{case, results, small_run};
use patternbench_results::{Bytes, Case, FunctionCost, Instrument, Results};

use super::{Judged, QUEUE, gate, more_instructions, no_edit, one_allocation};
use crate::Decision::{self, Failed, Passed};
use crate::check::Status;

const NO_ALLOCATIONS_BUDGET: &str =
    "[[budget]]\ncases = 'pool/steady/allocate/10'\nallocations_per_frame = 0";

#[test]
fn equal_counts_pass_even_at_zero() {
    gate()
        .judge_edit(no_edit)
        .assert(Passed, "36 checks passed");
}

#[test]
fn a_rise_of_exactly_the_limit_passes() {
    gate()
        .judge_edit(more_instructions(2))
        .assert(Passed, "passed");
}

#[test]
fn a_rise_from_zero_fails_at_any_limit() {
    let judged = gate()
        .config("limits.allocations = '900%'")
        .judge_edit(one_allocation);
    judged.assert(Failed, "0 to 0.01, up from 0");
}

#[test]
fn the_last_matching_override_wins() {
    let gate = gate().config(
        "[[override]]\ncases = 'pool'\ninstructions = '1%'\n\
         [[override]]\ncases = ['pool/*/queue']\ninstructions = '5%'",
    );
    gate.judge_edit(more_instructions(5))
        .assert(Passed, "passed");
    gate.judge_edit(more_instructions(6))
        .assert(Failed, "limit: +5%");
}

#[test]
fn a_budget_holds_even_where_nothing_changed() {
    let judged = gate().config(NO_ALLOCATIONS_BUDGET).judge_edit(no_edit);
    judged.assert(Failed, "budget: at most 0");
}

#[test]
fn a_budget_is_listed_as_not_checked_without_allocations() {
    let gate = gate()
        .config(NO_ALLOCATIONS_BUDGET)
        .instruments(&[Instrument::Instructions]);
    gate.judge_edit(no_edit).assert(Passed, "Skipped");
}

#[test]
fn a_large_gain_suggests_a_refresh() {
    let judged = gate().judge_edit(|new| new.cases[0].instructions.as_mut().unwrap().total /= 2);
    judged.assert(Passed, "store a new baseline");
}

/// Results of one case, with the total of instructions that each of its processes counted.
fn counted(totals: &[u64]) -> Results {
    let with_total = |total: u64| {
        let mut case = case("pool/steady/queue/10", 1.0, 0);
        case.instructions.as_mut().unwrap().total = total;
        case
    };
    let mut first = with_total(totals[0]);
    for &total in &totals[1..] {
        first.recounts.push(Case {
            heap: None,
            ..with_total(total)
        });
    }
    results([first])
}

fn judge_totals(old: &[u64], new: &[u64]) -> Judged {
    gate().judge(&counted(old), &counted(new))
}

/// The totals of 15 processes, with a spread of 40.
fn around(middle: u64) -> Vec<u64> {
    [middle - 20, middle, middle + 20].repeat(5)
}

#[test]
fn a_steady_count_fails_just_past_its_limit() {
    judge_totals(&[1000], &[1021; 3]).assert(Failed, "+2.1%");
}

#[test]
fn a_rise_near_the_spread_is_inconclusive_against_a_single_old_count() {
    let judged = judge_totals(&[1000], &around(1050));
    judged.assert(Passed, "from 10.3 to 10.7 in 15 processes");
    judged.assert(Passed, "1 check was inconclusive");
}

#[test]
fn a_rise_near_the_spread_fails_against_a_steady_old_count() {
    judge_totals(&[1000; 2], &around(1050)).assert(Failed, "+5%");
}

#[test]
fn a_rise_well_beyond_the_spread_fails_against_a_single_old_count() {
    judge_totals(&[1000], &around(1070)).assert(Failed, "+7%");
}

#[test]
fn a_rise_within_the_old_spread_passes() {
    judge_totals(&around(1000), &around(1030)).assert(Passed, "vary between processes");
}

#[test]
fn a_rise_beyond_the_old_spread_fails() {
    judge_totals(&around(1000), &around(1050)).assert(Failed, "+5%");
}

#[test]
fn a_wide_new_spread_does_not_excuse_a_rise_from_a_steady_count() {
    judge_totals(&[1000; 15], &[1000, 1100, 2000].repeat(5)).assert(Failed, "+10%");
}

#[test]
fn a_fall_within_the_spread_is_no_large_gain() {
    let judged = judge_totals(&[1200], &[900, 1000, 1200]);
    assert!(!judged.summary.terminal().contains("Large gains"));
}

/// A change to a case that spent 4,000 instructions in a function of its own, and none in hashing.
struct HashingChange {
    counts_vary: bool,
    left_in_own_function: u64,
    in_hashing: u64,
}

impl HashingChange {
    fn status(&self) -> Status {
        self.status_against(&self.side(&[("update", 4000)]))
    }

    fn status_against(&self, old: &Results) -> Status {
        let new = self.side(&[
            ("update", self.left_in_own_function),
            ("<std::hash::Hasher>::write", self.in_hashing),
        ]);
        let judged = gate()
            .instruments(&[Instrument::Instructions])
            .judge(old, &new);
        judged.outcome.checks[0].status.clone()
    }

    fn side(&self, functions: &[(&str, u64)]) -> Results {
        let mut case = case("pool/steady/queue/10", 100.0, 0);
        let count = case.instructions.as_mut().unwrap();
        count.total = 0;
        for &(function, instructions) in functions {
            count.total += instructions;
            count.functions.push(FunctionCost {
                function: function.into(),
                file: String::new(),
                instructions,
            });
        }
        case.recounts = vec![case.clone(); 15];
        if self.counts_vary {
            case.recounts[0].instructions.as_mut().unwrap().total += 1;
        }
        results([case])
    }
}

#[test]
fn hashing_that_is_no_longer_inlined_is_inconclusive() {
    let change = HashingChange {
        counts_vary: true,
        left_in_own_function: 2500,
        in_hashing: 1650,
    };
    assert_eq!(change.status(), Status::Inconclusive);
}

#[test]
fn inlining_does_not_excuse_a_case_whose_counts_are_steady() {
    let change = HashingChange {
        counts_vary: false,
        left_in_own_function: 2500,
        in_hashing: 1650,
    };
    assert_eq!(change.status(), Status::Failed);
}

#[test]
fn inlining_does_not_excuse_a_steady_case_that_gained_a_hash_map() {
    let change = HashingChange {
        counts_vary: true,
        left_in_own_function: 2500,
        in_hashing: 1650,
    };
    let mut old = change.side(&[("update", 4000)]);
    old.cases[0].recounts.remove(0);
    assert_eq!(change.status_against(&old), Status::Failed);
}

#[test]
fn new_hashing_that_left_no_other_function_fails() {
    let change = HashingChange {
        counts_vary: true,
        left_in_own_function: 4000,
        in_hashing: 150,
    };
    assert_eq!(change.status(), Status::Failed);
}

#[test]
fn hashing_that_grew_by_more_than_the_cost_of_calls_fails() {
    let change = HashingChange {
        counts_vary: true,
        left_in_own_function: 2500,
        in_hashing: 2100,
    };
    assert_eq!(change.status(), Status::Failed);
}

/// The decision on a peak that rises by half, where the new side allocates on several threads.
fn decision_on_a_higher_peak_with_threads(old_has_threads: bool) -> Decision {
    let with_peak = |peak_bytes, has_threads| {
        let mut results = small_run();
        let heap = results.cases[QUEUE].heap.as_mut().unwrap();
        heap.peak_bytes = Some(Bytes(peak_bytes));
        heap.has_threads = has_threads;
        results
    };
    let old = with_peak(1000, old_has_threads);
    let new = with_peak(1500, true);
    gate().judge(&old, &new).outcome.decision()
}

#[test]
fn the_overlap_of_threads_excuses_a_peak_only_if_the_old_side_had_threads_too() {
    assert_eq!(decision_on_a_higher_peak_with_threads(true), Passed);
    assert_eq!(decision_on_a_higher_peak_with_threads(false), Failed);
}
