//! A new command object for every use.
//!
//! - **Cost:** an allocation and a free per command, and an indirect call to run it.
//! - **Pitfall:** an undo history that is never trimmed keeps every one of them alive.
//! - **Choose it** when a command must remember something, such as what it overwrote.

use super::{ATTACK, Action, Command, Hero, JUMP, Move, SKILL};

/// `new AttackCommand()`.
pub struct BoxedCommand(Box<dyn Move>);

impl Command for BoxedCommand {
    #[inline]
    fn of(action: Action) -> Self {
        Self(match action {
            Action::Attack => Box::new(ATTACK),
            Action::Jump => Box::new(JUMP),
            Action::Skill => Box::new(SKILL),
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
