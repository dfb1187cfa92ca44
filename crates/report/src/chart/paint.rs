//! Draws a scene with plotters.

use ab_glyph::Font;
use anyhow::{Context, Result, anyhow};
use minijinja::HtmlEscape;
use patternbench_text::plain;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::lettering::{FAMILY, scaled};
use super::scene::{Align, PAPER, Pen, Point, Scene, Shape};

/// plotters places everything on whole pixels and does not smooth wide lines, so it draws large.
/// An SVG is scaled back by its viewer, and a PNG is averaged down to half.
const SVG_ZOOM: f64 = 4.0;

/// No font has this letter.
#[derive(Debug)]
pub struct NoFont(char);

impl std::fmt::Display for NoFont {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "no font here has the letter \"{}\". {}",
            self.0,
            super::system_font::REMEDY
        )
    }
}

impl std::error::Error for NoFont {}

fn pixel((x, y): Point, zoom: f64) -> (i32, i32) {
    ((x * zoom).round() as i32, (y * zoom).round() as i32)
}

pub fn svg(scene: &Scene, title: &str) -> Result<String> {
    let mut drawn = String::new();
    let (width, height) = (
        (scene.width * SVG_ZOOM) as u32,
        (scene.bottom * SVG_ZOOM) as u32,
    );
    let area = SVGBackend::with_string(&mut drawn, (width, height)).into_drawing_area();
    draw(
        scene,
        &area,
        SVG_ZOOM,
        usize::MAX,
        |(x, y), text, pen, align| {
            let anchor = match align {
                Align::Left => HPos::Left,
                Align::Centre => HPos::Center,
                Align::Right => HPos::Right,
            };
            // This backend divides the size by 1.24, and centres on the small letters.
            let style = text_style(FAMILY, pen, pen.bold, pen.size * 1.24 * SVG_ZOOM)
                .pos(Pos::new(anchor, VPos::Center));
            Ok(area.draw_text(text, &style, pixel((x, y + pen.size * 0.07), SVG_ZOOM))?)
        },
    )?;
    drop(area);
    let (_, body) = drawn.split_once('>').context("plotters wrote no SVG")?;
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\">{}",
        scene.pixels().0,
        scene.pixels().1,
        HtmlEscape(&plain(title)),
        body.replace(" opacity=\"1\"", "")
    ))
}

pub fn png(scene: &Scene) -> Result<Vec<u8>> {
    let (width, height, zoom) = (
        2 * scene.pixels().0,
        2 * scene.pixels().1,
        2.0 * scene.scale,
    );
    let mut large = vec![0; width as usize * height as usize * 3];
    let area = BitMapBackend::with_buffer(&mut large, (width, height)).into_drawing_area();
    // A segment at a time, because this backend grows spikes at sharp corners.
    draw(scene, &area, zoom, 2, |(x, y), text, pen, align| {
        let lettering = scene.lettering;
        let mut x = align.start(x, lettering.width(text, pen));
        // A letter at a time, because it also drops the gap to the left of each one.
        for letter in text.chars() {
            let (family, font) = lettering.font(letter, pen).ok_or(NoFont(letter))?;
            let line_height = scaled(font, font.height_unscaled(), pen);
            let gap = scaled(
                font,
                font.h_side_bearing_unscaled(font.glyph_id(letter)),
                pen,
            );
            let corner = pixel((x + gap, y + pen.size * 0.34 - line_height / 2.0), zoom);
            area.draw_text(
                letter.encode_utf8(&mut [0; 4]),
                &text_style(family, pen, false, line_height * zoom),
                corner,
            )?;
            x += lettering.advance(letter, pen);
        }
        Ok(())
    })?;
    drop(area);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width / 2, height / 2);
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours compress best as they are.
    encoder.set_filter(png::Filter::NoFilter);
    encoder
        .write_header()?
        .write_image_data(&halve(&large, width as usize * 3))?;
    Ok(file)
}

fn text_style(family: &str, pen: Pen, is_bold: bool, size: f64) -> TextStyle<'_> {
    let weight = if is_bold {
        FontStyle::Bold
    } else {
        FontStyle::Normal
    };
    FontDesc::new(FontFamily::Name(family), size, weight).color(&pen.colour)
}

/// Draws the shapes, with at most `longest_path` points to a line, leaving text to `write`.
fn draw<B: DrawingBackend>(
    scene: &Scene,
    area: &DrawingArea<B, Shift>,
    zoom: f64,
    longest_path: usize,
    write: impl Fn(Point, &str, Pen, Align) -> Result<()>,
) -> Result<()> {
    let failed = |error| anyhow!("cannot draw a chart: {error}");
    let pixels = |points: &[Point]| {
        points
            .iter()
            .map(|&point| pixel(point, zoom))
            .collect::<Vec<_>>()
    };
    let shade = |colour: &RGBColor| scene.theme.shade(*colour);
    area.fill(&shade(&PAPER)).map_err(failed)?;
    for shape in &scene.shapes {
        match shape {
            Shape::Line {
                points,
                colour,
                width,
            } => {
                let style = shade(colour).stroke_width((width * zoom).round() as u32);
                for path in points.windows(points.len().clamp(2, longest_path)) {
                    area.draw(&PathElement::new(pixels(path), style))
                        .map_err(failed)?;
                }
            }
            Shape::Area {
                points,
                colour,
                opacity,
            } => {
                area.draw(&Polygon::new(pixels(points), shade(colour).mix(*opacity)))
                    .map_err(failed)?;
            }
            Shape::Text {
                at,
                text,
                pen,
                align,
            } => write(
                *at,
                text,
                Pen {
                    colour: shade(&pen.colour),
                    ..*pen
                },
                *align,
            )?,
        }
    }
    area.present().map_err(failed)
}

/// Averages each square of four RGB pixels into one.
fn halve(image: &[u8], row_bytes: usize) -> Vec<u8> {
    let mut half = Vec::with_capacity(image.len() / 4);
    for rows in image.chunks_exact(2 * row_bytes) {
        let (upper, lower) = rows.split_at(row_bytes);
        for (a, b) in upper
            .as_chunks::<6>()
            .0
            .iter()
            .zip(lower.as_chunks::<6>().0)
        {
            let mean = |c: usize| {
                ((a[c] as u16 + a[c + 3] as u16 + b[c] as u16 + b[c + 3] as u16) / 4) as u8
            };
            half.extend_from_slice(&[mean(0), mean(1), mean(2)]);
        }
    }
    half
}
