//! What a log of object lifetimes from a user's game says by itself.

use serde::{Deserialize, Serialize};

use crate::Iterations;

/// What a user's trace says by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceFacts {
    /// The file's name, without its folder.
    pub file: String,
    pub spawns: u64,
    pub peak_live: u64,
    /// The first frame that has the peak, by the trace's own numbering.
    pub peak_at: i64,
    pub live_at_end: u64,
    pub first_frame: i64,
    pub frames: Iterations,
    /// The frames that each of `most_live` covers.
    pub step: Iterations,
    pub most_live: Vec<u64>,
    pub shortfalls: Vec<Shortfall>,
    /// The part of the file that these facts are of, such as `scene=2`, if it was divided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The file's other groups, which were not replayed. They have no curve.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<TraceFacts>,
}

/// The shots that a fixed pool of this capacity would drop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shortfall {
    pub capacity: u64,
    pub dropped: u64,
}

/// An object is live from `spawn` up to, and not including, `despawn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Life {
    pub spawn: i64,
    pub despawn: i64,
}
