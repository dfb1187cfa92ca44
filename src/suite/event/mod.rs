//! The `event` family: the score changes, and each variant tells the listeners in its own way.
//!
//! This file lists the workloads and the variants. The measured frame is in [`audience`].

mod audience;

use patternbench_results::game::{Claim, Contrast, Factor, Rule};

pub use audience::ListenerKinds;

use super::variant::builtin_variant;
use super::{Family, HEAP_LAYOUT_CAVEAT, Workload};
use crate::patterns::event::{Callbacks, EnumListeners, EventBus, Multicast, Subject};
use audience::{Audience, Script};

pub const ABOUT: &str = "The score changes once a frame, and displays, quests and records react. \
                         How should the news reach them?";

pub fn family() -> Family {
    let cost_of_closures = Rule::Costs(vec![
        Contrast::time("broadcast", "closure", "trait"),
        Contrast::time("mixed", "closure", "trait"),
    ]);
    Family::new("event", ABOUT)
        .workload(broadcast())
        .workload(mixed())
        .workload(churn())
        .claim(Claim::new(
            "Are closures slower than observers?",
            cost_of_closures,
        ))
}

fn broadcast() -> Workload<Script> {
    let question = "What does it cost to tell many listeners of one kind?";
    workload("broadcast", question, ListenerKinds::One, 0).why(
        "A boxed closure, an observer and a delegate are the same thing to the CPU: one call \
         through a pointer. `enum` needs no call. `bus` first finds the list for this type of \
         event.",
    )
}

fn mixed() -> Workload<Script> {
    let question = "And listeners of three kinds, in random order?";
    workload("mixed", question, ListenerKinds::Mixed, 0).why(
        "The next call now goes to one of three places. The order is the same in every frame, as \
         in a game, so the CPU learns a short list and mispredicts a long one.",
    )
}

fn churn() -> Workload<Script> {
    let question = "And when listeners come and go between events?";
    workload("churn", question, ListenerKinds::Mixed, 2).why(
        "Every variant searches for the listener that leaves, and closes the gap. `multicast` \
         also builds a new list for each arrival and each departure.",
    )
}

/// What the family's workloads share, with its list of variants. `churn` is the number of listeners
/// that are replaced before each event.
pub fn workload(name: &str, question: &str, kinds: ListenerKinds, churn: u32) -> Workload<Script> {
    let boxed_variants = ["closure", "trait", "multicast", "bus"];
    Workload::new(name, question, move |size, seed| {
        Script::new(size, seed, kinds, churn)
    })
    .units("listeners", "delivery")
    .parameter("listeners replaced per event", churn)
    .parameter("kinds of listener", kinds.count())
    .warm_up(10)
    .playable_in_csharp(|script, _, writer| script.write_for_csharp(writer))
    .depends_on(Factor::HeapLayout, &boxed_variants, HEAP_LAYOUT_CAVEAT)
    .variant::<Audience<Callbacks>>(builtin_variant!(
        "closure",
        "event/closure.rs",
        csharp: "Events/CallbackList.cs"
    ))
    .variant::<Audience<Subject>>(builtin_variant!(
        "trait",
        "event/observer.rs",
        csharp: "Events/ObserverList.cs"
    ))
    .variant::<Audience<Multicast>>(builtin_variant!(
        "multicast",
        "event/multicast.rs",
        csharp: "Events/ScoreEvent.cs"
    ))
    .variant::<Audience<EnumListeners>>(builtin_variant!("enum", "event/enumerated.rs"))
    .variant::<Audience<EventBus>>(builtin_variant!("bus", "event/bus.rs"))
}
