//! The evaluation of each game as SVG: one chart a game, one below another.

use kwet_core::Mark;
use kwet_draw::Chart;
use kwet_draw::chart::{Axis, GREY, INK, PALETTE, Shape, Ticks};

use super::report::Report;

const WIDTH: u32 = 760;
const PANEL_HEIGHT: u32 = 290;

/// Each with its place in the palette, and its radius. Size tells them apart as well as colour does.
const MARKS: [(Mark, usize, u32); 3] =
    [(Mark::Inaccuracy, 5, 3), (Mark::Mistake, 4, 5), (Mark::Blunder, 1, 6)];

pub const FOOTER: &str = "</svg>\n";

/// It has one length for any number of games, so that it can be rewritten once that is known.
pub fn header(games: u64) -> String {
    let height = games * u64::from(PANEL_HEIGHT);
    let size = format!(r#"width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}""#);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size:<90}>\n")
}

pub fn panel(report: &Report, index: u64) -> String {
    // Drops have no move numbers of their own, so a set-up leads up to move 1 from the left.
    let (plies, last) =
        (report.spelled.len() as f64, report.spelled.last().zip(report.review.verdicts.last()));
    let end =
        last.map_or(1.0, |(spelled, verdict)| spelled.number as f64 + verdict.player.index() as f64 / 2.0);
    let start = end - plies.max(1.0) / 2.0;
    let expected = |(score, ply): (kwet_core::Score, u32)| {
        (start + f64::from(ply) / 2.0, f64::from(1.0 + score.value.lead) / 2.0)
    };
    let points = Vec::from_iter(report.scores().zip(0..).map(expected));
    let side = report.record.board.rules().book().sides[0];
    let x = Axis::new("move", start..end, Ticks::Whole);
    let y = Axis::new(format!("{side}'s expected score"), 0.0..1.0, Ticks::Percent);

    let mut chart = Chart::new(report.title(), (WIDTH, PANEL_HEIGHT), x, y);
    let even = vec![(end, 0.5), (start, 0.5)];
    chart.add(Shape::Area([points.as_slice(), &even].concat()), INK);
    chart.add(Shape::Dashes(even), GREY);
    chart.add(Shape::Line(points.clone()), INK);
    for (mark, colour, radius) in MARKS {
        let marked =
            report.review.verdicts.iter().zip(&points[1..]).filter(|(verdict, _)| verdict.mark == Some(mark));
        chart.add_named(
            &mark.to_string(),
            Shape::Dots(marked.map(|(_, &point)| point).collect(), radius),
            PALETTE[colour],
        );
    }
    format!("<g transform=\"translate(0 {})\">\n{}</g>\n", index * u64::from(PANEL_HEIGHT), chart.to_svg())
}
