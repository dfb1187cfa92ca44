//! The lines of the user's code that are to blame for a cost. They are not stored in the file.

/// A cost that lines can be blamed for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// Instructions per iteration.
    Instructions,
    /// Allocations per iteration.
    Allocations,
    /// Bytes allocated per iteration.
    Bytes,
    /// Calls to `malloc` per iteration that bypass Rust's global allocator.
    CAllocations,
    /// All allocations, including those of the set-up.
    AllocationsWithSetUp,
    /// The bytes that are held at once.
    BytesHeld,
}

/// The lines behind one cost of one case, the most expensive first, or why they were not found.
pub type Sites = anyhow::Result<Vec<Site>>;

/// A line of the user's code, and how much of some cost it causes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    /// The file's path, from the root of the repository.
    pub file: String,
    /// The line's number.
    pub line: u32,
    /// The line itself, by which it is recognised when an edit has moved it.
    pub text: String,
    /// The function that the line is in.
    pub function: String,
    /// How much it causes, in the unit of the [`Cause`].
    pub amount: f64,
}
