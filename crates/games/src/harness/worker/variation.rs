//! The things that should not matter to a ratio, each set another way for an audit.

use patternbench_results::game::Factor;

use crate::protocol::SpareCapacity;

/// One way to set a comparison up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Variation {
    #[default]
    Usual,
    /// So many slots for each object that is needed at once.
    Capacity(f64),
    /// glibc's allocator with other settings.
    Tuned {
        factor: Factor,
        description: &'static str,
        /// The value of `GLIBC_TUNABLES`.
        tunables: &'static str,
    },
    ScatteredHeap,
    FirstToLast,
    LastToFirst,
}

impl Variation {
    /// Every variation that has an effect on this system.
    pub fn all() -> Vec<Self> {
        let tuned = [
            Self::Tuned {
                factor: Factor::Trimming,
                description: "freed memory is kept",
                tunables: "glibc.malloc.trim_threshold=0x7fffffff:glibc.malloc.mmap_threshold=0x2000000",
            },
            Self::Tuned {
                factor: Factor::Trimming,
                description: "freed memory is given back from 128 kB",
                tunables: "glibc.malloc.trim_threshold=131072",
            },
            Self::Tuned {
                factor: Factor::Caches,
                description: "no fast bins",
                tunables: "glibc.malloc.mxfast=0",
            },
            Self::Tuned {
                factor: Factor::Caches,
                description: "a thread cache of 64",
                tunables: "glibc.malloc.tcache_count=64",
            },
        ];
        let mut variations = vec![Self::Capacity(1.05), Self::Capacity(4.0)];
        if cfg!(all(target_os = "linux", target_env = "gnu")) {
            variations.extend(tuned);
        }
        variations.extend([Self::ScatteredHeap, Self::FirstToLast, Self::LastToFirst]);
        variations
    }

    /// What it varies, and how in words. The usual set-up varies nothing.
    pub fn meaning(self) -> Option<(Factor, String)> {
        Some(match self {
            Self::Usual => return None,
            Self::Capacity(slots) => (Factor::Capacity, format!("{slots} slots per live object")),
            Self::Tuned {
                factor,
                description,
                ..
            } => (factor, description.into()),
            Self::ScatteredHeap => (Factor::HeapLayout, "a heap full of small gaps".into()),
            Self::FirstToLast => (Factor::Order, "set up first to last".into()),
            Self::LastToFirst => (Factor::Order, "set up last to first".into()),
        })
    }

    pub(super) fn tunables(self) -> Option<&'static str> {
        if let Self::Tuned { tunables, .. } = self {
            Some(tunables)
        } else {
            None
        }
    }

    pub(super) fn spare_capacity(self) -> SpareCapacity {
        SpareCapacity(if let Self::Capacity(slots) = self {
            Some(slots)
        } else {
            None
        })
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
