//! A short lab report on the taught patterns, for a student to hand in.

mod notes;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use serde::Serialize;

pub use notes::Notes;

use super::chart::{Chart, Rows, source};
use super::method::{self, Head};
use super::{Contents, Language, Words, frames, plots, template};
use crate::analysis::findings::paper::{Study, TOPICS, Topic, pairs, weight};
use crate::analysis::findings::{Finding, Value};
use crate::analysis::{ALLOCATIONS, Metric, Sweep, TIME, sweeps};
use crate::results::{Results, Size};
use crate::text::{capitalised, code};

/// Each has the messages `name-ID` and `about-ID`.
const VARIANTS: [&str; 13] = [
    "allocate",
    "array",
    "list",
    "queue",
    "generic",
    "growing-queue",
    "boxed",
    "reused",
    "enum",
    "delegate",
    "closure",
    "trait",
    "multicast",
];

#[derive(Serialize)]
struct Page<'a> {
    head: Head<'a>,
    sections: Vec<Section>,
}

#[derive(Default, Serialize)]
struct Section {
    heading: String,
    is_part: bool,
    blocks: Vec<Block>,
    notes: Option<[String; 2]>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "holds")]
enum Block {
    Text(String),
    List(Vec<String>),
    Table { caption: String, headings: Vec<String>, rows: Vec<Vec<String>> },
    Figure { caption: String, name: String, svg: String, has_png: bool },
}

struct Writer<'a> {
    results: &'a Results,
    study: Study<'a>,
    words: Words<'a>,
    contents: Contents,
    figures: usize,
}

/// Every file of a paper's folder.
pub fn render(
    results: &Results,
    size: Size,
    notes: &Notes,
    language: Language,
) -> Result<Contents> {
    let names =
        VARIANTS.map(|id| (id.to_owned(), Words::from(language).text(&format!("name-{id}"))));
    let (words, study) = (Words { language, names: &names }, Study::of(&sweeps(results), size));
    ensure!(
        TOPICS.iter().any(|topic| !study.main(topic).is_empty()),
        "these results have no times of the taught pools, states or events; run `paper` with no file to measure them"
    );
    let mut writer = Writer { results, study, words, contents: Contents::default(), figures: 0 };
    let (mut sections, mut number) = (Vec::new(), (0, 0));
    for id in notes::SECTIONS {
        let is_part = ["pool", "pauses", "state", "event"].contains(&id);
        number = if is_part { (number.0, number.1 + 1) } else { (number.0 + 1, 0) };
        let place =
            if is_part { format!("{}.{}", number.0, number.1) } else { format!("{}.", number.0) };
        let heading = format!("{place} {}", words.text(&format!("paper-{id}")));
        sections.push(Section {
            heading,
            is_part,
            blocks: writer.section(id)?,
            notes: notes.under(id),
        });
    }
    let page = Page { head: Head::new(results, words.text("paper-title"), words), sections };
    let ([html, markdown], mut contents) =
        (template::pages("paper", &page, language)?, writer.contents);
    contents.add("paper.html", html);
    contents.add("paper.md", markdown);
    contents.add("results.json", results.to_json());
    Ok(contents)
}

impl Writer<'_> {
    fn text(&self, id: &str) -> Block {
        Block::Text(self.words.text(id))
    }

    fn told(&self, all: &[Vec<Finding>]) -> Vec<String> {
        all.iter().filter_map(|it| self.words.tell(it)).collect()
    }

    fn section(&mut self, id: &str) -> Result<Vec<Block>> {
        let has_csharp = self.study.csharp.is_some();
        let either = |id: &str| format!("{id}-{}", if has_csharp { "csharp" } else { "rust" });
        Ok(match id {
            "question" => vec![self.text("question-intro"), self.text(&either("question"))],
            "method" => self.method(),
            "results" => vec![self.text("results-intro")],
            "pauses" => self.pauses()?,
            "limits" => {
                let ids = [
                    either("limits"),
                    "limits-instantiate".into(),
                    "limits-machine".into(),
                    "limits-design".into(),
                ];
                let collector = self.study.csharp.map(|it| {
                    if it.has_unitys_collector() {
                        "limits-incremental"
                    } else {
                        "limits-other-collector"
                    }
                });
                let ids = ids[..2]
                    .iter()
                    .map(String::as_str)
                    .chain(collector)
                    .chain(ids[2..].iter().map(String::as_str));
                vec![Block::List(
                    ids.map(|id| self.words.text(id))
                        .chain(self.study.capacity().map(|it| self.words.say(&it)))
                        .collect(),
                )]
            }
            "conclusion" => {
                self.told(&self.study.conclusion()).into_iter().map(Block::Text).collect()
            }
            family => self.topic(
                TOPICS
                    .iter()
                    .find(|it| it.family == family)
                    .expect("the other sections are topics"),
            )?,
        })
    }

    fn method(&self) -> Vec<Block> {
        let (words, results) = (self.words, self.results);
        let mut played: Vec<Sweep> = Vec::new();
        for sweep in TOPICS
            .iter()
            .flat_map(|it| [self.study.main(it).pop(), self.study.stressed(it).pop()])
            .flatten()
        {
            match played.last_mut().filter(|last| last.name() == sweep.name()) {
                Some(last) => last.comparisons.extend(sweep.comparisons),
                None => played.push(sweep),
            }
        }
        let scenes = self.study.scenes().filter(|it| it.workload.name != played[0].workload.name);
        played.splice(1..1, scenes.cloned());
        let is_run = |id: &&&str| played.iter().any(|it| it.variants().contains(id));
        let variants = VARIANTS.iter().filter(is_run).map(|id| {
            vec![
                capitalised(&words.text(&format!("name-{id}"))),
                words.text(&format!("about-{id}")),
                code(id),
            ]
        });
        let workload = |sweep: &Sweep| {
            let sizes = Value::Sizes(
                sweep.comparisons.iter().map(|it| it.size.clone()).collect(),
                sweep.workload.size_unit.clone(),
            );
            let name = code(&format!("{}/{}", sweep.family.name, sweep.workload.name));
            vec![name, words.write(&sizes), method::parameters(sweep, words).unwrap_or_default()]
        };
        let table = |id: &str, rows| Block::Table {
            caption: words.text(&format!("table-{id}")),
            headings: words
                .text(&format!("table-{id}-headings"))
                .split('|')
                .map(|it| it.trim().into())
                .collect(),
            rows,
        };
        let runtime = self.study.csharp.map(|it| {
            words.fill("method-paper-csharp", [("runtime", &words.runtime(&results.catalog, it))])
        });
        let has_rust = played.iter().any(|it| it.runtime.is_rust());
        let runtime = runtime.map(|it| {
            if has_rust { format!("{it} {}", words.text("method-paper-both")) } else { it }
        });
        let machine = [
            ("cpu", results.machine.cpu.as_str()),
            ("system", &results.machine.os),
            ("compiler", results.build.compiler.split(" (").next().unwrap_or_default()),
        ];
        vec![
            Block::Text(format!(
                "{} {}",
                runtime.unwrap_or(words.text("method-paper-rust")),
                words.text("method-paper-answers")
            )),
            table("variants", variants.collect()),
            Block::Text(format!(
                "{} {}",
                words.text("method-paper-timing"),
                words.fill("method-paper-machine", machine)
            )),
            table("workloads", played.iter().map(workload).collect()),
        ]
    }

    fn topic(&mut self, topic: &Topic) -> Result<Vec<Block>> {
        let (words, main) = (self.words, self.study.main(topic));
        let Some(first) = main.first() else { return Ok(vec![self.text("not-measured")]) };
        let panel = |sweep: &Sweep, metric: &Metric| {
            let heading = format!(
                "{}: {}",
                words.write(&Value::Runtime(sweep.runtime.clone())),
                words.phrase(metric.label)
            );
            Rows::bars(vec![plots::bars(sweep.family, sweep.largest(), metric, heading, words)])
        };
        let second =
            main.get(1).map_or_else(|| panel(first, ALLOCATIONS), |rust| panel(rust, TIME));
        let size = words.size(first.largest().size, first);
        let title = words.fill("title-paper", [("size", &size)]);
        let chart = Chart::of(
            title,
            panel(first, TIME).into_iter().chain(second).collect(),
            source(self.results, main.iter().map(|it| it.runtime), words),
            words,
        );
        let figure = self.figure(
            topic.family,
            &chart,
            words.text(&format!("caption-paper-{}", topic.family)),
        )?;
        let prefab = (first.workload.name == "steady-prefab").then(|| words.text("intro-prefab"));
        let lead = [
            Some(words.text(&format!("intro-{}", topic.family))),
            prefab,
            words.tell(&weight(&main)),
        ]
        .into_iter()
        .flatten();
        let mut blocks = vec![
            Block::Text(lead.collect::<Vec<_>>().join(" ")),
            figure,
            Block::List(self.told(&pairs(&main))),
        ];
        let stressed = self.study.stressed(topic);
        if let Some(costs) = words.tell(&weight(&stressed)) {
            blocks.push(Block::Text(costs));
            blocks.push(Block::List(self.told(&pairs(&stressed))));
        }
        Ok(blocks)
    }

    fn pauses(&mut self) -> Result<Vec<Block>> {
        let words = self.words;
        let Some(scene) = self.study.shown_scene() else {
            return Ok(vec![self.text(if self.study.csharp.is_some() {
                "pauses-not-run"
            } else {
                "pauses-need-csharp"
            })]);
        };
        let title = capitalised(
            &words.fill("title-pauses", [("size", &words.size(scene.largest().size, &scene))]),
        );
        let plot = frames::pauses(scene.family, scene.largest(), words);
        let mut chart = Chart::of(
            title,
            plot.into_iter().collect(),
            source(self.results, [scene.runtime], words),
            words,
        );
        chart.is_wide = true;
        let figure = self.figure("pauses", &chart, words.text("caption-pauses"))?;
        Ok(vec![
            Block::Text(words.tell(&self.study.about_scenes()).unwrap_or_default()),
            Block::List(self.told(&self.study.pauses())),
            figure,
        ])
    }

    fn figure(&mut self, name: &str, chart: &Chart, caption: String) -> Result<Block> {
        let (drawing, name) = (chart.drawing()?, format!("charts/paper-{name}"));
        self.figures += 1;
        let caption = format!("{} {}. {caption}", self.words.text("figure"), self.figures);
        let block = Block::Figure {
            caption,
            name: name.clone(),
            svg: drawing.svg.clone(),
            has_png: drawing.png.is_ok(),
        };
        self.contents.add_chart(&name, drawing);
        Ok(block)
    }
}
