//! A run's figures, as charts.

use std::collections::{BTreeMap, BTreeSet};

use kwet_draw::Chart;
use kwet_draw::chart::{Anchor, Axis, Colour, GREY, PALETTE, Point, Shape, Ticks};
use kwet_net::Losses;
use kwet_stats::Rating;
use kwet_study::report::Page;

use crate::Generation;
use crate::rating::Rated;

const SIZE: (u32, u32) = (440, 270);
/// On one curve.
const MOST_POINTS: usize = 200;

/// What a chart runs along: its label, and where a generation lies on it.
type Along = (&'static str, fn(&Generation) -> Option<f64>);
const GAMES: Along = ("Thousands of games", |report| Some(report.games as f64 / 1e3));
const TIME: Along = ("Minutes of processor time", |report| Some(report.cpu_seconds? / 60.0));

/// A curve with its name, which may be empty, and any band around it.
#[derive(Default)]
struct Curve {
    name: String,
    points: Vec<Point>,
    band: Vec<Point>,
}

fn chart(along: Along, curves: Vec<Curve>, ticks: Ticks) -> Option<Chart> {
    let all = || curves.iter().flat_map(|curve| curve.points.iter().chain(&curve.band));
    let right = all().map(|point| point.0).reduce(f64::max).filter(|&right| right > 0.0)?;
    let y = Axis::holding("", all().map(|point| point.1), 1e-5, ticks);
    let mut chart = Chart::new("", SIZE, Axis::new(along.0, 0.0..1.02 * right, Ticks::Decimal), y);
    let colours = PALETTE.iter().chain([&GREY]).cycle();
    for (Curve { name, points, band }, &colour) in
        curves.into_iter().filter(|curve| !curve.points.is_empty()).zip(colours)
    {
        draw(&mut chart, &name, points, band, colour);
    }
    Some(chart)
}

fn draw(chart: &mut Chart, name: &str, points: Vec<Point>, band: Vec<Point>, colour: Colour) {
    chart.add(Shape::Area(band), colour);
    let shape = if points.len() == 1 { Shape::Dots(points, 3) } else { Shape::Line(points) };
    if name.is_empty() { chart.add(shape, colour) } else { chart.add_named(name, shape, colour) }
}

/// The outline of intervals, each given as its place and its two ends.
fn band(intervals: &[(f64, f64, f64)]) -> Vec<Point> {
    intervals
        .iter()
        .map(|&(x, low, _)| (x, low))
        .chain(intervals.iter().rev().map(|&(x, _, high)| (x, high)))
        .collect()
}

fn rating_chart(along: Along, history: &[Generation], ratings: &BTreeMap<Rated, Rating>) -> Option<Chart> {
    let rated = history
        .iter()
        .filter_map(|report| along.1(report).zip(ratings.get(&Rated::Generation(report.generation))));
    let rated = Vec::from_iter(ratings.get(&Rated::Start).map(|start| (0.0, start)).into_iter().chain(rated));
    let ends = rated.iter().map(|(x, rating)| {
        (*x, rating.elo_low.unwrap_or(f64::NEG_INFINITY), rating.elo_high.unwrap_or(f64::INFINITY))
    });
    let (points, band) =
        (rated.iter().map(|(x, rating)| (*x, rating.elo)).collect(), band(&Vec::from_iter(ends)));
    let (right, mut chart) =
        (rated.last()?.0, chart(along, vec![Curve { name: String::new(), points, band }], Ticks::Whole)?);
    let span = rated
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), (_, rating)| (low.min(rating.elo), high.max(rating.elo)));
    for (player, Rating { elo, .. }) in ratings {
        if matches!(player, Rated::Fixed(..)) && (span.0..=span.1).contains(elo) {
            chart.add(Shape::Dashes(vec![(0.0, *elo), (right, *elo)]), GREY);
            chart.add(Shape::Label((right, *elo), Anchor::Right, player.name()), GREY);
        }
    }
    Some(chart)
}

/// `first` is what the game calls its first player.
pub(super) fn add(page: &mut Page, history: &[Generation], ratings: &BTreeMap<Rated, Rating>, first: &str) {
    let shown = Vec::from_iter(history.iter().rev().step_by(history.len().div_ceil(MOST_POINTS)).rev());
    let curve = |name: &str, figure: &dyn Fn(&Generation) -> Option<f64>| {
        let points = shown.iter().filter_map(|report| GAMES.1(report).zip(figure(report))).collect();
        Curve { name: name.into(), points, ..Curve::default() }
    };
    let one = |figure: fn(&Generation) -> Option<f64>, ticks| chart(GAMES, vec![curve("", &figure)], ticks);
    let losses = |term: fn(Losses) -> Option<f32>| {
        let of = |losses: Option<Losses>| losses.and_then(term).map(f64::from);
        // A figure from two or three games would flatten the rest of the chart.
        let readable = |report: &Generation| {
            of(report.held_out_loss).filter(|_| report.held_out_games.is_none_or(|games| games >= 8))
        };
        let intervals = shown.iter().filter_map(|report| {
            let (loss, margin) = (readable(report)?, of(report.held_out_margin)?);
            Some((GAMES.1(report)?, loss - margin, loss + margin))
        });
        let held_out = Curve { band: band(&Vec::from_iter(intervals)), ..curve("Held out", &readable) };
        chart(GAMES, vec![curve("Trained on", &|report| of(report.loss)), held_out], Ticks::Decimal)
    };
    let reasons = BTreeSet::from_iter(shown.iter().flat_map(|report| report.endings.keys()));
    let share = |report: &Generation, reason: &String| {
        (!report.endings.is_empty()).then(|| *report.endings.get(reason).unwrap_or(&0.0))
    };
    let endings =
        Vec::from_iter(reasons.into_iter().map(|reason| curve(reason, &|report| share(report, reason))));

    let mut section = |heading, about: &str, charts: Vec<(&str, Option<Chart>)>| {
        let charts = Vec::from_iter(charts.into_iter().filter_map(|(title, chart)| Some((title, chart?))));
        if !charts.is_empty() {
            page.heading(heading).paragraph(about).charts(charts);
        }
    };
    section(
        "Strength",
        "After each generation of training, the new model plays earlier ones and fixed opponents. These ratings fit all those games. \
         A lead of 100 Elo is a score of 64%, and the band is a 95% interval.",
        [("Rating in Elo, by games played", GAMES), ("Rating in Elo, by time", TIME)]
            .map(|(title, along)| (title, rating_chart(along, history, ratings)))
            .into(),
    );
    section(
        "Its own games",
        "The network learns from games against itself. A capped game was cut short for lack of progress, and counts as search last \
         judged it. A turn is one side's move, or the placing of one piece.",
        vec![
            ("How games ended", chart(GAMES, endings, Ticks::Percent)),
            ("Turns a game", one(|report| Some(report.activity.mean_plies), Ticks::Whole)),
            (&format!("{first}'s score"), one(|report| report.first_player_score, Ticks::Percent)),
            (
                "The score of a chosen set-up against a random one",
                one(|report| report.setup_score, Ticks::Percent),
            ),
        ],
    );
    section(
        "The network",
        "A loss is how far the network's answers are from what search found. It need not fall, since search improves too. Held-out \
         games are never trained on, so a widening gap means memorising. Entropy is how freely the network chooses: each bit doubles \
         the choices that it thinks about equally good.",
        vec![
            ("Loss in judging positions", losses(|losses| Some(losses.value))),
            ("Loss in choosing moves", losses(|losses| losses.policy)),
            ("Entropy of a move, in bits", one(|report| report.policy_entropy, Ticks::Decimal)),
            ("Entropy of the two set-ups, in bits", one(|report| report.setup_entropy, Ticks::Decimal)),
            (
                "Learning rate, in thousandths",
                one(|report| Some(1e3 * f64::from(report.learning_rate?)), Ticks::Decimal),
            ),
        ],
    );
}
