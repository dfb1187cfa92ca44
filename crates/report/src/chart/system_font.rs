//! Searches the machine's own fonts for the letters that the embedded font lacks.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, ID, Stretch, Style, Weight};

use super::lettering::{Face, has_glyph};

/// Plain typefaces, to try before any other that happens to have the letter.
const PREFERRED_FAMILIES: [&str; 6] = [
    "Noto Sans KR",
    "Noto Sans CJK",
    "NanumBarunGothic",
    "NanumGothic",
    "Malgun Gothic",
    "Apple SD Gothic",
];

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// A search reads many files, and a loaded font is never freed, so each is done only once.
#[derive(Default)]
struct Cache {
    searches: HashMap<Query, Option<Face>>,
    loaded: HashMap<ID, Option<Face>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Query {
    letter: char,
    is_bold: bool,
}

/// The best installed font that has `letter`.
pub fn with_letter(letter: char, is_bold: bool) -> Option<Face> {
    let query = Query { letter, is_bold };
    let mut cache = CACHE.lock().expect("no thread panics");
    let Cache { searches, loaded } = &mut *cache;
    *searches.entry(query).or_insert_with(|| {
        let id = search(query)?;
        *loaded.entry(id).or_insert_with(|| load(id))
    })
}

fn search(query: Query) -> Option<ID> {
    // plotters reads only the first face of a collection.
    let mut faces: Vec<&FaceInfo> = INSTALLED.faces().filter(|face| face.index == 0).collect();
    faces.sort_by_key(|face| Rank::of(face, query.is_bold));
    let best = faces
        .into_iter()
        .find(|face| can_draw(face.id, query.letter))?;
    Some(best.id)
}

/// How well a font suits a chart. The lowest is the best, and earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    /// It is slanted, condensed, expanded or monospaced.
    is_unusual: bool,
    place_among_preferred: usize,
    distance_from_weight: u16,
    /// This settles ties, whatever order the fonts were found in.
    name: &'a str,
}

impl<'a> Rank<'a> {
    fn of(face: &'a FaceInfo, is_bold: bool) -> Self {
        let is_in_family = |preferred: &&str| {
            face.families
                .iter()
                .any(|(name, _)| name.starts_with(preferred))
        };
        let is_plain =
            face.style == Style::Normal && face.stretch == Stretch::Normal && !face.monospaced;
        let wanted_weight = if is_bold {
            Weight::BOLD
        } else {
            Weight::NORMAL
        };
        let preferred_place = PREFERRED_FAMILIES.iter().position(is_in_family);
        Self {
            is_unusual: !is_plain,
            place_among_preferred: preferred_place.unwrap_or(usize::MAX),
            distance_from_weight: face.weight.0.abs_diff(wanted_weight.0),
            name: &face.post_script_name,
        }
    }
}

fn can_draw(id: ID, letter: char) -> bool {
    let answer = INSTALLED.with_face_data(id, |bytes, _| {
        let Ok(font) = FontRef::try_from_slice(bytes) else {
            return false;
        };
        if !has_glyph(&font, letter) {
            return false;
        }
        // A colour emoji has no outline, and would be drawn as a gap.
        letter.is_whitespace() || font.outline(font.glyph_id(letter)).is_some()
    });
    answer == Some(true)
}

fn load(id: ID) -> Option<Face> {
    let bytes = INSTALLED.with_face_data(id, |bytes, _| bytes.to_vec())?;
    Face::register(format!("system {id}"), bytes)
}
