//! The `statig` crate: states are methods, and a macro writes the enum and its `match`es.
//!
//! - **Cost:** close to a hand-written enum, with no allocation.
//! - **Pitfall:** it reacts to events and has no update of its own, so a frame is an event, and a
//!   state that has just been entered must be made to act in that same frame.
//! - **Choose it** when states nest, which a hand-written enum does badly.

#![allow(missing_docs, reason = "the macro writes items without any")]

use ::statig::blocking::{InitializedStateMachine, IntoStateMachineExt};
use ::statig::prelude::*;

use super::machines::guard::{Chase, Guard, Patrol, StateId};
use super::{Machine, State as _};

/// The guard's machine. Its states hold the same `Patrol` and `Chase` as every other variant's.
pub struct Statig(InitializedStateMachine<Brain>);

#[derive(Default)]
struct Brain {
    /// Set by each transition, and cleared by the frame that made it.
    changed: bool,
}

struct Frame;

#[state_machine(
    initial = "State::patrol(Patrol::default())",
    after_transition = "Self::note_change"
)]
impl Brain {
    #[state(entry_action = "enter_patrol", exit_action = "exit_patrol")]
    fn patrol(
        &mut self,
        patrol: &mut Patrol,
        context: &mut Guard,
        event: &Frame,
    ) -> Outcome<State> {
        let Frame = event;
        if !std::mem::take(&mut self.changed) && patrol.decide(context) == StateId::Chase {
            return Transition(State::chase(Chase::default()));
        }
        patrol.update(context);
        Handled
    }

    #[state(entry_action = "enter_chase", exit_action = "exit_chase")]
    fn chase(&mut self, chase: &mut Chase, context: &mut Guard) -> Outcome<State> {
        if !std::mem::take(&mut self.changed) && chase.decide(context) == StateId::Patrol {
            return Transition(State::patrol(Patrol::default()));
        }
        chase.update(context);
        Handled
    }

    #[action]
    fn enter_patrol(patrol: &mut Patrol, context: &mut Guard) {
        patrol.enter(context);
    }

    #[action]
    fn exit_patrol(patrol: &mut Patrol, context: &mut Guard) {
        patrol.exit(context);
    }

    #[action]
    fn enter_chase(chase: &mut Chase, context: &mut Guard) {
        chase.enter(context);
    }

    #[action]
    fn exit_chase(chase: &mut Chase, context: &mut Guard) {
        chase.exit(context);
    }
}

impl Brain {
    fn note_change(&mut self, _: &State, _: &State, _: &mut Guard) {
        self.changed = true;
    }
}

impl Machine<Guard> for Statig {
    fn start(guard: &mut Guard) -> Self {
        Self(
            Brain::default()
                .uninitialized_state_machine()
                .init_with_context(guard),
        )
    }

    #[inline]
    fn frame(&mut self, guard: &mut Guard) -> bool {
        self.0.handle_with_context(&Frame, guard);
        let changed = self.0.inner().changed;
        if changed {
            // The new state's turn to act.
            self.0.handle_with_context(&Frame, guard);
        }
        changed
    }
}
