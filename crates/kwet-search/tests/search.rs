//! Search on Sittuyin positions, guided by a network that is only a hash of its inputs.

use kwet_game::{
    Action, Batch, Evaluator, Game, Player, Position, Predictions, Value, hash_words, seeded_rng,
};
use kwet_search::{Gumbel, Search, Settings, lower_confidence_bound};
use kwet_sittuyin::Sittuyin;

/// Material, plus noise that any change of input changes.
struct Noisy;

impl Evaluator for Noisy {
    fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
        out.values.clear();
        out.logits.clear();
        for entry in batch.entries() {
            let hash = entry.features.iter().fold(0, |hash, &feature| hash_words(&[hash, feature.into()]));
            let noise = |salt: u16| (hash_words(&[hash, salt.into()]) % 1000) as f32 / 1000.0 - 0.5;
            let material: f32 = entry.features.iter().map(|&feature| Sittuyin::material_prior(feature)).sum();
            out.values.push(Value { lead: (0.1 * material + 0.05 * noise(0)).tanh(), draw: 0.0 });
            out.logits.extend(entry.codes.iter().map(|code| noise(code.to)));
        }
    }
}

fn position(rules: &str, fen: &str) -> Position<Sittuyin> {
    Position::from_fen(&Sittuyin::named(rules).unwrap(), fen).unwrap()
}

fn searched(position: &Position<Sittuyin>, simulations: u32) -> Search<Sittuyin> {
    let mut search = Search::new(position.game(), Settings::default());
    search.set_root(position);
    search.plan(simulations);
    search.run(&mut Noisy);
    search
}

fn best(search: &Search<Sittuyin>, position: &Position<Sittuyin>) -> String {
    position.game().turn_text(position.state(), &[search.best_action().unwrap()])
}

const MIDDLEGAME: &str = "4rr2/2k2s2/3f2p1/ppP2sN1/8/P1PSn3/3KN3/5RR1[] w - - 0 15";

#[test]
fn a_mate_in_two_is_proven_for_one_side_and_against_the_other() {
    let mut position = position("sittuyin", "4k3/8/R7/1R6/8/8/8/7K[] b");
    position.play("e8f8").unwrap();
    let search = searched(&position, 200_000);
    assert!(search.is_proven() && search.simulations() < 200_000);
    assert_eq!(search.value().lead, 1.0);

    position.play("b5b7").unwrap();
    let search = searched(&position, 200_000);
    assert!(search.is_proven());
    assert_eq!(search.value().lead, -1.0);
}

#[test]
fn one_simulation_is_the_bare_policy() {
    let search = searched(&position("sittuyin", MIDDLEGAME), 1);
    let lines = search.lines(usize::MAX);
    assert_eq!((search.simulations(), lines.len()), (1, 35));
    assert!(lines.iter().all(|line| line.visits == 0 && line.prior <= lines[0].prior));
    assert_eq!(search.best_action(), Some(lines[0].actions[0]));
}

#[test]
fn the_tree_is_kept_after_a_move_and_a_reply_but_not_for_another_game() {
    let mut position = position("sittuyin", MIDDLEGAME);
    let mut search = searched(&position, 2000);
    let visits = |search: &Search<Sittuyin>| search.lines(99).iter().map(|line| line.visits).sum::<u32>();
    assert_eq!(visits(&search), 1999);
    let line = search.lines(1).remove(0);
    line.actions[..2].iter().for_each(|&action| position.apply(action));
    search.set_root(&position);
    assert!((50..line.visits).contains(&visits(&search)));
    assert_eq!(search.best_action(), Some(line.actions[2]));

    search.set_root(&Position::new(position.game()));
    assert_eq!(visits(&search), 0);
}

#[test]
fn the_losing_side_takes_a_third_occurrence_and_not_a_second() {
    let mut position = position("sittuyin", "k7/8/8/8/8/8/2RR4/7K[] w");
    let lead_of_returning = |position: &mut Position<Sittuyin>| {
        ["h1g1", "a8a7", "g1h1"].iter().for_each(|turn| drop(position.play(turn).unwrap()));
        let back = position.game().parse_turn(position.state(), "a7a8").unwrap().actions[0];
        let lines = searched(position, 100).lines(9);
        position.apply(back);
        lines.iter().find(|line| line.actions[0] == back).unwrap().value.lead
    };
    assert!(lead_of_returning(&mut position) < -0.5);
    assert_eq!(lead_of_returning(&mut position), 0.0);
}

#[test]
fn a_perpetual_check_is_seen_inside_the_tree() {
    // Red is far behind, but the Myin checks for ever from c7 and a6.
    let position = position("sittuyin", "k1p5/pn6/N7/8/8/6r1/7r/1K6[] w");
    let search = searched(&position, 20_000);
    assert_eq!(best(&search, &position), "a6c7");
    assert!(search.value().lead.abs() < 0.1, "{:?}", search.value());
}

#[test]
fn a_full_tree_stays_under_its_cap_and_goes_on() {
    let position = position("sittuyin", MIDDLEGAME);
    let mut settings = Settings::default();
    settings.tree_megabytes = 1;
    let mut search = Search::new(position.game(), settings);
    search.set_root(&position);
    for _ in 0..100 {
        search.plan(300);
        search.run(&mut Noisy);
        assert!(search.tree_bytes() <= 1 << 20);
    }
    assert_eq!(search.simulations(), 30_000);
    assert!(searched(&position, 30_000).tree_bytes() > 4 << 20);
}

#[test]
fn gumbel_search_moves_the_policy_towards_a_free_yattah() {
    let position = position("sittuyin", "k7/8/8/3r4/4P3/8/7F/K7[] w");
    let mut search = Search::new(position.game(), Settings::default());
    search.set_root(&position);
    search.plan_gumbel(Gumbel::new(32, 16), &mut seeded_rng(1, &[]));
    search.run(&mut Noisy);
    let capture = position.game().parse_turn(position.state(), "e4d5").unwrap().actions[0];
    assert_eq!(search.best_action(), Some(capture));
    let (value, policy) = search.targets();
    let policy: Vec<_> = policy.collect();
    assert!((policy.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-4);
    assert!(policy.iter().any(|&(action, weight)| action == capture && weight > 0.8), "{policy:?}");
    assert!(value.lead > 0.1);
}

#[test]
fn searches_that_share_a_batch_find_what_they_find_alone() {
    let positions = [MIDDLEGAME, "k7/8/8/3r4/4P3/8/7F/K7[] b"].map(|fen| position("sittuyin", fen));
    let mut searches = positions.each_ref().map(|position| searched(position, 0));
    searches.iter_mut().for_each(|search| search.plan(300));
    let mut predictions = Predictions::default();
    loop {
        let mut batch = Batch::default();
        let waiting: Vec<_> = (0..2).filter(|&index| searches[index].request(&mut batch)).collect();
        if waiting.is_empty() {
            break;
        }
        Noisy.evaluate(&batch, &mut predictions);
        for (entry, index) in waiting.into_iter().enumerate() {
            searches[index].supply(predictions.values[entry], &predictions.logits[batch.action_range(entry)]);
        }
    }
    for (search, position) in searches.iter().zip(&positions) {
        assert_eq!(search.lines(99), searched(position, 300).lines(99));
    }
}

/// Black's drops after Red arranges at random. One search serves both sides, as in self-play.
fn blacks_answer(rules: &str, red_seed: u64, gumbel: bool) -> Vec<Action> {
    let game = Sittuyin::named(rules).unwrap();
    let (mut position, mut search) = (Position::new(&game), Search::new(&game, Settings::default()));
    let (red_rng, black_rng) = (&mut seeded_rng(red_seed, &[]), &mut seeded_rng(7, &[1]));
    let mut drops = Vec::new();
    for _ in 0..16 {
        let is_red = position.to_act() == Player::First;
        search.set_root(&position);
        if gumbel && !is_red {
            search.plan_gumbel(Gumbel::new(64, 8), black_rng)
        } else {
            search.plan(200)
        }
        search.run(&mut Noisy);
        drops.push(if is_red { position.random_action(red_rng) } else { search.best_action() }.unwrap());
        position.apply(drops[drops.len() - 1]);
    }
    drops.split_off(8)
}

#[test]
fn the_curtain_leaks_nothing() {
    for gumbel in [false, true] {
        let same_as_first = |rules| {
            (1..6).filter(move |&seed| blacks_answer(rules, seed, gumbel) == blacks_answer(rules, 0, gumbel))
        };
        assert_eq!(same_as_first("sittuyin-curtain").count(), 5);
        assert_eq!(same_as_first("sittuyin:file_restriction=false").count(), 0);
    }
}

#[test]
fn a_secret_set_up_is_not_searched_past() {
    let fen = "8/8/4pppp/pppp4/4PPPP/PPPPFSN1/2NS4/1R1R4[Kkssfrrnn] w";
    let longest =
        |rules| searched(&position(rules, fen), 500).lines(9).iter().map(|line| line.actions.len()).max();
    assert_eq!(longest("sittuyin-curtain"), Some(1));
    assert!(longest("sittuyin") > Some(1));
}

#[test]
fn a_better_lead_outranks_more_visits_only_when_it_rests_on_enough_of_them() {
    let most_visited = lower_confidence_bound(0.1, 900, 1000);
    assert!(lower_confidence_bound(0.2, 80, 1000) > most_visited);
    assert!(lower_confidence_bound(0.11, 80, 1000) < most_visited);
    assert!(lower_confidence_bound(0.9, 5, 1000) < most_visited);
}

#[test]
fn a_costly_network_gets_the_same_search_from_fewer_evaluations() {
    struct Counted(bool, u32);
    impl Evaluator for Counted {
        fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
            self.1 += 1;
            Noisy.evaluate(batch, out);
        }

        fn is_costly(&self) -> bool {
            self.0
        }
    }
    let curtain = Position::new(&Sittuyin::named("sittuyin-curtain").unwrap());
    for position in [position("sittuyin", MIDDLEGAME), curtain] {
        let [(lazy, twice), (eager, once)] = [false, true].map(|is_costly| {
            let (mut search, mut network) = (searched(&position, 0), Counted(is_costly, 0));
            search.plan(3000);
            search.run(&mut network);
            ((search.value(), search.lines(1)[0].actions.clone()), network.1)
        });
        assert_eq!(lazy, eager);
        assert!(once <= 3000 && twice > 3000, "{once} and {twice}");
    }
}

#[test]
fn a_repetition_is_no_draw_once_its_first_occurrence_lies_before_the_root() {
    let mut position = position("sittuyin-modern", "7k/8/8/pp6/PP6/8/8/K7[] w");
    let game = position.game().clone();
    let action =
        |position: &Position<Sittuyin>, text| game.parse_turn(position.state(), text).unwrap().actions[0];
    // Wide enough to try every line of four plies.
    let mut settings = Settings::default();
    settings.exploration = 1000.0;
    let mut search = Search::new(&game, settings);
    search.set_root(&position);
    search.plan(50_000);
    search.run(&mut Noisy);
    for text in ["a1b1", "h8g8", "b1a1"] {
        position.apply(action(&position, text));
    }
    search.set_root(&position);
    let (back, others): (Vec<_>, Vec<_>) =
        search.lines(usize::MAX).into_iter().partition(|line| line.actions[0] == action(&position, "g8h8"));
    assert!(others.iter().all(|line| line.visits > 0), "the tree is kept");
    assert!(!back[0].proven);
}
