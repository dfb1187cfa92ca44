//! Reads dep-info files: the `.d` files in a target folder that list what a build has read.
//!
//! cargo writes one beside each program, for the whole program. rustc writes one for each crate
//! that it compiles, with a hash in its name.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::tree;

/// The length of the hash in a name such as `game-0123456789abcdef.d`.
const HASH_LENGTH: usize = 16;

/// One run of rustc on one crate.
pub struct Compilation {
    /// When rustc wrote the crate's dep-info file, having just read the sources.
    pub time: SystemTime,
    pub files: Vec<PathBuf>,
}

/// The files that cargo built `program` from.
pub fn sources_of(program: &Path) -> Option<Vec<PathBuf>> {
    read(&program.with_extension("d"))
}

/// The last compilation of each crate that was built into the same folder as `program`.
pub fn compilations_beside(program: &Path) -> Vec<Compilation> {
    let mut compilations = Vec::new();
    for folder in ["deps", ".", "../deps"] {
        let Ok(entries) = fs::read_dir(program.with_file_name(folder)) else {
            continue;
        };
        for entry in entries.flatten() {
            let path = entry.path();
            if is_written_by_rustc(&path)
                && let Some(compilation) = Compilation::read(&path)
            {
                compilations.push(compilation);
            }
        }
    }
    compilations
}

/// Every file below `root` that rustc read for the crates beside `program`, relative to `root`.
/// The paths that cargo gives rustc are relative to `workspace_folder`.
pub fn compiled_files(program: &Path, workspace_folder: &Path, root: &Path) -> BTreeSet<PathBuf> {
    let mut compiled = BTreeSet::new();
    for compilation in compilations_beside(program) {
        for file in compilation.files {
            let absolute = tree::normalise(&workspace_folder.join(file));
            if let Ok(relative) = absolute.strip_prefix(root) {
                compiled.insert(relative.to_owned());
            }
        }
    }
    compiled
}

impl Compilation {
    /// `None` for a run of clippy. That builds nothing, and lists files that rustc does not read,
    /// such as `Cargo.toml`. They would seem to be unbuilt until clippy ran again.
    fn read(dep_info_file: &Path) -> Option<Self> {
        let text = fs::read_to_string(dep_info_file).ok()?;
        if text.contains("\n# env-dep:CLIPPY_ARGS") {
            return None;
        }
        Some(Self {
            time: dep_info_file.metadata().ok()?.modified().ok()?,
            files: parse_rule(text.lines().next()?),
        })
    }
}

fn is_written_by_rustc(file: &Path) -> bool {
    let is_dep_info = file.extension().is_some_and(|extension| extension == "d");
    let stem = file
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default();
    let has_hash = stem
        .rsplit_once('-')
        .is_some_and(|(_, hash)| hash.len() == HASH_LENGTH);
    is_dep_info && has_hash
}

fn read(dep_info_file: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read_to_string(dep_info_file).ok()?;
    let rule = text.lines().next()?;
    Some(parse_rule(rule))
}

/// The inputs of a makefile rule, `OUTPUT: INPUT INPUT...`, in which only a space is escaped.
fn parse_rule(rule: &str) -> Vec<PathBuf> {
    // No path holds a NUL, so that stands for an escaped space while the rule is split.
    let rule = rule.replace("\\ ", "\0");
    let mut files = Vec::new();
    for word in rule.split_whitespace().skip(1) {
        let file = PathBuf::from(word.replace('\0', " "));
        // A build script may watch git's files to learn the commit, and those are not code.
        let belongs_to_git = file.iter().any(|part| part == ".git");
        if !belongs_to_git {
            files.push(file);
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_space_is_part_of_a_path() {
        let files = parse_rule(r"my\ game: src/main.rs my\ assets/map.txt");
        assert_eq!(
            files,
            [Path::new("src/main.rs"), Path::new("my assets/map.txt")]
        );
    }

    #[test]
    fn a_run_of_clippy_is_no_compilation() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("game-0000000000000001.d", "game: src/main.rs\n");
        write(
            "game-0000000000000002.d",
            "game: src/main.rs Cargo.toml\n\n# env-dep:CLIPPY_ARGS=\n",
        );
        let compilations = compilations_beside(&folder.path().join("game"));
        let files: Vec<_> = compilations
            .into_iter()
            .map(|compilation| compilation.files)
            .collect();
        assert_eq!(files, [[Path::new("src/main.rs")]]);
    }

    #[test]
    fn the_files_of_git_are_not_sources() {
        assert_eq!(
            parse_rule("game: build.rs .git/HEAD"),
            [Path::new("build.rs")]
        );
    }
}
