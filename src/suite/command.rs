//! The `command` family: a hero's actions become values, which are run at once, queued or undone.

use std::hint::black_box;

use patternbench_results::game::{Claim, Contrast, Factor, Rule};
use patternbench_results::{Checksum, Seed, Size};

use super::script::{Ring, seeded_rng};
use super::variant::builtin_variant;
use super::{ALLOCATOR_CACHE_CAVEAT, Family, HEAP_LAYOUT_CAVEAT, Simulation, Workload};
use crate::patterns::command::{Action, BoxedCommand, Command, Hero, History, SharedCommand};

const ABOUT: &str = "Attack, jump and skill are made into values, to be queued and undone. What \
                     should those values be?";

pub fn family() -> Family {
    let cost = Rule::Costs(vec![Contrast::time("immediate", "boxed", "shared")]);
    Family::new("command", ABOUT)
        .workload(immediate())
        .workload(turn())
        .workload(undo())
        .claim(Claim::new("What does boxing commands cost?", cost))
}

fn immediate() -> Workload<Script> {
    let question = "What does a command cost that is run at once?";
    workload("immediate", question, Usage::Immediate).why(
        "Commands come in random order, so every variant pays for mispredicted branches. `boxed` \
         also allocates.",
    )
}

fn turn() -> Workload<Script> {
    let question = "And when commands are queued and run together?";
    workload("turn", question, Usage::Turn).why(
        "In `boxed`, a whole turn of boxes is alive at once, which is more than the allocator's \
         quickest cache holds.",
    )
}

fn undo() -> Workload<Script> {
    let question = "And when a turn is undone in reverse order, and redone?";
    workload("undo", question, Usage::Undo).why(
        "Each command is made once and run three times, so dispatch weighs more and allocation \
         less.",
    )
}

/// What the family's workloads share, with its list of variants.
fn workload(name: &str, question: &str, usage: Usage) -> Workload<Script> {
    Workload::new(name, question, move |size, seed| {
        Script::new(size, seed, usage)
    })
    .units("commands per frame", "command")
    .warm_up(2)
    .depends_on(Factor::HeapLayout, &["boxed"], HEAP_LAYOUT_CAVEAT)
    .depends_on(Factor::Caches, &["boxed"], ALLOCATOR_CACHE_CAVEAT)
    .variant::<Commander<BoxedCommand>>(builtin_variant!("boxed", "command/boxed.rs").taught())
    .variant::<Commander<SharedCommand>>(builtin_variant!("shared", "command/shared.rs").taught())
    .variant::<Commander<Action>>(builtin_variant!("enum", "command/enumerated.rs"))
}

/// What a frame does with its commands.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// Runs each as soon as it is made.
    Immediate,
    /// Queues them all, and then runs them.
    Turn,
    /// Runs them as a turn, undoes them all and redoes them all.
    Undo,
}

struct Script {
    usage: Usage,
    commands_per_frame: u64,
    actions: Ring<Action, 65_536>,
}

impl Script {
    fn new(size: Size, seed: Seed, usage: Usage) -> Self {
        let mut rng = seeded_rng(seed);
        let choices = [Action::Attack, Action::Jump, Action::Skill];
        let actions = Ring::generate(|| choices[usize::from(rng.u8(..3))]);
        Self {
            usage,
            commands_per_frame: size.0,
            actions,
        }
    }
}

/// Gives a hero commands of the type `C`.
struct Commander<C> {
    history: History<C>,
    hero: Hero,
    commands: u64,
    /// The hero after each complete undo, so that a missing undo cannot hide behind its redo.
    undone: Checksum,
}

fn digest(hero: &Hero) -> Checksum {
    Checksum::of([hero.power, hero.height, hero.damage_dealt])
}

impl<C: Command + 'static> Simulation for Commander<C> {
    type Script = Script;

    fn set_up(_: &Script) -> Self {
        Self {
            history: History::default(),
            hero: Hero::default(),
            commands: 0,
            undone: Checksum::default(),
        }
    }

    fn frame(&mut self, script: &Script) {
        let indices = self.commands..self.commands + script.commands_per_frame;
        let commands = indices.map(|index| C::of(script.actions.at(index)));
        self.commands += script.commands_per_frame;
        if script.usage == Usage::Immediate {
            // A command passes from the input system to the game, so its box cannot be elided.
            commands.for_each(|command| black_box(command).execute(&mut self.hero));
            return;
        }
        commands.for_each(|command| self.history.queue(command));
        self.history.run_turn(&mut self.hero);
        if script.usage == Usage::Undo {
            while self.history.undo(&mut self.hero) {}
            self.undone = self.undone.and(digest(&self.hero));
            while self.history.redo(&mut self.hero) {}
        }
        self.history.forget();
    }

    fn operations(&self) -> u64 {
        self.commands
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        digest(&self.hero).and(self.undone)
    }
}
