//! Estimates with their intervals, one below another on a common scale.

use kwet_draw::chart::{Anchor, Axis, GREY, INK, PALETTE, Shape, Ticks};
use kwet_draw::{Chart, plain};
use kwet_stats::Interval;
use maud::{Markup, PreEscaped, Render, html};

/// In pixels. It is narrow, and each label stands above its bar, so that a phone need hardly shrink it.
const WIDTH: u32 = 440;
const LINE_HEIGHT: u32 = 17;
/// The letters that fit on a line.
const COLUMNS: usize = 56;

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

    fn axis(&self) -> Axis {
        let figures = self.rows.iter().flat_map(|Row { interval, marks, .. }| {
            [interval.low, interval.value, interval.high].into_iter().chain(marks.iter().copied())
        });
        Axis::holding("", figures.chain(self.reference), 0.1_f64.powi(self.decimals as i32), Ticks::Decimal)
    }

    /// Its y axis counts lines of text, downwards from 0.
    fn chart(&self) -> Chart {
        let (x, mut y, mut shapes) = (self.axis(), 0.0, Vec::new());
        for Row { label, interval, marks } in &self.rows {
            let figures =
                if interval.value.is_finite() { format!("{interval:.*}", self.decimals) } else { "-".into() };
            let mut lines = wrapped(label);
            if lines.last().is_none_or(|last| last.chars().count() + figures.len() + 2 > COLUMNS) {
                lines.push(String::new());
            }
            for line in lines {
                y -= 1.0;
                shapes.push((Shape::Label((x.range.start, y), Anchor::Left, line), INK));
            }
            shapes.push((Shape::Label((x.range.end, y), Anchor::Right, figures), INK));
            let middle = y - 0.4;
            if interval.value.is_finite() {
                shapes.push((Shape::Line(vec![(interval.low, middle), (interval.high, middle)]), PALETTE[0]));
                shapes.push((Shape::Dots(vec![(interval.value, middle)], 4), PALETTE[0]));
            }
            let stroke =
                |&at: &f64| (Shape::Line(vec![(at, middle - 0.35), (at, middle + 0.35)]), PALETTE[1]);
            shapes.extend(marks.iter().filter(|at| at.is_finite()).map(stroke));
            y -= 1.2;
        }
        let bottom = y.min(-1.0);
        let height = (-bottom * f64::from(LINE_HEIGHT)) as u32 + 2 * LINE_HEIGHT;
        let mut chart = Chart::new("", (WIDTH, height), x, Axis::new("", bottom..0.0, Ticks::None));
        self.reference
            .into_iter()
            .for_each(|at| chart.add(Shape::Dashes(vec![(at, bottom), (at, 0.0)]), GREY));
        shapes.into_iter().for_each(|(shape, colour)| chart.add(shape, colour));
        chart
    }
}

impl Render for Plot {
    fn render(&self) -> Markup {
        html! { figure.plot { figcaption { (plain(&self.caption)) } (PreEscaped(self.chart().to_svg())) } }
    }
}

/// `text` in lines of at most [`COLUMNS`] letters, broken after spaces where it can be.
fn wrapped(text: &str) -> Vec<String> {
    let (letters, mut lines) = (Vec::from_iter(text.chars()), Vec::<Vec<char>>::new());
    for word in letters.split_inclusive(|&letter| letter == ' ').flat_map(|word| word.chunks(COLUMNS)) {
        match lines.last_mut().filter(|line| line.len() + word.len() <= COLUMNS) {
            Some(line) => line.extend(word),
            None => lines.push(word.to_vec()),
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}
