//! The section on one topic: its settings, its variants and their code, its results and its chart.

use anyhow::Result;
use patternbench_report::chart::{Chart, Rows, provenance};
use patternbench_report::plots;
use patternbench_results::analysis::{BYTES, Sweep, TIME};
use patternbench_results::{Source, VariantInfo};
use patternbench_text::format::number;
use patternbench_text::{capitalised, code};

use super::{Block, Numbered, Table, TableGroup, Writer};
use crate::findings::Finding;
use crate::findings::paper::cost_summary;
use crate::paper::contents::{Section, Topic};
use crate::paper::key_lines::key_lines;
use crate::sentences::Sentences;

/// A longer listing is cut, so that it cannot fill the paper.
const MOST_LISTED_LINES: usize = 50;

impl Writer<'_> {
    pub(super) fn topic(&mut self, topic: Topic) -> Result<Vec<Block>> {
        let tests = self.study.leading_tests(topic);
        let costs: Vec<Finding> = tests.iter().flat_map(cost_summary).collect();
        let costs = self
            .names
            .for_sentences(topic, self.words)
            .paragraph(&costs);

        let mut blocks = vec![
            Block::Text(self.settings(&tests)),
            self.table_of_variants(topic, &tests[0]),
        ];
        blocks.extend(self.own_code(topic, &tests[0]));
        blocks.push(self.results_table(topic));
        blocks.extend(costs.map(Block::Text));
        blocks.push(self.topic_chart(topic)?);
        Ok(blocks)
    }

    /// A sentence or two on each workload, which is the message `setting-WORKLOAD`.
    fn settings(&self, tests: &[Sweep]) -> String {
        let words = self.words;
        let mut sentences = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            let workload = &test.workload.name;
            let size = words.size(test.largest().size, test);
            let is_repeat = index > 0 && *workload == tests[0].workload.name;
            let message = format!("setting-{}", if is_repeat { "larger" } else { workload });
            let values = [("size", size.as_str())].into_iter().collect();
            sentences.push(words.find(&message, None, &values).unwrap_or_else(|| {
                words.fill(
                    "setting-of-own",
                    [("workload", &code(workload)), ("size", &size)],
                )
            }));
        }
        let parameter = |name| tests[0].workload.parameters.get(name).copied().map(number);
        if let Some(shortest) = parameter("shortest life in frames")
            && let Some(longest) = parameter("longest life in frames")
        {
            let frames = words.range(&shortest, &longest);
            // It follows the first test, whose bullets it describes.
            sentences.insert(1, words.fill("setting-life", [("frames", &frames)]));
        }
        sentences.join(" ")
    }

    fn table_of_variants(&mut self, topic: Topic, test: &Sweep) -> Block {
        let words = self.words;
        let mut rows = Vec::new();
        for variant in test
            .variants()
            .into_iter()
            .filter_map(|name| test.family.variant(name))
        {
            if !variant.builtin {
                continue;
            }
            let message = format!("about-{}-{}", topic.family(), variant.name);
            let about = words.find(&message, None, &Default::default());
            let lines = source_in(test, variant).map(key_lines).unwrap_or_default();
            rows.push(vec![
                self.label(topic, &variant.name),
                about.unwrap_or_else(|| words.phrase(&variant.mechanism)),
                Vec::from_iter(lines.into_iter().map(code)).join("\n"),
            ]);
        }
        let number = self.next_number(Numbered::Table);
        Block::Table(Table {
            caption: format!("{number}. {}", self.about(topic, "table-variants")),
            headings: ["heading-way", "heading-about", "heading-code"]
                .map(|id| words.text(id))
                .into(),
            groups: vec![TableGroup {
                heading: String::new(),
                rows,
            }],
            holds_figures: false,
        })
    }

    /// What a table calls a variant.
    pub(super) fn label(&self, topic: Topic, variant: &str) -> String {
        match self.names.for_labels(topic, self.words).given_name(variant) {
            Some(name) => capitalised(name),
            None => code(variant),
        }
    }

    /// A listing of each file that has a variant of the student's.
    fn own_code(&mut self, topic: Topic, test: &Sweep) -> Vec<Block> {
        let variants = self.study.own_variants(topic).into_iter();
        let mut sources: Vec<Source> = variants
            .filter_map(|variant| source_in(test, variant))
            .cloned()
            .collect();
        sources.dedup();
        let mut blocks = Vec::new();
        for source in sources {
            let number = self.next_number(Numbered::Listing);
            let caption = self
                .words
                .fill("caption-own-code", [("file", &code(&source.path))]);
            blocks.push(Block::Code {
                caption: format!("{number}. {caption}"),
                language: if test.runtime.is_rust() {
                    "rust"
                } else {
                    "csharp"
                },
                text: listing(&source.text),
            });
        }
        blocks
    }

    /// The time beside the bytes, in every test.
    fn topic_chart(&mut self, topic: Topic) -> Result<Block> {
        let words = self.names.for_labels(topic, self.words);
        let tests = self.study.tests(topic);
        let mut panels = Vec::new();
        for metric in [TIME, BYTES] {
            let rows = |test: &Sweep| {
                plots::metric_rows(test, test.largest(), metric, self.heading_of(test), words)
            };
            let panel = Rows::bars_with_own_scales(tests.iter().map(rows).collect());
            panels.extend(panel.map(|panel| panel.titled(words.metric(metric, tests[0].terms))));
        }
        let drawn = tests.iter().flat_map(Sweep::cases);
        let footer = provenance(self.results, drawn, words);
        let title = words.text(&format!("paper-{}", topic.family()));
        let chart = Chart::new(title, panels, footer, words);
        self.chart(
            Section::Topic(topic),
            &chart,
            &self.about(topic, "caption-topic"),
        )
    }

    /// "Steady fire, 300 live bullets". It names the runtime if the paper has several.
    pub(super) fn heading_of(&self, test: &Sweep) -> String {
        let name = &test.workload.name;
        let situation = self.words.find(
            &format!("situation-{name}"),
            Some("label"),
            &Default::default(),
        );
        let size = self.words.size(test.largest().size, test);
        let heading = format!("{}, {size}", situation.as_ref().unwrap_or(name));
        match self.study.runtimes().len() {
            1 => heading,
            _ if test.runtime.is_rust() => format!("Rust: {heading}"),
            _ => format!("C# ({}): {heading}", test.runtime.0),
        }
    }
}

/// A variant's code in the language of `test`.
fn source_in<'a>(test: &Sweep, variant: &'a VariantInfo) -> Option<&'a Source> {
    if test.runtime.is_rust() {
        variant.source.as_ref()
    } else {
        variant.game.twin.as_ref()
    }
}

/// A file's code without its imports, its empty lines and its lines of comment.
fn listing(file: &str) -> String {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("//");
    let is_import = |line: &&str| line.starts_with("using ") || line.starts_with("use ");
    let mut lines: Vec<&str> = file.lines().filter(is_code).skip_while(is_import).collect();
    if lines.len() > MOST_LISTED_LINES {
        lines.truncate(MOST_LISTED_LINES);
        lines.push("…");
    }
    lines.join("\n").replace('\t', "    ")
}
