//! The names of a chart's lines: at their ends where they fit, or else in rows below.

use super::scene::{Align, MARGIN, Pen, Point, Scene};
use super::{Series, Style};

/// From the edge of the plot to a name's marker, and on to the name.
const TO_MARKER: f64 = 22.0;
const TO_NAME: f64 = 32.0;
const STEP: f64 = 16.0;

/// The width that names take beside a plot of this height, if they fit there.
pub fn room_beside(scene: &Scene, all: &[Series], height: f64) -> Option<f64> {
    let widths = all
        .iter()
        .map(|series| scene.lettering.width(&series.name, Pen::BODY));
    let room = TO_NAME + widths.fold(0.0, f64::max);
    (room <= scene.room() * 0.3 && all.len() as f64 * STEP <= height).then_some(room)
}

/// Names each line as near its end as the others allow, so that a hidden line is still found.
pub fn beside(scene: &mut Scene, mut ends: Vec<(&Series, Point)>, edge: f64, span: (f64, f64)) {
    ends.sort_by(|(_, a), (_, b)| a.1.total_cmp(&b.1));
    let wanted: Vec<f64> = ends.iter().map(|(_, (_, y))| *y).collect();
    for ((series, end), y) in ends.into_iter().zip(spread_out(&wanted, span)) {
        // Grey and set apart, since no line may seem to go on past its last size.
        if edge - end.0 < 2.0 * TO_NAME {
            let along = |part: f64| {
                (
                    end.0 + (edge + TO_MARKER - end.0) * part,
                    end.1 + (y - end.1) * part,
                )
            };
            scene.line([along(0.25), along(0.75)], Style::NEUTRAL.colour, 0.75);
        }
        scene.marker((edge + TO_MARKER, y), series.style);
        scene.text((edge + TO_NAME, y), &series.name, Pen::BODY, Align::Left);
    }
}

/// Places at least [`STEP`] apart, near the rising `wanted` ones: halfway between pushing each
/// down from the top and pushing each up from the bottom.
fn spread_out(wanted: &[f64], (top, bottom): (f64, f64)) -> Vec<f64> {
    let last = wanted.len().saturating_sub(1) as f64;
    let closed_up = wanted
        .iter()
        .enumerate()
        .map(|(index, y)| y - index as f64 * STEP);
    let place = |index: usize| {
        let down = closed_up.clone().take(index + 1).fold(f64::MIN, f64::max);
        let up = closed_up.clone().skip(index).fold(f64::MAX, f64::min);
        ((down + up) / 2.0).clamp(top, bottom - (last + 0.5) * STEP) + index as f64 * STEP
    };
    (0..wanted.len()).map(place).collect()
}

pub fn below(scene: &mut Scene, all: &[Series]) {
    const SAMPLE: f64 = 30.0;
    let step = Pen::BODY.line_height() + 2.0;
    let (mut x, mut y) = (MARGIN, scene.bottom + 15.0);
    for series in all {
        let width = SAMPLE + scene.lettering.width(&series.name, Pen::BODY);
        if x > MARGIN && x + width > scene.width - MARGIN {
            (x, y) = (MARGIN, y + step);
        }
        scene.stroke(&[(x, y), (x + SAMPLE - 6.0, y)], series.style, 1.75);
        scene.marker((x + SAMPLE / 2.0 - 3.0, y), series.style);
        let lines = scene
            .lettering
            .wrap(&series.name, Pen::BODY, scene.room() - SAMPLE);
        for (index, line) in lines.iter().enumerate() {
            y += if index == 0 { 0.0 } else { step };
            scene.text((x + SAMPLE, y), line, Pen::BODY, Align::Left);
        }
        x += width + 16.0;
    }
    scene.bottom = y + step / 2.0;
}
