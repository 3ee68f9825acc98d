//! The one set-up that a name, a list or a FEN stands for.

use kwet_core::{Arranger, Board, Player, PlayerConfig, Setup, play_setup, seeded_rng, usual_setups};
use kwet_game::Phase;

use crate::failure::{Failure, Outcome};

/// Of the set-up head, to find its favourite.
const DRAWS: u64 = 64;

/// `player` with its set-up head, or `builtin` if it has none.
fn arranger(player: &PlayerConfig, setup: &Setup) -> Outcome<PlayerConfig> {
    let builtin = || PlayerConfig::new(&"builtin".parse()?, player.game());
    Ok(if player.model().is_some() { player.clone() } else { builtin()? }.with_setup(setup)?)
}

/// `text` as a list or a FEN. A named opening stands for the member that the set-up head likes best for `side` on `board`.
pub fn listed(text: &str, player: &PlayerConfig, board: &Board, side: Player) -> Outcome<String> {
    let Ok(setup) = text.parse::<Setup>();
    if setup.is_typed() {
        return Ok(text.into());
    }
    let drops =
        usual_setups(&arranger(player, &setup.checked(player.game())?.by_head())?, board, side, DRAWS)
            .swap_remove(0);
    Ok(Vec::from_iter(drops.iter().map(|drop| drop.text.replace('@', ""))).join(" "))
}

/// The board as soon as the first side has the first of `texts`, and the second side any second. A FEN that has both
/// set-ups gives both.
pub fn arranged(texts: &[String], player: &PlayerConfig) -> Outcome<Board> {
    let game = player.game();
    let is_whole = |text: &String| game.board_at(text).is_ok_and(|board| board.phase() == Phase::Play);
    let texts = match texts {
        [text] if is_whole(text) => &[text.clone(), text.clone()],
        texts => texts,
    };
    let head = arranger(player, &Setup::HEAD)?;
    let (mut board, mut plans) = (game.board(), [Vec::new(), Vec::new()]);
    for (text, side) in texts.iter().zip(Player::BOTH) {
        let facing = if board.to_act() == side { board } else { game.board() };
        let typed = kwet_core::notation::standard_setup(&listed(text, player, &facing, side)?);
        plans[side.index()] = vec![facing.read_setup(&typed, side).map_err(Failure::bad_input)?];
        board = game.board();
        let arrangers = plans.each_ref().map(|listed| Arranger { player: &head, listed });
        play_setup(&mut board, arrangers, &mut [seeded_rng(0, &[])]);
        let mut plies = 0;
        for drop in plans.iter().flatten().flatten() {
            let place = board.turns().iter().position(|turn| turn.actions == [*drop]);
            let refusal = || Failure::bad_input(format!("{} does not allow {typed} there", game.rules()));
            plies = plies.max(1 + place.ok_or_else(refusal)?);
        }
        board.truncate(plies);
    }
    Ok(board)
}
