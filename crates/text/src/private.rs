//! Keeps the paths of this machine, which may name its user, out of what gets published.

use std::path::{Path, PathBuf};

/// A path as it may be shown: from the current folder if it is below that, or else its last name.
pub fn path(path: &Path) -> String {
    if !path.has_root() {
        return path.display().to_string();
    }
    let here = std::env::current_dir()
        .ok()
        .filter(|here| here.parent().is_some());
    let below = here.and_then(|here| path.strip_prefix(here).ok());
    below
        .or(path.file_name().map(Path::new))
        .unwrap_or(Path::new(""))
        .display()
        .to_string()
}

/// `text` with each absolute path shortened so. `known` are paths that it may hold, whose end
/// could not be told if they have a space in them.
pub fn text(text: &str, known: &[&Path]) -> String {
    let mut text = text.to_owned();
    for &whole in known.iter().filter(|it| it.has_root()) {
        text = text.replace(&whole.display().to_string(), &path(whole));
    }
    let folders = [std::env::current_dir().ok(), std::env::home_dir()];
    for (folder, short) in folders.into_iter().zip([".", "~"]) {
        let Some(folder) = folder.filter(|it| it.parent().is_some()) else {
            continue;
        };
        text = replace_folder(&text, &folder.display().to_string(), short);
    }
    let is_edge = |c: char| c.is_whitespace() || "`'\"(),=[]{}<>;".contains(c);
    let shorten = |piece: &str| {
        let word = piece.trim_end_matches(is_edge);
        let is_path = PathBuf::from(word).is_absolute() && word.matches(['/', '\\']).count() > 1;
        if is_path {
            path(word.as_ref()) + &piece[word.len()..]
        } else {
            piece.into()
        }
    };
    text.split_inclusive(is_edge).map(shorten).collect()
}

/// Replaces `folder` wherever it is a whole path or the start of one. In a panic's message it may be
/// quoted as `Debug` does, which doubles each backslash.
fn replace_folder(text: &str, folder: &str, short: &str) -> String {
    let text = text.replace(&folder.replace('\\', "\\\\"), folder);
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let mut replaced = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once(folder) {
        let is_whole = !before.ends_with(is_in_a_name) && !after.starts_with(is_in_a_name);
        replaced += before;
        replaced += if is_whole { short } else { folder };
        rest = after;
    }
    replaced + rest
}

/// A source path without the part that depends on the machine or names its user.
pub fn source(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).collect();
    let start = match parts.iter().rposition(|&part| part == "src") {
        Some(src) if src >= 2 && parts[src - 2] == "library" => src - 1,
        // A `src` that is further up is a folder of projects, not the source of this one.
        Some(src) if parts.len() - src <= 5 && path.ends_with(".rs") => src,
        _ => parts.len() - 1,
    };
    parts[start..].join("/")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_what_is_private() {
        assert_eq!(
            source("/home/kim/game/src/pool/queue.rs"),
            "src/pool/queue.rs"
        );
        assert_eq!(
            source("/rustc/abc/library/core/src/ptr/mod.rs"),
            "core/src/ptr/mod.rs"
        );
        assert_eq!(source(r"C:\Users\kim\game\bench.rs"), "bench.rs");
    }

    #[test]
    fn the_home_folder_goes_wherever_it_stands() {
        let home = std::env::home_dir().unwrap().display().to_string();
        let said = text(
            &format!("no save in {home}. Tried [{home}/a] and PATH=/bin:{home}"),
            &[],
        );
        assert!(
            !said.contains(&home) && said.starts_with("no save in ~."),
            "{said}"
        );
    }

    #[test]
    fn absolute_paths_go_and_ids_stay() {
        let here = std::env::current_dir().unwrap();
        let said = format!(
            "pool/steady/queue: no {}/a/b.json, \"/mnt/kim/c.rs\" or /mnt/my name/d.toml",
            here.display()
        );
        assert_eq!(
            text(&said, &["/mnt/my name/d.toml".as_ref()]),
            "pool/steady/queue: no ./a/b.json, \"c.rs\" or d.toml"
        );
    }
}
