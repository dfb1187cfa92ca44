//! State machines: an agent is in one state at a time, and changes state as the game goes on.
//!
//! The states themselves are written once, in [`machines`]. The variants differ in how an agent
//! holds its current state and reaches the next:
//!
//! | Variant | A transition | A frame |
//! |---|---|---|
//! | [`Boxed`] | Allocates the new state | Two indirect calls |
//! | [`Reused`] | Swaps two pointers | Two indirect calls |
//! | [`Enum`] | Overwrites the state in place | Two `match`es |
//! | [`Delegate`] | Allocates the new state | Three indirect calls |
//! | [`BehaviorTree`] | Is noticed by the action that takes over | An indirect call per node |
//!
//! Every variant keeps one order within a frame: decide, exit, enter, update.

mod behavior_tree;
mod boxed;
mod delegate;
mod enumerated;
pub mod machines;
mod reused;
#[cfg(feature = "libraries")]
mod statig;

pub use behavior_tree::BehaviorTree;
pub use boxed::Boxed;
pub use delegate::Delegate;
pub use enumerated::{Enum, HasStateEnum};
pub use reused::Reused;

#[cfg(feature = "libraries")]
pub use self::statig::Statig;

/// One thing that an agent `A` can be doing, with the data that goes with it.
pub trait State<A: Agent> {
    /// Which state the agent should be in now. Naming this one changes nothing.
    fn decide(&self, agent: &A) -> A::StateId;
    /// Starts afresh. It must reset all of the state's data, because the state may be reused.
    fn enter(&mut self, agent: &mut A);
    /// Acts for one frame.
    fn update(&mut self, agent: &mut A);
    /// Cleans up before the next state is entered.
    fn exit(&mut self, agent: &mut A);
}

/// Something that has states.
pub trait Agent: Sized + 'static {
    /// Names a state. Comparing ids, never objects, is what makes "already there" detectable.
    type StateId: Copy + Eq;
    /// Every state. The agent starts in the first.
    const STATES: &[Self::StateId];

    /// A new object for that state, not yet entered.
    fn create(id: Self::StateId) -> Box<dyn State<Self>>;
}

/// Holds an agent's current state and moves it to the next.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::state::machines::guard::Guard;
/// use patternbench::patterns::state::{Machine, Reused};
///
/// let mut guard = Guard { to_player: Vec2::new(100.0, 0.0), ..Guard::default() };
/// let mut machine = Reused::start(&mut guard);
/// assert!(!machine.frame(&mut guard));
///
/// guard.to_player = Vec2::new(3.0, 0.0);
/// assert!(machine.frame(&mut guard), "the guard starts to chase");
/// ```
pub trait Machine<A>: Sized {
    /// Enters the agent's first state.
    fn start(agent: &mut A) -> Self;

    /// Runs one frame. Returns `true` if the state changed.
    fn frame(&mut self, agent: &mut A) -> bool;

    /// Enters the first state again, for a pooled agent that begins a new life.
    fn restart(&mut self, agent: &mut A) {
        *self = Self::start(agent);
    }
}
