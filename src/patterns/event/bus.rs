//! An event bus: a hub of typed events, each with a list of boxed closures.
//!
//! - **Cost:** finding the event's list once, then one indirect call per listener.
//! - **Pitfall:** with everything on one bus, it is hard to see who reacts to what.
//! - **Choose it** when many kinds of event cross between systems that should not know each other.

use std::any::{Any, TypeId};

use super::{Hud, Listener, Publisher, ScoreChanged, Subscriptions, Token};

type Channel<E> = Subscriptions<Box<dyn Fn(E, &mut Hud)>>;

/// One hub for every type of event.
///
/// A listener cannot reach the bus that holds it, so it cannot unsubscribe during a dispatch:
///
/// ```compile_fail
/// # use patternbench::patterns::event::EventBus;
/// let mut bus = EventBus::default();
/// let token = bus.on(|_: u8, _| {});
/// bus.on(|_: u8, _| bus.off::<u8>(token));
/// ```
///
/// Outside a listener, the same call compiles:
///
/// ```
/// # use patternbench::patterns::event::EventBus;
/// let mut bus = EventBus::default();
/// let token = bus.on(|_: u8, _| {});
/// bus.off::<u8>(token);
/// ```
#[derive(Default)]
pub struct EventBus {
    /// A game has few types of event, so a short search beats hashing.
    channels: Vec<(TypeId, Box<dyn Any>)>,
}

impl EventBus {
    /// Calls `listener` for each event of type `E`.
    pub fn on<E: 'static>(&mut self, listener: impl Fn(E, &mut Hud) + 'static) -> Token {
        if self.channel::<E>().is_none() {
            self.channels
                .push((TypeId::of::<E>(), Box::<Channel<E>>::default()));
        }
        self.channel().expect("just added").add(Box::new(listener))
    }

    /// Ends a subscription to events of type `E`.
    pub fn off<E: 'static>(&mut self, token: Token) {
        if let Some(channel) = self.channel::<E>() {
            channel.remove(token);
        }
    }

    /// Delivers `event` to the listeners for its type.
    #[inline]
    pub fn emit<E: Copy + 'static>(&mut self, event: E, hud: &mut Hud) {
        if let Some(channel) = self.channel::<E>() {
            channel.iter().for_each(|listener| listener(event, hud));
        }
    }

    #[inline]
    fn channel<E: 'static>(&mut self) -> Option<&mut Channel<E>> {
        let (_, channel) = self
            .channels
            .iter_mut()
            .find(|(id, _)| *id == TypeId::of::<E>())?;
        channel.downcast_mut()
    }
}

impl Publisher for EventBus {
    type Token = Token;

    fn subscribe(&mut self, listener: Listener) -> Token {
        match listener {
            Listener::Display(display) => self.on(move |event, hud| display.show(event, hud)),
            Listener::Quest(quest) => self.on(move |event, hud| quest.track(event, hud)),
            Listener::Record(record) => self.on(move |event, hud| record.keep(event, hud)),
        }
    }

    fn unsubscribe(&mut self, token: Token) {
        self.off::<ScoreChanged>(token);
    }

    #[inline]
    fn publish(&mut self, event: ScoreChanged, hud: &mut Hud) {
        self.emit(event, hud);
    }
}
