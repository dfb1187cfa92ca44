//! The part of the built-in suite that a student's paper is about, at the student's size.

use std::collections::BTreeSet;

use patternbench_tool::results::Size;

use super::pool::{self, Pools};
use super::{Family, event, state};

pub fn families(bullets: Size) -> Vec<Family> {
    let around = BTreeSet::from([bullets.0.div_ceil(10), bullets.0, bullets.0 * 10]);
    let mut families = vec![
        pool::family(&Pools { has_builtin: true, own: Vec::new() }, bullets),
        state::family(),
        event::family(),
    ];
    for family in &mut families {
        let at_its_sizes = |workload: super::Workload<_>| match workload.info.name.as_str() {
            "steady-prefab" => Some(workload.sizes(around.clone())),
            "patrol" | "patrol-twitchy" | "mixed" | "churn" => Some(workload.sizes([bullets.0])),
            "scene" => Some(workload),
            _ => None,
        };
        family.workloads = family.workloads.drain(..).filter_map(at_its_sizes).collect();
    }
    families
}
