//! A plain function pointer.
//!
//! - **Cost:** a swap copies an address; a step is an indirect call, with no object behind it.
//! - **Pitfall:** it can carry no data, so its settings are fixed in the code.
//! - **Choose it** when a strategy is one function.

use super::{FLY, Gait, Movement, RUN, Strategy, WALK};
use crate::patterns::Vec2;

/// A cached delegate to a static method.
pub struct FnStrategy(fn(&mut Vec2));

impl Strategy for FnStrategy {
    #[inline]
    fn of(gait: Gait) -> Self {
        Self(match gait {
            Gait::Walk => |position| WALK.step(position),
            Gait::Run => |position| RUN.step(position),
            Gait::Fly => |position| FLY.step(position),
        })
    }

    #[inline]
    fn step(&self, position: &mut Vec2) {
        self.0(position);
    }
}
