//! A player at a board, with the game's type hidden so that a front end can switch games.

use std::cell::RefCell;
use std::ops::ControlFlow;

use kwet_arena::{Entrant, Limits, PlayerError, PlayerSpec, Seat, Transcript};
use kwet_game::{Ending, Game, Player, Position, Rules, Value, seeded_rng};

use crate::{Progress, Request, Score, Thinker, Thought, Variation};

pub(crate) type Watch<'a> = dyn FnMut(&Progress<'_>) -> ControlFlow<()> + 'a;

/// One player under one set of rules, ready to [`serve`](crate::serve).
pub struct Engine(pub(crate) Box<dyn Board>);

impl Engine {
    /// Loads `player` for `game`.
    ///
    /// # Errors
    /// If it cannot play that game, or is itself an outside engine.
    pub fn new<G: Game>(game: &G, player: &PlayerSpec) -> Result<Engine, PlayerError> {
        Ok(Engine(Box::new(Table {
            entrant: own_entrant(game, player)?,
            arranges_unsearched: player.has_setup(),
            thinker: None,
            fen: None,
            moves: Vec::new(),
            transcript: Transcript::new(game, game.start()),
        })))
    }

    /// What the user should know, such as that the model learned other rules.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings()
    }
}

/// Refuses an outside engine before it is started.
pub(crate) fn own_entrant<G: Game>(game: &G, player: &PlayerSpec) -> Result<Entrant<G>, PlayerError> {
    if player.is_outside() {
        return Err(PlayerError::Unsuitable {
            player: player.to_string(),
            reason: "it is an outside engine".into(),
        });
    }
    Entrant::new(player, game)
}

pub(crate) trait Board {
    fn rules(&self) -> &Rules;
    fn warnings(&self) -> &[String];
    fn configure(&mut self, megabytes: u32, threads: usize);
    /// Forgets all that was searched.
    fn clear(&mut self);
    /// Sets up `moves` from a FEN or the start. After an error, the moves before the bad one stand.
    fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), String>;
    fn fen(&self) -> String;
    fn diagram(&self) -> String;
    fn to_act(&self) -> Player;
    /// Who would act after a legal turn.
    fn to_act_after(&self, turn: &str) -> Option<Player>;
    fn ending(&self) -> Option<Ending>;
    fn turns(&self) -> Vec<String>;
    fn check_turn(&self, turn: &str) -> Result<(), String>;
    fn think(&mut self, request: &Request, watch: &mut Watch<'_>) -> Thought;
}

struct Table<G: Game> {
    entrant: Entrant<G>,
    arranges_unsearched: bool,
    /// `None` for a player that is no model.
    thinker: Option<Thinker<G>>,
    /// The position as it was given. UCI repeats the whole game every turn, and only the end is new.
    fen: Option<String>,
    moves: Vec<String>,
    transcript: Transcript<G>,
}

impl<G: Game> Table<G> {
    fn position(&self) -> &Position<G> {
        self.transcript.position()
    }

    /// The turn of a player that does not search a tree.
    fn ask_seat(&self, request: &Request, watch: &mut Watch<'_>) -> Thought {
        let mut limits = Limits::default();
        let nodes = request.simulations.into_iter().chain(request.skill.simulations()).min();
        limits.nodes = nodes.map(|nodes| nodes.try_into().unwrap_or(u32::MAX));
        let watch = RefCell::new(watch);
        let thought = || Thought { margin: Some(0), ..Thought::default() };
        let stop = || watch.borrow_mut()(&Progress { simulations: 1, thought: &thought }).is_break();
        let mut rng = seeded_rng(request.seed, self.position().keys());
        let Ok(Some(choice)) = Seat::new(&self.entrant).choose(&self.transcript, &limits, &mut rng, &stop)
        else {
            return Thought::default();
        };
        let score = match choice.score {
            Some(kwet_arena::Score::Centipawns(lead)) => Score::of_centipawns(lead),
            Some(kwet_arena::Score::MateIn(turns)) => {
                Score { value: Value { lead: turns.signum() as f32, draw: 0.0 }, mate: Some(turns) }
            }
            _ => Score::of_centipawns(0),
        };
        // Such a player cannot be told what to leave out, so any permitted turn has to do.
        let is_permitted = |turn: &String| {
            let is_among = |texts: &[String]| texts.iter().any(|text| text.eq_ignore_ascii_case(turn));
            (request.only.is_empty() || is_among(&request.only)) && !is_among(&request.avoided)
        };
        let other = (!is_permitted(&choice.turn.text)).then(|| self.turns().into_iter().find(is_permitted));
        match other.flatten() {
            Some(other) => single(other, Score::of_centipawns(0), choice.nodes),
            None => single(choice.turn.text, score, choice.nodes),
        }
    }
}

fn single(turn: String, score: Score, simulations: u64) -> Thought {
    let choice = Variation { turns: vec![turn], score, visits: simulations };
    Thought { variations: vec![choice.clone()], choice: Some(choice), simulations, ..Thought::default() }
}

impl<G: Game> Board for Table<G> {
    fn rules(&self) -> &Rules {
        self.position().game().rules()
    }

    fn warnings(&self) -> &[String] {
        self.entrant.warnings()
    }

    fn configure(&mut self, megabytes: u32, threads: usize) {
        self.thinker = self.entrant.model().map(|(network, mut settings)| {
            settings.tree_megabytes = megabytes;
            Thinker::new(&network, settings, threads)
        });
    }

    fn clear(&mut self) {
        self.thinker.iter_mut().for_each(Thinker::clear);
    }

    fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), String> {
        if fen != self.fen.as_deref() || !moves.starts_with(&self.moves) {
            let game = self.position().game();
            let start = match fen {
                Some(fen) => game.parse_fen(&kwet_record::standard_fen(game.rules(), fen)),
                None => Ok(game.start()),
            };
            self.transcript = Transcript::new(game, start.map_err(|error| error.to_string())?);
            (self.fen, self.moves) = (fen.map(str::to_owned), Vec::new());
        }
        for text in &moves[self.moves.len()..] {
            self.transcript.play(text).map_err(|error| error.to_string())?;
            self.moves.push(text.clone());
        }
        Ok(())
    }

    fn fen(&self) -> String {
        self.position().fen()
    }

    fn diagram(&self) -> String {
        self.position().game().diagram(self.position().state())
    }

    fn to_act(&self) -> Player {
        self.position().to_act()
    }

    fn to_act_after(&self, turn: &str) -> Option<Player> {
        let mut next = self.position().clone();
        next.play(turn).ok().map(|_| next.to_act())
    }

    fn ending(&self) -> Option<Ending> {
        self.position().ending()
    }

    fn turns(&self) -> Vec<String> {
        self.position().game().turns(self.position().state()).into_iter().map(|turn| turn.text).collect()
    }

    fn check_turn(&self, turn: &str) -> Result<(), String> {
        let position = self.position();
        position.game().parse_turn(position.state(), turn).map(drop).map_err(|error| error.to_string())
    }

    fn think(&mut self, request: &Request, watch: &mut Watch<'_>) -> Thought {
        let position = self.transcript.position();
        let arranges = self.arranges_unsearched && request.only.is_empty();
        let mut rng = seeded_rng(request.seed, position.seen_by_mover().keys());
        let drop = arranges.then(|| self.entrant.arrange(position, &mut rng)).flatten();
        match (&mut self.thinker, drop) {
            (Some(thinker), Some(drop)) => {
                // The briefest search gives the drop a score.
                let request = Request { simulations: Some(1), only: vec![drop.text], ..Request::default() };
                thinker.think(position, &request, watch)
            }
            (Some(thinker), None) => thinker.think(position, request, watch),
            (None, Some(drop)) => single(drop.text, Score::of_centipawns(0), 0),
            (None, None) => self.ask_seat(request, watch),
        }
    }
}
