//! Pieces of sentences and pages.

use kwet_core::AnyGame;
use kwet_draw::Diagram;
use kwet_stats::Interval;

/// A list gives this many names, and then counts the rest.
const LISTED: usize = 10;

/// Such as `a, b and c`, with `last` as the last joining word.
pub fn list(items: impl IntoIterator<Item = impl Into<String>>, last: &str) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(Into::into));
    if items.len() > LISTED + 1 {
        let rest = items.drain(LISTED..).count();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((end, rest @ [_, ..])) => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// A board for a page. `None` for a game that has no drawn pieces.
pub(crate) fn figure(game: &AnyGame, fen: &str, caption: String) -> Option<(Diagram, String)> {
    Some((Diagram::new(game.rules().book().game, game.board_at(fen).ok()?.pieces()?)?, caption))
}

/// A share or a score from 0 to 1, such as `55% (95% interval: 51% to 59%)`.
pub(crate) fn percent(share: Interval) -> String {
    let Interval { value, low, high } = share.times(100.0);
    format!("{value:.0}% (95% interval: {low:.0}% to {high:.0}%)")
}

/// Such as `31 plies (95% interval: 5 to 57)`.
pub(crate) fn amount(Interval { value, low, high }: Interval, unit: &str) -> String {
    if !(low.is_finite() && high.is_finite()) {
        return format!("{value:.1} {unit} (from too few games for an interval)");
    }
    format!("{value:.1} {unit} (95% interval: {low:.1} to {high:.1})")
}

/// A difference between scores from 0 to 1, in words.
pub(crate) fn points(difference: Interval) -> String {
    amount(difference.times(100.0), "points of score")
}

/// Such as `1 game` or `2 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
