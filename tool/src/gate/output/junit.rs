//! `junit.xml`: a test per case, and one for each problem that belongs to no case.

use std::collections::BTreeSet;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Summary;
use crate::gate::outcome::{Outcome, Status};
use crate::results::CaseId;
use crate::text::{plain, unmarked};

pub fn render(outcome: &Outcome, summary: &Summary) -> Result<String> {
    let mut suite = TestSuite::new("patternbench gate");
    // GitLab shows the class as the suite, and keeps only the first test of each name.
    let mut add = |class: &str, name: &str, status| {
        let mut test = TestCase::new(plain(name), status);
        test.set_classname(plain(class));
        suite.add_test_case(test);
    };
    let checked = outcome.checks.iter().map(|check| &check.id);
    let ids: BTreeSet<&CaseId> =
        checked.chain(outcome.problems.iter().flat_map(|p| &p.id)).collect();
    for id in ids {
        add(
            Some(format!("{}/{}", id.family, id.workload).trim_matches('/'))
                .filter(|it| !it.is_empty())
                .unwrap_or("benches"),
            &id.to_string(),
            status(outcome, summary, id),
        );
    }
    let general = outcome.problems.iter().filter(|problem| problem.id.is_none()).map(|it| &it.text);
    for (index, text) in
        general.chain(outcome.caveats.iter().filter(|_| outcome.strict)).enumerate()
    {
        let text = unmarked(text);
        add(
            "gate",
            &format!("problem {}", index + 1),
            unsuccessful(NonSuccessKind::Error, &text, &text),
        );
    }
    let mut report = Report::new("patternbench");
    report.add_test_suite(suite);
    Ok(report.to_string()?)
}

fn status(outcome: &Outcome, summary: &Summary, id: &CaseId) -> TestCaseStatus {
    let name = id.to_string();
    if let Some(regression) = summary.regressions.iter().find(|regression| regression.case == name)
    {
        return unsuccessful(NonSuccessKind::Failure, regression.headline(), &regression.details());
    }
    let problem = outcome.problems.iter().find(|problem| problem.id.as_ref() == Some(id));
    let unsure = outcome.with_status(&Status::Inconclusive).find(|check| check.id == *id);
    let unsure = unsure.map(|check| format!("inconclusive {}", check.sentence()));
    match (problem.map(|problem| unmarked(&problem.text)), unsure) {
        (Some(text), _) => unsuccessful(NonSuccessKind::Error, &text, &text),
        (None, Some(text)) if outcome.strict => unsuccessful(NonSuccessKind::Error, &text, &text),
        (None, Some(text)) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(text);
            status
        }
        (None, None) => TestCaseStatus::success(),
    }
}

fn unsuccessful(kind: NonSuccessKind, message: &str, text: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(message).set_description(text);
    status
}
