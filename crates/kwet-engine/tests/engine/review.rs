use std::sync::atomic::AtomicBool;

use kwet_engine::{Fault, Review, Reviewer};
use kwet_game::{Game, Player};
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

use crate::support::material_player;

fn review<G: Game>(rules: &str, moves: &str) -> Review {
    let game = G::named(rules).unwrap();
    let reviewer = Reviewer::new(&game, &material_player(G::RULEBOOK.game, ",nodes=3000")).unwrap();
    let turns: Vec<_> = moves.split(' ').map(str::to_owned).collect();
    reviewer.review(game.start(), &turns, &AtomicBool::new(false), || {}).unwrap().unwrap()
}

fn faults(review: &Review) -> Vec<usize> {
    (0..review.verdicts.len()).filter(|&ply| review.verdicts[ply].fault.is_some()).collect()
}

#[test]
fn allowing_mate_is_a_blunder_and_scores_are_the_first_players() {
    let review = review::<Maya>("chess", "f2f3 e7e5 g2g4 d8h4");
    assert_eq!(faults(&review), [2]);
    let [.., blunder, mate] = &review.verdicts[..] else { panic!() };
    assert_eq!(
        (blunder.player, blunder.fault, blunder.score.mate),
        (Player::First, Some(Fault::Blunder), Some(-1))
    );
    assert_ne!(blunder.better[0], "g2g4");
    assert_eq!((mate.score.value.lead, mate.score.mate, mate.loss), (-1.0, Some(0), 0.0));
}

#[test]
fn leaving_a_queen_to_be_taken_and_not_taking_it_are_both_marked() {
    let review = review::<Maya>("chess", "e2e4 g8f6 d1h5 a7a6");
    assert_eq!(faults(&review), [2, 3]);
    assert_eq!(review.verdicts[3].better[0], "f6h5");
}

#[test]
fn drops_are_scored_but_never_marked() {
    let review = review::<Sittuyin>("sittuyin-curtain", "N@e2 N@g3 R@b1 R@d1 K@f2 F@e3 S@c2 S@f3 R@e8 K@c7");
    assert!(review.verdicts.len() == 10 && faults(&review).is_empty());
}

#[test]
fn a_yardstick_or_an_illegal_turn_is_refused() {
    let game = Maya::named("maya").unwrap();
    assert!(Reviewer::new(&game, &"minimax".parse().unwrap()).is_err());
    let reviewer = Reviewer::new(&game, &material_player("maya", ",nodes=1")).unwrap();
    assert!(reviewer.review(game.start(), &["e2e5".into()], &AtomicBool::new(false), || {}).is_err());
}
