//! The facts that the report's last section states about a run.

use crate::analysis::BATCH;
use crate::results::{Instrument, Results, SMALLEST_EFFECT};
use crate::text::command;

/// The command that measures the same cases again.
pub fn reproduction(results: &Results) -> String {
    let (settings, selection) = (&results.settings, &results.settings.selection);
    let commas = |items: Vec<String>| items.join(",");
    let mut words = vec![results.build.program.clone()];
    words.extend(settings.command.iter().cloned());
    words.extend(selection.filters.iter().map(ToString::to_string));
    let flags = [
        ("--all", selection.all),
        ("--quick", selection.quick),
        ("--allow-debug", !results.build.is_optimised()),
    ];
    words.extend(flags.iter().filter(|(_, given)| *given).map(|(flag, _)| (*flag).to_owned()));
    if !selection.sizes.is_empty() {
        words.extend([
            "--sizes".into(),
            commas(selection.sizes.iter().map(ToString::to_string).collect()),
        ]);
    }
    if !selection.runtimes.is_empty() {
        words.extend([
            "--runtime".into(),
            commas(selection.runtimes.iter().map(|it| it.0.clone()).collect()),
        ]);
    }
    if settings.metrics != Instrument::ALL {
        words.extend([
            "--metrics".into(),
            commas(settings.metrics.iter().map(ToString::to_string).collect()),
        ]);
    }
    words.extend(settings.variables.keys().flat_map(|name| ["--env".into(), name.clone()]));
    words.extend(["--seed".into(), settings.seed.to_string()]);
    command(words)
}

/// The machine and the build, as labelled facts.
pub fn facts(results: &Results) -> Vec<(&'static str, String)> {
    let (build, machine) = (&results.build, &results.machine);
    let commit = build.revision.as_ref().map_or("not recorded".into(), ToString::to_string);
    vec![
        ("Started", results.started.clone()),
        ("CPU", format!("{}, {} logical cores", machine.cpu, machine.cores)),
        ("System", format!("{}; C library: {}", machine.os, machine.libc)),
        ("Compiler", format!("{} for {}", build.compiler, build.target)),
        ("Flags", format!("opt-level={} {}", build.opt_level, build.flags).trim_end().into()),
        ("valgrind", machine.valgrind.clone().unwrap_or("not installed".into())),
        ("patternbench", build.version.clone()),
        ("Commit", commit),
    ]
}

/// What a reader must know before trusting any figure.
pub fn warnings(results: &Results) -> Vec<String> {
    let mut warnings = Vec::new();
    if !results.build.is_optimised() {
        warnings.push(
            "This is an unoptimised build, measured with `--allow-debug`. Its times and \
             instruction counts say nothing about a release build."
                .into(),
        );
    }
    const NAMED: usize = 10;
    let failures: Vec<_> = results.failures().collect();
    for (id, reason) in failures.iter().take(NAMED) {
        warnings.push(format!(
            "{} failed and is not ranked: {reason}.",
            crate::text::code(&id.to_string())
        ));
    }
    if failures.len() > NAMED {
        warnings
            .push(format!("{} more cases failed; the tables name them.", failures.len() - NAMED));
    }
    warnings
}

/// How the figures were made, for each instrument that ran.
pub fn paragraphs(results: &Results) -> Vec<(&'static str, String)> {
    let margin = ((SMALLEST_EFFECT - 1.0) * 100.0).round();
    let time = format!(
        "criterion times the rivals side by side in {BATCH} rounds, each in a fresh process and in \
         shuffled order; a comparison with an undecided pair may get {BATCH} more. A ratio is the median of \
         the rounds' ratios, and its 95% interval comes from their spread. A time is the \
         reference's median multiplied by that ratio. A variant is faster or slower only if the \
         whole interval is more than {margin}% from 1, the same only if all of it is within \
         {margin}%, and otherwise undecided."
    );
    let heap = "dhat counts in a pass of its own. Figures per frame leave out set-up, and the peak \
                heap includes it. Bytes are those asked for, without the allocator's overhead.";
    let instructions = "callgrind counts them. They ignore caches and \
                        branch prediction, so they never rank variants.";
    let of_metric = |metric: &Instrument| match metric {
        Instrument::Time => ("Time", time.clone()),
        Instrument::Allocations => ("Heap", heap.into()),
        Instrument::Instructions => ("Instructions", instructions.into()),
    };
    let answers = "Rivals play the same seeded script, and must give the same checksum of what the \
                   game observed before any of them is measured.";
    [("Answers first", answers.into())]
        .into_iter()
        .chain(results.settings.metrics.iter().map(of_metric))
        .collect()
}

pub const LIMITS: [&str; 5] = [
    "Unity's costs. Rust's allocator is not a garbage collector, and `Instantiate` does native \
     work that no variant here does. Nothing was measured in Unity or in C#, where counts of \
     allocations differ too.",
    "Other machines. An interval covers the noise of this run, not another CPU or compiler.",
    "Another build. Where code lies in memory can change a tight loop's time, so distrust a small \
     gap between variants whose instruction counts are equal.",
    "A whole game. Each workload runs alone, with the CPU's caches to itself.",
    "Design. Most patterns are taught for readability and loose coupling, which no clock can judge.",
];
