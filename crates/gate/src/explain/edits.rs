//! Knows which lines of the user's code a change has touched, and where it has moved the others.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use patternbench_measure::project::{Project, Slot};
use patternbench_results::SourceLine;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The edits to each Rust file that differs between two sides. The default has none.
#[derive(Default)]
pub struct Edits(HashMap<String, FileEdits>);

struct FileEdits {
    /// Together they cover both versions of the file, in order.
    runs: Vec<Run>,
    new_lines: Vec<String>,
}

/// Lines in a row that were all kept, or all edited. They are counted from 0.
struct Run {
    old: Range<usize>,
    new: Range<usize>,
    is_edited: bool,
}

/// A name for a line that is the same on both sides. All the lines of one edit have the same.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// A line that was kept, by its number on the new side.
    Kept {
        file: String,
        number: u32,
    },
    Edited {
        file: String,
        edit: usize,
    },
}

impl Edits {
    /// Compares `edited_files` in the two copies that `project` has built.
    pub fn of(project: &Project, edited_files: &[PathBuf]) -> Self {
        let mut edits = Self::default();
        for file in edited_files {
            if file.extension().is_some_and(|extension| extension == "rs") {
                let name = file.to_string_lossy().replace('\\', "/");
                let old = project.text_in(Slot::Old, file);
                let new = project.text_in(Slot::New, file);
                edits.add(name, &old, &new);
            }
        }
        edits
    }

    pub(super) fn add(&mut self, file: String, old: &str, new: &str) {
        // A line that has only been indented is not to blame for anything.
        let old_lines: Vec<&str> = old.lines().map(str::trim).collect();
        let new_lines: Vec<&str> = new.lines().map(str::trim).collect();
        let mut runs = Vec::new();
        for operation in capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines) {
            runs.push(Run {
                old: operation.old_range(),
                new: operation.new_range(),
                is_edited: operation.tag() != DiffTag::Equal,
            });
        }
        let new_lines = new.lines().map(String::from).collect();
        self.0.insert(file, FileEdits { runs, new_lines });
    }

    pub(super) fn place_of(&self, line: &SourceLine, side: Slot) -> Place {
        let file = line.file.clone();
        let index = (line.number as usize).saturating_sub(1);
        let runs = self.0.get(&file).map_or(&[][..], |edits| &edits.runs);
        for (edit, run) in runs.iter().enumerate() {
            let lines = match side {
                Slot::Old => &run.old,
                Slot::New => &run.new,
            };
            if !lines.contains(&index) {
                continue;
            }
            if run.is_edited {
                return Place::Edited { file, edit };
            }
            let number = (run.new.start + index - lines.start + 1) as u32;
            return Place::Kept { file, number };
        }
        let number = line.number;
        Place::Kept { file, number }
    }

    /// If `line` of the new side only closes a block, this is the last edited line of that block.
    ///
    /// Values are dropped at the end of their block. If that costs more than it did, the cause is most
    /// likely a new value.
    pub(super) fn last_edit_in_block_closed_by(&self, line: &SourceLine) -> Option<SourceLine> {
        if !line.text.starts_with('}') || line.text.contains(char::is_alphanumeric) {
            return None;
        }
        let edits = self.0.get(&line.file)?;
        let end = (line.number as usize).checked_sub(1)?;
        let depth_of_brace = indentation(edits.new_lines.get(end)?);
        for (index, text) in edits.new_lines[..end].iter().enumerate().rev() {
            let is_code = !text.trim().is_empty() && !text.trim().starts_with("//");
            if !is_code {
                continue;
            }
            let is_edited = |run: &Run| run.is_edited && run.new.contains(&index);
            if edits.runs.iter().any(is_edited) {
                return Some(SourceLine {
                    file: line.file.clone(),
                    number: index as u32 + 1,
                    text: text.trim().into(),
                });
            }
            let opens_the_block = indentation(text) <= depth_of_brace;
            if opens_the_block {
                break;
            }
        }
        None
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
