//! Copies of source trees that cargo's freshness checks can be trusted on.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The files and links below `folder`, by their path from it.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// Makes `to` hold exactly `sources`, each given as a file and its path in the copy.
///
/// cargo judges by modification time, so a changed file gets the present time and an unchanged
/// one is left alone.
pub fn mirror(sources: &[(PathBuf, PathBuf)], to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    let wanted: HashSet<&PathBuf> = sources.iter().map(|(_, name)| name).collect();
    for surplus in files(to)?.iter().filter(|name| !wanted.contains(name)) {
        fs::remove_file(to.join(surplus))?;
    }
    // cargo would take an emptied folder for a member of `crates/*`. Only those can be removed.
    for folder in WalkDir::new(to)
        .min_depth(1)
        .contents_first(true)
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_dir())
    {
        let _ = fs::remove_dir(folder.path());
    }
    for (source, name) in sources {
        let copy = to.join(name);
        let is_same = match fs::read_link(source) {
            Ok(target) => fs::read_link(&copy).is_ok_and(|old| old == target),
            Err(_) => !copy.is_symlink() && fs::read(&copy).ok() == Some(fs::read(source)?),
        };
        if !is_same {
            remove(&copy)?;
            copy_file(source, &copy, SystemTime::now())
                .with_context(|| format!("cannot copy {}", source.display()))?;
        }
    }
    Ok(())
}

/// Copies a folder so that cargo finds its contents as fresh as the originals.
pub fn copy_with_times(from: &Path, to: &Path) -> Result<()> {
    for name in files(from)? {
        let source = from.join(&name);
        copy_file(&source, &to.join(name), source.symlink_metadata()?.modified()?)?;
    }
    Ok(())
}

/// Removes whatever is at `path`. A link is removed, never followed.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(found) if found.is_file() => fs::remove_file(path),
        _ => fs::remove_dir_all(path),
    }
}

fn copy_file(source: &Path, copy: &Path, modified: SystemTime) -> io::Result<()> {
    copy.parent().map_or(Ok(()), fs::create_dir_all)?;
    if let Ok(target) = fs::read_link(source) {
        return link(&target, copy);
    }
    let (mut from, mut to) = (File::open(source)?, File::create(copy)?);
    io::copy(&mut from, &mut to)?;
    to.set_modified(modified)?;
    to.set_permissions(from.metadata()?.permissions())
}

fn link(target: &Path, name: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, name);
    #[cfg(windows)]
    if name.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, name)
    } else {
        std::os::windows::fs::symlink_file(target, name)
    }
}
