//! A row per variant, with its value written beside it: ratios with intervals, or bars from zero.

use super::scale::Scale;
use super::scene::{Align, GRID, INK, MARGIN, MUTED, Pen, Scene};
use super::{Plot, Style};
use crate::analysis::{Estimate, SMALLEST_EFFECT};
use crate::report::format;

const ROW_PADDING: f64 = 2.5;
const GAP: f64 = 12.0;

pub struct Rows {
    groups: Vec<RowGroup>,
    kind: Kind,
}

enum Kind {
    Ratios { label: String },
    Bars { one_scale: bool },
}

pub struct RowGroup {
    pub heading: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: String,
    pub style: Style,
    pub value: Estimate,
    /// The value in words.
    pub note: String,
}

impl Rows {
    /// Ratios on one logarithmic axis around 1. `None` if there is nothing to draw.
    pub fn ratios(groups: Vec<RowGroup>, label: String) -> Option<Plot> {
        Self::plot(groups, Kind::Ratios { label })
    }

    /// Bars from zero. Without `one_scale`, each group is scaled to its own longest bar.
    pub fn bars(groups: Vec<RowGroup>, one_scale: bool) -> Option<Plot> {
        Self::plot(groups, Kind::Bars { one_scale })
    }

    fn plot(mut groups: Vec<RowGroup>, kind: Kind) -> Option<Plot> {
        groups.retain(|group| !group.rows.is_empty());
        (!groups.is_empty()).then_some(Plot::Rows(Self { groups, kind }))
    }

    pub(super) fn draw(&self, scene: &mut Scene, stretch: f64) {
        let rows = || self.groups.iter().flat_map(|group| &group.rows);
        let widest = |text: fn(&Row) -> &str| {
            rows().map(|row| scene.lettering.width(text(row), Pen::BODY)).fold(0.0, f64::max)
        };
        let label_room = widest(|row| &row.label).min(scene.room() * 0.35);
        let left = MARGIN + 8.0 + label_room + GAP;
        let right = scene.width - MARGIN - widest(|row| &row.note) - GAP;
        let padding = (ROW_PADDING + stretch / rows().count() as f64).max(0.0);
        let margin = [1.0 / SMALLEST_EFFECT, SMALLEST_EFFECT];
        let bounds = rows().flat_map(|row| [row.value.low, row.value.high]).chain(margin);
        let log = Scale::log(bounds, left, right);
        let longest = |rows: &[Row]| rows.iter().map(|row| row.value.high).fold(0.0, f64::max);
        let longest_of_all =
            self.groups.iter().map(|group| longest(&group.rows)).fold(0.0, f64::max);

        for group in &self.groups {
            scene.bottom += 5.0;
            scene.paragraph(&group.heading, Pen::HEADING);
            let labels: Vec<Vec<String>> = group
                .rows
                .iter()
                .map(|row| scene.lettering.wrap(&row.label, Pen::BODY, label_room))
                .collect();
            let height = |lines: &[String]| lines.len() as f64 * Pen::BODY.line_height() + padding;
            let top = scene.bottom + 2.0;
            let bottom = top + labels.iter().map(|lines| height(lines)).sum::<f64>();
            let origin = if let Kind::Ratios { .. } = self.kind {
                for tick in log.ticks(48.0) {
                    scene.line([(log.at(tick), top), (log.at(tick), bottom)], GRID, 1.0);
                }
                scene.rectangle((log.at(margin[0]), top), (log.at(margin[1]), bottom), MUTED, 0.16);
                log.at(1.0)
            } else {
                left
            };
            scene.line([(origin, top), (origin, bottom)], MUTED, 1.0);

            scene.bottom = top;
            for (row, lines) in group.rows.iter().zip(&labels) {
                let y = scene.bottom + height(lines) / 2.0;
                for (index, line) in lines.iter().enumerate() {
                    let offset =
                        (index as f64 - (lines.len() - 1) as f64 / 2.0) * Pen::BODY.line_height();
                    scene.text((left - GAP, y + offset), line, Pen::BODY, Align::Right);
                }
                match self.kind {
                    Kind::Ratios { .. } => row.draw_ratio(scene, &log, y, right + GAP),
                    Kind::Bars { one_scale } => {
                        let high = if one_scale { longest_of_all } else { longest(&group.rows) };
                        row.draw_bar(
                            scene,
                            &Scale::linear(high, left, right),
                            y,
                            13.0 + padding / 2.0,
                        );
                    }
                }
                scene.bottom += height(lines);
            }
        }
        if let Kind::Ratios { label } = &self.kind {
            let ticks = log.ticks(48.0).into_iter();
            scene.tick_labels(
                ticks.map(|tick| (log.at(tick), format!("{}×", format::number(tick)))),
            );
            scene.centred((left + right) / 2.0, &format!("{label} (log scale)"), Pen::AXIS);
        }
    }
}

impl Row {
    fn draw_ratio(&self, scene: &mut Scene, scale: &Scale, y: f64, note_at: f64) {
        let (low, high) = (scale.at(self.value.low), scale.at(self.value.high));
        scene.line([(low, y), (high, y)], self.style.colour, 2.0);
        for end in [low, high] {
            scene.line([(end, y - 4.0), (end, y + 4.0)], self.style.colour, 1.25);
        }
        scene.marker((scale.at(self.value.value), y), self.style);
        scene.text((note_at, y), &self.note, Pen::BODY, Align::Left);
    }

    fn draw_bar(&self, scene: &mut Scene, scale: &Scale, y: f64, thickness: f64) {
        let (start, end) = (scale.at(0.0), scale.at(self.value.value));
        if self.value.value > 0.0 {
            // A sliver, so that a little can be told from nothing.
            let corner = (end.max(start + 1.5), y + thickness / 2.0);
            scene.rectangle((start, y - thickness / 2.0), corner, self.style.colour, 1.0);
        }
        let (low, high) = (scale.at(self.value.low), scale.at(self.value.high));
        if high > low {
            scene.line([(low, y), (high, y)], INK, 1.25);
        }
        scene.text((high + 7.0, y), &self.note, Pen::BODY, Align::Left);
    }
}
