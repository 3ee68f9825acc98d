//! Finished games, with all that a study counts in them.

use std::collections::{BTreeMap, HashMap};

use kwet_arena::Playout;
use kwet_core::Termination;
use kwet_game::{Phase, Player};
use kwet_record::Record;
use kwet_stats::{Mean, Results};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::words::list;

/// A balance of material counts once it has stood for this many plies. Until then an exchange may be half done.
const SETTLED: u32 = 3;

/// The journal stores these, so their fields do not change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Played {
    /// Every turn, those of the set-up and opening included, with spaces between.
    pub moves: String,
    /// The position in which the player began to search.
    pub first_fen: String,
    pub last_fen: String,
    /// The turns between those two.
    pub plies: u32,
    /// The first player's result: 0, 1 or 2.
    pub half_points: usize,
    pub ending: String,
    /// A hash of the positions from `first_fen` on, so that two orders of one set-up give one game.
    pub fingerprint: u64,
    /// For each special rule, how often each side used it.
    pub uses: Vec<[u32; 2]>,
    /// The first player's lead in each kind of piece, for each balance of material that lasted.
    pub leads: Vec<i8>,
}

impl Played {
    pub fn of(playout: &Playout) -> Played {
        let mut replay = playout.board.clone();
        replay.truncate(playout.opening_plies);
        let mut played = Played {
            moves: playout.board.moves().join(" "),
            first_fen: replay.fen(),
            last_fen: playout.board.fen(),
            plies: playout.plies() as u32,
            half_points: playout.ending.half_points(Player::First),
            ending: playout.ending.reason.into(),
            fingerprint: playout.fingerprint,
            uses: vec![[0; 2]; replay.census().special_rules.len()],
            leads: Vec::new(),
        };
        // The material, and the plies for which it has stood.
        let (mut material, mut standing) = (Vec::new(), 0);
        for turn in &playout.board.turns()[playout.opening_plies..] {
            for (rule, uses) in played.uses.iter_mut().enumerate() {
                uses[replay.to_act().index()] += replay.rule_uses(turn, rule);
            }
            replay.push(turn);
            let before = std::mem::replace(&mut material, replay.piece_counts());
            standing = if material == before { standing + 1 } else { 1 };
            if standing == SETTLED {
                played.leads.extend(material.iter().map(|[first, second]| first.wrapping_sub(*second) as i8));
            }
        }
        played
    }

    /// What a row of `games.csv` needs of a game that began with its set-up, and that no forfeit ended.
    pub fn of_record(Record { board, .. }: &Record) -> Played {
        let (mut start, ending) = (board.restarted(), board.ending().unwrap_or(Termination::PLY_CAP));
        for turn in board.turns() {
            if start.phase() != Phase::Setup {
                break;
            }
            start.push(turn);
        }
        Played {
            first_fen: start.fen(),
            last_fen: board.fen(),
            plies: (board.turns().len() - start.turns().len()) as u32,
            half_points: ending.half_points(Player::First),
            ending: ending.reason.into(),
            ..Played::default()
        }
    }

    pub fn is_capped(&self) -> bool {
        self.ending == Termination::PLY_CAP.reason
    }

    pub fn score(&self) -> f64 {
        self.half_points as f64 / 2.0
    }

    /// The winner's index.
    pub fn winner(&self) -> Option<usize> {
        [Some(1), None, Some(0)][self.half_points]
    }
}

/// Some games: each distinct one, and the times that it was played.
pub(crate) struct Sample<'a>(pub Vec<(&'a Played, u64)>);

impl<'a> Sample<'a> {
    pub fn of(games: impl IntoIterator<Item = &'a Played>) -> Self {
        let (mut distinct, mut places) = (Vec::new(), HashMap::new());
        for game in games {
            let place = *places.entry(game.fingerprint).or_insert(distinct.len());
            if place == distinct.len() {
                distinct.push((game, 0));
            }
            distinct[place].1 += 1;
        }
        Sample(distinct)
    }

    /// Over the games in which the measure has a value.
    pub fn mean(&self, measure: impl Fn(&Played) -> Option<f64>) -> Option<Mean> {
        Mean::of(self.0.iter().filter_map(|&(game, copies)| Some((measure(game)?, copies))))
    }

    pub fn mean_score(&self) -> Mean {
        self.mean(|game| Some(game.score())).expect("every series has a game")
    }

    /// The first player's.
    pub fn results(&self) -> Results {
        let mut results = Results::default();
        self.0.iter().for_each(|&(game, copies)| results.add(game.half_points, copies));
        results
    }

    pub fn count(&self, matches: impl Fn(&Played) -> bool) -> u64 {
        self.0.iter().filter(|(game, _)| matches(game)).map(|&(_, copies)| copies).sum()
    }

    pub fn capped(&self) -> u64 {
        self.count(Played::is_capped)
    }

    /// The number of games that ended each way.
    pub fn endings(&self) -> BTreeMap<&'a str, u64> {
        let mut endings = BTreeMap::new();
        self.0.iter().for_each(|&(game, copies)| *endings.entry(game.ending.as_str()).or_default() += copies);
        endings
    }

    /// Such as `repetition (60%) and checkmate (40%)`.
    pub fn endings_in_words(&self) -> String {
        let (mut endings, games) = (Vec::from_iter(self.endings()), self.count(|_| true) as f64);
        endings.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        list(
            endings.into_iter().map(|(way, count)| format!("{way} ({:.0}%)", 100.0 * count as f64 / games)),
            "and",
        )
    }

    /// The counts that every study reports, as a JSON object.
    pub fn counts(&self) -> Value {
        let results = self.results();
        let [wins, draws, losses] = results.counts();
        json!({
            "games": results.games(),
            "distinct_games": results.distinct_games(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "capped": self.capped(),
        })
    }
}
