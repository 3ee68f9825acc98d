//! The games in progress.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use http::StatusCode;
use kwet_core::{AnyGame, Board, PlayerError, Skill};
use kwet_game::{Player, hash_words};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::analysis::{Place, start};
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
    date: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    curtain: bool,
    id: Option<String>,
    #[serde(default)]
    version: u32,
}

fn stale() -> Refusal {
    Refusal::new(StatusCode::PRECONDITION_FAILED, "the game has changed elsewhere")
}

#[derive(Default)]
struct Sessions {
    /// With their ids, the most recently used first.
    open: VecDeque<(String, GameSession)>,
    opened: u64,
    /// For the rules that were last analysed.
    analyst: Option<Opponent>,
}

pub(crate) struct Lobby {
    pub options: Options,
    pub host: Arc<dyn Host>,
    /// One lock for all, so that only one search runs at a time, however many requests there are.
    sessions: Mutex<Sessions>,
}

impl Lobby {
    pub fn new(options: Options, host: Arc<dyn Host>) -> Lobby {
        Lobby { options, host, sessions: Mutex::default() }
    }

    pub fn check(&self) -> Result<Vec<String>, PlayerError> {
        Ok(Opponent::new(&self.options.game, &self.options, &self.host)?.player().warnings().to_vec())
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

    /// The game under the rules that a request names, or else the first one's.
    pub fn game(&self, rules: Option<&str>) -> Result<AnyGame, Refusal> {
        match rules.filter(|text| *text != self.options.game.rules().to_string()) {
            Some(text) => self.options.registry.game(text).map_err(Refusal::bad_request),
            None => Ok(self.options.game.clone()),
        }
    }

    fn opponent(&self, game: &AnyGame) -> Result<Opponent, Refusal> {
        Opponent::new(game, &self.options, &self.host).map_err(Refusal::bad_request)
    }

    pub fn open(&self, new: NewGame) -> Result<View, Refusal> {
        let game = self.game(new.rules.as_deref())?;
        let side = *Player::BOTH.get(new.side).ok_or_else(|| Refusal::bad_request("side is 0 or 1"))?;
        let skill = new.level.map_or(Some(Skill::FULL), Skill::new);
        let skill = skill.ok_or_else(|| Refusal::bad_request("level is from 0 to 20"))?;
        // The id owes nothing to the seed, which decides what is behind the curtain.
        let id = new.id.unwrap_or_else(|| format!("{:032x}", self.host.random()));
        if id.len() != 32 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Refusal::bad_request("id is 32 hexadecimal digits"));
        }

        let mut sessions = self.sessions();
        if sessions.open.iter().any(|(known, game)| *known == id && game.version >= new.version) {
            return Err(stale());
        }
        let terms =
            Terms { side, skill, seed: hash_words(&[self.options.seed, sessions.opened]), date: new.date };
        let opponent = self.opponent(&game)?;
        let mut session = GameSession::new(start(&game, new.fen.as_deref())?, terms, opponent);
        session.replay(&new.moves, new.curtain)?;
        session.version = new.version;
        let view = session.view(&id);
        sessions.opened += 1;
        sessions.open.retain(|(known, _)| *known != id);
        sessions.open.truncate(MAX_GAMES - 1);
        sessions.open.push_front((id, session));
        Ok(view)
    }

    /// Works on a game, unless a `version` is given and the game has another.
    pub fn at<T>(
        &self,
        id: &str,
        version: Option<&str>,
        work: impl FnOnce(&mut GameSession) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Sessions { open, analyst, .. } = &mut *self.sessions();
        let found = open.iter().position(|(known, _)| known == id).and_then(|index| open.remove(index));
        let found = found
            .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such game; start a new one"))?;
        open.iter_mut().for_each(|(_, other)| other.rest());
        analyst.iter_mut().for_each(Opponent::rest);
        open.push_front(found);
        match version {
            Some(version) if version != open[0].1.version.to_string() => Err(stale()),
            _ => work(&mut open[0].1),
        }
    }

    /// Has the adviser work on a position.
    pub fn analyse<T>(
        &self,
        place: &Place,
        work: impl FnOnce(&mut Opponent, &Board) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let game = self.game(place.rules.as_deref())?;
        let board = place.board(&game)?;
        let Sessions { open, analyst, .. } = &mut *self.sessions();
        open.iter_mut().for_each(|(_, game)| game.rest());
        let kept = analyst.take().filter(|kept| kept.adviser().game().rules() == game.rules());
        work(analyst.insert(kept.map_or_else(|| self.opponent(&game), Ok)?), &board)
    }
}
