//! The student's own text, as Markdown under the paper's headings.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail};
use clap::ValueEnum;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::report::{Language, Words};
use crate::text::{line_at, markdown};

/// Each has the messages `paper-ID`, its heading, and `paper-ID-also`, other ways to write that.
pub const SECTIONS: [&str; 9] =
    ["question", "method", "results", "pool", "pauses", "state", "event", "limits", "conclusion"];

/// Markdown by section, with no HTML in it and no link that runs code.
#[derive(Default)]
pub struct Notes(BTreeMap<&'static str, String>);

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

fn section_named(heading: &str) -> Option<&'static str> {
    let letters = |text: &str| {
        text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect::<String>()
    };
    let is_called = |id: &&str, language: &Language| {
        let names =
            ["", "-also"].map(|end| Words::from(*language).text(&format!("paper-{id}{end}")));
        names.iter().flat_map(|it| it.split(',')).any(|name| letters(name) == letters(heading))
    };
    SECTIONS
        .into_iter()
        .find(|id| Language::value_variants().iter().any(|language| is_called(id, language)))
}

fn headings(text: &str) -> Vec<(HeadingLevel, String, Range<usize>)> {
    let (mut found, mut is_inside) = (Vec::new(), false);
    for (event, range) in parser(text).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                found.push((level, String::new(), range));
                is_inside = true;
            }
            Event::End(TagEnd::Heading(_)) => is_inside = false,
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) if is_inside => {
                found.last_mut().into_iter().for_each(|it| it.1 += &words)
            }
            _ => {}
        }
    }
    found
}

fn is_markup(event: &Event) -> bool {
    match event {
        Event::Html(_) | Event::InlineHtml(_) => true,
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            dest_url.contains(':')
                && !["https://", "http://", "mailto:"].iter().any(|it| dest_url.starts_with(it))
        }
        _ => false,
    }
}

/// `text` with its HTML and its unsafe links escaped, and its headings made into bold lines.
fn harmless(text: &str) -> String {
    let mut text = text.to_owned();
    for (_, words, range) in headings(&text).into_iter().rev() {
        text.replace_range(range, &format!("\n**{}**\n\n", markdown(&words)));
    }
    // Escaping the start of a block of HTML makes its other lines into Markdown, so look again.
    loop {
        let mut starts: Vec<usize> = parser(&text)
            .into_offset_iter()
            .filter(|(event, _)| is_markup(event))
            .filter_map(|(_, range)| Some(range.start + text[range].find(['<', '['])?))
            .collect();
        starts.retain(|&at| !text[..at].ends_with('\\') || text[..at].ends_with("\\\\"));
        if starts.is_empty() {
            return text;
        }
        let mut pieces = Vec::new();
        starts.iter().rev().for_each(|&at| pieces.push(text.split_off(at)));
        text = [text].into_iter().chain(pieces.into_iter().rev()).collect::<Vec<_>>().join("\\");
    }
}

impl Notes {
    /// Fails where some text would have no place.
    pub fn parse(text: &str, words: Words) -> Result<Self> {
        let all = headings(text);
        let known = || SECTIONS.map(|id| words.text(&format!("paper-{id}"))).join(", ");
        let (mut starts, mut level_in_use) = (Vec::new(), None);
        for (index, (level, heading, range)) in all.iter().enumerate() {
            // Below a section, only the parts of the results are sections themselves.
            let is_a_students = level_in_use.is_some_and(|outer| *level > outer)
                && !matches!(starts.last(), Some((Some("results"), _)));
            match section_named(heading).filter(|_| !is_a_students) {
                Some(id) => {
                    starts.push((Some(id), range.clone()));
                    level_in_use = Some(*level);
                }
                None if level_in_use.is_some_and(|outer| *level > outer) => {}
                // A title for the whole file.
                None if index == 0
                    && all.get(1).is_some_and(|next| {
                        text[range.end..next.2.start].trim().is_empty() && next.0 > *level
                    }) =>
                {
                    starts.push((None, range.clone()))
                }
                None => bail!(
                    "line {}: the paper has no heading \"{heading}\"; it has {}",
                    line_at(text, range.start),
                    known()
                ),
            }
        }
        let lead = &text[..starts.first().map_or(text.len(), |(_, range)| range.start)];
        if !lead.trim().is_empty() {
            bail!(
                "line {}: this text is under no heading. Put one of these above it, after \"## \": {}",
                line_at(text, lead.len() - lead.trim_start().len()),
                known()
            );
        }
        // A link may be defined in another section than the one that uses it.
        let links = parser(text);
        let mut links: Vec<&str> = links
            .reference_definitions()
            .iter()
            .map(|(_, link)| &text[link.span.clone()])
            .collect();
        links.sort_unstable();
        let mut notes = Self::default();
        for (index, (id, range)) in starts.iter().enumerate() {
            let body =
                &text[range.end..starts.get(index + 1).map_or(text.len(), |next| next.1.start)];
            let used = links.iter().filter(|link| {
                !body.contains(**link)
                    && link.split_once("]:").is_some_and(|(name, _)| {
                        body.to_lowercase().contains(&format!("{name}]").to_lowercase())
                    })
            });
            let body = &used.fold(body.to_owned(), |body, link| format!("{body}\n\n{link}"));
            id.iter().for_each(|id| {
                *notes.0.entry(id).or_default() +=
                    &format!("{}\n\n", harmless(body).trim_matches(['\r', '\n']))
            });
        }
        Ok(notes)
    }

    /// A section's text as HTML, and as Markdown.
    pub(super) fn under<'a>(&'a self, section: &str) -> Option<[String; 2]> {
        let (text, mut page) =
            (self.0.get(section).filter(|it| !it.trim().is_empty())?, String::new());
        // A page is safe even if the escaping has missed something.
        let as_text = |(event, range): (Event<'a>, Range<usize>)| {
            if is_markup(&event) { Event::Text(text[range].into()) } else { event }
        };
        html::push_html(&mut page, parser(text).into_offset_iter().map(as_text));
        Some([page, text.trim_end().into()])
    }
}
