//! One static, made on first use.
//!
//! - **Cost:** a check that it exists, and one that it is not already borrowed.
//! - **Pitfall:** it outlives the game that used it, so a new game must reset it; and any code
//!   at all can change it.
//! - **Choose it** for the few things that there really is only one of.

use std::cell::RefCell;

use super::{Score, ScoreAccess};

// Unity's statics belong to its main thread and take no lock. A thread-local is Rust's equivalent.
thread_local! {
    static INSTANCE: RefCell<Score> = RefCell::default();
}

/// `ScoreManager.Instance`.
pub struct LazySingleton;

impl ScoreAccess for LazySingleton {
    fn new_game(_: usize) -> Self {
        INSTANCE.take();
        Self
    }

    #[inline]
    fn with_score<R>(&mut self, action: impl FnOnce(&mut Score) -> R) -> R {
        INSTANCE.with_borrow_mut(action)
    }
}
