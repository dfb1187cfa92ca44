//! A headless 2D shooting game, put together from the other families' code.
//!
//! A player fires; enemies patrol and chase; a hit returns both to their pools and raises the
//! score; a zone at the edge collects the other bullets; listeners track score and best score.
//! A [`Kit`] picks the variants that it is built from.

mod field;
mod game;
mod naive;
mod textbook;
mod tuned;

pub use field::HALF_WIDTH;
pub use game::Game;
pub use naive::Naive;
pub use textbook::Textbook;
pub use tuned::Tuned;

use super::event::Publisher;
use super::pool::Pool;
use super::singleton::ScoreAccess;
use super::state::Machine;
use super::state::machines::guard::Guard;

/// One variant from each family.
pub trait Kit: 'static {
    /// Where bullets come from.
    type Bullets: Pool;
    /// How an enemy holds its state.
    type Brain: Machine<Guard> + 'static;
    /// How the score is reached.
    type Score: ScoreAccess;
    /// How listeners hear of it.
    type Events: Publisher;
    /// Whether enemies are built in advance and reused.
    const POOLS_ENEMIES: bool;
}
