//! Tests of the layout and the files of charts, on made-up values.

use std::io::{Cursor, Write};

use patternbench_results::analysis::Estimate;
use patternbench_results::testing::small_run;
use patternbench_text::format;

use super::canvas::{Canvas, Shape};
use super::geometry::Rectangle;
use super::layout::lay_out;
use super::{
    Axis, Chart, DataPoint, Lettering, Lines, Plot, Row, RowGroup, Rows, Series, Style, Theme,
};

fn chart_of(title: &str, plot: Option<Plot>) -> Chart {
    Chart::of_one_plot(&small_run(), title.into(), plot.unwrap())
}

/// A row for each value. Every text but the values is `name`.
fn row_group(name: &str, values: &[f64]) -> RowGroup {
    let row = |(index, &value): (usize, &f64)| Row {
        label: name.into(),
        style: Style::nth(index),
        value: Estimate::exact(value),
        value_text: format::number(value),
        tooltip: None,
    };
    let rows = values.iter().enumerate().map(row).collect();
    RowGroup {
        heading: name.into(),
        rows,
        interval_anchor: None,
    }
}

fn bar_chart(name: &str, values: &[f64]) -> Chart {
    chart_of(name, Rows::bars(vec![row_group(name, values)]))
}

fn ratio_chart(name: &str, values: &[f64]) -> Chart {
    chart_of(
        name,
        Rows::ratios(vec![row_group(name, values)], name.into()),
    )
}

/// A line of one point for each value.
fn line_chart(name: &str, values: &[f64]) -> Chart {
    let line = |(index, &value): (usize, &f64)| Series {
        name: name.into(),
        style: Style::nth(index),
        points: vec![DataPoint::exact(10.0, value)],
    };
    let series = values.iter().enumerate().map(line).collect();
    let axis = || Axis {
        label: name.into(),
        write: format::number,
    };
    chart_of(name, Lines::against_size(series, axis(), axis(), None))
}

fn every_kind_of_chart(name: &str, values: &[f64]) -> [Chart; 3] {
    [
        line_chart(name, values),
        ratio_chart(name, values),
        bar_chart(name, values),
    ]
}

/// Runs `check` on the layouts of charts with long names and extreme values.
fn check_awkward_layouts(check: impl Fn(&Canvas)) {
    let names = [
        "queue".to_owned(),
        "W".repeat(60),
        "long name ".repeat(6),
        "총알 풀 비교".repeat(4),
    ];
    let value_sets: [&[f64]; 5] = [
        &[0.0, 1.0, 1e6],
        &[0.0, 0.0],
        &[7.0],
        &[0.4, 0.41],
        &[1e-9, 1e15],
    ];
    for name in &names {
        for values in value_sets {
            for chart in every_kind_of_chart(name, values) {
                check(&lay_out(&chart, &Lettering::for_svg(), 1.0).unwrap());
                check(&lay_out(&chart, &Lettering::for_png(), 1.0).unwrap());
            }
        }
    }
}

/// A line of text, and the room that it takes.
struct TextBox {
    text: String,
    bounds: Rectangle,
}

fn text_boxes(canvas: &Canvas) -> Vec<TextBox> {
    let mut boxes = Vec::new();
    for shape in &canvas.shapes {
        let Shape::Text(text) = shape else { continue };
        let width = canvas.lettering.width(&text.content, text.pen);
        let left = text.align.start(text.anchor.x, width);
        let bounds = Rectangle {
            left,
            top: text.anchor.y - text.pen.size / 2.0,
            right: left + width,
            bottom: text.anchor.y + text.pen.size / 2.0,
        };
        boxes.push(TextBox {
            text: text.content.clone(),
            bounds,
        });
    }
    boxes
}

fn are_apart(a: Rectangle, b: Rectangle) -> bool {
    a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top
}

#[test]
fn no_text_is_clipped() {
    check_awkward_layouts(|canvas| {
        for TextBox { text, bounds } in text_boxes(canvas) {
            let fits_across = bounds.left >= 0.0 && bounds.right <= canvas.width;
            let fits_down = bounds.top >= 0.0 && bounds.bottom <= canvas.bottom;
            assert!(fits_across && fits_down, "{text} is clipped");
        }
    });
}

#[test]
fn no_text_overlaps_another() {
    check_awkward_layouts(|canvas| {
        let boxes = text_boxes(canvas);
        for (index, TextBox { text, bounds }) in boxes.iter().enumerate() {
            for earlier in &boxes[..index] {
                assert!(
                    are_apart(*bounds, earlier.bounds),
                    "{text} overlaps {}",
                    earlier.text
                );
            }
        }
    });
}

#[test]
fn bars_of_one_metric_share_one_scale() {
    let groups = vec![row_group("small", &[18.9]), row_group("large", &[189.0])];
    let chart = chart_of("", Rows::bars(groups));
    let lettering = Lettering::for_svg();
    let canvas = lay_out(&chart, &lettering, 1.0).unwrap();

    let bar_length = |shape: &Shape| match shape {
        Shape::Rectangle { area, .. } => Some(area.right - area.left),
        _ => None,
    };
    let lengths: Vec<f64> = canvas.shapes.iter().filter_map(bar_length).collect();
    assert!((lengths[1] / lengths[0] - 10.0).abs() < 0.01, "{lengths:?}");
}

fn assert_every_chart_shows_zero(values: &[f64]) {
    let lettering = Lettering::for_svg();
    for chart in every_kind_of_chart("pool", values) {
        let canvas = lay_out(&chart, &lettering, 1.0).unwrap();
        assert!(
            text_boxes(&canvas)
                .iter()
                .any(|text_box| text_box.text == "0")
        );
        assert!(!chart.svg().unwrap().contains("NaN"));
    }
}

#[test]
fn zero_is_shown_beside_large_values() {
    assert_every_chart_shows_zero(&[0.0, 1.0, 1e6]);
}

#[test]
fn zero_is_shown_when_it_is_the_only_value() {
    assert_every_chart_shows_zero(&[0.0]);
}

#[test]
fn a_png_is_twice_the_natural_size() {
    let file = bar_chart("pool", &[1.0])
        .png(&Lettering::for_png())
        .unwrap();
    let reader = png::Decoder::new(Cursor::new(&file)).read_info().unwrap();
    assert_eq!(reader.info().width, 1200);
}

#[test]
fn a_png_shows_its_text() {
    let mut chart = bar_chart("pool", &[1.0]);
    let before = chart.png(&Lettering::for_png()).unwrap();
    chart.title = "poll".into();
    assert_ne!(chart.png(&Lettering::for_png()).unwrap(), before);
}

#[test]
fn a_letter_that_no_font_has_is_kept_in_the_svg_and_stops_the_png() {
    let drawing = bar_chart("\u{10fff0}", &[1.0]).draw_svg_and_png().unwrap();
    assert!(drawing.svg.contains('\u{10fff0}'));
    assert!(
        drawing
            .png
            .unwrap_err()
            .to_string()
            .contains("apt-get install fonts-nanum")
    );
}

#[test]
fn hangul_comes_from_the_systems_fonts() {
    let png = |name| bar_chart(name, &[1.0]).draw_svg_and_png().unwrap().png;
    if png("풀").is_err() && std::env::var_os("CI").is_none() {
        // A passing test would hide the output of `eprintln!`.
        std::io::stderr()
            .write_all(b"SKIPPED, for want of a Korean font\n")
            .unwrap();
        return;
    }
    assert_ne!(png("풀").unwrap(), png("큐").unwrap());
}

#[test]
fn a_dark_chart_keeps_no_colour_of_the_light_one() {
    let mut chart = line_chart("pool", &[1.0]);
    chart.theme = Theme::Dark;
    let svg = chart.svg().unwrap().to_lowercase();
    for light_colour in ["#ffffff", "#1c1c1c", "#333333"] {
        assert!(!svg.contains(light_colour), "{light_colour}");
    }
}
