//! A line per variant, with interval bands and a legend.

use super::scale::Scale;
use super::scene::{Align, GRID, MARGIN, MUTED, Pen, Point, Scene};
use super::{Plot, Style};
use crate::analysis::Estimate;

const PLOT_HEIGHT: f64 = 280.0;
const LEAST_PLOT_HEIGHT: f64 = 100.0;

pub struct Lines {
    series: Vec<Series>,
    x: Axis,
    y: Axis,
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
    pub fn against_size(mut series: Vec<Series>, x: Axis, y: Axis) -> Option<Plot> {
        series.retain(|series| !series.points.is_empty());
        (!series.is_empty()).then_some(Plot::Lines(Self { series, x, y }))
    }

    pub(super) fn draw(&self, scene: &mut Scene, stretch: f64) {
        let points = || self.series.iter().flat_map(|series| &series.points);
        scene.paragraph(&format!("{} (log scale)", self.y.label), Pen::AXIS);
        let top = scene.bottom + 10.0;
        let bottom = top + (PLOT_HEIGHT + stretch).max(LEAST_PLOT_HEIGHT);
        let y = Scale::log(points().flat_map(|(_, value)| [value.low, value.high]), bottom, top);
        let ticks: Vec<(f64, String)> =
            y.ticks(26.0).into_iter().map(|tick| (y.at(tick), (self.y.write)(tick))).collect();
        let widths = ticks.iter().map(|(_, label)| scene.lettering.width(label, Pen::AXIS));
        let (left, right) = (MARGIN + widths.fold(0.0, f64::max) + 8.0, scene.width - MARGIN - 6.0);
        for (height, label) in &ticks {
            scene.line([(left, *height), (right, *height)], GRID, 1.0);
            scene.text((left - 8.0, *height), label, Pen::AXIS, Align::Right);
        }

        let x = Scale::log(points().map(|(size, _)| *size), left, right);
        let mut sizes: Vec<f64> = points().map(|(size, _)| *size).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.dedup();
        for &size in &sizes {
            scene.line([(x.at(size), top), (x.at(size), bottom)], GRID, 1.0);
        }
        scene.line([(left, top), (left, bottom), (right, bottom)], MUTED, 1.0);
        self.draw_series(scene, &x, &y);
        scene.bottom = bottom;
        scene.tick_labels(sizes.iter().map(|&size| (x.at(size), (self.x.write)(size))));
        scene.centred((left + right) / 2.0, &format!("{} (log scale)", self.x.label), Pen::AXIS);
        self.draw_legend(scene);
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
            let points = trace(series, |value| value.value);
            scene.line(points.clone(), series.style.colour, 1.75);
            points.into_iter().for_each(|point| scene.marker(point, series.style));
        }
    }

    fn draw_legend(&self, scene: &mut Scene) {
        const SAMPLE: f64 = 30.0;
        let step = Pen::BODY.line_height() + 2.0;
        let (mut x, mut y) = (MARGIN, scene.bottom + 15.0);
        for series in &self.series {
            let width = SAMPLE + scene.lettering.width(&series.name, Pen::BODY);
            if x > MARGIN && x + width > scene.width - MARGIN {
                (x, y) = (MARGIN, y + step);
            }
            scene.line([(x, y), (x + SAMPLE - 6.0, y)], series.style.colour, 1.75);
            scene.marker((x + SAMPLE / 2.0 - 3.0, y), series.style);
            let lines = scene.lettering.wrap(&series.name, Pen::BODY, scene.room() - SAMPLE);
            for (index, line) in lines.iter().enumerate() {
                y += if index == 0 { 0.0 } else { step };
                scene.text((x + SAMPLE, y), line, Pen::BODY, Align::Left);
            }
            x += width + 16.0;
        }
        scene.bottom = y + step / 2.0;
    }
}
