//! The `singleton` family: code all over a game adds points to its one score.

use std::hint::black_box;

use patternbench_results::game::{Claim, Contrast, Rule};
use patternbench_results::{Checksum, Seed, Size};

use super::script::{Ring, seeded_rng};
use super::variant::builtin_variant;
use super::{Family, Simulation, Workload};
use crate::patterns::singleton::{GenericSingleton, LazySingleton, Lookup, Passed, ScoreAccess};

const ABOUT: &str = "The game has one score, which keeps its best. How should code reach it?";
const USES_PER_FRAME: u32 = 20;

pub fn family() -> Family {
    let cost = Rule::Costs(vec![
        Contrast::time("score", "lookup", "passed"),
        Contrast::time("score", "lazy", "passed"),
    ]);
    Family::new("singleton", ABOUT)
        .workload(score())
        .claim(Claim::new("What does finding a singleton cost?", cost))
}

fn score() -> Workload<Script> {
    let question = "What does it cost to reach the score, 20 times a frame?";
    Workload::new("score", question, Script::new)
        .units("objects in the scene", "use")
        .parameter("uses per frame", USES_PER_FRAME)
        .variant::<Scorer<Lookup>>(builtin_variant!("lookup", "singleton/lookup.rs").taught())
        .variant::<Scorer<LazySingleton>>(builtin_variant!("lazy", "singleton/lazy.rs").taught())
        .variant::<Scorer<GenericSingleton>>(
            builtin_variant!("generic", "singleton/generic.rs").taught(),
        )
        .variant::<Scorer<Passed>>(builtin_variant!("passed", "singleton/passed.rs").taught())
        .why(
            "Only `lookup` looks at the scene, and it goes through half of it on every use. \
             `generic` searches by type, which C# need not do: it has a static for each type.",
        )
}

struct Script {
    scene_objects: usize,
    points: Ring<i8, 32_768>,
}

impl Script {
    fn new(size: Size, seed: Seed) -> Self {
        let mut rng = seeded_rng(seed);
        Self {
            scene_objects: size.get(),
            points: Ring::generate(|| rng.i8(-9..=10)),
        }
    }
}

/// Adds points to the score, which it reaches through an `A`.
struct Scorer<A> {
    access: A,
    uses: u64,
}

impl<A: ScoreAccess + 'static> Simulation for Scorer<A> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        Self {
            access: A::new_game(script.scene_objects),
            uses: 0,
        }
    }

    fn frame(&mut self, script: &Script) {
        let uses = self.uses..self.uses + u64::from(USES_PER_FRAME);
        self.uses = uses.end;
        for index in uses {
            // Uses are scattered over a game, so finding the score cannot be lifted out of a loop.
            black_box(&mut self.access)
                .with_score(|score| score.add(script.points.at(index).into()));
        }
    }

    fn operations(&self) -> u64 {
        self.uses
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        self.access
            .with_score(|score| Checksum::of([score.current, score.best].map(u64::from)))
    }
}
