//! Tests of the regressions and changed workloads that `gate.toml` accepts.

use patternbench_results::testing::id;

use super::{gate, more_instructions, one_allocation, other_checksum, terms};
use crate::Config;
use crate::Decision::{Failed, Passed};
use crate::config::{Acceptances, Change};

const QUEUES: &str = "'pool/*/queue'";
const NEW_WORKLOAD: &str = "[[accept]]\nchange = 'workload'\ncases = 'pool'\nreason = 'new rules'";

/// An entry that accepts a regression. More keys can be appended to it.
fn entry(cases: &str, reason: &str) -> String {
    format!("[[accept]]\nchange = 'regression'\ncases = {cases}\nreason = '{reason}'\n")
}

fn entry_for_instructions() -> String {
    entry("'pool'", "x") + "metrics = ['instructions']\n"
}

fn entry_up_to(percent: u64) -> String {
    entry_for_instructions() + &format!("up_to = '{percent}%'")
}

#[test]
fn an_acceptance_covers_the_change_that_adds_it() {
    let config = entry(QUEUES, "worth it");
    let judged = gate().config(&config).judge_edit(more_instructions(9));
    judged.assert(Passed, "(worth it)");
}

#[test]
fn an_acceptance_that_the_base_has_is_spent() {
    let config = entry(QUEUES, "worth it");
    let judged = gate()
        .config(&config)
        .base_config(&config)
        .judge_edit(more_instructions(9));
    judged.assert(Failed, "spent");
}

#[test]
fn an_acceptance_applies_only_to_the_baseline_that_it_names() {
    let config = Config::parse(&(entry(QUEUES, "worth it") + "baseline = 'Monday'")).unwrap();
    let reason_against = |started| {
        Acceptances::for_baseline(&config, started).reason_if_accepted(Change::Regression, None)
    };
    assert_eq!(reason_against("Monday"), Some("worth it"));
    assert_eq!(reason_against("Tuesday"), None);
}

#[test]
fn editing_a_spent_acceptance_does_not_revive_it() {
    let base = entry(QUEUES, "old");
    let edited_entries = [
        entry(QUEUES, "reworded"),
        entry("['pool/*/queue']", "old"),
        entry("['pool/*/queue', 'event']", "old"),
    ];
    for edited in edited_entries {
        let judged = gate()
            .config(&edited)
            .base_config(&base)
            .judge_edit(more_instructions(9));
        judged.assert(Failed, "spent");
    }
}

#[test]
fn a_second_entry_beside_a_spent_one_is_in_force() {
    let base = entry(QUEUES, "old");
    let config = entry(QUEUES, "again") + &base;
    let judged = gate()
        .config(&config)
        .base_config(&base)
        .judge_edit(more_instructions(9));
    judged.assert(Passed, "(again)");
}

#[test]
fn an_acceptance_of_one_metric_does_not_cover_another() {
    let judged = gate()
        .config(&entry_for_instructions())
        .judge_edit(one_allocation);
    judged.assert(Failed, "up from 0");
}

#[test]
fn an_acceptance_covers_no_more_than_its_largest_rise() {
    let config = entry_up_to(5);
    let gate = gate().config(&config);
    gate.judge_edit(more_instructions(4)).assert(Passed, "(x)");
    gate.judge_edit(more_instructions(6)).assert(Failed, "+6%");
}

#[test]
fn a_rise_of_exactly_the_accepted_size_passes_however_it_rounds() {
    for percent in 3..40 {
        let judged = gate()
            .config(&entry_up_to(percent))
            .judge_edit(more_instructions(percent));
        judged.assert(Passed, "(x)");
    }
}

#[test]
fn a_mistyped_acceptance_is_pointed_out() {
    let config = Config::parse(&entry("'pol'", "x")).unwrap();
    let mut accepted = Acceptances::since(&config, &Config::default());
    accepted.mark_unmatched_filters(&config, &[id("pool/steady/queue/10")], terms());
    let sentences = accepted.not_in_force;
    assert!(
        sentences[0].starts_with("line 1: no case matches `pol`"),
        "{sentences:?}"
    );
}

#[test]
fn a_case_with_an_accepted_workload_is_still_compared() {
    let judged = gate().config(NEW_WORKLOAD).judge_edit(other_checksum);
    judged.assert(Passed, "36 checks passed");
}

#[test]
fn accepting_a_workload_does_not_accept_its_costs() {
    let judged = gate().config(NEW_WORKLOAD).judge_edit(|new| {
        other_checksum(new);
        one_allocation(new);
    });
    judged.assert(Failed, "up from 0");
}
