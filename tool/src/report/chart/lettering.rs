//! The embedded font, and how much room text takes in it.

use std::sync::Once;

use ab_glyph::{Font, FontRef};
use plotters::style::{FontStyle, register_font};

use super::scene::Pen;
use crate::text::plain;

/// What an SVG asks for. Verdana has nearly DejaVu's widths, and the usual fallbacks are narrower.
pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// What plotters knows the user's font by.
const OWN_FAMILY: &str = "own";

pub struct Lettering {
    /// The user's font, which comes before the embedded one.
    own: Option<FontRef<'static>>,
    regular: FontRef<'static>,
    bold: FontRef<'static>,
    /// In a PNG a letter that the font lacks would be an empty box, so its number is written.
    spells_out_missing: bool,
}

impl Lettering {
    /// An SVG keeps every letter, since its viewer has other fonts to fall back on.
    pub fn for_svg() -> Self {
        let (regular, bold) = (dejavu::sans::regular(), dejavu::sans::bold());
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            for (style, bytes) in [(FontStyle::Normal, regular), (FontStyle::Bold, bold)] {
                assert!(register_font(FAMILY, style, bytes).is_ok(), "the embedded font is valid");
            }
        });
        let parse = |bytes| FontRef::try_from_slice(bytes).expect("the embedded font is valid");
        Self { own: None, regular: parse(regular), bold: parse(bold), spells_out_missing: false }
    }

    pub fn for_png() -> Self {
        Self { spells_out_missing: true, ..Self::for_svg() }
    }

    pub fn add_font(&mut self, bytes: Vec<u8>) -> anyhow::Result<()> {
        // plotters keeps a font for the life of the process.
        let bytes = &*bytes.leak();
        anyhow::ensure!(
            register_font(OWN_FAMILY, FontStyle::Normal, bytes).is_ok(),
            "it is not a TrueType or OpenType font"
        );
        self.own = Some(FontRef::try_from_slice(bytes)?);
        Ok(())
    }

    /// The first font that has the letter, and the name that plotters knows it by.
    pub fn font(&self, letter: char, pen: Pen) -> Option<(&'static str, &FontRef<'static>)> {
        let embedded = (FAMILY, if pen.bold { &self.bold } else { &self.regular });
        let mut fonts = self.own.iter().map(|font| (OWN_FAMILY, font)).chain([embedded]);
        fonts.find(|(_, font)| font.glyph_id(letter).0 != 0)
    }

    /// The first letter of a title that no font has.
    pub fn first_missing(&self, title: &str) -> Option<char> {
        plain(title).chars().find(|&letter| self.font(letter, Pen::TITLE).is_none())
    }

    /// `text` as it will be drawn.
    pub fn spell(&self, text: &str, pen: Pen) -> String {
        let spell = |letter: char| match self.spells_out_missing && self.font(letter, pen).is_none()
        {
            true => format!("[U+{:04X}]", u32::from(letter)),
            false => letter.into(),
        };
        plain(text).chars().map(spell).collect()
    }

    /// How far a letter moves the pen. One from a fallback font is taken to be a full square.
    pub fn advance(&self, letter: char, pen: Pen) -> f64 {
        self.font(letter, pen).map_or(pen.size, |(_, font)| {
            scaled(font, font.h_advance_unscaled(font.glyph_id(letter)), pen)
        })
    }

    pub fn width(&self, text: &str, pen: Pen) -> f64 {
        self.spell(text, pen).chars().map(|letter| self.advance(letter, pen)).sum()
    }

    /// Breaks `text` into lines no wider than `room`: between words, or inside one that is too long.
    pub fn wrap(&self, text: &str, pen: Pen, room: f64) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for letter in self.spell(text, pen).chars() {
            if !line.is_empty() && self.width(&line, pen) + self.advance(letter, pen) > room + 0.01
            {
                let cut = if letter == ' ' { None } else { line.rfind(' ') };
                let rest = line.split_off(cut.map_or(line.len(), |space| space + 1));
                lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
            }
            if letter != ' ' || !line.is_empty() {
                line.push(letter);
            }
        }
        lines.push(line);
        lines
    }
}

/// A length in a font's own units, in those of the scene.
pub fn scaled(font: &FontRef, units: f32, pen: Pen) -> f64 {
    f64::from(units / font.units_per_em().unwrap_or(1000.0)) * pen.size
}
