//! Singletons: the game has one score, and code all over it needs to reach that score.

mod generic;
mod lazy;
mod lookup;
mod passed;

pub use generic::{GenericSingleton, with_instance};
pub use lazy::LazySingleton;
pub use lookup::Lookup;
pub use passed::Passed;

/// A score that keeps its best.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Now.
    pub current: u32,
    /// The highest so far.
    pub best: u32,
}

impl Score {
    /// Adds points, or takes them away as far as 0.
    #[inline]
    pub fn add(&mut self, points: i32) {
        self.current = self.current.saturating_add_signed(points);
        self.best = self.best.max(self.current);
    }
}

/// A way to reach the one score.
///
/// ```
/// use patternbench::patterns::singleton::{LazySingleton, ScoreAccess};
///
/// let mut access = LazySingleton::new_game(100);
/// access.with_score(|score| score.add(5));
/// assert_eq!(LazySingleton.with_score(|score| score.best), 5);
/// ```
pub trait ScoreAccess {
    /// Starts a game at a score of 0, in a scene of this many objects.
    fn new_game(scene_objects: usize) -> Self;

    /// Finds the score and lends it to `action`.
    fn with_score<R>(&mut self, action: impl FnOnce(&mut Score) -> R) -> R;
}
