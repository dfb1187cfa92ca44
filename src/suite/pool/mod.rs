//! The `pool` family: a gun fires bullets, and each variant supplies them in its own way.
//!
//! | Module | Holds |
//! |---|---|
//! | [`variants`] | The list of pools. `src/patterns/pool/mod.rs` has the steps for adding one. |
//! | [`caveats`] | Which pools have times that depend on the heap or on their capacity |
//! | [`workloads`] | The ways in which they are exercised, with the report's text for each |
//! | [`claims`] | The statements that the report tests |
//! | [`script`] | What the gun fires, and when |
//! | [`object`] | The kinds of object that a pool can hold |
//! | [`gun`] | The measured frame, which plays a script through any pool |
//! | [`payload`] | A workload with pools and a frame of its own, for bullets that carry data |
//! | [`shortage`] | How many shots a pool that is too small drops |
//! | [`csharp`] | A script in the form that the C# player reads |

mod caveats;
mod claims;
mod csharp;
mod gun;
mod object;
mod payload;
mod script;
mod shortage;
mod variants;
mod workloads;

use patternbench_results::Size;
use patternbench_results::game::Life;

pub use object::Object;
pub use script::{ScenarioGun, Script};
pub use variants::Pools;
pub use workloads::twins;

use super::Family;

pub const ABOUT: &str = "A gun fires bullets, which move each frame and return when their time is \
                         up or they hit something. Where should the bullets come from?";

/// The bullets in flight in `pool/scene`, unless a paper asks for another number.
pub const SCENE_BULLETS: Size = Size(300);

/// The whole family. A suite without the built-in pools gets only the workloads of plain bullets,
/// because the pools that a user adds can hold nothing else.
pub fn family(pools: &Pools, scene_bullets: Size) -> Family {
    let mut family = Family::new("pool", ABOUT).workload(workloads::steady(pools));
    if pools.has_builtin() {
        family = family
            .workload(workloads::steady_prefab(pools))
            .workload(workloads::fire_return(pools));
    }
    family = family
        .workload(workloads::occupancy(pools))
        .workload(workloads::burst(pools))
        .workload(workloads::cold_start(pools))
        .workload(workloads::scale(pools));
    if pools.has_builtin() {
        family = family
            .workload(payload::workload())
            .workload(workloads::scene(pools, scene_bullets));
        for claim in claims::all() {
            family = family.claim(claim);
        }
    }
    family
}

/// The family with one workload, which replays a user's trace.
pub fn trace_family(lives: &[Life], peak_live: u64, scene_objects: Size, pools: &Pools) -> Family {
    Family::new("pool", ABOUT).workload(workloads::trace(lives, peak_live, scene_objects, pools))
}
