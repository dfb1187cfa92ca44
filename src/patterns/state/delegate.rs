//! A generic state whose input handler returns the next state, and whose stored action is
//! switched from enter to update.
//!
//! - **Cost:** a new state per transition, and one more indirect call per frame for the action.
//! - **Pitfall:** as usually taught, entering takes a whole frame in which the agent does not
//!   act, and nothing ever calls exit. This one departs from that, so that it plays the same game
//!   as its rivals: it exits the old state, and enter goes straight on to update.
//! - **Choose it** when a state has phases of its own, which the stored action can step through.

use super::{Agent, Machine, State};

/// `State<T>` with a `StateAction` delegate.
pub struct Delegate<A: Agent> {
    id: A::StateId,
    state: Box<dyn State<A>>,
    action: fn(&mut Self, &mut A),
}

impl<A: Agent> Delegate<A> {
    #[inline]
    fn new(id: A::StateId) -> Self {
        Self {
            id,
            state: A::create(id),
            action: Self::enter_and_update,
        }
    }

    /// The next state, or `None` to stay in this one.
    #[inline]
    fn handle_input(&self, agent: &A) -> Option<Self> {
        let next = self.state.decide(agent);
        (next != self.id).then(|| Self::new(next))
    }

    fn enter(&mut self, agent: &mut A) {
        self.state.enter(agent);
        self.action = Self::update;
    }

    fn enter_and_update(&mut self, agent: &mut A) {
        self.enter(agent);
        self.update(agent);
    }

    fn update(&mut self, agent: &mut A) {
        self.state.update(agent);
    }
}

impl<A: Agent> Machine<A> for Delegate<A> {
    fn start(agent: &mut A) -> Self {
        let mut first = Self::new(A::STATES[0]);
        first.enter(agent);
        first
    }

    #[inline]
    fn frame(&mut self, agent: &mut A) -> bool {
        let next = self.handle_input(agent);
        let changes = next.is_some();
        if let Some(next) = next {
            self.state.exit(agent);
            *self = next;
        }
        (self.action)(self, agent);
        changes
    }
}
