//! Workloads described in a TOML file, without code.

mod pool;

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, bail, ensure};
use patternbench_games::scenario;
use patternbench_games::scenario::{Several, Spanned};
use patternbench_results::game::Scene;
use patternbench_results::{Size, SizeRule};
use patternbench_text::format::number;

use super::event::{self, Kinds};
use super::pool::Pools;
use super::{Family, Workload, state};

const MOST_SIZES: usize = 50;

/// A scenario's text, for errors that name their line.
struct File<'a>(&'a str);

/// The families that a scenario describes, each with one workload.
pub fn families(text: &str, pools: &Pools) -> Result<Vec<Family>> {
    let (file, scenario) = (File(text), scenario::parse(text)?);
    let name = scenario
        .name
        .as_ref()
        .map_or("scenario", |name| name.get_ref());
    if let Some(given) = scenario
        .name
        .as_ref()
        .filter(|_| name.trim().is_empty() || name.contains(['/', '*', '?']))
    {
        return Err(file.error(
            given,
            "a name is part of each case's id, so it cannot be empty or hold / * ?",
        ));
    }
    let others = scenario.scene_objects.as_ref();
    let others = others
        .map(|it| file.within(it, "scene_objects", 0.0..=Scene::LARGEST.0 as f64))
        .transpose()?;
    let scene = Scene::Of(others.map_or(Scene::USUAL, |count| Size(count as u64)));
    let mut families = Vec::new();
    if let Some(table) = &scenario.pool {
        families.push(
            Family::new("pool", super::pool::ABOUT)
                .workload(pool::workload(&file, name, table, pools)?.in_a_scene(scene)),
        );
    }
    if let Some(table) = &scenario.state {
        let rate = file.within(
            &table.transitions_per_second,
            "transitions_per_second",
            0.0..=60.0,
        )?;
        let workload = state::patrol(name, "What does a frame of your agents cost?", rate / 60.0);
        let workload = workload
            .in_a_scene(scene)
            .sizes(file.sizes(&table.agents, SizeRule::LARGEST.0)?);
        families.push(
            Family::new("state", state::ABOUT).workload(file.only(workload, &table.variants)?),
        );
    }
    if let Some(table) = &scenario.event {
        let churn = table
            .churn
            .as_ref()
            .map_or(Ok(0.0), |churn| file.within(churn, "churn", 0.0..=1000.0))?;
        let workload = event::workload(
            name,
            "What does one event a frame cost, with your listeners?",
            Kinds::Mixed,
            churn as u32,
        );
        let workload = workload
            .in_a_scene(scene)
            .sizes(file.sizes(&table.listeners, SizeRule::LARGEST.0)?);
        families.push(
            Family::new("event", event::ABOUT).workload(file.only(workload, &table.variants)?),
        );
    }
    ensure!(
        !families.is_empty(),
        "it has no [pool], [state] or [event] table"
    );
    Ok(families)
}

impl File<'_> {
    fn error<T>(&self, at: &Spanned<T>, text: &str) -> anyhow::Error {
        anyhow!(
            "line {}: {text}",
            patternbench_text::line_at(self.0, at.span().start)
        )
    }

    fn within<T: Copy + Into<f64>>(
        &self,
        value: &Spanned<T>,
        key: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64> {
        let found: f64 = (*value.get_ref()).into();
        if !range.contains(&found) {
            bail!(self.error(
                value,
                &format!(
                    "{key} must be from {} to {}",
                    number(*range.start()),
                    number(*range.end())
                )
            ));
        }
        Ok(found)
    }

    fn sizes(&self, sizes: &Spanned<Several<u64>>, largest: u64) -> Result<Vec<u64>> {
        let all = sizes.get_ref().all();
        if !(1..=MOST_SIZES).contains(&all.len())
            || all.iter().any(|size| !(1..=largest).contains(size))
        {
            bail!(self.error(
                sizes,
                &format!(
                    "give 1 to {MOST_SIZES} sizes, each from 1 to {}",
                    number(largest as f64)
                )
            ));
        }
        Ok(all.into())
    }

    /// Keeps the variants that are named, if any are, and the reference.
    fn only<S: 'static>(
        &self,
        workload: Workload<S>,
        names: &Option<Vec<Spanned<String>>>,
    ) -> Result<Workload<S>> {
        let Some(names) = names else {
            return Ok(workload);
        };
        let is = |variant: &str, name: &Spanned<String>| {
            variant.eq_ignore_ascii_case(name.get_ref().trim())
        };
        let known = &workload.info.variants;
        if let Some(unknown) = names
            .iter()
            .find(|name| !known.iter().any(|variant| is(variant, name)))
        {
            bail!(self.error(
                unknown,
                &format!(
                    "there is no variant `{}` here; choose from {}",
                    unknown.get_ref(),
                    known.join(", ")
                )
            ));
        }
        Ok(workload.keep(|variant| names.iter().any(|name| is(variant, name))))
    }
}

#[cfg(test)]
mod tests {
    use crate::suite::{Input, Suite};

    const POOL: &str = "[pool]\nshots_per_second = 5\nlifetime_seconds = 1\n";

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, line, words) in [
            (format!("{POOL}capasity = 3"), 4, "capasity"),
            (format!("{POOL}capacity = 0"), 4, "capacity must be from 1"),
            (format!("{POOL}capacity = -1"), 4, "-1"),
            (format!("{POOL}object = 100"), 4, "32, 256"),
            (format!("{POOL}burst_shots = 9"), 4, "burst_every_seconds"),
            (format!("{POOL}guns = [1, 999999]"), 4, "each from 1 to"),
            (
                format!("{POOL}variants = [\n'queue',\n'qeue']"),
                6,
                "choose from allocate",
            ),
            (POOL.replace("= 5", "= nan"), 2, "shots_per_second"),
            (POOL.replace("= 5", "= 0"), 1, "never fires"),
            (POOL.replace("= 1", "= [2, 1]"), 3, "shortest"),
            (
                "[state]\nagents = 5\ntransitions_per_second = 61".into(),
                3,
                "from 0 to 60",
            ),
            ("[event]\nlisteners = []".into(), 2, "sizes"),
            ("name = 'a/b'".into(), 1, "name"),
        ] {
            let error = Suite::builtin()
                .complete(Some(&Input::Scenario(text)))
                .err()
                .unwrap();
            let error = format!("{error:#}");
            assert!(
                error.contains(&format!("line {line}")) && error.contains(words),
                "{error}"
            );
        }
    }
}
