//! An enemy that walks waypoints, chases a player within range, and gives up beyond it.
//!
//! ```text
//!           player within SIGHT
//!   Patrol ---------------------> Chase
//!          <---------------------
//!           player beyond GIVE_UP
//! ```

use crate::patterns::Vec2;
use crate::patterns::state::{Agent, State};

/// A guard notices a player nearer than this.
pub const SIGHT: f32 = 20.0;
/// A guard gives up at this distance. It is above [`SIGHT`] so that the guard does not dither.
pub const GIVE_UP: f32 = 30.0;
/// The corners of the round, from the guard's post.
pub const WAYPOINTS: [Vec2; 4] = [
    Vec2::new(4.0, 0.0),
    Vec2::new(4.0, 4.0),
    Vec2::new(0.0, 4.0),
    Vec2::new(0.0, 0.0),
];
/// Distance per frame on patrol.
pub const WALK: f32 = 0.5;
/// Distance per frame in a chase.
pub const RUN: f32 = 1.0;

/// What the states read and change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guard {
    /// Where the guard is.
    pub position: Vec2,
    /// Where its round starts and ends.
    pub post: Vec2,
    /// The way to the player, set by the game before each frame.
    pub to_player: Vec2,
    /// Times it has raised the alarm: once on entering each chase.
    pub alarms: u32,
    /// Frames in finished patrols, added on exit.
    pub frames_patrolled: u32,
    /// Frames in finished chases, added on exit.
    pub frames_chased: u32,
}

/// Names the guard's states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    /// See [`Patrol`].
    Patrol,
    /// See [`Chase`].
    Chase,
}

impl Agent for Guard {
    type StateId = StateId;
    const STATES: &[StateId] = &[StateId::Patrol, StateId::Chase];

    #[inline]
    fn create(id: StateId) -> Box<dyn State<Self>> {
        match id {
            StateId::Patrol => Box::<Patrol>::default(),
            StateId::Chase => Box::<Chase>::default(),
        }
    }
}

/// Walking the round.
#[derive(Debug, Default)]
pub struct Patrol {
    waypoint: usize,
    frames: u32,
}

impl State<Guard> for Patrol {
    #[inline]
    fn decide(&self, guard: &Guard) -> StateId {
        if guard.to_player.is_within(SIGHT) {
            StateId::Chase
        } else {
            StateId::Patrol
        }
    }

    #[inline]
    fn enter(&mut self, _: &mut Guard) {
        *self = Self::default();
    }

    #[inline]
    fn update(&mut self, guard: &mut Guard) {
        let way = guard.post + WAYPOINTS[self.waypoint] - guard.position;
        guard.position += way.capped(WALK);
        if way.capped(WALK) == way {
            self.waypoint = (self.waypoint + 1) % WAYPOINTS.len();
        }
        self.frames = self.frames.wrapping_add(1);
    }

    #[inline]
    fn exit(&mut self, guard: &mut Guard) {
        guard.frames_patrolled = guard.frames_patrolled.wrapping_add(self.frames);
    }
}

/// Running at the player.
#[derive(Debug, Default)]
pub struct Chase {
    frames: u32,
}

impl State<Guard> for Chase {
    #[inline]
    fn decide(&self, guard: &Guard) -> StateId {
        if guard.to_player.is_within(GIVE_UP) {
            StateId::Chase
        } else {
            StateId::Patrol
        }
    }

    #[inline]
    fn enter(&mut self, guard: &mut Guard) {
        self.frames = 0;
        guard.alarms = guard.alarms.wrapping_add(1);
    }

    #[inline]
    fn update(&mut self, guard: &mut Guard) {
        guard.position += guard.to_player.capped(RUN);
        self.frames = self.frames.wrapping_add(1);
    }

    #[inline]
    fn exit(&mut self, guard: &mut Guard) {
        guard.frames_chased = guard.frames_chased.wrapping_add(self.frames);
    }
}
