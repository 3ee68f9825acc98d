//! Positions as NumPy arrays, in the shapes of an exported model's tensors.

use std::path::PathBuf;

use kwet_core::{Board, Register, Registry};
use kwet_game::{Batch, Examples, Game, Layout, Phase};
use kwet_selfplay::{Shard, ShardSamples, Targets};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::bad_input;

/// What needs a game's type.
struct Typed {
    game: &'static str,
    layout: Layout,
    encode: fn(&Board) -> Batch,
    replay: fn(&Shard) -> Result<Examples, String>,
}

struct Games(Vec<Typed>);

impl Register for Games {
    fn register<G: Game>(&mut self) {
        self.0.push(Typed {
            game: G::RULEBOOK.game,
            layout: G::layout(),
            encode: |board| {
                let (seen, mut batch) = (board.typed::<G>().seen_by_mover(), Batch::default());
                batch.push(seen.game(), seen.state(), &kwet_core::AnyPosition::search_actions(&*seen));
                batch
            },
            replay: |shard| {
                let game = G::named(&shard.rules).map_err(|error| error.to_string())?;
                Ok(ShardSamples::of(&game, shard, &Targets::default(), None)?.examples(&game))
            },
        });
    }
}

fn typed(game: &str) -> Typed {
    let mut games = Games(Vec::new());
    games.register_standard_games();
    games.0.into_iter().find(|known| known.game == game).expect("it is a standard game")
}

fn set<T: Element>(arrays: &Bound<'_, PyDict>, name: &str, values: Vec<T>, shape: &[usize]) -> PyResult<()> {
    arrays.set_item(name, PyArray1::from_vec(arrays.py(), values).reshape(shape)?)
}

/// The `rows` of `batch`, with each list of actions padded to the longest. Also gives that length.
fn inputs<'py>(
    py: Python<'py>,
    layout: &Layout,
    batch: &Batch,
    rows: &[usize],
) -> PyResult<(Bound<'py, PyDict>, usize)> {
    let (size, width) = (rows.len(), layout.features());
    let most = rows.iter().map(|&row| batch.entry(row).codes.len()).max().unwrap_or(0).max(1);
    let (mut features, mut phases) = (vec![0.0_f32; size * width], Vec::new());
    let (mut actions, mut legal) = (vec![[0_i32; 3]; size * most], vec![false; size * most]);
    for (place, entry) in rows.iter().map(|&row| batch.entry(row)).enumerate() {
        entry.features.iter().for_each(|&feature| features[place * width + usize::from(feature)] += 1.0);
        for (code, at) in entry.codes.iter().zip(place * most..) {
            (actions[at], legal[at]) = ([code.from, code.to, code.kind].map(i32::from), true);
        }
        phases.push(i32::from(entry.phase == Phase::Setup));
    }
    let arrays = PyDict::new(py);
    set(&arrays, "features", features, &[size, width])?;
    set(&arrays, "actions", actions.into_flattened(), &[size, most, 3])?;
    set(&arrays, "legal", legal, &[size, most])?;
    set(&arrays, "phase", phases, &[size])?;
    Ok((arrays, most))
}

/// A batch of one.
pub fn of_board<'py>(py: Python<'py>, board: &Board) -> PyResult<Bound<'py, PyDict>> {
    let Typed { layout, encode, .. } = typed(board.rules().book().game);
    Ok(inputs(py, &layout, &encode(board), &[0])?.0)
}

/// The positions of one shard, with their targets.
#[pyclass(module = "kwet", frozen)]
pub struct Samples {
    layout: Layout,
    examples: Examples,
}

#[pymethods]
impl Samples {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Samples> {
        py.detach(|| {
            let shard = Shard::load(&path).map_err(bad_input)?;
            let Typed { layout, replay, .. } =
                typed(Registry::standard().rules(&shard.rules).map_err(bad_input)?.book().game);
            let examples =
                replay(&shard).map_err(|fault| bad_input(format!("{}: {fault}", path.display())))?;
            Ok(Samples { layout, examples })
        })
    }

    fn __len__(&self) -> usize {
        self.examples.values.len()
    }

    fn batch<'py>(&self, py: Python<'py>, rows: Vec<usize>) -> PyResult<Bound<'py, PyDict>> {
        let Examples { batch, values, policy } = &self.examples;
        if rows.iter().any(|&row| row >= values.len()) {
            return Err(PyIndexError::new_err("the shard has no such position"));
        }
        let (arrays, most) = inputs(py, &self.layout, batch, &rows)?;
        let mut padded = vec![0.0; rows.len() * most];
        for (own, &row) in padded.chunks_mut(most).zip(&rows) {
            own.iter_mut().zip(&policy[batch.action_range(row)]).for_each(|(own, chance)| *own = *chance);
        }
        set(&arrays, "policy", padded, &[rows.len(), most])?;
        set(&arrays, "wdl", rows.iter().flat_map(|&row| values[row].wdl()).collect(), &[rows.len(), 3])?;
        Ok(arrays)
    }
}
