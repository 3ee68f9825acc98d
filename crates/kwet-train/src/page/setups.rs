//! The set-ups that the set-up head likes best, from generation to generation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use kwet_core::{AnyGame, Arranger, Board, PlayerConfig, play_setup};
use kwet_draw::Diagram;
use kwet_game::{Piece, Player, seeded_rng};
use kwet_model::Model;
use kwet_study::list;
use kwet_study::report::Page;

use crate::folder::{Folder, MODELS};

/// The newest generation is shown, and those of half its age, a quarter and so on, with generation 0.
const HALVINGS: u32 = 5;

/// A board and its caption for each generation that has been shown.
#[derive(Default)]
pub(super) struct Favourites(BTreeMap<u64, (Diagram, String)>);

impl Favourites {
    pub fn add(&mut self, page: &mut Page, game: &AnyGame, folder: &Folder, stop: &AtomicBool) {
        let kept = if game.has_setup() { folder.numbers(MODELS) } else { Vec::new() };
        let ages = kept
            .last()
            .into_iter()
            .flat_map(|newest| (0..HALVINGS).map(move |halvings| newest >> halvings))
            .chain([0]);
        let shown =
            BTreeSet::from_iter(ages.filter_map(|age| kept.iter().copied().rfind(|&number| number <= age)));
        self.0.retain(|number, _| kept.contains(number));
        for &number in &shown {
            if !self.0.contains_key(&number) {
                let figure = Model::load(&folder.file(MODELS, number))
                    .ok()
                    .and_then(|model| favourite(game, model, stop));
                self.0.extend(figure.map(|figure| (number, figure)));
            }
        }
        let figures = Vec::from_iter(shown.iter().filter_map(|number| self.0.get(number).cloned()));
        if !figures.is_empty() {
            let about = "Before play, each side arranges its pieces. The part of the network that does so is its set-up head. Each \
                board has the set-up that a generation's head drew most often for each side, with its traditional names if it has any. \
                The deeper a square's blue, the more often it got a piece.";
            page.heading("Favourite set-ups").paragraph(about).figures(figures);
        }
    }
}

fn pieces_of(board: &Board, side: Player) -> Vec<Piece> {
    board.pieces().into_iter().flatten().filter(|piece| side.letter(piece.letter) == piece.letter).collect()
}

/// A residual network is evaluated on the CPU here, so it gets few draws.
fn favourite(game: &AnyGame, model: Model, stop: &AtomicBool) -> Option<(Diagram, String)> {
    let (experience, is_slow) = (model.experience(), model.shape().is_residual());
    let count = if is_slow { 4 } else { 200 };
    let (head, rngs) =
        (PlayerConfig::of_model("head", model, 1, game).ok()?.preferring_head(), &mut [seeded_rng(0, &[])]);
    let draw = |_| {
        let mut board = Some(game.board()).filter(|_| !(is_slow && stop.load(Ordering::Relaxed)))?;
        play_setup(&mut board, [Arranger::of(&head); 2], rngs);
        Some(board)
    };
    let boards = (0..count).map(draw).collect::<Option<Vec<_>>>()?;

    let (at_start, mut filled) = (game.board().pieces()?, [0.0; 64]);
    let placed =
        boards.iter().flat_map(|board| board.pieces()).flatten().filter(|piece| !at_start.contains(piece));
    placed.for_each(|piece| filled[usize::from(piece.square.0)] += 0.6 / count as f64);
    let (mut pieces, mut caption) =
        (Vec::new(), format!("Generation {}, after {} games", experience.generations, experience.games));
    let catalogue = game.board().setup_catalogue().unwrap_or_default();
    for side in Player::BOTH {
        let setups = Vec::from_iter(boards.iter().map(|board| pieces_of(board, side)));
        let times = |place: usize| setups.iter().filter(|other| **other == setups[place]).count();
        let best = (0..count).max_by_key(|&place| times(place))?;
        let names = list(
            boards[best]
                .setup_names(side)
                .unwrap_or_default()
                .into_iter()
                .map(|name| catalogue.glossed(name)),
            "and",
        );
        let about = match times(best) {
            1 => format!("no favourite; all {count} draws differed"),
            times => format!(
                "{}, in {times} of {count} draws",
                if names.is_empty() { "no named opening" } else { &names }
            ),
        };
        caption += &format!("\n{}: {about}", game.rules().book().sides[side.index()]);
        pieces.extend(&setups[best]);
    }
    Some((Diagram::new(game.rules().book().game, pieces)?.shaded(|square| filled[square]), caption))
}
