//! The other agents' enums. They read like the guard's, so a macro writes them.

use super::HasStateEnum;
use crate::patterns::state::State;
use crate::patterns::state::machines::leap::{self, Leap};
use crate::patterns::state::machines::slime::{self, Slime};
use crate::patterns::state::machines::stride::{self, Stride};

/// `$(...)*` repeats once per state.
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

state_enum!(SlimeStates for Slime in slime: Idle, Chase, Dead);
state_enum!(StrideStates for Stride in stride: Idle, Run);
state_enum!(LeapStates for Leap in leap: Grounded, Jump);
