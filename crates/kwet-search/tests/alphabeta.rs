//! Alpha-beta against the definition of minimax, and on composed problems.

use kwet_game::{Game, Position, evaluate_one, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::Network;
use kwet_search::alphabeta::{History, MAX_DEPTH, Report, Score, Settings, Table, Task, search};
use kwet_sittuyin::Sittuyin;
use serde_json::Value;

fn network<G: Game>(game: &G) -> Network {
    Network::new(&kwet_builtin::model(game.rules()).unwrap().upgraded::<G>().unwrap())
}

fn run<G: Game>(
    position: &Position<G>,
    network: &mut Network,
    settings: &Settings,
    depth: u32,
    variations: usize,
    goal: Option<Score>,
) -> Report {
    let mut actions = Vec::new();
    position.game().search_actions(position.state(), &mut actions);
    let (roots, table) = (&Vec::from_iter(actions.iter().map(|&action| vec![action])), &Table::new(16 << 20));
    let task = Task {
        endgames: None,
        position,
        roots,
        variations: variations.min(roots.len()),
        depth,
        nodes: 30_000_000,
        settings,
        table,
    };
    search(&task, network, &mut History::default(), &mut |report| {
        goal.is_some() && report.lines[0].score >= goal
    })
}

/// The score of each action for the mover, by the definition: no pruning, no ordering, whole copies.
fn plain<G: Game>(position: &Position<G>, network: &mut Network, root: usize, depth: u32) -> Vec<Score> {
    let (game, mut actions) = (position.game(), Vec::new());
    game.search_actions(position.state(), &mut actions);
    let score = |action| {
        let mut next = position.clone();
        next.apply(action);
        let (last, earlier) = next.keys()[root..].split_last().unwrap();
        let is_whole = !game.mid_turn(next.state());
        let (score, whose) = match next.ending().map(|ending| ending.winner) {
            Some(Some(winner)) => (Score::win_in(earlier.len() as u32), winner),
            Some(None) => return Score::of_lead(0.0),
            None if is_whole && game.repetition_limit().is_some() && earlier.contains(last) => {
                return Score::of_lead(0.0);
            }
            None if is_whole && depth == 1 => {
                (Score::of_lead(evaluate_one(network, game, next.state(), &[]).0.lead), next.to_act())
            }
            None => (
                plain(&next, network, root, depth - u32::from(is_whole)).into_iter().max().unwrap(),
                next.to_act(),
            ),
        };
        if whose == position.to_act() { score } else { -score }
    };
    actions.into_iter().map(score).collect()
}

fn agrees_with_minimax<G: Game>(rules: &str, depth: u32) {
    let (game, mut settings) = (G::named(rules).unwrap(), Settings::default());
    let network = &mut network(&game);
    settings.is_selective = false;
    for seed in 0..16 {
        let (mut position, mut earlier, mut rng) = (Position::new(&game), Vec::new(), seeded_rng(seed, &[]));
        while position.ending().is_none() {
            earlier.extend((!game.mid_turn(position.state())).then(|| position.clone()));
            position.apply(position.random_action(&mut rng).unwrap());
        }
        // From the last position of a game back to its first.
        let position = &earlier[(earlier.len() - 1) * (225 - (seed * seed) as usize) / 225];
        let mut scores = plain(position, network, position.plies(), depth);
        scores.sort_by_key(|&score| -score);
        for variations in [1, 3] {
            let lines = run(position, network, &settings, depth, variations, None).lines;
            for (line, &score) in lines.iter().zip(&scores).take(variations) {
                assert_eq!(line.score, Some(score), "{rules}, {}", position.fen());
            }
        }
    }
}

#[test]
fn with_its_pruning_off_it_gives_minimaxs_values() {
    agrees_with_minimax::<Sittuyin>("sittuyin", 4);
    agrees_with_minimax::<Sittuyin>("sittuyin-modern", 3);
    agrees_with_minimax::<Maya>("maya", 3);
    agrees_with_minimax::<Maya>("maya-every-move", 3);
    agrees_with_minimax::<KyarKwet>("kyarkwet", 5);
    agrees_with_minimax::<KyarKwet>("kyarkwet-huffing", 4);
    agrees_with_minimax::<Sittuyin>("sittuyin:stalemate=loss,bare_king=loses,sitke_moves=WD", 3);
    agrees_with_minimax::<KyarKwet>("kyarkwet:capture=optional,backward_capture=on", 4);
}

#[test]
fn it_solves_the_three_maya_problems() {
    let problems: Vec<Value> = serde_json::from_str(include_str!("data/maya-problems.json")).unwrap();
    let game = Maya::named("maya").unwrap();
    let mut settings = Settings::default();
    Maya::SEARCH_OPTIONS.iter().for_each(|(name, value)| settings.set(name, value).unwrap());
    for problem in problems {
        let position = Position::from_fen(&game, problem["fen"].as_str().unwrap()).unwrap();
        let mate = Some(Score::win_in(2 * problem["mate_in"].as_u64().unwrap() as u32 - 1));
        let best = &run(&position, &mut network(&game), &settings, MAX_DEPTH, 1, mate).lines[0];
        assert_eq!(best.score, mate, "{problem}");
        let key =
            game.turns(position.state()).into_iter().find(|turn| best.actions.starts_with(&turn.actions));
        assert!(problem["keys"].as_array().unwrap().contains(&key.unwrap().text.into()), "{problem}");
    }
}
