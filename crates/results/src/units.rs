//! A type for each kind of number, so that one kind cannot be passed in place of another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Defines a wrapper of `u64` that is shown and stored as the bare number.
macro_rules! whole_number {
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

whole_number! {
    /// How large a workload is made: live bullets, agents, listeners.
    Size
}

impl Size {
    /// The size as a length, for building collections.
    #[inline]
    pub fn get(self) -> usize {
        usize::try_from(self.0).expect("sizes are limited to what memory can hold")
    }
}

whole_number! {
    /// What a workload's script is generated from.
    Seed
}

impl Seed {
    /// The seed of every script, unless `--seed` gives another.
    pub const DEFAULT: Self = Self(1);
}

whole_number! {
    /// An amount of memory.
    Bytes
}

whole_number! {
    /// A number of runs of the code that is measured. In a game suite, each is one frame.
    Iterations
}

impl Iterations {
    /// `total` spread evenly over these iterations.
    pub fn average(self, total: u64) -> f64 {
        total as f64 / self.0 as f64
    }
}

whole_number! {
    /// Which round of timing, from 0. Two cases are compared round by round.
    Round
}

impl Round {
    /// The rounds in a batch of a gate, an audit, a history, or a `run` of criterion benches.
    pub const PER_BATCH: u64 = 10;
}

whole_number! {
    /// Tells one run from every other, in whichever file its results are.
    RunId
}

impl From<Checksum> for RunId {
    /// Keeps 53 bits of the digest, which is few enough for any JSON reader to hold exactly.
    fn from(digest: Checksum) -> Self {
        Self(digest.0 >> 11)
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
/// let first = Checksum::of([1, 2]);
/// let second = Checksum::of([3, 4]);
/// assert_eq!(first.and(second), second.and(first));
/// assert_ne!(first, Checksum::of([2, 1]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// It is stored as text, since many JSON readers round a 64-bit number.
#[serde(into = "String", try_from = "String")]
pub struct Checksum(u64);

impl Checksum {
    /// Digests `values`, whose order matters.
    #[inline]
    pub fn of(values: impl IntoIterator<Item = u64>) -> Self {
        // Multiplying by an odd number loses no bits.
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |digest: u64, value: u64| (digest ^ value).wrapping_mul(ODD).rotate_left(29);
        Self(values.into_iter().fold(ODD, mix))
    }

    /// The digest as a number.
    #[doc(hidden)]
    pub fn as_u64(self) -> u64 {
        self.0
    }

    /// Digests `bytes`, whose order matters.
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
