//! What `reproduce` prints: how many figures of each kind agree, and tables of those that do not.

use std::collections::BTreeSet;

use patternbench_report::terminal::table;
use patternbench_results::Results;
use patternbench_text::format::{number, times};
use patternbench_text::{list, plain};

use super::matches::{Kind, Match, PAUSE_LEEWAY, leeway};

const MOST_ROWS: usize = 40;

pub fn summary(stored: &Results, again: &Results, found: &[Match]) -> String {
    let mut lines = tallies(found, leeway(stored, again));
    lines.push("Times themselves are never compared, since they belong to one machine.".into());
    if stored.machine.cpu != again.machine.cpu {
        let cpu = plain(&stored.machine.cpu);
        lines.push(format!(
            "The file is from another CPU ({cpu}), on which a ratio can honestly differ."
        ));
    }
    let (uncompared, compared): (Vec<&Match>, Vec<&Match>) = found
        .iter()
        .partition(|figure| figure.kind == Kind::Uncompared);
    if !uncompared.is_empty() {
        let names = BTreeSet::from_iter(uncompared.iter().map(|figure| plain(&figure.what)));
        lines.push(format!(
            "{} figures are not compared, since the build, runtime or machine is another: {}.",
            uncompared.len(),
            list(names)
        ));
    }
    for (agrees, heading) in [(None, "Too noisy to tell"), (Some(false), "Does not agree")] {
        let figures: Vec<&Match> = compared
            .iter()
            .copied()
            .filter(|figure| figure.agrees == agrees)
            .collect();
        if !figures.is_empty() {
            lines.push(format!("\n{}", figures_table(heading, &figures)));
        }
    }
    lines.join("\n")
}

/// A line for each kind of figure that was compared: "3 of 4 answers are the same."
fn tallies(found: &[Match], leeway: f64) -> Vec<String> {
    let leeway = times(leeway);
    let pause_leeway = times(PAUSE_LEEWAY);
    let statements = [
        (Kind::Answer, "answers are the same".into()),
        (Kind::Count, "heap counts agree exactly".into()),
        (
            Kind::Instructions,
            "instruction counts agree within 2%".into(),
        ),
        (
            Kind::Collections,
            format!("numbers of collections agree within {leeway}"),
        ),
        (
            Kind::Pause,
            format!("pauses, as multiples of a frame, agree within {pause_leeway}"),
        ),
        (Kind::Ratio, format!("ratios of time agree within {leeway}")),
    ];
    let mut lines = Vec::new();
    for (kind, statement) in statements {
        let figures: Vec<&Match> = found.iter().filter(|figure| figure.kind == kind).collect();
        let agreeing = figures
            .iter()
            .filter(|figure| figure.agrees == Some(true))
            .count();
        if !figures.is_empty() {
            lines.push(format!("{agreeing} of {} {statement}.", figures.len()));
        }
    }
    lines
}

fn figures_table(heading: &str, figures: &[&Match]) -> String {
    let row = |figure: &&Match| {
        let write = if figure.kind == Kind::Ratio {
            times
        } else {
            number
        };
        let stored = figure.figures.map(|(stored, _)| write(stored));
        let fresh = figure.figures.map(|(_, fresh)| write(fresh));
        vec![
            figure.id.to_string(),
            figure.what.clone(),
            stored.unwrap_or_default(),
            fresh.unwrap_or_default(),
        ]
    };
    let headings = [heading, "Figure", "In the file", "Now"]
        .map(String::from)
        .into();
    let mut text = table(headings, figures.iter().take(MOST_ROWS).map(row));
    if figures.len() > MOST_ROWS {
        text += &format!("\n and {} more", figures.len() - MOST_ROWS);
    }
    text
}
