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

use anyhow::Result;

pub use lettering::Lettering;
pub use lines::{Axis, Lines, Series};
pub use rows::{Row, RowGroup, Rows};
pub use style::Style;

use crate::results::Results;
use scene::{MARGIN, Pen, Scene};

/// Narrow enough that the text can still be read when a phone shrinks it.
const WIDTH: f64 = 600.0;

pub struct Chart {
    pub title: String,
    /// What is drawn, under a title that may not say so.
    pub subtitle: Option<String>,
    footer: String,
    pub plot: Plot,
    /// The file's width in pixels. Without one, an SVG is [`WIDTH`] wide and a PNG twice that.
    pub width: Option<u32>,
    /// Without one, the chart is as tall as suits its content.
    pub height: Option<u32>,
}

pub enum Plot {
    Lines(Lines),
    Rows(Rows),
}

/// What the `marks` of a time mean.
fn intervals(marks: &str, baseline: Option<&str>) -> String {
    match baseline {
        Some(name) => {
            format!("{marks} are 95% intervals of the gap to {name}, timed side by side. ")
        }
        None => format!("{marks} are 95% intervals. "),
    }
}

impl Chart {
    pub fn new(results: &Results, title: String, plot: Plot) -> Self {
        let build = if results.build.is_optimised() { "" } else { " (UNOPTIMISED BUILD)" };
        let key = match &plot {
            Plot::Lines(lines) => lines.key(),
            Plot::Rows(rows) => rows.key(),
        };
        let footer = format!("{key}Measured in Rust{build} on {}", results.machine.cpu);
        Self { title, subtitle: None, footer, plot, width: None, height: None }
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
        let width = self.width.map_or(WIDTH * usual_scale, f64::from);
        let mut scale = (width / WIDTH).max(1.0);
        loop {
            let lay_out = |stretch| self.lay_out(Scene::new(width, scale, lettering), stretch);
            let natural = lay_out(0.0);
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
        self.subtitle.iter().for_each(|text| scene.paragraph(text, Pen::BODY));
        scene.bottom += 4.0;
        match &self.plot {
            Plot::Lines(lines) => lines.draw(&mut scene, stretch),
            Plot::Rows(rows) => rows.draw(&mut scene, stretch),
        }
        scene.bottom += 6.0;
        scene.paragraph(&self.footer, Pen::SMALL);
        scene.bottom = (scene.bottom + MARGIN - 4.0).round();
        scene
    }
}

#[cfg(test)]
mod tests;
