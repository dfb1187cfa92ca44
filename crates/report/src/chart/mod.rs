//! Charts. Each is laid out once as a [`Scene`] of plain shapes, which plotters then draws.
//!
//! The layout is ours because it must measure its text: names of any length have to fit, and
//! values of 0 have to show on a logarithmic axis.

mod legend;
mod lettering;
mod lines;
mod paint;
mod rows;
mod scale;
mod scene;
mod style;
mod system_font;
mod theme;

use std::collections::BTreeSet;

use anyhow::Result;
pub use lettering::Lettering;
pub use lines::{Axis, Lines, Series};
pub use paint::NoFont;
use patternbench_results::{Results, Runtime};
pub use rows::{Row, RowGroup, Rows};
use scene::{MARGIN, Pen, Scene};
pub use style::Style;
pub use theme::Theme;

use crate::{Language, Words};

/// Narrow enough that the text can still be read when a phone shrinks it.
const WIDTH: f64 = 600.0;
const PANEL_WIDTH: f64 = 420.0;

pub struct Chart {
    pub title: String,
    /// What is drawn, under a title that may not say so.
    pub subtitle: Option<String>,
    /// Where the figures are from, for the footer.
    pub source: String,
    /// Side by side.
    pub plots: Vec<Plot>,
    /// It is as wide as two panels, and lower than usual, so as to share a page with text.
    pub is_wide: bool,
    pub language: Language,
    pub theme: Theme,
    /// The file's width in pixels. Without one, an SVG has its natural width and a PNG twice that.
    pub width: Option<u32>,
    /// Without one, the chart is as tall as suits its content.
    pub height: Option<u32>,
}

pub enum Plot {
    Lines(Lines),
    Rows(Rows),
}

/// A chart's files. It has no PNG if this machine has no font for one of its letters.
pub struct Drawing {
    pub svg: String,
    pub png: Result<Vec<u8>, NoFont>,
}

/// What the `marks` of a time mean.
fn intervals(marks: &str, baseline: Option<&str>, words: Words) -> String {
    match baseline {
        Some(name) => words.fill(&format!("key-{marks}-against"), [("name", name)]),
        None => words.text(&format!("key-{marks}")),
    }
}

/// "Measured in Rust on this CPU."
pub fn source<'a>(
    results: &Results,
    runtimes: impl IntoIterator<Item = &'a Runtime>,
    words: Words,
) -> String {
    let names = BTreeSet::from_iter(
        runtimes
            .into_iter()
            .map(|it| words.runtime(&results.catalog, it)),
    );
    let measured = words.fill(
        "measured-on",
        [
            ("runtime", &words.list("and", names.into_iter())),
            ("cpu", &results.machine.cpu),
        ],
    );
    let mut sentences = vec![measured];
    if !results.build.is_optimised() {
        sentences.push(words.text("unoptimised"));
    }
    if results.was_disturbed() {
        sentences.push(words.text("was-busy"));
    }
    sentences.join(" ")
}

impl Chart {
    /// In English, of figures from Rust.
    pub fn new(results: &Results, title: String, plot: Plot) -> Self {
        Self::of(
            title,
            vec![plot],
            source(results, [&Runtime::default()], Words::default()),
            Words::default(),
        )
    }

    pub fn of(title: String, plots: Vec<Plot>, source: String, words: Words) -> Self {
        Self {
            title,
            subtitle: None,
            source,
            plots,
            is_wide: false,
            language: words.language,
            theme: Theme::Light,
            width: None,
            height: None,
        }
    }

    pub fn drawing(&self) -> Result<Drawing> {
        let png = self
            .png(&Lettering::for_png())
            .map(Ok)
            .or_else(|error| error.downcast().map(Err))?;
        Ok(Drawing {
            svg: self.svg()?,
            png,
        })
    }

    pub fn svg(&self) -> Result<String> {
        paint::svg(&self.scene(&Lettering::for_svg(), 1.0)?, &self.title)
    }

    /// By default a PNG has twice the chart's size, to stay sharp in print.
    pub fn png(&self, lettering: &Lettering) -> Result<Vec<u8>> {
        paint::png(&self.scene(lettering, 2.0)?)
    }

    /// Text grows with the file, as a slide needs, but no further than lets the content fit.
    fn scene<'a>(&self, lettering: &'a Lettering, usual_scale: f64) -> Result<Scene<'a>> {
        let natural_width =
            WIDTH.max(PANEL_WIDTH * self.plots.len().max(2 * usize::from(self.is_wide)) as f64);
        let width = self.width.map_or(natural_width * usual_scale, f64::from);
        let mut scale = (width / natural_width).max(1.0);
        let (words, theme) = (self.language.into(), self.theme);
        loop {
            let empty = || Scene {
                width: width / scale,
                scale,
                bottom: MARGIN - 2.0,
                shapes: Vec::new(),
                lettering,
                words,
                theme,
            };
            let lay_out = |stretch| self.lay_out(empty(), stretch);
            let natural = lay_out(if self.is_wide { -90.0 } else { 0.0 });
            let Some(height) = self.height.map(|height| f64::from(height) / scale) else {
                return Ok(natural);
            };
            let mut scene = lay_out(height - natural.bottom);
            // Squeezing is for the last resort only.
            if scene.bottom < height + 1.0 && (height > natural.bottom * 0.9 || scale == 1.0) {
                scene.bottom = height;
                return Ok(scene);
            }
            anyhow::ensure!(
                scale > 1.0,
                "too many cases for this height: take one size, as in 'pool/steady/*/1000', or a --height of at least {}",
                scene.bottom
            );
            scale = (scale * 0.95).max(1.0);
        }
    }

    /// Stacks the parts from the top. The plot grows by `stretch`, or shrinks as far as it can.
    fn lay_out<'a>(&self, mut scene: Scene<'a>, stretch: f64) -> Scene<'a> {
        scene.paragraph(&self.title, Pen::TITLE);
        self.subtitle
            .iter()
            .for_each(|text| scene.paragraph(text, Pen::BODY));
        scene.bottom += 4.0;
        let (blank, mut footer) = (
            scene.panel(scene.width / self.plots.len() as f64),
            Vec::new(),
        );
        footer.extend((self.plots.len() > 1).then(|| scene.words.text("key-panels")));
        for (place, plot) in self.plots.iter().enumerate() {
            let mut panel = blank.panel(blank.width);
            match plot {
                Plot::Lines(lines) => lines.draw(&mut panel, stretch),
                Plot::Rows(rows) => rows.draw(&mut panel, stretch),
            }
            scene.paste(panel, blank.width * place as f64);
            let key = match plot {
                Plot::Lines(lines) => lines.key(scene.words),
                Plot::Rows(rows) => rows.key(scene.words),
            };
            let new: Vec<String> = key.into_iter().filter(|it| !footer.contains(it)).collect();
            footer.extend(new);
        }
        footer.push(self.source.clone());
        scene.bottom += 6.0;
        scene.paragraph(&footer.join(" "), Pen::SMALL);
        scene.bottom = (scene.bottom + MARGIN - 4.0).round();
        scene
    }
}

#[cfg(test)]
mod tests;
