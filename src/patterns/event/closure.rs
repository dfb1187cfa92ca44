//! A subject that holds boxed closures and calls each in turn.
//!
//! - **Cost:** one indirect call per listener, and a box for each that captures anything.
//! - **Pitfall:** closures cannot be compared, so a subscriber that loses its token can never
//!   leave.
//! - **Choose it** when a reaction is a line or two, and needs no type of its own.

use super::{Hud, Listener, Publisher, ScoreChanged, Subscriptions, Token};

type Callback = Box<dyn Fn(ScoreChanged, &mut Hud)>;

/// The same list as [`Subject`](super::Subject)'s, with closures in place of observers.
#[derive(Default)]
pub struct Callbacks {
    callbacks: Subscriptions<Callback>,
}

impl Callbacks {
    /// Adds a closure after all the others.
    pub fn add(&mut self, callback: impl Fn(ScoreChanged, &mut Hud) + 'static) -> Token {
        self.callbacks.add(Box::new(callback))
    }
}

impl Publisher for Callbacks {
    type Token = Token;

    fn subscribe(&mut self, listener: Listener) -> Token {
        match listener {
            Listener::Display(display) => self.add(move |event, hud| display.show(event, hud)),
            Listener::Quest(quest) => self.add(move |event, hud| quest.track(event, hud)),
            Listener::Record(record) => self.add(move |event, hud| record.keep(event, hud)),
        }
    }

    fn unsubscribe(&mut self, token: Token) {
        self.callbacks.remove(token);
    }

    #[inline]
    fn publish(&mut self, event: ScoreChanged, hud: &mut Hud) {
        for callback in self.callbacks.iter() {
            callback(event, hud);
        }
    }
}
