//! Charts of single frames: a script's bursts, and a collector's pauses.

use super::Words;
use super::chart::{Axis, Lines, Plot, Series};
use super::plots::style;
use crate::analysis::findings::{Value, finding};
use crate::analysis::{Comparison, Estimate, FrameProfile, Pauses, profiles_are_whole};
use crate::results::{Case, FamilyInfo, Nanos};
use crate::text::format;

const FRAMES_A_MINUTE: f64 = 3600.0;

fn plot(series: Vec<Series>, x: &str, shows_budget: bool, words: Words) -> Option<Plot> {
    let budget =
        (Nanos::FRAME.0, words.fill("frame-budget", [("time", &format::time(Nanos::FRAME.0))]));
    let (x, y) = (
        Axis { label: words.text(x), write: format::short },
        Axis {
            label: words.text("axis-frame-time"),
            write: |nanos| if nanos == 0.0 { "0".into() } else { format::time(nanos) },
        },
    );
    Lines::over_time(series, x, y, shows_budget.then_some(budget))
}

/// Scaled to the tallest spike. A budget far above that is left out.
pub fn bursts(family: &FamilyInfo, rivals: &Comparison, words: Words) -> Option<Plot> {
    let series = |case: &&Case| {
        let FrameProfile { frames, median, p99, worst, step, .. } = FrameProfile::of(case)?;
        let figures = finding!("legend-bursts", usual: Value::Reading(median, step), high: Value::Reading(p99, step), worst: Value::Reading(worst, step));
        let points = frames
            .into_iter()
            .zip(0..)
            .map(|(nanos, frame)| (f64::from(frame), Estimate::exact(nanos.max(step))));
        Some(Series {
            name: format!("{}: {}", words.label(&case.id.variant), words.say(&figures)),
            style: style(family, &case.id.variant),
            points: points.collect(),
        })
    };
    let series: Vec<Series> = rivals.cases.iter().filter_map(series).collect();
    let is_near =
        series.iter().flat_map(|it| &it.points).any(|(_, time)| time.value > Nanos::FRAME.0 / 3.0);
    plot(series, "axis-frame", is_near, words).filter(|_| profiles_are_whole(&rivals.cases))
}

/// Each pause as a spike on the ordinary frame, against the budget.
pub fn pauses(family: &FamilyInfo, rivals: &Comparison, words: Words) -> Option<Plot> {
    let series = |case: &&Case| {
        let pauses = Pauses::of(case)?;
        let point = |frame: f64, pause: f64| {
            (frame / FRAMES_A_MINUTE, Estimate::exact(pauses.ordinary + pause))
        };
        let mut each = pauses.each.clone();
        each.sort_by(|a, b| a.0.total_cmp(&b.0));
        let spikes = each.iter().flat_map(|&(frame, pause)| {
            [point(frame, 0.0), point(frame, pause.value), point(frame, 0.0)]
        });
        let points =
            [point(0.0, 0.0)].into_iter().chain(spikes).chain([point(pauses.frames.0 as f64, 0.0)]);
        let usual = Value::time(rivals.time(case)?.value);
        let figures = match pauses.median() {
            Some(pause) => {
                finding!("legend-pauses", usual: usual, count: Value::count(pauses.count.value), time: Value::time(pause.value))
            }
            None => finding!("legend-no-pause", usual: usual),
        };
        Some(Series {
            name: format!("{}: {}", words.label(&case.id.variant), words.say(&figures)),
            style: style(family, &case.id.variant),
            points: points.collect(),
        })
    };
    plot(rivals.cases.iter().filter_map(series).collect(), "axis-minutes", true, words)
}
