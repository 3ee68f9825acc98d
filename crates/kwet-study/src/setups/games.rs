//! Real games, on every thread, each kept in the journal so that a study can resume.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kwet_arena::{PlayoutSettings, Referee};
use kwet_core::{PlayerConfig, Registry};
use kwet_game::{Player, SeededRng, hash_words, seeded_rng};
use kwet_record::{Heading, Reader, Record};
use kwet_sittuyin::Arrangement;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Session;
use crate::error::Result;
use crate::game_table::{Circumstances, game_table};
use crate::session::countable;
use crate::setups::head::Guide;
use crate::setups::lab::{Lab, Pairing, Played, Stage, Way};
use crate::setups::screen::Screen;

/// A player with a node limit would repeat one game from one pair of set-ups, so this many plies are drawn.
pub(crate) const VARIED_PLIES: u32 = 20;
/// About a second of play for each file of the journal.
const GAMES_AN_ENTRY: usize = 8;

/// The purposes of the streams of chance.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Setup,
    Play,
    Screen,
    Sample,
    Shares,
    Probability,
}

/// What playing a game needs.
pub(crate) struct Players {
    pub guide: Guide,
    pub player: PlayerConfig,
    pub seed: u64,
}

/// A game as the journal holds it. Its set-ups follow from its number.
#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    half_points: u8,
    fingerprint: u64,
    /// Empty for a game that only chose.
    record: String,
}

impl Players {
    pub fn rng(&self, stream: Stream, number: usize) -> SeededRng {
        seeded_rng(self.seed, &[stream as u64, number as u64])
    }

    /// A kept record with the player's present name. Its model may have been renamed since, or named by its path.
    fn renamed(&self, text: String) -> String {
        let name = self.player.name();
        if text.is_empty() || text.contains(&format!("[White \"{name}\"]")) {
            return text;
        }
        let Some(Ok(mut record)) = Reader::new(text.as_bytes(), &Registry::standard()).next() else {
            return text;
        };
        record.set_players([name; 2]);
        record.to_text(&[])
    }

    /// Plays the study's game `number`.
    pub fn play(&self, stage: Stage, pairing: Pairing, number: usize, stop: &AtomicBool) -> Result<Kept> {
        let (board, _) = self.guide.arrange(pairing, &mut self.rng(Stream::Setup, number));
        let settings = PlayoutSettings { varied_plies: VARIED_PLIES, ..PlayoutSettings::default() };
        let playout = Referee::new(&[&self.guide.by_head, &self.player], settings, None).play(
            board,
            |_, ply| usize::from(ply >= VARIED_PLIES),
            &mut [self.rng(Stream::Play, number)],
            &|| stop.load(Relaxed),
        );
        let playout = countable(playout, &self.player)?;
        let mut record = String::new();
        if stage.is_reported() {
            let purpose = if stage == Stage::Survey { "survey" } else { "scores" };
            let heading = Heading {
                event: format!("kwet setups, {purpose}, seed {}", self.seed),
                round: Some((number + 1).to_string()),
                players: [self.player.name(); 2],
                opening: None,
            };
            record = Record::of_game(playout.board, &heading, &playout.termination).to_text(&[]);
        }
        Ok(Kept {
            half_points: playout.ending.half_points(Player::First) as u8,
            fingerprint: playout.fingerprint,
            record,
        })
    }
}

/// The [`Lab`] of a real study. Whatever it is asked depends only on the seed and on earlier results, so a
/// resumed study asks the same again, and is answered from the journal.
pub(crate) struct RealLab<'a, 's> {
    players: &'a Players,
    session: &'a Session<'s>,
    spent: usize,
    screens: usize,
    /// Whether the network has valued every arrangement.
    pub has_screened_all: bool,
    /// The reported games.
    records: Vec<String>,
    /// Added to the number of each game.
    first: usize,
}

impl<'a, 's> RealLab<'a, 's> {
    pub fn new(players: &'a Players, session: &'a Session<'s>, first: usize) -> Self {
        RealLab {
            players,
            session,
            spent: 0,
            screens: 0,
            has_screened_all: false,
            records: Vec::new(),
            first,
        }
    }

    /// Writes the reported games as records and as a table, to files of this `name`.
    pub fn write_games(&self, name: &str) -> Result<()> {
        let (player, registry) = (&self.players.player, Registry::standard());
        let read = |text: &String| {
            let record = Reader::new(text.as_bytes(), &registry).next()?.ok()?;
            let is_survey = record.tag("Event")?.contains("survey");
            Some((record.tag("Round")?.to_owned(), is_survey, crate::played::Played::of_record(&record)))
        };
        let games = Vec::from_par_iter(self.records.par_iter().filter_map(read));
        let rows = games.iter().map(|(round, is_survey, played)| {
            let (round, opening) = (round.clone(), if *is_survey { "survey" } else { "scores" });
            let (rules, nodes) = (player.game().rules(), player.limits().nodes);
            (Circumstances { round, rules, opening, players: [player.name(); 2], nodes }, played)
        });
        self.session.folder.write(&format!("{name}.csv"), game_table(rows).to_csv())?;
        self.session.folder.write(&format!("{name}.pgn"), self.records.concat())?;
        Ok(())
    }

    /// The games numbered from `first`.
    fn entry(&self, stage: Stage, pairings: &[Pairing], first: usize) -> Result<Vec<(Played, String)>> {
        let arrange = |(pairing, number): (&Pairing, usize)| {
            self.players.guide.arrange(*pairing, &mut self.players.rng(Stream::Setup, number)).1
        };
        let setups = Vec::from_iter(pairings.iter().zip(first..).map(arrange));
        // With the set-ups in the key, games are never recalled for others, whatever went differently before.
        let squares = setups.iter().flatten().flat_map(|setup| setup.pieces()).map(|piece| piece.1 as u64);
        let key = format!("{stage:?} {first} {:x}", hash_words(&Vec::from_iter(squares)));
        let kept = self.session.batch(&key, self.players.player.limits(), |on_game| {
            let play =
                |(place, &pairing)| self.players.play(stage, pairing, first + place, self.session.stop);
            pairings.par_iter().enumerate().map(play).inspect(|_| on_game()).collect()
        })?;
        let games =
            setups.into_iter().zip(kept).map(|(setups, Kept { half_points, fingerprint, record })| {
                (Played { setups, half_points, fingerprint }, self.players.renamed(record))
            });
        Ok(games.collect())
    }
}

impl Lab for RealLab<'_, '_> {
    fn shortlist(
        &mut self,
        side: Player,
        opponent: Way,
        count: usize,
        is_thorough: bool,
    ) -> Result<Vec<Arrangement>> {
        let mut rng = self.players.rng(Stream::Screen, self.screens);
        let screen = Screen::new(&self.players.guide, side, opponent, &mut rng);
        let is_full = is_thorough && screen.can_be_full();
        if is_full {
            self.session.begin("screening every arrangement");
        }
        self.screens += 1;
        self.has_screened_all |= is_full;
        screen.shortlist(count, is_full, &mut rng, self.session.stop)
    }

    fn play(&mut self, stage: Stage, pairings: &[Pairing]) -> Result<Vec<Played>> {
        if self.first == 0 {
            self.session.begin(stage.describe());
        } else {
            self.session.begin_check(pairings.len() as u64);
        }
        let entries = pairings.par_chunks(GAMES_AN_ENTRY).enumerate().with_max_len(1);
        let entries = entries.map(|(entry, pairings)| {
            self.entry(stage, pairings, self.first + self.spent + entry * GAMES_AN_ENTRY)
        });
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        self.spent += pairings.len();
        let keep = |(played, record): (Played, String)| {
            self.records.extend(Some(record).filter(|record| !record.is_empty()));
            played
        };
        Ok(entries.into_iter().flatten().map(keep).collect())
    }

    fn spent(&self) -> usize {
        self.spent
    }
}
