//! The `state` family: agents change state, and each variant is a way to hold the current one.
//!
//! This file lists the workloads, the variants and the claims. The measured frame is in [`crowd`],
//! and the agents that it plays are in [`actors`].

mod actors;
mod crowd;

use patternbench_results::game::{Claim, Compared, Contrast, Factor, Rule};
use patternbench_results::{Seed, Size};

use super::csharp::ScriptWriter;
use super::variant::builtin_variant;
use super::{Family, HEAP_LAYOUT_CAVEAT, Variant, Workload};
use crate::patterns::state::machines::{guard::Guard, player::Player, slime::Slime};
use crate::patterns::state::{BehaviorTree, Boxed, Delegate, Enum, Reused};
use crowd::{Crowd, Script};

pub const ABOUT: &str = "An agent is in one state at a time, and enters, updates and exits its \
                         states as the game goes on. How should it hold the current one?";

/// The agents of a workload. `Crowd.cs` has the same values, in the same order.
#[derive(Clone, Copy, PartialEq)]
enum AgentKind {
    Guard,
    Slime,
    Player,
}

pub fn family() -> Family {
    Family::new("state", ABOUT)
        .workload(calm_patrol())
        .workload(twitchy_patrol())
        .workload(slime())
        .workload(player())
        .claim(boxing_wastes_memory())
        .claim(cost_over_a_switch())
}

fn calm_patrol() -> Workload<Script> {
    let question = "With few transitions, what does a frame of guards cost?";
    patrol("patrol", question, 0.02).why(
        "Transitions are rare, so what counts is the ordinary frame. A state object takes two \
         calls through a pointer. `behavior-tree` takes one for each node. `enum` is inlined.",
    )
}

fn twitchy_patrol() -> Workload<Script> {
    let question = "And with a transition in every second frame?";
    patrol("patrol-twitchy", question, 0.5).why(
        "Each transition costs `boxed` an allocation and a free. It costs `delegate` the same. \
         All variants pay for a branch that the CPU cannot predict.",
    )
}

/// A workload of guards, each of which changes state in a frame with the chance `transition_rate`.
pub fn patrol(name: &str, question: &str, transition_rate: f64) -> Workload<Script> {
    let script = move |size, seed| actors::guard_script(size, seed, transition_rate);
    workload(name, question, AgentKind::Guard, script)
        .parameter("transitions per agent per frame", transition_rate)
}

fn slime() -> Workload<Script> {
    let question = "And with three states: idle, chase and dead?";
    let move_chance = 1.0 / f64::from(actors::PLAYER_MOVES_EVERY);
    workload("slime", question, AgentKind::Slime, actors::slime_script)
        .parameter(
            "chance per frame that the player comes or goes",
            move_chance,
        )
        .why(
            "`reused` holds all three states for every slime, where `boxed` holds only the \
             current one.",
        )
}

fn player() -> Workload<Script> {
    let question = "And with two machines side by side in each agent?";
    let stick_chance = 1.0 / f64::from(actors::STICK_MOVES_EVERY);
    let jump_chance = 1.0 / f64::from(actors::JUMPS_EVERY);
    workload("player", question, AgentKind::Player, actors::player_script)
        .parameter("chance per frame that the stick moves", stick_chance)
        .parameter("chance per frame of a jump", jump_chance)
        .why(
            "Each machine is dispatched on its own, and these states do little, so dispatch is \
             most of the frame.",
        )
}

/// What the family's workloads share.
fn workload(
    name: &str,
    question: &str,
    kind: AgentKind,
    script: impl Fn(Size, Seed) -> Script + 'static,
) -> Workload<Script> {
    let boxed_variants = ["boxed", "reused", "delegate", "behavior-tree"];
    Workload::new(name, question, script)
        .units("agents", "transition")
        .warm_up(60)
        .depends_on(Factor::HeapLayout, &boxed_variants, HEAP_LAYOUT_CAVEAT)
        .playable_in_csharp(move |script, _, writer| write_for_csharp(script, kind, writer))
        .variants(variants(kind))
}

/// The state machines that can run this kind of agent. The first is the reference.
fn variants(kind: AgentKind) -> Vec<Variant> {
    /// Plays a variant with a machine that is generic over its agent. This is a macro because a
    /// function cannot take a generic type, such as `Boxed`, without its parameter.
    macro_rules! for_any_agent {
        ($machine:ident, $variant:expr) => {
            match kind {
                AgentKind::Guard => $variant.simulated_by::<Crowd<(Guard, $machine<_>)>>(),
                AgentKind::Slime => $variant.simulated_by::<Crowd<(Slime, $machine<_>)>>(),
                AgentKind::Player => {
                    $variant.simulated_by::<Crowd<Player<$machine<_>, $machine<_>>>>()
                }
            }
        };
    }
    let mut variants = vec![
        for_any_agent!(
            Boxed,
            builtin_variant!("boxed", "state/boxed.rs", csharp: "States/NewStateMachine.cs")
        ),
        for_any_agent!(
            Reused,
            builtin_variant!("reused", "state/reused.rs", csharp: "States/ReusedStateMachine.cs")
        ),
        for_any_agent!(
            Enum,
            builtin_variant!(
                "enum",
                "state/enumerated/mod.rs",
                csharp: "States/SwitchStateMachine.cs"
            )
        ),
        for_any_agent!(
            Delegate,
            builtin_variant!(
                "delegate",
                "state/delegate.rs",
                csharp: "States/DelegateStateMachine.cs"
            )
        ),
    ];
    if kind == AgentKind::Guard {
        variants.extend([
            builtin_variant!("behavior-tree", "state/behavior_tree.rs")
                .simulated_by::<Crowd<(Guard, BehaviorTree)>>(),
            #[cfg(feature = "libraries")]
            builtin_variant!("statig", "state/statig.rs")
                .simulated_by::<Crowd<(Guard, crate::patterns::state::Statig)>>(),
        ]);
    }
    variants
}

/// Writes a script in the order that `Crowd.cs` reads it.
fn write_for_csharp(script: &Script, kind: AgentKind, writer: &mut ScriptWriter) {
    writer.number(kind as u64);
    writer.number(script.agents as u64);
    let senses = script.senses.as_slice().as_flattened();
    writer.list(senses.iter().map(|sense| sense.cast_unsigned()));
}

fn boxing_wastes_memory() -> Claim {
    let boxed_over_reused =
        |workload, metric| Contrast::new(workload, "boxed", Compared::metric(metric), "reused");
    let rule = Rule::Exceeds {
        by: 2.0,
        tests: vec![
            boxed_over_reused("patrol", "bytes_per_frame"),
            boxed_over_reused("patrol-twitchy", "bytes_per_frame"),
        ],
        asides: vec![boxed_over_reused("patrol", "peak_bytes")],
    };
    Claim::new("A new state object per transition wastes memory.", rule)
}

fn cost_over_a_switch() -> Claim {
    let rule = Rule::Costs(vec![
        Contrast::time("patrol", "reused", "enum"),
        Contrast::time("patrol-twitchy", "boxed", "enum"),
    ]);
    Claim::new("What do state objects cost over a `switch`?", rule)
}
