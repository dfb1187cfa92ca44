//! What a finding about game patterns depends on, beside the patterns themselves.

use serde::{Deserialize, Serialize};

/// Something about the set-up that a workload's findings are known to depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// What they depend on.
    pub factor: Factor,
    /// The variants whose time it moves.
    pub variants: Vec<String>,
    /// The sentence that tells a report's reader so.
    pub text: String,
}

/// Something that should not matter to a ratio, and that the `audit` command varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    /// How many spare slots a pool has.
    Capacity,
    /// When the allocator gives freed memory back to the system.
    Trimming,
    /// The allocator's caches: how many freed blocks it keeps at hand.
    Caches,
    /// What else is on the heap, and so how fragmented it is.
    #[serde(rename = "tenants")]
    HeapLayout,
    /// The order in which rivals are set up.
    Order,
}
