//! Reads what patternbench needs from cargo's configuration: the `.cargo/config.toml` files that
//! apply in the user's current folder, and the environment variables that override them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_config2::Walk;
use toml::{Table, Value};

use super::tree;

struct ConfigFile {
    path: PathBuf,
    contents: Table,
}

impl ConfigFile {
    /// Every file that applies in the current folder, the nearest first.
    fn all() -> Vec<Self> {
        let current_folder = dunce::canonicalize(".").unwrap_or_default();
        Walk::new(&current_folder)
            .map(|path| Self {
                contents: read_toml(&path),
                path,
            })
            .collect()
    }

    /// The entries of a top-level table, such as `[env]`.
    fn entries(&self, table_name: &str) -> impl Iterator<Item = (&String, &Value)> {
        let table = self.contents.get(table_name).and_then(Value::as_table);
        table.into_iter().flatten()
    }

    /// The folder that holds the `.cargo` folder. The file's relative paths start from there.
    fn base_folder(&self) -> Option<&Path> {
        self.path.parent()?.parent()
    }
}

/// The contents of a TOML file. They are empty if the file cannot be read or parsed.
pub fn read_toml(file: &Path) -> Table {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.parse().unwrap_or_default()
}

/// What environment variables and configuration files change in cargo's optimised profiles.
pub fn profile_settings() -> Vec<String> {
    let mut settings = profile_settings_from_variables();
    for file in ConfigFile::all() {
        for (profile, values) in file.entries("profile") {
            if !is_debug_profile(profile) {
                settings.push(format!("profile.{profile}={values}"));
            }
        }
    }
    settings
}

/// Settings such as `release_lto=true`, which comes from `CARGO_PROFILE_RELEASE_LTO`.
fn profile_settings_from_variables() -> Vec<String> {
    let mut settings = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().to_lowercase();
        let Some(key) = name.strip_prefix("cargo_profile_") else {
            continue;
        };
        let profile = key.split('_').next().unwrap_or_default();
        if !is_debug_profile(profile) {
            settings.push(format!("{key}={}", value.to_string_lossy()));
        }
    }
    settings.sort();
    settings
}

fn is_debug_profile(name: &str) -> bool {
    matches!(name, "dev" | "test")
}

/// cargo's arguments that make each `[env]` value with `relative = true` point into `copy`, where
/// it would point into `root`. Both sides would otherwise read the working tree's files.
pub fn redirect_relative_variables(root: &Path, copy: &Path) -> Vec<String> {
    let mut arguments = Vec::new();
    // The nearest file goes last, since a later argument wins as a nearer file does.
    for file in ConfigFile::all().iter().rev() {
        let Some(base) = file.base_folder() else {
            continue;
        };
        let Ok(base_in_root) = base.strip_prefix(root) else {
            continue;
        };
        for (name, entry) in file.entries("env") {
            let Some(path) = relative_path(entry) else {
                continue;
            };
            if tree::normalise(&base.join(path)).starts_with(root) {
                let path_in_copy = copy.join(base_in_root).join(path);
                let name = toml_string(name);
                let value = toml_string(&path_in_copy.to_string_lossy());
                arguments.push(format!("--config=env.{name}.value={value}"));
            }
        }
    }
    arguments
}

/// The value of an `[env]` entry, if the entry has `relative = true`.
fn relative_path(entry: &Value) -> Option<&str> {
    let is_relative = entry.get("relative")?.as_bool()?;
    if is_relative {
        entry.get("value")?.as_str()
    } else {
        None
    }
}

/// `text` with the quotes and escapes that TOML needs.
fn toml_string(text: &str) -> String {
    Value::from(text).to_string()
}
