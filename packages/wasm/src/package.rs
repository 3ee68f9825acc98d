//! Boards and engines. `packages/npm/index.js` gives them their public form.

use kwet_core::{AnyGame, Model, Player, PlayerConfig, PlayerSpec, Registry, Timer};
use serde::Serialize;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

fn json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it is plain data")
}

#[wasm_bindgen]
pub struct Board {
    game: AnyGame,
    board: kwet_core::Board,
}

#[wasm_bindgen]
impl Board {
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &str, fen: Option<String>) -> Result<Board> {
        let game = Registry::standard().game(rules)?;
        Ok(Board { board: fen.map_or(Ok(game.board()), |fen| game.board_at(&fen))?, game })
    }

    pub fn rules(&self) -> String {
        self.game.rules().to_string()
    }

    /// The preset whose shipped model suits these rules best.
    pub fn preset(&self) -> String {
        kwet_builtin::preset(self.game.rules()).expect("each game has a model").into()
    }

    pub fn fen(&self) -> String {
        self.board.fen()
    }

    pub fn diagram(&self) -> String {
        self.board.diagram()
    }

    pub fn turn(&self) -> usize {
        self.board.to_act().index()
    }

    pub fn is_check(&self) -> bool {
        self.board.is_check()
    }

    pub fn outcome(&self) -> Option<String> {
        self.board.ending().map(|ending| ending.result().into())
    }

    pub fn reason(&self) -> Option<String> {
        self.board.ending().map(|ending| ending.reason.into())
    }

    pub fn legal_moves(&self) -> Vec<String> {
        self.board.legal_turns().into_iter().map(|turn| turn.text).collect()
    }

    pub fn moves(&self) -> Vec<String> {
        self.board.moves().into_iter().map(String::from).collect()
    }

    pub fn san(&self, text: &str) -> Result<String> {
        Ok(self.board.san(&self.board.read_turn(text, Default::default())?))
    }

    pub fn push(&mut self, text: &str) -> Result<String> {
        Ok(self.board.play_written(text)?.text.clone())
    }

    pub fn pop(&mut self) -> Option<String> {
        self.board.undo().map(|turn| turn.text)
    }

    pub fn pieces(&self) -> String {
        json(&Vec::from_iter(
            self.board.pieces().into_iter().flatten().map(|piece| (piece.square, piece.letter)),
        ))
    }

    pub fn hands(&self) -> String {
        self.board.in_hand()
    }

    pub fn ways(&self) -> String {
        json(&self.board.ways())
    }

    pub fn seen_by(&self, side: usize) -> Result<Board> {
        let side = *Player::BOTH.get(side).ok_or_else(|| JsError::new("a side is 0 or 1"))?;
        Ok(Board { game: self.game.clone(), board: self.board.seen_by(side).into_owned() })
    }
}

#[wasm_bindgen]
pub struct Engine(kwet_core::Engine);

#[wasm_bindgen]
impl Engine {
    /// `keys` are those of a player, such as `setup=head,tables=3`.
    #[wasm_bindgen(constructor)]
    pub fn new(model: &[u8], keys: &str, seed: u32) -> Result<Engine> {
        let model = Model::from_bytes(model).map_err(|fault| JsError::new(&format!("the model: {fault}")))?;
        let spec: PlayerSpec = format!("model,{keys}").parse()?;
        if spec.book().is_some()
            || spec.generation().is_some()
            || spec.threads().is_some_and(|threads| threads > 1)
        {
            return Err(JsError::new(
                "WebAssembly has no files or threads, so it takes no book, generation or threads",
            ));
        }
        let load = move |spec: &_, game: &_| PlayerConfig::with_model(spec, model.clone(), game);
        Ok(Engine(kwet_core::Engine::new(spec, seed.into(), load)))
    }

    /// Gives any warnings.
    pub fn prepare(&mut self, board: &Board) -> Result<Vec<String>> {
        Ok(self.0.prepare(&board.game)?)
    }

    /// The query and the answer are JSON.
    pub fn search(&mut self, board: &Board, query: &str) -> Result<String> {
        let timer = &mut Timer::start(crate::now, || false);
        Ok(json(&self.0.search(&board.game, &board.board, serde_json::from_str(query)?, timer)?))
    }
}
