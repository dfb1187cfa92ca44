//! The little English grammar that messages need: lists, capitals and regular plurals.

/// Joins items as `a`, `a and b`, or `a, b and c`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let Some(first) = letters.next() else {
        return String::new();
    };
    format!("{}{}", first.to_uppercase(), letters.as_str())
}

/// The plural of a regular noun: "shots", "deliveries", "keys".
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ => format!("{noun}s"),
    }
}

/// A unit as it follows the number 1: "enemies per wave" becomes "enemy per wave".
pub fn singular(unit: &str) -> String {
    let is_plural = |word: &&str| word.ends_with('s') && !word.ends_with("ss");
    let Some(plural_word) = unit.split(' ').find(is_plural) else {
        return unit.into();
    };
    let singular_word = match plural_word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => plural_word[..plural_word.len() - 1].to_owned(),
    };
    unit.replacen(plural_word, &singular_word, 1)
}
