//! Commands: an action made into a value, so that it can be queued, undone and redone.

mod boxed;
mod enumerated;
mod history;
mod shared;

pub use boxed::BoxedCommand;
pub use enumerated::Action;
pub use history::History;
pub use shared::SharedCommand;

/// What commands act on. Each action uses what another changes, so their order matters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hero {
    /// Raised by a skill.
    pub power: u64,
    /// Raised by a jump.
    pub height: u64,
    /// Raised by an attack.
    pub damage_dealt: u64,
}

/// How the game holds one command.
pub trait Command {
    /// The command for `action`.
    fn of(action: Action) -> Self;
    /// Does it.
    fn execute(&self, hero: &mut Hero);
    /// Takes it back. It must be the last command that was executed and not yet undone.
    fn undo(&self, hero: &mut Hero);
}

/// `ICommand`.
trait Move {
    fn execute(&self, hero: &mut Hero);
    fn undo(&self, hero: &mut Hero);
}

struct Attack {
    damage: u64,
}

struct Jump {
    height: u64,
}

struct Skill {
    boost: u64,
}

const ATTACK: Attack = Attack { damage: 10 };
const JUMP: Jump = Jump { height: 2 };
const SKILL: Skill = Skill { boost: 5 };

impl Move for Attack {
    #[inline]
    fn execute(&self, hero: &mut Hero) {
        hero.damage_dealt = hero
            .damage_dealt
            .wrapping_add(self.damage)
            .wrapping_add(hero.power);
    }

    #[inline]
    fn undo(&self, hero: &mut Hero) {
        hero.damage_dealt = hero
            .damage_dealt
            .wrapping_sub(self.damage)
            .wrapping_sub(hero.power);
    }
}

impl Move for Jump {
    #[inline]
    fn execute(&self, hero: &mut Hero) {
        hero.height = hero.height.wrapping_add(self.height);
    }

    #[inline]
    fn undo(&self, hero: &mut Hero) {
        hero.height = hero.height.wrapping_sub(self.height);
    }
}

impl Move for Skill {
    #[inline]
    fn execute(&self, hero: &mut Hero) {
        hero.power = hero
            .power
            .wrapping_add(self.boost)
            .wrapping_add(hero.height);
    }

    #[inline]
    fn undo(&self, hero: &mut Hero) {
        hero.power = hero
            .power
            .wrapping_sub(self.boost)
            .wrapping_sub(hero.height);
    }
}
