//! Sentences that mark names with backticks, as Markdown does.
//!
//! A sentence is written once, and each output shows the names in its own way. A name may itself
//! hold a backtick, so put users' text into a sentence only through [`code`] or [`literal`].

use crate::escape::{markdown, plain};

/// Stands for a backtick that is part of the text, and so is not a mark. Unicode reserves this
/// character for private use.
const LITERAL_BACKTICK: &str = "\u{e000}";

/// A name, marked for use in a sentence.
pub fn code(name: &str) -> String {
    format!("`{}`", literal(name))
}

/// Text for use in a sentence, with any backticks in it kept from being read as marks.
pub fn literal(text: &str) -> String {
    text.replace('`', LITERAL_BACKTICK)
}

/// The pieces between a sentence's marks, each as whether it is a name and its [`plain`] text.
pub fn spans(sentence: &str) -> impl Iterator<Item = (bool, String)> {
    sentence.split('`').enumerate().map(|(index, piece)| {
        let is_name = index % 2 == 1;
        let text = piece.replace(LITERAL_BACKTICK, "`");
        (is_name, plain(&text))
    })
}

/// A sentence with its marks removed.
pub fn unmarked(sentence: &str) -> String {
    spans(sentence).map(|(_, text)| text).collect()
}

/// A sentence in Markdown.
pub fn markdown_sentence(sentence: &str) -> String {
    let mut written = String::new();
    for (is_name, text) in spans(sentence) {
        // A backtick would end a code span, and a bar would end the table cell around it.
        let fits_a_code_span = !text.is_empty() && !text.contains(['`', '|']);
        if is_name && fits_a_code_span {
            written += &format!("`{text}`");
        } else {
            written += &markdown(&text);
        }
    }
    written
}
