//! The games in progress.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use http::StatusCode;
use kwet_core::{PlayerError, Skill};
use kwet_game::{Player, hash_words};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::opponent::Opponent;
use crate::reply::Refusal;
use crate::session::{GameSession, Terms};
use crate::view::View;
use crate::{Host, Options};

/// The game that has waited longest is forgotten to make room for another.
const MAX_GAMES: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewGame {
    rules: Option<String>,
    #[serde(default)]
    side: usize,
    level: Option<u8>,
    fen: Option<String>,
}

#[derive(Default)]
struct Sessions {
    /// With their ids, the most recently used first.
    open: VecDeque<(String, GameSession)>,
    opened: u64,
}

pub(crate) struct Lobby {
    options: Options,
    pub host: Arc<dyn Host>,
    warnings: Vec<String>,
    /// One lock for all, so that only one search runs at a time, however many requests there are.
    sessions: Mutex<Sessions>,
}

impl Lobby {
    pub fn new(options: Options, host: Arc<dyn Host>) -> Result<Lobby, PlayerError> {
        let warnings = Opponent::new(&options.game, &options, &host)?.player().warnings().to_vec();
        Ok(Lobby { options, host, warnings, sessions: Mutex::default() })
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn catalogue(&self) -> Value {
        let games = self.options.registry.rulebooks().into_iter().map(|book| {
            let presets =
                book.presets.iter().map(|preset| json!({ "name": preset.name, "about": preset.about }));
            json!({ "game": book.game, "sides": book.sides, "presets": Vec::from_iter(presets) })
        });
        json!({ "rules": self.options.game.rules().to_string(), "games": Vec::from_iter(games) })
    }

    /// A panic in one request should not end every game.
    fn sessions(&self) -> MutexGuard<'_, Sessions> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(&self, new: &NewGame) -> Result<View, Refusal> {
        let game = match &new.rules {
            Some(text) if *text != self.options.game.rules().to_string() => {
                self.options.registry.game(text).map_err(Refusal::bad_request)?
            }
            _ => self.options.game.clone(),
        };
        let side = *Player::BOTH.get(new.side).ok_or_else(|| Refusal::bad_request("side is 0 or 1"))?;
        let skill = new.level.map_or(Some(Skill::FULL), Skill::new);
        let skill = skill.ok_or_else(|| Refusal::bad_request("level is from 0 to 20"))?;

        let mut sessions = self.sessions();
        let terms = Terms { side, skill, seed: hash_words(&[self.options.seed, sessions.opened]) };
        let opponent = Opponent::new(&game, &self.options, &self.host).map_err(Refusal::bad_request)?;
        let board = new
            .fen
            .as_ref()
            .map_or(Ok(game.board()), |fen| game.board_at(fen))
            .map_err(Refusal::bad_request)?;
        let session = GameSession::new(board, terms, opponent)?;
        // The id owes nothing to the seed, which decides what is behind the curtain.
        let id = format!("{:032x}", self.host.random());
        let view = session.view(&id);
        sessions.opened += 1;
        sessions.open.truncate(MAX_GAMES - 1);
        sessions.open.push_front((id, session));
        Ok(view)
    }

    pub fn at<T>(
        &self,
        id: &str,
        work: impl FnOnce(&mut GameSession) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let open = &mut self.sessions().open;
        let found = open.iter().position(|(known, _)| known == id).and_then(|index| open.remove(index));
        let found = found
            .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such game; start a new one"))?;
        open.iter_mut().for_each(|(_, other)| other.rest());
        open.push_front(found);
        work(&mut open[0].1)
    }
}
