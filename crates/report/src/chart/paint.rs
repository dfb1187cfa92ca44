//! Turns a canvas into an SVG or a PNG file, with the plotters library.
//!
//! plotters places everything on whole pixels and does not smooth wide lines, so the SVG and the
//! PNG are both drawn oversize on purpose. An SVG is scaled back by its viewer. A PNG is drawn at
//! twice its file's width and height, and averaged down. That comes on top of `PNG_SCALE`.

use anyhow::{Context, Result, anyhow};
use minijinja::HtmlEscape;
use patternbench_text::plain;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, Shape, Text};
use super::geometry::{Point, point};
use super::pen::Align;
use super::theme::PAPER;
use super::{Lettering, NoFont};

const SVG_ZOOM: f64 = 4.0;
/// What an SVG asks for. Verdana has nearly DejaVu's widths, and the usual fallbacks are narrower.
const SVG_FONT_FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
const BYTES_PER_PIXEL: usize = 3;

/// `title` describes the picture to a screen reader.
pub fn svg(canvas: &Canvas, title: &str) -> Result<String> {
    let zoomed_width = (canvas.width * SVG_ZOOM) as u32;
    let zoomed_height = (canvas.bottom * SVG_ZOOM) as u32;
    let mut document = String::new();
    let backend = SVGBackend::with_string(&mut document, (zoomed_width, zoomed_height));
    let painter = Painter {
        area: backend.into_drawing_area(),
        zoom: SVG_ZOOM,
        most_points_in_a_path: usize::MAX,
    };
    painter.paint(canvas, write_svg_text)?;

    // plotters' outer tags are replaced by ones that give the true size.
    let (_, body) = document.split_once('>').context("plotters wrote no SVG")?;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" \
         viewBox=\"0 0 {zoomed_width} {zoomed_height}\" font-family=\"{SVG_FONT_FAMILY}\" \
         role=\"img\" aria-label=\"{}\">",
        canvas.width_in_pixels(),
        canvas.height_in_pixels(),
        HtmlEscape(&plain(title)),
    );
    // A page may hold thousands of shapes, so attributes that change nothing are left out.
    svg += &body
        .trim_end()
        .trim_end_matches("</svg>")
        .replace(" opacity=\"1\"", "")
        .replace(" font-family=\"sans-serif\"", "");
    for shape in &canvas.shapes {
        if let Shape::Tooltip(area, tooltip) = shape {
            svg += &tooltip.to_svg(*area, SVG_ZOOM);
        }
    }
    Ok(svg + "</svg>\n")
}

fn write_svg_text(painter: &Painter<SVGBackend>, text: &Text, colour: RGBColor) -> Result<()> {
    let pen = text.pen;
    let weight = if pen.is_bold {
        FontStyle::Bold
    } else {
        FontStyle::Normal
    };
    let alignment = match text.align {
        Align::Left => HPos::Left,
        Align::Centre => HPos::Center,
        Align::Right => HPos::Right,
    };
    // This backend divides the size by 1.24, and centres the text on its small letters.
    let size = pen.size * 1.24 * painter.zoom;
    let anchor = point(text.anchor.x, text.anchor.y + pen.size * 0.07);
    let font = FontDesc::new(FontFamily::SansSerif, size, weight);
    let style = font.color(&colour).pos(Pos::new(alignment, VPos::Center));
    painter
        .area
        .draw_text(&text.content, &style, painter.pixel(anchor))?;
    Ok(())
}

pub fn png(canvas: &Canvas) -> Result<Vec<u8>> {
    let width = canvas.width_in_pixels();
    let height = canvas.height_in_pixels();
    let large_row_bytes = 2 * width as usize * BYTES_PER_PIXEL;
    let mut large_image = vec![0; large_row_bytes * 2 * height as usize];
    let backend = BitMapBackend::with_buffer(&mut large_image, (2 * width, 2 * height));
    let painter = Painter {
        area: backend.into_drawing_area(),
        zoom: 2.0 * canvas.scale,
        // Each segment is drawn alone, because this backend grows spikes at sharp corners.
        most_points_in_a_path: 2,
    };
    painter.paint(canvas, |painter, text, colour| {
        write_png_text(painter, text, colour, canvas.lettering)
    })?;
    encode_png(&halve(&large_image, large_row_bytes), width, height)
}

/// Places each letter itself, because this backend drops the gap to the left of each one.
fn write_png_text(
    painter: &Painter<BitMapBackend>,
    text: &Text,
    colour: RGBColor,
    lettering: &Lettering,
) -> Result<()> {
    let pen = text.pen;
    let mut x = text
        .align
        .start(text.anchor.x, lettering.width(&text.content, pen));
    for letter in text.content.chars() {
        let face = lettering.face(letter, pen).ok_or(NoFont { letter })?;
        let line_height = face.line_height(pen);
        let left = x + face.left_bearing(letter, pen);
        let top = text.anchor.y + pen.size * 0.34 - line_height / 2.0;
        // A bold face is registered under a name of its own, so the style is always normal.
        let size = line_height * painter.zoom;
        let font = FontDesc::new(FontFamily::Name(face.name), size, FontStyle::Normal);
        let corner = painter.pixel(point(left, top));
        painter
            .area
            .draw_text(&letter.to_string(), &font.color(&colour), corner)?;
        x += lettering.advance(letter, pen);
    }
    Ok(())
}

/// Averages each square of four RGB pixels into one.
fn halve(image: &[u8], row_bytes: usize) -> Vec<u8> {
    let mut halved = Vec::with_capacity(image.len() / 4);
    for two_rows in image.chunks_exact(2 * row_bytes) {
        let (upper_row, lower_row) = two_rows.split_at(row_bytes);
        let (upper_pairs, _) = upper_row.as_chunks::<{ 2 * BYTES_PER_PIXEL }>();
        let (lower_pairs, _) = lower_row.as_chunks::<{ 2 * BYTES_PER_PIXEL }>();
        for (upper, lower) in upper_pairs.iter().zip(lower_pairs) {
            let mean = |channel: usize| {
                let next = channel + BYTES_PER_PIXEL;
                let upper_sum = upper[channel] as u16 + upper[next] as u16;
                let lower_sum = lower[channel] as u16 + lower[next] as u16;
                ((upper_sum + lower_sum) / 4) as u8
            };
            halved.extend_from_slice(&[mean(0), mean(1), mean(2)]);
        }
    }
    halved
}

fn encode_png(image: &[u8], width: u32, height: u32) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // The usual level takes half of a PNG's time. In a chart, most rows repeat the one above.
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::Up);
    encoder.write_header()?.write_image_data(image)?;
    Ok(file)
}

/// Draws shapes on either of plotters' backends.
struct Painter<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    /// The backend's pixels for each unit of the canvas.
    zoom: f64,
    /// A line with more points is drawn in pieces.
    most_points_in_a_path: usize,
}

impl<B: DrawingBackend> Painter<B> {
    /// Draws the whole canvas. Text differs between the backends, so it is left to `write_text`.
    fn paint(
        self,
        canvas: &Canvas,
        write_text: impl Fn(&Self, &Text, RGBColor) -> Result<()>,
    ) -> Result<()> {
        let cannot_draw = |error| anyhow!("cannot draw a chart: {error}");
        let theme = canvas.theme;
        self.area.fill(&theme.shade(PAPER)).map_err(cannot_draw)?;
        for shape in &canvas.shapes {
            match shape {
                Shape::Line {
                    points,
                    colour,
                    width,
                } => {
                    let stroke_width = (width * self.zoom).round() as u32;
                    let style = theme.shade(*colour).stroke_width(stroke_width);
                    let piece_length = points.len().clamp(2, self.most_points_in_a_path);
                    for piece in points.windows(piece_length) {
                        let path = PathElement::new(self.pixels(piece), style);
                        self.area.draw(&path).map_err(cannot_draw)?;
                    }
                }
                Shape::Polygon {
                    points,
                    colour,
                    opacity,
                } => {
                    let fill = theme.shade(*colour).mix(*opacity);
                    let polygon = Polygon::new(self.pixels(points), fill);
                    self.area.draw(&polygon).map_err(cannot_draw)?;
                }
                Shape::Rectangle {
                    area,
                    colour,
                    opacity,
                } => {
                    let [top_left, _, bottom_right, _] = area.corners();
                    let corners = [self.pixel(top_left), self.pixel(bottom_right)];
                    let fill = theme.shade(*colour).mix(*opacity).filled();
                    self.area
                        .draw(&Rectangle::new(corners, fill))
                        .map_err(cannot_draw)?;
                }
                Shape::Text(text) => write_text(&self, text, theme.shade(text.pen.colour))?,
                Shape::Tooltip(..) => {}
            }
        }
        self.area.present().map_err(cannot_draw)
    }

    fn pixel(&self, Point { x, y }: Point) -> (i32, i32) {
        (
            (x * self.zoom).round() as i32,
            (y * self.zoom).round() as i32,
        )
    }

    fn pixels(&self, points: &[Point]) -> Vec<(i32, i32)> {
        points.iter().map(|&point| self.pixel(point)).collect()
    }
}
