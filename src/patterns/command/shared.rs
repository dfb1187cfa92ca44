//! One object per kind of command, shared by every use.
//!
//! - **Cost:** an indirect call to run it, and no allocation.
//! - **Pitfall:** it cannot remember anything about one use, so undo works only for an action
//!   that can be reversed by calculation.
//! - **Choose it** for binding buttons to actions.

use super::{ATTACK, Action, Command, Hero, JUMP, Move, SKILL};

/// A command kept in a field and used again.
pub struct SharedCommand(&'static dyn Move);

impl Command for SharedCommand {
    #[inline]
    fn of(action: Action) -> Self {
        Self(match action {
            Action::Attack => &ATTACK,
            Action::Jump => &JUMP,
            Action::Skill => &SKILL,
        })
    }

    #[inline]
    fn execute(&self, hero: &mut Hero) {
        self.0.execute(hero);
    }

    #[inline]
    fn undo(&self, hero: &mut Hero) {
        self.0.undo(hero);
    }
}
