//! Checks that the running program was built from the code as it is now.
//!
//! A program that holds a suite measures the code that was compiled into it. If the user has edited
//! that code since, a gate would judge the wrong version.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use patternbench_text::command;

use super::dep_info::{self, Compilation};

/// What the user calls this program.
pub fn own_name() -> String {
    let program = env::current_exe().unwrap_or_default();
    program
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The command that builds this program and starts it, or its bare name if it is not in a cargo
/// project.
pub fn run_command() -> Vec<String> {
    let program = env::current_exe().unwrap_or_default();
    let name = own_name();
    if dep_info::sources_of(&program).is_none() && project_root().is_none() {
        return vec![name];
    }
    let is_example = program
        .parent()
        .is_some_and(|folder| folder.ends_with("examples"));
    let kind = if is_example { "--example" } else { "--bin" };
    ["cargo", "run", "--release", kind, &name, "--"]
        .map(String::from)
        .into()
}

/// Whether this program is a fresh build of the project that the current folder is in.
pub fn is_built_here() -> bool {
    project_root().is_some() && ensure_up_to_date().is_ok()
}

/// Fails if an edit has not been built, or if this program was not built from the project here.
pub fn ensure_up_to_date() -> Result<()> {
    let program = env::current_exe()?;
    let remedy = format!("Start the gate with `{} gate`", command(run_command()));
    let mut inputs = dep_info::sources_of(&program).unwrap_or_default();
    if let Some(root) = project_root() {
        for file in &mut inputs {
            *file = root.join(&*file);
        }
        ensure!(
            inputs.iter().any(|file| is_below(file, &root)),
            "this program is a copy, or was built elsewhere, \
             so it may not hold the code of the project here. {remedy}"
        );
        // cargo does not link again after every edit to a manifest, so a newer manifest proves
        // nothing if cargo has just started this program. Otherwise it must count as an edit.
        let was_started_by_cargo = env::var_os("CARGO_MANIFEST_DIR").is_some();
        if !was_started_by_cargo {
            let manifests = possible_manifests(&inputs, &root);
            inputs.extend(manifests);
            inputs.push(root.join("Cargo.lock"));
        }
    }

    let link_time = program.metadata()?.modified()?;
    let compilations = dep_info::compilations_beside(&program);
    for file in &inputs {
        if let Some(edit_time) = last_edit_time(file)
            && edit_time > time_built_in(file, &compilations, link_time)
        {
            bail!(
                "{} was edited after this program was built. {remedy}",
                file.display()
            );
        }
    }
    Ok(())
}

fn is_below(file: &Path, root: &Path) -> bool {
    dunce::canonicalize(file).is_ok_and(|file| file.starts_with(root))
}

/// Every path from `root` down to each of `sources` at which there may be a `Cargo.toml`.
fn possible_manifests(sources: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    sources
        .iter()
        .flat_map(|file| file.ancestors())
        .filter(|folder| folder.starts_with(root))
        .map(|folder| folder.join("Cargo.toml"))
        .collect()
}

/// Returns `None` for a folder, and for a file that does not exist.
fn last_edit_time(path: &Path) -> Option<SystemTime> {
    let metadata = path.metadata().ok()?;
    if metadata.is_file() {
        metadata.modified().ok()
    } else {
        None
    }
}

/// The time of the version of `file` that is in the program.
///
/// The link time alone would not do. An edit that is saved during a build is older than the
/// program, and yet is not in it.
fn time_built_in(file: &Path, compilations: &[Compilation], link_time: SystemTime) -> SystemTime {
    let last_read = compilations
        .iter()
        .filter(|compilation| compilation.files.iter().any(|read| file.ends_with(read)))
        .map(|compilation| compilation.time)
        .max();
    match last_read {
        Some(time) => time.min(link_time),
        None => link_time,
    }
}

/// The root of the cargo project that the current folder is in, if that project uses patternbench.
fn project_root() -> Option<PathBuf> {
    let current_folder = dunce::canonicalize(".").ok()?;
    let root = current_folder
        .ancestors()
        .find(|folder| folder.join("Cargo.lock").is_file())?;
    let lock_file = fs::read_to_string(root.join("Cargo.lock")).ok()?;
    let uses_patternbench = lock_file.contains("name = \"patternbench\"");
    uses_patternbench.then(|| root.to_owned())
}
