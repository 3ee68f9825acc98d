//! What a study leaves behind: one self-contained HTML page, tables that are also CSV, and a folder that
//! it can resume from.
//!
//! ```
//! use kwet_report::{Cell, Interval, Page, Plot, Provenance, StudyFolder, Table};
//!
//! # let scratch = tempfile::tempdir()?;
//! let folder = StudyFolder::open(scratch.path(), &serde_json::json!({ "seed": 1 }), |saved| saved)?;
//! let score: f64 = folder.recall_or("games of e4", || Ok::<_, kwet_report::FolderError>(0.55))?;
//!
//! let mut table = Table::new(["Opening", "Score"]);
//! table.row(["e4".into(), Cell::figure(score, 3)]);
//! let mut plot = Plot::new("White's score", 3).with_reference(0.5);
//! plot.row("e4", Interval { value: score, low: 0.51, high: 0.59 });
//!
//! let mut page = Page::new("Openings", Provenance::new("kwet openings chess", 1));
//! page.summary("e4 favours White.").heading("Scores").plot(&plot).table(&table);
//! folder.write("report.html", page.to_html())?;
//! folder.write("openings.csv", table.to_csv())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every piece of text is escaped on its way into a page, except the SVG given to [`Page::figures`].

mod folder;
mod matrix;
mod page;
mod plot;
mod table;
mod text;

pub use folder::{FolderError, StudyFolder, Upgrade};
pub use kwet_stats::Interval;
pub use matrix::Matrix;
pub use page::{Page, Provenance};
pub use plot::Plot;
pub use table::{Cell, Table};
pub use text::{escaped, plain};
