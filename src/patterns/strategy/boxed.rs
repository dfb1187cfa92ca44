//! A new strategy object on every swap.
//!
//! - **Cost:** an allocation and a free per swap, and an indirect call per step.
//! - **Pitfall:** code that "makes sure" of the strategy in every frame allocates in every frame.
//! - **Choose it** when a strategy holds data that belongs to one character.

use super::{FLY, Gait, Movement, RUN, Strategy, WALK};
use crate::patterns::Vec2;

/// `SetStrategy(new RunStrategy())`.
pub struct BoxedStrategy(Box<dyn Movement>);

impl Strategy for BoxedStrategy {
    #[inline]
    fn of(gait: Gait) -> Self {
        Self(match gait {
            Gait::Walk => Box::new(WALK),
            Gait::Run => Box::new(RUN),
            Gait::Fly => Box::new(FLY),
        })
    }

    #[inline]
    fn step(&self, position: &mut Vec2) {
        self.0.step(position);
    }
}
