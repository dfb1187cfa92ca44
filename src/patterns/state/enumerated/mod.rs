//! An enum and a `match`: the current state's data lies inside the agent.
//!
//! - **Cost:** no allocation and no indirect call, so the compiler can inline every state.
//! - **Pitfall:** the set of states is closed. A new state means editing the enum, and every
//!   agent is as large as its largest state.
//! - **Choose it** by default in Rust, and wherever you know all the states in advance.

mod others;

use super::machines::guard::{Chase, Guard, Patrol, StateId};
use super::{Agent, Machine, State};

/// A `switch` over the state.
pub struct Enum<A: HasStateEnum> {
    current: A::States,
}

/// An agent whose states are also the cases of one enum.
pub trait HasStateEnum: Agent {
    /// That enum. Its `State` methods `match` on it.
    type States: State<Self> + From<Self::StateId>;

    /// Which case `state` is.
    fn id(state: &Self::States) -> Self::StateId;
}

impl<A: HasStateEnum> Machine<A> for Enum<A> {
    fn start(agent: &mut A) -> Self {
        let mut current = A::States::from(A::STATES[0]);
        current.enter(agent);
        Self { current }
    }

    #[inline]
    fn frame(&mut self, agent: &mut A) -> bool {
        let next = self.current.decide(agent);
        let changes = next != A::id(&self.current);
        if changes {
            self.current.exit(agent);
            self.current = next.into();
            self.current.enter(agent);
        }
        self.current.update(agent);
        changes
    }
}

/// A guard is in one of these. Each case carries that state's data.
pub enum GuardStates {
    Patrol(Patrol),
    Chase(Chase),
}

impl State<Guard> for GuardStates {
    #[inline]
    fn decide(&self, guard: &Guard) -> StateId {
        match self {
            Self::Patrol(patrol) => patrol.decide(guard),
            Self::Chase(chase) => chase.decide(guard),
        }
    }

    #[inline]
    fn enter(&mut self, guard: &mut Guard) {
        match self {
            Self::Patrol(patrol) => patrol.enter(guard),
            Self::Chase(chase) => chase.enter(guard),
        }
    }

    #[inline]
    fn update(&mut self, guard: &mut Guard) {
        match self {
            Self::Patrol(patrol) => patrol.update(guard),
            Self::Chase(chase) => chase.update(guard),
        }
    }

    #[inline]
    fn exit(&mut self, guard: &mut Guard) {
        match self {
            Self::Patrol(patrol) => patrol.exit(guard),
            Self::Chase(chase) => chase.exit(guard),
        }
    }
}

impl From<StateId> for GuardStates {
    #[inline]
    fn from(id: StateId) -> Self {
        match id {
            StateId::Patrol => Self::Patrol(Patrol::default()),
            StateId::Chase => Self::Chase(Chase::default()),
        }
    }
}

impl HasStateEnum for Guard {
    type States = GuardStates;

    #[inline]
    fn id(state: &GuardStates) -> StateId {
        match state {
            GuardStates::Patrol(_) => StateId::Patrol,
            GuardStates::Chase(_) => StateId::Chase,
        }
    }
}
