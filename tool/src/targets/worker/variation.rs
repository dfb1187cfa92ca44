//! The things that should not matter to a ratio, each set another way for an audit.

use crate::protocol::Room;
use crate::results::Factor;

/// One way to set a comparison up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Variation {
    #[default]
    Usual,
    /// So many slots for each object that is needed at once.
    Room(f64),
    /// glibc's allocator with other settings: what they mean, and the value of `GLIBC_TUNABLES`.
    Tuned(Factor, &'static str, &'static str),
    ScatteredHeap,
    FirstToLast,
    LastToFirst,
}

impl Variation {
    /// Every variation that has an effect on this system.
    pub fn all() -> Vec<Self> {
        let tuned = [
            Self::Tuned(
                Factor::Trimming,
                "freed memory is kept",
                "glibc.malloc.trim_threshold=0x7fffffff:glibc.malloc.mmap_threshold=0x2000000",
            ),
            Self::Tuned(
                Factor::Trimming,
                "freed memory is given back from 128 kB",
                "glibc.malloc.trim_threshold=131072",
            ),
            Self::Tuned(Factor::Caches, "no fast bins", "glibc.malloc.mxfast=0"),
            Self::Tuned(Factor::Caches, "a thread cache of 64", "glibc.malloc.tcache_count=64"),
        ];
        let has_glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
        [Self::Room(1.05), Self::Room(4.0)]
            .into_iter()
            .chain(tuned.into_iter().filter(|_| has_glibc))
            .chain([Self::ScatteredHeap, Self::FirstToLast, Self::LastToFirst])
            .collect()
    }

    /// What it varies, and how in words. The usual set-up varies nothing.
    pub fn meaning(self) -> Option<(Factor, String)> {
        Some(match self {
            Self::Usual => return None,
            Self::Room(slots) => (Factor::Capacity, format!("{slots} slots an object")),
            Self::Tuned(factor, meaning, _) => (factor, meaning.into()),
            Self::ScatteredHeap => (Factor::Tenants, "a heap full of small gaps".into()),
            Self::FirstToLast => (Factor::Order, "set up first to last".into()),
            Self::LastToFirst => (Factor::Order, "set up last to first".into()),
        })
    }

    pub(super) fn tunables(self) -> Option<&'static str> {
        if let Self::Tuned(.., tunables) = self { Some(tunables) } else { None }
    }

    pub(super) fn room(self) -> Room {
        Room(if let Self::Room(slots) = self { Some(slots) } else { None })
    }

    /// Puts rivals, given in suite order, into the order in which they are set up.
    pub(super) fn order<T>(self, rivals: &mut [T]) {
        match self {
            Self::FirstToLast => {}
            Self::LastToFirst => rivals.reverse(),
            // Not seeded: an order that recurred in every run would be a bias that none could see.
            _ => fastrand::shuffle(rivals),
        }
    }
}
