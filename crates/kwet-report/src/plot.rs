//! Estimates with their intervals, one below another on a common scale.
//!
//! Labels are HTML and each track is an SVG laid out in percentages, so text keeps its size on a phone.

use std::fmt::Write;

use kwet_stats::Interval;

use crate::text::escaped;

#[derive(Clone, Debug)]
struct Row {
    label: String,
    interval: Interval,
    marks: Vec<f64>,
}

/// A plot of labelled intervals.
#[derive(Clone, Debug)]
pub struct Plot {
    caption: String,
    decimals: usize,
    reference: Option<f64>,
    rows: Vec<Row>,
}

impl Plot {
    /// An empty plot of what `caption` names, with figures to `decimals` places.
    pub fn new(caption: impl Into<String>, decimals: usize) -> Plot {
        Plot { caption: caption.into(), decimals, reference: None, rows: Vec::new() }
    }

    /// With a dashed line at `value`, such as an even score.
    #[must_use]
    pub fn with_reference(self, value: f64) -> Plot {
        Plot { reference: Some(value), ..self }
    }

    /// Adds an estimate.
    pub fn row(&mut self, label: impl Into<String>, interval: Interval) -> &mut Plot {
        self.row_with_marks(label, interval, &[])
    }

    /// Adds an estimate, with a small stroke at each of `marks`, such as its value under each seed.
    pub fn row_with_marks(
        &mut self,
        label: impl Into<String>,
        interval: Interval,
        marks: &[f64],
    ) -> &mut Plot {
        self.rows.push(Row { label: label.into(), interval, marks: marks.to_vec() });
        self
    }

    /// Holds every finite figure, with a margin for the unbounded ends to run into.
    fn range(&self) -> (f64, f64) {
        let figures = self.rows.iter().flat_map(|Row { interval, marks, .. }| {
            [interval.low, interval.value, interval.high].into_iter().chain(marks.iter().copied())
        });
        let finite = figures.chain(self.reference).filter(|figure| figure.is_finite());
        let ends = finite.map(|figure| (figure, figure)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let margin = (0.08 * (high - low)).max(0.1_f64.powi(self.decimals as i32));
        (low - margin, high + margin)
    }

    pub(crate) fn to_html(&self) -> String {
        let (low, high) = self.range();
        let x = |figure: f64| format!("{:.2}%", 100.0 * (figure.clamp(low, high) - low) / (high - low));
        let upright = |class: &str, at: f64, [top, bottom]: [u32; 2]| {
            format!(r#"<line class="{class}" x1="{0}" x2="{0}" y1="{top}%" y2="{bottom}%"/>"#, x(at))
        };
        let (ticks, places) = ticks(low, high);
        let mut grid = String::from_iter(ticks.iter().map(|&tick| upright("grid", tick, [0, 100])));
        grid.extend(self.reference.map(|at| upright("reference", at, [0, 100])));

        let mut html =
            format!("<figure class=\"plot\"><figcaption>{}</figcaption>\n", escaped(&self.caption));
        for Row { label, interval, marks } in &self.rows {
            let mut track = grid.clone();
            let mut figures = "-".to_owned();
            if interval.value.is_finite() {
                let [from, middle, to] = [interval.low, interval.value, interval.high].map(x);
                let _ = write!(track, r#"<line class="range" x1="{from}" x2="{to}" y1="50%" y2="50%"/>"#);
                let _ = write!(track, r#"<circle cx="{middle}" cy="50%" r="4.5"/>"#);
                figures = format!("{interval:.*}", self.decimals);
            }
            track.extend(marks.iter().filter(|at| at.is_finite()).map(|&at| upright("mark", at, [20, 80])));
            let label = escaped(label);
            let _ = writeln!(
                html,
                r#"<div><span>{label}</span><svg aria-hidden="true">{track}</svg><span class="number">{figures}</span></div>"#
            );
        }
        let axis =
            ticks.iter().map(|&tick| format!(r#"<text x="{}" y="16">{tick:.places$}</text>"#, x(tick)));
        let axis = String::from_iter(axis);
        html + &format!("<div class=\"axis\"><svg aria-hidden=\"true\">{axis}</svg></div></figure>\n")
    }
}

/// At most six round numbers from `low` to `high`, and the decimal places that they need.
fn ticks(low: f64, high: f64) -> (Vec<f64>, usize) {
    let least = (high - low) / 5.5;
    let unit = 10_f64.powf(least.log10().floor());
    let step = unit * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * unit >= least).unwrap_or(10.0);
    let multiples = ((low / step).ceil() as i64..=(high / step).floor() as i64).take(6);
    (multiples.map(|multiple| multiple as f64 * step).collect(), (-step.log10() - 1e-9).ceil() as usize)
}
