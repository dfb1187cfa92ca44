use patternbench_results::analysis::Estimate;
use patternbench_text::format;

use super::scene::Shape;
use super::*;

/// Every kind of chart, of one variant per value.
fn charts(name: &str, values: &[f64]) -> Vec<Chart> {
    let each = || {
        values
            .iter()
            .enumerate()
            .map(|(place, &value)| (Style::nth(place), Estimate::exact(value)))
    };
    let axis = || Axis {
        label: name.into(),
        write: format::number,
    };
    let series = each().map(|(style, value)| Series {
        name: name.into(),
        style,
        points: vec![(10.0, value)],
    });
    let groups = || {
        let row = |(style, value): (_, Estimate)| Row {
            label: name.into(),
            style,
            value,
            note: format::number(value.value),
        };
        vec![RowGroup {
            heading: name.into(),
            rows: each().map(row).collect(),
            baseline: None,
        }]
    };
    let plots = [
        Lines::against_size(series.collect(), axis(), axis(), None),
        Rows::ratios(groups(), name.into()),
        Rows::bars(groups()),
    ];
    plots
        .map(|plot| {
            Chart::new(
                &patternbench_results::testing::small_run(),
                name.into(),
                plot.unwrap(),
            )
        })
        .into()
}

fn texts(scene: &Scene) -> Vec<(String, [f64; 4])> {
    let with_box = |shape: &Shape| {
        let Shape::Text {
            at: (x, y),
            text,
            pen,
            align,
        } = shape
        else {
            return None;
        };
        let width = scene.lettering.width(text, *pen);
        let left = align.start(*x, width);
        Some((
            text.clone(),
            [left, y - pen.size / 2.0, left + width, y + pen.size / 2.0],
        ))
    };
    scene.shapes.iter().filter_map(with_box).collect()
}

#[test]
fn no_text_is_clipped_or_overlaps() {
    let names = [
        "queue".to_owned(),
        "W".repeat(60),
        "long name ".repeat(6),
        "총알 풀 비교".repeat(4),
    ];
    let values: [&[f64]; 5] = [
        &[0.0, 1.0, 1e6],
        &[0.0, 0.0],
        &[7.0],
        &[0.4, 0.41],
        &[1e-9, 1e15],
    ];
    for lettering in [Lettering::for_svg(), Lettering::for_png()] {
        for chart in names
            .iter()
            .flat_map(|name| values.iter().flat_map(|values| charts(name, values)))
        {
            let scene = chart.scene(&lettering, 1.0).unwrap();
            let texts = texts(&scene);
            for (index, (text, a)) in texts.iter().enumerate() {
                assert!(
                    a[0] >= 0.0 && a[1] >= 0.0 && a[2] <= scene.width && a[3] <= scene.bottom,
                    "{text} is clipped"
                );
                for (other, b) in &texts[..index] {
                    assert!(
                        a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1],
                        "{text} overlaps {other}"
                    );
                }
            }
        }
    }
}

#[test]
fn bars_of_one_metric_share_one_scale() {
    let group = |value| {
        let row = Row {
            label: "a".into(),
            style: Style::nth(0),
            value: Estimate::exact(value),
            note: String::new(),
        };
        RowGroup {
            heading: "size".into(),
            rows: vec![row],
            baseline: None,
        }
    };
    let plot = Rows::bars([18.9, 189.0].map(group).into()).unwrap();
    let (chart, lettering) = (
        Chart::new(&patternbench_results::testing::small_run(), "".into(), plot),
        Lettering::for_svg(),
    );
    let length = |shape: &Shape| match shape {
        Shape::Area { points, .. } => Some(points[1].0 - points[0].0),
        _ => None,
    };
    let lengths: Vec<f64> = chart
        .scene(&lettering, 1.0)
        .unwrap()
        .shapes
        .iter()
        .filter_map(length)
        .collect();
    assert!((lengths[1] / lengths[0] - 10.0).abs() < 0.01, "{lengths:?}");
}

#[test]
fn zero_is_shown_as_zero() {
    for values in [&[0.0, 1.0, 1e6][..], &[0.0]] {
        for chart in charts("pool", values) {
            assert!(
                texts(&chart.scene(&Lettering::for_svg(), 1.0).unwrap())
                    .iter()
                    .any(|(text, _)| text == "0")
            );
            assert!(!chart.svg().unwrap().contains("NaN"));
        }
    }
}

#[test]
fn a_png_is_twice_the_size_and_has_its_text() {
    let mut chart = charts("pool", &[1.0]).remove(2);
    let png = chart.png(&Lettering::for_png()).unwrap();
    assert_eq!(
        png::Decoder::new(std::io::Cursor::new(&png))
            .read_info()
            .unwrap()
            .info()
            .width,
        1200
    );
    chart.title = "poll".into();
    assert_ne!(chart.png(&Lettering::for_png()).unwrap(), png);
}

#[test]
fn a_letter_that_no_font_has_is_kept_in_the_svg_and_stops_the_png() {
    let Drawing { svg, png } = charts("\u{10fff0}", &[1.0]).remove(2).drawing().unwrap();
    assert!(svg.contains('\u{10fff0}'));
    assert!(
        png.unwrap_err()
            .to_string()
            .contains("apt-get install fonts-nanum")
    );
}

#[test]
fn hangul_comes_from_the_systems_fonts() {
    let png = |name| charts(name, &[1.0]).remove(2).drawing().unwrap().png.ok();
    if png("풀").is_none() && std::env::var_os("CI").is_none() {
        // Not `eprintln!`, whose output a passing test hides.
        return std::io::Write::write_all(
            &mut std::io::stderr(),
            b"SKIPPED, for want of a Korean font\n",
        )
        .unwrap();
    }
    assert_ne!(png("풀").unwrap(), png("큐").unwrap());
}

#[test]
fn a_dark_chart_keeps_no_colour_of_the_light_one() {
    let mut chart = charts("pool", &[1.0]).remove(0);
    chart.theme = Theme::Dark;
    let svg = chart.svg().unwrap().to_lowercase();
    assert!(
        ["#ffffff", "#1c1c1c", "#333333"]
            .iter()
            .all(|colour| !svg.contains(colour))
    );
}
