//! The list of the files that a command wrote, so that `--force` removes those and no others.

use std::fs;
use std::path::Path;

use patternbench_report::File;
use patternbench_results::Checksum;

pub const NAME: &str = ".patternbench-files";

pub struct Written {
    pub name: String,
    pub is_edited: bool,
}

/// A line for each file: its name, a tab, and a digest of its bytes.
pub fn text(files: &[File]) -> String {
    files
        .iter()
        .map(|File { name, bytes }| format!("{name}\t{}\n", Checksum::of_bytes(bytes)))
        .collect()
}

/// The listed files that are still in `folder`. A name that leads out of it is ignored.
pub fn read(folder: &Path) -> Vec<Written> {
    let text = fs::read_to_string(folder.join(NAME)).unwrap_or_default();
    text.lines()
        .filter_map(|line| read_line(folder, line))
        .collect()
}

fn read_line(folder: &Path, line: &str) -> Option<Written> {
    let mut columns = line.splitn(2, '\t');
    let name = columns.next()?;
    if name
        .strip_prefix("charts/")
        .unwrap_or(name)
        .contains(['/', '\\', ':'])
    {
        return None;
    }
    let bytes = fs::read(folder.join(name)).ok()?;
    let modified = |name: &str| {
        fs::metadata(folder.join(name))
            .and_then(|file| file.modified())
            .ok()
    };
    let is_edited = match columns.next() {
        Some(digest) => digest != Checksum::of_bytes(&bytes).to_string(),
        // A list from version 0.1 has no digests. It was written after its files.
        None => modified(name) > modified(NAME),
    };
    Some(Written {
        name: name.into(),
        is_edited,
    })
}
