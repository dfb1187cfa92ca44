//! A slime that idles, chases a player who comes near, dies, and respawns.
//!
//! ```text
//!   Idle <---- player near or far ----> Chase
//!    ^  `---------> Dead <-------------'        when health runs out
//!    `---------------'                          after RESPAWN_FRAMES
//! ```

use crate::patterns::state::{Agent, State};

/// A slime chases a player nearer than this.
pub const SCENT: f32 = 10.0;
/// The damage that kills it.
pub const HEALTH: u32 = 3;
/// How long it stays dead.
pub const RESPAWN_FRAMES: u32 = 20;

/// What the states read and change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slime {
    /// Where it is, along the ground.
    pub position: f32,
    /// The way to the player, set by the game before each frame.
    pub to_player: f32,
    /// Damage taken in this life, added by the game.
    pub damage: u32,
    /// Times it has died.
    pub deaths: u32,
    /// Frames in finished idles and chases, added on exit.
    pub frames_alive: u32,
}

/// Names the slime's states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    /// See [`Idle`].
    Idle,
    /// See [`Chase`].
    Chase,
    /// See [`Dead`].
    Dead,
}

impl Agent for Slime {
    type StateId = StateId;
    const STATES: &[StateId] = &[StateId::Idle, StateId::Chase, StateId::Dead];

    #[inline]
    fn create(id: StateId) -> Box<dyn State<Self>> {
        match id {
            StateId::Idle => Box::<Idle>::default(),
            StateId::Chase => Box::<Chase>::default(),
            StateId::Dead => Box::<Dead>::default(),
        }
    }
}

/// Alive, and moving `SPEED` towards the player in each frame.
#[derive(Debug, Default)]
pub struct Alive<const SPEED: u8> {
    frames: u32,
}

/// Wobbling on the spot.
pub type Idle = Alive<0>;
/// Sliding towards the player.
pub type Chase = Alive<1>;

impl<const SPEED: u8> State<Slime> for Alive<SPEED> {
    #[inline]
    fn decide(&self, slime: &Slime) -> StateId {
        if slime.damage >= HEALTH {
            StateId::Dead
        } else if slime.to_player.abs() < SCENT {
            StateId::Chase
        } else {
            StateId::Idle
        }
    }

    #[inline]
    fn enter(&mut self, _: &mut Slime) {
        self.frames = 0;
    }

    #[inline]
    fn update(&mut self, slime: &mut Slime) {
        if SPEED > 0 {
            slime.position += f32::from(SPEED).copysign(slime.to_player);
        }
        self.frames = self.frames.wrapping_add(1);
    }

    #[inline]
    fn exit(&mut self, slime: &mut Slime) {
        slime.frames_alive = slime.frames_alive.wrapping_add(self.frames);
    }
}

/// Waiting to respawn.
#[derive(Debug, Default)]
pub struct Dead {
    frames_left: u32,
}

impl State<Slime> for Dead {
    #[inline]
    fn decide(&self, _: &Slime) -> StateId {
        if self.frames_left == 0 {
            StateId::Idle
        } else {
            StateId::Dead
        }
    }

    #[inline]
    fn enter(&mut self, slime: &mut Slime) {
        self.frames_left = RESPAWN_FRAMES;
        slime.deaths = slime.deaths.wrapping_add(1);
    }

    #[inline]
    fn update(&mut self, _: &mut Slime) {
        self.frames_left -= 1;
    }

    #[inline]
    fn exit(&mut self, slime: &mut Slime) {
        (slime.damage, slime.position) = (0, 0.0);
    }
}
