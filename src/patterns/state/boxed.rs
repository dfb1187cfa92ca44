//! A new `Box<dyn State>` on every transition.
//!
//! - **Cost:** one allocation and one free per transition; nothing between transitions.
//! - **Pitfall:** a guard such as `if new_state == current` compares a fresh object with an old
//!   one, is never true, and re-enters the state on every frame. Compare ids.
//! - **Choose it** when transitions are rare. A new state can never hold stale data.

use super::{Agent, Machine, State};

/// `ChangeState(new ChaseState())`.
pub struct Boxed<A: Agent> {
    id: A::StateId,
    current: Box<dyn State<A>>,
}

impl<A: Agent> Machine<A> for Boxed<A> {
    fn start(agent: &mut A) -> Self {
        let id = A::STATES[0];
        let mut current = A::create(id);
        current.enter(agent);
        Self { id, current }
    }

    #[inline]
    fn frame(&mut self, agent: &mut A) -> bool {
        let next = self.current.decide(agent);
        let changes = next != self.id;
        if changes {
            self.current.exit(agent);
            (self.id, self.current) = (next, A::create(next));
            self.current.enter(agent);
        }
        self.current.update(agent);
        changes
    }
}
