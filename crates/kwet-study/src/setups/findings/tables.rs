//! The findings as tables.

use crate::report::{Cell, Table};
use kwet_game::Player;

use super::{Answer, Row, glossed_names, names, origin, piece_name, side_name, source_key, square_name};
use crate::setups::plan::Contest;
use crate::setups::scores::Ranked;

type Columns = Vec<(&'static str, Cell)>;

impl Answer {
    /// What `side`'s table lists.
    pub(super) fn heading(&self, side: Player) -> String {
        let (own, other) = (side_name(side), side_name(side.other()));
        match (self.plan.contest, self.evidence.is_some()) {
            (Contest::Against(red), true) => format!("Black's replies to {red}"),
            (Contest::Against(red), false) => format!("Black's replies to {red}, drawn from the set-up head"),
            (_, false) => format!("{own}'s set-ups, drawn from the set-up head"),
            (Contest::AgainstHead, true) => "Black's replies to the draws of Red's set-up head".into(),
            (Contest::BestReply, true) => "Red's set-ups, each against the best reply found".into(),
            (Contest::Head, true) => "Red's set-ups, each against the set-up head's answers".into(),
            (Contest::Curtain, true) => format!("{own}'s set-ups, each against {other}'s mixture"),
        }
    }

    /// `side`'s rows, for people.
    pub(super) fn table(&self, side: Player) -> Table {
        table(self.rows_of(side).into_iter().zip(1..).map(|(row, number)| {
            let mut columns =
                vec![("No.", Cell::from(number)), ("Set-up", row.arrangement.to_string().into())];
            if let Some(Ranked { entry, score, tier }) = row.ranked {
                columns.extend(entry.weight.map(|weight| ("Weight", Cell::figure(weight, 2))));
                columns.extend([
                    ("Red's score", Cell::figures(score.to_string())),
                    ("Games", entry.tally.results.games().into()),
                    ("Tier", (tier as u64).into()),
                    ("From", origin(entry.source).into()),
                ]);
            } else {
                columns.push(("Probability", Cell::figures(format!("{:.2e}", row.probability))));
            }
            columns.push(("Names", glossed_names(row.arrangement).join(", ").into()));
            columns
        }))
    }

    /// Every row, with one figure to a column.
    pub(super) fn setups_csv(&self) -> Table {
        table(self.rows.iter().map(|&Row { arrangement, probability, ranked }| {
            let mut columns = vec![
                ("side", side_name(arrangement.side()).into()),
                ("setup", arrangement.to_string().into()),
                ("fen", self.fen(arrangement).into()),
                ("names", names(arrangement).join(", ").into()),
                ("player", self.player.as_str().into()),
                ("head_probability", Cell::figure(probability, 0)),
            ];
            if let Some(Ranked { entry, score, tier }) = ranked {
                let (results, reply) = (entry.tally.results, entry.reply.map(|reply| reply.to_string()));
                columns.extend([("source", source_key(entry.source).into()), ("tier", (tier as u64).into())]);
                columns.extend(entry.weight.map(|weight| ("weight", Cell::figure(weight, 0))));
                columns.extend(reply.map(|reply| ("reply", reply.into())));
                let figures = [("score", score.value), ("low", score.low), ("high", score.high)];
                columns.extend(figures.map(|(name, figure)| (name, Cell::figure(figure, 0))));
                columns.extend([
                    ("games", results.games().into()),
                    ("distinct_games", results.distinct_games().into()),
                ]);
                columns.extend(["wins", "draws", "losses"].into_iter().zip(results.counts().map(Cell::from)));
            }
            columns
        }))
    }

    pub(super) fn squares_table(&self) -> Table {
        table(self.squares().into_iter().map(|((piece, square), share, effect)| {
            let mut columns = vec![
                ("piece", piece_name(piece).into()),
                ("square", square_name(square).into()),
                ("head_share", Cell::figure(share, 3)),
            ];
            if self.evidence.is_some() {
                let change =
                    effect.map_or([f64::NAN; 3], |it| [it.change.value, it.change.low, it.change.high]);
                columns.push(("games", effect.map_or(0, |effect| effect.games).into()));
                columns
                    .extend(["change", "low", "high"].into_iter().zip(change.map(|it| Cell::figure(it, 3))));
            }
            columns
        }))
    }
}

/// Every row has the same columns, so the first names them.
fn table(rows: impl Iterator<Item = Columns>) -> Table {
    let mut rows = rows.peekable();
    let mut table = Table::new(rows.peek().into_iter().flatten().map(|column| column.0));
    for row in rows {
        table.row(row.into_iter().map(|column| column.1));
    }
    table
}
