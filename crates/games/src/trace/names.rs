//! What the names in a header, and the words for events, are taken to mean.

/// A name without its case, spaces and punctuation: `Spawn (tick)` is `spawntick`.
pub fn bare(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The words of a name in any style: `born_ms`, `bornMs`, `Born (ms)`.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lowercase) = (String::new(), false);
    for c in name.chars() {
        if after_lowercase && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        after_lowercase = c.is_lowercase();
    }
    spaced.split_whitespace().map(bare).collect()
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// A name without the ending that only says that it is a label: `scene_id` is `scene`.
fn subject(name: &str) -> String {
    let name = bare(name);
    let endings = ["id", "name", "index", "number", "num", "no"];
    let stem = endings.iter().find_map(|ending| name.strip_suffix(ending));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(&name).into()
}

/// Whether a column may tell plays apart.
pub fn is_play(name: &str) -> bool {
    let plays = "scene level play playthrough run session match round game map stage episode \
                 attempt trial take replay recording file";
    is_among(&subject(name), plays)
}

/// Whether a column tells apart the objects of one play: by what they are, or whose.
pub fn is_kind(name: &str) -> bool {
    let kinds = "name prefab tag pool weapon gun owner parent player team shooter source target \
                 spawner emitter";
    let subject = subject(name);
    is_among(&subject, kinds)
        || ["kind", "type", "class", "category"]
            .iter()
            .any(|word| subject.ends_with(word))
}

/// How surely a column names one object, where 0 is the surest.
pub fn id_rank(name: &str) -> Option<u8> {
    let ids = "id uid uuid guid handle entity instance objectid instanceid entityid actorid";
    let is_other = is_play(name) || is_kind(name) || is_among(&subject(name), "event row thread");
    if is_among(&bare(name), ids) {
        Some(0)
    } else {
        (words(name).last().is_some_and(|word| word == "id") && !is_other).then_some(1)
    }
}

/// How surely a column says what happened, where 0 is the surest.
pub fn event_rank(name: &str) -> Option<u8> {
    let ranks = [
        "event eventtype eventname eventkind action op operation",
        "type state",
        "kind",
    ];
    (0..)
        .zip(ranks)
        .find(|(_, list)| is_among(&bare(name), list))
        .map(|(rank, _)| rank)
}

pub const SPAWN_WORDS: &str = "spawn spawned create created instantiate enable enabled onenable \
                               get acquire acquired rent born";
pub const DESPAWN_WORDS: &str = "despawn despawned destroy destroyed disable disabled ondisable \
                                 release released return returned die died";
