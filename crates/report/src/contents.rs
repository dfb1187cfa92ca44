//! The files that a command has made, before they are written to its output folder.

use patternbench_text::slug;

use crate::chart::{Drawing, NoFont};

#[derive(Default)]
pub struct Contents {
    /// Each file's path inside the folder, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// Why the PNG of some chart is not among them.
    pub no_font: Option<NoFont>,
}

impl Contents {
    pub fn add(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.to_owned(), bytes.into()));
    }

    /// Adds `STEM.svg`, and `STEM.png` if that could be drawn.
    pub fn add_chart(&mut self, stem: &str, drawing: Drawing) {
        self.add(&format!("{stem}.svg"), drawing.svg);
        match drawing.png {
            Ok(png) => self.add(&format!("{stem}.png"), png),
            Err(no_font) => self.no_font = Some(no_font),
        }
    }
}

/// How the file names of a workload's charts begin.
pub fn chart_stem(family: &str, workload: &str) -> String {
    let stem = slug(&format!("{family}/{workload}"));
    // Benchmarks may have no group, or one whose name has no letter that is safe in a file name.
    if stem.is_empty() {
        "benchmarks".into()
    } else {
        stem
    }
}
