//! What a study leaves for its readers: one self-contained HTML page, and tables that are also CSV.
//!
//! ```
//! use kwet_stats::Interval;
//! use kwet_study::report::{Cell, Page, Plot, Provenance, Table};
//!
//! let mut table = Table::new(["Opening", "Score"]);
//! table.row(["e4".into(), Cell::figure(0.55, 3)]);
//! let mut plot = Plot::new("White's score", 3).with_reference(0.5);
//! plot.row("e4", Interval { value: 0.55, low: 0.51, high: 0.59 });
//!
//! let mut page = Page::new("Openings");
//! page.heading("Scores").plot(&plot).table(&table);
//! let html = page.to_html(&["e4 favours White.".into()], &Provenance::new("kwet openings chess", 1));
//! assert!(html.contains("<h2>Scores</h2>") && table.to_csv().ends_with("\"e4\",0.55\r\n"));
//! ```
//!
//! Every piece of text is escaped on its way into a page.

mod glossary;
mod matrix;
mod page;
mod plot;
mod table;

pub use matrix::Matrix;
pub use page::{Page, Provenance};
pub use plot::Plot;
pub(crate) use table::csv_of;
pub use table::{Cell, Table};
