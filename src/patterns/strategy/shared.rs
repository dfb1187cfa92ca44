//! One object per strategy, shared by every character.
//!
//! - **Cost:** a swap copies a reference; a step is an indirect call.
//! - **Pitfall:** whatever a shared strategy remembers, it remembers for everyone.
//! - **Choose it** when strategies hold only settings, and others must be able to add their own.

use super::{FLY, Gait, Movement, RUN, Strategy, WALK};
use crate::patterns::Vec2;

/// A `static readonly` strategy, or a `ScriptableObject`.
pub struct SharedStrategy(&'static dyn Movement);

impl Strategy for SharedStrategy {
    #[inline]
    fn of(gait: Gait) -> Self {
        Self(match gait {
            Gait::Walk => &WALK,
            Gait::Run => &RUN,
            Gait::Fly => &FLY,
        })
    }

    #[inline]
    fn step(&self, position: &mut Vec2) {
        self.0.step(position);
    }
}
