//! Events: the score changes, and listeners that the scorer knows nothing about react.
//!
//! | Variant | A delivery | Subscribing | Changes during a dispatch |
//! |---|---|---|---|
//! | [`Callbacks`] | An indirect call | Boxes a closure | Do not compile |
//! | [`Subject`] | An indirect call | Boxes an observer | Do not compile |
//! | [`Multicast`] | An indirect call | Copies the whole list | Apply from the next event |
//! | [`EnumListeners`] | A `match` | Pushes a value | Do not compile |
//! | [`EventBus`] | An indirect call, after one search by type | Boxes a closure | Do not compile |
//!
//! In all of them, listeners run in subscription order, unsubscribing keeps that order, and a
//! listener subscribed twice runs twice.

mod bus;
mod closure;
mod enumerated;
mod listeners;
mod multicast;
mod observer;

pub use bus::EventBus;
pub use closure::Callbacks;
pub use enumerated::EnumListeners;
pub use listeners::{Display, Hud, Listener, Quest, Record, ScoreChanged};
pub use multicast::{Handler, Multicast};
pub use observer::{Observer, Subject};

/// Tells listeners that the score changed.
///
/// ```
/// use patternbench::patterns::event::{Hud, Listener, Publisher, Record, ScoreChanged, Subject};
///
/// let (mut subject, mut hud) = (Subject::default(), Hud::default());
/// let token = subject.subscribe(Listener::Record(Record::default()));
/// subject.publish(ScoreChanged(7), &mut hud);
/// subject.unsubscribe(token);
/// subject.publish(ScoreChanged(9), &mut hud);
/// assert_eq!(hud.best, 7);
/// ```
pub trait Publisher: Default {
    /// What a subscriber keeps in order to leave.
    type Token;

    /// Adds a listener after all the others.
    fn subscribe(&mut self, listener: Listener) -> Self::Token;
    /// Removes that subscription.
    fn unsubscribe(&mut self, token: Self::Token);
    /// Delivers `event` to each listener in turn.
    fn publish(&mut self, event: ScoreChanged, hud: &mut Hud);
}

/// Names one subscription. It cannot be copied, so it cannot be cancelled twice.
#[derive(Debug)]
pub struct Token(u64);

/// Listeners in subscription order, each with the number on its token.
struct Subscriptions<L> {
    entries: Vec<(u64, L)>,
    issued: u64,
}

impl<L> Default for Subscriptions<L> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            issued: 0,
        }
    }
}

impl<L> Subscriptions<L> {
    fn add(&mut self, listener: L) -> Token {
        self.issued += 1;
        self.entries.push((self.issued, listener));
        Token(self.issued)
    }

    fn remove(&mut self, token: Token) {
        if let Some(index) = self
            .entries
            .iter()
            .position(|(number, _)| *number == token.0)
        {
            self.entries.remove(index);
        }
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = &L> {
        self.entries.iter().map(|(_, listener)| listener)
    }
}
