//! `junit.xml`: a test per case, and one for each problem that belongs to no case.

use std::collections::BTreeSet;

use anyhow::Result;
use patternbench_results::CaseId;
use patternbench_text::{plain, unmarked};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Summary;
use crate::outcome::{Outcome, Status};

pub fn render(outcome: &Outcome, summary: &Summary) -> Result<String> {
    let mut suite = TestSuite::new("patternbench gate");
    // GitLab shows the class as the suite, and keeps only the first test of each name.
    let mut add = |class: &str, name: &str, status| {
        let mut test = TestCase::new(plain(name), status);
        test.set_classname(plain(class));
        suite.add_test_case(test);
    };
    let checked = outcome.checks.iter().map(|check| &check.id);
    let troubled = outcome.problems.iter().flat_map(|problem| &problem.id);
    let with_a_gap = outcome.gaps.iter().map(|gap| &gap.id);
    let ids: BTreeSet<&CaseId> = checked.chain(troubled).chain(with_a_gap).collect();
    for id in ids {
        add(
            Some(format!("{}/{}", id.family, id.workload).trim_matches('/'))
                .filter(|it| !it.is_empty())
                .unwrap_or("benches"),
            &id.to_string(),
            status(outcome, summary, id),
        );
    }
    let general = outcome
        .problems
        .iter()
        .filter(|problem| problem.id.is_none())
        .map(|it| &it.text);
    for (index, text) in general.enumerate() {
        let text = unmarked(text);
        add(
            "gate",
            &format!("problem {}", index + 1),
            unsuccessful(NonSuccessKind::Error, &text, &text),
        );
    }
    for (index, text) in outcome.caveats.iter().enumerate() {
        add(
            "gate",
            &format!("caveat {}", index + 1),
            doubtful(outcome, &unmarked(text)),
        );
    }
    let mut report = Report::new("patternbench");
    report.add_test_suite(suite);
    Ok(report.to_string()?)
}

fn status(outcome: &Outcome, summary: &Summary, id: &CaseId) -> TestCaseStatus {
    let name = id.to_string();
    if let Some(regression) = summary
        .regressions
        .iter()
        .find(|regression| regression.case == name)
    {
        return unsuccessful(
            NonSuccessKind::Failure,
            regression.headline(),
            &regression.details(),
        );
    }
    if let Some(problem) = outcome
        .problems
        .iter()
        .find(|problem| problem.id.as_ref() == Some(id))
    {
        let text = unmarked(&problem.text);
        return unsuccessful(NonSuccessKind::Error, &text, &text);
    }
    let unsure = outcome
        .with_status(&Status::Inconclusive)
        .filter(|check| check.id == *id);
    let mut doubts: Vec<String> = unsure
        .map(|it| format!("inconclusive {}", it.sentence()))
        .collect();
    for gap in outcome.gaps.iter().filter(|gap| gap.id == *id) {
        doubts.push(format!(
            "{} not compared: {}",
            gap.what,
            unmarked(&gap.reason)
        ));
    }
    if doubts.is_empty() {
        TestCaseStatus::success()
    } else {
        doubtful(outcome, &doubts.join("; "))
    }
}

/// Skipped, or an error where the gate is strict.
fn doubtful(outcome: &Outcome, text: &str) -> TestCaseStatus {
    if outcome.strict {
        return unsuccessful(NonSuccessKind::Error, text, text);
    }
    let mut status = TestCaseStatus::skipped();
    status.set_message(text);
    status
}

fn unsuccessful(kind: NonSuccessKind, message: &str, text: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(message).set_description(text);
    status
}
