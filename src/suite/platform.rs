//! The `platform` family: a game polls its fire control, which is a button or a touch screen.

use std::hint::black_box;

use patternbench_results::game::{Claim, Contrast, Rule};
use patternbench_results::{Checksum, Seed, Size};

use super::script::{Ring, seeded_rng};
use super::variant::builtin_variant;
use super::{Family, Simulation, Workload};
use crate::patterns::platform::{
    CompiledInput, Devices, IS_MOBILE, Input, RuntimeInput, TraitInput,
};

const ABOUT: &str = "The game fires on a button at a desktop and on a touch on a phone. When \
                     should it find out which?";

pub fn family() -> Family {
    let cost = Rule::Costs(vec![
        Contrast::time("input", "runtime", "compiled"),
        Contrast::time("input", "trait", "compiled"),
    ]);
    Family::new("platform", ABOUT)
        .workload(input())
        .claim(Claim::new(
            "What does choosing the platform at run time cost?",
            cost,
        ))
}

fn input() -> Workload<Script> {
    let question = "What does it cost to choose between button and touch?";
    Workload::new("input", question, Script::new)
        .units("polls per frame", "poll")
        .variant::<Poller<RuntimeInput>>(
            builtin_variant!("runtime", "platform/runtime.rs").taught(),
        )
        .variant::<Poller<TraitInput>>(builtin_variant!("trait", "platform/interface.rs").taught())
        .variant::<Poller<CompiledInput>>(
            builtin_variant!("compiled", "platform/compiled.rs").taught(),
        )
        .why(
            "A poll here only reads a byte, so a flag test or a call is a large part of a very \
             small cost.",
        )
}

struct Script {
    polls_per_frame: u64,
    devices: Ring<Devices, 32_768>,
}

impl Script {
    fn new(size: Size, seed: Seed) -> Self {
        let mut rng = seeded_rng(seed);
        Self {
            polls_per_frame: size.0,
            devices: Ring::generate(|| Devices {
                button: rng.bool(),
                touches: rng.u8(..3),
            }),
        }
    }
}

/// Asks an input of the type `I` whether the player is firing.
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
        for poll in self.polls..self.polls + script.polls_per_frame {
            // Polls are scattered over a game, so the flag test cannot be lifted out of a loop.
            shots += u64::from(black_box(&self.input).is_firing(script.devices.at(poll)));
        }
        self.shots += shots;
        self.polls += script.polls_per_frame;
    }

    fn operations(&self) -> u64 {
        self.polls
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        Checksum::of([self.shots])
    }
}
