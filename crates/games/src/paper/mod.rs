//! A short lab report on the taught patterns, for a student to hand in.
//!
//! [`contents`] lists what it is about, `writer` writes each section, and [`Notes`] are the
//! student's own text.

pub mod contents;
mod measure;
mod notes;
#[cfg(test)]
mod tests;
mod writer;

use anyhow::{Result, ensure};
use contents::{Section, TaughtVariant, Topic};
pub use measure::{measure, selection};
pub use notes::Notes;
use patternbench_report::method::Head;
use patternbench_report::template::Templates;
use patternbench_report::{Contents, Language, Words};
use patternbench_results::analysis::sweeps;
use patternbench_results::{Results, Size};
use patternbench_text::UserError;
use serde::Serialize;
use writer::{Block, Writer};

use crate::findings::paper::Study;

const TEMPLATES: Templates = Templates(&[
    ("paper.html", include_str!("../templates/paper.html")),
    ("paper.css", include_str!("../templates/paper.css")),
    ("paper.md", include_str!("../templates/paper.md")),
]);

#[derive(Serialize)]
struct Page<'a> {
    head: Head<'a>,
    sections: Vec<WrittenSection>,
}

#[derive(Serialize)]
struct WrittenSection {
    heading: String,
    /// It is a subsection of the results.
    is_part: bool,
    blocks: Vec<Block>,
    /// The student's own text, as HTML and as Markdown.
    notes: Option<[String; 2]>,
}

/// Every file of a paper's folder. Its text is about the measured size that is nearest to `size`.
pub fn render(
    results: &Results,
    size: Size,
    notes: &Notes,
    language: Language,
) -> Result<Contents> {
    let study = Study::of(&sweeps(results), size);
    ensure!(
        Topic::ALL
            .into_iter()
            .any(|topic| !study.main_test(topic).is_empty()),
        UserError::new(
            "these results have no times of the taught pools, states or events",
            "run `paper` with no file to measure them",
        )
    );
    let names = names_in_csharp(language);
    let words = Words {
        names: &names,
        ..crate::words(language)
    };
    let mut writer = Writer::new(results, study, words);
    let mut sections = Vec::new();
    for (section, number) in Section::ALL.into_iter().zip(section_numbers()) {
        sections.push(WrittenSection {
            heading: format!(
                "{number} {}",
                words.text(&format!("paper-{}", section.id()))
            ),
            is_part: section.is_part_of_the_results(),
            blocks: writer.section(section)?,
            notes: notes.under(section),
        });
    }

    let page = Page {
        head: Head::new(results, words.text("paper-title"), words),
        sections,
    };
    let pages = TEMPLATES.pages("paper", &page, words)?;
    let mut contents = writer.into_charts();
    contents.add("paper.html", pages.html);
    contents.add("paper.md", pages.markdown);
    contents.add("results.json", results.to_json());
    Ok(contents)
}

/// Each variant's id, with the name that a Unity course gives it.
fn names_in_csharp(language: Language) -> Vec<(String, String)> {
    let words = crate::words(language);
    let ids = TaughtVariant::all().map(TaughtVariant::id);
    ids.map(|id| (id.to_owned(), words.text(&format!("name-{id}"))))
        .collect()
}

/// "1.", "2.", "3.", "3.1" and so on, for [`Section::ALL`].
fn section_numbers() -> Vec<String> {
    let mut numbers = Vec::new();
    let mut chapter = 0;
    let mut part = 0;
    for section in Section::ALL {
        if section.is_part_of_the_results() {
            part += 1;
            numbers.push(format!("{chapter}.{part}"));
        } else {
            chapter += 1;
            part = 0;
            numbers.push(format!("{chapter}."));
        }
    }
    numbers
}
