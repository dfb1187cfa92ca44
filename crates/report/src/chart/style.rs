//! A variant's colour and marker.

use plotters::style::RGBColor;

/// The first seven are from Okabe and Ito's palette, and the rest from Paul Tol's. Both are made
/// for colour-blind readers.
const COLOURS: [u32; 15] = [
    0x333333, 0xe69f00, 0xcc79a7, 0x0072b2, 0x009e73, 0xd55e00, 0x56b4e9, // solid markers
    0x332288, 0x44aa99, 0x999933, 0x882255, 0x888888, 0xee6677, 0x117733, 0xaa4499,
];

#[derive(Clone, Copy)]
pub struct Style {
    pub colour: RGBColor,
    place: usize,
    /// Which of several runs or runtimes it is from.
    pub source: usize,
}

impl Style {
    /// For what is not a variant.
    pub const NEUTRAL: Self = Self {
        colour: RGBColor(0xb0, 0xb0, 0xb0),
        place: 0,
        source: 0,
    };

    /// The style of the variant at this place in its family.
    pub fn nth(place: usize) -> Self {
        let [_, red, green, blue] = COLOURS[place % COLOURS.len()].to_be_bytes();
        Self {
            colour: RGBColor(red, green, blue),
            place,
            source: 0,
        }
    }

    pub fn of_source(self, source: usize) -> Self {
        Self { source, ..self }
    }

    /// The second palette has hollow markers, since a chart may mix the two. A later source has the other kind.
    pub fn is_hollow(self) -> bool {
        (self.place >= 7) != (self.source > 0)
    }

    /// The length of its line's dashes.
    pub fn dash(self) -> Option<f64> {
        (self.source > 0).then(|| [7.0, 2.0, 14.0][(self.source - 1) % 3])
    }

    /// The marker's outline around its centre. Shapes tell variants apart in black and white.
    pub fn marker(self) -> Vec<(f64, f64)> {
        // Corners, radius, the radius of the notches between corners, and the turn in degrees.
        let (corners, outer, inner, turn): (u32, f64, Option<f64>, f64) = match self.place % 7 {
            0 => (12, 4.2, None, 0.0),
            1 => (4, 5.3, None, 45.0),
            2 => (3, 5.8, None, 0.0),
            3 => (4, 5.4, None, 0.0),
            4 => (3, 5.8, None, 180.0),
            5 => (4, 6.6, Some(2.4), 45.0),
            _ => (5, 6.3, Some(2.8), 0.0),
        };
        let radii = std::iter::once(outer).chain(inner).cycle();
        let count = if inner.is_some() {
            2 * corners
        } else {
            corners
        };
        let point = |(index, radius): (u32, f64)| {
            let angle = (turn + 360.0 * f64::from(index) / f64::from(count)).to_radians();
            (radius * angle.sin(), -radius * angle.cos())
        };
        (0..count).zip(radii).map(point).collect()
    }
}
