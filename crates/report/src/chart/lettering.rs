//! The fonts, and how much room text takes in them.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};
use patternbench_text::plain;

use super::scene::Pen;
use super::system_font;
use super::system_font::Face;

/// What an SVG asks for. Verdana has nearly DejaVu's widths, and the usual fallbacks are narrower.
pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub struct Lettering {
    /// The user's font, which comes before the embedded one.
    own: Option<Face>,
    /// A PNG takes the letters that those lack from the machine's fonts.
    uses_system_fonts: bool,
}

impl Lettering {
    /// An SVG is the same on every machine, since its viewer has other fonts to fall back on.
    pub fn for_svg() -> Self {
        Self {
            own: None,
            uses_system_fonts: false,
        }
    }

    pub fn for_png() -> Self {
        Self {
            own: None,
            uses_system_fonts: true,
        }
    }

    pub fn add_font(&mut self, bytes: Vec<u8>) -> anyhow::Result<()> {
        self.own = system_font::register("own".into(), bytes);
        anyhow::ensure!(self.own.is_some(), "it is not a TrueType or OpenType font");
        Ok(())
    }

    /// The first font that has the letter.
    pub fn font(&self, letter: char, pen: Pen) -> Option<Face> {
        static EMBEDDED: LazyLock<[Face; 2]> = LazyLock::new(|| {
            [
                ("regular", dejavu::sans::regular()),
                ("bold", dejavu::sans::bold()),
            ]
            .map(|(name, bytes)| {
                system_font::register(name.into(), bytes.into())
                    .expect("the embedded font is valid")
            })
        });
        let mut fonts = self
            .own
            .into_iter()
            .chain([EMBEDDED[usize::from(pen.bold)]]);
        let found = fonts.find(|(_, font)| font.glyph_id(letter).0 != 0);
        found.or_else(|| {
            self.uses_system_fonts
                .then(|| system_font::with_letter(letter, pen.bold))?
        })
    }

    /// How far a letter moves the pen. One from a fallback font is taken to be a full square.
    pub fn advance(&self, letter: char, pen: Pen) -> f64 {
        self.font(letter, pen).map_or(pen.size, |(_, font)| {
            scaled(font, font.h_advance_unscaled(font.glyph_id(letter)), pen)
        })
    }

    pub fn width(&self, text: &str, pen: Pen) -> f64 {
        plain(text)
            .chars()
            .map(|letter| self.advance(letter, pen))
            .sum()
    }

    /// Breaks `text` into lines no wider than `room`: between words, or inside one that is too long.
    pub fn wrap(&self, text: &str, pen: Pen, room: f64) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for letter in plain(text).chars() {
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
