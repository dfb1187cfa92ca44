//! A player's movement up and down: grounded until the button is pressed, and then in a jump.

use crate::patterns::state::{Agent, State};

/// What the states read and change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Leap {
    /// Height above the ground.
    pub height: f32,
    /// The jump button, set by the game before each frame.
    pub button: bool,
    /// Frames in finished spells on the ground, added on exit.
    pub frames_grounded: u32,
}

/// Names the states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    /// See [`Grounded`].
    Grounded,
    /// See [`Jump`].
    Jump,
}

impl Agent for Leap {
    type StateId = StateId;
    const STATES: &[StateId] = &[StateId::Grounded, StateId::Jump];

    #[inline]
    fn create(id: StateId) -> Box<dyn State<Self>> {
        match id {
            StateId::Grounded => Box::<Grounded>::default(),
            StateId::Jump => Box::<Jump>::default(),
        }
    }
}

/// On the ground.
#[derive(Debug, Default)]
pub struct Grounded {
    frames: u32,
}

impl State<Leap> for Grounded {
    #[inline]
    fn decide(&self, leap: &Leap) -> StateId {
        if leap.button {
            StateId::Jump
        } else {
            StateId::Grounded
        }
    }

    #[inline]
    fn enter(&mut self, _: &mut Leap) {
        self.frames = 0;
    }

    #[inline]
    fn update(&mut self, _: &mut Leap) {
        self.frames = self.frames.wrapping_add(1);
    }

    #[inline]
    fn exit(&mut self, leap: &mut Leap) {
        leap.frames_grounded = leap.frames_grounded.wrapping_add(self.frames);
    }
}

/// In the air.
#[derive(Debug, Default)]
pub struct Jump {
    rise: f32,
}

impl State<Leap> for Jump {
    #[inline]
    fn decide(&self, leap: &Leap) -> StateId {
        if leap.height <= 0.0 {
            StateId::Grounded
        } else {
            StateId::Jump
        }
    }

    #[inline]
    fn enter(&mut self, _: &mut Leap) {
        self.rise = 3.0;
    }

    #[inline]
    fn update(&mut self, leap: &mut Leap) {
        leap.height += self.rise;
        self.rise -= 0.25;
    }

    #[inline]
    fn exit(&mut self, leap: &mut Leap) {
        leap.height = 0.0;
    }
}
