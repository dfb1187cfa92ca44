//! The game as a beginner writes it: `allocate`, `boxed` states, and a `lookup` for the score.
//!
//! - **Cost:** an allocation for each shot, enemy and transition, and a search for each kill.
//! - **Pitfall:** none of it shows until the game is busy, and then all of it does at once.
//! - **Choose it** for a prototype.

use state::machines::guard::Guard;

use super::Kit;
use crate::patterns::{event, pool, singleton, state};

/// Everything is created when needed and found by name.
pub struct Naive;

impl Kit for Naive {
    type Bullets = pool::Allocate;
    type Brain = state::Boxed<Guard>;
    type Score = singleton::Lookup;
    type Events = event::EventBus;
    const POOLS_ENEMIES: bool = false;
}
