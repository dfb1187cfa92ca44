//! The `event` family: its variants, workloads and question.

mod audience;

pub use audience::Kinds;
use audience::{Audience, Script};
use patternbench_results::game::{Claim, Contrast, Factor, Rule};

use super::variant::described;
use super::{Family, IN_A_ROW, Workload};
use crate::patterns::event::{Callbacks, EnumListeners, EventBus, Multicast, Subject};

pub fn workload(name: &str, question: &str, kinds: Kinds, churn: u32) -> Workload<Script> {
    Workload::new(name, question, move |size, seed| {
        Script::new(size, seed, kinds, churn)
    })
    .units("listeners", "delivery")
    .parameter("listeners replaced per event", churn)
    .parameter("kinds of listener", if kinds == Kinds::One { 1 } else { 3 })
    .warm_up(10)
    .portable(|script, _, tape| script.write(tape))
    .depends_on(
        Factor::Tenants,
        &["closure", "trait", "multicast", "bus"],
        IN_A_ROW,
    )
    .variant::<Audience<Callbacks>>(described!(
        "closure",
        "event/closure.rs",
        "Events/CallbackList.cs"
    ))
    .variant::<Audience<Subject>>(described!(
        "trait",
        "event/observer.rs",
        "Events/ObserverList.cs"
    ))
    .variant::<Audience<Multicast>>(described!(
        "multicast",
        "event/multicast.rs",
        "Events/ScoreEvent.cs"
    ))
    .variant::<Audience<EnumListeners>>(described!("enum", "event/enumerated.rs"))
    .variant::<Audience<EventBus>>(described!("bus", "event/bus.rs"))
}

pub const ABOUT: &str = "The score changes once a frame, and displays, quests and records react. \
                         How should the news reach them?";

pub fn family() -> Family {
    let question = "What does it cost to tell many listeners of one kind?";
    let broadcast = workload("broadcast", question, Kinds::One, 0).why(
        "A boxed closure, an observer and a delegate are the same thing to the CPU: one call \
             through a pointer. `enum` needs no call. `bus` first finds the list for this \
             type of event.",
    );
    let mixed = workload(
        "mixed",
        "And listeners of three kinds, in random order?",
        Kinds::Mixed,
        0,
    )
    .why(
        "The next call now goes to one of three places. The order is the same in every frame, \
             as in a game, so the CPU learns a short list and mispredicts a long one.",
    );
    let churn = workload(
        "churn",
        "And when listeners come and go between events?",
        Kinds::Mixed,
        2,
    )
    .why(
        "Every variant searches for the listener that leaves, and closes the gap. \
             `multicast` also builds a new list for each arrival and each departure.",
    );
    let closures = Rule::Costs(
        ["broadcast", "mixed"]
            .map(|name| Contrast::time(name, "closure", "trait"))
            .into(),
    );
    (Family::new("event", ABOUT)
        .workload(broadcast)
        .workload(mixed)
        .workload(churn))
    .claim(Claim::new("Are closures slower than observers?", closures))
}
