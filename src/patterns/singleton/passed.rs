//! No singleton: whoever needs the score is handed a reference to it.
//!
//! - **Cost:** none.
//! - **Pitfall:** the reference must be passed through every layer on the way.
//! - **Choose it** by default. It shows who depends on what, and a test can pass its own.

use super::{Score, ScoreAccess};

/// A field set in the inspector, or a constructor's argument.
pub struct Passed(Score);

impl ScoreAccess for Passed {
    fn new_game(_: usize) -> Self {
        Self(Score::default())
    }

    #[inline]
    fn with_score<R>(&mut self, action: impl FnOnce(&mut Score) -> R) -> R {
        action(&mut self.0)
    }
}
