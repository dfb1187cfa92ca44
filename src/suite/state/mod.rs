//! The `state` family: its variants, workloads and claims.

mod actors;
mod crowd;

use crowd::{Crowd, Script};
use patternbench_results::game::{Claim, Compared, Contrast, Factor, Rule};
use patternbench_results::{Seed, Size};

use super::variant::described;
use super::{Family, IN_A_ROW, Variant, Workload};
use crate::patterns::state::machines::guard::Guard;
use crate::patterns::state::machines::player::Player;
use crate::patterns::state::machines::slime::Slime;
use crate::patterns::state::{BehaviorTree, Boxed, Delegate, Enum, Reused};

#[derive(Clone, Copy, PartialEq)]
enum Cast {
    Guards,
    Slimes,
    Players,
}

fn machines(cast: Cast) -> Vec<Variant> {
    /// A machine that can hold any agent's states.
    macro_rules! any_agent {
        ($machine:ident, $variant:expr) => {
            match cast {
                Cast::Guards => $variant.played_by::<Crowd<(Guard, $machine<_>)>>(),
                Cast::Slimes => $variant.played_by::<Crowd<(Slime, $machine<_>)>>(),
                Cast::Players => $variant.played_by::<Crowd<Player<$machine<_>, $machine<_>>>>(),
            }
        };
    }
    let mut machines = vec![
        any_agent!(
            Boxed,
            described!("boxed", "state/boxed.rs", "States/NewStateMachine.cs")
        ),
        any_agent!(
            Reused,
            described!("reused", "state/reused.rs", "States/ReusedStateMachine.cs")
        ),
        any_agent!(
            Enum,
            described!(
                "enum",
                "state/enumerated/mod.rs",
                "States/SwitchStateMachine.cs"
            )
        ),
        any_agent!(
            Delegate,
            described!(
                "delegate",
                "state/delegate.rs",
                "States/DelegateStateMachine.cs"
            )
        ),
    ];
    if cast == Cast::Guards {
        machines.extend([
            described!("behavior-tree", "state/behavior_tree.rs")
                .played_by::<Crowd<(Guard, BehaviorTree)>>(),
            #[cfg(feature = "libraries")]
            described!("statig", "state/statig.rs")
                .played_by::<Crowd<(Guard, crate::patterns::state::Statig)>>(),
        ]);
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
        .depends_on(
            Factor::Tenants,
            &["boxed", "reused", "delegate", "behavior-tree"],
            IN_A_ROW,
        )
        .portable(move |script, _, tape| {
            tape.numbers([cast as u64, script.agents as u64]);
            tape.list(
                script
                    .senses
                    .all()
                    .as_flattened()
                    .iter()
                    .map(|sense| sense.cast_unsigned()),
            );
        })
        .variants(machines(cast))
}

pub fn patrol(name: &str, question: &str, transition_rate: f64) -> Workload<Script> {
    workload(name, question, Cast::Guards, move |size, seed| {
        actors::guards(size, seed, transition_rate)
    })
    .parameter("transitions per agent per frame", transition_rate)
}

pub const ABOUT: &str = "An agent is in one state at a time, and enters, updates and exits its \
                         states as the game goes on. How should it hold the current one?";

pub fn family() -> Family {
    let calm = patrol(
        "patrol",
        "With few transitions, what does a frame of guards cost?",
        0.02,
    )
    .why(
        "Transitions are rare, so what counts is the ordinary frame. A state object takes two \
             calls through a pointer. `behavior-tree` takes one for each node. `enum` is inlined.",
    );
    let twitchy = patrol(
        "patrol-twitchy",
        "And with a transition in every second frame?",
        0.5,
    )
    .why(
        "Each transition costs `boxed` an allocation and a free. It costs `delegate` the \
             same. All variants pay for a branch that the CPU cannot predict.",
    );
    let slime = workload("slime", "And with three states: idle, chase and dead?", Cast::Slimes, actors::slimes)
.parameter("chance per frame that the player comes or goes", 1.0 / f64::from(actors::PLAYER_MOVES_EVERY))
        .why("`reused` holds all three states for every slime, where `boxed` holds only the current one.");
    let player = workload("player", "And with two machines side by side in each agent?", Cast::Players, actors::players)
.parameter("chance per frame that the stick moves", 1.0 / f64::from(actors::STICK_MOVES_EVERY))
.parameter("chance per frame of a jump", 1.0 / f64::from(actors::JUMPS_EVERY))
        .why("Each machine is dispatched on its own, and these states do little, so dispatch is most of the frame.");

    let wastes_memory = Rule::Exceeds {
        by: 2.0,
        tests: ["patrol", "patrol-twitchy"]
            .map(|w| Contrast::new(w, "boxed", Compared::metric("bytes_per_frame"), "reused"))
            .into(),
        asides: vec![Contrast::new(
            "patrol",
            "boxed",
            Compared::metric("peak_bytes"),
            "reused",
        )],
    };
    let over_a_switch = Rule::Costs(vec![
        Contrast::time("patrol", "reused", "enum"),
        Contrast::time("patrol-twitchy", "boxed", "enum"),
    ]);
    (Family::new("state", ABOUT)
        .workload(calm)
        .workload(twitchy)
        .workload(slime)
        .workload(player))
    .claim(Claim::new(
        "A new state object per transition wastes memory.",
        wastes_memory,
    ))
    .claim(Claim::new(
        "What do state objects cost over a `switch`?",
        over_a_switch,
    ))
}
