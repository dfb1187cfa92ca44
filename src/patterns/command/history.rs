//! The queue of commands and their undo history, which every variant shares.

use super::{Command, Hero};

/// Commands waiting for their turn, done, and undone. Every variant uses this one invoker.
///
/// ```
/// use patternbench::patterns::command::{Action, Hero, History};
///
/// let (mut history, mut hero) = (History::default(), Hero::default());
/// history.queue(Action::Jump);
/// history.run_turn(&mut hero);
/// assert!(history.undo(&mut hero));
/// assert_eq!(hero, Hero::default());
/// ```
pub struct History<C> {
    queued: Vec<C>,
    /// Those before `done` have been executed; the rest were undone, and can be redone.
    past: Vec<C>,
    done: usize,
}

impl<C> Default for History<C> {
    fn default() -> Self {
        Self {
            queued: Vec::new(),
            past: Vec::new(),
            done: 0,
        }
    }
}

impl<C: Command> History<C> {
    /// Adds a command to the next turn.
    #[inline]
    pub fn queue(&mut self, command: C) {
        self.queued.push(command);
    }

    /// Executes the queued commands in order. Whatever was undone can no longer be redone.
    pub fn run_turn(&mut self, hero: &mut Hero) {
        self.past.truncate(self.done);
        self.queued.iter().for_each(|command| command.execute(hero));
        self.past.append(&mut self.queued);
        self.done = self.past.len();
    }

    /// Takes back the last command. Returns `false` if there is none.
    #[inline]
    pub fn undo(&mut self, hero: &mut Hero) -> bool {
        let Some(command) = self.past[..self.done].last() else {
            return false;
        };
        command.undo(hero);
        self.done -= 1;
        true
    }

    /// Executes the command that was undone last. Returns `false` if there is none.
    #[inline]
    pub fn redo(&mut self, hero: &mut Hero) -> bool {
        let Some(command) = self.past.get(self.done) else {
            return false;
        };
        command.execute(hero);
        self.done += 1;
        true
    }

    /// Forgets what was done and undone.
    pub fn forget(&mut self) {
        self.past.clear();
        self.done = 0;
    }
}
