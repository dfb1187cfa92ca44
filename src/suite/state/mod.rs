//! The `state` family: its variants, workloads and claims.

mod actors;
mod crowd;

use crowd::{Crowd, Script};

use super::variant::described;
use super::workload::Entry;
use super::{Family, Workload};
use crate::patterns::state::machines::{guard::Guard, player::Player, slime::Slime};
use crate::patterns::state::{BehaviorTree, Boxed, Delegate, Enum, Reused, Statig};
use crate::results::{Carry, Claim, Contrast, Figure, Rule, Seed, Size};

#[derive(Clone, Copy, PartialEq)]
enum Cast {
    Guards,
    Slimes,
    Players,
}

fn machines(cast: Cast) -> Vec<Entry<Script>> {
    /// The entry of a machine that can hold any agent's states.
    macro_rules! any_agent {
        ($machine:ident, $variant:expr) => {
            match cast {
                Cast::Guards => Entry::new::<Crowd<(Guard, $machine<_>)>>($variant),
                Cast::Slimes => Entry::new::<Crowd<(Slime, $machine<_>)>>($variant),
                Cast::Players => Entry::new::<Crowd<Player<$machine<_>, $machine<_>>>>($variant),
            }
        };
    }
    let mut machines = vec![
        any_agent!(Boxed, described!("boxed", "state/boxed.rs")),
        any_agent!(Reused, described!("reused", "state/reused.rs")),
        any_agent!(Enum, described!("enum", "state/enumerated/mod.rs")),
        any_agent!(Delegate, described!("delegate", "state/delegate.rs")),
    ];
    if cast == Cast::Guards {
        machines.push(Entry::new::<Crowd<(Guard, BehaviorTree)>>(described!(
            "behavior-tree",
            "state/behavior_tree.rs"
        )));
        machines
            .push(Entry::new::<Crowd<(Guard, Statig)>>(described!("statig", "state/statig.rs")));
    }
    machines
}

fn workload(
    name: &str,
    question: &str,
    cast: Cast,
    script: impl Fn(Size, Seed) -> Script + 'static,
) -> Workload<Script> {
    Workload::new(name, question, script)
        .units("agents", "transition")
        .warm_up(60)
        .entries(machines(cast))
}

pub fn patrol(name: &str, question: &str, transition_rate: f64) -> Workload<Script> {
    workload(name, question, Cast::Guards, move |size, seed| {
        actors::guards(size, seed, transition_rate)
    })
    .parameter("transitions per agent per frame", transition_rate)
}

pub const ABOUT: &str = "An agent is in one state at a time, and enters, updates and exits its \
                         states as the game goes on. How should it hold the current one?";

pub fn garbage() -> Carry {
    Carry::Partly(
        "The number of objects created is the same in C#. There they are garbage, and cost a \
         collection that Rust never pays."
            .into(),
    )
}

pub fn family() -> Family {
    let dispatch = Carry::Partly(
        "A virtual call costs more than a `switch` in C# too, but the size of the gap comes from Rust's compiler.".into(),
    );
    let calm = patrol("patrol", "With few transitions, what does a frame of guards cost?", 0.02)
        .why(
            "Transitions are rare, so what counts is the ordinary frame: two calls through a \
             pointer for a state object, one per node for a tree, and inlined code for an enum.",
        )
        .carry(dispatch.clone());
    let twitchy = patrol("patrol-twitchy", "And with a transition in every second frame?", 0.5)
        .why(
            "Each transition costs `boxed` and `delegate` an allocation and a free. All variants \
             also pay for a branch that the CPU cannot predict.",
        )
        .carry(garbage());
    let slime = workload("slime", "And with three states: idle, chase and dead?", Cast::Slimes, actors::slimes)
        .why("`reused` holds all three states for every slime, where `boxed` holds only the current one.")
        .carry(garbage());
    let player = workload("player", "And with two machines side by side in each agent?", Cast::Players, actors::players)
        .why("Each machine is dispatched on its own, and these states do little, so dispatch is most of the frame.")
        .carry(dispatch.clone());

    let wastes_memory = Rule::Exceeds {
        by: 2.0,
        tests: ["patrol", "patrol-twitchy"]
            .map(|w| Contrast::new(w, "boxed", Figure::BytesPerFrame, "reused"))
            .into(),
        asides: vec![Contrast::new("patrol", "boxed", Figure::PeakBytes, "reused")],
    };
    let over_a_switch = Rule::Costs(vec![
        Contrast::time("patrol", "reused", "enum"),
        Contrast::time("patrol-twitchy", "boxed", "enum"),
    ]);
    let as_garbage =
        Carry::Yes("The waste is garbage, not memory held, and C# creates as many objects.".into());
    (Family::new("state", ABOUT).workload(calm).workload(twitchy).workload(slime).workload(player))
        .claim(Claim::new(
            "A new state object per transition wastes memory.",
            wastes_memory,
            as_garbage,
        ))
        .claim(Claim::new("What do state objects cost over a `switch`?", over_a_switch, dispatch))
}
