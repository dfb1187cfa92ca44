//! Charts, pages and exports, for any results. All of it is made from a `Results` value alone.
//!
//! A chart is made in three steps. A module such as [`benches`] chooses what to show, [`plots`] turns
//! the figures into lines and bars, and [`chart`] draws those as SVG and PNG.
//!
//! [`Words`] gives each sentence in the reader's language, and [`template`] lays a page out.

pub mod benches;
pub mod chart;
pub mod chosen;
mod contents;
pub mod csv;
pub mod export;
pub mod figures;
mod language;
pub mod method;
pub mod plots;
pub mod single_chart;
pub mod template;
pub mod terminal;
mod words;

pub use contents::{Contents, chart_stem};
pub use language::{Language, MESSAGES, Messages, id_of};
pub use method::busy;
pub use words::Words;
