//! Listeners in an enum, dispatched by `match`: the floor that the others are measured against.
//!
//! - **Cost:** no indirect call and no box per listener; each reaction is inlined.
//! - **Pitfall:** the publisher knows every kind of listener, which is the very coupling that
//!   events are meant to remove.
//! - **Choose it** for a hot event with a small, closed set of listeners.

use super::{Hud, Listener, Publisher, ScoreChanged, Subscriptions, Token};

/// A list of plain values. They get no access to the list, so none can change it mid-event.
#[derive(Default)]
pub struct EnumListeners {
    listeners: Subscriptions<Listener>,
}

impl Publisher for EnumListeners {
    type Token = Token;

    fn subscribe(&mut self, listener: Listener) -> Token {
        self.listeners.add(listener)
    }

    fn unsubscribe(&mut self, token: Token) {
        self.listeners.remove(token);
    }

    #[inline]
    fn publish(&mut self, event: ScoreChanged, hud: &mut Hud) {
        for listener in self.listeners.iter() {
            match listener {
                Listener::Display(display) => display.show(event, hud),
                Listener::Quest(quest) => quest.track(event, hud),
                Listener::Record(record) => record.keep(event, hud),
            }
        }
    }
}
