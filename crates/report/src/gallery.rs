//! Collects the charts of a report, draws them, and gathers every file of the report's folder.

use std::collections::HashSet;

use anyhow::Result;
use patternbench_results::Results;
use patternbench_text::slug;
use rayon::prelude::*;
use serde::Serialize;

use crate::chart::{Chart, Drawing, SvgParts};
use crate::template::{Pages, Templates};
use crate::{Contents, Words};

/// A PNG takes far longer to draw than an SVG, so only this many of a report's charts get one. The
/// page can save any of them as a PNG.
const MOST_PNGS: usize = 100;

/// One of the charts that a reader can choose between, such as that of one size.
pub struct View {
    /// The text of the button that shows it.
    pub label: String,
    pub chart: Chart,
    /// The stem of its SVG and PNG files. With `None`, the chart appears only in `index.html`.
    pub file_name: Option<String>,
}

/// Charts of which a page shows one at a time.
pub struct ViewSet {
    /// What the reader chooses, such as "Size".
    pub choice: String,
    pub views: Vec<View>,
    /// The index of the view that is shown first. It must have a file name, because `report.md`
    /// links to its SVG.
    pub first_shown: usize,
}

/// The index of a [`ViewSet`] in the gallery. A template uses it to index `charts`, the list of
/// drawn view sets.
#[derive(Clone, Copy, Serialize)]
pub struct ViewSetIndex(usize);

/// The charts of one section of a page.
#[derive(Default, Serialize)]
pub struct SectionCharts {
    pub main: Vec<ViewSetIndex>,
    /// On a wide screen these stand beside the rest of the section. Each must have a single panel.
    pub side: Vec<ViewSetIndex>,
}

#[derive(Default)]
pub struct Gallery {
    view_sets: Vec<ViewSet>,
    file_names: HashSet<String>,
}

/// A [`ViewSet`], as a template gets it.
#[derive(Serialize)]
struct DrawnViewSet<'a> {
    choice: &'a str,
    views: Vec<DrawnView<'a>>,
    first_shown: usize,
}

#[derive(Serialize)]
struct DrawnView<'a> {
    label: &'a str,
    title: &'a str,
    file_name: Option<&'a str>,
    svg: SvgParts,
}

#[derive(Serialize)]
struct Context<'a, P> {
    page: &'a P,
    charts: Vec<DrawnViewSet<'a>>,
}

impl Gallery {
    /// `None` if there are no views. Each file name becomes a slug, with a number added if that
    /// slug is taken.
    pub fn add(&mut self, mut set: ViewSet) -> Option<ViewSetIndex> {
        if set.views.is_empty() {
            return None;
        }
        for name in set
            .views
            .iter_mut()
            .filter_map(|view| view.file_name.as_mut())
        {
            *name = unused_slug(name, &mut self.file_names);
        }
        self.view_sets.push(set);
        Some(ViewSetIndex(self.view_sets.len() - 1))
    }

    /// Adds a chart with no others to choose between.
    pub fn add_one(&mut self, file_name: &str, chart: Chart) -> Option<ViewSetIndex> {
        let view = View {
            label: String::new(),
            chart,
            file_name: Some(file_name.into()),
        };
        self.add(ViewSet::single(view))
    }

    /// Draws every chart for the page, and renders the templates `NAME.html` and `NAME.md`. They
    /// get the variables `page` and `charts`.
    pub fn draw_pages(
        &self,
        templates: Templates,
        template_name: &str,
        page: &impl Serialize,
        words: Words,
    ) -> Result<Pages> {
        let charts = self
            .view_sets
            .par_iter()
            .map(ViewSet::draw)
            .collect::<Result<_>>()?;
        templates.pages(template_name, &Context { page, charts }, words)
    }

    /// Draws each chart that has a file name, and returns those files with the pages and the
    /// results.
    pub fn all_files(&self, results: &Results, pages: Pages) -> Result<Contents> {
        let mut contents = Contents::default();
        contents.add("results.json", results.to_json());
        contents.add("results.csv", crate::csv::render(results)?);
        contents.add("index.html", pages.html);
        contents.add("report.md", pages.markdown);

        let views = self.view_sets.iter().flat_map(|set| &set.views);
        let named: Vec<(&String, &Chart)> = views
            .filter_map(|view| Some((view.file_name.as_ref()?, &view.chart)))
            .collect();
        let (with_png, without_png) = named.split_at(named.len().min(MOST_PNGS));
        let drawings: Vec<Drawing> = with_png
            .par_iter()
            .map(|(_, chart)| chart.draw_svg_and_png())
            .collect::<Result<_>>()?;
        for ((name, _), drawing) in with_png.iter().zip(drawings) {
            contents.add_chart(&format!("charts/{name}"), drawing);
        }
        let svgs: Vec<String> = without_png
            .par_iter()
            .map(|(_, chart)| chart.svg())
            .collect::<Result<_>>()?;
        for ((name, _), svg) in without_png.iter().zip(svgs) {
            contents.add(&format!("charts/{name}.svg"), svg);
        }
        Ok(contents)
    }
}

impl ViewSet {
    /// One view, with no others to choose between.
    pub fn single(view: View) -> Self {
        Self {
            choice: String::new(),
            views: vec![view],
            first_shown: 0,
        }
    }

    fn draw(&self) -> Result<DrawnViewSet<'_>> {
        let mut views = Vec::new();
        for view in &self.views {
            views.push(DrawnView {
                label: &view.label,
                title: &view.chart.title,
                file_name: view.file_name.as_deref(),
                svg: view.chart.svg_parts()?,
            });
        }
        Ok(DrawnViewSet {
            choice: &self.choice,
            views,
            first_shown: self.first_shown,
        })
    }
}

/// The slug of `name`, with a number after it if `taken` has it already. It is added to `taken`.
pub fn unused_slug(name: &str, taken: &mut HashSet<String>) -> String {
    let slug = slug(name);
    if taken.insert(slug.clone()) {
        return slug;
    }
    // No slug has two hyphens in a row, and `taken` only grows, so this name is new.
    let numbered = format!("{slug}--{}", taken.len());
    taken.insert(numbered.clone());
    numbered
}
