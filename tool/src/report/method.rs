//! What a page states about its run.

use serde::Serialize;

use super::Words;
use super::chart::source;
use crate::analysis::Sweep;
use crate::analysis::findings::{Value, finding};
use crate::results::{Case, Instrument, Results};
use crate::text::format::number;
use crate::text::{capitalised, code, command};

/// The command that measures the same cases again.
pub fn reproduction(results: &Results) -> String {
    let (settings, selection) = (&results.settings, &results.settings.selection);
    let commas = |items: Vec<String>| items.join(",");
    let mut words = vec![results.build.program.clone()];
    words.extend(settings.command.iter().cloned());
    if settings.bullets.is_some() {
        // `paper` chooses the cases and the instruments itself.
        words.extend(["--seed".into(), settings.seed.to_string()]);
        return command(words);
    }
    words.extend(selection.filters.iter().map(ToString::to_string));
    words.extend(selection.excluded.iter().flat_map(|it| ["--exclude".into(), it.to_string()]));
    let flags = [
        ("--all", selection.all),
        ("--quick", selection.quick),
        ("--taught", selection.taught),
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
pub fn facts(results: &Results, words: Words) -> Vec<(String, String)> {
    let (build, machine) = (&results.build, &results.machine);
    let csharp = results.catalog.runtimes.iter().map(|it| (it.runtime.0.clone(), it.about.clone()));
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
        ("fact-compiler", format!("{}; {}", build.compiler, build.target)),
        (
            "fact-flags",
            format!("opt-level={} {} {}", build.opt_level, build.flags, build.cargo_options)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        ),
        ("fact-valgrind", machine.valgrind.clone().unwrap_or(words.text("not-installed"))),
        ("fact-version", build.version.clone()),
        (
            "fact-commit",
            build.revision.as_ref().map_or(words.text("not-recorded"), ToString::to_string),
        ),
    ];
    facts.into_iter().map(|(id, fact)| (words.text(id), fact)).chain(csharp).collect()
}

/// Says that other programs disturbed the timing, if they did.
pub fn busy(cases: &[Case], words: Words) -> Option<String> {
    let disturbed = cases.iter().filter(|case| case.was_disturbed());
    // A case that was timed in several builds or set-ups counts once.
    let count = disturbed.map(|case| &case.id).collect::<std::collections::HashSet<_>>().len();
    (count > 0).then(|| words.say(&finding!("busy", count: Value::count(count as f64))))
}

/// What a reader must know before trusting any figure.
pub fn warnings(results: &Results, words: Words) -> Vec<String> {
    const NAMED: usize = 10;
    let failures: Vec<_> = results.failures().collect();
    let named = failures.iter().take(NAMED).map(|(id, reason)| {
        words.fill("case-failed", [("id", &code(&id.to_string())), ("reason", reason)])
    });
    let more = (failures.len() > NAMED)
        .then(|| words.fill("more-failed", [("count", &(failures.len() - NAMED).to_string())]));
    (!results.build.is_optimised())
        .then(|| words.text("debug-build"))
        .into_iter()
        .chain(busy(&results.cases, words))
        .chain(named)
        .chain(more)
        .collect()
}

/// The ids of the paragraphs on how the figures were made, for each instrument and runtime that ran.
pub fn paragraphs(results: &Results) -> Vec<String> {
    let has_rust = results.cases.iter().any(|case| case.id.runtime.is_rust());
    let instruments = results.settings.metrics.iter().filter(|_| has_rust).map(ToString::to_string);
    let ratios = results.settings.metrics.contains(&Instrument::Time).then(|| "ratios".into());
    let csharp = has_csharp(results).then(|| "csharp".into());
    ["answers".into()]
        .into_iter()
        .chain(instruments)
        .chain(csharp)
        .chain(ratios)
        .map(|it: String| format!("method-{it}"))
        .collect()
}

/// The ids of the messages on what the numbers do not show.
pub fn limits(results: &Results) -> Vec<&'static str> {
    let unity = match has_csharp(results) {
        true if results.cases.iter().any(|case| case.id.runtime.has_unitys_collector()) => {
            &["limits-csharp", "limits-incremental"][..]
        }
        true => &["limits-csharp", "limits-other-collector"],
        false => &["limits-rust"],
    };
    [unity, &["limits-instantiate", "limits-machine", "limits-build", "limits-design"]].concat()
}

/// The id of the message on which languages were measured. It advises C# only where that can work.
pub fn scope(results: &Results) -> &'static str {
    let catalog = &results.catalog;
    let has_twin = |case: &Case| {
        catalog.workload(&case.id).is_some_and(|workload| workload.is_portable)
            && catalog.variant(&case.id).is_some_and(|variant| variant.twin.is_some())
    };
    if has_csharp(results) {
        "scope-csharp"
    } else if results.cases.iter().any(has_twin) {
        "scope-rust"
    } else {
        "scope-no-twins"
    }
}

fn has_csharp(results: &Results) -> bool {
    results.cases.iter().any(|case| !case.id.runtime.is_rust())
}

/// "Capacity: 1,000; object bytes: 24". The size of an object is Rust's.
pub fn parameters(sweep: &Sweep, words: Words) -> Option<String> {
    let apt = sweep
        .workload
        .parameters
        .iter()
        .filter(|(name, _)| sweep.runtime.is_rust() || *name != "object bytes");
    let each: Vec<String> =
        apt.map(|(name, &value)| format!("{}: {}", words.phrase(name), number(value))).collect();
    (!each.is_empty()).then(|| capitalised(&each.join("; ")))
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
                source(results, results.cases.iter().map(|case| &case.id.runtime), words)
            ),
            warnings: warnings(results, words),
            omissions: results.notes.iter().map(|note| words.phrase(note)).collect(),
        }
    }
}
