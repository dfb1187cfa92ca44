//! Names the lines of a plot: beside their ends where the names fit, or else in rows below.

use super::canvas::{Canvas, MARGIN};
use super::geometry::{Point, Rectangle, point};
use super::pen::{Align, Pen};
use super::{Series, Style};

/// For a legend beside the plot: how far its markers and its names are from the plot's edge.
const MARKER_OFFSET: f64 = 22.0;
const NAME_OFFSET: f64 = 32.0;
/// The least vertical distance between two names beside the plot.
const NAME_SPACING: f64 = 16.0;
/// The most of the canvas's width that a legend beside the plot may take.
const MOST_WIDTH_SHARE: f64 = 0.3;
/// For a legend below the plot: the width of the sample of a line that comes before its name.
const SAMPLE_WIDTH: f64 = 30.0;

/// The last point of a line.
pub struct LineEnd<'a> {
    pub series: &'a Series,
    pub point: Point,
}

/// The width that the names take beside a plot of this height, or `None` if they do not fit there.
pub fn width_beside(canvas: &Canvas, series: &[Series], plot_height: f64) -> Option<f64> {
    let width = NAME_OFFSET + canvas.widest(series.iter().map(|line| &line.name), Pen::BODY);
    let height = series.len() as f64 * NAME_SPACING;
    let fits = width <= canvas.inner_width() * MOST_WIDTH_SHARE && height <= plot_height;
    fits.then_some(width)
}

/// Names each line as near its end as the others allow, so that a hidden line is still found.
pub fn draw_beside(canvas: &mut Canvas, mut ends: Vec<LineEnd>, plot: Rectangle) {
    ends.sort_by(|a, b| a.point.y.total_cmp(&b.point.y));
    let wanted_ys: Vec<f64> = ends.iter().map(|end| end.point.y).collect();
    let name_ys = spread_out(&wanted_ys, plot.top, plot.bottom);
    for (end, y) in ends.iter().zip(name_ys) {
        let marker = point(plot.right + MARKER_OFFSET, y);
        let ends_near_the_edge = plot.right - end.point.x < 2.0 * NAME_OFFSET;
        if ends_near_the_edge {
            draw_leader(canvas, end.point, marker);
        }
        canvas.marker(marker, end.series.style);
        canvas.text(
            point(plot.right + NAME_OFFSET, y),
            &end.series.name,
            Pen::BODY,
            Align::Left,
        );
    }
}

/// Leads the eye from a line's end to its name. The stroke is grey and touches neither, since no
/// line may seem to go on past its last size.
fn draw_leader(canvas: &mut Canvas, from: Point, to: Point) {
    let along = |share: f64| {
        point(
            from.x + (to.x - from.x) * share,
            from.y + (to.y - from.y) * share,
        )
    };
    canvas.line([along(0.25), along(0.75)], Style::NEUTRAL.colour, 0.75);
}

/// Positions that are at least [`NAME_SPACING`] apart and near the `wanted` ones, which must rise.
///
/// Each lies halfway between where the names above would push it down to, and where the names
/// below would push it up to.
fn spread_out(wanted: &[f64], top: f64, bottom: f64) -> Vec<f64> {
    let last_index = wanted.len().saturating_sub(1) as f64;
    let lowest_start = bottom - (last_index + 0.5) * NAME_SPACING;
    // For each name, where a tight column of all the names must start to put it where it is wanted.
    let starts: Vec<f64> = wanted
        .iter()
        .enumerate()
        .map(|(index, y)| y - index as f64 * NAME_SPACING)
        .collect();

    let mut positions = Vec::new();
    for index in 0..starts.len() {
        let pushed_down = starts[..=index].iter().copied().fold(f64::MIN, f64::max);
        let pushed_up = starts[index..].iter().copied().fold(f64::MAX, f64::min);
        let start = ((pushed_down + pushed_up) / 2.0).clamp(top, lowest_start);
        positions.push(start + index as f64 * NAME_SPACING);
    }
    positions
}

/// Lists the lines below everything on `canvas`, as many to a row as fit.
pub fn draw_below(canvas: &mut Canvas, series: &[Series]) {
    let row_height = Pen::BODY.line_height() + 2.0;
    let name_room = canvas.inner_width() - SAMPLE_WIDTH;
    let mut x = MARGIN;
    let mut y = canvas.bottom + 15.0;
    for Series { name, style, .. } in series {
        let entry_width = SAMPLE_WIDTH + canvas.lettering.width(name, Pen::BODY);
        if x > MARGIN && x + entry_width > canvas.width - MARGIN {
            x = MARGIN;
            y += row_height;
        }
        canvas.styled_line(
            &[point(x, y), point(x + SAMPLE_WIDTH - 6.0, y)],
            *style,
            1.75,
        );
        canvas.marker(point(x + SAMPLE_WIDTH / 2.0 - 3.0, y), *style);
        for (index, text) in canvas
            .lettering
            .wrap(name, Pen::BODY, name_room)
            .iter()
            .enumerate()
        {
            if index > 0 {
                y += row_height;
            }
            canvas.text(point(x + SAMPLE_WIDTH, y), text, Pen::BODY, Align::Left);
        }
        x += entry_width + 16.0;
    }
    canvas.bottom = y + row_height / 2.0;
}
