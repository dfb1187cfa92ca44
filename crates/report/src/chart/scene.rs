//! A chart as plain shapes, in pixels from its top left corner.

use patternbench_text::plain;
use plotters::style::RGBColor;

use super::{Lettering, Style, Theme};
use crate::Words;

pub const MARGIN: f64 = 14.0;
pub const INK: RGBColor = RGBColor(0x1c, 0x1c, 0x1c);
pub const MUTED: RGBColor = RGBColor(0x5c, 0x5c, 0x5c);
pub const GRID: RGBColor = RGBColor(0xe0, 0xe0, 0xe0);
pub const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);

pub type Point = (f64, f64);

/// How text is written.
#[derive(Clone, Copy)]
pub struct Pen {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Pen {
    pub const TITLE: Self = Self {
        size: 16.0,
        bold: true,
        colour: INK,
    };
    pub const HEADING: Self = Self {
        size: 13.0,
        bold: true,
        colour: INK,
    };
    pub const BODY: Self = Self {
        size: 13.5,
        bold: false,
        colour: INK,
    };
    pub const AXIS: Self = Self {
        size: 13.0,
        bold: false,
        colour: MUTED,
    };
    pub const SMALL: Self = Self {
        size: 11.0,
        bold: false,
        colour: MUTED,
    };

    pub fn line_height(self) -> f64 {
        self.size * 1.3
    }
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub enum Shape {
    Line {
        points: Vec<Point>,
        colour: RGBColor,
        width: f64,
    },
    Area {
        points: Vec<Point>,
        colour: RGBColor,
        opacity: f64,
    },
    /// `at` is on the middle of the line.
    Text {
        at: Point,
        text: String,
        pen: Pen,
        align: Align,
    },
}

pub struct Scene<'a> {
    pub width: f64,
    /// The pixels of the file for each unit of the scene.
    pub scale: f64,
    /// How far down the parts so far reach, and in the end the height.
    pub bottom: f64,
    pub shapes: Vec<Shape>,
    pub lettering: &'a Lettering,
    pub words: Words<'static>,
    pub theme: Theme,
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

impl<'a> Scene<'a> {
    /// An empty scene of this width, which starts where this one has got to.
    pub fn panel(&self, width: f64) -> Self {
        Self {
            width,
            shapes: Vec::new(),
            ..*self
        }
    }

    /// Takes the shapes of a panel, moved to the right.
    pub fn paste(&mut self, mut panel: Self, by: f64) {
        for shape in &mut panel.shapes {
            match shape {
                Shape::Line { points, .. } | Shape::Area { points, .. } => {
                    points.iter_mut().for_each(|point| point.0 += by)
                }
                Shape::Text { at, .. } => at.0 += by,
            }
        }
        self.shapes.append(&mut panel.shapes);
        self.bottom = self.bottom.max(panel.bottom);
    }

    /// An axis's label, which says if the axis is logarithmic.
    pub fn axis_label(&self, label: &str, is_log: bool) -> String {
        if is_log {
            self.words.fill("log-scale", [("label", label)])
        } else {
            label.into()
        }
    }

    /// A line in a variant's style, which may be dashed.
    pub fn stroke(&mut self, points: &[Point], style: Style, width: f64) {
        let Some(dash) = style.dash() else {
            return self.line(points, style.colour, width);
        };
        for &[(x, y), (to_x, to_y)] in points.array_windows() {
            let steps = ((to_x - x).hypot(to_y - y) / (dash + 4.0)).ceil();
            let at = |step: f64| (x + (to_x - x) * step / steps, y + (to_y - y) * step / steps);
            for step in (0..steps as u32).map(f64::from) {
                self.line(
                    [at(step), at(step + dash / (dash + 4.0))],
                    style.colour,
                    width,
                );
            }
        }
    }

    /// The file's width and height in pixels.
    pub fn pixels(&self) -> (u32, u32) {
        (
            (self.width * self.scale).round() as u32,
            (self.bottom * self.scale).round() as u32,
        )
    }

    /// The width between the margins.
    pub fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.shapes.push(Shape::Line {
            points: points.into(),
            colour,
            width,
        });
    }

    /// An interval from `low` to `high`, with a cap at each end.
    pub fn whisker(&mut self, (low, high): (f64, f64), y: f64, colour: RGBColor, width: f64) {
        self.line([(low, y), (high, y)], colour, width);
        for end in [low, high] {
            self.line([(end, y - 4.0), (end, y + 4.0)], colour, width);
        }
    }

    pub fn area(&mut self, points: Vec<Point>, colour: RGBColor, opacity: f64) {
        self.shapes.push(Shape::Area {
            points,
            colour,
            opacity,
        });
    }

    pub fn rectangle(
        &mut self,
        (left, top): Point,
        (right, bottom): Point,
        colour: RGBColor,
        opacity: f64,
    ) {
        self.area(
            vec![(left, top), (right, top), (right, bottom), (left, bottom)],
            colour,
            opacity,
        );
    }

    pub fn marker(&mut self, (x, y): Point, style: Style) {
        let outline = |zoom: f64| {
            style
                .marker()
                .iter()
                .map(|(dx, dy)| (x + dx * zoom, y + dy * zoom))
                .collect()
        };
        if style.is_hollow() {
            self.area(outline(1.15), style.colour, 1.0);
            self.area(outline(0.55), PAPER, 1.0);
        } else {
            self.area(outline(1.0), style.colour, 1.0);
        }
    }

    pub fn text(&mut self, at: Point, text: &str, pen: Pen, align: Align) {
        self.shapes.push(Shape::Text {
            at,
            text: plain(text),
            pen,
            align,
        });
    }

    /// Adds wrapped text below everything so far.
    pub fn paragraph(&mut self, text: &str, pen: Pen) {
        self.paragraph_at(MARGIN, Align::Left, text, pen);
    }

    /// Adds an axis label below everything so far, centred on `x` as far as the margins allow.
    pub fn centred(&mut self, x: f64, text: &str, pen: Pen) {
        let half = self.lettering.width(text, pen).min(self.room()) / 2.0;
        self.paragraph_at(
            x.min(self.width - MARGIN - half).max(MARGIN + half),
            Align::Centre,
            text,
            pen,
        );
    }

    /// Labels ticks in a row below everything so far, leaving out any that would touch another.
    pub fn tick_labels(&mut self, ticks: impl IntoIterator<Item = (f64, String)>) {
        let mut free_from = f64::MIN;
        for (x, label) in ticks {
            let half = self.lettering.width(&label, Pen::AXIS) / 2.0;
            if x - half >= free_from {
                self.text((x, self.bottom + 12.0), &label, Pen::AXIS, Align::Centre);
                free_from = x + half + 6.0;
            }
        }
        self.bottom += 23.0;
    }

    fn paragraph_at(&mut self, x: f64, align: Align, text: &str, pen: Pen) {
        for line in self.lettering.wrap(text, pen, self.room()) {
            self.text(
                (x, self.bottom + pen.line_height() / 2.0),
                &line,
                pen,
                align,
            );
            self.bottom += pen.line_height();
        }
    }
}
