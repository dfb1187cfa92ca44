//! The machine's own fonts, for the letters that the embedded one lacks.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, Stretch, Style};
use plotters::style::{FontStyle, register_font};

pub const REMEDY: &str = "Install a font that has it. For Korean, that is Nanum Gothic or Noto Sans KR; on Debian or Ubuntu: sudo apt-get install fonts-nanum";
/// Plain faces, before any other that happens to have the letter.
const PREFERRED: [&str; 6] = [
    "Noto Sans KR",
    "Noto Sans CJK",
    "NanumBarunGothic",
    "NanumGothic",
    "Malgun Gothic",
    "Apple SD Gothic",
];

/// A font, and the name that plotters knows it by.
pub type Face = (&'static str, &'static FontRef<'static>);

/// plotters keeps a font for the life of the process.
pub fn register(name: String, bytes: Vec<u8>) -> Option<Face> {
    let (name, bytes) = (&*name.leak(), &*bytes.leak());
    register_font(name, FontStyle::Normal, bytes).ok()?;
    Some((
        name,
        Box::leak(Box::new(FontRef::try_from_slice(bytes).ok()?)),
    ))
}

#[derive(Default)]
struct Found {
    letters: HashMap<(char, bool), Option<Face>>,
    faces: HashMap<fontdb::ID, Option<Face>>,
}

pub fn with_letter(letter: char, is_bold: bool) -> Option<Face> {
    static FOUND: LazyLock<Mutex<Found>> = LazyLock::new(Mutex::default);
    static FONTS: LazyLock<Database> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        fonts
    });
    let Found { letters, faces } = &mut *FOUND.lock().expect("no thread panics");
    *letters.entry((letter, is_bold)).or_insert_with(|| {
        // plotters reads only the first face of a collection.
        let mut all: Vec<&FaceInfo> = FONTS.faces().filter(|it| it.index == 0).collect();
        all.sort_by_key(|face| {
            let is_named = |name: &&str| {
                face.families
                    .iter()
                    .any(|(family, _)| family.starts_with(name))
            };
            let is_plain =
                face.style == Style::Normal && face.stretch == Stretch::Normal && !face.monospaced;
            let weight = face.weight.0.abs_diff(if is_bold { 700 } else { 400 });
            (
                !is_plain,
                PREFERRED.iter().position(is_named).unwrap_or(usize::MAX),
                weight,
                &face.post_script_name,
            )
        });
        // A colour emoji has no outline, and would be drawn as a gap.
        let draws = |bytes: &[u8], _| {
            FontRef::try_from_slice(bytes).is_ok_and(|font| {
                font.glyph_id(letter).0 != 0
                    && (letter.is_whitespace() || font.outline(font.glyph_id(letter)).is_some())
            })
        };
        let id = all
            .into_iter()
            .find(|face| FONTS.with_face_data(face.id, draws) == Some(true))?
            .id;
        *faces.entry(id).or_insert_with(|| {
            register(
                format!("system {id}"),
                FONTS.with_face_data(id, |bytes, _| bytes.to_vec())?,
            )
        })
    })
}
