//! A line per variant, with interval bands and a legend.

use patternbench_results::analysis::Estimate;

use super::scale::Scale;
use super::scene::{Align, GRID, INK, MARGIN, MUTED, PAPER, Pen, Point, Scene};
use super::{Plot, Style, intervals, legend};
use crate::Words;

const PLOT_HEIGHT: f64 = 280.0;
const LEAST_PLOT_HEIGHT: f64 = 100.0;

pub struct Lines {
    series: Vec<Series>,
    x: Axis,
    y: Axis,
    pub is_log: bool,
    /// The bottom axis is time, and not size.
    is_over_time: bool,
    /// The line that the intervals are measured from, if any.
    baseline: Option<String>,
    /// A level to draw across it, and its label.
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
        Self {
            series,
            x,
            y,
            is_log: true,
            is_over_time: false,
            baseline,
            level: None,
        }
        .plot()
    }

    /// Both axes linear, with a marker at each line's highest point.
    pub fn over_time(
        series: Vec<Series>,
        x: Axis,
        y: Axis,
        level: Option<(f64, String)>,
    ) -> Option<Plot> {
        Self {
            series,
            x,
            y,
            is_log: false,
            is_over_time: true,
            baseline: None,
            level,
        }
        .plot()
    }

    fn plot(mut self) -> Option<Plot> {
        self.series.retain(|series| !series.points.is_empty());
        (!self.series.is_empty()).then_some(Plot::Lines(self))
    }

    /// What the marks mean.
    pub(super) fn key(&self, words: Words) -> Vec<String> {
        let has_bands = self
            .series
            .iter()
            .flat_map(|series| &series.points)
            .any(|(_, it)| it.low < it.high);
        let bands = has_bands.then(|| intervals("bands", self.baseline.as_deref(), words));
        self.is_over_time
            .then(|| words.text("key-highest"))
            .into_iter()
            .chain(bands)
            .collect()
    }

    pub(super) fn draw(&self, scene: &mut Scene, stretch: f64) {
        let points = || self.series.iter().flat_map(|series| &series.points);
        scene.paragraph(&scene.axis_label(&self.y.label, self.is_log), Pen::AXIS);
        let top = scene.bottom + 10.0;
        let bottom = top + (PLOT_HEIGHT + stretch).max(LEAST_PLOT_HEIGHT);
        let values = points()
            .flat_map(|(_, value)| [value.low, value.high])
            .chain(self.level.iter().map(|level| level.0));
        // A level's label needs room above it.
        let ceiling = if self.level.is_some() {
            top + 12.0
        } else {
            top
        };
        let y = match self.is_log {
            true => Scale::log(values, bottom, ceiling),
            false => Scale::linear(values.fold(0.0, f64::max) * 1.03, bottom, ceiling),
        };
        let ticks: Vec<(f64, String)> = y
            .ticks(26.0)
            .into_iter()
            .map(|tick| (y.at(tick), (self.y.write)(tick)))
            .collect();
        let widths = ticks
            .iter()
            .map(|(_, label)| scene.lettering.width(label, Pen::AXIS));
        let beside =
            legend::room_beside(scene, &self.series, bottom - top).filter(|_| !self.is_over_time);
        let left = MARGIN + widths.fold(0.0, f64::max) + 8.0;
        let right = scene.width - MARGIN - beside.unwrap_or(6.0);
        for (height, label) in &ticks {
            scene.line([(left, *height), (right, *height)], GRID, 1.0);
            scene.text((left - 8.0, *height), label, Pen::AXIS, Align::Right);
        }

        let mut places: Vec<f64> = points().map(|(place, _)| *place).collect();
        places.sort_by(f64::total_cmp);
        places.dedup();
        let last = places[places.len() - 1];
        // Sizes that span less than a factor of ten, as percents do, are clearer evenly spaced.
        let is_x_log = self.is_log && !self.is_over_time && last >= 10.0 * places[0];
        let x = if is_x_log {
            Scale::log(places.iter().copied(), left, right)
        } else {
            Scale::linear(last, left, right - 18.0)
        };
        let marks = if self.is_over_time || !self.is_log {
            x.ticks(60.0)
        } else {
            places
        };
        // Over time, a line of the grid would look like a spike.
        let (from, to, colour) = if self.is_over_time {
            (bottom, bottom + 4.0, MUTED)
        } else {
            (top, bottom, GRID)
        };
        for &mark in &marks {
            scene.line([(x.at(mark), from), (x.at(mark), to)], colour, 1.0);
        }
        scene.line([(left, top), (left, bottom), (right, bottom)], MUTED, 1.0);
        if beside.is_some() {
            let end = |(size, value): &(f64, Estimate)| (x.at(*size), y.at(value.value));
            let ends = self
                .series
                .iter()
                .filter_map(|it| Some((it, end(it.points.last()?))));
            legend::beside(scene, ends.collect(), right, (top, bottom));
        }
        self.draw_series(scene, &x, &y);
        if let Some((value, label)) = &self.level {
            let (at, width) = (y.at(*value), scene.lettering.width(label, Pen::BODY));
            // Spikes may pass behind the label.
            scene.rectangle(
                (left + 2.0, at - 19.0),
                (left + 10.0 + width, at - 1.0),
                PAPER,
                0.75,
            );
            scene.line([(left, at), (right, at)], INK, 1.25);
            scene.text((left + 6.0, at - 10.0), label, Pen::BODY, Align::Left);
        }
        scene.bottom = bottom;
        scene.tick_labels(marks.iter().map(|&mark| (x.at(mark), (self.x.write)(mark))));
        scene.centred(
            (left + right) / 2.0,
            &scene.axis_label(&self.x.label, is_x_log),
            Pen::AXIS,
        );
        if beside.is_none() {
            legend::below(scene, &self.series);
        }
    }

    /// Bands first, so that no variant's band hides another's line.
    fn draw_series(&self, scene: &mut Scene, x: &Scale, y: &Scale) {
        let trace = |series: &Series, part: fn(&Estimate) -> f64| -> Vec<Point> {
            series
                .points
                .iter()
                .map(|(at, value)| (x.at(*at), y.at(part(value))))
                .collect()
        };
        for series in &self.series {
            let (low, high) = (
                trace(series, |value| value.low),
                trace(series, |value| value.high),
            );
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
        // Over time the first line is the tallest, and would hide the others.
        let mut order: Vec<&Series> = self.series.iter().collect();
        if !self.is_over_time {
            order.reverse();
        }
        for series in order {
            let mut points = trace(series, |value| value.value);
            scene.stroke(
                &points,
                series.style,
                if points.len() > 200 {
                    1.25
                } else if self.is_over_time {
                    2.5
                } else {
                    1.75
                },
            );
            if self.is_over_time {
                points = points
                    .into_iter()
                    .min_by(|a, b| a.1.total_cmp(&b.1))
                    .into_iter()
                    .collect();
            }
            points
                .into_iter()
                .for_each(|point| scene.marker(point, series.style));
        }
    }
}
