//! Reads what patternbench needs from the cargo configuration files that apply in the user's folder.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_config2::Walk;
use toml::{Table, Value};

use super::tree;

/// Each file with its contents, the nearest first.
fn files() -> Vec<(PathBuf, Table)> {
    let here = dunce::canonicalize(".").unwrap_or_default();
    let read = |file: PathBuf| {
        let table = fs::read_to_string(&file)
            .unwrap_or_default()
            .parse()
            .unwrap_or_default();
        (file, table)
    };
    Walk::new(&here).map(read).collect()
}

fn entries<'a>(table: &'a Table, key: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    table
        .get(key)
        .and_then(Value::as_table)
        .into_iter()
        .flatten()
}

/// What variables and configuration files change in cargo's optimised profiles.
pub fn profile_settings() -> Vec<String> {
    let is_for_debugging = |profile: &str| ["dev", "test"].contains(&profile);
    let mut settings = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().to_lowercase();
        let Some(key) = name.strip_prefix("cargo_profile_") else {
            continue;
        };
        if !is_for_debugging(key.split('_').next().unwrap_or_default()) {
            settings.push(format!("{key}={}", value.to_string_lossy()));
        }
    }
    settings.sort();
    for (_, table) in files() {
        for (name, keys) in entries(&table, "profile").filter(|(name, _)| !is_for_debugging(name)) {
            settings.push(format!("profile.{name}={keys}"));
        }
    }
    settings
}

/// cargo's arguments that make each `[env]` value with `relative = true` lead into `copy`, where it
/// would lead into `root`. Both sides would otherwise read the working tree's files.
pub fn variables_into_copy(root: &Path, copy: &Path) -> Vec<String> {
    let mut arguments = Vec::new();
    // A later argument wins, as a nearer file does.
    for (file, table) in files().iter().rev() {
        for (name, entry) in entries(table, "env") {
            let is_relative = entry.get("relative").and_then(Value::as_bool) == Some(true);
            let value = entry
                .get("value")
                .and_then(Value::as_str)
                .filter(|_| is_relative);
            let Some((value, base)) = value.zip(file.ancestors().nth(2)) else {
                continue;
            };
            let Ok(base_below_root) = base.strip_prefix(root) else {
                continue;
            };
            if tree::without_dots(&base.join(value)).starts_with(root) {
                let path = copy.join(base_below_root).join(value);
                let path = Value::from(path.to_string_lossy().as_ref());
                arguments.push(format!(
                    "--config=env.{}.value={path}",
                    Value::from(name.as_str())
                ));
            }
        }
    }
    arguments
}
