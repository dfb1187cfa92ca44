//! The best that we have: the `packed` pool, `enum` states and listeners, and a `passed` score.
//!
//! - **Cost:** no allocation and no indirect call in play.
//! - **Pitfall:** every kind of state and listener must be known in advance.
//! - **Choose it** when a profile shows that this part of the frame matters.

use state::machines::guard::Guard;

use super::Kit;
use crate::patterns::{event, pool, singleton, state};

/// Plain data, and code that the compiler can see through.
pub struct Tuned;

impl Kit for Tuned {
    type Bullets = pool::Packed;
    type Brain = state::Enum<Guard>;
    type Score = singleton::Passed;
    type Events = event::EnumListeners;
    const POOLS_ENEMIES: bool = true;
}
