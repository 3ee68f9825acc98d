//! The report on a list of lines.

use crate::report::{Page, Plot};
use kwet_core::AnyGame;
use kwet_game::Rulebook;
use kwet_stats::{Interval, Level, weighted_sum};
use serde_json::json;

use super::contrast::Contrast;
use super::row::{ABOUT_TIERS, Row, table, tier_numbers};
use crate::finding::{Claim, Standard};
use crate::session::Draft;
use crate::words::{figure, list, percent};

/// Of a longer list, this many lines are shown from each end.
const PLOTTED: usize = 20;
const DRAWN: usize = 4;

pub(super) fn describe(
    game: &AnyGame,
    rows: &[Row<'_>],
    standard: Standard,
    page: &mut Page,
) -> (Draft, Vec<Claim<Contrast>>) {
    let book = game.rules().book();
    let lead = |a: usize, b: usize, level| weighted_sum(&[(1.0, rows[a].mean), (-1.0, rows[b].mean)], level);
    let tiers = standard.tiers(&Vec::from_iter(rows.iter().map(|row| row.score.value)), lead);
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
    let caption = |at: usize| format!("{}\n{side} scores {}", rows[at].name, percent(rows[at].score));
    let boards = ends(&order, DRAWN).into_iter().filter_map(|at| figure(game, rows[at].fen, caption(at)));
    page.heading(if rows.len() > 2 * DRAWN { "The highest and lowest" } else { "Positions" }).figures(boards);

    let entry = |(row, tier): (&Row<'_>, &u64)| {
        let mut data = row.json();
        (data["tier"], data["fen"]) = (json!(tier), json!(row.fen));
        data
    };
    let draft = Draft {
        data: json!({ "openings": Vec::from_iter(rows.iter().zip(&numbers).map(entry)) }),
        summary: summary(book, rows, &tiers, &order, standard.level),
        main_tables: ranked(&shown).to_string(),
        files: vec![("openings", ranked(&Vec::from_iter(0..rows.len())))],
    };
    (draft, claims(book, rows, order[0], standard.level))
}

fn ends(order: &[usize], each: usize) -> Vec<usize> {
    if order.len() > 2 * each {
        [&order[..each], &order[order.len() - each..]].concat()
    } else {
        order.to_vec()
    }
}

/// That the best line beats another, and that a side is ahead after a line.
fn claims(book: &Rulebook, rows: &[Row<'_>], best: usize, level: Level) -> Vec<Claim<Contrast>> {
    let (mut claims, pairs) = (Vec::new(), rows.len() * (rows.len() - 1) / 2);
    for (at, row) in rows.iter().enumerate() {
        let words = format!("{} is better for {} than {}", rows[best].name, book.sides[0], row.name);
        let lead = Contrast { base: 0.0, weights: vec![(best, 1.0), (at, -1.0)] };
        claims.extend(lead.claim(words, rows, level.shared_by(pairs)));
        let (side, sign) = if row.score.value > 0.5 { (book.sides[0], 1.0) } else { (book.sides[1], -1.0) };
        let Interval { value, low, high } = row.score;
        let gap = Interval { value: value - 0.5, low: low - 0.5, high: high - 0.5 }.times(sign);
        let test = Contrast { base: -0.5 * sign, weights: vec![(at, sign)] };
        claims.extend((gap.low > 0.0).then(|| Claim {
            words: format!("{side} is ahead after {}", row.name),
            gap,
            test,
        }));
    }
    claims
}

fn summary(
    book: &Rulebook,
    rows: &[Row<'_>],
    tiers: &[Vec<usize>],
    order: &[usize],
    level: Level,
) -> Vec<String> {
    let (side, best, worst) = (book.sides[0], &rows[order[0]], &rows[order[order.len() - 1]]);
    if let [only] = rows {
        return vec![format!("After {}, {side} scores {}.", only.name, percent(only.score))];
    }
    let comparison = match tiers {
        [top, _, ..] => {
            let peers = list(top[1..].iter().map(|&at| rows[at].name), "or");
            let tied = if peers.is_empty() {
                peers
            } else {
                format!(" No difference found between it and {peers}.")
            };
            format!("{side}'s highest score is after {}: {}.{tied}", best.name, percent(best.score))
        }
        _ => format!(
            "No difference found between the {} lines. {side}'s score runs from {} after {} to {} after {}, a gap that luck could give.",
            rows.len(),
            percent(worst.score),
            worst.name,
            percent(best.score),
            best.name
        ),
    };
    let terms = Vec::from_iter(rows.iter().map(|row| (1.0 / rows.len() as f64, row.mean)));
    let overall = weighted_sum(&terms, level).within(0.0, 1.0);
    vec![comparison, format!("Over all the lines alike, {side} scores {}.", percent(overall))]
}
