//! The openings of many games, kept compactly.

use std::borrow::Cow;
use std::collections::HashMap;

use kwet_core::{Arranger, Board, PlayerConfig, play_setup};
use kwet_game::{Phase, Player, hash_words, seeded_rng};

/// Two people's games can be the same for this many plies by chance. Beyond that, one is a copy of the other.
const LONGEST_COINCIDENCE: usize = 20;

/// A game from the root on. A *step* is a move, or one side's run of drops.
pub(super) struct Opening {
    /// The position before each step, and after the last.
    pub keys: Box<[u64]>,
    /// The steps, with `|` between them.
    steps: Box<str>,
    pub half_points: usize,
    pub copies: u64,
}

impl Opening {
    /// Its turns, with spaces between them.
    pub fn step(&self, index: usize) -> &str {
        self.steps.split('|').nth(index).expect("there is a step between each two keys")
    }
}

pub(super) struct Tally {
    pub root: Board,
    pub depth: u32,
    /// Distinct games.
    pub openings: Vec<Opening>,
    by_fingerprint: HashMap<u64, usize>,
}

impl Tally {
    pub fn new(root: &Board, depth: u32) -> Tally {
        Tally { root: root.clone(), depth, openings: Vec::new(), by_fingerprint: HashMap::new() }
    }

    /// A printed game starts from its finished set-ups. If the root comes before those, this puts their drops in front.
    pub fn with_setup<'a>(&self, game: &'a Board, player: &PlayerConfig) -> Cow<'a, Board> {
        let (start, mut board) = (game.start(), player.game().board());
        if self.root.phase() == Phase::Play || start.phase() == Phase::Setup {
            return Cow::Borrowed(game);
        }
        let lists = Player::BOTH.map(|side| Vec::from_iter(board.read_setup(&start.fen(), side)));
        if lists.iter().all(|list| !list.is_empty()) {
            let arrangers = lists.each_ref().map(|listed| Arranger { player, listed });
            play_setup(&mut board, arrangers, &mut [seeded_rng(0, &[])]);
        }
        if board.key() != start.key() {
            return Cow::Borrowed(game);
        }
        game.turns().iter().for_each(|turn| board.push(turn));
        Cow::Owned(board)
    }

    /// Counts a game from where it first reaches the root. False if it never does.
    pub fn add(&mut self, game: &Board, half_points: usize, is_selfplay: bool) -> bool {
        let (mut board, mut turns) = (game.restarted(), game.turns().iter().peekable());
        while board.key() != self.root.key() {
            let Some(turn) = turns.next() else { return false };
            board.push(turn);
        }
        if is_selfplay || game.turns().len() > LONGEST_COINCIDENCE {
            let fingerprint = hash_words(&[hash_words(game.keys()), half_points as u64]);
            let place = *self.by_fingerprint.entry(fingerprint).or_insert(self.openings.len());
            if let Some(known) = self.openings.get_mut(place) {
                known.copies += 1;
                return true;
            }
        }
        let (mut keys, mut steps, mut plies) = (vec![board.key()], Vec::new(), 0);
        while plies < self.depth && turns.peek().is_some() {
            let (mover, is_play, mut step) = (board.to_act(), board.phase() == Phase::Play, Vec::new());
            while let Some(turn) = turns.next_if(|_| {
                step.is_empty() || (!is_play && board.to_act() == mover && board.phase() == Phase::Setup)
            }) {
                board.push(turn);
                step.push(turn.text.as_str());
            }
            keys.push(board.key());
            steps.push(step.join(" "));
            plies += u32::from(is_play);
        }
        self.openings.push(Opening {
            keys: keys.into(),
            steps: steps.join("|").into(),
            half_points,
            copies: 1,
        });
        true
    }

    /// Tells these games from any others.
    pub fn checksum(&self) -> u64 {
        let add = |sum, game: &Opening| {
            hash_words(&[sum, hash_words(&game.keys), game.half_points as u64, game.copies])
        };
        self.openings.iter().fold(0, add)
    }
}
