//! Whether the running program was built from the code as it is now.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use patternbench_text::command;

use super::tree::without_dots;

/// The files that cargo built `program` from, out of the list that it writes beside it.
pub fn sources(program: &Path) -> Option<Vec<PathBuf>> {
    let list = fs::read_to_string(program.with_extension("d")).ok()?;
    // Its first line is a rule of a makefile, in which only a space is escaped.
    let list = list.lines().next()?.replace("\\ ", "\0");
    let files = list
        .split_whitespace()
        .skip(1)
        .map(|file| PathBuf::from(file.replace('\0', " ")));
    // A build script may watch the commit, which is no code.
    Some(
        files
            .filter(|file| file.iter().all(|part| part != ".git"))
            .collect(),
    )
}

/// What the user calls this program.
pub fn own_name() -> String {
    std::env::current_exe()
        .unwrap_or_default()
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The words that build this program and start it, or its bare name if cargo did not put it here.
pub fn run_command() -> Vec<String> {
    let program = std::env::current_exe().unwrap_or_default();
    let name = own_name();
    if sources(&program).is_none() && project().is_none() {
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

/// Fails if an edit has not been built, or if the project here is not what this was built from.
pub fn ensure_up_to_date() -> Result<()> {
    let (program, project) = (std::env::current_exe()?, project());
    let remedy = format!("Start the gate with `{} gate`", command(run_command()));
    let mut files = sources(&program).unwrap_or_default();
    if let Some(root) = project {
        files.iter_mut().for_each(|file| *file = root.join(&*file));
        ensure!(
            files
                .iter()
                .any(|file| dunce::canonicalize(file).is_ok_and(|file| file.starts_with(&root))),
            "this program is a copy, or was built elsewhere, so it may not hold the code of the project here. {remedy}"
        );
        // cargo does not link again after every edit to these, so only it can call them fresh.
        if std::env::var_os("CARGO_MANIFEST_DIR").is_none() {
            let folders = files
                .iter()
                .flat_map(|file| file.ancestors())
                .filter(|it| it.starts_with(&root));
            let manifests: Vec<PathBuf> = folders.map(|folder| folder.join("Cargo.toml")).collect();
            files.extend(manifests.into_iter().chain([root.join("Cargo.lock")]));
        }
    }
    let (linked, compilations) = (program.metadata()?.modified()?, compilations(&program));
    // An edit that is saved during a build is older than the program, and yet not in it.
    let built = |file: &Path| {
        let reading = compilations
            .iter()
            .filter(|(_, read)| read.iter().any(|it| file.ends_with(it)));
        reading
            .map(|(when, _)| *when)
            .max()
            .map_or(linked, |when| when.min(linked))
    };
    let is_newer = |file: &&PathBuf| {
        file.metadata()
            .is_ok_and(|it| it.is_file() && it.modified().is_ok_and(|edited| edited > built(file)))
    };
    if let Some(file) = files.iter().find(is_newer) {
        bail!(
            "{} was edited after this program was built. {remedy}",
            file.display()
        );
    }
    Ok(())
}

/// Every file below `root` that the compiler read for the crates beside `program`. cargo gives the
/// compiler paths from the `workspace` folder.
pub fn compiled_beside(program: &Path, workspace: &Path, root: &Path) -> BTreeSet<PathBuf> {
    let read = compilations(program)
        .into_iter()
        .flat_map(|(_, files)| files);
    let below_root = |file| {
        Some(
            without_dots(&workspace.join(file))
                .strip_prefix(root)
                .ok()?
                .to_owned(),
        )
    };
    read.filter_map(below_root).collect()
}

/// When the compiler last read each crate beside `program`, and which files it read.
fn compilations(program: &Path) -> Vec<(SystemTime, Vec<PathBuf>)> {
    let folders = ["deps", ".", "../deps"].map(|name| program.with_file_name(name));
    let files = folders
        .iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let is_rustcs = |list: &PathBuf| {
        let hash = list
            .file_stem()
            .and_then(|stem| stem.to_str()?.rsplit_once('-'));
        list.extension().is_some_and(|it| it == "d")
            && hash.is_some_and(|(_, hash)| hash.len() == 16)
    };
    let read = |list: PathBuf| Some((list.metadata().ok()?.modified().ok()?, sources(&list)?));
    files.filter(is_rustcs).filter_map(read).collect()
}

/// Whether this program is a fresh build of the project that the current folder is in.
pub fn is_built_here() -> bool {
    project().is_some() && ensure_up_to_date().is_ok()
}

/// The root of the cargo project that the current folder is in, if it uses patternbench.
fn project() -> Option<PathBuf> {
    let here = dunce::canonicalize(".").ok()?;
    let root = here
        .ancestors()
        .find(|folder| folder.join("Cargo.lock").is_file())?;
    let lock = fs::read_to_string(root.join("Cargo.lock")).ok()?;
    lock.contains("name = \"patternbench\"")
        .then(|| root.to_owned())
}
