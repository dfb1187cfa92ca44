//! Judges the new side alone. A case that does not run is a problem, and a heap budget that is
//! exceeded is a failed check.

use patternbench_results::analysis::{C_ALLOCATIONS, INSTRUCTIONS, Metric, Readings, varies};
use patternbench_results::{Case, Catalog, Instrument, Results, Terms};
use patternbench_text::list;

use crate::check::{Bound, Check, Status, quoted, write_apart};
use crate::explain::early_growth;
use crate::{Config, Outcome};

/// Records a problem for each case that could not be run or counted, notes the counts that vary,
/// and checks every budget.
pub fn check_new_side(
    new: &Results,
    config: &Config,
    instruments: &[Instrument],
    outcome: &mut Outcome,
) {
    record_cases_that_broke(new, instruments, outcome);
    for case in new.cases.iter().filter(|case| varies(case)) {
        note_spread(case, new.catalog.terms(), outcome);
    }

    let has_budget = |case: &&Case| case.failure.is_none() && config.has_budget(&case.id);
    let budgeted: Vec<&Case> = new.cases.iter().filter(has_budget).collect();
    if instruments.contains(&Instrument::Allocations) {
        for case in budgeted {
            record_budget_without_figure(case, &new.catalog, config, outcome);
            check_budgets(case, new.catalog.terms(), config, outcome);
        }
    } else if !budgeted.is_empty() {
        note_budgets_left_out(outcome);
    }
}

pub fn note_budgets_left_out(outcome: &mut Outcome) {
    outcome.note_skipped("the heap budgets, since `--metrics` leaves out allocations");
}

/// Records each case that failed to run, or to be counted.
fn record_cases_that_broke(new: &Results, instruments: &[Instrument], outcome: &mut Outcome) {
    for (id, reason) in new.failures() {
        outcome.problem(Some(id), format!("it failed: {reason}"));
    }
    for case in &new.cases {
        for (instrument, reason) in case.broken_instruments() {
            if instruments.contains(&instrument) {
                let text = format!("{instrument} could not be counted: {reason}");
                outcome.problem(Some(&case.id), text);
            }
        }
    }
}

/// Says how far the counts of a case vary from process to process.
fn note_spread(case: &Case, terms: Terms, outcome: &mut Outcome) {
    let mut ranges = Vec::new();
    for metric in Metric::of_the_heap().chain([INSTRUCTIONS, C_ALLOCATIONS]) {
        if let Some(counts) = Readings::of(case, metric)
            && counts.low < counts.high
        {
            let label = metric.label(terms);
            let [low, high] = write_apart(metric, [counts.low, counts.high]);
            ranges.push(format!(
                "{label} from {low} to {high} in {} processes",
                counts.processes
            ));
        }
    }
    outcome.note(
        "Counts that vary between processes on the new side (a rise is judged against the old side's spread)",
        format!("{}: {}", quoted(&case.id), list(ranges)),
    );
}

/// Records the first metric, if any, that has a budget for this case and no figure.
fn record_budget_without_figure(
    case: &Case,
    catalog: &Catalog,
    config: &Config,
    outcome: &mut Outcome,
) {
    let lacking = Metric::of_the_heap()
        .find(|metric| config.budget(&case.id, metric).is_some() && metric.of(case).is_none());
    let Some(metric) = lacking else { return };
    let why = if let Some(reason) = catalog.why_it_lacks(metric) {
        reason.to_owned()
    } else if let Some(missing) = case.why_missing(Instrument::Allocations) {
        missing.reason
    } else {
        "the results have none".to_owned()
    };
    let label = metric.label(catalog.terms());
    outcome.problem(
        Some(&case.id),
        format!("it has a budget but no figure for {label}: {why}"),
    );
}

/// The rule for a budget: the median count must not be above it.
fn check_budgets(case: &Case, terms: Terms, config: &Config, outcome: &mut Outcome) {
    for metric in Metric::of_the_heap() {
        let Some(budget) = config.budget(&case.id, metric) else {
            continue;
        };
        let Some(counts) = Readings::of(case, metric) else {
            continue;
        };
        let mut check = Check {
            id: case.id.clone(),
            metric,
            terms,
            bound: Bound::Budget(budget),
            new: counts.median,
            status: Status::Passed,
            causes: Vec::new(),
            has_moved: false,
            blamed_line: None,
        };
        if counts.median > budget {
            check.status = Status::Failed;
            check.causes.extend(early_growth(case, metric, terms));
        }
        outcome.checks.push(check);
    }
}
