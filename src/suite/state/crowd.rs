//! The simulation that plays a script through many agents, each with its own state machine.

use patternbench_results::Checksum;

use crate::suite::Simulation;
use crate::suite::script::Ring;

/// What an agent senses in one frame. Each kind of agent gives the two numbers their meaning.
pub type Sense = [i8; 2];

pub struct Script {
    pub agents: usize,
    pub senses: Ring<Sense, 65_536>,
}

/// An agent with its machine, as a script drives it.
pub trait Actor: 'static {
    fn spawn() -> Self;
    /// Plays one frame, and returns the number of transitions.
    fn act(&mut self, sense: Sense) -> u32;
    /// Digests everything about it that the game can see.
    fn digest(&self) -> Checksum;
}

pub struct Crowd<A> {
    actors: Vec<A>,
    frame: u64,
    transitions: u64,
}

impl<A: Actor> Simulation for Crowd<A> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        Self {
            actors: (0..script.agents).map(|_| A::spawn()).collect(),
            frame: 0,
            transitions: 0,
        }
    }

    fn frame(&mut self, script: &Script) {
        let mut transitions = 0;
        for (index, actor) in self.actors.iter_mut().enumerate() {
            let sense = script.senses.for_actor(index, self.frame);
            transitions += u64::from(actor.act(sense));
        }
        self.transitions += transitions;
        self.frame += 1;
    }

    fn operations(&self) -> u64 {
        self.transitions
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        let mut checksum = Checksum::of([self.transitions]);
        for actor in &self.actors {
            checksum = checksum.and(actor.digest());
        }
        checksum
    }
}
