//! How the games go from each of several starts.

mod contrast;
mod lines;
mod matrix;
mod row;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use kwet_arena::PlayoutSettings;
use kwet_core::{Opening, PlayerConfig, Setup};
use kwet_game::Player;
use kwet_stats::Level;
use serde_json::json;

use self::contrast::Contrast;
use self::matrix::{CHAMPIONS, Families, LEARNED, RANDOM};
use self::row::Row;
use crate::error::{Result, refuse};
use crate::finding::{CHECK_GAMES, Checks, Claim, Standard, budget};
use crate::played::Sample;
use crate::report::Page;
use crate::series::{Series, check_size, games_kept, play_all};
use crate::words::counted;
use crate::{Findings, SCORE_VARIANCE, Session, StudyFolder, WANTED_DIFFERENCE};

/// The most lines in one study.
const MAX_LINES: usize = 10_000;
/// The most games in a study whose size nobody has chosen.
const USUAL_MOST: usize = 10_000;
/// Added to the first number of a stream of chance, for the games that check its findings.
const CHECK: u64 = 16;

/// Starts to be scored, and the player who plays both sides of each.
pub struct Openings {
    series: Vec<Series>,
    /// For a matrix, whose cells are the series row by row.
    families: Option<Families>,
}

impl Openings {
    /// Every way to play the first `depth` plies. Of orders that reach one position, the first stands for all.
    ///
    /// # Errors
    /// If the game begins with a set-up, or there are over 10,000 lines.
    pub fn first_moves(player: &PlayerConfig, depth: u32) -> Result<Self> {
        let game = player.game();
        if game.has_setup() {
            return refuse(format!("{} begins with a set-up, so it has no first moves", game.rules()));
        }
        let mut lines = vec![game.board()];
        for _ in 0..depth {
            let (mut longer, mut reached) = (Vec::new(), HashSet::new());
            for line in &lines {
                for turn in line.legal_turns() {
                    let mut line = line.clone();
                    line.push(&turn);
                    if line.ending().is_none() && reached.insert(line.keys().last().copied()) {
                        longer.push(line);
                    }
                }
                Self::check_lines(longer.len())?;
            }
            lines = longer;
        }
        Self::book(
            player,
            lines.into_iter().map(|board| Opening { name: board.moves().join(" "), board }).collect(),
        )
    }

    /// Whether one study can have so many lines.
    ///
    /// # Errors
    /// If they are over 10,000.
    pub fn check_lines(lines: usize) -> Result<()> {
        if lines > MAX_LINES {
            return refuse(format!("that is over the limit of {MAX_LINES} lines for one study"));
        }
        Ok(())
    }

    /// The openings of a book. One that stops during the set-up is finished as the player's `setup=` says.
    ///
    /// # Errors
    /// If one cannot be played, or there are none or over 10,000.
    pub fn book(player: &PlayerConfig, book: Vec<Opening>) -> Result<Self> {
        Self::check_lines(book.len())?;
        if book.is_empty() {
            return refuse("there is no opening to play");
        }
        if let Some(fault) = book.iter().find_map(|opening| opening.fault(player.game().rules())) {
            return refuse(fault);
        }
        let series = book.into_iter().zip(0..).map(|(Opening { name, board }, place)| Series {
            opening: Some(name),
            start: board,
            ..Series::new([0, place, 0], 0, player)
        });
        Ok(Openings { series: series.collect(), families: None })
    }

    /// The game's named openings against each other, beside learned, championship and random set-ups. A member
    /// of a named family is drawn by the player's set-up head if `by_head`, and otherwise uniformly.
    ///
    /// # Errors
    /// If the game names no set-ups, or `by_head` is asked of a player who is no model.
    pub fn named(player: &PlayerConfig, by_head: bool) -> Result<Self> {
        let game = player.game();
        let Some(catalogue) = game.board().setup_catalogue().filter(|found| !found.openings.is_empty())
        else {
            return refuse(format!("{} has no named set-ups", game.rules()));
        };
        let members = if by_head { Setup::HEAD } else { Setup::RANDOM };
        let mut ways = Vec::from_iter(catalogue.openings.iter().map(|&name| (name, members.within(name))));
        ways.extend(player.model().map(|_| (LEARNED, Setup::HEAD)));
        ways.extend(catalogue.champions[0].first().map(|_| (CHAMPIONS, Setup::RANDOM)));
        ways.push((RANDOM, Setup::RANDOM));
        let way = |(name, setup): &(&str, Setup), side: Player| -> Result<_> {
            let listed = catalogue.champions[side.index()].iter().filter(|_| *name == CHAMPIONS);
            // A champion's pieces go down in the opposite order to search's. Saved studies depend on that.
            let listed = listed.map(|drops| drops.iter().rev().copied().collect()).collect();
            Ok((player.clone().with_setup(setup)?, listed))
        };
        let mut series = Vec::new();
        for (first, row) in ways.iter().zip(0..) {
            for (second, column) in ways.iter().zip(0..) {
                series.push(Series {
                    opening: Some(format!("{} v {}", first.0, second.0)),
                    ways: [way(first, Player::First)?, way(second, Player::Second)?],
                    ..Series::new([1, row, column], 0, player)
                });
            }
        }
        let names = ways.into_iter().map(|(name, _)| name).collect();
        Ok(Openings { series, families: Some(Families { game: game.clone(), catalogue, names, by_head }) })
    }

    /// The number of lines, or of cells in the matrix.
    pub fn starts(&self) -> usize {
        self.series.len()
    }

    /// `games`, or more if `folder` has more from any start. So a study never shrinks.
    pub fn games_each(&self, games: u32, folder: &StudyFolder) -> u32 {
        self.series.iter().map(|series| games_kept(folder, series.id) as u32).fold(games, u32::max)
    }

    /// The games in the study, if each start gets `games`.
    ///
    /// # Errors
    /// If that is none, or too many.
    pub fn total_games(&self, games: u32) -> Result<u64> {
        let total = self.starts() as u64 * u64::from(games);
        check_size(total).map(|()| total)
    }

    /// The least difference between two lines, or two set-ups of the matrix, that `games` games from each start would find.
    fn least_difference_at(&self, games: u32, level: Level) -> f64 {
        let count = self.families.as_ref().map_or(self.starts(), |families| families.names.len());
        // The lead of one set-up over another is known as well as the score of `count` cells.
        let starts = if self.families.is_some() { count as f64 } else { 1.0 / count.min(2) as f64 };
        level
            .shared_by(count * (count - 1) / 2)
            .least_difference(SCORE_VARIANCE / (starts * f64::from(games)), f64::INFINITY)
    }

    /// The least difference in score that the study in `folder` would find, with `games` games from each start.
    ///
    /// # Errors
    /// If the folder's journal cannot be read.
    pub fn least_difference(&self, games: u32, folder: &StudyFolder) -> Result<f64> {
        Ok(self.least_difference_at(games, folder.level(&games.to_string())?))
    }

    /// The games from each start that find [`WANTED_DIFFERENCE`], as far as ten thousand in all allow. At least 20.
    pub fn usual_games(&self) -> u32 {
        let is_enough = |&games: &u32| {
            self.starts() * (games as usize + 10) > USUAL_MOST
                || self.least_difference_at(games, Level::NINETY_FIVE.at_look(1)) <= WANTED_DIFFERENCE
        };
        (20..).step_by(10).find(is_enough).expect("some number is too many")
    }

    /// Plays `games` games from each start, checks what they show with a longer search, and writes the report.
    ///
    /// # Errors
    /// See [`StudyError`](crate::StudyError).
    pub fn run(mut self, games: u32, playout: PlayoutSettings, mut session: Session<'_>) -> Result<Findings> {
        self.total_games(games)?;
        self.series.iter_mut().for_each(|series| series.games = games.into());
        let player = &self.series[0].player;
        let standard =
            Standard { level: session.look(games.to_string())?, knows_the_rules: player.knows_the_rules() };
        let played = play_all(&self.series, "games", playout, &mut session)?;
        let level = standard.level.shared_by(played.len());
        let names = self.series.iter().map(|series| series.opening.as_deref().unwrap_or_default());
        let rows = Vec::from_iter(names.zip(&played).map(|(name, games)| Row::of(name, games, level)));

        let rules = player.game().rules();
        let mut page = Page::new(format!("Openings of {}", rules.title())).with_key(player.game());
        let (mut draft, claims) = match &self.families {
            Some(families) => families.describe(&rows, standard, &mut page),
            None => lines::describe(player.game(), &rows, standard, &mut page),
        };
        let checks = self.check(claims, standard.level, playout, &mut session)?;
        draft.summary = match standard.knows_the_rules {
            true => [checks.summary(), draft.summary].concat(),
            false => vec![Standard::disclaimer(player.name())],
        };
        let (total, all) = (rows.len() as u64 * u64::from(games), Sample::of(played.iter().flatten()));
        draft.summary.push(format!(
            "This rests on {}, {} of them distinct, in which {} played both sides at {}. They ended by {}.",
            counted(total, "game"),
            all.0.len(),
            player.name(),
            budget(player.limits()),
            all.endings_in_words()
        ));
        (draft.data["rules"], draft.data["player"]) = (json!(rules.resolved()), json!(player.name()));
        (draft.data["games"], draft.data["distinct_games"]) = (json!(total), json!(all.0.len()));
        (draft.data["conduct"], draft.data["findings"]) = (json!(playout), checks.json());
        draft.data["endings"] = json!(all.endings());
        session.publish(&page, "results.json", draft)
    }

    /// Plays as many games again, with a longer search, from the starts that the claims rest on.
    fn check(
        &self,
        claims: Vec<Claim<Contrast>>,
        level: Level,
        playout: PlayoutSettings,
        session: &mut Session<'_>,
    ) -> Result<Checks<Contrast>> {
        let mut checks = Checks::new(claims, &self.series[0].player);
        let starts = BTreeSet::from_iter(checks.claims.iter().flat_map(|claim| claim.test.starts()));
        if !starts.is_empty() {
            session.begin_check(starts.iter().map(|&start| self.series[start].games).sum());
            let again = |&start: &usize| {
                let series @ Series { id: [kind, row, column], .. } = &self.series[start];
                Series { id: [CHECK + kind, *row, *column], player: checks.player.clone(), ..series.clone() }
            };
            let played = play_all(&Vec::from_iter(starts.iter().map(again)), CHECK_GAMES, playout, session)?;
            let means = BTreeMap::from_iter(
                starts.into_iter().zip(played.iter().map(|games| Sample::of(games).mean_score())),
            );
            checks.measure(level, |contrast, level| Some(contrast.measure(|start| means[&start], level)));
        }
        Ok(checks)
    }
}
