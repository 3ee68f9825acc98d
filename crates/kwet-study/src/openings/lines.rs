//! The report on a list of lines.

use crate::report::{Page, Plot};
use kwet_core::AnyGame;
use kwet_game::Rulebook;
use kwet_stats::{Level, tiers, weighted_sum};
use serde_json::json;

use super::row::{ABOUT_TIERS, Row, table, tier_numbers};
use crate::session::Draft;
use crate::words::{figure, list};

/// Of a longer list, this many lines are shown from each end.
const PLOTTED: usize = 20;
const DRAWN: usize = 4;

pub(super) fn describe(game: &AnyGame, rows: &[Row<'_>], page: &mut Page) -> Draft {
    let book = game.rules().book();
    let lead = |a: usize, b: usize, level| weighted_sum(&[(1.0, rows[a].mean), (-1.0, rows[b].mean)], level);
    let tiers = tiers(&Vec::from_iter(rows.iter().map(|row| row.score.value)), Level::NINETY_FIVE, lead);
    let (numbers, mut order) = (tier_numbers(&tiers), Vec::from_iter(0..rows.len()));
    order.sort_by(|&a, &b| rows[b].score.value.total_cmp(&rows[a].score.value));
    let ranked =
        |order: &[usize]| table(&["Tier"], order.iter().map(|&at| (&rows[at], vec![numbers[at].into()])));
    let side = book.sides[0];

    let shown = ends(&order, PLOTTED);
    let cut = if shown.len() < rows.len() {
        format!(", for the {PLOTTED} highest and lowest")
    } else {
        String::new()
    };
    let mut plot = Plot::new(format!("{side}'s score{cut}"), 3).with_reference(0.5);
    for &at in &shown {
        plot.row(rows[at].name, rows[at].score);
    }
    page.heading("Scores");
    page.paragraph(&format!("All the intervals hold together, 19 times in 20. {ABOUT_TIERS}")).plot(&plot);
    if shown.len() < rows.len() {
        page.folded_table(&format!("All {} lines", rows.len()), &ranked(&order));
    } else {
        page.table(&ranked(&order));
    }
    let caption = |at: usize| format!("{}\n{side} scores {}", rows[at].name, rows[at].score);
    let boards = ends(&order, DRAWN).into_iter().filter_map(|at| figure(game, rows[at].fen, caption(at)));
    page.heading(if rows.len() > 2 * DRAWN { "The highest and lowest" } else { "Positions" }).figures(boards);

    let entry = |(row, tier): (&Row<'_>, &u64)| {
        let mut data = row.json();
        (data["tier"], data["fen"]) = (json!(tier), json!(row.fen));
        data
    };
    Draft {
        data: json!({ "openings": Vec::from_iter(rows.iter().zip(&numbers).map(entry)) }),
        summary: summary(book, rows, &tiers, &order),
        main_tables: ranked(&shown).to_string(),
        files: vec![("openings", ranked(&Vec::from_iter(0..rows.len())))],
    }
}

fn ends(order: &[usize], each: usize) -> Vec<usize> {
    if order.len() > 2 * each {
        [&order[..each], &order[order.len() - each..]].concat()
    } else {
        order.to_vec()
    }
}

fn summary(book: &Rulebook, rows: &[Row<'_>], tiers: &[Vec<usize>], order: &[usize]) -> Vec<String> {
    let names = |places: &[usize], last| list(places.iter().map(|&at| rows[at].name), last);
    let (side, best, worst) = (book.sides[0], &rows[order[0]], &rows[order[order.len() - 1]]);
    let mut summary = Vec::new();
    if let [top, lower @ ..] = tiers
        && !lower.is_empty()
    {
        let peers = match &top[1..] {
            [] => String::new(),
            peers => format!(" No difference found between it and {}.", names(peers, "or")),
        };
        summary.push(format!("{side} scores most after {}: {}.{peers}", best.name, best.score));
        summary.push(format!("Worse for {side} than {}: {}.", best.name, names(&lower.concat(), "and")));
    } else if rows.len() > 1 {
        summary.push(format!(
            "No difference found between the {} lines. {side}'s score runs from {} after {} to {} after {}, \
             a gap that luck could give.",
            rows.len(),
            worst.score,
            worst.name,
            best.score,
            best.name
        ));
    }
    for (favoured, sign) in book.sides.into_iter().zip([1.0, -1.0]) {
        let favours = |at: &usize| !rows[*at].score.holds(0.5) && sign * (rows[*at].score.value - 0.5) > 0.0;
        let lines = Vec::from_iter(order.iter().copied().filter(favours));
        if !lines.is_empty() {
            summary.push(format!("{favoured} is ahead after {}.", names(&lines, "and")));
        }
    }
    if let [only] = rows {
        summary.push(format!("After {}, {side} scores {}.", only.name, only.score));
        return summary;
    }
    let terms = Vec::from_iter(rows.iter().map(|row| (1.0 / rows.len() as f64, row.mean)));
    let overall = weighted_sum(&terms, Level::NINETY_FIVE).within(0.0, 1.0);
    summary.push(format!("Over all the lines alike, {side} scores {overall}."));
    summary
}
