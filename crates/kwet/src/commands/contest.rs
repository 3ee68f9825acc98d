//! What `match` and `tournament` share: players, starts, clocks, and saving the games.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kwet_arena::{Effort, MatchResult, MatchSettings, PlayedGame, load_player};
use kwet_core::{AnyGame, Clock, Opening, PlayerConfig, PlayerSpec, Registry};
use kwet_game::{Player, seeded_rng};
use kwet_record::{Heading, Record};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::{count, note};
use crate::progress::Progress;
use crate::target::{Target, Targets};

/// Forfeits beyond this many are counted and saved, but not described.
const FORFEITS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Flags {
    /// Take the starts, in an order drawn by the seed, from an EPD, FEN, PGN or PDN file
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// Use only the first N plies of each game in the book
    #[arg(long, value_name = "N", requires = "book")]
    book_plies: Option<usize>,

    /// Random plies that begin each pair, after any set-up [default: 8, or 0 in a game with a set-up]
    #[arg(long, value_name = "N", conflicts_with = "book", value_parser = clap::value_parser!(u32).range(..=100))]
    opening_plies: Option<u32>,

    /// Seconds a game plus seconds a turn, such as 2+0.02, for each player without a limit of its own
    #[arg(long, value_name = "S+S")]
    clock: Option<Clock>,

    /// Milliseconds by which a player may overstep its clock, or an outside engine twice its ms [default: 100]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,

    /// Call a game a draw after this many plies [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_plies: Option<u32>,

    /// End a game once both players agree on its result, or the tables of either know it
    #[arg(long)]
    adjudicate: bool,

    /// Save the games as PGN, or as PDN for Kyar Kwet
    #[arg(long, visible_alias = "pdn", value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Replace output files that exist
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pub play: super::flags::Play,
}

/// A match or tournament, from its first player to its exit status.
pub struct Contest<'a> {
    game: &'a AnyGame,
    registry: &'a Registry,
    flags: &'a Flags,
    pub stop: Arc<AtomicBool>,
    /// Printed as they arise, and again in the result.
    pub warnings: Vec<String>,
    progress: Option<Progress>,
    played: u64,
    planned: u64,
    forfeits: usize,
    pub targets: Targets,
    records: Option<Target>,
    /// Reported once the result has been printed.
    failure: Option<Failure>,
}

impl<'a> Contest<'a> {
    /// Ctrl-C is caught from here on, so that no engine is left running.
    pub fn new(game: &'a AnyGame, context: &'a Context<'a>, flags: &'a Flags) -> Outcome<Self> {
        let mut targets = Targets::new(flags.force, context.inputs());
        flags.book.iter().for_each(|book| targets.inputs.add(book));
        Ok(Contest {
            game,
            registry: context.registry.games(),
            flags,
            stop: interrupt::flag(context)?,
            warnings: Vec::new(),
            progress: None,
            played: 0,
            planned: 0,
            forfeits: 0,
            targets,
            records: None,
            failure: None,
        })
    }

    pub fn warn(&mut self, warning: String) {
        match &mut self.progress {
            Some(progress) => progress.line(format!("warning: {warning}")),
            None => note(format!("warning: {warning}")),
        }
        self.warnings.push(warning);
    }

    pub fn enter(&mut self, spec: PlayerSpec) -> Outcome<PlayerConfig> {
        let spec = self.flags.clock.into_iter().fold(spec, PlayerSpec::or_clock);
        self.targets.inputs.add_player(&spec);
        let player = load_player(&spec, self.game, &self.stop)?;
        for warning in player.warnings() {
            if !self.warnings.contains(warning) {
                self.warn(warning.clone());
            }
        }
        Ok(player)
    }

    /// Reads the book and opens the file of games, for `matches` matches of `games` games.
    pub fn prepare(&mut self, games: u32, matches: u64) -> Outcome<MatchSettings> {
        let flags = self.flags;
        let mut settings = MatchSettings::new(games, flags.play.seed());
        settings.opening_plies = flags.opening_plies;
        settings.adjudicates = flags.adjudicate;
        settings.max_plies = flags.max_plies.unwrap_or(settings.max_plies);
        settings.margin = flags.margin.map_or(settings.margin, |ms| Duration::from_millis(ms.into()));
        self.planned = u64::from(games).next_multiple_of(2).saturating_mul(matches);
        if let Some(path) = &flags.book {
            settings.book = self.read_book(path)?;
        }
        self.records = flags.pgn.as_deref().map(|path| self.targets.plan(path)).transpose()?;
        self.records.iter_mut().try_for_each(Target::create)?;
        self.progress = Some(Progress::new("games"));
        Ok(settings)
    }

    /// A uniform sample of as many openings as there are pairs, so that a book of any size fits in memory.
    fn read_book(&mut self, path: &Path) -> Outcome<Vec<Opening>> {
        let (mut rng, mut sample, mut seen) = (seeded_rng(self.flags.play.seed(), &[]), Vec::new(), 0);
        let unread = super::book::read(
            self.game,
            self.registry,
            path,
            self.flags.book_plies,
            &self.stop,
            |opening| {
                seen += 1;
                if seen <= self.planned / 2 {
                    sample.push(opening);
                } else if let Some(kept) = sample.get_mut(rng.random_range(0..seen) as usize) {
                    *kept = opening;
                }
                Ok(())
            },
        )?;
        if let Some(problem) = unread {
            self.failure = Some(Failure::bad_input(&problem));
            self.warn(problem);
        }
        sample.shuffle(&mut rng);
        Ok(sample)
    }

    /// Shows and saves a game between two players, the first-named first. The file gets their `public` names.
    pub fn on_game(
        &mut self,
        played: &PlayedGame,
        names: [&str; 2],
        public: [&str; 2],
        settings: &MatchSettings,
    ) {
        self.played += 1;
        if let Some(forfeit) = played.playout.termination.forfeit() {
            self.forfeits += 1;
            if self.forfeits <= FORFEITS_SHOWN {
                let loser = names[usize::from(played.half_points() > 0)];
                self.warn(format!("game {}, {loser}, {forfeit}", self.played));
            }
        }
        if let Some(mut records) = self.records.take() {
            let text = self.record(played, public, settings).to_text(&[]);
            match records.write(|file| file.write_all(text.as_bytes())) {
                Ok(()) => self.records = Some(records),
                Err(failure) => {
                    self.failure = Some(failure);
                    self.stop.store(true, Ordering::Relaxed);
                }
            }
        }
        if let Some(progress) = &mut self.progress {
            progress.update(self.played, self.played as f64 / self.planned as f64);
        }
    }

    fn record(&self, played: &PlayedGame, names: [&str; 2], settings: &MatchSettings) -> Record {
        let heading = Heading {
            event: format!("kwet, seed {}", settings.seed),
            round: Some(format!("{}.{}", self.played.div_ceil(2), played.index % 2 + 1)),
            players: Player::BOTH.map(|side| names[usize::from(side != played.side)]),
            opening: played.opening.map(|place| settings.book[place].name.as_str()),
        };
        Record::of_game(played.playout.board.clone(), &heading, &played.playout.termination)
    }

    /// Warns of whatever keeps games out of a match's figures. Call it once play is over.
    pub fn review(&mut self, [a, b]: [&str; 2], result: &MatchResult) {
        self.progress = None;
        let (pairs, forfeited) = (result.games() / 2, result.forfeited_pairs.len());
        let effect = if result.is_spoiled() { "so it has no score" } else { "which widens the intervals" };
        if forfeited > 0 {
            self.warn(format!("{a} v {b} had a forfeit in {forfeited} of {pairs} pairs, {effect}"));
        }
        if result.is_abandoned {
            self.warn(format!("{a} v {b} was given up, because ten pairs running had a forfeit"));
        }
        if result.estimate().is_none() && !self.stop.load(Ordering::Relaxed) {
            self.failure = Some(Failure::Other(format!("{a} v {b} has no score, because of the forfeits")));
        }
    }

    /// Warns of an outside engine that searched far more than it was asked to. Only time can be enforced.
    pub fn check_effort(&mut self, player: &PlayerConfig, effort: Effort) {
        if let Some((limit, nodes)) = player.limits().nodes.zip(effort.nodes_per_turn())
            && player.is_outside()
            && nodes > 2.0 * limit as f64
        {
            self.warn(format!("{} searched {} nodes a move, and not {limit}", player.name(), count(nodes)));
        }
    }

    /// The warnings, as lines for the end of a table.
    pub fn footnotes(&self) -> String {
        self.warnings.iter().map(|warning| format!("Warning: {warning}\n")).collect()
    }

    /// The exit status.
    pub fn finish(self) -> Outcome {
        match self.failure {
            Some(failure @ Failure::Other(_)) => Err(failure),
            failure => interrupt::outcome(&self.stop).and(failure.map_or(Ok(()), Err)),
        }
    }
}

/// What a player really searched, such as `400 nodes in 1.2 ms`.
pub fn searched(effort: Effort) -> String {
    match effort.nodes_per_turn().zip(effort.ms_per_turn()) {
        Some((nodes, ms)) if nodes > 0.0 => format!("{} nodes in {ms:.1} ms", count(nodes)),
        Some((_, ms)) => format!("no nodes counted in {ms:.1} ms"),
        None => "no move".into(),
    }
}

/// The JSON of one match.
pub fn figures(names: [&str; 2], result: &MatchResult) -> Value {
    let mut data = json!({
        "players": names,
        "games": result.games(),
        "wins": result.wins,
        "draws": result.draws,
        "losses": result.losses,
        "forfeits": result.forfeits,
        "forfeits_by": result.forfeits_by,
        "adjudicated": result.adjudicated,
        "distinct_games": result.distinct_games,
        "pairs": result.pairs.counts(),
        "repeated_pairs": result.pairs.repeats(),
        "endings": result.endings,
        "plies": result.plies,
        "nodes": result.effort.map(|effort| effort.nodes),
        "seconds": result.effort.map(|effort| effort.time.as_secs_f64()),
        "nodes_per_move": result.effort.map(Effort::nodes_per_turn),
        "ms_per_move": result.effort.map(Effort::ms_per_turn),
    });
    // Without an estimate the keys stay, and are null.
    let estimate = json!(result.estimate());
    for figure in ["score", "elo", "normalised_elo"] {
        for key in ["", "_low", "_high"].map(|end| format!("{figure}{end}")) {
            data[&key] = estimate[&key].clone();
        }
    }
    data
}
