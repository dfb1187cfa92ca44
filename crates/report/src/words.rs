//! Gives messages and figures in a reader's language, with the reader's names.

use fluent_bundle::FluentArgs;
use patternbench_results::analysis::{Estimate, Metric, Sweep, Unit, Verdict};
use patternbench_results::{Catalog, Runtime, SizeName, Terms};
use patternbench_text::format::number;
use patternbench_text::{capitalised, code, format, singular, unmarked};

use crate::language::Language;
use crate::{MESSAGES, Messages, id_of};

#[derive(Clone, Copy, Default)]
pub struct Words<'a> {
    pub language: Language,
    /// A client's own messages, beside those that any report has.
    pub more_messages: Option<&'static Messages>,
    /// Ids, each with what to call it. Backticks there mark code, as in any sentence.
    pub names: &'a [(String, String)],
}

impl From<Language> for Words<'_> {
    fn from(language: Language) -> Self {
        Self {
            language,
            ..Self::default()
        }
    }
}

impl Words<'_> {
    pub fn without_names(self) -> Words<'static> {
        Words {
            language: self.language,
            more_messages: self.more_messages,
            names: &[],
        }
    }

    /// A message, or one of its attributes, if this language has that.
    pub fn find(self, id: &str, attribute: Option<&str>, values: &FluentArgs) -> Option<String> {
        let mut sources = self.more_messages.into_iter().chain([&MESSAGES]);
        sources.find_map(|messages| messages.find(self.language, id, attribute, values))
    }

    /// # Panics
    /// If there is no such message.
    pub fn format(self, id: &str, values: &FluentArgs) -> String {
        self.find(id, None, values)
            .unwrap_or_else(|| panic!("no message {id}"))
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
            let known = id_of(sentence).and_then(|id| self.find(&id, None, &FluentArgs::new()));
            known.map_or(sentence.into(), |it| {
                it + &sentence[sentence.trim_end().len()..]
            })
        };
        english.split_inclusive(". ").map(translate).collect()
    }

    fn named(self, id: &str) -> Option<String> {
        self.names
            .iter()
            .rfind(|(known, _)| known == id)
            .map(|(_, name)| name.clone())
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

    /// "Time per iteration".
    pub fn metric(self, metric: &Metric, terms: Terms) -> String {
        capitalised(&self.phrase(&metric.label(terms)))
    }

    pub fn verdict(self, verdict: Verdict) -> String {
        self.text(&format!("verdict-{verdict}"))
    }

    /// "10,000 live bullets".
    pub fn size(self, size: &SizeName, sweep: &Sweep) -> String {
        self.sizes(std::slice::from_ref(size), &sweep.workload.size_unit)
    }

    /// "10 and 100 live bullets". `unit` is what they count, in English.
    pub fn sizes(self, sizes: &[SizeName], unit: &str) -> String {
        let each = sizes
            .iter()
            .map(|size| size.place().map_or_else(|| size.to_string(), number));
        let count = self.list("and-numbers", each);
        let values = FluentArgs::from_iter([("count", count.as_str())]);
        if let Some(translated) =
            id_of(unit).and_then(|id| self.find(&id, Some("counted"), &values))
        {
            return translated;
        }
        let unit = if count == "1" {
            singular(unit)
        } else {
            unit.into()
        };
        format!("{count} {unit}").trim().into()
    }

    /// "1.5×".
    pub fn times(self, ratio: f64) -> String {
        self.fill("times", [("factor", &format::factor(ratio))])
    }

    /// "2 µs to 3 µs", or one value if both ends read the same.
    pub fn range(self, low: &str, high: &str) -> String {
        if low == high {
            low.into()
        } else {
            self.fill("range", [("low", low), ("high", high)])
        }
    }

    /// The two ends of an interval. One of a plain count is taken to be of a ratio.
    pub fn interval(self, unit: Unit, interval: Estimate) -> String {
        let write = |end: f64| {
            if unit == Unit::Count {
                format::factor(end)
            } else {
                unit.write(end)
            }
        };
        self.range(&write(interval.low), &write(interval.high))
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
