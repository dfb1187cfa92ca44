//! Plays a script of scores, arrivals and departures through any publisher.

use patternbench_results::{Checksum, Seed, Size};

use crate::patterns::event::{Display, Hud, Listener, Publisher, Quest, Record, ScoreChanged};
use crate::suite::Simulation;
use crate::suite::csharp::Tape;
use crate::suite::script::{Ring, rng};

#[derive(Clone, Copy, PartialEq)]
pub enum Kinds {
    One,
    Mixed,
}

pub struct Script {
    listeners: usize,
    kinds: Kinds,
    /// Listeners replaced before each event.
    churn: u32,
    /// Scores, new listeners and the places of leavers are all read from here.
    numbers: Ring<u32, 32_768>,
}

impl Script {
    pub fn new(size: Size, seed: Seed, kinds: Kinds, churn: u32) -> Self {
        let mut rng = rng(seed);
        Self {
            listeners: size.get(),
            kinds,
            churn,
            numbers: Ring::generate(|| rng.u32(..)),
        }
    }

    /// For `Audience.cs`.
    pub fn write(&self, tape: &mut Tape) {
        let kinds = if self.kinds == Kinds::One { 1 } else { 3 };
        tape.numbers([self.listeners as u64, self.churn.into(), kinds]);
        tape.list(
            self.numbers
                .all()
                .iter()
                .flat_map(|number| number.to_le_bytes()),
        );
    }

    #[inline]
    fn next(&self, cursor: &mut u64) -> u32 {
        *cursor += 1;
        self.numbers.at(*cursor)
    }

    #[inline]
    fn listener(&self, cursor: &mut u64) -> Listener {
        let number = self.next(cursor);
        match if self.kinds == Kinds::One {
            0
        } else {
            number % 3
        } {
            0 => Listener::Display(Display { slot: number }),
            1 => Listener::Quest(Quest { goal: number }),
            _ => Listener::Record(Record::default()),
        }
    }
}

pub struct Audience<P: Publisher> {
    publisher: P,
    tokens: Vec<P::Token>,
    hud: Hud,
    cursor: u64,
    deliveries: u64,
}

impl<P: Publisher + 'static> Simulation for Audience<P> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let (mut publisher, mut cursor) = (P::default(), 0);
        let subscribe = |_| publisher.subscribe(script.listener(&mut cursor));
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
            let leaver =
                (u64::from(script.next(&mut self.cursor)) * self.tokens.len() as u64) >> 32;
            self.publisher
                .unsubscribe(self.tokens.swap_remove(leaver as usize));
            self.tokens
                .push(self.publisher.subscribe(script.listener(&mut self.cursor)));
        }
        self.publisher
            .publish(ScoreChanged(script.next(&mut self.cursor)), &mut self.hud);
        self.deliveries += self.tokens.len() as u64;
    }

    fn operations(&self) -> u64 {
        self.deliveries
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        Checksum::of([self.hud.screen, self.hud.shown.into(), self.hud.best.into()])
    }
}
