//! What a page states about its run.

use fluent_bundle::FluentArgs;
use patternbench_results::{Case, Results};
use patternbench_text::format::number;
use patternbench_text::{code, command};
use serde::Serialize;

use crate::Words;
use crate::chart::source;

/// The command that measures the same cases again.
pub fn reproduction(results: &Results) -> String {
    command(results.command_line())
}

/// The machine and the build, as labelled facts.
pub fn facts(results: &Results, words: Words) -> Vec<(String, String)> {
    let (build, machine) = (&results.build, &results.machine);
    let csharp = results
        .catalog
        .runtimes
        .iter()
        .map(|it| (it.runtime.0.clone(), it.about.clone()));
    let facts = [
        ("fact-started", results.started.clone()),
        (
            "fact-cpu",
            words.fill(
                "cpu-and-cores",
                [("cpu", &machine.cpu), ("cores", &machine.cores.to_string())],
            ),
        ),
        ("fact-system", format!("{}; {}", machine.os, machine.libc)),
        (
            "fact-compiler",
            format!("{}; {}", build.compiler, build.target),
        ),
        (
            "fact-flags",
            format!(
                "opt-level={} {} {}",
                build.opt_level, build.flags, build.cargo_options
            )
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        ),
        (
            "fact-valgrind",
            machine
                .valgrind
                .clone()
                .unwrap_or(words.text("not-installed")),
        ),
        ("fact-version", build.version.clone()),
        (
            "fact-commit",
            build
                .revision
                .as_ref()
                .map_or(words.text("not-recorded"), ToString::to_string),
        ),
    ];
    facts
        .into_iter()
        .map(|(id, fact)| (words.text(id), fact))
        .chain(csharp)
        .collect()
}

/// Says that other programs disturbed the timing, if they did.
pub fn busy(cases: &[Case], words: Words) -> Option<String> {
    let disturbed = cases.iter().filter(|case| case.was_disturbed());
    // A case that was timed in several builds or set-ups counts once.
    let count = disturbed
        .map(|case| &case.id)
        .collect::<std::collections::HashSet<_>>()
        .len();
    let mut values = FluentArgs::new();
    values.set("count", number(count as f64));
    values.set("count-count", count);
    (count > 0).then(|| words.format("busy", &values))
}

/// What a reader must know before trusting any figure.
pub fn warnings(results: &Results, words: Words) -> Vec<String> {
    const NAMED: usize = 10;
    let failures: Vec<_> = results.failures().collect();
    let named = failures.iter().take(NAMED).map(|(id, reason)| {
        words.fill(
            "case-failed",
            [("id", &code(&id.to_string())), ("reason", reason)],
        )
    });
    let more = (failures.len() > NAMED).then(|| {
        words.fill(
            "more-failed",
            [("count", &(failures.len() - NAMED).to_string())],
        )
    });
    (!results.build.is_optimised())
        .then(|| words.text("debug-build"))
        .into_iter()
        .chain(busy(&results.cases, words))
        .chain(named)
        .chain(more)
        .collect()
}

/// What opens every page.
#[derive(Serialize)]
pub struct Head<'a> {
    title: String,
    author: Option<&'a str>,
    subtitle: String,
    warnings: Vec<String>,
    omissions: Vec<String>,
}

impl<'a> Head<'a> {
    pub fn new(results: &'a Results, usual_title: String, words: Words) -> Self {
        let day = results.started.split('T').next().unwrap_or_default();
        Self {
            title: results.title.clone().unwrap_or(usual_title),
            author: results.author.as_deref(),
            subtitle: format!(
                "{day} · {}",
                source(
                    results,
                    results.cases.iter().map(|case| &case.id.runtime),
                    words
                )
            ),
            warnings: warnings(results, words),
            omissions: results
                .notes
                .iter()
                .map(|note| words.phrase(note))
                .collect(),
        }
    }
}
