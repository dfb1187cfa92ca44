//! The `state` family: its variants and workloads.

mod crowd;
mod patrol;

use crowd::{Crowd, Script};

use super::variant::described;
use super::workload::Entry;
use super::{Family, Workload};
use crate::patterns::state::machines::guard::Guard;
use crate::patterns::state::{Boxed, Enum, Reused};
use crate::results::Carry;

fn machines() -> Vec<Entry<Script>> {
    vec![
        Entry::new::<Crowd<Guard, Boxed<_>>>(described!("boxed", "state/boxed.rs")),
        Entry::new::<Crowd<Guard, Reused<_>>>(described!("reused", "state/reused.rs")),
        Entry::new::<Crowd<Guard, Enum<_>>>(described!("enum", "state/enumerated.rs")),
    ]
}

pub fn family() -> Family {
    let about = "An agent is in one state at a time, and enters, updates and exits its states \
                 as the game goes on. How should it hold the current one?";
    let calm = patrol("patrol", "With few transitions, what does a frame of guards cost?", 0.02)
        .why(
            "Transitions are rare, so what counts is the ordinary frame: two calls through a \
             pointer for a state object, against code that the compiler inlines for an enum.",
        )
        .carry(Carry::Partly(
            "A virtual call costs more than a `switch` in C# too, but the size of the gap comes \
             from Rust's compiler."
                .into(),
        ));
    let twitchy = patrol("patrol-twitchy", "And with a transition in every second frame?", 0.5)
        .why(
            "Each transition costs `boxed` an allocation and a free. All variants also pay for \
             a branch that the CPU cannot predict.",
        )
        .carry(Carry::Partly(
            "The number of objects created is the same in C#. There they are garbage, and cost a \
             collection that Rust never pays."
                .into(),
        ));
    Family::new("state", about).workload(calm).workload(twitchy)
}

fn patrol(name: &str, question: &str, transition_rate: f64) -> Workload<Script> {
    Workload::new(name, question, move |size, seed| patrol::script(size, seed, transition_rate))
        .units("agents", "transition")
        .parameter("transitions per agent per frame", transition_rate)
        .warm_up(60)
        .entries(machines())
}
