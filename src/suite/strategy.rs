//! The `strategy` family: characters walk, run or fly, and the game keeps swapping which.
//!
//! It is a whole family in one short file, and so a good one to copy for a new family.

use patternbench_results::game::{Claim, Contrast, Rule};
use patternbench_results::{Checksum, Seed, Size};

use super::script::{Ring, bits, seeded_rng};
use super::variant::builtin_variant;
use super::{Family, Simulation, Workload};
use crate::patterns::Vec2;
use crate::patterns::strategy::{BoxedStrategy, FnStrategy, Gait, SharedStrategy, Strategy};

const ABOUT: &str = "A character walks, runs or flies, and the game swaps which. How should it \
                     hold the current way?";
const SWAP_CHANCE: f64 = 0.25;

pub fn family() -> Family {
    let cost = Rule::Costs(vec![Contrast::time("swap", "boxed", "shared")]);
    Family::new("strategy", ABOUT)
        .workload(swap())
        .claim(Claim::new("What does swapping strategies cost?", cost))
}

fn swap() -> Workload<Script> {
    let question = "What does it cost to swap strategies from outside?";
    Workload::new("swap", question, Script::new)
        .units("characters", "swap")
        .parameter("swaps per character per frame", SWAP_CHANCE)
        .variant::<Characters<BoxedStrategy>>(
            builtin_variant!("boxed", "strategy/boxed.rs").taught(),
        )
        .variant::<Characters<SharedStrategy>>(
            builtin_variant!("shared", "strategy/shared.rs").taught(),
        )
        .variant::<Characters<Gait>>(builtin_variant!("enum", "strategy/enumerated.rs"))
        .variant::<Characters<FnStrategy>>(builtin_variant!("fn-pointer", "strategy/fn_pointer.rs"))
        .why(
            "Each character moves in every frame and swaps in one of four. Which code runs next is \
             hard to predict in every variant. Only `boxed` also allocates.",
        )
}

struct Script {
    characters: usize,
    /// The gait that a character changes to in a frame, if it changes.
    swaps: Ring<Option<Gait>, 65_536>,
}

impl Script {
    fn new(size: Size, seed: Seed) -> Self {
        let mut rng = seeded_rng(seed);
        let gaits = [Gait::Walk, Gait::Run, Gait::Fly];
        let swaps = Ring::generate(|| {
            if rng.f64() < SWAP_CHANCE {
                Some(gaits[usize::from(rng.u8(..3))])
            } else {
                None
            }
        });
        Self {
            characters: size.get(),
            swaps,
        }
    }
}

/// Moves characters that each hold a strategy of the type `S`.
struct Characters<S> {
    /// Each one's position and strategy.
    characters: Vec<(Vec2, S)>,
    frame: u64,
    swaps: u64,
}

impl<S: Strategy + 'static> Simulation for Characters<S> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let characters = (0..script.characters)
            .map(|_| (Vec2::default(), S::of(Gait::Walk)))
            .collect();
        Self {
            characters,
            frame: 0,
            swaps: 0,
        }
    }

    fn frame(&mut self, script: &Script) {
        for (index, (position, strategy)) in self.characters.iter_mut().enumerate() {
            if let Some(gait) = script.swaps.for_actor(index, self.frame) {
                *strategy = S::of(gait);
                self.swaps += 1;
            }
            strategy.step(position);
        }
        self.frame += 1;
    }

    fn operations(&self) -> u64 {
        self.swaps
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        Checksum::of(self.characters.iter().map(|(position, _)| bits(*position)))
    }
}
