//! Judging the turns of a game.

use kwet_core::{Mark, PlayerConfig, Registry, Review, Reviewer};
use kwet_game::{Game, Player};
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

use crate::{material_player, watch};

fn review<G: Game>(rules: &str, moves: &str) -> Review {
    let reviewer = Reviewer::new(material_player::<G>(rules, 3000)).unwrap();
    let (mut board, monitor) = (reviewer.player().game().board(), &mut watch(|_| false));
    let mut before = reviewer.opinion(&board, monitor);
    let mut review = Review { start: before.score, verdicts: Vec::new() };
    for text in moves.split(' ') {
        let earlier = board.clone();
        let turn = board.play(text).unwrap().clone();
        let after = reviewer.opinion(&board, monitor);
        review.verdicts.push(reviewer.verdict(&earlier, &turn, [&before, &after], monitor));
        before = after;
    }
    review
}

fn marked(review: &Review) -> Vec<usize> {
    (0..review.verdicts.len()).filter(|&ply| review.verdicts[ply].mark.is_some()).collect()
}

#[test]
fn allowing_mate_is_a_blunder_and_scores_are_the_first_players() {
    let review = review::<Maya>("chess", "f2f3 e7e5 g2g4 d8h4");
    assert_eq!(marked(&review), [2]);
    let [.., blunder, mate] = &review.verdicts[..] else { panic!() };
    assert_eq!(
        (blunder.player, blunder.mark, blunder.score.mate),
        (Player::First, Some(Mark::Blunder), Some(-1))
    );
    assert_ne!(blunder.better[0].text, "g2g4");
    assert_eq!((mate.score.value.lead, mate.score.mate, mate.loss), (-1.0, Some(0), 0.0));
}

#[test]
fn leaving_a_queen_to_be_taken_and_not_taking_it_are_both_marked() {
    let review = review::<Maya>("chess", "e2e4 g8f6 d1h5 a7a6");
    assert_eq!(marked(&review), [2, 3]);
    assert_eq!(review.verdicts[3].better[0].text, "f6h5");
}

#[test]
fn drops_are_scored_but_never_marked() {
    let review = review::<Sittuyin>("sittuyin-curtain", "N@e2 N@g3 R@b1 R@d1 K@f2 F@e3 S@c2 S@f3 R@e8 K@c7");
    assert!(review.verdicts.len() == 10 && marked(&review).is_empty());
}

#[test]
fn a_baseline_is_refused() {
    let game = Registry::standard().game("maya").unwrap();
    assert!(Reviewer::new(PlayerConfig::new(&"minimax".parse().unwrap(), &game).unwrap()).is_err());
}
