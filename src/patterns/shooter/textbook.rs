//! The game as a course teaches it: `queue` pools, `reused` states, and a `generic` singleton.
//!
//! - **Cost:** nothing is allocated in play, but every object is still behind a pointer.
//! - **Pitfall:** the pools must be sized for the busiest moment.
//! - **Choose it** under a garbage collector.

use state::machines::guard::Guard;

use super::Kit;
use crate::patterns::{event, pool, singleton, state};

/// Everything is made in advance and reused.
pub struct Textbook;

impl Kit for Textbook {
    type Bullets = pool::QueuePool;
    type Brain = state::Reused<Guard>;
    type Score = singleton::GenericSingleton;
    type Events = event::EventBus;
    const POOLS_ENEMIES: bool = true;
}
