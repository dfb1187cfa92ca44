//! What a finding about game patterns depends on, beside the patterns themselves.

use serde::{Deserialize, Serialize};

/// Something about the set-up that a finding depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub factor: Factor,
    /// The variants whose time it moves.
    pub variants: Vec<String>,
    pub text: String,
}

/// Something that should not matter to a ratio, and that `audit` varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    /// How many spare slots a pool has.
    Capacity,
    /// When the allocator gives freed memory back to the system.
    Trimming,
    /// How many freed blocks the allocator keeps at hand.
    Caches,
    /// What else is on the heap.
    Tenants,
    /// The order in which rivals are set up.
    Order,
}
