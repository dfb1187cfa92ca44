//! Copies of source trees that cargo's freshness checks can be trusted on.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The file that says which version of the helpers a folder was filled by.
const STAMP: &str = "patternbench-version";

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

/// What a file of a copy is made from.
pub enum Source {
    File(PathBuf),
    Text(String),
    Link(PathBuf),
}

/// Makes `to` hold exactly `sources`, each given by its path in the copy.
///
/// cargo judges by modification time, so a changed file gets the present time and an unchanged
/// one is left alone. `original` strips from a copy's bytes whatever was added to them later.
pub fn mirror(
    sources: &BTreeMap<PathBuf, Source>,
    to: &Path,
    original: fn(&[u8]) -> &[u8],
) -> Result<()> {
    create_folder(to)?;
    for surplus in files(to)?
        .iter()
        .filter(|name| !sources.contains_key(*name))
    {
        remove(&to.join(surplus))?;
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
    for (name, source) in sources {
        let copy = to.join(name);
        let holds = |bytes: &[u8]| {
            !copy.is_symlink() && fs::read(&copy).is_ok_and(|held| original(&held) == bytes)
        };
        let is_same = match source {
            Source::File(file) => fs::read(file).is_ok_and(|bytes| holds(&bytes)),
            Source::Text(text) => holds(text.as_bytes()),
            Source::Link(target) => fs::read_link(&copy).is_ok_and(|old| old == *target),
        };
        if is_same {
            continue;
        }
        remove(&copy)?;
        match source {
            Source::File(file) => copy_file(file, &copy, SystemTime::now())?,
            Source::Text(text) => write(&copy, text.as_bytes())?,
            Source::Link(target) => link(target, &copy)?,
        }
    }
    Ok(())
}

/// Empties `folder` unless it was [stamped](stamp) with `version`, and says whether it did.
pub fn renew(folder: &Path, version: &str) -> Result<bool> {
    let is_stale = fs::read_to_string(folder.join(STAMP)).ok().as_deref() != Some(version);
    if is_stale {
        remove(folder)?;
    }
    Ok(is_stale)
}

pub fn stamp(folder: &Path, version: &str) -> Result<()> {
    write(&folder.join(STAMP), version.as_bytes())
}

pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Writes a file, in a new folder if need be.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    file.parent().map_or(Ok(()), create_folder)?;
    fs::write(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

/// Copies a file or a folder so that cargo finds its contents as fresh as the originals.
pub fn copy_with_times(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return copy_file(from, to, from.metadata()?.modified()?);
    }
    for name in files(from)? {
        let source = from.join(&name);
        copy_file(
            &source,
            &to.join(name),
            source.symlink_metadata()?.modified()?,
        )?;
    }
    Ok(())
}

/// Removes whatever is at `path`. A link is removed, never followed.
pub fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        // On Windows, a link to a folder is removed as a folder is.
        _ => fs::remove_file(path).or_else(|error| fs::remove_dir(path).or(Err(error))),
    };
    removed.with_context(|| format!("cannot remove {}", path.display()))
}

/// The copy can be written to, even if the original cannot.
pub fn copy_file(source: &Path, copy: &Path, modified: SystemTime) -> Result<()> {
    if let Ok(target) = fs::read_link(source) {
        return link(&target, copy);
    }
    copy.parent().map_or(Ok(()), create_folder)?;
    let copy_bytes = || -> io::Result<()> {
        let mut from = File::open(source)?;
        let mut to = File::create(copy)?;
        io::copy(&mut from, &mut to)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            const OWNER_MAY_WRITE: u32 = 0o200;
            let mode = from.metadata()?.permissions().mode();
            to.set_permissions(fs::Permissions::from_mode(mode | OWNER_MAY_WRITE))?;
        }
        to.set_modified(modified)
    };
    copy_bytes().with_context(|| format!("cannot copy {}", source.display()))
}

pub fn link(target: &Path, name: &Path) -> Result<()> {
    name.parent().map_or(Ok(()), create_folder)?;
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(target, name);
    #[cfg(windows)]
    let linked = if name.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, name)
    } else {
        std::os::windows::fs::symlink_file(target, name)
    };
    linked.with_context(|| format!("cannot make the link {}", name.display()))
}

/// `path` with each `..` taken out, along with the part before it.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            whole.pop();
        } else {
            whole.push(part);
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_another_version_built_is_discarded() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("target");
        write(&folder.join("program"), b"").unwrap();
        stamp(&folder, "one").unwrap();
        assert!(!renew(&folder, "one").unwrap() && folder.join("program").exists());
        assert!(renew(&folder, "two").unwrap() && !folder.join("program").exists());
    }
}
