//! The part of a report that is about a user's trace.

use serde::Serialize;

use super::Words;
use super::chart::{Axis, Lines, Plot, Series, Style};
use crate::analysis::{Estimate, PEAK};
use crate::results::{Results, Shortfall, TraceFacts};
use crate::text::format::{self, number};
use crate::text::{code, plain};

/// The fixed pool whose measured memory the table scales.
const TYPICAL_POOL: &str = "queue";

#[derive(Serialize)]
pub struct TraceSection {
    pub finding: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    note: Option<String>,
}

impl TraceSection {
    pub fn of(results: &Results, words: Words) -> Option<Self> {
        let facts = results.trace.as_ref()?;
        let held = results
            .cases
            .iter()
            .find(|case| case.id.variant == TYPICAL_POOL)
            .and_then(|case| PEAK.of(case));
        let per_slot = held.map(|bytes| bytes / facts.peak_live as f64);
        let row = |facts: &TraceFacts, &Shortfall { capacity, dropped }| {
            let share = number(dropped as f64 * 100.0 / facts.spawns as f64) + "%";
            let memory = per_slot.map(|bytes| format::digits(bytes * capacity as f64 / 1000.0));
            let figures = [number(capacity as f64), number(dropped as f64), share];
            facts.group.as_deref().map(plain).into_iter().chain(figures).chain(memory).collect()
        };
        let headings = (facts.group.iter().map(|_| "trace-group"))
            .chain(["trace-capacity", "trace-dropped", "trace-share"])
            .chain(per_slot.map(|_| "trace-memory"));
        let subject = match &facts.group {
            Some(group) => {
                words.fill("trace-part", [("file", &code(&facts.file)), ("group", &code(group))])
            }
            None => code(&facts.file),
        };
        let [spawns, frames, peak, groups] =
            [facts.spawns, facts.frames.0, facts.peak_live, facts.others.len() as u64 + 1]
                .map(|it| number(it as f64));
        let found = words.fill(
            "trace-finding",
            [
                ("subject", &subject),
                ("spawns", &spawns),
                ("frames", &frames),
                ("peak", &peak),
                ("at", &facts.peak_at.to_string()),
            ],
        );
        Some(Self {
            finding: if facts.others.is_empty() {
                found
            } else {
                format!("{found} {}", words.fill("trace-others", [("groups", &groups)]))
            },
            headings: headings.map(|id| words.text(id)).collect(),
            rows: [facts]
                .into_iter()
                .chain(&facts.others)
                .flat_map(|group| group.shortfalls.iter().map(move |it| row(group, it)))
                .collect(),
            note: per_slot.map(|bytes| {
                words.fill("trace-note", [("pool", &code(TYPICAL_POOL)), ("bytes", &number(bytes))])
            }),
        })
    }
}

pub fn live_objects(facts: &TraceFacts, words: Words) -> Option<Plot> {
    let point = |(index, &live): (usize, &u64)| {
        (index as f64 * facts.step.0 as f64, Estimate::exact(live as f64))
    };
    let points = facts.most_live.iter().enumerate().map(point).collect();
    let series = Series {
        name: words.fill("trace-legend", [("frame", &facts.first_frame.to_string())]),
        style: Style::nth(3),
        points,
    };
    let level = (
        facts.peak_live as f64,
        words.fill("trace-level", [("peak", &number(facts.peak_live as f64))]),
    );
    Lines::over_time(
        vec![series],
        Axis { label: words.text("axis-frame"), write: format::short },
        Axis { label: words.text("axis-live"), write: format::short },
        Some(level),
    )
}

/// What `trace --summary` prints. The numbers are bare, for scripts to read.
pub fn summary(facts: &TraceFacts) -> String {
    let TraceFacts { spawns, peak_live, peak_at, live_at_end, frames, .. } = facts;
    let group =
        facts.group.as_ref().map(|name| format!("group: {}\n", plain(name))).unwrap_or_default();
    format!(
        "{group}spawns: {spawns}\npeak live: {peak_live}\npeak first reached at: {peak_at}\nlive at the end: {live_at_end}\nframes: {frames}"
    )
}
