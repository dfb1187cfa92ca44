//! Keeps the paths of this machine, which may name its user, out of what gets published.

use std::env;
use std::path::Path;

/// A path as it may be shown. A relative path is left as it is. An absolute one is given from the
/// current folder if it is below that, and is otherwise cut down to its last name.
pub fn path(path: &Path) -> String {
    if !path.has_root() {
        return path.display().to_string();
    }
    if let Ok(current_folder) = env::current_dir()
        && !is_root(&current_folder)
        && let Ok(relative) = path.strip_prefix(&current_folder)
    {
        return relative.display().to_string();
    }
    path.file_name().unwrap_or_default().display().to_string()
}

/// Every path is below the root, so giving a path from there would hide nothing.
fn is_root(folder: &Path) -> bool {
    folder.parent().is_none()
}

/// `text` with each absolute path in it shortened. The current folder becomes `.`, the home folder
/// becomes `~`, and other paths are shown as by [`path`].
///
/// `known` lists paths that the text may hold. The end of a path with a space in it can be found
/// only if it is listed.
pub fn text(text: &str, known: &[&Path]) -> String {
    let mut text = text.to_owned();
    for known_path in known {
        if known_path.has_root() {
            text = text.replace(&known_path.display().to_string(), &path(known_path));
        }
    }
    if let Ok(current_folder) = env::current_dir() {
        text = replace_folder(&text, &current_folder, ".");
    }
    if let Some(home_folder) = env::home_dir() {
        text = replace_folder(&text, &home_folder, "~");
    }
    shorten_absolute_paths(&text)
}

/// Replaces `folder` wherever it is a whole path or the start of one, unless it is the root.
fn replace_folder(text: &str, folder: &Path, replacement: &str) -> String {
    if is_root(folder) {
        return text.to_owned();
    }
    let folder = folder.display().to_string();
    // A panic's message may quote the folder as `Debug` does, which doubles each backslash.
    let debug_form = folder.replace('\\', "\\\\");
    let text = text.replace(&debug_form, &folder);

    let continues_a_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let mut replaced = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once(&folder) {
        let is_whole = !before.ends_with(continues_a_name) && !after.starts_with(continues_a_name);
        replaced += before;
        replaced += if is_whole { replacement } else { &folder };
        rest = after;
    }
    replaced + rest
}

/// Shortens each word that is an absolute path with at least two separators.
fn shorten_absolute_paths(text: &str) -> String {
    let ends_a_word = |c: char| c.is_whitespace() || "`'\"(),=[]{}<>;".contains(c);
    let mut shortened = String::new();
    for piece in text.split_inclusive(ends_a_word) {
        let word = piece.trim_end_matches(ends_a_word);
        let separator_count = word.matches(['/', '\\']).count();
        if Path::new(word).is_absolute() && separator_count > 1 {
            shortened += &path(Path::new(word));
            shortened += &piece[word.len()..];
        } else {
            shortened += piece;
        }
    }
    shortened
}

/// The path of a source file, without the part that depends on the machine or names its user.
pub fn source(path: &str) -> String {
    /// A `src` that is further up than this is a folder of projects, not the source of this one.
    const MOST_PARTS_FROM_SRC: usize = 5;

    let parts: Vec<&str> = path.split(['/', '\\']).collect();
    let first_kept = match parts.iter().rposition(|&part| part == "src") {
        // In the standard library, the crate's name is kept too: `core/src/ptr/mod.rs`.
        Some(src) if src >= 2 && parts[src - 2] == "library" => src - 1,
        Some(src) if parts.len() - src <= MOST_PARTS_FROM_SRC && path.ends_with(".rs") => src,
        _ => parts.len() - 1,
    };
    parts[first_kept..].join("/")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_source_path_starts_at_src() {
        assert_eq!(
            source("/home/kim/game/src/pool/queue.rs"),
            "src/pool/queue.rs"
        );
    }

    #[test]
    fn a_source_path_in_the_standard_library_keeps_its_crate() {
        assert_eq!(
            source("/rustc/abc/library/core/src/ptr/mod.rs"),
            "core/src/ptr/mod.rs"
        );
    }

    #[test]
    fn a_source_path_with_no_src_keeps_only_its_file_name() {
        assert_eq!(source(r"C:\Users\kim\game\bench.rs"), "bench.rs");
    }

    #[test]
    fn the_home_folder_is_hidden_wherever_it_stands() {
        let home = env::home_dir().unwrap().display().to_string();
        let message = format!("no save in {home}. Tried [{home}/a] and PATH=/bin:{home}");
        let shown = text(&message, &[]);
        assert!(!shown.contains(&home), "{shown}");
        assert!(shown.starts_with("no save in ~."), "{shown}");
    }

    #[test]
    fn absolute_paths_are_shortened_and_case_ids_are_not() {
        let current_folder = env::current_dir().unwrap();
        let message = format!(
            "pool/steady/queue: no {}/a/b.json, \"/mnt/kim/c.rs\" or /mnt/my name/d.toml",
            current_folder.display()
        );
        assert_eq!(
            text(&message, &["/mnt/my name/d.toml".as_ref()]),
            "pool/steady/queue: no ./a/b.json, \"c.rs\" or d.toml"
        );
    }
}
