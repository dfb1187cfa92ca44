//! The facts of a trace: a log of when the objects in a user's game spawn and despawn.

use serde::{Deserialize, Serialize};

use crate::Iterations;

/// What a user's trace says by itself, before anything is measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceFacts {
    /// The file's name, without its folder.
    pub file: String,
    /// How many objects spawn in all.
    pub spawns: u64,
    /// The most objects that are live at once.
    pub peak_live: u64,
    /// The first frame that has the peak, by the trace's own numbering.
    pub peak_at: i64,
    /// How many objects are still live when the trace ends.
    pub live_at_end: u64,
    /// The frame that the trace begins with, by its own numbering.
    pub first_frame: i64,
    /// How long the trace is.
    pub frames: Iterations,
    /// The frames that each of `most_live` covers.
    pub step: Iterations,
    /// The curve of live objects over time: the most in each `step`.
    pub most_live: Vec<u64>,
    /// What fixed pools of several capacities would drop.
    pub shortfalls: Vec<Shortfall>,
    /// The part of the file that these facts are of, such as `scene=2`, if it was divided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The file's other groups, which were not replayed. They have no curve.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<TraceFacts>,
}

/// The shots that a fixed pool of one capacity would drop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shortfall {
    /// How many objects the pool holds.
    pub capacity: u64,
    /// How many spawns would find no idle object in it.
    pub dropped: u64,
}

/// The frames in which one object is live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Life {
    /// The first frame in which it is live.
    pub spawn: i64,
    /// The frame that ends its life, in which it is not live.
    pub despawn: i64,
}
