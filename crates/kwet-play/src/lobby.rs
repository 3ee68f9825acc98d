//! The games in progress.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kwet_engine::Skill;
use kwet_game::{Player, Rules, hash_words};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::{self, RULEBOOKS};
use crate::refusal::{Refusal, Status, bad_request};
use crate::table::{Table, Terms};
use crate::view::View;
use crate::{Options, PlayError};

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
struct Tables {
    /// With their ids, the most recently used first.
    open: VecDeque<(String, Box<dyn Table>)>,
    opened: u64,
}

pub(crate) struct Lobby {
    options: Options,
    warnings: Vec<String>,
    /// One lock for all, so that only one search runs at a time, however many requests there are.
    tables: Mutex<Tables>,
}

impl Lobby {
    pub fn new(options: Options) -> Result<Lobby, PlayError> {
        let terms = Terms { side: Player::First, skill: Skill::FULL, seed: 0 };
        let warnings = games::table(options.rules.clone(), terms, &options)?.view("").warnings;
        Ok(Lobby { options, warnings, tables: Mutex::default() })
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn catalogue(&self) -> Value {
        let games = RULEBOOKS.map(|book| {
            let presets =
                book.presets.iter().map(|preset| json!({ "name": preset.name, "about": preset.about }));
            json!({ "game": book.game, "sides": book.sides, "presets": Vec::from_iter(presets) })
        });
        json!({ "rules": self.options.rules.to_string(), "games": games })
    }

    /// A panic in one request should not end every game.
    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(&self, new: &NewGame) -> Result<View, Refusal> {
        let rules = match &new.rules {
            Some(text) => Rules::parse(text, &RULEBOOKS).map_err(bad_request)?,
            None => self.options.rules.clone(),
        };
        let side = *Player::BOTH.get(new.side).ok_or_else(|| bad_request("side is 0 or 1"))?;
        let skill = new.level.map_or(Some(Skill::FULL), Skill::new);
        let skill = skill.ok_or_else(|| bad_request("level is from 0 to 20"))?;

        let mut tables = self.tables();
        let terms = Terms { side, skill, seed: hash_words(&[self.options.seed, tables.opened]) };
        let mut table = games::table(rules, terms, &self.options).map_err(bad_request)?;
        if let Some(fen) = &new.fen {
            table.start_at(fen)?;
        }
        // The id owes nothing to the seed, which decides what is behind the curtain.
        let id = format!("{:032x}", rand::random::<u128>());
        let view = table.view(&id);
        tables.opened += 1;
        tables.open.truncate(MAX_GAMES - 1);
        tables.open.push_front((id, table));
        Ok(view)
    }

    pub fn at<T>(
        &self,
        id: &str,
        work: impl FnOnce(&mut dyn Table) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let open = &mut self.tables().open;
        let found = open.iter().position(|(known, _)| known == id).and_then(|index| open.remove(index));
        let found =
            found.ok_or_else(|| Status::NotFound.because("there is no such game; start a new one"))?;
        open.iter_mut().for_each(|(_, other)| other.rest());
        open.push_front(found);
        work(&mut *open[0].1)
    }
}
