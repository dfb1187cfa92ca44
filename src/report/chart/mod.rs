//! Charts. Each is laid out once as a [`Scene`] of plain shapes, which plotters then draws.
//!
//! The layout is ours because it must measure its text: names of any length have to fit, and
//! values of 0 have to show on a logarithmic axis.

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
    pub footer: String,
    pub plot: Plot,
    pub width: f64,
    /// Without one, the chart is as tall as suits its content.
    pub height: Option<f64>,
}

pub enum Plot {
    Lines(Lines),
    Rows(Rows),
}

impl Chart {
    pub fn new(results: &Results, title: String, plot: Plot) -> Self {
        let build = if results.build.is_optimised() { "" } else { " (UNOPTIMISED BUILD)" };
        let footer = format!("Measured in Rust{build} on {}", results.machine.cpu);
        Self { title, footer, plot, width: WIDTH, height: None }
    }

    pub fn svg(&self) -> Result<String> {
        paint::svg(&self.scene(&Lettering::for_svg())?, &self.title)
    }

    /// A PNG of twice the chart's size, to stay sharp in print.
    pub fn png(&self, lettering: &Lettering) -> Result<Vec<u8>> {
        paint::png(&self.scene(lettering)?)
    }

    fn scene<'a>(&self, lettering: &'a Lettering) -> Result<Scene<'a>> {
        let natural = self.lay_out(lettering, 0.0);
        let Some(height) = self.height else { return Ok(natural) };
        let mut scene = self.lay_out(lettering, height - natural.bottom);
        anyhow::ensure!(
            scene.bottom < height + 0.5,
            "this chart needs a height of at least {}; raise --height, or choose fewer cases",
            scene.bottom.ceil()
        );
        scene.bottom = height;
        Ok(scene)
    }

    /// Stacks the parts from the top. The plot grows by `stretch`, or shrinks as far as it can.
    fn lay_out<'a>(&self, lettering: &'a Lettering, stretch: f64) -> Scene<'a> {
        let mut scene = Scene::new(self.width, lettering);
        scene.paragraph(&self.title, Pen::TITLE);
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
