//! Scripts for guards: a player who comes into sight and gets away again.

use super::crowd::{Script, Scripted, Sense};
use crate::patterns::Vec2;
use crate::patterns::state::machines::guard::Guard;
use crate::results::{Checksum, Seed, Size};
use crate::suite::script::{Ring, bits, rng};

/// In each frame the player comes near, or gets away, with the chance `transition_rate`.
pub fn script(size: Size, seed: Seed, transition_rate: f64) -> Script {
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
        [if rng.bool() { distance } else { -distance }, rng.i8(-5..=5)]
    });
    Script { agents: size.get(), senses }
}

impl Scripted for Guard {
    #[inline]
    fn sense(&mut self, [x, y]: Sense) {
        self.to_player = Vec2::new(x.into(), y.into());
    }

    fn digest(&self) -> Checksum {
        let counts = [self.alarms, self.frames_patrolled, self.frames_chased];
        Checksum::of(counts.map(u64::from).into_iter().chain([bits(self.position)]))
    }
}
