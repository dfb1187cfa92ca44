//! Draws charts as SVG and PNG.
//!
//! A [`Chart`] has a title, a footer, and one or more [`Plot`]s side by side. A plot is either
//! [`Lines`] or [`Rows`]. Drawing a chart takes two steps:
//!
//! 1. `layout` places its parts on a `Canvas`, which is a list of plain shapes.
//! 2. `paint` has the plotters library turn those shapes into SVG text or PNG bytes.
//!
//! plotters' own layout is not used, because names of any length have to fit, and values of 0 have
//! to show on a logarithmic axis.

mod canvas;
mod footer;
mod geometry;
mod layout;
mod legend;
mod lettering;
mod lines;
mod paint;
mod pen;
mod rows;
mod scale;
mod style;
mod system_font;
#[cfg(test)]
mod tests;
mod theme;
mod tooltip;

use anyhow::Result;
use patternbench_results::Results;
use serde::Serialize;

use crate::{Language, Words};

pub use footer::provenance;
pub use lettering::{Lettering, NoFont};
pub use lines::{Axis, DataPoint, Level, Lines, Series};
pub use rows::{Row, RowGroup, Rows};
pub(crate) use scale::need_a_log_scale;
pub use style::Style;
pub use theme::{Theme, dark_theme_css};
pub use tooltip::Tooltip;

/// An SVG's size as a multiple of the chart's natural size, unless a width is given.
const SVG_SCALE: f64 = 1.0;
/// A PNG is larger so that it stays sharp in print.
const PNG_SCALE: f64 = 2.0;

/// Everything that one chart shows, and how it should look.
pub struct Chart {
    pub title: String,
    /// Names the workload and the metric when the user supplies the title.
    pub subtitle: Option<String>,
    /// The end of the footer, after the key to the marks. It holds the [`provenance`].
    pub footer_note: String,
    /// They stand side by side, each in a panel.
    pub plots: Vec<Plot>,
    /// Makes it as wide as two panels and shorter than usual, to share a page with text.
    pub is_wide: bool,
    pub language: Language,
    pub theme: Theme,
    /// The file's width in pixels. Without one, an SVG has its natural width and a PNG twice that.
    pub width: Option<u32>,
    /// The file's height in pixels. Without one, the chart is as tall as suits its content.
    pub height: Option<u32>,
}

/// One panel of a chart.
pub enum Plot {
    Lines(Lines),
    Rows(Rows),
}

impl Plot {
    /// Adds its shapes below everything on `canvas`, `added_height` taller than usual.
    fn lay_out(&self, canvas: &mut canvas::Canvas, added_height: f64) {
        match self {
            Self::Lines(lines) => lines.lay_out(canvas, added_height),
            Self::Rows(rows) => rows.lay_out(canvas, added_height),
        }
    }

    /// Puts `title` above a plot of rows. A plot of lines is left as it is, since its axis has a
    /// title.
    pub fn titled(mut self, title: String) -> Self {
        if let Self::Rows(rows) = &mut self {
            rows.title = Some(title);
        }
        self
    }
}

/// A chart, split into parts for the HTML page.
///
/// The page shows only the panels, so that they can go below one another on a phone. To save the
/// chart, it puts them back between the title and the footer.
#[derive(Serialize)]
pub struct SvgParts {
    pub panels: Vec<String>,
    /// The title and the footer, with room for the panels between them.
    pub title_and_footer: String,
    /// How many pixels from the top the panels start.
    pub top: f64,
}

/// A chart's files. It has no PNG if this machine has no font for one of its letters.
pub struct Drawing {
    pub svg: String,
    pub png: Result<Vec<u8>, NoFont>,
}

impl Chart {
    /// A chart in English of one plot, whose figures come from `results`.
    pub fn of_one_plot(results: &Results, title: String, plot: Plot) -> Self {
        let words = Words::default();
        let provenance = provenance(results, &results.cases, words);
        Self::new(title, vec![plot], provenance, words)
    }

    /// A chart in the language of `words`, with the light theme and its natural size.
    pub fn new(title: String, plots: Vec<Plot>, footer_note: String, words: Words) -> Self {
        Self {
            title,
            subtitle: None,
            footer_note,
            plots,
            is_wide: false,
            language: words.language,
            theme: Theme::Light,
            width: None,
            height: None,
        }
    }

    /// Draws both files. A missing font is not an error here, since the SVG is still of use.
    pub fn draw_svg_and_png(&self) -> Result<Drawing> {
        let png = match self.png(&Lettering::for_png()) {
            Ok(bytes) => Ok(bytes),
            Err(error) => Err(error.downcast::<NoFont>()?),
        };
        let svg = self.svg()?;
        Ok(Drawing { svg, png })
    }

    pub fn svg(&self) -> Result<String> {
        let lettering = Lettering::for_svg();
        let canvas = layout::lay_out(self, &lettering, SVG_SCALE)?;
        paint::svg(&canvas, &self.title)
    }

    pub fn svg_parts(&self) -> Result<SvgParts> {
        let lettering = Lettering::for_svg();
        let parts = layout::lay_out_in_parts(self, &lettering);
        let panels = parts
            .panels
            .iter()
            .map(|panel| paint::svg(panel, &self.title));
        Ok(SvgParts {
            panels: panels.collect::<Result<_>>()?,
            title_and_footer: paint::svg(&parts.title_and_footer, &self.title)?,
            top: parts.top,
        })
    }

    /// Fails with [`NoFont`] if `lettering` lacks one of the chart's letters.
    pub fn png(&self, lettering: &Lettering) -> Result<Vec<u8>> {
        let canvas = layout::lay_out(self, lettering, PNG_SCALE)?;
        paint::png(&canvas)
    }
}
