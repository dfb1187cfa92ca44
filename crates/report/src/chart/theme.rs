//! Light and dark. Charts are laid out in the light colours, and shaded as they are painted.

use plotters::style::RGBColor;

use super::scene::{GRID, INK, MUTED, PAPER};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

impl Theme {
    pub(super) fn shade(self, colour: RGBColor) -> RGBColor {
        let RGBColor(red, green, blue) = colour;
        match colour {
            _ if self == Self::Light => colour,
            PAPER => RGBColor(0x16, 0x18, 0x1d),
            INK => RGBColor(0xf2, 0xf2, 0xf2),
            MUTED => RGBColor(0xb8, 0xbc, 0xc4),
            GRID => RGBColor(0x38, 0x3c, 0x44),
            _ if red == green && green == blue => RGBColor(!red, !green, !blue),
            // A deep colour is mixed with white, and keeps its hue.
            _ => {
                let brightness =
                    0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
                let white = ((140.0 - brightness) / (255.0 - brightness)).max(0.0);
                let [red, green, blue] =
                    [red, green, blue].map(|it| it + (f64::from(!it) * white) as u8);
                RGBColor(red, green, blue)
            }
        }
    }
}
