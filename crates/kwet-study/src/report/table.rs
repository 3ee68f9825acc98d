//! One table, written three ways: as HTML, as CSV and for a terminal.

use std::fmt;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use kwet_draw::plain;
use maud::{Markup, Render, html};

/// An entry of a [`Table`]. Text and whole numbers convert into one.
#[derive(Clone, Debug)]
pub struct Cell {
    shown: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Text,
    /// Text that stands in a column of figures, such as a value with its interval.
    Figures,
    Number(f64),
}

impl Cell {
    /// A number, shown to `decimals` places and written in full to CSV. One that is not finite is left out.
    pub fn figure(value: f64, decimals: usize) -> Cell {
        let shown = if value.is_finite() { format!("{value:.decimals$}") } else { "-".into() };
        Cell { shown, kind: Kind::Number(value) }
    }

    /// Text that lines up as numbers do.
    pub fn figures(text: impl Into<String>) -> Cell {
        Cell { shown: text.into(), kind: Kind::Figures }
    }

    fn csv(&self) -> String {
        match self.kind {
            Kind::Number(value) if value.is_finite() => value.to_string(),
            Kind::Number(_) => String::new(),
            Kind::Text | Kind::Figures => {
                let text = plain(&self.shown);
                // A spreadsheet runs such a field as a formula even inside quotes, unless an apostrophe leads.
                let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
                format!("{guard}{text}")
            }
        }
    }
}

impl From<String> for Cell {
    fn from(shown: String) -> Cell {
        Cell { shown, kind: Kind::Text }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        text.to_owned().into()
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Cell {
        Cell::figure(count as f64, 0)
    }
}

/// Rows under headings. `Display` lines the columns up for a terminal.
#[derive(Clone, Debug)]
pub struct Table {
    headings: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table { headings: headings.into_iter().map(|text| text.into().into()).collect(), rows: Vec::new() }
    }

    /// Adds a row.
    ///
    /// # Panics
    /// Unless there is one cell for each heading.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> &mut Table {
        let row = Vec::from_iter(cells);
        assert_eq!(row.len(), self.headings.len(), "a row has one cell for each heading");
        self.rows.push(row);
        self
    }

    /// The table as in RFC 4180. Text that a spreadsheet would take for a formula gets a leading apostrophe.
    pub fn to_csv(&self) -> String {
        csv_of(self.lines().map(Vec::as_slice))
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<Cell>> {
        [&self.headings].into_iter().chain(&self.rows)
    }

    /// For each column, whether it is set flush right.
    fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |column: usize| self.rows.iter().any(|row| !matches!(row[column].kind, Kind::Text));
        (0..self.headings.len()).map(is_numeric).collect()
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        let numeric = self.numeric_columns();
        let class = |column: usize| numeric[column].then_some("number");
        html! {
            div.scroll { table {
                thead { tr {
                    @for (column, cell) in self.headings.iter().enumerate() { th class=[class(column)] { (plain(&cell.shown)) } }
                } }
                tbody {
                    @for row in &self.rows {
                        tr { @for (column, cell) in row.iter().enumerate() { td class=[class(column)] { (plain(&cell.shown)) } } }
                    }
                }
            } }
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numeric = self.numeric_columns();
        let width = |column: usize| self.lines().map(|row| row[column].shown.chars().count()).max();
        // A format's width stops at 65,535, and one long name should not push every row off the screen.
        let widths = Vec::from_iter((0..numeric.len()).map(|column| width(column).unwrap_or(0).min(100)));
        for row in self.lines() {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let (text, width) = (plain(&cell.shown), widths[column]);
                if numeric[column] { format!("{text:>width$}") } else { format!("{text:<width$}") }
            });
            writeln!(f, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
        }
        Ok(())
    }
}

pub(crate) fn csv_of<'a>(rows: impl IntoIterator<Item = &'a [Cell]>) -> String {
    let mut csv = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| csv.write_record(row.iter().map(Cell::csv)))
        .expect("the rows are equally long");
    String::from_utf8(csv.into_inner().expect("a buffer takes any text")).expect("the cells are text")
}
