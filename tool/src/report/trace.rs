//! The part of a report that is about a user's trace.

use serde::Serialize;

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
    pub fn of(results: &Results) -> Option<Self> {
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
        let headings = (facts.group.iter().map(|_| "Group"))
            .chain(["Capacity", "Shots dropped", "Share dropped"])
            .chain(per_slot.map(|_| "Memory held (kB)"));
        let part = facts.group.iter().map(|group| format!(", where {},", code(group)));
        let subject: String = [code(&facts.file)].into_iter().chain(part).collect();
        let others = match facts.others.len() + 1 {
            1 => String::new(),
            groups => format!(
                " Of the {groups} groups, none has a higher peak, and only this one was replayed. The table gives each its own capacity."
            ),
        };
        let peak = number(facts.peak_live as f64);
        Some(Self {
            finding: format!(
                "{subject} has {} spawns over {} frames. At most {peak} objects are live at once, first at \
                 frame {}, so a capacity of {peak} never drops a shot. Play that is busier than this trace needs more.{others}",
                number(facts.spawns as f64), number(facts.frames.0 as f64), facts.peak_at
            ),
            headings: headings.map(String::from).collect(),
            rows: [facts]
                .into_iter()
                .chain(&facts.others)
                .flat_map(|group| group.shortfalls.iter().map(move |it| row(group, it)))
                .collect(),
            note: per_slot.map(|bytes| {
                format!("Memory is that of {}: {} bytes a slot, of which 24 are the object. Put in your own object's size.", code(TYPICAL_POOL), number(bytes))
            }),
        })
    }
}

pub fn live_objects(facts: &TraceFacts) -> Option<Plot> {
    let point = |(index, &live): (usize, &u64)| {
        (index as f64 * facts.step.0 as f64, Estimate::exact(live as f64))
    };
    let points = facts.most_live.iter().enumerate().map(point).collect();
    let series = Series {
        name: format!("Live objects, from frame {} of the trace", facts.first_frame),
        style: Style::nth(3),
        points,
    };
    let level = (
        facts.peak_live as f64,
        format!("{}: the capacity that never drops a shot", number(facts.peak_live as f64)),
    );
    Lines::over_time(
        vec![series],
        Axis { label: "Live objects".into(), write: format::short },
        level,
        false,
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
