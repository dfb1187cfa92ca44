//! The `strategy` family.

use patternbench_results::game::{Claim, Contrast, Rule};
use patternbench_results::{Checksum, Seed, Size};

use super::script::{Ring, bits, rng};
use super::variant::described;
use super::{Family, Simulation, Workload};
use crate::patterns::Vec2;
use crate::patterns::strategy::{BoxedStrategy, FnStrategy, Gait, SharedStrategy, Strategy};

const SWAP_CHANCE: f64 = 0.25;

pub fn family() -> Family {
    let swap = Workload::new(
        "swap",
        "What does it cost to swap strategies from outside?",
        Script::new,
    )
    .units("characters", "swap")
    .parameter("swaps per character per frame", SWAP_CHANCE)
    .variant::<Characters<BoxedStrategy>>(described!("boxed", "strategy/boxed.rs").taught())
    .variant::<Characters<SharedStrategy>>(described!("shared", "strategy/shared.rs").taught())
    .variant::<Characters<Gait>>(described!("enum", "strategy/enumerated.rs"))
    .variant::<Characters<FnStrategy>>(described!("fn-pointer", "strategy/fn_pointer.rs"))
    .why(
        "Each character moves in every frame and swaps in one of four. Which code runs next is \
             hard to predict in every variant. Only `boxed` also allocates.",
    );
    let cost = Rule::Costs(vec![Contrast::time("swap", "boxed", "shared")]);
    Family::new("strategy", "A character walks, runs or flies, and the game swaps which. How should it hold the current way?")
        .workload(swap)
        .claim(Claim::new("What does swapping strategies cost?", cost))
}

struct Script {
    characters: usize,
    swaps: Ring<Option<Gait>, 65_536>,
}

impl Script {
    fn new(size: Size, seed: Seed) -> Self {
        let mut rng = rng(seed);
        let swap = || {
            (rng.f64() < SWAP_CHANCE)
                .then(|| [Gait::Walk, Gait::Run, Gait::Fly][usize::from(rng.u8(..3))])
        };
        Self {
            characters: size.get(),
            swaps: Ring::generate(swap),
        }
    }
}

struct Characters<S> {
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
            if let Some(gait) = script.swaps.of_actor(index, self.frame) {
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
