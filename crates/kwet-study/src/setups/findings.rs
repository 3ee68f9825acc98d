//! What a study found, and the figures that every form of it shares.

mod json;
mod page;
mod summary;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use kwet_game::{Game, Player, Square};
use kwet_sittuyin::{Arrangement, Sittuyin};
use kwet_stats::Interval;

use crate::session::Draft;
use crate::setups::curtain::Equilibrium;
use crate::setups::lab::Mixture;
use crate::setups::plan::{Plan, Source};
use crate::setups::scores::{Ranked, Tally, contrast};
use crate::setups::survey::{Effect, Placing, Survey};

const PIECES: [(char, &str); 5] =
    [('K', "Min-gyi"), ('F', "Sit-ke"), ('S', "Sin"), ('N', "Myin"), ('R', "Yattah")];

/// A set-up that is listed.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub arrangement: Arrangement,
    /// That the set-up head makes it.
    pub probability: f64,
    /// `None` for a sample.
    pub ranked: Option<Ranked>,
}

/// What games gave, besides the rows' scores.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub budget: usize,
    pub games: usize,
    /// That the side may choose among.
    pub arrangements: u64,
    pub has_screened_all: bool,
    pub equilibrium: Option<Equilibrium>,
    pub survey: Survey,
}

/// The answer to a [`Question`](super::Question).
///
/// Every score is Red's, also where the set-ups are Black's.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub game: Sittuyin,
    pub player: String,
    pub plan: Plan,
    pub rows: Vec<Row>,
    /// How often the set-up head makes each placing.
    pub head_shares: BTreeMap<Placing, f64>,
    /// `None` for samples.
    pub evidence: Option<Evidence>,
}

impl Answer {
    pub fn draft(&self, summary: Vec<String>) -> Draft {
        let sides = Player::BOTH.into_iter().filter(|&side| !self.rows_of(side).is_empty());
        let tables =
            Vec::from_iter(sides.map(|side| format!("{}\n{}", self.heading(side), self.table(side))));
        Draft {
            data: self.to_json(),
            summary,
            main_tables: tables.join("\n"),
            files: vec![("setups", self.setups_csv()), ("squares", self.squares_table())],
        }
    }

    fn fen(&self, arrangement: Arrangement) -> String {
        self.game.fen(&arrangement.facing(&self.game, self.plan.red()))
    }

    fn rows_of(&self, side: Player) -> Vec<&Row> {
        self.rows.iter().filter(|row| row.arrangement.side() == side).collect()
    }

    fn ranked(&self, side: Player) -> impl Iterator<Item = Ranked> {
        self.rows_of(side).into_iter().filter_map(|row| row.ranked)
    }

    fn equilibrium(&self) -> Option<&Equilibrium> {
        self.evidence.as_ref()?.equilibrium.as_ref()
    }

    /// Each side's, which is empty unless there is a curtain.
    pub fn mixtures(&self) -> [Mixture; 2] {
        let member = |Ranked { entry, .. }| {
            Some((entry.arrangement, entry.weight.filter(|_| entry.source == Source::Search)?))
        };
        Player::BOTH.map(|side| self.ranked(side).filter_map(member).collect())
    }

    fn tallies(&self, is_wanted: fn(Source) -> bool) -> Vec<Tally> {
        let entries = self.ranked(self.plan.side()).map(|ranked| ranked.entry);
        entries.filter(|entry| is_wanted(entry.source)).map(|entry| entry.tally).collect()
    }

    fn champions(&self) -> Vec<Tally> {
        self.tallies(|source| matches!(source, Source::Champion(_)))
    }

    /// The games that stand for the search's answer as a whole.
    fn learned(&self) -> Vec<Tally> {
        self.equilibrium()
            .map_or_else(|| self.tallies(|source| source == Source::Search), |mixed| vec![mixed.value])
    }

    /// Red's score with the search's answer. It is an average, since the highest score would be biased.
    fn value(&self) -> Option<Interval> {
        match self.learned().as_slice() {
            [] => None,
            [only] => Some(only.score(self.plan.standard.level)),
            several => Some(contrast(several, &[], self.plan.standard.level).within(0.0, 1.0)),
        }
    }

    /// The same, less Red's average score with the champions' set-ups.
    fn learned_less_champions(&self) -> Option<Interval> {
        let (learned, champions) = (self.learned(), self.champions());
        (!learned.is_empty() && !champions.is_empty())
            .then(|| contrast(&learned, &champions, self.plan.standard.level))
    }

    /// Every placing that the head or the survey made, by piece and then by square.
    fn squares(&self) -> Vec<(Placing, f64, Option<&Effect>)> {
        let effects = self.evidence.as_ref().map(|evidence| &evidence.survey.effects);
        let placings =
            BTreeSet::from_iter(self.head_shares.keys().chain(effects.into_iter().flat_map(BTreeMap::keys)));
        let describe = |placing: &Placing| {
            let share = self.head_shares.get(placing).copied().unwrap_or(0.0);
            (*placing, share, effects.and_then(|effects| effects.get(placing)))
        };
        let mut squares = Vec::from_iter(placings.into_iter().map(describe));
        squares.sort_by_key(|((letter, _), ..)| PIECES.iter().position(|piece| piece.0 == *letter));
        squares
    }
}

fn side_name(side: Player) -> &'static str {
    Sittuyin::RULEBOOK.sides[side.index()]
}

fn square_name(square: usize) -> String {
    Square(square as u8).to_string()
}

fn piece_name(letter: char) -> &'static str {
    PIECES.iter().find(|piece| piece.0 == letter).map_or("", |piece| piece.1)
}

fn names(arrangement: Arrangement) -> Vec<&'static str> {
    arrangement.names().into_iter().map(|name| name.name()).collect()
}

/// The same, each with its meaning.
fn glossed_names(arrangement: Arrangement) -> Vec<String> {
    arrangement.names().into_iter().map(|name| format!("{} ({})", name.name(), name.gloss())).collect()
}

/// Where a set-up came from, for people.
fn origin(source: Source) -> String {
    if let Source::Champion(place) = source {
        Arrangement::CHAMPIONS[place].into()
    } else {
        source_key(source)
    }
}

/// The same, for programs.
fn source_key(source: Source) -> String {
    match source {
        Source::Search => "learned".into(),
        Source::Own => "yours".into(),
        Source::Champion(place) => format!("game {}, {}", place / 2 + 1, side_name(Player::BOTH[place % 2])),
    }
}
