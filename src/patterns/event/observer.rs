//! Observer: a subject holds `dyn Observer` objects and notifies each in turn.
//!
//! - **Cost:** one indirect call per listener, the same as calling a boxed closure.
//! - **Pitfall:** in C#, an observer that leaves during a notification changes the list under
//!   the loop. Here that does not compile: note who wants to leave, and remove them afterwards.
//! - **Choose it** when listeners are objects with a life of their own, and the subject has one
//!   thing to say.

use super::{Display, Hud, Listener, Publisher, Quest, Record, ScoreChanged, Subscriptions, Token};

/// `IObserver`.
pub trait Observer {
    /// Reacts to a new score.
    fn on_score(&self, event: ScoreChanged, hud: &mut Hud);
}

/// The thing observed. A notification borrows it, so nothing can detach meanwhile:
///
/// ```compile_fail
/// # use patternbench::patterns::event::*;
/// let mut subject = Subject::default();
/// let token = subject.attach(Box::new(Record::default()));
/// let held_by_an_observer = &mut subject;
/// subject.publish(ScoreChanged(1), &mut Hud::default());
/// held_by_an_observer.unsubscribe(token);
/// ```
///
/// Taken after the notification, the same reference is fine:
///
/// ```
/// # use patternbench::patterns::event::*;
/// let mut subject = Subject::default();
/// let token = subject.attach(Box::new(Record::default()));
/// subject.publish(ScoreChanged(1), &mut Hud::default());
/// let held_by_an_observer = &mut subject;
/// held_by_an_observer.unsubscribe(token);
/// ```
#[derive(Default)]
pub struct Subject {
    observers: Subscriptions<Box<dyn Observer>>,
}

impl Subject {
    /// Adds an observer after all the others.
    pub fn attach(&mut self, observer: Box<dyn Observer>) -> Token {
        self.observers.add(observer)
    }
}

impl Publisher for Subject {
    type Token = Token;

    fn subscribe(&mut self, listener: Listener) -> Token {
        self.attach(match listener {
            Listener::Display(display) => Box::new(display),
            Listener::Quest(quest) => Box::new(quest),
            Listener::Record(record) => Box::new(record),
        })
    }

    fn unsubscribe(&mut self, token: Token) {
        self.observers.remove(token);
    }

    #[inline]
    fn publish(&mut self, event: ScoreChanged, hud: &mut Hud) {
        for observer in self.observers.iter() {
            observer.on_score(event, hud);
        }
    }
}

impl Observer for Display {
    fn on_score(&self, event: ScoreChanged, hud: &mut Hud) {
        self.show(event, hud);
    }
}

impl Observer for Quest {
    fn on_score(&self, event: ScoreChanged, hud: &mut Hud) {
        self.track(event, hud);
    }
}

impl Observer for Record {
    fn on_score(&self, event: ScoreChanged, hud: &mut Hud) {
        self.keep(event, hud);
    }
}
