//! What `match` and `tournament` share: players, starts, clocks, and saving the games.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kwet_arena::{
    Clock, Effort, Entrant, MatchResult, MatchSettings, Offence, Opening, PlayedGame, PlayerError, PlayerSpec,
};
use kwet_game::{Game, Player, seeded_rng};
use kwet_record::Record;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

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

    /// Save the games as PGN, or as PDN for Kyar Kwet
    #[arg(long, visible_alias = "pdn", value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Replace output files that exist
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pub play: super::Play,
}

/// A match or tournament, from its first player to its exit status.
pub struct Contest<'a, G> {
    game: &'a G,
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

impl<'a, G: Game> Contest<'a, G> {
    /// Ctrl-C is caught from here on, so that no engine is left running.
    pub fn new(game: &'a G, flags: &'a Flags) -> Outcome<Self> {
        let mut targets = Targets::new(flags.force);
        flags.book.iter().for_each(|book| targets.inputs.add(book));
        Ok(Contest {
            game,
            flags,
            stop: interrupt::flag()?,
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

    pub fn enter(&mut self, spec: PlayerSpec) -> Outcome<Entrant<G>> {
        let spec = self.flags.clock.into_iter().fold(spec, PlayerSpec::or_clock);
        self.targets.inputs.add_player(&spec);
        let entrant = match Entrant::unless_stopped(&spec, self.game, &self.stop) {
            Err(PlayerError::Interrupted) => return Err(Failure::Interrupted),
            entrant => entrant?,
        };
        for warning in entrant.warnings() {
            if !self.warnings.contains(warning) {
                self.warn(warning.clone());
            }
        }
        Ok(entrant)
    }

    /// Reads the book and opens the file of games, for `matches` matches of `games` games.
    pub fn prepare(&mut self, games: u32, matches: u64) -> Outcome<MatchSettings> {
        let flags = self.flags;
        let mut settings = MatchSettings::new(games, flags.play.seed());
        settings.opening_plies = flags.opening_plies;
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
        let unread = super::book::read(self.game, path, self.flags.book_plies, &self.stop, |opening| {
            seen += 1;
            if seen <= self.planned / 2 {
                sample.push(opening);
            } else if let Some(kept) = sample.get_mut(rng.random_range(0..seen) as usize) {
                *kept = opening;
            }
        })?;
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
        if let Some(forfeit) = &played.forfeit {
            self.forfeits += 1;
            if self.forfeits <= FORFEITS_SHOWN {
                let loser = names[usize::from(played.half_points() > 0)];
                self.warn(format!("game {}, {loser}, {forfeit}", self.played));
            }
        }
        if let Some(mut records) = self.records.take() {
            let text = self.record(played, public, settings).to_text(&[]).map_err(io::Error::other);
            match records.write(|file| file.write_all(text?.as_bytes())) {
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

    /// It has no date, so that a seed gives the same file.
    fn record(&self, played: &PlayedGame, names: [&str; 2], settings: &MatchSettings) -> Record {
        let fen = played.fen.clone().unwrap_or_else(|| self.game.fen(&self.game.start()));
        let moves = played.turns.iter().map(|turn| turn.text.clone()).collect();
        let mut record = Record::new(self.game.rules().clone(), fen, moves, Some(played.ending).into());
        record.set_tag("Event", format!("kwet, seed {}", settings.seed));
        record.set_tag("Round", format!("{}.{}", self.played.div_ceil(2), played.index % 2 + 1));
        record.set_tag("White", names[usize::from(played.side != Player::First)]);
        record.set_tag("Black", names[usize::from(played.side == Player::First)]);
        if let Some(place) = played.opening {
            record.set_tag("Opening", &settings.book[place].name);
        }
        // `Termination` takes only the words of the PGN standard, so the reason has a tag of its own.
        let termination = match played.forfeit.as_ref().map(|forfeit| forfeit.offence) {
            None if played.ending.reason == "ply cap" => "adjudication",
            None => "normal",
            Some(Offence::Time) => "time forfeit",
            Some(Offence::IllegalMove) => "rules infraction",
            Some(_) => "abandoned",
        };
        record.set_tag("Termination", termination);
        let detail = played.forfeit.as_ref().map_or(String::new(), |forfeit| format!(": {}", forfeit.detail));
        record.set_tag("Ending", format!("{}{detail}", played.ending.reason));
        record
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
    pub fn check_effort(&mut self, entrant: &Entrant<G>, effort: Effort) {
        if let Some((limit, nodes)) = entrant.limits().nodes.zip(effort.nodes_per_turn())
            && entrant.is_outside()
            && nodes > 2.0 * f64::from(limit)
        {
            self.warn(format!("{} searched {} nodes a move, and not {limit}", entrant.name(), count(nodes)));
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
