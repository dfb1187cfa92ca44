//! What `history` prints and writes: a summary, a Markdown page with charts, and a CSV table.

use anyhow::Result;
use patternbench_report::chart::Chart;
use patternbench_report::template::Templates;
use patternbench_report::{Contents, Words};
use patternbench_results::analysis::{Comparison, Metric, sweeps};
use patternbench_results::{Case, Results, Terms};
use patternbench_text::{plain, slug, unmarked};
use rayon::prelude::*;
use serde_json::json;

use super::chart::charts;
use super::{Commit, Step};
use crate::check::quoted;
use crate::outcome::Note;

const TEMPLATES: Templates = Templates(&[("history.md", include_str!("../templates/history.md"))]);

/// A commit that has results.
pub(super) struct MeasuredCommit<'a> {
    pub commit: &'a Commit,
    pub results: &'a Results,
}

/// The text for a terminal.
pub fn summary(commits: &[Commit]) -> String {
    let mut lines = Vec::new();
    for section in sections(commits) {
        lines.push(plain(&section.heading));
        for sentence in &section.items {
            lines.push(format!("  - {}", unmarked(sentence)));
        }
    }
    lines.push(headline(commits));
    lines.join("\n").replace('\u{a0}', " ")
}

/// Every file of a history's folder.
pub fn render(commits: &[Commit]) -> Result<Contents> {
    let measured: Vec<MeasuredCommit> = commits
        .iter()
        .filter_map(|commit| {
            Some(MeasuredCommit {
                commit,
                results: commit.results.as_ref()?,
            })
        })
        .collect();
    let charts = charts(&measured);
    let drawings: Vec<_> = charts
        .par_iter()
        .map(Chart::draw_svg_and_png)
        .collect::<Result<_>>()?;
    let mut chart_names = Vec::new();
    for (number, chart) in (1..).zip(&charts) {
        chart_names.push(format!("charts/history-{number}-{}", slug(&chart.title)));
    }
    let page = json!({
        "headline": headline(commits),
        "sections": sections(commits),
        "charts": chart_names,
    });

    let mut contents = Contents::default();
    contents.add("history.csv", table(&measured)?);
    contents.add(
        "history.md",
        TEMPLATES.fill("history.md", &page, Words::default())?,
    );
    for (name, drawing) in chart_names.iter().zip(drawings) {
        contents.add_chart(name, drawing);
    }
    Ok(contents)
}

fn headline(commits: &[Commit]) -> String {
    let total = commits.len();
    let measured = commits
        .iter()
        .filter(|commit| commit.results.is_some())
        .count();
    let with_a_step = commits
        .iter()
        .filter(|commit| !commit.steps.is_empty())
        .count();
    format!("Commits measured: {measured} of {total}. With a step: {with_a_step}.")
}

/// A section for each commit that has a step or a doubt.
fn sections(commits: &[Commit]) -> Vec<Note> {
    let mut sections = Vec::new();
    for (index, commit) in commits.iter().enumerate() {
        let terms = commit
            .results
            .as_ref()
            .map(|results| results.catalog.terms())
            .unwrap_or_default();
        let mut items: Vec<String> = commit
            .steps
            .iter()
            .map(|step| step_sentence(step, terms))
            .collect();
        if !commit.steps.is_empty() {
            items.extend(other_suspects(&commits[..index]));
        }
        items.extend(commit.doubts.iter().cloned());
        if !items.is_empty() {
            let heading = format!("{:.12} {}", commit.hash, commit.subject);
            sections.push(Note { heading, items });
        }
    }
    sections
}

fn step_sentence(step: &Step, terms: Terms) -> String {
    let label = step.metric.label(terms);
    let old = step.metric.unit.write(step.old);
    let new = step.metric.unit.write(step.new);
    format!(
        "{}: {label}: {old} to {new}, {}",
        quoted(&step.id),
        step.change()
    )
}

/// A sentence on the unmeasured commits at the end of `earlier`, which may have caused a step.
fn other_suspects(earlier: &[Commit]) -> Option<String> {
    let hashes: Vec<String> = earlier
        .iter()
        .rev()
        .take_while(|commit| commit.results.is_none())
        .map(|commit| format!("{:.12}", commit.hash))
        .collect();
    if hashes.is_empty() {
        return None;
    }
    Some(format!(
        "the cause may also be in {}, which could not be measured",
        hashes.join(" or ")
    ))
}

/// `history.csv`, with a row for each case of each commit.
fn table(measured: &[MeasuredCommit]) -> Result<Vec<u8>> {
    let mut case_columns = vec!["name", "ns_low", "ns_high"];
    case_columns.extend(Metric::all().map(|metric| metric.key));
    case_columns.push("failure");

    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["commit"].iter().chain(&case_columns).chain(&["step"]))?;
    for MeasuredCommit { commit, results } in measured {
        for comparison in sweeps(results).iter().flat_map(|sweep| &sweep.comparisons) {
            for case in &comparison.cases {
                writer.write_record(table_row(commit, comparison, case, &case_columns))?;
            }
        }
    }
    Ok(writer.into_inner()?)
}

fn table_row(
    commit: &Commit,
    comparison: &Comparison,
    case: &Case,
    case_columns: &[&str],
) -> Vec<String> {
    let mut row = vec![commit.hash.clone()];
    for column in case_columns {
        row.push(patternbench_report::csv::value(column, comparison, case));
    }
    let steps = commit.steps.iter().filter(|step| step.id == case.id);
    let stepped_metrics: Vec<&str> = steps.map(|step| step.metric.key).collect();
    row.push(stepped_metrics.join(" "));
    row
}
