//! Learning curves, as text and as SVG.

use kwet_core::PlayerConfig;
use kwet_draw::Chart;
use kwet_draw::chart::{Anchor, Axis, GREY, PALETTE, Shape, Ticks};
use kwet_stats::Rating;
use kwet_train::Generation;

use super::standing::{Stage, Standing};

const COLUMNS: f64 = 48.0;

/// What a drawn curve runs along.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum XAxis {
    Generations,
    Games,
    Time,
}

impl XAxis {
    /// Where a run's `generation` lies, which is `player`. `history` is that run's.
    pub fn place(self, generation: u64, player: &PlayerConfig, history: &[Generation]) -> Option<f64> {
        match self {
            XAxis::Games => Some(player.model()?.experience().games as f64 / 1e3),
            XAxis::Time if generation > 0 => {
                Some(history.iter().find(|report| report.generation == generation)?.cpu_seconds? / 60.0)
            }
            _ => Some(generation as f64),
        }
    }
}

/// A run's rated generations, oldest first.
struct Curve<'a> {
    run: &'a str,
    public_run: &'a str,
    points: Vec<(&'a Stage, Rating)>,
}

fn curves(standings: &[Standing]) -> Vec<Curve<'_>> {
    let mut curves: Vec<Curve<'_>> = Vec::new();
    for (stage, rating) in
        standings.iter().filter_map(|standing| standing.stage.as_ref().zip(standing.rating))
    {
        match curves.last_mut().filter(|curve| curve.run == stage.run) {
            Some(curve) => curve.points.push((stage, rating)),
            None => curves.push(Curve {
                run: &stage.run,
                public_run: &stage.public_run,
                points: vec![(stage, rating)],
            }),
        }
    }
    curves
}

/// It holds every rating and every bounded end.
fn elo_axis(standings: &[Standing]) -> Axis {
    let ratings = standings.iter().filter_map(|standing| standing.rating);
    let figures = ratings.flat_map(|rating| [rating.elo_low, Some(rating.elo), rating.elo_high]).flatten();
    Axis::holding("Elo", figures, 10.0, Ticks::Whole)
}

/// A line for each generation, with its interval drawn from left to right.
pub fn text(standings: &[Standing]) -> String {
    let std::ops::Range { start: low, end: high } = elo_axis(standings).range;
    let column = |elo: f64| ((elo - low) / (high - low) * COLUMNS).round() as usize;
    let mut text = String::new();
    for Curve { run, points, .. } in curves(standings) {
        text += &format!("\nLearning curve of {run}\nGeneration    Elo\n");
        for (Stage { generation, .. }, rating) in points {
            let (from, to) = (column(rating.elo_low.unwrap_or(low)), column(rating.elo_high.unwrap_or(high)));
            let marks = (0..=to).map(|at| match at {
                _ if at == column(rating.elo) => 'o',
                _ if at < from => ' ',
                _ if at == from && rating.elo_low.is_none() => '<',
                _ if at == to && rating.elo_high.is_none() => '>',
                _ => '-',
            });
            text += &format!(
                "{generation:>10} {:>+6} |{}\n",
                rating.elo.round() as i64,
                String::from_iter(marks)
            );
        }
    }
    text
}

/// Elo along `x_axis`. Players who are not generations are level lines.
pub fn svg(standings: &[Standing], x_axis: XAxis, heading: &str) -> String {
    let (curves, elo) = (curves(standings), elo_axis(standings));
    let last = curves.iter().flat_map(|curve| &curve.points).fold(0.0, |last, point| point.0.place.max(last));
    let last = if last > 0.0 { last } else { 1.0 };
    let (left, right, middle) = (-0.02 * last, 1.02 * last, elo.range.start.midpoint(elo.range.end));
    let (label, ticks) = match x_axis {
        XAxis::Generations => ("Generation", Ticks::Whole),
        XAxis::Games => ("Thousands of games", Ticks::Decimal),
        XAxis::Time => ("Minutes of processor time", Ticks::Decimal),
    };
    let label = format!("{label} (bars are 95% intervals; dashed ones are unbounded)");
    let mut chart = Chart::new(heading, (720, 440), Axis::new(label, left..right, ticks), elo);

    for standing in standings.iter().filter(|standing| standing.stage.is_none()) {
        let Some(Rating { elo, .. }) = standing.rating else { continue };
        chart.add(Shape::Dashes(vec![(left, elo), (right, elo)]), GREY);
        // A curve that rises leaves the top left and the bottom right free.
        let (at, anchor) = if elo > middle { (left, Anchor::Left) } else { (right, Anchor::Right) };
        chart.add(
            Shape::Label((at, elo), anchor, format!("{} {}", standing.public_name, standing.interval())),
            GREY,
        );
    }
    for (curve, &colour) in curves.iter().zip(PALETTE.iter().cycle()) {
        let points = Vec::from_iter(curve.points.iter().map(|&(stage, rating)| (stage.place, rating.elo)));
        for (&(x, y), (_, rating)) in points.iter().zip(&curve.points) {
            for (end, unbounded) in [(rating.elo_low, f64::NEG_INFINITY), (rating.elo_high, f64::INFINITY)] {
                let bar = vec![(x, y), (x, end.unwrap_or(unbounded))];
                chart.add(if end.is_some() { Shape::Line(bar) } else { Shape::Dashes(bar) }, colour);
            }
        }
        chart.add(Shape::Dots(points.clone(), 4), colour);
        chart.add_named(curve.public_run, Shape::Line(points), colour);
    }
    chart.to_svg()
}
