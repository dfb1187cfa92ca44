//! A line per variant, with interval bands and a legend.

use super::scale::Scale;
use super::scene::{Align, GRID, INK, MARGIN, MUTED, Pen, Point, Scene};
use super::{Plot, Style, intervals, legend};
use crate::analysis::Estimate;
use crate::text::format;

const PLOT_HEIGHT: f64 = 280.0;
const LEAST_PLOT_HEIGHT: f64 = 100.0;

pub struct Lines {
    series: Vec<Series>,
    x: Axis,
    y: Axis,
    is_log: bool,
    /// The line that the intervals are measured from, if any.
    baseline: Option<String>,
    /// Set in a chart over time: a level to draw across it, and its label.
    level: Option<(f64, String)>,
}

pub struct Series {
    pub name: String,
    pub style: Style,
    pub points: Vec<(f64, Estimate)>,
}

pub struct Axis {
    pub label: String,
    pub write: fn(f64) -> String,
}

impl Lines {
    /// Both axes logarithmic, with a marker at each size. `None` if there is nothing to draw.
    pub fn against_size(
        series: Vec<Series>,
        x: Axis,
        y: Axis,
        baseline: Option<String>,
    ) -> Option<Plot> {
        Self { series, x, y, is_log: true, baseline, level: None }.plot()
    }

    /// Frame numbers along the bottom, with a marker at each line's highest point.
    pub fn over_time(
        series: Vec<Series>,
        y: Axis,
        level: (f64, String),
        is_log: bool,
    ) -> Option<Plot> {
        let x = Axis { label: "Frame".into(), write: format::short };
        Self { series, x, y, is_log, baseline: None, level: Some(level) }.plot()
    }

    fn plot(mut self) -> Option<Plot> {
        self.series.retain(|series| !series.points.is_empty());
        (!self.series.is_empty()).then_some(Plot::Lines(self))
    }

    /// What the marks mean.
    pub(super) fn key(&self) -> String {
        let mut points = self.series.iter().flat_map(|series| &series.points);
        match self.level {
            Some(_) => "A marker shows the highest frame. ".into(),
            None if points.any(|(_, value)| value.low < value.high) => {
                intervals("Bands", self.baseline.as_deref())
            }
            None => String::new(),
        }
    }

    pub(super) fn draw(&self, scene: &mut Scene, stretch: f64) {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let labelled = |axis: &Axis, is_log| {
            format!("{}{}", axis.label, if is_log { " (log scale)" } else { "" })
        };
        scene.paragraph(&labelled(&self.y, self.is_log), Pen::AXIS);
        let top = scene.bottom + 10.0;
        let bottom = top + (PLOT_HEIGHT + stretch).max(LEAST_PLOT_HEIGHT);
        let values = points()
            .flat_map(|(_, value)| [value.low, value.high])
            .chain(self.level.iter().map(|level| level.0));
        // A level's label needs room above it.
        let ceiling = if self.level.is_some() { top + 12.0 } else { top };
        let y = match self.is_log {
            true => Scale::log(values, bottom, ceiling),
            false => Scale::linear(values.fold(0.0, f64::max) * 1.03, bottom, ceiling),
        };
        let ticks: Vec<(f64, String)> =
            y.ticks(26.0).into_iter().map(|tick| (y.at(tick), (self.y.write)(tick))).collect();
        let widths = ticks.iter().map(|(_, label)| scene.lettering.width(label, Pen::AXIS));
        let beside =
            legend::room_beside(scene, &self.series, bottom - top).filter(|_| self.level.is_none());
        let left = MARGIN + widths.fold(0.0, f64::max) + 8.0;
        let right = scene.width - MARGIN - beside.unwrap_or(6.0);
        for (height, label) in &ticks {
            scene.line([(left, *height), (right, *height)], GRID, 1.0);
            scene.text((left - 8.0, *height), label, Pen::AXIS, Align::Right);
        }

        let mut places: Vec<f64> = points().map(|(place, _)| *place).collect();
        places.sort_by(f64::total_cmp);
        places.dedup();
        let x = match self.level {
            None => Scale::log(places.iter().copied(), left, right),
            Some(_) => Scale::linear(places[places.len() - 1], left, right - 12.0),
        };
        let marks = if self.level.is_some() { x.ticks(60.0) } else { places };
        for &mark in &marks {
            scene.line([(x.at(mark), top), (x.at(mark), bottom)], GRID, 1.0);
        }
        scene.line([(left, top), (left, bottom), (right, bottom)], MUTED, 1.0);
        if let Some((value, label)) = &self.level {
            scene.line([(left, y.at(*value)), (right, y.at(*value))], INK, 1.25);
            scene.text((left + 6.0, y.at(*value) - 10.0), label, Pen::BODY, Align::Left);
        }
        if beside.is_some() {
            let end = |(size, value): &(f64, Estimate)| (x.at(*size), y.at(value.value));
            let ends = self.series.iter().filter_map(|it| Some((it, end(it.points.last()?))));
            legend::beside(scene, ends.collect(), right, (top, bottom));
        }
        self.draw_series(scene, &x, &y);
        scene.bottom = bottom;
        scene.tick_labels(marks.iter().map(|&mark| (x.at(mark), (self.x.write)(mark))));
        scene.centred((left + right) / 2.0, &labelled(&self.x, self.level.is_none()), Pen::AXIS);
        if beside.is_none() {
            legend::below(scene, &self.series);
        }
    }

    /// Bands first, so that no variant's band hides another's line.
    fn draw_series(&self, scene: &mut Scene, x: &Scale, y: &Scale) {
        let trace = |series: &Series, part: fn(&Estimate) -> f64| -> Vec<Point> {
            series.points.iter().map(|(at, value)| (x.at(*at), y.at(part(value)))).collect()
        };
        for series in &self.series {
            let (low, high) = (trace(series, |value| value.low), trace(series, |value| value.high));
            if low.len() == 1 {
                scene.line([low[0], high[0]], series.style.colour, 1.5);
            } else if low != high {
                scene.area(
                    low.into_iter().chain(high.into_iter().rev()).collect(),
                    series.style.colour,
                    0.16,
                );
            }
        }
        for series in self.series.iter().rev() {
            let mut points = trace(series, |value| value.value);
            scene.line(
                points.clone(),
                series.style.colour,
                if self.level.is_some() { 1.25 } else { 1.75 },
            );
            if self.level.is_some() {
                points =
                    points.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).into_iter().collect();
            }
            points.into_iter().for_each(|point| scene.marker(point, series.style));
        }
    }
}
