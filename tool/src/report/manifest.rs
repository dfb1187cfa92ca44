//! The list of the files that a command wrote, so that `--force` removes those and no others.

use std::fs;
use std::path::Path;

use crate::results::Checksum;

pub const NAME: &str = ".patternbench-files";

pub struct Written {
    pub name: String,
    pub is_edited: bool,
}

/// A line for each file: its name, a tab, and a digest of its bytes.
pub fn text(files: &[(String, Vec<u8>)]) -> String {
    files.iter().map(|(name, bytes)| format!("{name}\t{}\n", Checksum::of_bytes(bytes))).collect()
}

/// The listed files that are still in `folder`. A name that leads out of it is ignored.
pub fn read(folder: &Path) -> Vec<Written> {
    let modified = |name: &str| fs::metadata(folder.join(name)).and_then(|it| it.modified()).ok();
    let written = |line: &str| {
        let (name, digest) =
            line.split_once('\t').map_or((line, None), |(name, digest)| (name, Some(digest)));
        let is_inside = !name.strip_prefix("charts/").unwrap_or(name).contains(['/', '\\', ':']);
        let bytes = is_inside.then(|| fs::read(folder.join(name)).ok())??;
        // With no digest, the times tell: the list is written after its files.
        let is_edited = digest.map_or(modified(name) > modified(NAME), |it| {
            it != Checksum::of_bytes(&bytes).to_string()
        });
        Some(Written { name: name.into(), is_edited })
    };
    fs::read_to_string(folder.join(NAME)).unwrap_or_default().lines().filter_map(written).collect()
}
