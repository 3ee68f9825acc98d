//! The search behind `kwet.Engine`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use kwet_arena::{load_model_file, load_own_player, model_file_of, parse_player};
use kwet_core::{Engine, Model, PlayerConfig, Query, Timer};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::board::Board;
use crate::{bad_input, plain};

/// Taking the GIL may cost 5 ms, if another thread is busy.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(100);

#[pyclass(module = "kwet", frozen)]
pub struct Searcher(Mutex<Engine>);

#[pymethods]
impl Searcher {
    /// With `model`, only the keys of `player` count.
    #[new]
    fn new(player: &str, model: Option<&[u8]>, seed: u64) -> PyResult<Searcher> {
        let spec = parse_player(player).map_err(bad_input)?;
        if spec.is_outside() {
            return Err(bad_input("an outside engine cannot play here"));
        }
        let given = model
            .map(Model::from_bytes)
            .transpose()
            .map_err(|fault| bad_input(format!("the model: {fault}")))?;
        // A file is refused now, and not at the first search.
        model_file_of(&spec).map(|file| load_model_file(&file)).transpose().map_err(bad_input)?;
        let load = move |spec: &_, game: &_| match &given {
            Some(model) => PlayerConfig::with_model(spec, model.clone(), game),
            None => load_own_player(spec, game),
        };
        Ok(Searcher(Mutex::new(Engine::new(spec, seed, load))))
    }

    /// Gives the advice, and any warnings.
    fn search<'py>(
        &self,
        board: &Bound<'py, Board>,
        limits: (Option<i64>, Option<i64>, Option<i64>, Option<i64>),
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, Board { game, board }) = (board.py(), board.borrow().clone());
        let (nodes, ms, lines, level) = limits;
        let found = py.detach(|| {
            let busy = |_| {
                PyRuntimeError::new_err(
                    "this engine is searching on another thread; give each thread its own",
                )
            };
            let mut engine = self.0.try_lock().map_err(busy)?;
            let warnings = engine.prepare(&game).map_err(bad_input)?;
            let (began, mut looked, mut signals) = (Instant::now(), Instant::now(), Ok(()));
            let is_interrupted = || {
                if signals.is_ok() && looked.elapsed() > BETWEEN_SIGNALS {
                    (signals, looked) = (Python::attach(|py| py.check_signals()), Instant::now());
                }
                signals.is_err()
            };
            let query = Query { nodes, ms, lines, level };
            let advice =
                engine.search(&game, &board, query, &mut Timer::start(|| began.elapsed(), is_interrupted));
            signals.and(advice.map(|advice| (advice, warnings)).map_err(bad_input))
        })?;
        plain(py, &found)
    }
}
