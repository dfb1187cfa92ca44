//! Reads the student's own text: Markdown, under the headings of the paper's sections.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail};
use clap::ValueEnum;
use patternbench_report::{Language, Words};
use patternbench_text::{line_at, markdown};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use super::contents::Section;

/// Markdown for each section, with no HTML in it and no link that runs code.
#[derive(Default)]
pub struct Notes(BTreeMap<Section, String>);

struct Heading {
    level: HeadingLevel,
    text: String,
    /// Its bytes in the file.
    range: Range<usize>,
}

/// A heading at which the file is cut.
struct Cut {
    /// The section that the text below it goes to. The title of the whole file has none.
    section: Option<Section>,
    range: Range<usize>,
}

impl Notes {
    /// Fails where some text would have no place in the paper.
    pub fn parse(text: &str, words: Words) -> Result<Self> {
        let cuts = find_cuts(text, words)?;
        let opening = &text[..cuts.first().map_or(text.len(), |cut| cut.range.start)];
        if !opening.trim().is_empty() {
            bail!(
                "line {}: this text is under no heading. Put one of these above it, after \"## \": {}",
                line_at(text, opening.len() - opening.trim_start().len()),
                known_headings(words)
            );
        }
        let definitions = link_definitions(text);
        let mut notes = Self::default();
        for (index, cut) in cuts.iter().enumerate() {
            let Some(section) = cut.section else { continue };
            let end = cuts
                .get(index + 1)
                .map_or(text.len(), |next| next.range.start);
            let body = escape_markup(&with_its_links(&text[cut.range.end..end], &definitions));
            *notes.0.entry(section).or_default() +=
                &format!("{}\n\n", body.trim_matches(['\r', '\n']));
        }
        Ok(notes)
    }

    /// A section's text as HTML, and as Markdown.
    pub(super) fn under<'a>(&'a self, section: Section) -> Option<[String; 2]> {
        let text = self
            .0
            .get(&section)
            .filter(|text| !text.trim().is_empty())?;
        // This keeps the page safe even if the escaping has missed something.
        let markup_as_text = |(event, range): (Event<'a>, Range<usize>)| {
            if is_markup(&event) {
                Event::Text(text[range].into())
            } else {
                event
            }
        };
        let mut as_html = String::new();
        html::push_html(
            &mut as_html,
            parser(text).into_offset_iter().map(markup_as_text),
        );
        Some([as_html, text.trim_end().into()])
    }
}

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

fn known_headings(words: Words) -> String {
    Section::ALL
        .map(|section| words.text(&format!("paper-{}", section.id())))
        .join(", ")
}

/// The headings that start a section, and any title above them. A deeper heading is the student's own.
fn find_cuts(text: &str, words: Words) -> Result<Vec<Cut>> {
    let headings = headings(text);
    let mut cuts: Vec<Cut> = Vec::new();
    let mut section_level = None;
    for (index, heading) in headings.iter().enumerate() {
        let is_deeper = section_level.is_some_and(|level| heading.level > level);
        // Only the results have sections inside them.
        let is_in_the_results = cuts
            .last()
            .is_some_and(|cut| cut.section == Some(Section::Results));
        if is_deeper && !is_in_the_results {
            continue;
        }
        let range = heading.range.clone();
        match section_named(&heading.text) {
            Some(section) => {
                cuts.push(Cut {
                    section: Some(section),
                    range,
                });
                section_level = Some(heading.level);
            }
            None if is_deeper => {}
            None if index == 0 && starts_with_a_title(text, &headings) => cuts.push(Cut {
                section: None,
                range,
            }),
            None => bail!(
                "line {}: the paper has no heading \"{}\"; it has {}",
                line_at(text, range.start),
                heading.text,
                known_headings(words)
            ),
        }
    }
    Ok(cuts)
}

/// Whether the first heading is followed at once by a deeper one.
fn starts_with_a_title(text: &str, headings: &[Heading]) -> bool {
    let [first, second, ..] = headings else {
        return false;
    };
    second.level > first.level && text[first.range.end..second.range.start].trim().is_empty()
}

/// The section that `heading` names in any language. Numbers, punctuation and letter case are ignored.
fn section_named(heading: &str) -> Option<Section> {
    let letters = |text: &str| -> String {
        text.chars()
            .filter(|letter| letter.is_alphabetic())
            .flat_map(char::to_lowercase)
            .collect()
    };
    for section in Section::ALL {
        for &language in Language::value_variants() {
            let words = crate::words(language);
            let usual = words.text(&format!("paper-{}", section.id()));
            let others = words.text(&format!("paper-{}-also", section.id()));
            if usual
                .split(',')
                .chain(others.split(','))
                .any(|name| letters(name) == letters(heading))
            {
                return Some(section);
            }
        }
    }
    None
}

fn headings(text: &str) -> Vec<Heading> {
    let mut headings = Vec::new();
    let mut open = None;
    for (event, range) in parser(text).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                open = Some(Heading {
                    level,
                    text: String::new(),
                    range,
                })
            }
            Event::End(TagEnd::Heading(_)) => headings.extend(open.take()),
            Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) => {
                if let Some(heading) = &mut open {
                    heading.text += &part;
                }
            }
            _ => {}
        }
    }
    headings
}

/// The lines such as `[name]: address`, in a fixed order.
fn link_definitions(text: &str) -> Vec<&str> {
    let parser = parser(text);
    let definitions = parser.reference_definitions().iter();
    let mut lines: Vec<&str> = definitions
        .map(|(_, link)| &text[link.span.clone()])
        .collect();
    lines.sort_unstable();
    lines
}

/// `body`, with the definitions of the links that it uses and that stand in other sections.
fn with_its_links(body: &str, definitions: &[&str]) -> String {
    let mut whole = body.to_owned();
    for definition in definitions {
        let Some((name, _)) = definition.split_once("]:") else {
            continue;
        };
        let is_used = body
            .to_lowercase()
            .contains(&format!("{name}]").to_lowercase());
        if is_used && !body.contains(definition) {
            whole += &format!("\n\n{definition}");
        }
    }
    whole
}

/// Whether this is HTML, or a link that could run code.
fn is_markup(event: &Event) -> bool {
    const SAFE_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];
    match event {
        Event::Html(_) | Event::InlineHtml(_) => true,
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            dest_url.contains(':')
                && !SAFE_SCHEMES
                    .iter()
                    .any(|scheme| dest_url.starts_with(scheme))
        }
        _ => false,
    }
}

/// `text` with its HTML and its unsafe links escaped, and its headings made into bold lines.
fn escape_markup(text: &str) -> String {
    let mut text = text.to_owned();
    for heading in headings(&text).into_iter().rev() {
        text.replace_range(
            heading.range,
            &format!("\n**{}**\n\n", markdown(&heading.text)),
        );
    }
    // Escaping the start of a block of HTML makes its other lines into Markdown, so look again.
    loop {
        let starts = unescaped_markup(&text);
        if starts.is_empty() {
            return text;
        }
        let mut escaped = String::new();
        let mut copied = 0;
        for start in starts {
            escaped += &text[copied..start];
            escaped.push('\\');
            copied = start;
        }
        text = escaped + &text[copied..];
    }
}

/// The places, in order, of each `<` or `[` that opens markup and has no backslash before it yet.
fn unescaped_markup(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    for (event, range) in parser(text).into_offset_iter() {
        if is_markup(&event)
            && let Some(offset) = text[range.clone()].find(['<', '['])
        {
            let before = &text[..range.start + offset];
            let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
            if !is_escaped {
                starts.push(before.len());
            }
        }
    }
    starts.sort_unstable();
    starts
}
