//! The script of an event workload, and the simulation that plays it through any publisher.
//!
//! In each frame, some listeners may be replaced, and then all of them hear of one new score.

use patternbench_results::{Checksum, Seed, Size};

use crate::patterns::event::{Display, Hud, Listener, Publisher, Quest, Record, ScoreChanged};
use crate::suite::Simulation;
use crate::suite::csharp::ScriptWriter;
use crate::suite::script::{Ring, seeded_rng};

#[derive(Clone, Copy, PartialEq)]
pub enum ListenerKinds {
    /// Displays only.
    One,
    /// Displays, quests and records, in random order.
    Mixed,
}

impl ListenerKinds {
    pub fn count(self) -> u32 {
        match self {
            Self::One => 1,
            Self::Mixed => 3,
        }
    }
}

pub struct Script {
    listeners: usize,
    kinds: ListenerKinds,
    /// How many listeners are replaced before each event.
    churn: u32,
    /// Random numbers, which choose each score, each new listener and each listener that leaves.
    numbers: Ring<u32, 32_768>,
}

impl Script {
    pub fn new(size: Size, seed: Seed, kinds: ListenerKinds, churn: u32) -> Self {
        let mut rng = seeded_rng(seed);
        Self {
            listeners: size.get(),
            kinds,
            churn,
            numbers: Ring::generate(|| rng.u32(..)),
        }
    }

    /// Writes it in the order that `Audience.cs` reads it.
    pub fn write_for_csharp(&self, writer: &mut ScriptWriter) {
        writer.number(self.listeners as u64);
        writer.number(self.churn.into());
        writer.number(self.kinds.count().into());
        writer.list(
            self.numbers
                .as_slice()
                .iter()
                .flat_map(|number| number.to_le_bytes()),
        );
    }

    #[inline]
    fn next_number(&self, cursor: &mut u64) -> u32 {
        *cursor += 1;
        self.numbers.at(*cursor)
    }

    #[inline]
    fn next_listener(&self, cursor: &mut u64) -> Listener {
        let number = self.next_number(cursor);
        let kind = if self.kinds == ListenerKinds::One {
            0
        } else {
            number % 3
        };
        match kind {
            0 => Listener::Display(Display { slot: number }),
            1 => Listener::Quest(Quest { goal: number }),
            _ => Listener::Record(Record::default()),
        }
    }
}

/// Listeners, subscribed to a publisher of the type `P`.
pub struct Audience<P: Publisher> {
    publisher: P,
    /// One for each listener, to unsubscribe it with.
    tokens: Vec<P::Token>,
    hud: Hud,
    /// How many of the script's numbers have been used.
    cursor: u64,
    deliveries: u64,
}

impl<P: Publisher + 'static> Simulation for Audience<P> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let mut publisher = P::default();
        let mut cursor = 0;
        let subscribe = |_| publisher.subscribe(script.next_listener(&mut cursor));
        let tokens = (0..script.listeners).map(subscribe).collect();
        Self {
            publisher,
            tokens,
            hud: Hud::default(),
            cursor,
            deliveries: 0,
        }
    }

    fn frame(&mut self, script: &Script) {
        for _ in 0..script.churn {
            // Scales a 32-bit number to an index, without the cost of a division.
            let number = u64::from(script.next_number(&mut self.cursor));
            let leaver = (number * self.tokens.len() as u64) >> 32;
            let token = self.tokens.swap_remove(leaver as usize);
            self.publisher.unsubscribe(token);

            let newcomer = script.next_listener(&mut self.cursor);
            self.tokens.push(self.publisher.subscribe(newcomer));
        }
        let score = script.next_number(&mut self.cursor);
        self.publisher.publish(ScoreChanged(score), &mut self.hud);
        self.deliveries += self.tokens.len() as u64;
    }

    fn operations(&self) -> u64 {
        self.deliveries
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        Checksum::of([self.hud.screen, self.hud.shown.into(), self.hud.best.into()])
    }
}
