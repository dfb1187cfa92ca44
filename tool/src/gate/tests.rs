use super::outcome::Status;
use super::output::{Summary, github};
use super::*;
use crate::report::export::Format;
use crate::results::{Case, FunctionCost, Instrument, Results, Seed};
use crate::test_results::{case, id, rename, results, small_run, timed};

const COUNTS: [Instrument; 2] = [Instrument::Allocations, Instrument::Instructions];
/// The place of `pool/steady/queue/1000` in a small run.
const QUEUE: usize = 5;

/// Gates an edited small run against the unedited one.
fn gate(
    config: &str,
    base_config: &str,
    metrics: &[Instrument],
    edit: impl FnOnce(&mut Results),
) -> (Outcome, Summary) {
    let mut new = small_run();
    edit(&mut new);
    judge(&small_run(), &new, [config, base_config], metrics)
}

fn judge(
    old: &Results,
    new: &Results,
    configs: [&str; 2],
    metrics: &[Instrument],
) -> (Outcome, Summary) {
    let [config, base] = configs.map(|text| Config::parse(text).unwrap());
    let (mut outcome, accepted) = (Outcome::default(), Acceptances::since(&config, &base));
    check_budgets(new, &config, metrics, &mut outcome);
    Comparer { old, new, config: &config, accepted: &accepted }.compare(metrics, &mut outcome);
    let summary = Summary::new(&outcome, Some(new), |id| vec!["gate".into(), id.to_string()]);
    (outcome, summary)
}

#[track_caller]
fn expect((outcome, summary): (Outcome, Summary), verdict: Decision, words: &str) {
    let said = summary.terminal();
    assert_eq!(outcome.decision(), verdict, "{said}");
    assert!(said.contains(words), "`{words}` is not in:\n{said}");
}

fn more_instructions(percent: u64) -> impl FnOnce(&mut Results) {
    move |new| {
        let count = new.cases[QUEUE].instructions.as_mut().unwrap();
        let rise = count.total * percent / 100;
        count.total += rise;
        count.functions.push(FunctionCost {
            function: "fire".into(),
            file: "src/queue.rs".into(),
            instructions: rise,
        });
    }
}

fn one_allocation(new: &mut Results) {
    new.cases[QUEUE].heap.as_mut().unwrap().allocations = Some(1);
}

#[test]
fn zero_to_zero_passes_and_zero_to_one_fails_at_any_limit() {
    expect(gate("", "", &COUNTS, |_| {}), Decision::Passed, "36 checks passed");
    expect(
        gate("limits.allocations = '900%'", "", &COUNTS, one_allocation),
        Decision::Regressed,
        "0 to 0.01, up from 0",
    );
}

#[test]
fn a_failure_gives_its_figures_its_cause_and_its_command() {
    expect(gate("", "", &COUNTS, more_instructions(2)), Decision::Passed, "passed");
    insta::assert_snapshot!(gate("", "", &COUNTS, more_instructions(3)).1.markdown().unwrap());
}

#[test]
fn the_last_matching_override_wins() {
    let config = "[[override]]\ncases = 'pool'\ninstructions = '1%'\n[[override]]\ncases = ['pool/*/queue']\ninstructions = '5%'";
    expect(gate(config, "", &COUNTS, more_instructions(5)), Decision::Passed, "passed");
    expect(gate(config, "", &COUNTS, more_instructions(6)), Decision::Regressed, "limit: +5%");
}

#[test]
fn a_budget_holds_even_where_nothing_changed() {
    let config = "[[budget]]\ncases = 'pool/steady/allocate/10'\nallocations_per_frame = 0";
    expect(gate(config, "", &COUNTS, |_| {}), Decision::Regressed, "budget: at most 0");
    expect(gate(config, "", &COUNTS[1..], |_| {}), Decision::Passed, "Not checked");
}

#[test]
fn what_vanished_is_named_and_what_is_new_is_listed() {
    let renamed = |new: &mut Results| rename(new, "queue", "ring");
    expect(
        gate("", "", &COUNTS, renamed),
        Decision::Broken,
        "pool/steady/queue/10: it has vanished",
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
fn an_acceptance_covers_only_the_change_that_adds_it() {
    let config = "[[accept]]\nchange = 'regression'\ncases = 'pool/*/queue'\nreason = 'worth it'";
    expect(gate(config, "", &COUNTS, more_instructions(9)), Decision::Passed, "(worth it)");
    expect(gate(config, config, &COUNTS, more_instructions(9)), Decision::Regressed, "spent");

    let config = Config::parse(&format!("{config}\nbaseline = 'Monday'")).unwrap();
    let reason =
        |started| Acceptances::for_baseline(&config, started).reason(Change::Regression, None);
    assert_eq!([reason("Monday"), reason("Tuesday")], [Some("worth it"), None]);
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
        expect(gate(&edited, &base, &COUNTS, more_instructions(9)), Decision::Regressed, "spent");
    }
    let second = entry("'pool/*/queue'", "again") + &base;
    expect(gate(&second, &base, &COUNTS, more_instructions(9)), Decision::Passed, "(again)");
}

#[test]
fn an_acceptance_can_be_held_to_a_metric_and_a_size() {
    let entry = "[[accept]]\nchange = 'regression'\ncases = 'pool'\nreason = 'x'\nmetrics = ['instructions']";
    expect(gate(entry, "", &COUNTS, one_allocation), Decision::Regressed, "up from 0");
    let capped = format!("{entry}\nup_to = '5%'");
    expect(gate(&capped, "", &COUNTS, more_instructions(4)), Decision::Passed, "(x)");
    for percent in 3..40 {
        let exactly = format!("{entry}\nup_to = '{percent}%'");
        expect(gate(&exactly, "", &COUNTS, more_instructions(percent)), Decision::Passed, "(x)");
    }
    expect(gate(&capped, "", &COUNTS, more_instructions(6)), Decision::Regressed, "+6%");
}

#[test]
fn a_mistyped_acceptance_is_pointed_out() {
    let config =
        Config::parse("[[accept]]\nchange = 'regression'\ncases = 'pol'\nreason = 'x'").unwrap();
    let accepted = Acceptances::since(&config, &Config::default());
    let spent = accepted.checked(&config, &[id("pool/steady/queue/10")]).spent;
    assert!(spent[0].starts_with("line 1: no case matches `pol`"), "{spent:?}");
}

#[test]
fn counts_of_threaded_cases_alone_are_nothing_to_check() {
    let mut threaded = case("pool/scale/packed-parallel/1000000", 1e6, 0);
    (threaded.heap, threaded.instructions) = (None, None);
    threaded.work.as_mut().unwrap().threaded = true;
    let run = results([threaded]);
    expect(judge(&run, &run, ["", ""], &COUNTS), Decision::Broken, "nothing to check");
    expect(judge(&run, &run, ["", ""], &Instrument::ALL), Decision::Passed, "1 check passed");
}

#[test]
fn another_environment_is_not_comparable_where_it_matters() {
    let cpu = |new: &mut Results| new.machine.cpu = "Other".into();
    expect(gate("", "", &COUNTS, cpu), Decision::Broken, "instructions are not comparable: CPU");
    expect(gate("", "", &COUNTS[..1], cpu), Decision::Passed, "passed");
    expect(gate("", "", &COUNTS, |new| new.machine.libc = "musl".into()), Decision::Broken, "libc");
    expect(
        gate("", "", &COUNTS[..1], |new| new.build.compiler = "next".into()),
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
        |new| _ = new.catalog.families[0].workloads[0].parameters.insert("wind".into(), 1.0),
        |new| new.cases[QUEUE].work.as_mut().unwrap().checksum = Default::default(),
    ];
    for edit in edits {
        let (outcome, summary) = gate("", "", &COUNTS, |new| (edit(new), one_allocation(new)).0);
        assert_eq!(outcome.with_status(&Status::Failed).count(), 0);
        expect((outcome, summary), Decision::Broken, "workload changed");
    }
}

#[test]
fn accepting_a_workload_does_not_accept_its_costs() {
    let config = "[[accept]]\nchange = 'workload'\ncases = 'pool'\nreason = 'new rules'";
    let other_answer =
        |new: &mut Results| new.cases[QUEUE].work.as_mut().unwrap().checksum = Default::default();
    expect(gate(config, "", &COUNTS, other_answer), Decision::Passed, "36 checks passed");
    expect(
        gate(config, "", &COUNTS, |new| (other_answer(new), one_allocation(new)).0),
        Decision::Regressed,
        "up from 0",
    );
}

#[test]
fn a_count_that_varies_is_judged_against_its_spread() {
    let counted = |totals: &[u64]| {
        let mut case = case("pool/steady/queue/10", 1.0, 0);
        case.instructions.as_mut().unwrap().total = totals[0];
        let again = |&total: &u64| {
            let mut again = Case { heap: None, ..case.clone() };
            again.instructions.as_mut().unwrap().total = total;
            again
        };
        case.again = totals[1..].iter().map(again).collect();
        results([case])
    };
    let gate = |old: &[u64], new: &[u64]| judge(&counted(old), &counted(new), ["", ""], &COUNTS);
    let around = |middle: u64| [middle - 20, middle, middle + 20].repeat(5);
    expect(gate(&[1000], &[1021; 3]), Decision::Regressed, "+2.1%");
    expect(gate(&[1000], &around(1050)), Decision::Passed, "from 10.3 to 10.7 in 15 processes");
    expect(gate(&[1000], &around(1050)), Decision::Passed, "1 check was inconclusive");
    expect(gate(&[1000; 2], &around(1050)), Decision::Regressed, "+5%");
    expect(gate(&[1000], &around(1070)), Decision::Regressed, "+7%");
    expect(gate(&around(1000), &around(1030)), Decision::Passed, "vary between processes");
    expect(gate(&around(1000), &around(1050)), Decision::Regressed, "+5%");
    expect(gate(&[1000; 15], &[1000, 1100, 2000].repeat(5)), Decision::Regressed, "+10%");
    assert!(!gate(&[1200], &[900, 1000, 1200]).1.terminal().contains("Large gains"));
}

#[test]
fn a_large_gain_suggests_a_refresh() {
    expect(
        gate("", "", &COUNTS, |new| new.cases[0].instructions.as_mut().unwrap().total /= 2),
        Decision::Passed,
        "refresh",
    );
}

#[test]
fn time_fails_only_when_a_fresh_batch_confirms_it() {
    let status = |batches: &[[f64; 2]]| {
        let rounds = batches.iter().flat_map(|batch| batch.repeat(5));
        let (old, new) =
            (timed("pool/steady/queue/10", [100.0; 30]), timed("pool/steady/queue/10", rounds));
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
            let mut case = crate::test_results::case("pool/steady/queue/10", 100.0, 0);
            let cost = |&(function, instructions): &(&str, u64)| crate::results::FunctionCost {
                function: function.into(),
                file: String::new(),
                instructions,
            };
            let count = case.instructions.as_mut().unwrap();
            (count.functions, count.total) =
                (costs.iter().map(cost).collect(), costs.iter().map(|it| it.1).sum());
            case.again = vec![case.clone(); 15];
            case.again[0].instructions.as_mut().unwrap().total += u64::from(varies);
            crate::test_results::results([case])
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
    assert_eq!([decision(true, 2500, 1650), decision(false, 2500, 1650)], [Inconclusive, Failed]);
    assert_eq!([decision(true, 4000, 150), decision(true, 2500, 2100)], [Failed, Failed]);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let refusal = |text| format!("{:#}", Config::parse(text).unwrap_err());
    for (text, words) in [
        ("[limits]\ninstrucions = '2%'", "instrucions"),
        ("[limits]\ntime = 0.25", "percentage"),
        ("[limits]\ntime = '-1%'", "percentage"),
        ("[limits]\ntime = 'NaN%'", "percentage"),
        ("[[budget]]\npeak_bytes = nan\ncases = 'pool'", "0 or more"),
        ("\n[[budget]]\ncases = 'pool'", "amount"),
        ("\n[[accept]]\nchange = 'removal'\nreason = 'x'", "which `cases`"),
    ] {
        assert!(
            refusal(text).contains(words) && refusal(text).contains("line 2"),
            "{}",
            refusal(text)
        );
    }
    assert!(refusal("format = 2\nfuture = 1").contains("format 2"));
    let idle = Config::parse("\n[[override]]\ncases = 'pool/stedy'\ntime = '9%'").unwrap();
    let refusal = idle.ensure_filters_match(&[id("pool/steady/queue/10")]).unwrap_err().to_string();
    assert!(refusal.starts_with("line 2: no case matches `pool/stedy`"));
}

#[test]
fn loosened_limits_and_budgets_are_listed() {
    let old = Config::parse("[[budget]]\ncases = 'pool'\npeak_bytes = 9").unwrap();
    let new = Config::parse("[limits]\ntime = '50%'\nbytes = '1%'").unwrap();
    assert_eq!(
        loosened(&old, &new, &[id("pool/steady/queue/10")]),
        [
            "the budget of 9 peak heap is gone for `pool/steady/queue/10`",
            "the limit on time went from 25% to 50% for `pool/steady/queue/10`"
        ]
    );
}

#[test]
fn thousands_of_failures_fit_a_comment_with_the_verdict_first() {
    let run = |allocations| {
        results(
            (1..=5000).map(|size| case(&format!("pool/steady/queue/{size}"), 99.0, allocations)),
        )
    };
    let (_, summary) = judge(&run(0), &run(1), ["", ""], &COUNTS);
    let text = summary.markdown().unwrap();
    assert!(
        text.starts_with("## Gate failed: 5000 cases regressed") && text.chars().count() < 65_536
    );
    assert_eq!(github::annotations(&summary).len(), 10);
}

#[test]
fn a_hostile_name_stays_text_in_every_output() {
    let (mut old, mut new) = (small_run(), small_run());
    one_allocation(&mut new);
    [&mut old, &mut new].into_iter().for_each(|side| rename(side, "queue", "<T> 50%, a:b\n::x"));
    let (outcome, summary) = judge(&old, &new, ["", ""], &COUNTS);
    let annotation = &github::annotations(&summary)[0];
    let start = r"::error file=src/patterns/pool/queue.rs,title=Regression in pool/steady/<T> 50%25%2C a%3Ab\n%3A%3Ax/1000::";
    assert!(annotation.starts_with(start) && !annotation.contains('\n'), "{annotation}");
    assert!(summary.terminal().lines().all(|line| !line.trim().starts_with("::")));

    let files = output::render(&outcome, &summary, None, Some(&new)).unwrap().files;
    let xml = String::from_utf8_lossy(&files[1].1);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failure = xml.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(
        failure.parent().unwrap().attribute("name"),
        Some(r"pool/steady/<T> 50%, a:b\n::x/1000")
    );
    assert!(failure.text().unwrap().contains("allocations per frame"));
    assert_eq!(xml.descendants().filter(|node| node.has_tag_name("testcase")).count(), 6);
}

#[test]
fn exports_follow_their_services_formats() {
    let results = results([case("pool/steady/queue/10", 88.0, 0)]);
    let render = |format: Format| format.render(&results).unwrap();
    insta::assert_snapshot!(format!(
        "{}\n{}",
        render(Format::Bencher),
        render(Format::GithubBenchmark)
    ));
}
