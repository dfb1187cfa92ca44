//! `pool/scene`: the workload that shows a collector's pauses.

use patternbench_results::Size;
use patternbench_results::game::Scene;

use super::script::{self, Script};
use super::variants::{Object, Pools};
use crate::suite::Workload;

pub const SCENE_BULLETS: Size = Size(300);

pub fn workload(pools: &Pools, bullets: Size) -> Workload<Script> {
    let script = move |others: Size, seed, room| {
        let (live, capacity) = super::half_full(bullets.get(), room);
        Script {
            _scenery: (0..others.0).map(|place| Box::new([place; 4])).collect(),
            ..Script::refill(live, capacity, seed)
        }
    };
    let question = "In ten minutes of play, how often does the game stop, and for how long?";
    let workload = super::flying(Workload::with_room("scene", question, script));
    let mut workload = super::with_spare_room(workload, Some(Object::Prefab))
        .units("other live objects", "shot")
        .sizes([1000, 20_000, 200_000, 1_000_000])
        .parameter("live bullets", bullets.0 as f64)
        .warm_up(script::AGEING_FRAMES)
        .in_a_scene(Scene::OfTheSize)
        .variants(pools.holding(Object::Prefab))
        .keep(|variant| ["queue", "generic"].contains(&variant))
        .why("Rust has no collector, so nothing looks at the other objects.");
    workload.info.core = false;
    workload
}
