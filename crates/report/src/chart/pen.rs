//! The size, weight, colour and alignment of a chart's text.

use plotters::style::RGBColor;

use super::theme::{INK, MUTED};

/// How text is written.
#[derive(Clone, Copy)]
pub struct Pen {
    pub size: f64,
    pub is_bold: bool,
    pub colour: RGBColor,
}

impl Pen {
    pub const TITLE: Self = Self {
        size: 16.0,
        is_bold: true,
        colour: INK,
    };
    pub const HEADING: Self = Self {
        size: 13.0,
        is_bold: true,
        colour: INK,
    };
    pub const BODY: Self = Self {
        size: 13.5,
        is_bold: false,
        colour: INK,
    };
    pub const AXIS: Self = Self {
        size: 13.0,
        is_bold: false,
        colour: MUTED,
    };
    pub const SMALL: Self = Self {
        size: 11.0,
        is_bold: false,
        colour: MUTED,
    };

    pub fn line_height(self) -> f64 {
        self.size * 1.3
    }
}

/// Which part of a line of text lies at its anchor.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Align {
    /// Where text of this width starts, if it is anchored at `x`.
    pub fn start(self, x: f64, width: f64) -> f64 {
        match self {
            Self::Left => x,
            Self::Centre => x - width / 2.0,
            Self::Right => x - width,
        }
    }
}
