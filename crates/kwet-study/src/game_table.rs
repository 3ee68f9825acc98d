//! `games.csv`: a row for each game.

use kwet_game::Rules;

use crate::played::Played;
use crate::report::{Cell, Table, csv_of};

/// What a game was played for, and by whom.
pub(crate) struct Circumstances<'a> {
    /// As in the file of records.
    pub round: String,
    pub rules: &'a Rules,
    pub opening: &'a str,
    pub players: [&'a str; 2],
    pub nodes: Option<u64>,
}

pub(crate) fn game_table<'a>(games: impl IntoIterator<Item = (Circumstances<'a>, &'a Played)>) -> Table {
    let mut table = Table::new([
        "game",
        "round",
        "name",
        "rules",
        "opening",
        "first_player",
        "second_player",
        "nodes",
        "score",
        "plies",
        "ending",
        "capped",
        "start_fen",
        "final_fen",
    ]);
    for ((about, played), number) in games.into_iter().zip(1..) {
        table.row(cells(number, about, played));
    }
    table
}

/// One more line of the file, for games that are not kept in memory.
pub(crate) fn game_row(number: u64, about: Circumstances<'_>, played: &Played) -> String {
    csv_of([&cells(number, about, played)[..]])
}

fn cells(number: u64, about: Circumstances<'_>, played: &Played) -> [Cell; 14] {
    [
        number.into(),
        about.round.into(),
        about.rules.title().into(),
        about.rules.to_string().into(),
        about.opening.into(),
        about.players[0].into(),
        about.players[1].into(),
        Cell::figure(about.nodes.map_or(f64::NAN, |nodes| nodes as f64), 0),
        Cell::figure(played.score(), 1),
        u64::from(played.plies).into(),
        played.ending.as_str().into(),
        u64::from(played.is_capped()).into(),
        played.first_fen.as_str().into(),
        played.last_fen.as_str().into(),
    ]
}
