//! Text in and out: reading files, writing numbers, and keeping users' text as text.
//!
//! Sentences mark names with backticks, as Markdown does. Each output turns the marks into its
//! own form and escapes everything else.

pub mod file;
pub mod format;
pub mod private;
mod user_error;

pub use user_error::UserError;

/// Stands for a backtick that is part of a name, and so is no mark.
const LITERAL_BACKTICK: char = '\u{e000}';

/// `text` with the characters that are invisible, or that steer a terminal, spelled out.
pub fn plain(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|c| {
            if steers(c) {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect()
}

/// A message of several lines, such as a compiler's, as one.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A name, marked for use in a sentence.
pub fn code(name: &str) -> String {
    format!("`{}`", literal(name))
}

/// Text for use in a sentence, in which a backtick is no mark.
pub fn literal(text: &str) -> String {
    text.replace('`', LITERAL_BACKTICK.encode_utf8(&mut [0; 4]))
}

/// A sentence's pieces, each with whether it is a name.
pub fn spans(sentence: &str) -> impl Iterator<Item = (bool, String)> {
    let piece = |text: &str| plain(&text.replace(LITERAL_BACKTICK, "`"));
    sentence
        .split('`')
        .enumerate()
        .map(move |(index, text)| (index % 2 == 1, piece(text)))
}

/// A sentence with its marks removed.
pub fn unmarked(sentence: &str) -> String {
    spans(sentence).map(|(_, text)| text).collect()
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

/// `text` as it must be written to read the same in Markdown, in a table cell too.
pub fn markdown(text: &str) -> String {
    let text = plain(text);
    let escape = |(at, c): (usize, char)| match c {
        // A zero-width space keeps a code host from reading a mention or an issue link.
        '@' | '#' if text[at + 1..].starts_with(|c: char| c.is_ascii_alphanumeric()) => {
            format!("\\{c}&#8203;")
        }
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '!' | '~' | '$' | '#' => {
            format!("\\{c}")
        }
        _ => c.into(),
    };
    text.char_indices().map(escape).collect()
}

/// A sentence in Markdown.
pub fn markdown_sentence(sentence: &str) -> String {
    let span = |(is_name, text): (bool, String)| {
        let fits_a_code_span = !text.is_empty() && !text.contains(['`', '|']);
        if is_name && fits_a_code_span {
            format!("`{text}`")
        } else {
            markdown(&text)
        }
    };
    spans(sentence).map(span).collect()
}

/// A command line that a shell splits back into these words.
pub fn command(words: impl IntoIterator<Item = String>) -> String {
    let quote = |word: String| {
        let is_bare = word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_/.,".contains(c));
        if is_bare && !word.is_empty() {
            word
        } else {
            shlex::try_quote(&plain(&word))
                .expect("`plain` leaves no NUL")
                .into_owned()
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// A name reduced to what is safe in a file name or an anchor on any system.
pub fn slug(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    format!("{:.80}", words.collect::<Vec<_>>().join("-").to_lowercase())
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// "shots", "deliveries".
pub fn plural(noun: &str) -> String {
    let stem = noun
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    stem.map_or(format!("{noun}s"), |stem| format!("{stem}ies"))
}

/// A unit as it follows the number 1: "enemy per wave".
pub fn singular(unit: &str) -> String {
    let is_plural = |word: &&str| word.ends_with('s') && !word.ends_with("ss");
    let Some(word) = unit.split(' ').find(is_plural) else {
        return unit.into();
    };
    let one = word
        .strip_suffix("ies")
        .map_or(word[..word.len() - 1].into(), |stem| format!("{stem}y"));
    unit.replacen(word, &one, 1)
}

/// The number of the line that a byte of `text` is on.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}
