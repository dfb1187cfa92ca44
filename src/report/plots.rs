//! Turns results into the lines, ratios and bars of a chart.

use super::chart::{Axis, Lines, Plot, Row, RowGroup, Rows, Series, Style};
use super::format::{MEMORY, TIME, Units};
use super::{findings, format};
use crate::analysis::{Comparison, Estimate, FrameProfile, Sweep, Verdict};
use crate::results::{Case, FamilyInfo, Nanos};

/// Something that can be charted for any case.
#[derive(Clone, Copy)]
pub struct Measure {
    pub name: &'static str,
    pub of: fn(&Comparison, &Case) -> Option<Estimate>,
    /// How an axis writes it.
    write: fn(f64) -> String,
    /// `None` for a plain count.
    units: Option<Units>,
}

impl Measure {
    pub const TIME: Self = Self {
        name: "Time per frame",
        of: |rivals, case| rivals.time_among_rivals(case).filter(|_| case.dropped_share() == 0.0),
        write: format::time,
        units: Some(TIME),
    };
    pub const ALLOCATIONS: Self = Self {
        name: "Allocations per frame",
        of: |_, case| case.allocations_per_frame().map(Estimate::exact),
        write: format::number,
        units: None,
    };
    pub const BYTES: Self = Self {
        name: "Bytes allocated per frame",
        of: |_, case| case.bytes_per_frame().map(Estimate::exact),
        write: format::bytes,
        units: Some(MEMORY),
    };
    pub const PEAK: Self = Self {
        name: "Peak memory",
        of: |_, case| case.peak_bytes().map(Estimate::exact),
        write: format::bytes,
        units: Some(MEMORY),
    };
    pub const INSTRUCTIONS: Self = Self {
        name: "Instructions per frame",
        of: |_, case| case.instructions_per_frame().map(Estimate::exact),
        write: format::short,
        units: None,
    };
}

pub fn style(family: &FamilyInfo, variant: &str) -> Style {
    Style::nth(family.variants.iter().position(|known| known.name == variant).unwrap_or(0))
}

pub fn summary(sweeps: &[Sweep]) -> Option<Plot> {
    let groups = sweeps.chunk_by(|a, b| a.family.name == b.family.name).map(|family| {
        let sweep = &family[0];
        let size = findings::size(sweep.largest().size, sweep.workload);
        let heading = format!("{} at {size}, against {}", sweep.name(), sweep.workload.reference());
        ratio_rows(sweep.family, sweep.largest(), heading)
    });
    Rows::ratios(groups.collect(), "Time as a multiple of the reference's".into())
}

pub fn against_size(sweep: &Sweep, measure: Measure) -> Option<Plot> {
    let series = sweep.variants().into_iter().map(|variant| {
        let points = sweep.comparisons.iter().filter_map(|rivals| {
            let case = rivals.case(variant).filter(|case| case.dropped_share() == 0.0)?;
            Some((rivals.size.0 as f64, (measure.of)(rivals, case)?))
        });
        Series {
            name: variant.into(),
            style: style(sweep.family, variant),
            points: points.collect(),
        }
    });
    let x = Axis { label: format!("Size: {}", sweep.workload.size_unit), write: format::exact };
    let mut baselines: Vec<String> = sweep
        .comparisons
        .iter()
        .filter_map(|rivals| Some(rivals.baseline()?.id.variant.clone()))
        .collect();
    baselines.dedup();
    let y = Axis { label: measure.name.into(), write: measure.write };
    Lines::against_size(
        series.collect(),
        x,
        y,
        (!baselines.is_empty()).then(|| baselines.join(" or ")),
    )
}

pub fn frame_by_frame(sweep: &Sweep) -> Option<Plot> {
    let series = |case: &&Case| {
        let FrameProfile { frames, median, p99, worst, step, .. } = FrameProfile::of(case)?;
        let [median, p99, worst] = [median, p99, worst].map(|nanos| format::reading(nanos, step));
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

pub fn ratios(sweep: &Sweep) -> Option<Plot> {
    let group =
        |rivals| ratio_rows(sweep.family, rivals, findings::size(rivals.size, sweep.workload));
    let label = format!("Time as a multiple of {}'s", sweep.largest().reference);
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
    measure: Measure,
    heading: String,
) -> RowGroup {
    // In one unit, so that the longer bar has the larger number.
    let values = rivals.cases.iter().filter_map(|case| Some((measure.of)(rivals, case)?.value));
    let unit = measure.units.map(|units| units.for_all(values));
    let row = |case: &&Case| {
        let value = (measure.of)(rivals, case)?;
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
