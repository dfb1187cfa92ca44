//! Turns findings into sentences, from a file of messages for each language.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use crate::analysis::Sweep;
use crate::analysis::findings::{Finding, Value};
use crate::results::SizeName;
use crate::text::format::{self, number, times};
use crate::text::{code, plural, singular};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Language {
    #[default]
    En,
}

type Bundle = FluentBundle<FluentResource>;

fn bundle(tag: &str, messages: &str) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![tag.parse().expect("the tag is valid")]);
    bundle
        .add_resource(FluentResource::try_new(messages.into()).expect("the messages are valid"))
        .expect("no id is used twice");
    bundle.set_use_isolating(false);
    bundle
}

impl Language {
    fn messages(self) -> &'static Bundle {
        static EN: LazyLock<Bundle> =
            LazyLock::new(|| bundle("en", include_str!("messages/en.ftl")));
        &EN
    }

    fn format(self, id: &str, values: &FluentArgs) -> String {
        let pattern = self.messages().get_message(id).and_then(|message| message.value());
        let mut errors = Vec::new();
        let text = self.messages().format_pattern(
            pattern.unwrap_or_else(|| panic!("no message {id}")),
            Some(values),
            &mut errors,
        );
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        text.into_owned()
    }

    fn fill<const N: usize>(self, id: &str, values: [(&str, String); N]) -> String {
        self.format(id, &values.into_iter().collect())
    }

    pub fn say(self, finding: &Finding) -> String {
        let mut values = FluentArgs::new();
        for (name, value) in &finding.values {
            values.set(*name, self.write(value));
            match value {
                Value::Names(all) | Value::Either(all) => {
                    values.set(format!("{name}-count"), all.len())
                }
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

    /// "10,000 live bullets".
    pub fn size(self, size: &SizeName, sweep: &Sweep) -> String {
        self.write(&Value::size(size, sweep))
    }

    pub fn write(self, value: &Value) -> String {
        match value {
            Value::Names(all) => self.list("and", all.iter().map(|name| code(name))),
            Value::Either(all) => self.list("or", all.iter().map(|name| code(name))),
            Value::Rated(all) => self.list(
                "and",
                all.iter().map(|(name, ratio)| format!("{} ({})", code(name), times(*ratio))),
            ),
            Value::Figure(unit, value) => unit.write(*value),
            Value::Reading(nanos, step) if nanos < step => {
                self.fill("under-the-step", [("step", format::time(*step))])
            }
            Value::Reading(nanos, _) => format::time(*nanos),
            Value::Ratio(ratio) => times(*ratio),
            Value::Ratios(low, high) if times(*low) == times(*high) => times(*low),
            Value::Ratios(low, high) => {
                self.fill("range", [("low", times(*low)), ("high", times(*high))])
            }
            Value::OfAFrame(nanos) => format::share(*nanos),
            Value::Share(share) => number(share * 100.0) + "%",
            Value::Sizes(all, unit) => {
                let sizes = self.list(
                    "and",
                    all.iter().map(|size| size.place().map_or_else(|| size.to_string(), number)),
                );
                let unit = if sizes == "1" { singular(unit) } else { unit.clone() };
                self.fill("sizes", [("sizes", sizes), ("unit", unit)]).trim().into()
            }
            Value::Prose(text) => text.clone(),
        }
    }

    fn list(self, joint: &str, items: impl Iterator<Item = String>) -> String {
        let mut items: Vec<String> = items.collect();
        let last = items.pop().unwrap_or_default();
        if items.is_empty() {
            last
        } else {
            self.fill(joint, [("first", items.join(", ")), ("last", last)])
        }
    }
}
