//! A C# event as Mono runs it: an immutable list, copied on each subscribe and unsubscribe.
//!
//! - **Cost:** one indirect call per listener; a new list on every change. Rust also adjusts a
//!   reference count per handler copied, where C# copies bare pointers and collects later.
//! - **Pitfall:** a dispatch runs the list as it was when the dispatch began, so a handler
//!   removed during it still runs once, and one added does not.
//! - **Choose it** when listeners must come and go in the middle of an event.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Hud, Listener, Publisher, ScoreChanged};

/// A delegate. Two are the same if they are clones of one `Rc`.
pub type Handler = Rc<dyn Fn(ScoreChanged, &mut Hud)>;

/// `event Action<int> ScoreChanged`.
#[derive(Default)]
pub struct Multicast {
    handlers: RefCell<Rc<[Handler]>>,
}

impl Multicast {
    /// `+=`. A handler that is already there is kept twice.
    pub fn add(&self, handler: Handler) {
        self.handlers
            .replace_with(|old| old.iter().cloned().chain([handler]).collect());
    }

    /// `-=`. It removes the last match, so A, B, A minus A leaves A, B.
    pub fn remove(&self, handler: &Handler) {
        let old = self.snapshot();
        if let Some(index) = old.iter().rposition(|other| Rc::ptr_eq(other, handler)) {
            self.handlers.replace(
                old[..index]
                    .iter()
                    .chain(&old[index + 1..])
                    .cloned()
                    .collect(),
            );
        }
    }

    /// `Invoke`. Handlers may call [`add`](Self::add) and [`remove`](Self::remove) meanwhile.
    #[inline]
    pub fn invoke(&self, event: ScoreChanged, hud: &mut Hud) {
        for handler in self.snapshot().iter() {
            handler(event, hud);
        }
    }

    #[inline]
    fn snapshot(&self) -> Rc<[Handler]> {
        Rc::clone(&self.handlers.borrow())
    }
}

impl Publisher for Multicast {
    type Token = Handler;

    fn subscribe(&mut self, listener: Listener) -> Handler {
        let handler: Handler = match listener {
            Listener::Display(display) => Rc::new(move |event, hud| display.show(event, hud)),
            Listener::Quest(quest) => Rc::new(move |event, hud| quest.track(event, hud)),
            Listener::Record(record) => Rc::new(move |event, hud| record.keep(event, hud)),
        };
        self.add(Rc::clone(&handler));
        handler
    }

    fn unsubscribe(&mut self, handler: Handler) {
        self.remove(&handler);
    }

    #[inline]
    fn publish(&mut self, event: ScoreChanged, hud: &mut Hud) {
        self.invoke(event, hud);
    }
}
