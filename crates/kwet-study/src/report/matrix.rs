//! Scores of rows against columns, shaded by who is ahead.

use kwet_draw::plain;
use kwet_stats::Interval;
use maud::{Markup, Render, html};

/// A lead of this much beyond the margin of error gets the full colour.
const FULL_LEAD: f64 = 0.15;

/// A grid of scores from 0 to 1, each from its row's side: warm above a half and cool below. One that could be a half
/// stays white.
#[derive(Clone, Debug)]
pub struct Matrix {
    corner: String,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Option<Interval>>)>,
}

impl Matrix {
    /// A matrix with no rows yet. `corner` says what rows and columns are.
    pub fn new(corner: impl Into<String>, columns: impl IntoIterator<Item = impl Into<String>>) -> Matrix {
        Matrix {
            corner: corner.into(),
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row, with `None` where there is no score.
    ///
    /// # Panics
    /// Unless there is one entry for each column.
    pub fn row(
        &mut self,
        label: impl Into<String>,
        scores: impl IntoIterator<Item = Option<Interval>>,
    ) -> &mut Matrix {
        let scores = Vec::from_iter(scores);
        assert_eq!(scores.len(), self.columns.len(), "a row has one entry for each column");
        self.rows.push((label.into(), scores));
        self
    }
}

impl Render for Matrix {
    fn render(&self) -> Markup {
        let cell = |Interval { value, low, high }| {
            // Okabe and Ito's vermilion and blue, which colour-blind readers can tell apart.
            let colour = if value > 0.5 { "213,94,0" } else { "0,114,178" };
            let lead: f64 = f64::max(low - 0.5, 0.5 - high);
            let depth = if lead > 0.0 { 0.15 + 0.4 * (lead / FULL_LEAD).min(1.0) } else { 0.0 };
            let style = format!("background:rgba({colour},{depth:.2})");
            html! { td style=(style) { (format!("{value:.2}")) small { (format!("{low:.2}–{high:.2}")) } } }
        };
        html! {
            div.scroll { table.matrix {
                thead { tr { @for heading in [&self.corner].into_iter().chain(&self.columns) { th { (plain(heading)) } } } }
                tbody {
                    @for (label, scores) in &self.rows {
                        tr {
                            th { (plain(label)) }
                            @for score in scores { (score.map_or(html! { td { "-" } }, cell)) }
                        }
                    }
                }
            } }
        }
    }
}
