//! Turns a scenario into workloads. A scenario is a TOML file in which users describe their own
//! game without writing code.
//!
//! Each of its tables, `[pool]`, `[state]` and `[event]`, gives that family one workload.

mod file;
mod pool;

use anyhow::{Result, ensure};
use patternbench_games::scenario::{self, EventTable, Scenario, StateTable};
use patternbench_results::game::Scene;
use patternbench_results::{Size, SizeRule};

use super::event::{self, ListenerKinds};
use super::pool::Pools;
use super::{Family, state};
use file::ScenarioFile;

const FRAMES_PER_SECOND: f64 = 60.0;

/// The families that a scenario describes, each with one workload.
pub fn families(text: &str, pools: &Pools) -> Result<Vec<Family>> {
    let file = ScenarioFile { text };
    let scenario = scenario::parse(text)?;
    let name = workload_name(&file, &scenario)?;
    let scene = scene(&file, &scenario)?;

    let mut families = Vec::new();
    if let Some(table) = &scenario.pool {
        let workload = pool::workload(&file, name, table, pools)?.in_a_scene(scene);
        families.push(Family::new("pool", super::pool::ABOUT).workload(workload));
    }
    if let Some(table) = &scenario.state {
        families.push(state_family(&file, name, table, scene)?);
    }
    if let Some(table) = &scenario.event {
        families.push(event_family(&file, name, table, scene)?);
    }
    ensure!(
        !families.is_empty(),
        "it has no [pool], [state] or [event] table"
    );
    Ok(families)
}

fn workload_name<'a>(file: &ScenarioFile, scenario: &'a Scenario) -> Result<&'a str> {
    let Some(given) = &scenario.name else {
        return Ok("scenario");
    };
    let name = given.get_ref();
    if name.trim().is_empty() || name.contains(['/', '*', '?']) {
        let cause = "a name is part of each case's id, so it cannot be empty or hold / * ?";
        return Err(file.error(given, cause));
    }
    Ok(name)
}

fn scene(file: &ScenarioFile, scenario: &Scenario) -> Result<Scene> {
    let Some(given) = &scenario.scene_objects else {
        return Ok(Scene::Fixed(Scene::USUAL));
    };
    let objects = file.number_in(given, "scene_objects", 0.0..=Scene::LARGEST.0 as f64)?;
    Ok(Scene::Fixed(Size(objects as u64)))
}

fn state_family(
    file: &ScenarioFile,
    name: &str,
    table: &StateTable,
    scene: Scene,
) -> Result<Family> {
    let per_second = file.number_in(
        &table.transitions_per_second,
        "transitions_per_second",
        0.0..=FRAMES_PER_SECOND,
    )?;
    let sizes = file.sizes(&table.agents, SizeRule::LARGEST.0)?;
    let question = "What does a frame of your agents cost?";
    let workload = state::patrol(name, question, per_second / FRAMES_PER_SECOND)
        .in_a_scene(scene)
        .sizes(sizes);
    let workload = file.choose_variants(workload, table.variants.as_deref())?;
    Ok(Family::new("state", state::ABOUT).workload(workload))
}

fn event_family(
    file: &ScenarioFile,
    name: &str,
    table: &EventTable,
    scene: Scene,
) -> Result<Family> {
    let churn = match &table.churn {
        Some(given) => file.number_in(given, "churn", 0.0..=1000.0)? as u32,
        None => 0,
    };
    let sizes = file.sizes(&table.listeners, SizeRule::LARGEST.0)?;
    let question = "What does one event a frame cost, with your listeners?";
    let workload = event::workload(name, question, ListenerKinds::Mixed, churn)
        .in_a_scene(scene)
        .sizes(sizes);
    let workload = file.choose_variants(workload, table.variants.as_deref())?;
    Ok(Family::new("event", event::ABOUT).workload(workload))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sound scenario of three lines.
    const POOL: &str = "[pool]\nshots_per_second = 5\nlifetime_seconds = 1\n";

    #[track_caller]
    fn assert_refused(text: &str, line: u32, words: &str) {
        let error = families(text, &Pools::builtin()).err().unwrap();
        let message = format!("{error:#}");
        assert!(message.contains(&format!("line {line}")), "{message}");
        assert!(message.contains(words), "{message}");
    }

    #[test]
    fn a_misspelt_key_is_named() {
        assert_refused(&format!("{POOL}capasity = 3"), 4, "capasity");
    }

    #[test]
    fn a_capacity_of_zero_is_refused() {
        assert_refused(&format!("{POOL}capacity = 0"), 4, "capacity must be from 1");
    }

    #[test]
    fn a_negative_capacity_is_refused() {
        assert_refused(&format!("{POOL}capacity = -1"), 4, "-1");
    }

    #[test]
    fn an_unknown_object_size_gets_the_list_of_sizes() {
        assert_refused(&format!("{POOL}object = 100"), 4, "32, 256");
    }

    #[test]
    fn a_burst_needs_its_interval() {
        assert_refused(&format!("{POOL}burst_shots = 9"), 4, "burst_every_seconds");
    }

    #[test]
    fn too_many_guns_are_refused() {
        assert_refused(&format!("{POOL}guns = [1, 999999]"), 4, "each from 1 to");
    }

    #[test]
    fn an_unknown_variant_gets_the_list_of_variants() {
        let text = format!("{POOL}variants = [\n'queue',\n'qeue']");
        assert_refused(&text, 6, "choose from allocate");
    }

    #[test]
    fn a_rate_that_is_not_a_number_is_refused() {
        assert_refused(&POOL.replace("= 5", "= nan"), 2, "shots_per_second");
    }

    #[test]
    fn a_gun_that_never_fires_is_refused() {
        assert_refused(&POOL.replace("= 5", "= 0"), 1, "never fires");
    }

    #[test]
    fn lifetimes_in_the_wrong_order_are_refused() {
        assert_refused(&POOL.replace("= 1", "= [2, 1]"), 3, "shortest");
    }

    #[test]
    fn more_than_one_transition_a_frame_is_refused() {
        let text = "[state]\nagents = 5\ntransitions_per_second = 61";
        assert_refused(text, 3, "from 0 to 60");
    }

    #[test]
    fn an_empty_list_of_sizes_is_refused() {
        assert_refused("[event]\nlisteners = []", 2, "sizes");
    }

    #[test]
    fn a_name_with_a_slash_is_refused() {
        assert_refused("name = 'a/b'", 1, "name");
    }
}
