//! Writes each section of the paper as paragraphs, lists, tables, code and charts.

mod framing;
mod pauses;
mod results_table;
mod topic;
mod unity;

use std::collections::BTreeMap;

use anyhow::Result;
use patternbench_report::chart::Chart;
use patternbench_report::{Contents, Words};
use patternbench_results::Results;
use serde::Serialize;

use super::Choices;
use super::contents::{Section, Topic};
use super::names::{self, Names};
use super::unity::UnityResults;
use crate::findings::paper::Study;

#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "holds")]
pub enum Block {
    Text(String),
    List(Vec<String>),
    Table(Table),
    /// A listing of the student's own.
    Code {
        caption: String,
        language: &'static str,
        text: String,
    },
    Chart {
        caption: String,
        name: String,
        svg: String,
        has_png: bool,
    },
}

#[derive(Serialize)]
pub struct Table {
    caption: String,
    headings: Vec<String>,
    groups: Vec<TableGroup>,
    /// Its columns after the first hold figures, and are aligned to the right.
    holds_figures: bool,
}

/// Rows under a heading, which may be empty. A cell may have several lines.
#[derive(Serialize)]
struct TableGroup {
    heading: String,
    rows: Vec<Vec<String>>,
}

pub struct Writer<'a> {
    results: &'a Results,
    study: Study<'a>,
    unity: Option<&'a UnityResults>,
    has_notes: bool,
    names: &'a Names,
    words: Words<'a>,
    /// The files of the charts so far.
    charts: Contents,
    /// How many of each kind have a number so far.
    counts: BTreeMap<Numbered, usize>,
    /// The table of results and the chart of each section so far, such as "Table 2".
    evidence: BTreeMap<Section, Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Numbered {
    Table,
    Chart,
    Listing,
}

impl<'a> Writer<'a> {
    pub fn new(
        results: &'a Results,
        study: Study<'a>,
        choices: &'a Choices,
        names: &'a Names,
        words: Words<'a>,
    ) -> Self {
        Self {
            results,
            study,
            unity: choices.unity.as_ref(),
            has_notes: choices.notes.has_text(),
            names,
            words,
            charts: Contents::default(),
            counts: BTreeMap::new(),
            evidence: BTreeMap::new(),
        }
    }

    pub fn into_charts(self) -> Contents {
        self.charts
    }

    /// The sections that this paper has. They must be written in this order.
    pub fn sections(&self) -> Vec<Section> {
        let topics = self.study.topics();
        let mut sections = Section::all();
        sections.retain(|section| match section {
            Section::Topic(topic) => topics.contains(topic),
            Section::Pauses => self.study.scenes().is_some(),
            Section::Unity => self.unity.is_some(),
            _ => true,
        });
        sections
    }

    pub fn section(&mut self, section: Section) -> Result<Vec<Block>> {
        Ok(match section {
            Section::Question => self.question(),
            Section::Method => self.method(),
            Section::Results => self.how_to_read_the_results(),
            Section::Topic(topic) => self.topic(topic)?,
            Section::Pauses => self.pauses()?,
            Section::Unity => self.in_unity()?,
            Section::Limits => self.limits(),
            Section::Conclusion => self.conclusion(),
        })
    }

    /// "Table 3", where there have been two.
    fn next_number(&mut self, kind: Numbered) -> String {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        let id = match kind {
            Numbered::Table => "table",
            Numbered::Chart => "figure",
            Numbered::Listing => "listing",
        };
        format!("{} {count}", self.words.text(id))
    }

    /// The caption of something that the conclusion may cite for `section`.
    fn caption_of_evidence(&mut self, kind: Numbered, section: Section, text: &str) -> String {
        let number = self.next_number(kind);
        let caption = format!("{number}. {text}");
        self.evidence
            .entry(section)
            .or_default()
            .push(number.replace(' ', "\u{a0}"));
        caption
    }

    /// Draws the chart of `section`, and keeps its files.
    fn chart(&mut self, section: Section, chart: &Chart, caption: &str) -> Result<Block> {
        let drawing = chart.draw_svg_and_png()?;
        let name = format!("charts/paper-{}", section.id());
        let block = Block::Chart {
            caption: self.caption_of_evidence(Numbered::Chart, section, caption),
            name: name.clone(),
            svg: drawing.svg.clone(),
            has_png: drawing.png.is_ok(),
        };
        self.charts.add_chart(&name, drawing);
        Ok(block)
    }

    /// The message `id`, which names its topic.
    fn about(&self, topic: Topic, id: &str) -> String {
        self.words
            .fill(id, [("topic", &names::of_topics(&[topic], self.words))])
    }

    /// A paragraph of these messages.
    fn messages(&self, ids: &[&str]) -> Block {
        let sentences: Vec<String> = ids.iter().map(|id| self.words.text(id)).collect();
        Block::Text(sentences.join(" "))
    }
}
