//! Turns findings and figures into a reader's language, with the reader's names.

use fluent_bundle::FluentArgs;

use super::language::{Language, id_of};
use crate::analysis::findings::{Finding, Value};
use crate::analysis::{Metric, Sweep, Unit, Verdict};
use crate::results::{Catalog, Runtime, SizeName};
use crate::text::format::{self, number};
use crate::text::{capitalised, code, plural, singular, unmarked};

#[derive(Clone, Copy, Default)]
pub struct Words<'a> {
    pub language: Language,
    /// Ids, each with what to call it. Backticks there mark code, as in any sentence.
    pub names: &'a [(String, String)],
}

impl From<Language> for Words<'_> {
    fn from(language: Language) -> Self {
        Self { language, names: &[] }
    }
}

impl Words<'_> {
    fn format(self, id: &str, values: &FluentArgs) -> String {
        self.language.find(id, None, values).unwrap_or_else(|| panic!("no message {id}"))
    }

    /// A message that takes no value.
    pub fn text(self, id: &str) -> String {
        self.fill(id, [])
    }

    pub fn fill<const N: usize>(self, id: &str, values: [(&str, &str); N]) -> String {
        self.format(id, &values.into_iter().collect())
    }

    /// English from the suite, translated sentence by sentence. A user's own prose stays as it is.
    pub fn phrase(self, english: &str) -> String {
        let translate = |sentence: &str| {
            let known =
                id_of(sentence).and_then(|id| self.language.find(&id, None, &FluentArgs::new()));
            known.map_or(sentence.into(), |it| it + &sentence[sentence.trim_end().len()..])
        };
        english.split_inclusive(". ").map(translate).collect()
    }

    pub fn say(self, finding: &Finding) -> String {
        let mut values = FluentArgs::new();
        for (name, value) in &finding.values {
            values.set(*name, self.write(value));
            match value {
                Value::Names(all) | Value::Either(all) => {
                    values.set(format!("{name}-count"), all.len())
                }
                Value::Figure(Unit::Count, count) => values.set(format!("{name}-count"), *count),
                Value::Prose(noun) => values.set(format!("{name}-plural"), plural(noun)),
                _ => {}
            }
        }
        self.format(finding.message, &values)
    }

    /// A paragraph, unless there is nothing to say.
    pub fn tell(self, findings: &[Finding]) -> Option<String> {
        (!findings.is_empty())
            .then(|| findings.iter().map(|it| self.say(it)).collect::<Vec<_>>().join(" "))
    }

    fn named(self, id: &str) -> Option<String> {
        self.names.iter().rfind(|(known, _)| known == id).map(|(_, name)| name.clone())
    }

    /// What a sentence calls an id.
    pub fn name(self, id: &str) -> String {
        // Several words would run into the sentence around them.
        let quoted = |name: String| {
            if name.starts_with('`') && name.ends_with('`') {
                name
            } else {
                self.fill("quoted", [("name", &name)])
            }
        };
        self.named(id).map_or_else(|| code(id), quoted)
    }

    /// What a chart calls it.
    pub fn label(self, id: &str) -> String {
        self.named(id).map_or(id.into(), |name| unmarked(&name))
    }

    /// "Rust", or "C# (Mono 6.8, Boehm GC)".
    pub fn runtime(self, catalog: &Catalog, runtime: &Runtime) -> String {
        let info = catalog.runtimes.iter().find(|it| it.runtime == *runtime);
        info.map_or("Rust".into(), |it| format!("C# ({})", it.about))
    }

    /// "Time per frame".
    pub fn metric(self, metric: &Metric, step: &str) -> String {
        capitalised(&self.phrase(&metric.label_per(step)))
    }

    pub fn verdict(self, verdict: Verdict) -> String {
        self.text(&format!("verdict-{verdict}"))
    }

    /// "10,000 live bullets".
    pub fn size(self, size: &SizeName, sweep: &Sweep) -> String {
        self.write(&Value::size(size, sweep))
    }

    pub fn write(self, value: &Value) -> String {
        let times = |ratio: f64| self.fill("times", [("factor", &format::factor(ratio))]);
        let range = |low: &str, high: &str| {
            if low == high {
                low.into()
            } else {
                self.fill("range", [("low", low), ("high", high)])
            }
        };
        match value {
            Value::Names(all) => self.list("and", all.iter().map(|name| self.name(name))),
            Value::Either(all) => self.list("or", all.iter().map(|name| self.name(name))),
            Value::Rated(all) => self.list(
                "and",
                all.iter().map(|(name, ratio)| format!("{} ({})", self.name(name), times(*ratio))),
            ),
            Value::Figure(unit, value) => unit.write(*value),
            Value::Interval(Unit::Count, it) => {
                range(&format::factor(it.low), &format::factor(it.high))
            }
            Value::Interval(unit, it) => range(&unit.write(it.low), &unit.write(it.high)),
            Value::Reading(nanos, step) if nanos < step => {
                self.fill("under-the-step", [("step", &format::time(*step))])
            }
            Value::Reading(nanos, _) => format::time(*nanos),
            Value::Ratio(ratio) => times(*ratio),
            Value::Ratios(low, high) => range(&times(*low), &times(*high)),
            Value::OfAFrame(nanos) => format::share(*nanos),
            Value::Share(share) => number(share * 100.0) + "%",
            Value::Play(frames) if frames.0 < 7200 => {
                self.fill("seconds", [("count", &number(frames.0 as f64 / 60.0))])
            }
            Value::Play(frames) => {
                self.fill("minutes", [("count", &number(frames.0 as f64 / 3600.0))])
            }
            Value::Runtime(runtime) => if runtime.is_rust() { "Rust" } else { "C#" }.into(),
            Value::Sizes(all, unit) => {
                let sizes = self.list(
                    "and-numbers",
                    all.iter().map(|size| size.place().map_or_else(|| size.to_string(), number)),
                );
                let values = [("count", sizes.as_str())].into_iter().collect();
                let counted =
                    id_of(unit).and_then(|id| self.language.find(&id, Some("counted"), &values));
                let unit = if sizes == "1" { singular(unit) } else { unit.clone() };
                counted.unwrap_or_else(|| format!("{sizes} {unit}").trim().into())
            }
            Value::Situation(workload) => {
                let known =
                    self.language.find(&format!("situation-{workload}"), None, &FluentArgs::new());
                known.unwrap_or_else(|| self.fill("in-workload", [("workload", &code(workload))]))
            }
            Value::Prose(text) => self.phrase(text),
        }
    }

    pub fn list(self, joint: &str, items: impl Iterator<Item = String>) -> String {
        let mut items: Vec<String> = items.collect();
        let last = items.pop().unwrap_or_default();
        if items.is_empty() {
            last
        } else {
            self.fill(joint, [("first", &items.join(", ")), ("last", &last)])
        }
    }
}
