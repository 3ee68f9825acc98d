//! Real games, on every thread, each kept in the journal so that a study can resume.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kwet_arena::{Entrant, Seat};
use kwet_game::{Game, Player, SeededRng, hash_words, seeded_rng};
use kwet_record::{Reader, Record};
use kwet_report::StudyFolder;
use kwet_sittuyin::{Arrangement, Sittuyin};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Progress;
use crate::error::{Result, SetupsError};
use crate::head::Guide;
use crate::lab::{Lab, Pairing, Played, Stage, Way};
use crate::screen::Screen;

/// A player with a node limit would repeat one game from one pair of set-ups, so this many plies are drawn.
pub(crate) const VARIED_PLIES: usize = 20;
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
    pub player: Entrant<Sittuyin>,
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
        let Some(Ok(mut record)) = Reader::new(text.as_bytes()).next() else { return text };
        ["White", "Black"].into_iter().for_each(|side| record.set_tag(side, name));
        record.to_text(&[]).expect("every turn was legal")
    }

    /// Plays the study's game `number`.
    pub fn play(&self, stage: Stage, pairing: Pairing, number: usize, stop: &AtomicBool) -> Result<Kept> {
        let (mut transcript, _) = self.guide.arrange(pairing, &mut self.rng(Stream::Setup, number));
        let (drops, mut rng) = (transcript.turns().len(), self.rng(Stream::Play, number));
        let (mut opener, mut seat) = (Seat::new(&self.guide.by_head), Seat::new(&self.player));
        let is_stopped = || stop.load(Relaxed);
        let ending = loop {
            if let Some(ending) = transcript.position().ending() {
                break ending;
            }
            let choice = if transcript.turns().len() < drops + VARIED_PLIES {
                opener.choose_loosely(&transcript, &self.guide.by_head.limits(), &mut rng, &is_stopped)
            } else {
                seat.choose(&transcript, &self.player.limits(), &mut rng, &is_stopped)
            };
            // A turn that was hurried must not decide a game.
            if is_stopped() {
                return Err(SetupsError::Interrupted);
            }
            transcript.push(choice?.expect("a game that has not ended has a legal turn").turn);
        };
        let mut text = String::new();
        if stage.is_reported() {
            let (game, moves) = (&self.guide.game, transcript.turns().iter().map(|turn| turn.text.clone()));
            let mut record = Record::new(
                game.rules().clone(),
                game.fen(&game.start()),
                moves.collect(),
                Some(ending).into(),
            );
            let purpose = if stage == Stage::Survey { "survey" } else { "scores" };
            record.set_tag("Event", format!("kwet setups, {purpose}, seed {}", self.seed));
            record.set_tag("Round", (number + 1).to_string());
            record.set_tag("White", self.player.name());
            record.set_tag("Black", self.player.name());
            record.set_tag("Ending", ending.reason);
            text = record.to_text(&[]).expect("every turn was legal");
        }
        Ok(Kept {
            half_points: ending.winner.map_or(1, |winner| if winner == Player::First { 2 } else { 0 }),
            fingerprint: hash_words(&transcript.position().keys()[drops..]),
            record: text,
        })
    }
}

/// The [`Lab`] of a real study. Whatever it is asked depends only on the seed and on earlier results, so a
/// resumed study asks the same again, and is answered from the journal.
pub(crate) struct Arena<'a, F> {
    players: &'a Players,
    folder: &'a StudyFolder,
    stop: &'a AtomicBool,
    progress: Mutex<(Progress, F)>,
    spent: usize,
    screens: usize,
    /// Whether the network has valued every arrangement.
    pub has_screened_all: bool,
    /// The reported games.
    pub records: String,
}

impl<'a, F: FnMut(Progress) + Send> Arena<'a, F> {
    pub fn new(players: &'a Players, folder: &'a StudyFolder, stop: &'a AtomicBool, on_progress: F) -> Self {
        let progress = Mutex::new((Progress { stage: "", played: 0, recalled: 0 }, on_progress));
        let records = String::new();
        Arena { players, folder, stop, progress, spent: 0, screens: 0, has_screened_all: false, records }
    }

    fn report(&self, change: impl FnOnce(&mut Progress)) {
        // The lock is poisoned only if the callback panicked, and rayon passes that on.
        if let Ok(mut guard) = self.progress.lock() {
            let (progress, on_progress) = &mut *guard;
            change(progress);
            on_progress(*progress);
        }
    }

    /// The games numbered from `first`.
    fn entry(&self, stage: Stage, pairings: &[Pairing], first: usize) -> Result<Vec<(Played, String)>> {
        if self.stop.load(Relaxed) {
            return Err(SetupsError::Interrupted);
        }
        let arrange = |(pairing, number): (&Pairing, usize)| {
            self.players.guide.arrange(*pairing, &mut self.players.rng(Stream::Setup, number)).1
        };
        let setups = Vec::from_iter(pairings.iter().zip(first..).map(arrange));
        // With the set-ups in the key, games are never recalled for others, whatever went differently before.
        let squares = setups.iter().flatten().flat_map(|setup| setup.pieces()).map(|piece| piece.1 as u64);
        let key = format!("{stage:?} {first} {:x}", hash_words(&Vec::from_iter(squares)));
        let kept: Vec<Kept> = if let Some(kept) = self.folder.recall(&key)? {
            self.report(|progress| progress.recalled += pairings.len() as u64);
            kept
        } else {
            let play = |(place, &pairing)| self.players.play(stage, pairing, first + place, self.stop);
            let kept = pairings.par_iter().enumerate().map(play).collect::<Result<_>>()?;
            self.folder.record(&key, &kept)?;
            self.report(|progress| progress.played += pairings.len() as u64);
            kept
        };
        let games =
            setups.into_iter().zip(kept).map(|(setups, Kept { half_points, fingerprint, record })| {
                (Played { setups, half_points, fingerprint }, self.players.renamed(record))
            });
        Ok(games.collect())
    }
}

impl<F: FnMut(Progress) + Send> Lab for Arena<'_, F> {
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
            self.report(|progress| progress.stage = "screening every arrangement");
        }
        self.screens += 1;
        self.has_screened_all |= is_full;
        screen.shortlist(count, is_full, &mut rng, self.stop)
    }

    fn play(&mut self, stage: Stage, pairings: &[Pairing]) -> Result<Vec<Played>> {
        self.report(|progress| progress.stage = stage.describe());
        let entries = pairings.par_chunks(GAMES_AN_ENTRY).enumerate().with_max_len(1);
        let entries =
            entries.map(|(entry, pairings)| self.entry(stage, pairings, self.spent + entry * GAMES_AN_ENTRY));
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        self.spent += pairings.len();
        let keep = |(played, record): (Played, String)| {
            self.records += &record;
            played
        };
        Ok(entries.into_iter().flatten().map(keep).collect())
    }

    fn spent(&self) -> usize {
        self.spent
    }
}
