//! Each agent builds its states once and switches between them; `enter` resets their data.
//!
//! - **Cost:** no allocation after set-up, but every agent holds every state for life.
//! - **Pitfall:** a state remembers its last visit. If `enter` forgets a field, a reused patrol
//!   carries on from its old waypoint where a new one would start over.
//! - **Choose it** under a garbage collector, when transitions are frequent.

use super::{Agent, Machine, State};

/// `ChangeState(chaseState)`, with the states kept in fields.
pub struct Reused<A: Agent> {
    current: Held<A>,
    /// All the other states.
    waiting: Box<[Held<A>]>,
}

struct Held<A: Agent> {
    id: A::StateId,
    state: Box<dyn State<A>>,
}

impl<A: Agent> Reused<A> {
    #[inline]
    fn enter(&mut self, id: A::StateId, agent: &mut A) {
        if let Some(next) = self.waiting.iter_mut().find(|held| held.id == id) {
            std::mem::swap(&mut self.current, next);
        }
        self.current.state.enter(agent);
    }
}

impl<A: Agent> Machine<A> for Reused<A> {
    fn start(agent: &mut A) -> Self {
        let hold = |&id| Held {
            id,
            state: A::create(id),
        };
        let waiting = A::STATES[1..].iter().map(hold).collect();
        let mut machine = Self {
            current: hold(&A::STATES[0]),
            waiting,
        };
        machine.restart(agent);
        machine
    }

    #[inline]
    fn frame(&mut self, agent: &mut A) -> bool {
        let next = self.current.state.decide(agent);
        let changes = next != self.current.id;
        if changes {
            self.current.state.exit(agent);
            self.enter(next, agent);
        }
        self.current.state.update(agent);
        changes
    }

    fn restart(&mut self, agent: &mut A) {
        self.enter(A::STATES[0], agent);
    }
}
