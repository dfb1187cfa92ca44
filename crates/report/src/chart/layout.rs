//! Places a chart's title, plots and footer on a canvas, and fits them to the size of the file.

use anyhow::{Result, ensure};

use super::canvas::{Canvas, MARGIN};
use super::pen::Pen;
use super::{Chart, Lettering, Plot, footer};

/// The natural width of a file that has one plot. It is narrow enough that the text can still be read
/// when a phone shrinks it.
const ONE_PLOT_WIDTH_IN_A_FILE: f64 = 600.0;
/// The natural width of each plot, where there are several.
const PANEL_WIDTH: f64 = 420.0;
/// The width of a chart's only plot in a page, where it may stand beside another chart. A plot with
/// long labels keeps the width of a file.
const ONE_PLOT_WIDTH_IN_A_PAGE: f64 = 450.0;
/// A wide chart's plots are shorter than usual.
const WIDE_CHART_HEIGHT_CHANGE: f64 = -90.0;

/// Lays out `chart`. The file has the width that the chart asks for. If it asks for none, the file
/// is its natural width times `usual_scale`, which is larger for a PNG than for an SVG.
///
/// Text scales with the file's width, as a slide needs. It shrinks again if the content would not
/// fit the file's height.
pub fn lay_out<'a>(
    chart: &Chart,
    lettering: &'a Lettering,
    usual_scale: f64,
) -> Result<Canvas<'a>> {
    let natural_width = natural_width(chart);
    let file_width = chart.width.map_or(natural_width * usual_scale, f64::from);
    let base_height_change = if chart.is_wide {
        WIDE_CHART_HEIGHT_CHANGE
    } else {
        0.0
    };
    let lay_out_at = |scale: f64, added_height: f64| {
        let mut canvas = empty_canvas(chart, lettering, file_width / scale, scale);
        stack_parts(chart, &mut canvas, added_height);
        canvas
    };

    let mut scale = (file_width / natural_width).max(1.0);
    let Some(file_height) = chart.height else {
        return Ok(lay_out_at(scale, base_height_change));
    };
    loop {
        let height = f64::from(file_height) / scale;
        let natural_height = lay_out_at(scale, base_height_change).bottom;
        let mut canvas = lay_out_at(scale, base_height_change + height - natural_height);
        let fits = canvas.bottom < height + 1.0;
        // The plots are squeezed by more than a tenth only once the text can shrink no further.
        let is_roomy = height > natural_height * 0.9;
        if fits && (is_roomy || scale == 1.0) {
            canvas.bottom = height;
            return Ok(canvas);
        }
        ensure!(
            scale > 1.0,
            "too many cases for this height: choose fewer, such as those of one size, \
             or a --height of at least {}",
            canvas.bottom
        );
        scale = (scale * 0.95).max(1.0);
    }
}

fn natural_width(chart: &Chart) -> f64 {
    let mut panels = chart.plots.len();
    if chart.is_wide {
        panels = panels.max(2);
    }
    ONE_PLOT_WIDTH_IN_A_FILE.max(PANEL_WIDTH * panels as f64)
}

/// Stacks the parts from the top. The plots grow in height by `added_height`. If that is negative,
/// they shrink as far as they can.
fn stack_parts(chart: &Chart, canvas: &mut Canvas, added_height: f64) {
    lay_out_title(chart, canvas);
    let panel_width = canvas.width / chart.plots.len() as f64;
    let top = canvas.bottom;
    for (index, plot) in chart.plots.iter().enumerate() {
        let mut panel = canvas.panel(panel_width, top);
        plot.lay_out(&mut panel, added_height);
        canvas.paste(panel, panel_width * index as f64);
    }
    lay_out_footer(chart, canvas);
}

/// A chart in parts, for a page that arranges the panels itself.
pub struct Parts<'a> {
    /// The title and the footer, with room for the panels between them.
    pub title_and_footer: Canvas<'a>,
    /// How many pixels from the top the panels start.
    pub top: f64,
    pub panels: Vec<Canvas<'a>>,
}

pub fn lay_out_in_parts<'a>(chart: &Chart, lettering: &'a Lettering) -> Parts<'a> {
    let panel_width = match &chart.plots[..] {
        [Plot::Rows(rows)] if rows.has_long_labels() => ONE_PLOT_WIDTH_IN_A_FILE,
        [_] => ONE_PLOT_WIDTH_IN_A_PAGE,
        _ => PANEL_WIDTH,
    };
    let mut title_and_footer = empty_canvas(
        chart,
        lettering,
        panel_width * chart.plots.len() as f64,
        1.0,
    );
    lay_out_title(chart, &mut title_and_footer);
    let top = title_and_footer.bottom.round();
    let mut panels = Vec::new();
    for plot in &chart.plots {
        let mut panel = title_and_footer.panel(panel_width, 0.0);
        plot.lay_out(&mut panel, 0.0);
        panel.bottom = (panel.bottom + 4.0).round();
        title_and_footer.bottom = title_and_footer.bottom.max(top + panel.bottom);
        panels.push(panel);
    }
    lay_out_footer(chart, &mut title_and_footer);
    Parts {
        title_and_footer,
        top,
        panels,
    }
}

fn empty_canvas<'a>(chart: &Chart, lettering: &'a Lettering, width: f64, scale: f64) -> Canvas<'a> {
    Canvas {
        width,
        scale,
        bottom: MARGIN - 2.0,
        shapes: Vec::new(),
        lettering,
        words: chart.language.into(),
        theme: chart.theme,
    }
}

fn lay_out_title(chart: &Chart, canvas: &mut Canvas) {
    canvas.paragraph(&chart.title, Pen::TITLE);
    if let Some(subtitle) = &chart.subtitle {
        canvas.paragraph(subtitle, Pen::BODY);
    }
    canvas.bottom += 4.0;
}

fn lay_out_footer(chart: &Chart, canvas: &mut Canvas) {
    canvas.bottom += 6.0;
    let footer = footer::text(chart, canvas.words);
    canvas.paragraph(&footer, Pen::SMALL);
    canvas.bottom = (canvas.bottom + MARGIN - 4.0).round();
}
