//! Lines, dots and labels on two axes, as SVG. plotters lays them out.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
pub use plotters::style::RGBColor as Colour;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::plain;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart: blue, vermilion, green, purple,
/// orange and sky blue.
pub const PALETTE: [Colour; 6] = [
    Colour(0, 114, 178),
    Colour(213, 94, 0),
    Colour(0, 158, 115),
    Colour(204, 121, 167),
    Colour(230, 159, 0),
    Colour(86, 180, 233),
];
/// For text and main lines.
pub const INK: Colour = Colour(34, 34, 34);
/// For what is only there to compare with.
pub const GREY: Colour = Colour(102, 102, 102);
const GRID: Colour = Colour(226, 226, 226);

/// plotters draws text at four fifths of this size, in pixels.
const FONT: (&str, u32) = ("sans-serif", 17);
const TITLE_FONT: (&str, u32) = ("sans-serif", 19);

/// A place, in the units of the axes.
pub type Point = (f64, f64);

/// How the numbers along an axis are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ticks {
    /// Not at all.
    None,
    /// Only the whole ones.
    Whole,
    /// As shares of a hundred.
    Percent,
    /// With the decimals that each needs.
    Decimal,
}

/// One side of a chart.
#[derive(Clone, Debug)]
pub struct Axis {
    /// What it measures; empty for no label.
    pub label: String,
    /// Finite, and not empty.
    pub range: Range<f64>,
    /// How its numbers are written.
    pub ticks: Ticks,
}

impl Axis {
    /// An axis over `range`.
    pub fn new(label: impl Into<String>, range: Range<f64>, ticks: Ticks) -> Axis {
        Axis { label: label.into(), range, ticks }
    }

    /// An axis that holds every finite one of `figures`, with a margin of at least `least_margin` for unbounded
    /// ends to run into.
    pub fn holding(label: &str, figures: impl Iterator<Item = f64>, least_margin: f64, ticks: Ticks) -> Axis {
        let finite = figures.filter(|figure| figure.is_finite()).map(|figure| (figure, figure));
        let (low, high) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let margin = (0.08 * (high - low)).max(least_margin);
        Axis::new(label, low - margin..high + margin, ticks)
    }

    fn spelled(&self, at: f64) -> String {
        // Adding zero turns -0 into 0.
        let rounded = (at * 1e9).round() / 1e9 + 0.0;
        match self.ticks {
            Ticks::Whole if rounded.fract() != 0.0 => String::new(),
            Ticks::Percent => format!("{:.0}%", 100.0 * rounded),
            _ => rounded.to_string(),
        }
    }

    /// The room for its numbers and label, given what the numbers take.
    fn room(&self, numbers: u32) -> u32 {
        u32::from(self.ticks != Ticks::None) * numbers + u32::from(!self.label.is_empty()) * 22
    }
}

/// Which way a label runs from its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// It starts there.
    Left,
    /// It ends there.
    Right,
}

/// Something to draw. Points beyond an axis are drawn at its end.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A line through the points.
    Line(Vec<Point>),
    /// The same, thin and dashed.
    Dashes(Vec<Point>),
    /// The inside of a polygon, faintly.
    Area(Vec<Point>),
    /// Dots of this radius in pixels.
    Dots(Vec<Point>, u32),
    /// Text just above a point.
    Label(Point, Anchor, String),
}

#[derive(Clone, Debug)]
struct Layer {
    shape: Shape,
    colour: Colour,
    legend: Option<String>,
}

/// A chart. All its text is escaped.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    size: (u32, u32),
    x: Axis,
    y: Axis,
    layers: Vec<Layer>,
}

type Plane<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Chart {
    /// An empty chart of `size` pixels. `title` may be empty.
    pub fn new(title: impl Into<String>, size: (u32, u32), x: Axis, y: Axis) -> Chart {
        Chart { title: title.into(), size, x, y, layers: Vec::new() }
    }

    /// Draws `shape` over what is there.
    pub fn add(&mut self, shape: Shape, colour: Colour) {
        self.layers.push(Layer { shape, colour, legend: None });
    }

    /// The same, and names it in a legend below the chart.
    pub fn add_named(&mut self, name: &str, shape: Shape, colour: Colour) {
        self.layers.push(Layer { shape, colour, legend: Some(plain(name)) });
    }

    /// One `<svg>` element, which is also a whole SVG file.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, self.size)).expect("a string takes any text");
        svg
    }

    fn draw(&self, backend: SVGBackend<'_>) -> Drawn {
        let whole = backend.into_drawing_area();
        whole.fill(&WHITE)?;
        let legend = self.legend();
        let legend_height = legend.last().map_or(0, |((_, top), _)| top + 14);
        let (above, below) = whole.split_vertically(self.size.1.saturating_sub(legend_height as u32));
        for ((left, middle), layer) in legend {
            let radius = if let Shape::Dots(_, radius) = layer.shape { radius } else { 4 };
            below.draw(&Circle::new((left, middle), radius, layer.colour.filled()))?;
            let style = TextStyle::from(FONT).color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
            below.draw_text(layer.legend.as_deref().unwrap_or_default(), &style, (left + 12, middle))?;
        }

        let mut builder = ChartBuilder::on(&above);
        builder
            .margin(6)
            .margin_right(16)
            .x_label_area_size(self.x.room(22))
            .y_label_area_size(self.y.room(48));
        if !self.title.is_empty() {
            builder.caption(plain(&self.title), TITLE_FONT);
        }
        let mut plane = builder.build_cartesian_2d(self.x.range.clone(), self.y.range.clone())?;
        let labels = |axis: &Axis, most| if axis.ticks == Ticks::None { 0 } else { most };
        plane
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(TextStyle::from(FONT).color(&GREY))
            .x_labels(labels(&self.x, self.size.0 as usize / 70))
            .y_labels(labels(&self.y, 6))
            .x_label_formatter(&|&at| self.x.spelled(at))
            .y_label_formatter(&|&at| self.y.spelled(at))
            .x_desc(plain(&self.x.label))
            .y_desc(plain(&self.y.label))
            .draw()?;
        self.layers.iter().try_for_each(|layer| self.draw_layer(layer, &mut plane))?;
        whole.present()
    }

    /// The named layers, each with its place. They run from left to right, and wrap.
    fn legend(&self) -> Vec<((i32, i32), &Layer)> {
        const LEFT: i32 = 76;
        let (mut placed, mut at) = (Vec::new(), (LEFT, 8));
        for layer in &self.layers {
            let Some(name) = &layer.legend else { continue };
            let width = 36 + 8 * name.chars().count().min(1000) as i32;
            if at.0 > LEFT && at.0 + width > self.size.0 as i32 {
                at = (LEFT, at.1 + 20);
            }
            placed.push((at, layer));
            at.0 += width;
        }
        placed
    }

    fn draw_layer(&self, Layer { shape, colour, .. }: &Layer, plane: &mut Plane<'_, '_>) -> Drawn {
        let within = |axis: &Axis, at: f64| at.clamp(axis.range.start, axis.range.end);
        let place = |&(x, y): &Point| (within(&self.x, x), within(&self.y, y));
        let places = |points: &[Point]| Vec::from_iter(points.iter().map(place));
        match shape {
            Shape::Line(points) => plane.draw_series(LineSeries::new(places(points), colour.stroke_width(2))),
            Shape::Dashes(points) => {
                plane.draw_series(DashedLineSeries::new(places(points), 4, 4, colour.into()))
            }
            Shape::Area(points) => plane.draw_series([Polygon::new(places(points), colour.mix(0.12))]),
            Shape::Dots(points, radius) => plane
                .draw_series(points.iter().map(|point| Circle::new(place(point), *radius, colour.filled()))),
            Shape::Label(point, anchor, text) => {
                let (side, shift) = if *anchor == Anchor::Left { (HPos::Left, 4) } else { (HPos::Right, -4) };
                let style = TextStyle::from(FONT).color(colour).pos(Pos::new(side, VPos::Bottom));
                plane
                    .draw_series([EmptyElement::at(place(point)) + Text::new(plain(text), (shift, 0), style)])
            }
        }
        .map(drop)
    }
}
