//! The `event` family: its variants, workloads and question.

mod audience;

pub use audience::Kinds;
use audience::{Audience, Script};

use super::variant::described;
use super::{Family, Workload};
use crate::patterns::event::{EnumListeners, EventBus, Multicast, Subject};
use crate::results::{Carry, Claim, Contrast, Rule};

pub fn workload(name: &str, question: &str, kinds: Kinds, churn: u32) -> Workload<Script> {
    Workload::new(name, question, move |size, seed| Script::new(size, seed, kinds, churn))
        .units("listeners", "delivery")
        .parameter("listeners replaced per event", churn)
        .warm_up(10)
        .variant::<Audience<EventBus>>(described!("closure", "event/closure.rs"))
        .variant::<Audience<Subject>>(described!("trait", "event/observer.rs"))
        .variant::<Audience<Multicast>>(described!("multicast", "event/multicast.rs"))
        .variant::<Audience<EnumListeners>>(described!("enum", "event/enumerated.rs"))
}

pub const ABOUT: &str = "The score changes once a frame, and displays, quests and records react. \
                         How should the news reach them?";

pub fn indirect_calls() -> Carry {
    Carry::Partly(
        "A delegate and an interface method are each one indirect call in C# too. How far `enum` \
         gets from them comes from Rust's compiler."
            .into(),
    )
}

pub fn family() -> Family {
    let question = "What does it cost to tell many listeners of one kind?";
    let broadcast = workload("broadcast", question, Kinds::One, 0)
        .why(
            "A boxed closure, an observer and a delegate are the same thing to the CPU: one call \
             through a pointer. An enum needs no call.",
        )
        .carry(indirect_calls());
    let mixed = workload(
        "mixed",
        "And listeners of three kinds, in random order?",
        Kinds::Mixed,
        0,
    )
    .why(
        "The next call now goes to one of three places. The order is the same in every frame, \
             as in a game, so the CPU learns a short list and mispredicts a long one.",
    )
    .carry(indirect_calls());
    let churn = workload(
        "churn",
        "And when listeners come and go between events?",
        Kinds::Mixed,
        2,
    )
    .why(
        "Every variant searches for the listener that leaves, and closes the gap. \
             `multicast` also builds a new list for each arrival and each departure.",
    )
    .carry(Carry::Partly(
        "Mono copies the list on every `+=` and `-=` too. It copies bare pointers, which is \
             cheaper than Rust's counted ones, and leaves the old list as garbage."
            .into(),
    ));
    let closures = Rule::Costs(
        ["broadcast", "mixed"].map(|name| Contrast::time(name, "closure", "trait")).into(),
    );
    (Family::new("event", ABOUT).workload(broadcast).workload(mixed).workload(churn))
        .claim(Claim::new("Are closures slower than observers?", closures, indirect_calls()))
}
