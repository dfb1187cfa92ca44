//! Whether two results did the same work in the same conditions, and so may be compared.

use patternbench_results::{Case, Instrument, Results};

use crate::Outcome;

/// Why the two sides of a case did not do the same work, if they did not.
pub(super) fn workload_change(
    [old_run, new_run]: [&Results; 2],
    old: &Case,
    new: &Case,
) -> Option<String> {
    let (Some(was), Some(is)) = (&old.work, &new.work) else {
        return Some(format!(
            "it failed on the old side: {}",
            old.failure.as_deref()?
        ));
    };
    let (before, after) = (
        old_run.catalog.workload(&old.id)?,
        new_run.catalog.workload(&new.id)?,
    );
    let differs = |name: &&String| before.parameters.get(*name) != after.parameters.get(*name);
    let (old_seed, new_seed) = (old_run.settings.seed, new_run.settings.seed);
    let what = if old_seed != new_seed {
        format!("the seed was {old_seed} and is {new_seed}")
    } else if let Some(name) = before
        .parameters
        .keys()
        .chain(after.parameters.keys())
        .find(differs)
    {
        format!("its parameter \"{name}\" differs")
    } else if (was.checksum, was.operations, was.iterations)
        != (is.checksum, is.operations, is.iterations)
    {
        "it gives another checksum, so its script or its game logic differs".into()
    } else {
        return None;
    };
    Some(format!("workload changed: {what}"))
}

pub(super) fn is_comparable(
    [old_run, new_run]: [&Results; 2],
    instrument: Instrument,
    outcome: &mut Outcome,
) -> bool {
    let fields = |results: &Results| {
        let (build, machine) = (&results.build, &results.machine);
        let mut fields = vec![
            ("compiler", build.compiler.clone()),
            ("target", build.target.clone()),
            ("cargo's options", build.cargo_options.clone()),
            (
                "flags",
                format!(
                    "opt-level={} debug-assertions={} {}",
                    build.opt_level, build.debug_assertions, build.flags
                ),
            ),
            (
                "--env",
                results
                    .settings
                    .variables
                    .iter()
                    .map(|(name, digest)| format!("{name}={digest} "))
                    .collect(),
            ),
        ];
        // The C library picks its routines by CPU, but neither changes what is allocated.
        if instrument != Instrument::Allocations {
            fields.extend([("CPU", machine.cpu.clone()), ("libc", machine.libc.clone())]);
        }
        if instrument == Instrument::Instructions {
            fields.push(("valgrind", machine.valgrind.clone().unwrap_or_default()));
        }
        fields
    };
    let missing = [("old", old_run), ("new", new_run)]
        .into_iter()
        .find(|(_, side)| !side.settings.metrics.contains(&instrument));
    let differences = fields(old_run)
        .into_iter()
        .zip(fields(new_run))
        .filter(|(was, is)| was != is);
    let [old_build, new_build] = [&old_run.build, &new_run.build];
    let reasons: Vec<String> = match missing {
        Some((side, _)) => vec![format!("the {side} results did not measure them")],
        None if old_build.counting_method != new_build.counting_method => vec![format!(
            "the old results were counted in another way, by patternbench {}, than the new ones, by {}",
            old_build.version, new_build.version
        )],
        None => differences
            .map(|((field, was), (_, is))| {
                format!("{field} was \"{}\" and is \"{}\"", was.trim(), is.trim())
            })
            .collect(),
    };
    if !reasons.is_empty() {
        let remedy =
            "Measure both sides alike, use `--against`, or leave this metric out with `--metrics`";
        outcome.problem(
            None,
            format!(
                "{instrument} are not comparable: {}. {remedy}",
                reasons.join("; ")
            ),
        );
    }
    reasons.is_empty()
}
