//! A row per variant, with its value written beside it: ratios with intervals, or bars from zero.

use patternbench_results::analysis::{Estimate, MARGIN_OF_SAME};
use patternbench_text::format;

use super::scale::Scale;
use super::scene::{Align, GRID, INK, MARGIN, MUTED, PAPER, Pen, Scene};
use super::{Plot, Style, intervals};
use crate::Words;

const ROW_PADDING: f64 = 2.5;
const GAP: f64 = 12.0;
const TICK_SPACING: f64 = 48.0;

pub struct Rows {
    groups: Vec<RowGroup>,
    kind: Kind,
}

enum Kind {
    Ratios { label: String },
    Bars,
    Panels,
}

pub struct RowGroup {
    pub heading: String,
    pub rows: Vec<Row>,
    /// The row that the intervals of bars are measured from, if any.
    pub baseline: Option<String>,
}

pub struct Row {
    pub label: String,
    pub style: Style,
    pub value: Estimate,
    /// The value in words.
    pub note: String,
}

/// The columns that all groups share.
struct Layout {
    label_room: f64,
    left: f64,
    right: f64,
    /// Between rows.
    padding: f64,
    ratios: Scale,
}

impl Rows {
    /// Ratios on one logarithmic axis around 1. `None` if there is nothing to draw.
    pub fn ratios(groups: Vec<RowGroup>, label: String) -> Option<Plot> {
        Self::plot(groups, Kind::Ratios { label })
    }

    /// Bars of different things. Each group has a panel and a scale of its own.
    pub fn panels(groups: Vec<RowGroup>) -> Option<Plot> {
        Self::plot(groups, Kind::Panels)
    }

    /// Bars from zero, all on one scale.
    pub fn bars(groups: Vec<RowGroup>) -> Option<Plot> {
        Self::plot(groups, Kind::Bars)
    }

    fn plot(mut groups: Vec<RowGroup>, kind: Kind) -> Option<Plot> {
        groups.retain(|group| !group.rows.is_empty());
        (!groups.is_empty()).then_some(Plot::Rows(Self { groups, kind }))
    }

    /// Puts the lowest value of each group first.
    pub fn sort(&mut self) {
        for group in &mut self.groups {
            group
                .rows
                .sort_by(|a, b| a.value.value.total_cmp(&b.value.value));
        }
    }

    /// Puts its rows in the order of another panel's.
    pub fn follow(&mut self, other: &Self) {
        for (group, model) in self.groups.iter_mut().zip(&other.groups) {
            group
                .rows
                .sort_by_key(|row| model.rows.iter().position(|it| it.label == row.label));
        }
    }

    /// What the marks mean.
    pub(super) fn key(&self, words: Words) -> Vec<String> {
        let (is_ratio, is_timed) = (
            matches!(self.kind, Kind::Ratios { .. }),
            self.has_intervals(),
        );
        let mut baselines: Vec<String> = self
            .groups
            .iter()
            .filter_map(|it| it.baseline.clone())
            .collect();
        baselines.dedup();
        let baseline = (!baselines.is_empty()).then(|| words.list("or", baselines.into_iter()));
        let sentences = [
            (self.has_panels(), words.text("key-panels")),
            (is_timed, intervals("whiskers", baseline.as_deref(), words)),
            (is_timed && is_ratio, words.text("key-grey")),
        ];
        sentences
            .into_iter()
            .filter_map(|(applies, text)| applies.then_some(text))
            .collect()
    }

    fn has_panels(&self) -> bool {
        matches!(self.kind, Kind::Panels) && self.groups.len() > 1
    }

    fn has_intervals(&self) -> bool {
        self.groups
            .iter()
            .flat_map(|group| &group.rows)
            .any(|row| row.value.low < row.value.high)
    }

    pub(super) fn draw(&self, scene: &mut Scene, stretch: f64) {
        let rows = || self.groups.iter().flat_map(|group| &group.rows);
        let widest = |text: fn(&Row) -> &str| {
            rows()
                .map(|row| scene.lettering.width(text(row), Pen::BODY))
                .fold(0.0, f64::max)
        };
        let label_room = widest(|row| &row.label).min(scene.room() * 0.42);
        let left = MARGIN + 8.0 + label_room + GAP;
        let right = scene.width - MARGIN - widest(|row| &row.note) - GAP;
        let padding = (ROW_PADDING + stretch / rows().count() as f64).max(0.0);
        let bounds = rows()
            .flat_map(|row| [row.value.low, row.value.high])
            .chain(MARGIN_OF_SAME);
        let layout = Layout {
            label_room,
            left,
            right,
            padding,
            ratios: Scale::log(bounds, left, right),
        };

        self.groups
            .iter()
            .for_each(|group| self.draw_group(scene, group, &layout));
        if let Kind::Ratios { label } = &self.kind {
            let labelled = |tick| (layout.ratios.at(tick), format!("{}×", format::number(tick)));
            scene.tick_labels(layout.ratios.ticks(TICK_SPACING).into_iter().map(labelled));
            scene.centred(
                (left + right) / 2.0,
                &scene.axis_label(label, true),
                Pen::AXIS,
            );
        }
    }

    fn draw_group(&self, scene: &mut Scene, group: &RowGroup, layout: &Layout) {
        let &Layout {
            label_room,
            left,
            right,
            padding,
            ..
        } = layout;
        scene.bottom += 5.0;
        if self.has_panels() {
            scene.line(
                [(MARGIN, scene.bottom), (scene.width - MARGIN, scene.bottom)],
                MUTED,
                1.0,
            );
            scene.bottom += 5.0;
        }
        scene.paragraph(&group.heading, Pen::HEADING);
        scene.bottom += 2.0;
        let wrap = |row: &Row| scene.lettering.wrap(&row.label, Pen::BODY, label_room);
        let labels: Vec<Vec<String>> = group.rows.iter().map(wrap).collect();
        let height = |lines: &Vec<String>| lines.len() as f64 * Pen::BODY.line_height() + padding;
        self.draw_backdrop(scene, layout, labels.iter().map(height).sum());

        let alike = if self.has_panels() {
            std::slice::from_ref(group)
        } else {
            &self.groups
        };
        let longest = alike
            .iter()
            .flat_map(|group| &group.rows)
            .map(|row| row.value.high)
            .fold(0.0, f64::max);
        let (linear, has_intervals) = (Scale::linear(longest, left, right), self.has_intervals());
        for (row, lines) in group.rows.iter().zip(&labels) {
            let y = scene.bottom + height(lines) / 2.0;
            for (index, line) in lines.iter().enumerate() {
                let offset =
                    (index as f64 - (lines.len() - 1) as f64 / 2.0) * Pen::BODY.line_height();
                scene.text((left - GAP, y + offset), line, Pen::BODY, Align::Right);
            }
            if has_intervals || matches!(self.kind, Kind::Ratios { .. }) {
                // Leads the eye to a figure that stands at the far side.
                scene.line([(left, y), (right, y)], GRID, 0.5);
            }
            let note_at = match self.kind {
                Kind::Ratios { .. } => {
                    row.draw_ratio(scene, &layout.ratios, y);
                    right + GAP
                }
                Kind::Bars | Kind::Panels => {
                    row.draw_bar(scene, &linear, y, 13.0 + padding / 2.0);
                    // At the end of a whisker, a figure would seem to be that end's.
                    if has_intervals {
                        right + GAP
                    } else {
                        linear.at(row.value.value) + 7.0
                    }
                }
            };
            scene.text((note_at, y), &row.note, Pen::BODY, Align::Left);
            scene.bottom += height(lines);
        }
    }

    /// What lies behind the next group's rows: the line that they start from, and any grid.
    fn draw_backdrop(&self, scene: &mut Scene, layout: &Layout, height: f64) {
        let (top, bottom, log) = (scene.bottom, scene.bottom + height, &layout.ratios);
        let mut origin = layout.left;
        if let Kind::Ratios { .. } = self.kind {
            for tick in log.ticks(TICK_SPACING) {
                scene.line([(log.at(tick), top), (log.at(tick), bottom)], GRID, 1.0);
            }
            if self.has_intervals() {
                let [low, high] = MARGIN_OF_SAME.map(|edge| log.at(edge));
                scene.rectangle((low, top), (high, bottom), MUTED, 0.16);
            }
            origin = log.at(1.0);
        }
        scene.line([(origin, top), (origin, bottom)], MUTED, 1.0);
    }
}

impl Row {
    fn draw_ratio(&self, scene: &mut Scene, scale: &Scale, y: f64) {
        if self.value.low < self.value.high {
            let ends = (scale.at(self.value.low), scale.at(self.value.high));
            scene.whisker(ends, y, self.style.colour, 1.5);
        }
        scene.marker((scale.at(self.value.value), y), self.style);
    }

    fn draw_bar(&self, scene: &mut Scene, scale: &Scale, y: f64, thickness: f64) {
        let (start, end) = (scale.at(0.0), scale.at(self.value.value));
        if self.value.value > 0.0 {
            // A sliver, so that a little can be told from nothing.
            let corner = (end.max(start + 1.5), y + thickness / 2.0);
            scene.rectangle(
                (start, y - thickness / 2.0),
                corner,
                self.style.colour,
                if self.style.source.is_multiple_of(2) {
                    1.0
                } else {
                    0.5
                },
            );
        }
        let (low, high) = (scale.at(self.value.low), scale.at(self.value.high));
        if high > low {
            // The halo keeps it visible on a dark bar.
            scene.whisker((low, high), y, PAPER, 2.5);
            scene.whisker((low, high), y, INK, 1.0);
        }
    }
}
