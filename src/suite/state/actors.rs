//! What each kind of agent senses, and what the game sees of it.

use patternbench_results::{Checksum, Seed, Size};

use super::crowd::{Actor, Script, Sense};
use crate::patterns::Vec2;
use crate::patterns::state::Machine;
use crate::patterns::state::machines::guard::Guard;
use crate::patterns::state::machines::leap::Leap;
use crate::patterns::state::machines::player::Player;
use crate::patterns::state::machines::slime::Slime;
use crate::patterns::state::machines::stride::Stride;
use crate::suite::script::{Ring, bits, rng};

/// Frames between these, on average.
pub const PLAYER_MOVES_EVERY: u8 = 20;
pub const STICK_MOVES_EVERY: u8 = 15;
pub const JUMPS_EVERY: u8 = 30;

fn started<A: Default, M: Machine<A>>() -> (A, M) {
    let mut agent = A::default();
    let machine = M::start(&mut agent);
    (agent, machine)
}

/// In each frame the player comes near, or gets away, with the chance `transition_rate`.
pub fn guards(size: Size, seed: Seed, transition_rate: f64) -> Script {
    let (mut rng, mut near) = (rng(seed), false);
    let senses = Ring::generate(|| {
        let crosses = rng.f64() < transition_rate;
        near ^= crosses;
        // Between sight and giving up, a guard carries on with whatever it is doing.
        let distance = match (near, crosses) {
            (true, true) => rng.i8(1..=18),
            (true, false) => rng.i8(1..=28),
            (false, true) => rng.i8(31..=60),
            (false, false) => rng.i8(21..=60),
        };
        [
            if rng.bool() { distance } else { -distance },
            rng.i8(-5..=5),
        ]
    });
    Script {
        agents: size.get(),
        senses,
    }
}

impl<M: Machine<Guard> + 'static> Actor for (Guard, M) {
    fn spawn() -> Self {
        started()
    }

    #[inline]
    fn act(&mut self, [x, y]: Sense) -> u32 {
        self.0.to_player = Vec2::new(x.into(), y.into());
        self.1.frame(&mut self.0).into()
    }

    fn digest(&self) -> Checksum {
        let counts = [self.0.alarms, self.0.frames_patrolled, self.0.frames_chased];
        Checksum::of(
            counts
                .map(u64::from)
                .into_iter()
                .chain([bits(self.0.position)]),
        )
    }
}

/// The player comes and goes about three times a second, and while near lands a blow now and then.
pub fn slimes(size: Size, seed: Seed) -> Script {
    let (mut rng, mut near) = (rng(seed), false);
    let senses = Ring::generate(|| {
        near ^= rng.u8(..PLAYER_MOVES_EVERY) == 0;
        [
            if near {
                rng.i8(-9..=9)
            } else {
                rng.i8(10..=60)
            },
            i8::from(near && rng.u8(..12) == 0),
        ]
    });
    Script {
        agents: size.get(),
        senses,
    }
}

impl<M: Machine<Slime> + 'static> Actor for (Slime, M) {
    fn spawn() -> Self {
        started()
    }

    #[inline]
    fn act(&mut self, [to_player, damage]: Sense) -> u32 {
        self.0.to_player = to_player.into();
        self.0.damage += damage as u32;
        self.1.frame(&mut self.0).into()
    }

    fn digest(&self) -> Checksum {
        Checksum::of(
            [
                self.0.position.to_bits(),
                self.0.deaths,
                self.0.frames_alive,
            ]
            .map(u64::from),
        )
    }
}

/// The stick moves about four times a second, and the button is pressed about twice.
pub fn players(size: Size, seed: Seed) -> Script {
    let (mut rng, mut stick) = (rng(seed), 0);
    let senses = Ring::generate(|| {
        if rng.u8(..STICK_MOVES_EVERY) == 0 {
            stick = rng.i8(-1..=1);
        }
        [stick, i8::from(rng.u8(..JUMPS_EVERY) == 0)]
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
        let counts = [self.stride.frames_rested, self.leap.frames_grounded].map(u64::from);
        Checksum::of(
            counts
                .into_iter()
                .chain([bits(Vec2::new(self.stride.x, self.leap.height))]),
        )
    }
}
