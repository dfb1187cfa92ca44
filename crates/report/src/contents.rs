//! The files that a command has made, before they are written to its folder.

use patternbench_text::slug;

use crate::chart::{Drawing, NoFont};
/// Files by their path inside the folder.
#[derive(Default)]
pub struct Contents {
    pub files: Vec<(String, Vec<u8>)>,
    /// Why some PNG is not among them.
    pub no_font: Option<NoFont>,
}

impl Contents {
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push((name.to_owned(), bytes.into()));
    }

    /// `name` is without its ending.
    pub fn add_chart(&mut self, name: &str, Drawing { svg, png }: Drawing) {
        self.add(&format!("{name}.svg"), svg);
        match png {
            Ok(png) => self.add(&format!("{name}.png"), png),
            Err(why) => self.no_font = Some(why),
        }
    }
}

/// How the file names of a workload's charts begin. Benchmarks may have no group, or one whose
/// name has no letter that is safe in a file name.
pub fn chart_stem(family: &str, workload: &str) -> String {
    Some(slug(&format!("{family}/{workload}")))
        .filter(|it| !it.is_empty())
        .unwrap_or("benchmarks".into())
}
