//! `kwet.Board`

use kwet_core::{AnyGame, Player, Registry};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{arrays, bad_input, plain};

/// A game as far as it has been played.
#[pyclass(module = "kwet")]
#[derive(Clone)]
pub struct Board {
    pub game: AnyGame,
    pub board: kwet_core::Board,
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (rules = "sittuyin", fen = None))]
    fn new(rules: &str, fen: Option<&str>) -> PyResult<Board> {
        let game = Registry::standard().game(rules).map_err(bad_input)?;
        Ok(Board { board: fen.map_or(Ok(game.board()), |fen| game.board_at(fen)).map_err(bad_input)?, game })
    }

    #[getter]
    fn rules(&self) -> String {
        self.game.rules().to_string()
    }

    #[getter]
    fn sides(&self) -> [&str; 2] {
        self.game.rules().book().sides
    }

    #[getter]
    fn kinds(&self) -> String {
        self.game.piece_kinds().iter().map(|kind| kind.letter).collect()
    }

    fn fen(&self) -> String {
        self.board.fen()
    }

    fn turn(&self) -> usize {
        self.board.to_act().index()
    }

    fn is_check(&self) -> bool {
        self.board.is_check()
    }

    fn outcome(&self) -> Option<&str> {
        self.board.ending().map(|ending| ending.result())
    }

    fn reason(&self) -> Option<&str> {
        self.board.ending().map(|ending| ending.reason)
    }

    fn legal_moves(&self) -> Vec<String> {
        self.board.legal_turns().into_iter().map(|turn| turn.text).collect()
    }

    fn moves(&self) -> Vec<&str> {
        self.board.moves()
    }

    fn san(&self, r#move: &str) -> PyResult<String> {
        Ok(self.board.san(&self.board.read_turn(r#move, Default::default()).map_err(bad_input)?))
    }

    fn push(&mut self, r#move: &str) -> PyResult<String> {
        Ok(self.board.play_written(r#move).map_err(bad_input)?.text.clone())
    }

    fn pop(&mut self) -> PyResult<String> {
        self.board
            .undo()
            .map(|turn| turn.text)
            .ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    fn pieces(&self) -> std::collections::BTreeMap<String, char> {
        self.board
            .pieces()
            .into_iter()
            .flatten()
            .map(|piece| (piece.square.to_string(), piece.letter))
            .collect()
    }

    fn hands(&self) -> String {
        self.board.in_hand()
    }

    fn ways<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.board.ways())
    }

    fn seen_by(&self, side: i64) -> PyResult<Board> {
        let side = Player::BOTH.into_iter().find(|known| known.index() as i64 == side);
        let seen = self.board.seen_by(side.ok_or_else(|| bad_input("a side is 0 or 1"))?);
        Ok(Board { game: self.game.clone(), board: seen.into_owned() })
    }

    fn features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let arrays: Bound<'_, PyDict> = arrays::of_board(py, &self.board)?;
        arrays.as_any().get_item("features")?.get_item(0)
    }

    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays::of_board(py, &self.board)
    }

    fn copy(&self) -> Board {
        self.clone()
    }

    /// For `pickle` and `copy`.
    fn __reduce__<'py>(this: &Bound<'py, Board>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        let own = this.borrow();
        (this.get_type(), (own.rules(), own.board.start().fen()), own.moves()).into_pyobject(this.py())
    }

    fn __setstate__(&mut self, moves: Vec<String>) -> PyResult<()> {
        moves.iter().try_for_each(|text| self.push(text).map(drop))
    }

    fn __str__(&self) -> String {
        self.board.diagram()
    }

    fn __repr__(&self) -> String {
        format!("kwet.Board({:?}, {:?})", self.rules(), self.fen())
    }
}
