//! Plays a script through many agents, each with its own state machine.

use crate::patterns::state::Machine;
use crate::results::Checksum;
use crate::suite::Simulation;
use crate::suite::script::Ring;

/// What an agent senses in one frame. Each kind of agent gives the two numbers their meaning.
pub type Sense = [i8; 2];

pub struct Script {
    pub agents: usize,
    pub senses: Ring<Sense, 65_536>,
}

/// An agent that a script can drive.
pub trait Scripted: Default + 'static {
    fn sense(&mut self, sense: Sense);
    fn digest(&self) -> Checksum;
}

pub struct Crowd<A, M> {
    agents: Vec<(A, M)>,
    frame: u64,
    transitions: u64,
}

impl<A: Scripted, M: Machine<A> + 'static> Simulation for Crowd<A, M> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let spawn = |_| {
            let mut agent = A::default();
            let machine = M::start(&mut agent);
            (agent, machine)
        };
        Self { agents: (0..script.agents).map(spawn).collect(), frame: 0, transitions: 0 }
    }

    fn frame(&mut self, script: &Script) {
        let mut transitions = 0;
        for (index, (agent, machine)) in self.agents.iter_mut().enumerate() {
            agent.sense(script.senses.of_actor(index, self.frame));
            transitions += u64::from(machine.frame(agent));
        }
        self.transitions += transitions;
        self.frame += 1;
    }

    fn operations(&self) -> u64 {
        self.transitions
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        let agents = self.agents.iter().map(|(agent, _)| agent.digest());
        agents.fold(Checksum::of([self.transitions]), Checksum::and)
    }
}
