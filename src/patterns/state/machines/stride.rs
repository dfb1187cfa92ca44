//! A player's movement along the ground: idle while the stick is centred, and running otherwise.

use crate::patterns::state::{Agent, State};

/// What the states read and change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stride {
    /// Where the player is.
    pub x: f32,
    /// The stick, from -1 to 1, set by the game before each frame.
    pub stick: f32,
    /// Frames in finished rests, added on exit.
    pub frames_rested: u32,
}

/// Names the states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    /// See [`Idle`].
    Idle,
    /// See [`Run`].
    Run,
}

impl Agent for Stride {
    type StateId = StateId;
    const STATES: &[StateId] = &[StateId::Idle, StateId::Run];

    #[inline]
    fn create(id: StateId) -> Box<dyn State<Self>> {
        match id {
            StateId::Idle => Box::<Idle>::default(),
            StateId::Run => Box::<Run>::default(),
        }
    }
}

#[inline]
fn follow_the_stick(stride: &Stride) -> StateId {
    if stride.stick == 0.0 {
        StateId::Idle
    } else {
        StateId::Run
    }
}

/// Standing still.
#[derive(Debug, Default)]
pub struct Idle {
    frames: u32,
}

impl State<Stride> for Idle {
    #[inline]
    fn decide(&self, stride: &Stride) -> StateId {
        follow_the_stick(stride)
    }

    #[inline]
    fn enter(&mut self, _: &mut Stride) {
        self.frames = 0;
    }

    #[inline]
    fn update(&mut self, _: &mut Stride) {
        self.frames = self.frames.wrapping_add(1);
    }

    #[inline]
    fn exit(&mut self, stride: &mut Stride) {
        stride.frames_rested = stride.frames_rested.wrapping_add(self.frames);
    }
}

/// Running, and gathering speed.
#[derive(Debug, Default)]
pub struct Run {
    speed: f32,
}

impl State<Stride> for Run {
    #[inline]
    fn decide(&self, stride: &Stride) -> StateId {
        follow_the_stick(stride)
    }

    #[inline]
    fn enter(&mut self, _: &mut Stride) {
        self.speed = 0.0;
    }

    #[inline]
    fn update(&mut self, stride: &mut Stride) {
        self.speed = (self.speed + 0.25).min(2.0);
        stride.x += stride.stick * self.speed;
    }

    #[inline]
    fn exit(&mut self, _: &mut Stride) {}
}
