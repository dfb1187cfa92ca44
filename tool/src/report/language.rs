//! A file of messages for each language.

use std::sync::LazyLock;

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

type Bundle = FluentBundle<FluentResource>;

impl Language {
    pub fn tag(self) -> &'static str {
        ["en", "ko"][self as usize]
    }

    pub(super) fn file(self) -> &'static str {
        [include_str!("messages/en.ftl"), include_str!("messages/ko.ftl")][self as usize]
    }

    fn messages(self) -> &'static Bundle {
        static ALL: LazyLock<[Bundle; 2]> = LazyLock::new(|| {
            [Language::En, Language::Ko].map(|language| {
                let mut bundle =
                    Bundle::new_concurrent(vec![language.tag().parse().expect("the tag is valid")]);
                let messages = FluentResource::try_new(language.file().into())
                    .expect("the messages are valid");
                bundle.add_resource(messages).expect("no id is used twice");
                bundle.set_use_isolating(false);
                bundle
            })
        });
        &ALL[self as usize]
    }

    /// A message, or one of its attributes, if this language has that.
    pub(super) fn find(
        self,
        id: &str,
        attribute: Option<&str>,
        values: &FluentArgs,
    ) -> Option<String> {
        let message = self.messages().get_message(id)?;
        let pattern =
            attribute.map_or(message.value(), |name| Some(message.get_attribute(name)?.value()))?;
        let mut errors = Vec::new();
        let text = self.messages().format_pattern(pattern, Some(values), &mut errors);
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        Some(text.into_owned())
    }
}

/// The id of the translation of some English from the suite. Edited English has a new id, so it
/// never gets an outdated translation.
pub(super) fn id_of(english: &str) -> Option<String> {
    let words = english.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    english
        .is_ascii()
        .then(|| format!("text-{}", words.collect::<Vec<_>>().join("-").to_lowercase()))
}
