//! An enum and a `match`: a command is one byte.
//!
//! - **Cost:** no allocation and no indirect call.
//! - **Pitfall:** a new command means editing both `match`es.
//! - **Choose it** when commands are saved or sent, since plain data needs no translating.

use super::{ATTACK, Command, Hero, JUMP, Move, SKILL};

/// Something that the hero can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Deals damage, the more for power.
    Attack,
    /// Gains height.
    Jump,
    /// Gains power, the more for height.
    Skill,
}

impl Command for Action {
    #[inline]
    fn of(action: Action) -> Self {
        action
    }

    #[inline]
    fn execute(&self, hero: &mut Hero) {
        match self {
            Self::Attack => ATTACK.execute(hero),
            Self::Jump => JUMP.execute(hero),
            Self::Skill => SKILL.execute(hero),
        }
    }

    #[inline]
    fn undo(&self, hero: &mut Hero) {
        match self {
            Self::Attack => ATTACK.undo(hero),
            Self::Jump => JUMP.undo(hero),
            Self::Skill => SKILL.undo(hero),
        }
    }
}
