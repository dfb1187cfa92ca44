//! Finds what a comparison of two builds cannot vouch for, because both builds share it.

use std::path::PathBuf;

use patternbench_measure::project::{Built, is_vendored};
use patternbench_text::list;

use crate::MergeBase;

/// Both sides are built with the working tree's version of these files.
const SHARED_SETTINGS: [&str; 4] = [
    ".cargo/config.toml",
    ".cargo/config",
    "rust-toolchain.toml",
    "rust-toolchain",
];

/// Why the files that differ between the sides may not be the change that the user means to check.
pub fn caveats_on_edits(edited_files: &[PathBuf], base: &MergeBase) -> Vec<String> {
    let mut caveats = Vec::new();
    if edited_files.is_empty() {
        caveats.push("both sides have the very same sources".into());
    }
    let mut shared = Vec::new();
    let is_in_a_vendored_package = |file: &PathBuf| is_vendored(&base.repository.root.join(file));
    if edited_files.iter().any(is_in_a_vendored_package) {
        shared.push("a vendored dependency".into());
    }
    for file in edited_files {
        if SHARED_SETTINGS.iter().any(|name| file.ends_with(name)) {
            shared.push(file.display().to_string());
        }
    }
    for what in shared {
        caveats.push(format!(
            "no change to {what} is checked: both sides get the working tree's"
        ));
    }
    caveats
}

/// A caveat for each kind of code that git does not hold, and that both sides get as it is now.
pub fn caveats_on_shared_code(built: &Built) -> Vec<String> {
    const MOST_NAMED: usize = 3;
    let mut caveats = Vec::new();
    if !built.outside.is_empty() {
        caveats.push(format!(
            "no change to {} is checked: \
             a path dependency outside the repository is the same on both sides",
            list(built.outside.clone())
        ));
    }
    let ignored = &built.compiled_and_ignored;
    let mut names: Vec<String> = ignored
        .iter()
        .take(MOST_NAMED)
        .map(|file| file.display().to_string())
        .collect();
    if ignored.len() > MOST_NAMED {
        names.push(format!("{} more files", ignored.len() - MOST_NAMED));
    }
    if !names.is_empty() {
        caveats.push(format!(
            "no change to {} is checked: what git ignores is the same on both sides",
            list(names)
        ));
    }
    caveats
}
