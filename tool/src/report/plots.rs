//! Turns results into the lines, ratios and bars of a chart.

use super::chart::{Axis, Lines, Plot, Row, RowGroup, Rows, Series, Style};
use super::words::Language;
use crate::analysis::findings::Value;
use crate::analysis::{Comparison, Estimate, FrameProfile, Metric, Sweep, TIME, Unit, Verdict};
use crate::results::{Case, FamilyInfo, Nanos};
use crate::text::{capitalised, format};

/// A figure with the interval that belongs in a chart. Less work than the rivals' has no time.
fn drawn(metric: &Metric, rivals: &Comparison, case: &Case) -> Option<Estimate> {
    match metric == TIME {
        true => rivals.time_among_rivals(case).filter(|_| case.dropped_share() == 0.0),
        false => rivals.figure(metric, case),
    }
}

pub fn style(family: &FamilyInfo, variant: &str) -> Style {
    Style::nth(family.variants.iter().position(|known| known.name == variant).unwrap_or(0))
}

pub fn summary(sweeps: &[Sweep], words: Language) -> Option<Plot> {
    let groups = Sweep::by_family(sweeps).map(|family| {
        let sweep = &family[0];
        let size = words.size(sweep.largest().size, sweep);
        let heading = format!("{} at {size}, against {}", sweep.name(), sweep.workload.reference());
        ratio_rows(sweep.family, sweep.largest(), heading)
    });
    Rows::ratios(groups.collect(), "Time as a multiple of the reference's".into())
}

pub fn against_size(sweep: &Sweep, metric: &Metric) -> Option<Plot> {
    let series = sweep.variants().into_iter().map(|variant| {
        let points = sweep.comparisons.iter().filter_map(|rivals| {
            let case = rivals.case(variant).filter(|case| case.dropped_share() == 0.0)?;
            Some((rivals.size.place()?, drawn(metric, rivals, case)?))
        });
        Series {
            name: if variant.is_empty() { sweep.name() } else { variant.into() },
            style: style(sweep.family, variant),
            points: points.collect(),
        }
    });
    let x = Axis {
        label: if sweep.workload.has_no_rivals {
            "Input".into()
        } else {
            format!("Size: {}", sweep.workload.size_unit)
        },
        write: format::exact,
    };
    let mut baselines: Vec<String> = sweep
        .comparisons
        .iter()
        .filter_map(|rivals| Some(rivals.baseline()?.id.variant.clone()))
        .collect();
    baselines.dedup();
    let write: fn(f64) -> String = match metric.unit {
        Unit::Nanos => format::time,
        Unit::Bytes => |bytes| Unit::Bytes.write(bytes),
        Unit::Count => format::short,
    };
    let y = Axis { label: capitalised(&metric.label_per(sweep.workload.step())), write };
    Lines::against_size(
        series.collect(),
        x,
        y,
        (!baselines.is_empty()).then(|| baselines.join(" or ")),
    )
}

pub fn frame_by_frame(sweep: &Sweep, words: Language) -> Option<Plot> {
    let series = |case: &&Case| {
        let FrameProfile { frames, median, p99, worst, step, .. } = FrameProfile::of(case)?;
        let [median, p99, worst] =
            [median, p99, worst].map(|nanos| words.write(&Value::Reading(nanos, step)));
        Some(Series {
            name: format!("{}: median {median}, p99 {p99}, worst {worst}", case.id.variant),
            style: style(sweep.family, &case.id.variant),
            points: frames
                .into_iter()
                .zip(0..)
                .map(|(nanos, frame)| (f64::from(frame), Estimate::exact(nanos.max(step))))
                .collect(),
        })
    };
    let y = Axis { label: "Time of the frame".into(), write: format::time };
    let budget =
        (Nanos::FRAME.0, format!("{}: the budget at 60 fps", format::time(Nanos::FRAME.0)));
    Lines::over_time(sweep.largest().cases.iter().filter_map(series).collect(), y, budget, true)
}

pub fn ratios(sweep: &Sweep, words: Language) -> Option<Plot> {
    let group =
        |rivals: &Comparison| ratio_rows(sweep.family, rivals, words.size(rivals.size, sweep));
    let label = format!("Time as a multiple of {}'s", sweep.largest().reference?);
    Rows::ratios(sweep.comparisons.iter().map(group).collect(), label)
}

pub fn ratio_rows(family: &FamilyInfo, rivals: &Comparison, heading: String) -> RowGroup {
    let row = |case: &&Case| {
        let verdict = rivals.verdict(case).filter(|verdict| *verdict != Verdict::Reference)?;
        let value = rivals.ratio(case)?;
        let note = format!("{} ({verdict})", format::times(value.value));
        Some(Row {
            label: case.id.variant.clone(),
            style: style(family, &case.id.variant),
            value,
            note,
        })
    };
    RowGroup { heading, rows: rivals.cases.iter().filter_map(row).collect(), baseline: None }
}

pub fn bars(
    family: &FamilyInfo,
    rivals: &Comparison,
    metric: &Metric,
    heading: String,
) -> RowGroup {
    // In one unit, so that the longer bar has the larger number.
    let values = rivals.cases.iter().filter_map(|case| Some(drawn(metric, rivals, case)?.value));
    let unit = metric.unit.steps().map(|units| units.for_all(values));
    let row = |case: &&Case| {
        let value = drawn(metric, rivals, case)?;
        let mut note = match unit {
            Some((unit, factor)) => format!("{}\u{a0}{unit}", format::number(value.value / factor)),
            None => format::number(value.value),
        };
        if case.dropped_share() > 0.0 {
            note += &format!(" (dropped {}%)", format::number(case.dropped_share() * 100.0));
        }
        Some(Row {
            label: case.id.variant.clone(),
            style: style(family, &case.id.variant),
            value,
            note,
        })
    };
    let baseline = rivals.baseline().map(|case| case.id.variant.clone());
    RowGroup { heading, rows: rivals.cases.iter().filter_map(row).collect(), baseline }
}
