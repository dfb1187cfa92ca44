//! Charts, pages and exports, for any results. All of it is made from `Results` values alone.
//!
//! # From results to a chart
//!
//! 1. `patternbench_results::analysis` arranges the cases. A `Comparison` holds one workload's
//!    cases at one size, and a `Sweep` holds one workload's comparisons at every size. Neither
//!    mixes runtimes. What a chart draws is an `Estimate`, a value with its interval. Without a
//!    reference, a time comes from the case's own rounds. With one, it comes from `Comparison`: see
//!    the table that opens `results/src/analysis/comparison.rs`.
//! 2. A caller chooses which sweeps and metrics to show. [`benches`] chooses for the report on a
//!    project's benchmarks, and [`single_chart`] for the `chart` command. The report on the game
//!    suite chooses its own, in `games/src/report/charts.rs`.
//! 3. For each chosen sweep and metric, the caller makes a [`chart::Plot`]: lines against the size,
//!    or a row (a horizontal bar or a dot) for each case. [`benches`] builds its own rows, and
//!    [`plots`] builds most other plots.
//! 4. The caller puts its plots in a [`chart::Chart`], between a title and a footer. In a report, a
//!    chart is a *view*, and views that a page's buttons switch between are a *view set*.
//! 5. [`chart::Chart`]'s methods lay it out as shapes, and draw those as a page's SVG, an SVG file or
//!    a PNG. For a report, a [`gallery::Gallery`] draws all the view sets, and gathers them with the
//!    pages into [`Contents`]: the files of the output folder.
//!
//! # The other outputs
//!
//! - [`template`] fills the HTML and Markdown pages, and [`method`] gives what they say of the run.
//! - [`csv`] and [`export`] write results for other tools.
//! - [`terminal`] prints tables.
//!
//! Every sentence in a report, or in a chart of the `chart` command, comes from [`Words`], in the
//! reader's language. Errors and the gate's output are in English.

pub mod benches;
pub mod chart;
pub mod chosen;
mod contents;
pub mod csv;
mod distribution;
pub mod export;
pub mod gallery;
mod language;
pub mod method;
mod palette;
pub mod plots;
pub mod single_chart;
pub mod template;
pub mod terminal;
mod words;

pub use contents::{Contents, File, chart_stem};
pub use distribution::Distribution;
pub use language::{Language, MESSAGES, Messages, id_of};
pub use method::busy;
pub use palette::Palette;
pub use words::Words;
