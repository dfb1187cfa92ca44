//! Which changes pass, fail or are inconclusive.

use super::*;

#[test]
fn zero_to_zero_passes_and_zero_to_one_fails_at_any_limit() {
    expect(
        gate("", "", &COUNTS, |_| {}),
        Decision::Passed,
        "36 checks passed",
    );
    expect(
        gate("limits.allocations = '900%'", "", &COUNTS, one_allocation),
        Decision::Regressed,
        "0 to 0.01, up from 0",
    );
}

#[test]
fn the_last_matching_override_wins() {
    let config = "[[override]]\ncases = 'pool'\ninstructions = '1%'\n[[override]]\ncases = ['pool/*/queue']\ninstructions = '5%'";
    expect(
        gate(config, "", &COUNTS, more_instructions(5)),
        Decision::Passed,
        "passed",
    );
    expect(
        gate(config, "", &COUNTS, more_instructions(6)),
        Decision::Regressed,
        "limit: +5%",
    );
}

#[test]
fn a_budget_holds_even_where_nothing_changed() {
    let config = "[[budget]]\ncases = 'pool/steady/allocate/10'\nallocations_per_frame = 0";
    expect(
        gate(config, "", &COUNTS, |_| {}),
        Decision::Regressed,
        "budget: at most 0",
    );
    expect(
        gate(config, "", &COUNTS[1..], |_| {}),
        Decision::Passed,
        "Not checked",
    );
}

#[test]
fn what_vanished_is_named_and_what_is_new_is_listed() {
    let renamed = |new: &mut Results| rename(new, "queue", "ring");
    expect(
        gate("", "", &COUNTS, renamed),
        Decision::Broken,
        "pool/steady/queue/10 and pool/steady/queue/1000: it has vanished",
    );
    let config = "[[accept]]\nchange = 'removal'\ncases = 'pool/*/queue'\nreason = 'renamed'";
    expect(
        gate(config, "", &COUNTS, renamed),
        Decision::Passed,
        "New cases:\n  - pool/steady/ring/10",
    );
    expect(
        gate("", "", &COUNTS, |new| new.cases[0].instructions = None),
        Decision::Broken,
        "instructions have vanished",
    );
    expect(
        gate("", "", &COUNTS, |new| new.cases[0].fail("it hung".into())),
        Decision::Broken,
        "it hung",
    );
}

#[test]
fn counts_of_threaded_cases_alone_are_nothing_to_check() {
    let mut threaded = case("pool/scale/packed-parallel/1000000", 1e6, 0);
    (threaded.heap, threaded.instructions) = (None, None);
    threaded.work.as_mut().unwrap().threaded = true;
    let run = results([threaded]);
    expect(
        judge(&run, &run, ["", ""], &COUNTS),
        Decision::Broken,
        "nothing to check",
    );
    expect(
        judge(&run, &run, ["", ""], &Instrument::ALL),
        Decision::Passed,
        "1 check passed",
    );
}

#[test]
fn another_environment_is_not_comparable_where_it_matters() {
    let cpu = |new: &mut Results| new.machine.cpu = "Other".into();
    expect(
        gate("", "", &COUNTS, cpu),
        Decision::Broken,
        "instructions are not comparable: CPU",
    );
    expect(gate("", "", &COUNTS[..1], cpu), Decision::Passed, "passed");
    expect(
        gate("", "", &COUNTS, |new| new.machine.libc = "musl".into()),
        Decision::Broken,
        "libc",
    );
    expect(
        gate("", "", &COUNTS[..1], |new| {
            new.build.compiler = "next".into()
        }),
        Decision::Broken,
        "compiler",
    );
    expect(
        gate("", "", &COUNTS[..1], |new| new.build.flags = "-Cx".into()),
        Decision::Broken,
        "flags",
    );
}

#[test]
fn a_changed_workload_is_neither_a_pass_nor_a_regression() {
    let edits: [fn(&mut Results); 3] = [
        |new| new.settings.seed = Seed(2),
        |new| {
            _ = new.catalog.families[0].workloads[0]
                .parameters
                .insert("wind".into(), 1.0)
        },
        |new| new.cases[QUEUE].work.as_mut().unwrap().checksum = Default::default(),
    ];
    for edit in edits {
        let (outcome, summary) = gate("", "", &COUNTS, |new| (edit(new), one_allocation(new)).0);
        assert_eq!(outcome.with_status(&Status::Failed).count(), 0);
        expect((outcome, summary), Decision::Broken, "workload changed");
    }
}

#[test]
fn a_count_that_varies_is_judged_against_its_spread() {
    let counted = |totals: &[u64]| {
        let mut case = case("pool/steady/queue/10", 1.0, 0);
        case.instructions.as_mut().unwrap().total = totals[0];
        let again = |&total: &u64| {
            let mut again = Case {
                heap: None,
                ..case.clone()
            };
            again.instructions.as_mut().unwrap().total = total;
            again
        };
        case.again = totals[1..].iter().map(again).collect();
        results([case])
    };
    let gate = |old: &[u64], new: &[u64]| judge(&counted(old), &counted(new), ["", ""], &COUNTS);
    let around = |middle: u64| [middle - 20, middle, middle + 20].repeat(5);
    expect(gate(&[1000], &[1021; 3]), Decision::Regressed, "+2.1%");
    expect(
        gate(&[1000], &around(1050)),
        Decision::Passed,
        "from 10.3 to 10.7 in 15 processes",
    );
    expect(
        gate(&[1000], &around(1050)),
        Decision::Passed,
        "1 check was inconclusive",
    );
    expect(gate(&[1000; 2], &around(1050)), Decision::Regressed, "+5%");
    expect(gate(&[1000], &around(1070)), Decision::Regressed, "+7%");
    expect(
        gate(&around(1000), &around(1030)),
        Decision::Passed,
        "vary between processes",
    );
    expect(
        gate(&around(1000), &around(1050)),
        Decision::Regressed,
        "+5%",
    );
    expect(
        gate(&[1000; 15], &[1000, 1100, 2000].repeat(5)),
        Decision::Regressed,
        "+10%",
    );
    assert!(
        !gate(&[1200], &[900, 1000, 1200])
            .1
            .terminal()
            .contains("Large gains")
    );
}

#[test]
fn a_large_gain_suggests_a_refresh() {
    expect(
        gate("", "", &COUNTS, |new| {
            new.cases[0].instructions.as_mut().unwrap().total /= 2
        }),
        Decision::Passed,
        "refresh",
    );
}

#[test]
fn time_fails_only_when_a_fresh_batch_confirms_it() {
    let status = |batches: &[[f64; 2]]| {
        let rounds = batches.iter().flat_map(|batch| batch.repeat(5));
        let (old, new) = (
            timed("pool/steady/queue/10", [100.0; 30]),
            timed("pool/steady/queue/10", rounds),
        );
        judge_time(&old, &new, values::Percent(25.0)).unwrap().0
    };
    let (quiet, noisy, slow) = ([95.0, 120.0], [90.0, 200.0], [190.0, 210.0]);
    assert_eq!(status(&[quiet]), Status::Passed);
    assert_eq!(status(&[slow]), Status::Inconclusive);
    assert_eq!(status(&[slow, quiet, quiet]), Status::Inconclusive);
    assert_eq!(status(&[noisy, quiet, quiet]), Status::Passed);
    assert_eq!(status(&[slow, slow]), Status::Failed);
    assert_eq!(status(&[noisy, slow, slow]), Status::Failed);
}

#[test]
fn the_new_time_is_the_old_one_changed_by_the_stated_ratio() {
    // A slow spell begins between the two sides of the fifth round.
    let side = |spell_from, nanos: f64| {
        let rounds = (0..9).map(|round| {
            if round < spell_from {
                nanos
            } else {
                2.0 * nanos
            }
        });
        results([timed("pool/steady/allocate/10", rounds)])
    };
    let (outcome, _) = judge(
        &side(4, 100.0),
        &side(5, 110.0),
        ["", ""],
        &[Instrument::Time],
    );
    let check = &outcome.checks[0];
    assert_eq!(
        [check.before(), check.new.round(), check.factor()],
        [200.0, 220.0, 1.1]
    );
}

#[test]
fn a_time_from_a_busy_machine_is_marked() {
    let disturb = |new: &mut Results| {
        new.cases[QUEUE]
            .rounds
            .iter_mut()
            .for_each(|timing| timing.is_disturbed = true);
    };
    expect(
        gate("", "", &[Instrument::Time], disturb),
        Decision::Passed,
        "The machine was busy",
    );
}

#[test]
fn an_inconclusive_time_is_listed_and_fails_only_when_strict() {
    let (mut outcome, summary) = gate("", "", &[Instrument::Time], |new| {
        new.cases[0].rounds = timed("pool/steady/allocate/10", [900.0, 2000.0].repeat(5)).rounds;
    });
    assert!(summary.terminal().contains("Inconclusive"));
    assert_eq!(outcome.decision(), Decision::Passed);
    outcome.strict = true;
    assert_eq!(outcome.decision(), Decision::Broken);
}

#[test]
fn hashing_that_is_no_longer_inlined_is_inconclusive_and_new_work_is_not() {
    let decision = |varies: bool, frame: u64, library: u64| {
        let side = |costs: &[(&str, u64)]| {
            let mut case = patternbench_results::testing::case("pool/steady/queue/10", 100.0, 0);
            let cost =
                |&(function, instructions): &(&str, u64)| patternbench_results::FunctionCost {
                    function: function.into(),
                    file: String::new(),
                    instructions,
                };
            let count = case.instructions.as_mut().unwrap();
            (count.functions, count.total) = (
                costs.iter().map(cost).collect(),
                costs.iter().map(|it| it.1).sum(),
            );
            case.again = vec![case.clone(); 15];
            case.again[0].instructions.as_mut().unwrap().total += u64::from(varies);
            patternbench_results::testing::results([case])
        };
        let (old, new) = (
            side(&[("frame", 4000)]),
            side(&[("frame", frame), ("<std::hash::Hasher>::write", library)]),
        );
        let (config, mut outcome) = (Config::default(), Outcome::default());
        Comparer {
            old: &old,
            new: &new,
            config: &config,
            accepted: &Acceptances::since(&config, &config),
        }
        .compare(&[Instrument::Instructions], &mut outcome);
        outcome.checks.remove(0).status
    };
    use super::outcome::Status::{Failed, Inconclusive};
    assert_eq!(
        [decision(true, 2500, 1650), decision(false, 2500, 1650)],
        [Inconclusive, Failed]
    );
    assert_eq!(
        [decision(true, 4000, 150), decision(true, 2500, 2100)],
        [Failed, Failed]
    );
}
