//! The `platform` family.

use std::hint::black_box;

use patternbench_results::game::{Claim, Contrast, Rule};
use patternbench_results::{Checksum, Seed, Size};

use super::script::{Ring, rng};
use super::variant::described;
use super::{Family, Simulation, Workload};
use crate::patterns::platform::{
    CompiledInput, Devices, IS_MOBILE, Input, RuntimeInput, TraitInput,
};

pub fn family() -> Family {
    let input = Workload::new("input", "What does it cost to choose between button and touch?", Script::new)
        .units("polls per frame", "poll")
        .variant::<Poller<RuntimeInput>>(described!("runtime", "platform/runtime.rs").taught())
        .variant::<Poller<TraitInput>>(described!("trait", "platform/interface.rs").taught())
        .variant::<Poller<CompiledInput>>(described!("compiled", "platform/compiled.rs").taught())
        .why("A poll here only reads a byte, so a flag test or a call is a large part of a very small cost.");
    let cost = Rule::Costs(
        ["runtime", "trait"]
            .map(|variant| Contrast::time("input", variant, "compiled"))
            .into(),
    );
    Family::new("platform", "The game fires on a button at a desktop and on a touch on a phone. When should it find out which?")
        .workload(input)
        .claim(Claim::new("What does choosing the platform at run time cost?", cost))
}

struct Script {
    polls: u64,
    devices: Ring<Devices, 32_768>,
}

impl Script {
    fn new(size: Size, seed: Seed) -> Self {
        let mut rng = rng(seed);
        Self {
            polls: size.0,
            devices: Ring::generate(|| Devices {
                button: rng.bool(),
                touches: rng.u8(..3),
            }),
        }
    }
}

struct Poller<I> {
    input: I,
    polls: u64,
    shots: u64,
}

impl<I: Input + 'static> Simulation for Poller<I> {
    type Script = Script;

    fn set_up(_: &Script) -> Self {
        // A game learns its platform at start-up, so the compiler must not know it.
        Self {
            input: I::new(black_box(IS_MOBILE)),
            polls: 0,
            shots: 0,
        }
    }

    fn frame(&mut self, script: &Script) {
        let mut shots = 0;
        for poll in self.polls..self.polls + script.polls {
            // Polls are scattered over a game, so the flag test cannot be lifted out of a loop.
            shots += u64::from(black_box(&self.input).is_firing(script.devices.at(poll)));
        }
        self.shots += shots;
        self.polls += script.polls;
    }

    fn operations(&self) -> u64 {
        self.polls
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        Checksum::of([self.shots])
    }
}
