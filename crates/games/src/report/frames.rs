//! Charts of the time of single frames: a script's bursts, and a garbage collector's pauses.

use anyhow::{Result, bail, ensure};
use patternbench_report::chart::{Axis, DataPoint, Level, Lines, Plot, Series};
use patternbench_report::chosen::ChosenWorkload;
use patternbench_report::single_chart::CustomKind;
use patternbench_report::{Palette, Words};
use patternbench_results::Case;
use patternbench_results::analysis::{
    Comparison, IterationProfile, Metric, Pauses, Sweep, TIME, any_case_has_pauses,
};
use patternbench_text::format;

use crate::findings::{Finding, Value, finding};
use crate::frame_budget::FRAME_NANOS;
use crate::sentences::Sentences;

const FRAMES_A_MINUTE: f64 = 3600.0;

/// A line for each variant, with the time of each frame.
pub fn frame_times(sweep: &Sweep, rivals: &Comparison, words: Words) -> Option<Plot> {
    // The profiled frames usually miss a collector's pauses, and would understate the worst frame.
    if any_case_has_pauses(&rivals.cases) {
        return None;
    }
    let series: Vec<Series> = rivals
        .cases
        .iter()
        .filter_map(|case| frame_series(sweep, case, words))
        .collect();
    // A line for the frame's budget would flatten spikes that are far below it.
    let mut points = series.iter().flat_map(|series| &series.points);
    let is_near_the_budget = points.any(|point| point.y.value > FRAME_NANOS / 3.0);
    plot(series, "axis-frame", is_near_the_budget, words)
}

fn frame_series(sweep: &Sweep, case: &Case, words: Words) -> Option<Series> {
    // A case that dropped some of its work has no profile.
    let profile = IterationProfile::of(case)?;
    let legend = finding!(
        "legend-bursts",
        usual: Value::Reading(profile.median, profile.step),
        high: Value::Reading(profile.p99, profile.step),
        worst: Value::Reading(profile.worst, profile.step),
    );
    let mut points = Vec::new();
    for (frame, nanos) in profile.iterations.iter().enumerate() {
        points.push(DataPoint::exact(frame as f64, nanos.max(profile.step)));
    }
    Some(series(sweep, case, &legend, points, words))
}

/// Frame time against minutes of play. Each pause is a spike above the ordinary frame's time, and a
/// level line marks the time that a frame may take.
pub fn pauses(sweep: &Sweep, rivals: &Comparison, words: Words) -> Option<Plot> {
    let series = rivals
        .cases
        .iter()
        .filter_map(|case| pause_series(sweep, rivals, case, words));
    plot(series.collect(), "axis-minutes", true, words)
}

fn pause_series(sweep: &Sweep, rivals: &Comparison, case: &Case, words: Words) -> Option<Series> {
    // A case that did less work than its rivals would look better than it is.
    if case.dropped_share() > 0.0 {
        return None;
    }
    let pauses = Pauses::of(case)?;
    let point =
        |frame: f64, pause: f64| DataPoint::exact(frame / FRAMES_A_MINUTE, pauses.ordinary + pause);
    let mut in_order = pauses.each.clone();
    in_order.sort_by(|a, b| a.iteration.total_cmp(&b.iteration));
    let mut points = vec![point(0.0, 0.0)];
    for pause in in_order {
        let frame = pause.iteration;
        points.extend([
            point(frame, 0.0),
            point(frame, pause.nanos.value),
            point(frame, 0.0),
        ]);
    }
    points.push(point(pauses.iterations.0 as f64, 0.0));

    let average = Value::time(rivals.time(case)?.value);
    let legend = match pauses.median() {
        Some(pause) => finding!(
            "legend-pauses",
            average: average,
            count: Value::count(pauses.count.value),
            time: Value::time(pause.value),
        ),
        None => finding!("legend-no-pause", average: average),
    };
    Some(series(sweep, case, &legend, points, words))
}

/// One variant's line. Its legend has the variant's name, and then `figures`.
fn series(
    sweep: &Sweep,
    case: &Case,
    figures: &Finding,
    points: Vec<DataPoint>,
    words: Words,
) -> Series {
    Series {
        name: format!(
            "{}: {}",
            words.label(&case.id.variant),
            words.sentence(figures)
        ),
        style: Palette::of(sweep).style(&case.id.variant),
        points,
    }
}

/// `x_label` is the id of a message.
fn plot(series: Vec<Series>, x_label: &str, shows_budget: bool, words: Words) -> Option<Plot> {
    let x = Axis {
        label: words.text(x_label),
        write: format::short,
    };
    let y = Axis {
        label: words.text("axis-frame-time"),
        write: |nanos| {
            if nanos == 0.0 {
                "0".into()
            } else {
                format::time(nanos)
            }
        },
    };
    let budget = Level {
        value: FRAME_NANOS,
        label: words.fill("frame-budget", [("time", &format::time(FRAME_NANOS))]),
    };
    Lines::over_time(series, x, y, shows_budget.then_some(budget))
}

/// `chart --kind frames`: the bursts of a workload, or the pauses of a scene in C#.
pub struct FramesChart;

impl CustomKind for FramesChart {
    fn title(&self, sweep: &Sweep, words: Words) -> String {
        let message = if records_pauses(sweep) {
            "title-pauses"
        } else {
            "title-frames"
        };
        words.fill(
            message,
            [("size", &words.size(sweep.largest().size, sweep))],
        )
    }

    fn plot(
        &self,
        workload: &ChosenWorkload,
        metric: &Metric,
        words: Words,
    ) -> Result<Option<Plot>> {
        let [source] = &workload.sources[..] else {
            bail!("--kind frames takes one run and one runtime, as in 'pool/scene@mono'")
        };
        let sweep = &source.sweep;
        let has_pauses = records_pauses(sweep);
        let has_bursts = sweep.workload.game.profiled_frames.is_some();
        ensure!(
            metric == TIME && (has_pauses || has_bursts),
            "--kind frames takes the time of a workload with bursts, such as pool/burst, or of pool/scene in C#"
        );
        let draw = if has_pauses { pauses } else { frame_times };
        Ok(draw(sweep, sweep.largest(), words))
    }
}

fn records_pauses(sweep: &Sweep) -> bool {
    sweep.workload.game.scene.is_some() && !sweep.runtime.is_rust()
}
