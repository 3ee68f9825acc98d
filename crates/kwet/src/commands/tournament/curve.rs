//! Learning curves, as text and as SVG.

use kwet_stats::Rating;

use super::Standing;
use crate::output::escaped;

const COLUMNS: f64 = 48.0;

const WIDTH: f64 = 720.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = 696.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = 350.0;
/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [&str; 5] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"];

/// A run's rated generations, oldest first.
struct Curve<'a> {
    run: &'a str,
    public_run: &'a str,
    points: Vec<(u64, Rating)>,
}

fn curves(standings: &[Standing]) -> Vec<Curve<'_>> {
    let mut curves: Vec<Curve<'_>> = Vec::new();
    for (stage, rating) in
        standings.iter().filter_map(|standing| standing.stage.as_ref().zip(standing.rating))
    {
        match curves.last_mut().filter(|curve| curve.run == stage.run) {
            Some(curve) => curve.points.push((stage.generation, rating)),
            None => curves.push(Curve {
                run: &stage.run,
                public_run: &stage.public_run,
                points: vec![(stage.generation, rating)],
            }),
        }
    }
    curves
}

/// A range that holds every rating and every bounded end, with a margin for the unbounded ones to run into.
fn range(standings: &[Standing]) -> (f64, f64) {
    let ratings = standings.iter().filter_map(|standing| standing.rating);
    let figures = ratings.flat_map(|rating| [rating.elo_low, Some(rating.elo), rating.elo_high]).flatten();
    let (low, high) = figures.fold((-10.0, 10.0), |(low, high), elo: f64| (elo.min(low), elo.max(high)));
    (low - 0.05 * (high - low), high + 0.05 * (high - low))
}

/// A line for each generation, with its interval drawn from left to right.
pub fn text(standings: &[Standing]) -> String {
    let (low, high) = range(standings);
    let column = |elo: f64| ((elo - low) / (high - low) * COLUMNS).round() as usize;
    let mut text = String::new();
    for Curve { run, points, .. } in curves(standings) {
        text += &format!("\nLearning curve of {run}\nGeneration    Elo\n");
        for (generation, rating) in points {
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

/// Elo against generation. Players who are not generations are level lines.
pub fn svg(standings: &[Standing], heading: &str) -> String {
    let (curves, (low, high)) = (curves(standings), range(standings));
    let last = curves.iter().flat_map(|curve| &curve.points).fold(1, |last, point| point.0.max(last)) as f64;
    let x = |generation: f64| LEFT + 12.0 + generation / last * (RIGHT - LEFT - 24.0);
    let y = |elo: f64| BOTTOM - (elo - low) / (high - low) * (BOTTOM - TOP);

    let mut shapes = vec![label(RIGHT, 24.0, "end", "#222", heading)];
    for elo in ticks(low, high) {
        shapes.push(line([LEFT, y(elo), RIGHT, y(elo)], "#ddd", false));
        shapes.push(label(LEFT - 8.0, y(elo) + 4.0, "end", "#222", &elo.to_string()));
    }
    shapes.extend(ticks(0.0, last).map(|at| label(x(at), BOTTOM + 18.0, "middle", "#222", &at.to_string())));
    shapes.push(label(LEFT - 8.0, 24.0, "end", "#222", "Elo"));
    shapes.push(label(
        RIGHT,
        BOTTOM + 38.0,
        "end",
        "#222",
        "Generation (bars are 95% intervals; dashed ones are unbounded)",
    ));

    for standing in standings.iter().filter(|standing| standing.stage.is_none()) {
        let Some(rating) = standing.rating else { continue };
        shapes.push(line([LEFT, y(rating.elo), RIGHT, y(rating.elo)], "#666", true));
        // A curve that rises leaves the top left and the bottom right free.
        let (at, anchor) = if rating.elo > (low + high) / 2.0 { (LEFT, "start") } else { (RIGHT, "end") };
        shapes.push(label(
            at,
            y(rating.elo) - 5.0,
            anchor,
            "#666",
            &format!("{} {}", standing.public_name, standing.interval()),
        ));
    }
    for (index, (curve, colour)) in curves.iter().zip(COLOURS.iter().cycle()).enumerate() {
        let mut path = Vec::new();
        for &(generation, rating) in &curve.points {
            let (x, middle) = (x(generation as f64), y(rating.elo));
            for (end, edge) in [(rating.elo_low, low), (rating.elo_high, high)] {
                shapes.push(line([x, middle, x, y(end.unwrap_or(edge))], colour, end.is_none()));
            }
            shapes.push(format!(r#"<circle cx="{x:.1}" cy="{middle:.1}" r="3.5" fill="{colour}"/>"#));
            path.push(format!("{x:.1},{middle:.1}"));
        }
        shapes.push(format!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
            path.join(" ")
        ));
        shapes.push(label(LEFT, BOTTOM + 58.0 + 18.0 * index as f64, "start", colour, curve.public_run));
    }
    let height = BOTTOM + 54.0 + 18.0 * curves.len() as f64;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" \
         font-size=\"13\">\n<title>Learning curve</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        shapes.join("\n")
    )
}

/// Whole round numbers from `low` to `high`: nine at most.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let mut steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step = steps.find(|step| (high - low) / step <= 8.0).unwrap_or(high - low);
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |multiple| multiple as f64 * step)
}

fn line([x1, y1, x2, y2]: [f64; 4], colour: &str, is_dashed: bool) -> String {
    let dashes = if is_dashed { r#" stroke-dasharray="4 4""# } else { "" };
    format!(r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" stroke="{colour}"{dashes}/>"#)
}

fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> String {
    let text = escaped(text);
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}">{text}</text>"#)
}
