//! An enum and a `match`.
//!
//! - **Cost:** a swap writes one byte, and each arm is inlined.
//! - **Pitfall:** a new way to move means editing this `match`, which is what the pattern avoids.
//! - **Choose it** when the ways to move are few and all your own.

use super::{FLY, Movement, RUN, Strategy, WALK};
use crate::patterns::Vec2;

/// A way to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Slowly, on the ground.
    Walk,
    /// Quickly, sinking to the ground.
    Run,
    /// Climbing.
    Fly,
}

impl Strategy for Gait {
    #[inline]
    fn of(gait: Gait) -> Self {
        gait
    }

    #[inline]
    fn step(&self, position: &mut Vec2) {
        match self {
            Self::Walk => WALK.step(position),
            Self::Run => RUN.step(position),
            Self::Fly => FLY.step(position),
        }
    }
}
