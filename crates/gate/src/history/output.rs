//! What `history` prints and writes.

use anyhow::Result;
use patternbench_report::chart::{Chart, Row, RowGroup, Rows, Style};
use patternbench_report::template::Templates;
use patternbench_report::{Contents, Words, csv};
use patternbench_results::analysis::{Counts, Estimate, INSTRUCTIONS, Metric, TIME, sweeps, time};
use patternbench_results::{CaseId, Results};
use patternbench_text::{code, format, plain, slug, unmarked};
use rayon::prelude::*;
use serde_json::json;

/// A longer history is drawn only at its ends and on either side of each step.
const MOST_ROWS: usize = 40;

const TEMPLATES: Templates = Templates(&[("history.md", include_str!("../templates/history.md"))]);

pub struct Commit {
    pub hash: String,
    pub subject: String,
    /// None if it could not be measured.
    pub results: Option<Results>,
    /// Since the last commit that was measured.
    pub steps: Vec<Step>,
    pub doubts: Vec<String>,
}

/// A change in one metric of one case, past the gate's limit.
pub struct Step {
    pub id: CaseId,
    pub metric: &'static Metric,
    pub was: f64,
    pub is: f64,
}

impl Step {
    fn change(&self) -> String {
        match self.is / self.was - 1.0 {
            _ if self.was == 0.0 => "up from 0".into(),
            change => format!(
                "{}{}%",
                if change < 0.0 { "-" } else { "+" },
                format::number(change.abs() * 100.0)
            ),
        }
    }
}

/// Each commit of which there is something to say, with its sentences.
fn sections(commits: &[Commit]) -> Vec<(String, Vec<String>)> {
    let section = |(index, commit): (usize, &Commit)| {
        let per = commit
            .results
            .as_ref()
            .map(|it| it.catalog.terms())
            .unwrap_or_default();
        let steps = commit.steps.iter().map(|it| {
            let [was, is] = [it.was, it.is].map(|value| it.metric.unit.write(value));
            format!(
                "{}: {}: {was} to {is}, {}",
                code(&it.id.to_string()),
                it.metric.label(per),
                it.change()
            )
        });
        let skipped: Vec<String> = commits[..index]
            .iter()
            .rev()
            .take_while(|it| it.results.is_none())
            .map(|it| format!("{:.12}", it.hash))
            .collect();
        let suspects = (!commit.steps.is_empty() && !skipped.is_empty()).then(|| {
            format!(
                "the cause may also be in {}, which could not be measured",
                skipped.join(" or ")
            )
        });
        let said: Vec<String> = steps
            .chain(suspects)
            .chain(commit.doubts.iter().cloned())
            .collect();
        (!said.is_empty()).then(|| (format!("{:.12} {}", commit.hash, commit.subject), said))
    };
    commits.iter().enumerate().filter_map(section).collect()
}

fn headline(commits: &[Commit]) -> String {
    let count = |test: fn(&&Commit) -> bool| commits.iter().filter(test).count();
    format!(
        "Commits measured: {} of {}. With a step: {}.",
        count(|it| it.results.is_some()),
        commits.len(),
        count(|it| !it.steps.is_empty())
    )
}

pub fn summary(commits: &[Commit]) -> String {
    let each = sections(commits).into_iter().flat_map(|(commit, said)| {
        [plain(&commit)]
            .into_iter()
            .chain(said.into_iter().map(|it| format!("  - {}", unmarked(&it))))
    });
    each.chain([headline(commits)])
        .collect::<Vec<_>>()
        .join("\n")
        .replace('\u{a0}', " ")
}

pub fn render(commits: &[Commit]) -> Result<Contents> {
    let measured: Vec<(&Commit, &Results)> = commits
        .iter()
        .filter_map(|it| Some((it, it.results.as_ref()?)))
        .collect();
    let mut seen = std::collections::HashSet::new();
    let ids = measured
        .iter()
        .flat_map(|(_, results)| &results.cases)
        .map(|case| &case.id)
        .filter(|id| seen.insert(*id));
    let of_case = |id| {
        let has_step = |metric: &&Metric| {
            commits
                .iter()
                .flat_map(|it| &it.steps)
                .any(|it| (&it.id, it.metric) == (id, *metric))
        };
        let stepped: Vec<_> = Metric::all()
            .filter(has_step)
            .filter_map(|metric| chart(&measured, id, metric))
            .collect();
        let usual = [INSTRUCTIONS, TIME]
            .into_iter()
            .chain(Metric::all())
            .find_map(|metric| chart(&measured, id, metric));
        if stepped.is_empty() {
            usual.into_iter().collect()
        } else {
            stepped
        }
    };
    let charts: Vec<Chart> = ids.flat_map(of_case).collect();
    let names: Vec<String> = charts
        .iter()
        .zip(1..)
        .map(|(chart, number)| format!("charts/history-{number}-{}", slug(&chart.title)))
        .collect();
    let drawings: Vec<_> = charts
        .par_iter()
        .map(Chart::drawing)
        .collect::<Result<_>>()?;

    let page =
        json!({ "headline": headline(commits), "sections": sections(commits), "charts": names });
    let mut contents = Contents::default();
    contents.add("history.csv", table(&measured)?);
    contents.add(
        "history.md",
        TEMPLATES.fill("history.md", &page, Words::default())?,
    );
    names
        .iter()
        .zip(drawings)
        .for_each(|(name, drawing)| contents.add_chart(name, drawing));
    Ok(contents)
}

fn table(measured: &[(&Commit, &Results)]) -> Result<Vec<u8>> {
    let columns: Vec<&str> = ["name", "ns_low", "ns_high"]
        .into_iter()
        .chain(Metric::all().map(|it| it.key))
        .chain(["failure"])
        .collect();
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(["commit"].iter().chain(&columns).chain(&["step"]))?;
    for (commit, results) in measured {
        for (rivals, case) in sweeps(results)
            .iter()
            .flat_map(|it| &it.comparisons)
            .flat_map(|it| it.cases.iter().map(move |case| (it, case)))
        {
            let steps: Vec<&str> = commit
                .steps
                .iter()
                .filter(|it| it.id == case.id)
                .map(|it| it.metric.key)
                .collect();
            writer.write_record(
                [commit.hash.clone()]
                    .into_iter()
                    .chain(columns.iter().map(|it| csv::value(it, rivals, case)))
                    .chain([steps.join(" ")]),
            )?;
        }
    }
    Ok(writer.into_inner()?)
}

/// A bar for each commit, in colour where it is a step.
fn chart(measured: &[(&Commit, &Results)], id: &CaseId, metric: &Metric) -> Option<Chart> {
    let step = |index: usize| {
        measured
            .get(index)?
            .0
            .steps
            .iter()
            .find(|it| (&it.id, it.metric) == (id, metric))
    };
    let is_shown = |&index: &usize| {
        measured.len() <= MOST_ROWS
            || index == 0
            || index + 1 == measured.len()
            || step(index).or(step(index + 1)).is_some()
    };
    let row = |index: usize| {
        let (commit, results) = measured[index];
        let case = results.cases.iter().find(|case| case.id == *id)?;
        let value = if metric == TIME {
            time(case)?
        } else {
            Estimate::exact(Counts::of(case, metric)?.median)
        };
        let note = metric.unit.write(value.value)
            + &step(index)
                .map(|it| format!(" ({})", it.change()))
                .unwrap_or_default();
        Some(Row {
            label: format!("{:.7} {:.22}", commit.hash, commit.subject),
            style: step(index).map_or(Style::NEUTRAL, |_| Style::nth(1)),
            value,
            note,
        })
    };
    let heading = "Oldest first. Only a coloured bar is a confirmed step.".into();
    let plot = Rows::bars(vec![RowGroup {
        heading,
        rows: (0..measured.len())
            .filter(is_shown)
            .filter_map(row)
            .collect(),
        baseline: None,
    }])?;
    // The footer is made from one commit's results, and must say so if any was disturbed.
    let disturbed = measured.iter().find(|(_, results)| results.was_disturbed());
    let results = disturbed.or(measured.last())?.1;
    Some(Chart::new(
        results,
        format!("{id}: {}", metric.label(results.catalog.terms())),
        plot,
    ))
}
