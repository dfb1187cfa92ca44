//! Reads the files that the linker read: object files, archives of them, shared libraries and scripts.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;
use object::read::elf::ElfFile64;
use object::{Endianness, FileKind, Object, ObjectKind, ObjectSymbol};
use rayon::prelude::*;

use super::files::Side;
use super::object_file::{ObjectFile, SymbolName};
use super::runtime;

/// The inputs that have been read. The programs of one build share most of them.
#[derive(Default)]
pub struct ObjectCache(HashMap<PathBuf, Input>);

#[derive(Default)]
pub(super) struct Input {
    pub objects: Vec<Arc<ObjectFile>>,
    /// What it defines, if it is a shared library other than the C library.
    pub opaque_symbols: Vec<SymbolName>,
}

impl ObjectCache {
    pub(super) fn add(&mut self, paths: &[PathBuf], side: &Side) -> Result<()> {
        let read = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // From here, a relative path would lead into the user's own folder, for both sides.
            ensure!(path.is_absolute(), "{name} is linked by a relative path");
            let input =
                Input::read(path, &name, side).with_context(|| format!("cannot read {name}"))?;
            Ok((path.clone(), input))
        };
        let unread = paths.par_iter().filter(|&path| !self.0.contains_key(path));
        let added: Vec<_> = unread.map(read).collect::<Result<_>>()?;
        self.0.extend(added);
        Ok(())
    }

    /// `path` must have been added.
    pub(super) fn get(&self, path: &Path) -> &Input {
        &self.0[path]
    }
}

impl Input {
    fn read(path: &Path, file_name: &str, side: &Side) -> Result<Self> {
        let mut input = Self::default();
        if runtime::is_system_library(file_name) && !path.starts_with(&side.folder) {
            return Ok(input);
        }
        let bytes = fs::read(path)?;
        let bytes = &bytes[..];
        if let Ok(FileKind::Archive) = FileKind::parse(bytes) {
            input.objects = objects_in_archive(bytes, side)?;
            return Ok(input);
        }
        let is_a_script = std::str::from_utf8(bytes).is_ok();
        if is_a_script {
            return Ok(input);
        }
        let elf = ElfFile64::<Endianness>::parse(bytes)?;
        if elf.kind() == ObjectKind::Dynamic {
            for symbol in elf
                .dynamic_symbols()
                .filter(|symbol| !symbol.is_undefined())
            {
                input
                    .opaque_symbols
                    .push(SymbolName::of(symbol.name_bytes()?));
            }
        } else {
            input
                .objects
                .push(Arc::new(ObjectFile::parse(bytes, side)?));
        }
        Ok(input)
    }
}

fn objects_in_archive(bytes: &[u8], side: &Side) -> Result<Vec<Arc<ObjectFile>>> {
    let archive = ArchiveFile::parse(bytes)?;
    ensure!(!archive.is_thin(), "it is a thin archive");
    let mut objects = Vec::new();
    for member in archive.members() {
        let member = member?;
        // This is what the compiler knows about a crate, and holds no code.
        if !member.name().starts_with(b"lib.rmeta") {
            objects.push(Arc::new(ObjectFile::parse(member.data(bytes)?, side)?));
        }
    }
    Ok(objects)
}
