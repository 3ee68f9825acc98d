//! `games.csv`: a row for each game.

use kwet_game::Rules;

use crate::played::Played;
use crate::report::{Cell, Table};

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
    for ((about, played), number) in games.into_iter().zip(1_u64..) {
        table.row([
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
        ]);
    }
    table
}
