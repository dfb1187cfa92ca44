//! Each agent builds its states once and switches between them; `enter` resets their data.
//!
//! - **Cost:** no allocation after set-up, but every agent holds every state for life.
//! - **Pitfall:** a state remembers its last visit. If `enter` forgets a field, a reused patrol
//!   carries on from its old waypoint where a new one would start over.
//! - **Choose it** under a garbage collector, when transitions are frequent.

use super::{Agent, Machine, State};

/// `ChangeState(chaseState)`, with the states kept in fields.
pub struct Reused<A: Agent> {
    /// In the order of `A::STATES`.
    states: Box<[Box<dyn State<A>>]>,
    current: usize,
}

impl<A: Agent> Machine<A> for Reused<A> {
    fn start(agent: &mut A) -> Self {
        let states = A::STATES.iter().map(|&id| A::create(id)).collect();
        let mut machine = Self { states, current: 0 };
        machine.restart(agent);
        machine
    }

    #[inline]
    fn frame(&mut self, agent: &mut A) -> bool {
        let mut state = &mut *self.states[self.current];
        let next = state.decide(agent);
        let changes = next != A::STATES[self.current];
        if changes {
            state.exit(agent);
            self.current = A::STATES.iter().position(|&id| id == next).expect("STATES lists all");
            state = &mut *self.states[self.current];
            state.enter(agent);
        }
        state.update(agent);
        changes
    }

    fn restart(&mut self, agent: &mut A) {
        self.current = 0;
        self.states[0].enter(agent);
    }
}
