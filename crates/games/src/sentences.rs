//! Writes findings as sentences, in the reader's language.

use fluent_bundle::FluentArgs;
use patternbench_report::{Language, Messages, Words};
use patternbench_results::analysis::Unit;
use patternbench_text::format::{self, number};
use patternbench_text::{code, plural};

use crate::findings::{Finding, Value};
use crate::frame_budget;

pub static MESSAGES: Messages = Messages::new(
    include_str!("messages/en.ftl"),
    include_str!("messages/ko.ftl"),
);

/// The words of one language, with the messages about game patterns among them.
pub fn words(language: Language) -> Words<'static> {
    Words {
        language,
        more_messages: Some(&MESSAGES),
        names: &[],
    }
}

pub trait Sentences {
    /// One finding as a sentence.
    fn say(self, finding: &Finding) -> String;

    /// A paragraph, unless there is nothing to say.
    fn tell(self, findings: &[Finding]) -> Option<String>;

    /// One value, as it stands in a sentence.
    fn write(self, value: &Value) -> String;
}

impl Sentences for Words<'_> {
    fn say(self, finding: &Finding) -> String {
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

    fn tell(self, findings: &[Finding]) -> Option<String> {
        (!findings.is_empty()).then(|| {
            findings
                .iter()
                .map(|it| self.say(it))
                .collect::<Vec<_>>()
                .join(" ")
        })
    }

    fn write(self, value: &Value) -> String {
        match value {
            Value::Names(all) => self.list("and", all.iter().map(|name| self.name(name))),
            Value::Either(all) => self.list("or", all.iter().map(|name| self.name(name))),
            Value::Rated(all) => self.list(
                "and",
                all.iter()
                    .map(|(name, ratio)| format!("{} ({})", self.name(name), self.times(*ratio))),
            ),
            Value::Figure(unit, value) => unit.write(*value),
            Value::Interval(unit, interval) => self.interval(*unit, *interval),
            Value::Reading(nanos, step) if nanos < step => {
                self.fill("under-the-step", [("step", &format::time(*step))])
            }
            Value::Reading(nanos, _) => format::time(*nanos),
            Value::Ratio(ratio) => self.times(*ratio),
            Value::Ratios(low, high) => self.range(&self.times(*low), &self.times(*high)),
            Value::OfAFrame(nanos) => frame_budget::write_share(*nanos),
            Value::Share(share) => number(share * 100.0) + "%",
            Value::Play(frames) if frames.0 < 7200 => {
                self.fill("seconds", [("count", &number(frames.0 as f64 / 60.0))])
            }
            Value::Play(frames) => {
                self.fill("minutes", [("count", &number(frames.0 as f64 / 3600.0))])
            }
            Value::Runtime(runtime) => if runtime.is_rust() { "Rust" } else { "C#" }.into(),
            Value::Sizes(sizes, unit) => self.sizes(sizes, unit),
            Value::Situation(workload) => {
                let known = self.find(&format!("situation-{workload}"), None, &FluentArgs::new());
                known.unwrap_or_else(|| self.fill("in-workload", [("workload", &code(workload))]))
            }
            Value::Prose(text) => self.phrase(text),
        }
    }
}
