//! An enum and a `match`: the current state's data lies inside the agent.
//!
//! - **Cost:** no allocation and no indirect call, so the compiler can inline every state.
//! - **Pitfall:** the set of states is closed. A new state means editing the enum, and every
//!   agent is as large as its largest state.
//! - **Choose it** by default in Rust, and wherever you know all the states in advance.

use super::machines::guard::{self, Guard};
use super::machines::leap::{self, Leap};
use super::machines::slime::{self, Slime};
use super::machines::stride::{self, Stride};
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

/// Writes the enum and its `match`es, which read the same for every agent. `$(...)*` repeats
/// once per state, so the guard gets `enum GuardStates { Patrol(Patrol), Chase(Chase) }`.
macro_rules! state_enum {
    ($name:ident for $agent:ident in $module:ident: $($state:ident),*) => {
        pub enum $name { $($state($module::$state)),* }

        impl From<$module::StateId> for $name {
            #[inline]
            fn from(id: $module::StateId) -> Self {
                match id { $($module::StateId::$state => Self::$state(Default::default())),* }
            }
        }

        impl State<$agent> for $name {
            #[inline]
            fn decide(&self, agent: &$agent) -> $module::StateId {
                match self { $(Self::$state(state) => state.decide(agent)),* }
            }
            #[inline]
            fn enter(&mut self, agent: &mut $agent) {
                match self { $(Self::$state(state) => state.enter(agent)),* }
            }
            #[inline]
            fn update(&mut self, agent: &mut $agent) {
                match self { $(Self::$state(state) => state.update(agent)),* }
            }
            #[inline]
            fn exit(&mut self, agent: &mut $agent) {
                match self { $(Self::$state(state) => state.exit(agent)),* }
            }
        }

        impl HasStateEnum for $agent {
            type States = $name;

            #[inline]
            fn id(state: &$name) -> $module::StateId {
                match state { $($name::$state(_) => $module::StateId::$state),* }
            }
        }
    };
}

state_enum!(GuardStates for Guard in guard: Patrol, Chase);
state_enum!(SlimeStates for Slime in slime: Idle, Chase, Dead);
state_enum!(StrideStates for Stride in stride: Idle, Run);
state_enum!(LeapStates for Leap in leap: Grounded, Jump);
