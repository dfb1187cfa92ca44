//! Regressions and changed workloads that the file accepts.

use super::*;

#[test]
fn an_acceptance_covers_only_the_change_that_adds_it() {
    let config = "[[accept]]\nchange = 'regression'\ncases = 'pool/*/queue'\nreason = 'worth it'";
    expect(
        gate(config, "", &COUNTS, more_instructions(9)),
        Decision::Passed,
        "(worth it)",
    );
    expect(
        gate(config, config, &COUNTS, more_instructions(9)),
        Decision::Regressed,
        "spent",
    );

    let config = Config::parse(&format!("{config}\nbaseline = 'Monday'")).unwrap();
    let reason =
        |started| Acceptances::for_baseline(&config, started).reason(Change::Regression, None);
    assert_eq!(
        [reason("Monday"), reason("Tuesday")],
        [Some("worth it"), None]
    );
}

#[test]
fn editing_a_spent_acceptance_does_not_revive_it() {
    let entry = |cases, reason| {
        format!("[[accept]]\nchange = 'regression'\ncases = {cases}\nreason = '{reason}'\n")
    };
    let base = entry("'pool/*/queue'", "old");
    let edits = [
        entry("'pool/*/queue'", "reworded"),
        entry("['pool/*/queue']", "old"),
        entry("['pool/*/queue', 'event']", "old"),
    ];
    for edited in edits {
        expect(
            gate(&edited, &base, &COUNTS, more_instructions(9)),
            Decision::Regressed,
            "spent",
        );
    }
    let second = entry("'pool/*/queue'", "again") + &base;
    expect(
        gate(&second, &base, &COUNTS, more_instructions(9)),
        Decision::Passed,
        "(again)",
    );
}

#[test]
fn an_acceptance_can_be_held_to_a_metric_and_a_size() {
    let entry = "[[accept]]\nchange = 'regression'\ncases = 'pool'\nreason = 'x'\nmetrics = ['instructions']";
    expect(
        gate(entry, "", &COUNTS, one_allocation),
        Decision::Regressed,
        "up from 0",
    );
    let capped = format!("{entry}\nup_to = '5%'");
    expect(
        gate(&capped, "", &COUNTS, more_instructions(4)),
        Decision::Passed,
        "(x)",
    );
    for percent in 3..40 {
        let exactly = format!("{entry}\nup_to = '{percent}%'");
        expect(
            gate(&exactly, "", &COUNTS, more_instructions(percent)),
            Decision::Passed,
            "(x)",
        );
    }
    expect(
        gate(&capped, "", &COUNTS, more_instructions(6)),
        Decision::Regressed,
        "+6%",
    );
}

#[test]
fn a_mistyped_acceptance_is_pointed_out() {
    let config =
        Config::parse("[[accept]]\nchange = 'regression'\ncases = 'pol'\nreason = 'x'").unwrap();
    let accepted = Acceptances::since(&config, &Config::default());
    let spent = accepted
        .checked(&config, &[id("pool/steady/queue/10")], TERMS)
        .spent;
    assert!(
        spent[0].starts_with("line 1: no case matches `pol`"),
        "{spent:?}"
    );
}

#[test]
fn accepting_a_workload_does_not_accept_its_costs() {
    let config = "[[accept]]\nchange = 'workload'\ncases = 'pool'\nreason = 'new rules'";
    let other_answer =
        |new: &mut Results| new.cases[QUEUE].work.as_mut().unwrap().checksum = Default::default();
    expect(
        gate(config, "", &COUNTS, other_answer),
        Decision::Passed,
        "36 checks passed",
    );
    expect(
        gate(config, "", &COUNTS, |new| {
            (other_answer(new), one_allocation(new)).0
        }),
        Decision::Regressed,
        "up from 0",
    );
}
