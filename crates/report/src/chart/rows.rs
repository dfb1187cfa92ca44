//! A plot of rows. Each has a label, a bar or a dot, and its printed value.

use patternbench_results::analysis::{Estimate, MARGIN_OF_SAME};
use patternbench_text::format;

use super::canvas::{Canvas, MARGIN, Tick};
use super::geometry::{Rectangle, point};
use super::pen::{Align, Pen};
use super::scale::Scale;
use super::theme::{GRID, INK, MUTED, PAPER};
use super::{Plot, Style, Tooltip, need_a_log_scale};
use crate::Words;

const USUAL_ROW_PADDING: f64 = 2.5;
/// Between the labels and the bars, and between the bars and the value texts.
const COLUMN_GAP: f64 = 12.0;
/// The most of the canvas's width that the labels may take. Longer ones are wrapped.
const MOST_LABEL_SHARE: f64 = 0.42;
/// In letters.
const LONG_LABEL: usize = 22;
const TICK_SPACING: f64 = 48.0;

pub struct Rows {
    /// Never empty, and each has a row.
    groups: Vec<RowGroup>,
    kind: Kind,
    pub(super) title: Option<String>,
}

enum Kind {
    Ratios {
        axis_label: String,
    },
    /// Markers on a logarithmic axis, whose ticks are written by the function.
    Dots(fn(f64) -> String),
    Bars,
    /// Bars, with a scale for each group.
    BarsWithOwnScales,
}

/// Rows under one heading, such as the variants at one size.
pub struct RowGroup {
    pub heading: String,
    pub rows: Vec<Row>,
    /// The label of the row that these rows' intervals are relative to, if any.
    pub interval_anchor: Option<String>,
}

#[derive(Clone)]
pub struct Row {
    pub label: String,
    pub style: Style,
    pub value: Estimate,
    /// The value as it is printed, such as "2.1 µs".
    pub value_text: String,
    pub tooltip: Option<Tooltip>,
}

/// The measurements that all groups share.
struct Columns {
    label_width: f64,
    /// The edges of the column that holds the bars or the ratios.
    left: f64,
    right: f64,
    /// The space between rows.
    row_padding: f64,
    /// For markers. Bars have a scale of their own, and no ticks.
    log_scale: Scale,
    ticks: Vec<Tick>,
}

impl Rows {
    /// Ratios on one logarithmic axis around 1. `None` if there is nothing to draw.
    pub fn ratios(groups: Vec<RowGroup>, axis_label: String) -> Option<Plot> {
        Self::plot(groups, Kind::Ratios { axis_label })
    }

    /// Bars from zero, all on one scale. `None` if there is nothing to draw.
    pub fn bars(groups: Vec<RowGroup>) -> Option<Plot> {
        Self::plot(groups, Kind::Bars)
    }

    /// Bars, unless the values lie too far apart for those. They are then markers on a logarithmic
    /// axis, whose ticks `write` writes. `None` if there is nothing to draw.
    pub fn on_a_fitting_scale(groups: Vec<RowGroup>, write: fn(f64) -> String) -> Option<Plot> {
        let rows = groups.iter().flat_map(|group| &group.rows);
        if need_a_log_scale(rows.map(|row| row.value.value)) {
            Self::plot(groups, Kind::Dots(write))
        } else {
            Self::bars(groups)
        }
    }

    /// Bars of different things, so each group has a scale of its own. `None` if there
    /// is nothing to draw.
    pub fn bars_with_own_scales(groups: Vec<RowGroup>) -> Option<Plot> {
        Self::plot(groups, Kind::BarsWithOwnScales)
    }

    fn plot(mut groups: Vec<RowGroup>, kind: Kind) -> Option<Plot> {
        groups.retain(|group| !group.rows.is_empty());
        if groups.is_empty() {
            return None;
        }
        Some(Plot::Rows(Self {
            groups,
            kind,
            title: None,
        }))
    }

    /// Orders each group from the lowest value to the highest.
    pub(crate) fn sort_by_value(&mut self) {
        for group in &mut self.groups {
            group
                .rows
                .sort_by(|a, b| a.value.value.total_cmp(&b.value.value));
        }
    }

    /// Orders the rows as those with the same labels are ordered in `model`.
    pub(crate) fn sort_like(&mut self, model: &Self) {
        for (group, model_group) in self.groups.iter_mut().zip(&model.groups) {
            group.rows.sort_by_key(|row| {
                model_group
                    .rows
                    .iter()
                    .position(|model_row| model_row.label == row.label)
            });
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    /// Whether a label would have to be wrapped in a narrow panel.
    pub(super) fn has_long_labels(&self) -> bool {
        self.rows()
            .any(|row| row.label.chars().count() > LONG_LABEL)
    }

    fn shows_ratios(&self) -> bool {
        matches!(self.kind, Kind::Ratios { .. })
    }

    /// What writes the ticks of its logarithmic axis. Bars have no axis.
    fn tick_writer(&self) -> Option<fn(f64) -> String> {
        match self.kind {
            Kind::Ratios { .. } => Some(|ratio| format!("{}×", format::number(ratio))),
            Kind::Dots(write) => Some(write),
            Kind::Bars | Kind::BarsWithOwnScales => None,
        }
    }

    fn has_bars(&self) -> bool {
        self.tick_writer().is_none()
    }

    fn has_a_scale_per_group(&self) -> bool {
        matches!(self.kind, Kind::BarsWithOwnScales) && self.groups.len() > 1
    }

    fn has_intervals(&self) -> bool {
        self.rows().any(|row| row.value.low < row.value.high)
    }

    /// Sentences for the footer that say what the marks mean.
    pub(super) fn footer_sentences(&self, words: Words) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.has_a_scale_per_group() {
            sentences.push(words.text("key-panels"));
        }
        if self.has_intervals() {
            let interval_anchors = self
                .groups
                .iter()
                .filter_map(|group| group.interval_anchor.clone());
            sentences.push(match words.alternatives(interval_anchors) {
                Some(names) => words.fill("key-whiskers-against", [("name", &names)]),
                None => words.text("key-whiskers"),
            });
            if self.shows_ratios() {
                sentences.push(words.text("key-grey"));
            }
        }
        sentences
    }

    /// Adds the shapes of the plot below everything on `canvas`, `added_height` taller than usual.
    pub(super) fn lay_out(&self, canvas: &mut Canvas, added_height: f64) {
        let columns = self.columns(canvas, added_height);
        if let Some(title) = &self.title {
            canvas.bottom += 3.0;
            let title = canvas.axis_title(title, !self.has_bars());
            canvas.paragraph(&title, Pen::HEADING);
        }
        for group in &self.groups {
            self.draw_heading(canvas, &group.heading);
            self.draw_rows(canvas, group, &columns);
        }
        if !self.has_bars() {
            canvas.x_tick_labels(&columns.ticks);
        }
        if let Kind::Ratios { axis_label } = &self.kind {
            canvas.x_axis_title((columns.left + columns.right) / 2.0, axis_label, true);
        }
    }

    fn columns(&self, canvas: &Canvas, added_height: f64) -> Columns {
        let widest_label = canvas.widest(self.rows().map(|row| &row.label), Pen::BODY);
        let widest_value_text = canvas.widest(self.rows().map(|row| &row.value_text), Pen::BODY);
        let label_width = widest_label.min(canvas.inner_width() * MOST_LABEL_SHARE);
        let left = MARGIN + 8.0 + label_width + COLUMN_GAP;
        let right = canvas.width - MARGIN - widest_value_text - COLUMN_GAP;
        let row_padding = (USUAL_ROW_PADDING + added_height / self.rows().count() as f64).max(0.0);

        let mut extremes: Vec<f64> = self
            .rows()
            .flat_map(|row| [row.value.low, row.value.value, row.value.high])
            .collect();
        if self.shows_ratios() {
            extremes.extend(MARGIN_OF_SAME);
        }
        let log_scale = Scale::log(&extremes, left, right);
        let mut ticks = Vec::new();
        if let Some(write) = self.tick_writer() {
            for value in log_scale.round_values(TICK_SPACING) {
                ticks.push(Tick {
                    position: log_scale.position(value),
                    label: write(value),
                });
            }
        }
        Columns {
            label_width,
            left,
            right,
            row_padding,
            log_scale,
            ticks,
        }
    }

    fn draw_heading(&self, canvas: &mut Canvas, heading: &str) {
        canvas.bottom += 5.0;
        if self.has_a_scale_per_group() {
            canvas.horizontal_line(MARGIN, canvas.width - MARGIN, canvas.bottom, MUTED, 1.0);
            canvas.bottom += 5.0;
        }
        if !heading.is_empty() {
            let pen = if self.title.is_some() {
                Pen::AXIS
            } else {
                Pen::HEADING
            };
            canvas.paragraph(heading, pen);
            canvas.bottom += 2.0;
        }
    }

    fn draw_rows(&self, canvas: &mut Canvas, group: &RowGroup, columns: &Columns) {
        let wrap = |row: &Row| {
            canvas
                .lettering
                .wrap(&row.label, Pen::BODY, columns.label_width)
        };
        let labels: Vec<Vec<String>> = group.rows.iter().map(wrap).collect();
        let group_height = labels.iter().map(|label| columns.row_height(label)).sum();
        self.draw_backdrop(canvas, columns, group_height);

        let bar_scale = self.bar_scale(group, columns);
        let has_intervals = self.has_intervals();
        // A value text at the end of a whisker would seem to give that end's value. So it follows
        // its bar only if there are no whiskers, and otherwise stands at the far side.
        let value_texts_follow_bars = self.has_bars() && !has_intervals;
        for (row, label) in group.rows.iter().zip(&labels) {
            let height = columns.row_height(label);
            let y = canvas.bottom + height / 2.0;
            draw_label(canvas, label, columns.left - COLUMN_GAP, y);
            if !value_texts_follow_bars {
                // This leads the eye across to the value text.
                canvas.horizontal_line(columns.left, columns.right, y, GRID, 0.5);
            }
            if self.has_bars() {
                row.draw_bar(canvas, &bar_scale, y, 13.0 + columns.row_padding / 2.0);
            } else {
                row.draw_marker(canvas, &columns.log_scale, y);
            }
            if let Some(tooltip) = &row.tooltip {
                let centre = point(canvas.width / 2.0, y);
                canvas.tooltip(
                    Rectangle::around(centre, canvas.inner_width(), height),
                    tooltip,
                );
            }
            let value_text_x = if value_texts_follow_bars {
                bar_scale.position(row.value.value) + 7.0
            } else {
                columns.right + COLUMN_GAP
            };
            canvas.text(
                point(value_text_x, y),
                &row.value_text,
                Pen::BODY,
                Align::Left,
            );
            canvas.bottom += height;
        }
    }

    fn bar_scale(&self, group: &RowGroup, columns: &Columns) -> Scale {
        let groups_on_scale = if self.has_a_scale_per_group() {
            std::slice::from_ref(group)
        } else {
            &self.groups
        };
        let rows = groups_on_scale.iter().flat_map(|group| &group.rows);
        let longest = rows.map(|row| row.value.high).fold(0.0, f64::max);
        Scale::linear(longest, columns.left, columns.right)
    }

    /// Draws what lies behind the next group's rows: any grid, and the line that they start from.
    fn draw_backdrop(&self, canvas: &mut Canvas, columns: &Columns, height: f64) {
        let top = canvas.bottom;
        let bottom = top + height;
        if self.has_bars() {
            canvas.vertical_line(columns.left, top, bottom, MUTED, 1.0);
            return;
        }
        let scale = &columns.log_scale;
        for tick in &columns.ticks {
            canvas.vertical_line(tick.position, top, bottom, GRID, 1.0);
        }
        if !self.shows_ratios() {
            return;
        }
        if self.has_intervals() {
            // A grey band covers the ratios that count as the same.
            let [left, right] = MARGIN_OF_SAME.map(|edge| scale.position(edge));
            canvas.rectangle(
                Rectangle {
                    left,
                    top,
                    right,
                    bottom,
                },
                MUTED,
                0.16,
            );
        }
        canvas.vertical_line(scale.position(1.0), top, bottom, MUTED, 1.0);
    }
}

impl Columns {
    fn row_height(&self, label_lines: &[String]) -> f64 {
        label_lines.len() as f64 * Pen::BODY.line_height() + self.row_padding
    }
}

/// Writes the lines of a label so that they end at `right` and are centred on `y`.
fn draw_label(canvas: &mut Canvas, lines: &[String], right: f64, y: f64) {
    let middle_index = (lines.len() - 1) as f64 / 2.0;
    for (index, line) in lines.iter().enumerate() {
        let offset = (index as f64 - middle_index) * Pen::BODY.line_height();
        canvas.text(point(right, y + offset), line, Pen::BODY, Align::Right);
    }
}

impl Row {
    fn draw_marker(&self, canvas: &mut Canvas, scale: &Scale, y: f64) {
        let Estimate { value, low, high } = self.value;
        if low < high {
            canvas.whisker(
                scale.position(low),
                scale.position(high),
                y,
                self.style.colour,
                1.5,
            );
        }
        canvas.marker(point(scale.position(value), y), self.style);
    }

    fn draw_bar(&self, canvas: &mut Canvas, scale: &Scale, y: f64, thickness: f64) {
        let Estimate { value, low, high } = self.value;
        if value > 0.0 {
            let left = scale.position(0.0);
            let bar = Rectangle {
                left,
                top: y - thickness / 2.0,
                // Even the least value gets a sliver, so that it can be told from 0.
                right: scale.position(value).max(left + 1.5),
                bottom: y + thickness / 2.0,
            };
            canvas.rectangle(bar, self.style.colour, self.style.bar_opacity());
        }
        let whisker_left = scale.position(low);
        let whisker_right = scale.position(high);
        if whisker_right > whisker_left {
            // A pale halo keeps the whisker visible on a dark bar.
            canvas.whisker(whisker_left, whisker_right, y, PAPER, 2.5);
            canvas.whisker(whisker_left, whisker_right, y, INK, 1.0);
        }
    }
}
