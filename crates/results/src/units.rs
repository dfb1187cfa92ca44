//! Numbers that must not be mixed up with each other.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! count {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

count! {
    /// How large a workload is made: live bullets, agents, listeners.
    Size
}
count! {
    /// What a workload's script is generated from.
    Seed
}
count! {
    /// An amount of memory.
    Bytes
}
count! {
    /// A number of runs of the code that is measured. In a game suite, each is one frame.
    Iterations
}
count! {
    /// Which round of timing, from 0. Two cases are compared round by round.
    Round
}

impl Round {
    /// The rounds in a batch of the gate, the audit or a history.
    pub const PER_BATCH: u64 = 10;
}

count! {
    /// Tells one run from every other, in whichever file its results are.
    RunId
}

impl From<Checksum> for RunId {
    /// Small enough for any JSON reader to keep exact.
    fn from(digest: Checksum) -> Self {
        Self(digest.0 >> 11)
    }
}

impl Seed {
    /// The seed of every script, unless `--seed` gives another.
    pub const DEFAULT: Self = Self(1);
}

impl Size {
    /// The size as a length, for building collections.
    #[inline]
    pub fn get(self) -> usize {
        usize::try_from(self.0).expect("sizes are limited to what memory can hold")
    }
}

impl Iterations {
    /// `total` spread over these iterations.
    pub fn average(self, total: u64) -> f64 {
        total as f64 / self.0 as f64
    }
}

/// A duration in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Nanos(pub f64);

/// A digest of what the game would observe. Rivals must agree on it.
///
/// ```
/// use patternbench::Checksum;
///
/// let (a, b) = (Checksum::of([1, 2]), Checksum::of([3, 4]));
/// assert_eq!(a.and(b), b.and(a));
/// assert_ne!(a, Checksum::of([2, 1]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// Written as text, since many JSON readers round a 64-bit number.
#[serde(into = "String", try_from = "String")]
pub struct Checksum(u64);

impl Checksum {
    /// Digests `values`, whose order matters.
    #[inline]
    pub fn of(values: impl IntoIterator<Item = u64>) -> Self {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        Self(values.into_iter().fold(ODD, |sum, value| {
            (sum ^ value).wrapping_mul(ODD).rotate_left(29)
        }))
    }

    #[doc(hidden)]
    pub fn as_u64(self) -> u64 {
        self.0
    }

    #[doc(hidden)]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::of(bytes.iter().map(|&byte| byte.into()))
    }

    /// Combines two digests, whose order does not matter.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#018x}", self.0)
    }
}

impl From<u64> for Checksum {
    fn from(digest: u64) -> Self {
        Self(digest)
    }
}

impl From<Checksum> for String {
    fn from(checksum: Checksum) -> Self {
        checksum.to_string()
    }
}

impl TryFrom<String> for Checksum {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(text.trim_start_matches("0x"), 16).map(Self)
    }
}
