//! Strategies: a character walks, runs or flies, and something outside swaps which.
//!
//! It looks like a state machine, but a strategy never chooses its successor.

mod boxed;
mod enumerated;
mod fn_pointer;
mod shared;

pub use boxed::BoxedStrategy;
pub use enumerated::Gait;
pub use fn_pointer::FnStrategy;
pub use shared::SharedStrategy;

use super::Vec2;

/// How a character holds its current way of moving.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::strategy::{Gait, SharedStrategy, Strategy};
///
/// let mut position = Vec2::default();
/// SharedStrategy::of(Gait::Run).step(&mut position);
/// assert_eq!(position.x, 3.0);
/// ```
pub trait Strategy {
    /// The strategy to swap in for `gait`.
    fn of(gait: Gait) -> Self;
    /// Moves for one frame.
    fn step(&self, position: &mut Vec2);
}

/// `IMoveStrategy`.
trait Movement {
    fn step(&self, position: &mut Vec2);
}

struct Walk {
    speed: f32,
}

struct Run {
    speed: f32,
}

struct Fly {
    velocity: Vec2,
}

const WALK: Walk = Walk { speed: 1.0 };
const RUN: Run = Run { speed: 3.0 };
const FLY: Fly = Fly {
    velocity: Vec2::new(2.0, 0.5),
};

impl Movement for Walk {
    #[inline]
    fn step(&self, position: &mut Vec2) {
        *position = Vec2::new(position.x + self.speed, 0.0);
    }
}

impl Movement for Run {
    #[inline]
    fn step(&self, position: &mut Vec2) {
        *position = Vec2::new(position.x + self.speed, (position.y - 1.0).max(0.0));
    }
}

impl Movement for Fly {
    #[inline]
    fn step(&self, position: &mut Vec2) {
        *position += self.velocity;
    }
}
