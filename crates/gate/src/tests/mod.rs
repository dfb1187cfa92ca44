mod accepting;
mod comparing;
mod configuring;
mod outputs;

use patternbench_report::export::Format;
use patternbench_results::game::TERMS;
use patternbench_results::testing::{case, id, rename, results, small_run, timed};
use patternbench_results::{Case, FunctionCost, Instrument, Results, Seed};

use super::*;
use crate::outcome::Status;
use crate::output::{AcceptIn, Summary, github};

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
    outcome.terms = new.catalog.terms();
    check_budgets(new, &config, metrics, &mut outcome);
    Comparer {
        old,
        new,
        config: &config,
        accepted: &accepted,
    }
    .compare(metrics, &mut outcome);
    let accept_in = AcceptIn {
        file: Config::DEFAULT_PATH.into(),
        baseline: None,
    };
    let summary = Summary::new(&outcome, Some(new), &accept_in, |id| {
        vec!["gate".into(), id.to_string()]
    });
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
