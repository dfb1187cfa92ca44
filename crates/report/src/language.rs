//! The languages that reports are written in, and the Fluent file of messages for each.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Language {
    /// English
    #[default]
    En,
    /// Korean
    Ko,
}

impl Language {
    /// Its code, as HTML's `lang` attribute takes it.
    pub fn tag(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Ko => "ko",
        }
    }
}

/// The messages that any report needs.
pub static MESSAGES: Messages = Messages::new(
    include_str!("messages/en.ftl"),
    include_str!("messages/ko.ftl"),
);

/// A Fluent file for each language.
pub struct Messages {
    english: MessageFile,
    korean: MessageFile,
}

/// A Fluent file, which is parsed when it is first needed.
struct MessageFile {
    text: &'static str,
    parsed: OnceLock<FluentBundle<FluentResource>>,
}

impl Messages {
    pub const fn new(english: &'static str, korean: &'static str) -> Self {
        Self {
            english: MessageFile {
                text: english,
                parsed: OnceLock::new(),
            },
            korean: MessageFile {
                text: korean,
                parsed: OnceLock::new(),
            },
        }
    }

    fn file(&self, language: Language) -> &MessageFile {
        match language {
            Language::En => &self.english,
            Language::Ko => &self.korean,
        }
    }

    /// The whole text of one language's file.
    pub fn source(&self, language: Language) -> &'static str {
        self.file(language).text
    }

    /// A message or one of its attributes, filled with `values`. `None` if the language lacks it.
    pub(crate) fn find(
        &self,
        language: Language,
        id: &str,
        attribute: Option<&str>,
        values: &FluentArgs,
    ) -> Option<String> {
        let file = self.file(language);
        let bundle = file.parsed.get_or_init(|| parse(file.text, language));
        let message = bundle.get_message(id)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, Some(values), &mut errors);
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        Some(text.into_owned())
    }
}

fn parse(text: &str, language: Language) -> FluentBundle<FluentResource> {
    let locale = language.tag().parse().expect("the tag is valid");
    let mut bundle = FluentBundle::new_concurrent(vec![locale]);
    let messages = FluentResource::try_new(text.into()).expect("the messages are valid");
    bundle.add_resource(messages).expect("no id is used twice");
    // Otherwise Fluent puts invisible marks of text direction around each value.
    bundle.set_use_isolating(false);
    bundle
}

/// The id of the message that translates some English from a catalog: `text-live-objects` for
/// "Live objects". `None` if the text is not ASCII.
///
/// Edited English has a new id, so it never gets an outdated translation.
pub fn id_of(english: &str) -> Option<String> {
    if !english.is_ascii() {
        return None;
    }
    let pieces = english.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<&str> = pieces.filter(|word| !word.is_empty()).collect();
    Some(format!("text-{}", words.join("-").to_lowercase()))
}
