//! The event, and the three kinds of listener that every variant delivers it to.

use std::cell::Cell;

/// The score is now this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreChanged(pub u32);

/// What the player sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hud {
    /// The score on the last display that was updated.
    pub shown: u32,
    /// The best score so far.
    pub best: u32,
    /// Stands in for drawing: each reaction leaves a mark, and their order matters.
    pub screen: u64,
}

impl Hud {
    #[inline]
    fn draw(&mut self, mark: u32) {
        self.screen = self.screen.rotate_left(7).wrapping_add(mark.into());
    }
}

/// A listener of any kind.
#[derive(Clone, Debug)]
pub enum Listener {
    /// See [`Display`].
    Display(Display),
    /// See [`Quest`].
    Quest(Quest),
    /// See [`Record`].
    Record(Record),
}

/// Shows the score.
#[derive(Clone, Debug)]
pub struct Display {
    /// Where on the screen.
    pub slot: u32,
}

impl Display {
    /// Reacts to the event.
    #[inline]
    pub fn show(&self, ScoreChanged(score): ScoreChanged, hud: &mut Hud) {
        hud.shown = score;
        hud.draw(score ^ self.slot);
    }
}

/// Shows the points still needed to reach a goal.
#[derive(Clone, Debug)]
pub struct Quest {
    /// The score that completes the quest.
    pub goal: u32,
}

impl Quest {
    /// Reacts to the event.
    #[inline]
    pub fn track(&self, ScoreChanged(score): ScoreChanged, hud: &mut Hud) {
        hud.draw(self.goal.saturating_sub(score));
    }
}

/// Remembers the best score that it has seen.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// A `Cell`, because a multicast list shares its listeners and so cannot lend them mutably.
    best: Cell<u32>,
}

impl Record {
    /// Reacts to the event.
    #[inline]
    pub fn keep(&self, ScoreChanged(score): ScoreChanged, hud: &mut Hud) {
        self.best.set(self.best.get().max(score));
        hud.best = hud.best.max(score);
        hud.draw(self.best.get());
    }
}
