//! Sees which of a side's files are opened, by a program or by any process that it starts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Fingerprint;
use super::files::Side;

pub struct FileWatch<'a> {
    side: &'a Side,
    folders: system::WatchedFolders,
}

impl<'a> FileWatch<'a> {
    /// Watches the copy of the sources and the target folder, which has what build scripts wrote.
    pub fn start(side: &'a Side) -> Result<Self> {
        let folders = system::WatchedFolders::below(&side.folder)?;
        Ok(Self { side, folders })
    }

    /// Calls `run`, which starts `program`. Returns its result, and a digest of the other files that
    /// were opened meanwhile.
    pub fn during<T>(
        &self,
        program: &Path,
        run: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Fingerprint)> {
        let _opened_before = self.folders.take_opened()?;
        let result = run()?;
        let mut opened: BTreeSet<PathBuf> = self.folders.take_opened()?;
        opened.remove(program);
        let fingerprint = |path: &PathBuf| self.side.fingerprint_of_input(path);
        let files: Vec<Fingerprint> = opened.iter().map(fingerprint).collect();
        Ok((result, Fingerprint::of(files)))
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::collections::{BTreeSet, HashMap};
    use std::ffi::OsStr;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};

    use anyhow::{Context, Result, ensure};
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;
    use walkdir::WalkDir;

    const NO_WATCH: &str = "the system cannot watch for the files that are opened";

    pub struct WatchedFolders {
        inotify: OwnedFd,
        by_descriptor: HashMap<i32, PathBuf>,
    }

    impl WatchedFolders {
        pub fn below(root: &Path) -> Result<Self> {
            // They are all listed first, since listing a watched folder would be an event.
            let mut folders = Vec::new();
            let entries = WalkDir::new(root).into_iter();
            // cargo has a folder there for each crate, which no program reads.
            for entry in entries.filter_entry(|entry| entry.file_name() != ".fingerprint") {
                let entry = entry?;
                if entry.file_type().is_dir() {
                    folders.push(entry.into_path());
                }
            }
            let flags = CreateFlags::CLOEXEC | CreateFlags::NONBLOCK;
            let inotify = inotify::init(flags).context(NO_WATCH)?;
            let mut by_descriptor = HashMap::new();
            for folder in folders {
                let descriptor = inotify::add_watch(&inotify, &folder, WatchFlags::OPEN);
                by_descriptor.insert(descriptor.context(NO_WATCH)?, folder);
            }
            Ok(Self {
                inotify,
                by_descriptor,
            })
        }

        /// The files and folders that were opened since the last call.
        pub fn take_opened(&self) -> Result<BTreeSet<PathBuf>> {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
            let mut opened = BTreeSet::new();
            loop {
                let event = match events.next() {
                    Err(Errno::WOULDBLOCK) => return Ok(opened),
                    event => event.context(NO_WATCH)?,
                };
                ensure!(
                    !event.events().contains(ReadFlags::QUEUE_OVERFLOW),
                    "more files were opened than the system can report"
                );
                let mut path = self.by_descriptor[&event.wd()].clone();
                if let Some(name) = event.file_name() {
                    path.push(OsStr::from_bytes(name.to_bytes()));
                }
                opened.insert(path);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};

    use anyhow::{Result, bail};

    pub enum WatchedFolders {}

    impl WatchedFolders {
        pub fn below(_root: &Path) -> Result<Self> {
            bail!("that takes Linux")
        }

        pub fn take_opened(&self) -> Result<BTreeSet<PathBuf>> {
            match *self {}
        }
    }
}
