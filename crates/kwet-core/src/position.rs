//! A position, with its game's type hidden. The type is hidden by the turn, so search never pays for that.

use std::any::Any;

use kwet_game::{
    Action, Census, Ending, FenError, Game, MAX_LINE_BYTES, MoveError, Notation, Phase, Piece, Player,
    Position, Rules, SeededRng, SetupCatalogue, Square, Turn, Way,
};
use kwet_search::solve::{Solution, SolveError, solve};

use crate::notation::san::San;
use crate::notation::{Letters, is_dash, numbered_path, standard_fen};

/// All that can be asked of a [`Board`](crate::Board)'s position, whatever the game.
pub trait AnyPosition: Any + Send + Sync {
    /// The rules in force.
    fn rules(&self) -> &Rules;

    /// Who takes the next turn.
    fn to_act(&self) -> Player;

    /// How the game has ended, if it has.
    fn ending(&self) -> Option<Ending>;

    /// The position as a FEN.
    fn fen(&self) -> String;

    /// Whether it is the position that the game begins in.
    fn is_start(&self) -> bool;

    /// The board as lines of text.
    fn diagram(&self) -> String;

    /// Whether the next turn arranges pieces or plays.
    fn phase(&self) -> Phase;

    /// Whether the sides are out of each other's sight, as behind Sittuyin's curtain.
    fn is_secret(&self) -> bool;

    /// A hash of each position so far, oldest first, of what the repetition rule compares.
    fn keys(&self) -> &[u64];

    /// The last of those.
    fn key(&self) -> u64 {
        *self.keys().last().expect("a position has a key")
    }

    /// Every legal turn, sorted by spelling.
    fn legal_turns(&self) -> Vec<Turn>;

    /// Every action that can begin a turn.
    fn legal_actions(&self) -> Vec<Action>;

    /// Those that search considers.
    fn search_actions(&self) -> Vec<Action>;

    /// The turn that `actions` make, if they make one that is legal.
    fn turn_of(&self, actions: &[Action]) -> Option<Turn>;

    /// Builds a turn from the legal actions that `choose` picks, showing it only what the mover may see.
    fn build_turn(&self, choose: &mut dyn FnMut(&dyn AnyPosition) -> Option<Action>) -> Option<Turn>;

    /// A turn whose every action is drawn uniformly. `None` if there is no legal one.
    fn random_turn(&self, rng: &mut SeededRng) -> Option<Turn>;

    /// The number of sequences of `depth` legal turns.
    fn perft(&self, depth: u32) -> u64;

    /// Proves the shortest forced win for the mover within `max_moves` of their turns.
    ///
    /// # Errors
    /// If the position is secret, or `max_moves` is over the limit.
    fn solve(&self, max_moves: u32) -> Result<Solution, SolveError>;

    /// The legal turn that the game's coordinate notation spells `text`.
    ///
    /// # Errors
    /// Names the rule that it breaks.
    fn parse_turn(&self, text: &str) -> Result<Turn, MoveError>;

    /// The legal turn that `text` names in any notation of records, SAN included.
    ///
    /// # Errors
    /// If it names none, or several.
    fn read_turn(&self, text: &str, letters: Letters) -> Result<Turn, MoveError>;

    /// A legal turn as records write it: in SAN, if the game has that.
    fn san(&self, turn: &Turn) -> String;

    /// The number that records give the next move. A FEN without one counts from 1.
    fn move_number(&self) -> usize;

    /// The value of the `GameType` tag, if the game's records are PDN.
    fn pdn_game_type(&self) -> Option<&'static str>;

    /// Whether records hold each turn as the game spells it, which may be any word.
    fn has_own_notation(&self) -> bool;

    /// Whether the mover is in check.
    fn is_check(&self) -> bool;

    /// The pieces on the board. `None` if the game does not list them.
    fn pieces(&self) -> Option<Vec<Piece>>;

    /// The letters of both sides' pieces in hand.
    fn in_hand(&self) -> String;

    /// The pieces that lend their powers to the one on `square`.
    fn supporters(&self, square: Square) -> Vec<Square>;

    /// The ways to make each legal turn by hand. In a game that lists no pieces, they have no steps.
    fn ways(&self) -> Vec<Way>;

    /// The game's named set-ups, if it has any.
    fn setup_catalogue(&self) -> Option<SetupCatalogue>;

    /// The drops that can lead the mover to a member of `opening`, each with the number that it leads to.
    fn drops_towards(&self, opening: &str) -> Vec<(Action, u64)>;

    /// The drops of `side` that make a set-up which is typed as a list or a FEN. The other side's is turned round.
    ///
    /// # Errors
    /// Says why it is no set-up of this game.
    fn read_setup(&self, text: &str, side: Player) -> Result<Vec<Action>, String>;

    /// Those of [`Self::search_actions`] that displace no man, or all if there are none such.
    fn plain_drops(&self) -> Vec<Action>;

    /// The openings that `side`'s pieces show. `None` unless they stand as a finished set-up.
    fn setup_names(&self, side: Player) -> Option<Vec<&'static str>>;

    /// What would let a hidden piece bear on the other side's set-up.
    fn curtain_fault(&self) -> Option<&'static str>;

    /// What studies count in this game.
    fn census(&self) -> Census;

    /// Each side's number of each of [`Census::kinds`].
    fn piece_counts(&self) -> Vec<[u32; 2]>;

    /// How often a legal turn uses the rule at index `rule` of [`Census::special_rules`].
    fn rule_uses(&self, turn: &Turn, rule: usize) -> u32;
}

impl dyn AnyPosition {
    /// The position with its type, for code that is written for the game `G`.
    ///
    /// # Panics
    /// If it is a position of another game.
    pub fn typed<G: Game>(&self) -> &Position<G> {
        let position: &dyn Any = self;
        position.downcast_ref().unwrap_or_else(|| panic!("{} is not {}", self.rules(), G::RULEBOOK.game))
    }
}

/// What only a board may do with its position, since nothing here is checked.
pub(crate) trait OwnedPosition: AnyPosition {
    fn boxed(&self) -> Box<dyn OwnedPosition>;
    fn recent(&self) -> Box<dyn OwnedPosition>;
    fn at_fen(&self, fen: &str) -> Result<Box<dyn OwnedPosition>, FenError>;
    fn seen_by(&self, observer: Player) -> Box<dyn OwnedPosition>;
    fn apply(&mut self, turn: &Turn);
}

impl<G: Game> OwnedPosition for Position<G> {
    fn boxed(&self) -> Box<dyn OwnedPosition> {
        Box::new(self.clone())
    }

    fn recent(&self) -> Box<dyn OwnedPosition> {
        Box::new(Position::recent(self))
    }

    fn at_fen(&self, fen: &str) -> Result<Box<dyn OwnedPosition>, FenError> {
        let fen = if fen.len() > MAX_LINE_BYTES { fen } else { &standard_fen(self.game(), fen)? };
        Ok(Box::new(Position::from_fen(self.game(), fen)?))
    }

    fn seen_by(&self, observer: Player) -> Box<dyn OwnedPosition> {
        Box::new(Position::at(self.game(), self.game().view(self.state(), observer)))
    }

    fn apply(&mut self, turn: &Turn) {
        turn.actions.iter().for_each(|&action| Position::apply(self, action));
    }
}

fn is_legal_turn<G: Game>(position: &Position<G>, actions: &[Action]) -> bool {
    let (game, mut state, mut legal) = (position.game(), *position.state(), Vec::new());
    for (done, &action) in actions.iter().enumerate() {
        legal.clear();
        game.actions(&state, &mut legal);
        if !legal.contains(&action) || game.mid_turn(&state) != (done > 0) {
            return false;
        }
        state = game.apply(&state, action);
    }
    !actions.is_empty() && !game.mid_turn(&state)
}

impl<G: Game> AnyPosition for Position<G> {
    fn rules(&self) -> &Rules {
        self.game().rules()
    }

    fn to_act(&self) -> Player {
        Position::to_act(self)
    }

    fn ending(&self) -> Option<Ending> {
        Position::ending(self)
    }

    fn fen(&self) -> String {
        Position::fen(self)
    }

    fn is_start(&self) -> bool {
        *self.state() == self.game().start()
    }

    fn diagram(&self) -> String {
        self.game().diagram(self.state())
    }

    fn phase(&self) -> Phase {
        self.game().phase(self.state())
    }

    fn is_secret(&self) -> bool {
        self.game().is_secret(self.state())
    }

    fn keys(&self) -> &[u64] {
        Position::keys(self)
    }

    fn legal_turns(&self) -> Vec<Turn> {
        self.game().turns(self.state())
    }

    fn legal_actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.game().actions(self.state(), &mut actions);
        actions
    }

    fn search_actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.game().search_actions(self.state(), &mut actions);
        actions
    }

    fn turn_of(&self, actions: &[Action]) -> Option<Turn> {
        is_legal_turn(self, actions)
            .then(|| Turn { text: self.game().turn_text(self.state(), actions), actions: actions.into() })
    }

    fn build_turn(&self, choose: &mut dyn FnMut(&dyn AnyPosition) -> Option<Action>) -> Option<Turn> {
        Position::build_turn(self, |seen| choose(seen))
    }

    fn random_turn(&self, rng: &mut SeededRng) -> Option<Turn> {
        self.build_turn(|seen| seen.random_action(rng))
    }

    fn perft(&self, depth: u32) -> u64 {
        self.game().perft(self.state(), depth)
    }

    fn solve(&self, max_moves: u32) -> Result<Solution, SolveError> {
        solve(self, max_moves)
    }

    fn parse_turn(&self, text: &str) -> Result<Turn, MoveError> {
        self.game().parse_turn(self.state(), text)
    }

    fn read_turn(&self, text: &str, letters: Letters) -> Result<Turn, MoveError> {
        let (game, text) = (self.game(), text.trim());
        match game.notation() {
            Notation::Algebraic(algebraic) => {
                San { game, algebraic, state: self.state() }.read(text, letters)
            }
            Notation::Coordinate => game.parse_turn(self.state(), text),
            Notation::Draughts { .. } => {
                let path = text.trim_end_matches(['!', '?', '*', '+', '#']).replace(is_dash, "-");
                let path = numbered_path(&path).unwrap_or(path);
                game.parse_turn(self.state(), &path).map_err(|error| MoveError::new(text, error.reason))
            }
        }
    }

    fn san(&self, turn: &Turn) -> String {
        match self.game().notation() {
            Notation::Algebraic(algebraic) => {
                San { game: self.game(), algebraic, state: self.state() }.write(turn)
            }
            _ => turn.text.clone(),
        }
    }

    fn move_number(&self) -> usize {
        match self.game().notation() {
            Notation::Algebraic(_) => {
                Position::fen(self).split(' ').nth(5).and_then(|field| field.parse().ok()).unwrap_or(1)
            }
            _ => 1 + (self.plies() + 1 - Position::to_act(self).index()) / 2,
        }
    }

    fn pdn_game_type(&self) -> Option<&'static str> {
        if let Notation::Draughts { game_type } = self.game().notation() { Some(game_type) } else { None }
    }

    fn has_own_notation(&self) -> bool {
        matches!(self.game().notation(), Notation::Coordinate)
    }

    fn is_check(&self) -> bool {
        matches!(self.game().notation(), Notation::Algebraic(algebraic) if algebraic.is_check(self.state()))
    }

    fn pieces(&self) -> Option<Vec<Piece>> {
        Some(self.game().pieces()?.on_board(self.state()))
    }

    fn in_hand(&self) -> String {
        self.game().pieces().map_or(String::new(), |pieces| pieces.in_hand(self.state()))
    }

    fn supporters(&self, square: Square) -> Vec<Square> {
        self.game().pieces().map_or(Vec::new(), |pieces| pieces.supporters(self.state(), square))
    }

    fn ways(&self) -> Vec<Way> {
        match self.game().pieces() {
            Some(pieces) => pieces.ways(self.state()),
            None => self
                .legal_turns()
                .into_iter()
                .map(|turn| Way { r#move: turn.text, steps: Vec::new() })
                .collect(),
        }
    }

    fn setup_catalogue(&self) -> Option<SetupCatalogue> {
        Some(self.game().setups()?.catalogue())
    }

    fn drops_towards(&self, opening: &str) -> Vec<(Action, u64)> {
        self.game().setups().map_or(Vec::new(), |setups| setups.drops_towards(self.state(), opening))
    }

    fn read_setup(&self, text: &str, side: Player) -> Result<Vec<Action>, String> {
        let setups = self.game().setups().ok_or_else(|| format!("{} has no set-up", self.rules()))?;
        setups.read(&standard_fen(self.game(), text).map_err(|error| error.to_string())?, side)
    }

    fn plain_drops(&self) -> Vec<Action> {
        let (game, all) = (self.game(), self.search_actions());
        let men = |state: &G::State| game.pieces().map_or(0, |pieces| pieces.on_board(state).len());
        let (before, mut plain) = (men(self.state()), all.clone());
        plain.retain(|&drop| men(&game.apply(self.state(), drop)) > before);
        if plain.is_empty() { all } else { plain }
    }

    fn setup_names(&self, side: Player) -> Option<Vec<&'static str>> {
        self.game().setups()?.names(self.state(), side)
    }

    fn curtain_fault(&self) -> Option<&'static str> {
        self.game().setups()?.curtain_fault(self.state())
    }

    fn census(&self) -> Census {
        G::CENSUS
    }

    fn piece_counts(&self) -> Vec<[u32; 2]> {
        let count = |kind| Player::BOTH.map(|side| self.game().count_pieces(self.state(), side, kind));
        (0..G::CENSUS.kinds.len()).map(count).collect()
    }

    fn rule_uses(&self, turn: &Turn, rule: usize) -> u32 {
        let (mut state, mut uses) = (*self.state(), 0);
        for &action in &turn.actions {
            uses += u32::from(self.game().uses_rule(&state, action, rule));
            state = self.game().apply(&state, action);
        }
        uses
    }
}
