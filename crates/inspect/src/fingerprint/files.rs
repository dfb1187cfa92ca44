//! Digests the files of one side of a comparison, so that they can be compared with the other's.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use memchr::memmem::Finder;
use walkdir::WalkDir;

use super::{Fingerprint, Reach};

/// Where one side was built.
#[derive(Clone)]
pub struct Side {
    /// It holds the copy of the sources, and the target folder.
    pub folder: PathBuf,
    /// The copy of the sources.
    pub sources: PathBuf,
    finder_of_folder: Finder<'static>,
}

/// Digests of all the files in a side's copy of the sources.
pub struct ProjectFiles {
    /// Of where each symbolic link leads, which decides what opening it gives.
    links: Fingerprint,
    /// Of which files there are, and of the sizes of all but Rust and Markdown files.
    listing: Fingerprint,
    contents: Fingerprint,
}

impl Side {
    pub fn new(folder: PathBuf, sources: PathBuf) -> Self {
        let finder_of_folder = Finder::new(folder.as_os_str().as_encoded_bytes()).into_owned();
        Self {
            folder,
            sources,
            finder_of_folder,
        }
    }

    /// `bytes`, with this side's folder blanked out. Both sides' folders have names of one length, so
    /// a path that is compiled into a program then reads the same on both.
    pub fn neutral<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let length = self.finder_of_folder.needle().len();
        let mut neutral = Cow::Borrowed(bytes);
        for start in self.finder_of_folder.find_iter(bytes) {
            neutral.to_mut()[start..start + length].fill(b'/');
        }
        neutral
    }

    /// A digest of a path, and of the file or the folder there. A file outside this side's folder is
    /// the same for both sides, and so its path is enough.
    pub(super) fn fingerprint_of_input(&self, path: &Path) -> Fingerprint {
        let name = self.neutral(path.as_os_str().as_encoded_bytes());
        if !path.starts_with(&self.folder) {
            Fingerprint::of(name)
        } else if path.is_dir() {
            Fingerprint::of((name, listing_of_folder(path)))
        } else if path.is_file() {
            Fingerprint::of((name, fs::read(path).ok()))
        } else {
            Fingerprint::of(name)
        }
    }
}

fn listing_of_folder(folder: &Path) -> Fingerprint {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1);
    let mut listing = Vec::new();
    for entry in entries.sort_by_file_name().into_iter().flatten() {
        let file = entry.metadata().ok().filter(fs::Metadata::is_file);
        listing.push((entry.file_name().to_owned(), file.map(|file| file.len())));
    }
    Fingerprint::of(listing)
}

impl ProjectFiles {
    pub fn read(side: &Side) -> Result<Self> {
        let mut links = Vec::new();
        let mut listing = Vec::new();
        let mut contents = Vec::new();
        for entry in WalkDir::new(&side.sources).sort_by_file_name() {
            let entry = entry?;
            let path = entry.path();
            let name = Fingerprint::of(path.strip_prefix(&side.sources)?);
            let is_rust_or_markdown = path
                .extension()
                .is_some_and(|extension| extension == "rs" || extension == "md");
            let mut size = None;
            if entry.file_type().is_symlink() {
                let destination = fs::read_link(path)?;
                let destination = side.neutral(destination.as_os_str().as_encoded_bytes());
                links.push(Fingerprint::of((name, destination)));
            } else if entry.file_type().is_file() {
                contents.push(side.fingerprint_of_input(path));
                if !is_rust_or_markdown {
                    size = Some(entry.metadata()?.len());
                }
            }
            listing.push((name, size));
        }
        Ok(Self {
            links: Fingerprint::of(links),
            contents: Fingerprint::of((&listing, contents)),
            listing: Fingerprint::of(listing),
        })
    }

    /// The fingerprint of code that has been watched from its start to its end. The
    /// watch has seen each file that it opens, but not the paths that it only asks about.
    pub fn with_watched_code(&self, reach: &Reach) -> Fingerprint {
        let listing = reach.may_ask_about_paths.then_some(self.listing);
        Fingerprint::of((reach.code, self.links, listing))
    }

    /// Likewise, unless the setup leaves a thread or a process behind that may open files later.
    pub fn with_setup(&self, reach: &Reach) -> Fingerprint {
        if reach.may_open_files && reach.may_start_helpers {
            self.with_repeated_code(reach)
        } else {
            self.with_watched_code(reach)
        }
    }

    /// The fingerprint of code that runs many times, and may open a file on any of them.
    pub fn with_repeated_code(&self, reach: &Reach) -> Fingerprint {
        let may_use_files = reach.may_open_files || reach.may_ask_about_paths;
        Fingerprint::of((reach.code, may_use_files.then_some(self.contents)))
    }
}
