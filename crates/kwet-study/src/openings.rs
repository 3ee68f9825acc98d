//! How the games go from each of several starts.

mod lines;
mod matrix;

use std::collections::HashSet;

use kwet_arena::{Entrant, Opening, Setup, Transcript};
use kwet_game::{Game, Phase, Player};
use kwet_report::{Cell, StudyFolder, Table};
use kwet_sittuyin::{Arrangement, NamedOpening, Sittuyin};
use kwet_stats::{Interval, Level, Mean, Results};
use serde_json::{Value, json};

use crate::played::{Played, Sample};
use crate::referee::{Arranger, Series};
use crate::session::{check_size, games_kept};
use crate::words::counted;
use crate::{Findings, Session, StudyError};

/// The most lines in one study.
pub const MAX_LINES: usize = 10_000;

const LEARNED: &str = "Learned";
const CHAMPIONS: &str = "Champions' six";
const RANDOM: &str = "Random";

/// Starts to be scored, and the player who plays both sides of each.
pub struct Openings<G: Game> {
    series: Vec<Series<G>>,
    /// For a matrix, whose cells are the series row by row.
    families: Option<matrix::Families>,
}

impl<G: Game> Openings<G> {
    /// Every way to play the first `depth` plies. Of orders that reach one position, the first stands for all.
    ///
    /// # Errors
    /// If the game begins with a set-up, or there are over [`MAX_LINES`] lines.
    pub fn first_moves(game: &G, player: &Entrant<G>, depth: u32) -> Result<Self, StudyError> {
        if game.phase(&game.start()) == Phase::Setup {
            return Err(StudyError::Refused(format!(
                "{} begins with a set-up, so it has no first moves",
                game.rules()
            )));
        }
        let mut lines = vec![Transcript::new(game, game.start())];
        for _ in 0..depth {
            let (mut longer, mut reached) = (Vec::new(), HashSet::new());
            for line in &lines {
                for turn in game.turns(line.position().state()) {
                    let mut line = line.clone();
                    line.push(turn);
                    if line.position().ending().is_none() && reached.insert(game.key(line.position().state()))
                    {
                        longer.push(line);
                    }
                }
                check_lines(longer.len())?;
            }
            lines = longer;
        }
        let name = |line: &Transcript<G>| {
            Vec::from_iter(line.turns().iter().map(|turn| turn.text.as_str())).join(" ")
        };
        Self::of_lines(game, player, lines.into_iter().map(|line| (name(&line), line)).collect())
    }

    /// The openings of a book. One that stops during the set-up is finished as the player's `setup=` says.
    ///
    /// # Errors
    /// If one cannot be played, or there are none or over [`MAX_LINES`].
    pub fn book(game: &G, player: &Entrant<G>, book: &[Opening]) -> Result<Self, StudyError> {
        let line = |opening: &Opening| Ok((opening.name.clone(), opening.transcript(game)?));
        Self::of_lines(game, player, book.iter().map(line).collect::<Result<_, StudyError>>()?)
    }

    fn of_lines(
        game: &G,
        player: &Entrant<G>,
        lines: Vec<(String, Transcript<G>)>,
    ) -> Result<Self, StudyError> {
        check_lines(lines.len())?;
        if lines.is_empty() {
            return Err(StudyError::Refused("there is no opening to play".into()));
        }
        let series = lines.into_iter().zip(0..).map(|((name, start), place)| Series {
            opening: Some(name),
            start,
            ..Series::new([0, place, 0], 0, game, player)
        });
        Ok(Openings { series: series.collect(), families: None })
    }

    /// Sittuyin's named openings against each other, beside learned, championship and random set-ups. A member
    /// of a named family is drawn by the player's set-up head if `by_head`, and otherwise uniformly.
    ///
    /// # Errors
    /// If the game is not Sittuyin, or `by_head` is asked of a player who is no model.
    pub fn named(game: &G, player: &Entrant<G>, by_head: bool) -> Result<Self, StudyError> {
        if G::RULEBOOK.game != Sittuyin::RULEBOOK.game {
            return Err(StudyError::Refused(format!("{} has no named set-ups", game.rules())));
        }
        let members = if by_head { Setup::HEAD } else { Setup::RANDOM };
        let mut ways =
            Vec::from_iter(NamedOpening::ALL.iter().map(|&named| (named.name(), members.within(named))));
        ways.extend(player.model().map(|_| (LEARNED, Setup::HEAD)));
        ways.extend([(CHAMPIONS, Setup::RANDOM), (RANDOM, Setup::RANDOM)]);
        let arranger = |(name, setup): (&str, Setup), side: Player| {
            let listed = Arrangement::championship(side).into_iter().filter(|_| name == CHAMPIONS);
            let listed = listed.map(|arrangement| arrangement.drops().collect()).collect();
            Ok::<_, StudyError>(Arranger { player: player.clone().with_setup(setup)?, listed })
        };
        let mut series = Vec::new();
        for (&red, row) in ways.iter().zip(0..) {
            for (&black, column) in ways.iter().zip(0..) {
                series.push(Series {
                    opening: Some(format!("{} v {}", red.0, black.0)),
                    arrangers: [arranger(red, Player::First)?, arranger(black, Player::Second)?],
                    ..Series::new([1, row, column], 0, game, player)
                });
            }
        }
        let names = ways.into_iter().map(|(name, _)| name).collect();
        Ok(Openings { series, families: Some(matrix::Families { names, by_head }) })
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
    pub fn total_games(&self, games: u32) -> Result<u64, StudyError> {
        let total = self.starts() as u64 * u64::from(games);
        check_size(total).map(|()| total)
    }

    /// Plays `games` games from each start, and writes the report.
    ///
    /// # Errors
    /// See [`StudyError`].
    pub fn run(mut self, games: u32, mut session: Session<'_>) -> Result<Findings, StudyError> {
        self.total_games(games)?;
        self.series.iter_mut().for_each(|series| series.games = games.into());
        let played = session.play(&self.series)?;
        let level = Level::NINETY_FIVE.shared_by(played.len());
        let names = self.series.iter().map(|series| series.opening.as_deref().unwrap_or_default());
        let rows = Vec::from_iter(names.zip(&played).map(|(name, games)| Row::of(name, games, level)));

        let (rules, player) = (self.series[0].start.position().game().rules(), &self.series[0].player);
        let mut page = session.page(format!("Openings of {rules}"));
        let mut draft = match &self.families {
            Some(families) => families.describe(&rows, &mut page),
            None => lines::describe(G::RULEBOOK, &rows, &mut page),
        };
        let (total, distinct) =
            (rows.len() as u64 * u64::from(games), Sample::of(played.iter().flatten()).0.len());
        let nodes = player.limits().nodes.map_or(String::new(), |nodes| format!(" at {nodes} nodes a move"));
        draft.summary.push(format!(
            "This rests on {}, {distinct} of them distinct, in which {} played both sides{nodes}. \
             A stronger or weaker player may rank the openings otherwise.",
            counted(total, "game"),
            player.name()
        ));
        (draft.data["rules"], draft.data["player"]) = (json!(rules.resolved()), json!(player.name()));
        (draft.data["games"], draft.data["distinct_games"]) = (json!(total), json!(distinct));
        session.publish(page, draft)
    }
}

fn check_lines(lines: usize) -> Result<(), StudyError> {
    if lines > MAX_LINES {
        return Err(StudyError::Refused(format!(
            "that is over the limit of {MAX_LINES} lines for one study"
        )));
    }
    Ok(())
}

/// The games of one start, from the first player's side.
struct Row<'a> {
    name: &'a str,
    /// Where the first of them began.
    fen: &'a str,
    sample: Sample<'a>,
    results: Results,
    mean: Mean,
    /// It holds together with those of all the other rows.
    score: Interval,
}

impl<'a> Row<'a> {
    fn of(name: &'a str, games: &'a [Played], level: Level) -> Self {
        let sample = Sample::of(games);
        let (results, mean) = (sample.results(), sample.mean_score());
        let score = results.score(level).expect("every series has a game");
        Row { name, fen: &games[0].first_fen, sample, results, mean, score }
    }

    fn json(&self) -> Value {
        let mut data = self.sample.counts();
        (data["name"], data["score"]) = (json!(self.name), json!(self.score.value));
        (data["low"], data["high"]) = (json!(self.score.low), json!(self.score.high));
        data
    }
}

/// A line for each row, with one more column at the end for each of `extra`.
fn table<'a>(extra: &[&str], rows: impl IntoIterator<Item = (&'a Row<'a>, Vec<Cell>)>) -> Table {
    let headings = ["Opening", "Score", "Low", "High", "Wins", "Draws", "Losses", "Capped", "Distinct"];
    let mut table = Table::new(headings.iter().chain(extra).copied());
    for (row, extra) in rows {
        let Interval { value, low, high } = row.score;
        let counts =
            row.results.counts().into_iter().chain([row.sample.capped(), row.results.distinct_games()]);
        let cells = [value, low, high]
            .map(|figure| Cell::figure(figure, 3))
            .into_iter()
            .chain(counts.map(Cell::from));
        table.row([row.name.into()].into_iter().chain(cells).chain(extra));
    }
    table
}

/// Each index's tier, from 1.
fn tier_numbers(tiers: &[Vec<usize>]) -> Vec<u64> {
    let mut numbers = vec![0; tiers.iter().map(Vec::len).sum()];
    for (tier, number) in tiers.iter().zip(1..) {
        tier.iter().for_each(|&index| numbers[index] = number);
    }
    numbers
}

const ABOUT_TIERS: &str = "A tier is the best that are left, with all that are not found to be worse than it. The \
    highest score of many is flattered by luck, so trust the intervals and tiers, not the order.";
