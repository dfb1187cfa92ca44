//! The three kinds of agent: guards, slimes and players.
//!
//! For each there is a function that generates what it senses, and an [`Actor`] that feeds those
//! senses to the agent and its state machine.

use patternbench_results::{Checksum, Seed, Size};

use super::crowd::{Actor, Script, Sense};
use crate::patterns::Vec2;
use crate::patterns::state::Machine;
use crate::patterns::state::machines::{
    guard::Guard, leap::Leap, player::Player, slime::Slime, stride::Stride,
};
use crate::suite::script::{Ring, bits, seeded_rng};

// Each of these is an average number of frames between two events.
pub const PLAYER_MOVES_EVERY: u8 = 20;
pub const STICK_MOVES_EVERY: u8 = 15;
pub const JUMPS_EVERY: u8 = 30;
const BLOW_LANDS_EVERY: u8 = 12;

/// A new agent, and a machine that has entered the agent's first state.
fn agent_with_machine<A: Default, M: Machine<A>>() -> (A, M) {
    let mut agent = A::default();
    let machine = M::start(&mut agent);
    (agent, machine)
}

/// A guard senses where the player is. In each frame the player comes near, or gets away, with the
/// chance `transition_rate`.
pub fn guard_script(size: Size, seed: Seed, transition_rate: f64) -> Script {
    let mut rng = seeded_rng(seed);
    let mut is_near = false;
    let senses = Ring::generate(|| {
        let changes = rng.f64() < transition_rate;
        if changes {
            is_near = !is_near;
        }
        // A guard sees the player at one distance and gives up at a greater one. Between the two it
        // carries on with whatever it is doing, so a change must go beyond that band.
        let distance = match (is_near, changes) {
            (true, true) => rng.i8(1..=18),
            (true, false) => rng.i8(1..=28),
            (false, true) => rng.i8(31..=60),
            (false, false) => rng.i8(21..=60),
        };
        let x = if rng.bool() { distance } else { -distance };
        let y = rng.i8(-5..=5);
        [x, y]
    });
    Script {
        agents: size.get(),
        senses,
    }
}

impl<M: Machine<Guard> + 'static> Actor for (Guard, M) {
    fn spawn() -> Self {
        agent_with_machine()
    }

    #[inline]
    fn act(&mut self, [x, y]: Sense) -> u32 {
        let (guard, machine) = self;
        guard.to_player = Vec2::new(x.into(), y.into());
        machine.frame(guard).into()
    }

    fn digest(&self) -> Checksum {
        let (guard, _) = self;
        Checksum::of([
            guard.alarms.into(),
            guard.frames_patrolled.into(),
            guard.frames_chased.into(),
            bits(guard.position),
        ])
    }
}

/// A slime senses how far off the player is, and any damage. The player comes and goes about three
/// times a second, and while near lands a blow now and then.
pub fn slime_script(size: Size, seed: Seed) -> Script {
    let mut rng = seeded_rng(seed);
    let mut is_near = false;
    let senses = Ring::generate(|| {
        if rng.u8(..PLAYER_MOVES_EVERY) == 0 {
            is_near = !is_near;
        }
        let to_player = if is_near {
            rng.i8(-9..=9)
        } else {
            rng.i8(10..=60)
        };
        let is_hit = is_near && rng.u8(..BLOW_LANDS_EVERY) == 0;
        [to_player, i8::from(is_hit)]
    });
    Script {
        agents: size.get(),
        senses,
    }
}

impl<M: Machine<Slime> + 'static> Actor for (Slime, M) {
    fn spawn() -> Self {
        agent_with_machine()
    }

    #[inline]
    fn act(&mut self, [to_player, damage]: Sense) -> u32 {
        let (slime, machine) = self;
        slime.to_player = to_player.into();
        slime.damage += damage as u32;
        machine.frame(slime).into()
    }

    fn digest(&self) -> Checksum {
        let (slime, _) = self;
        Checksum::of([slime.position.to_bits(), slime.deaths, slime.frames_alive].map(u64::from))
    }
}

/// A player senses the stick, which moves about four times a second, and the jump button, which is
/// pressed about twice a second.
pub fn player_script(size: Size, seed: Seed) -> Script {
    let mut rng = seeded_rng(seed);
    let mut stick = 0;
    let senses = Ring::generate(|| {
        if rng.u8(..STICK_MOVES_EVERY) == 0 {
            stick = rng.i8(-1..=1);
        }
        let jumps = rng.u8(..JUMPS_EVERY) == 0;
        [stick, i8::from(jumps)]
    });
    Script {
        agents: size.get(),
        senses,
    }
}

impl<S: Machine<Stride> + 'static, L: Machine<Leap> + 'static> Actor for Player<S, L> {
    fn spawn() -> Self {
        Self::default()
    }

    #[inline]
    fn act(&mut self, [stick, button]: Sense) -> u32 {
        self.frame(stick.into(), button != 0)
    }

    fn digest(&self) -> Checksum {
        let position = Vec2::new(self.stride.x, self.leap.height);
        Checksum::of([
            self.stride.frames_rested.into(),
            self.leap.frames_grounded.into(),
            bits(position),
        ])
    }
}
