//! Scores of rows against columns, shaded by who is ahead.

use std::fmt::Write;

use crate::Interval;
use crate::text::escaped;

/// A lead of this much gets the full colour, unless some cell's lead or margin of error is larger. Noise
/// would otherwise look vivid.
const LEAST_FULL_LEAD: f64 = 0.15;

/// A grid of scores from 0 to 1, each from its row's side: warm above a half and cool below.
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

    pub(crate) fn to_html(&self) -> String {
        let scores = self.rows.iter().flat_map(|row| row.1.iter().flatten());
        let sizes = scores.flat_map(|score| [(score.value - 0.5).abs(), (score.high - score.low) / 2.0]);
        let full = sizes.fold(LEAST_FULL_LEAD, f64::max);
        let mut html = String::from("<div class=\"scroll\"><table class=\"matrix\"><thead><tr>");
        for heading in [&self.corner].into_iter().chain(&self.columns) {
            let _ = write!(html, "<th>{}</th>", escaped(heading));
        }
        html += "</tr></thead><tbody>\n";
        for (label, scores) in &self.rows {
            let _ = write!(html, "<tr><th>{}</th>", escaped(label));
            for score in scores {
                let Some(Interval { value, low, high }) = score else {
                    html += "<td>-</td>";
                    continue;
                };
                // Okabe and Ito's vermilion and blue, which colour-blind readers can tell apart.
                let colour = if *value > 0.5 { "213,94,0" } else { "0,114,178" };
                let strength = 0.55 * (value - 0.5).abs() / full;
                let _ = write!(
                    html,
                    r#"<td style="background:rgba({colour},{strength:.2})">{value:.2}<small>{low:.2}–{high:.2}</small></td>"#
                );
            }
            html += "</tr>\n";
        }
        html + "</tbody></table></div>\n"
    }
}
