//! Fingerprints, by which a gate proves that a change cannot have reached a case.
//!
//! A case's [`Fingerprint`] is a digest of everything that decides what work it does. If two builds
//! give it the same one, it does the same work in both, and need not be measured. It is made from:
//!
//! - The machine code and the constants that the case can reach. [`object_file`] reads the files that
//!   the linker read, and [`LinkedProgram`] follows the references in them. Names, addresses and the
//!   line numbers of panic messages are left out, so code that has only moved counts as unchanged.
//! - The project's files that it reads. A [`FileWatch`] sees which are opened while the case runs once.
//!   Code that could open a file later depends on [every file](ProjectFiles).
//!
//! A harness knows how its programs are divided into cases, and so it puts these parts together.
//! Whatever it cannot give a fingerprint is measured.

mod files;
mod inputs;
mod linked_program;
mod object_file;
mod runtime;
mod watch;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use patternbench_results::CaseId;

pub use files::{ProjectFiles, Side};
pub use inputs::ObjectCache;
pub use linked_program::{LinkedProgram, Parts, Reach, Variable};
pub use watch::FileWatch;

/// The fingerprint of each case that has one. Cases that must run together, because one may leave
/// data for another, have the same.
pub type Fingerprints = HashMap<CaseId, Fingerprint>;

/// A digest. It is never stored, since another build of patternbench may compute another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self::from(hasher)
    }
}

impl From<DefaultHasher> for Fingerprint {
    fn from(hasher: DefaultHasher) -> Self {
        Self(hasher.finish())
    }
}
