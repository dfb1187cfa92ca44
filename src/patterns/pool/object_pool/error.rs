//! The errors that an `ObjectPool` can return.

use std::fmt;

/// Why an [`ObjectPool`](super::ObjectPool) refused a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolError {
    /// A pool that may keep nothing is no pool.
    ZeroMaxSize,
    /// The object is already idle in the pool.
    AlreadyReleased,
}

impl fmt::Display for PoolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ZeroMaxSize => "a pool's maximum size must be at least 1",
            Self::AlreadyReleased => "this object has already been released to the pool",
        })
    }
}

impl std::error::Error for PoolError {}
