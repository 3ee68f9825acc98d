//! Naming players, and the turns that they choose.

use std::collections::HashSet;
use std::path::Path;

use kwet_arena::timer;
use kwet_core::{AnyGame, Board, PlayerConfig, PlayerSpec, Registry, Request, Setup, Variation};
use kwet_game::{Game, Player, Rules, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::{Experience, Model, Part, Weights};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;

use crate::{at, game, load, search};

/// Saves a run folder whose model has strong, arbitrary views on the set-up.
fn save_run<G: Game>(folder: &Path, rules: &Rules) -> String {
    let mut rng = seeded_rng(1, &[]);
    let mut weights = Weights::untrained::<G>(32, 0.3, &mut rng);
    weights[Part::SetupRows].iter_mut().for_each(|weight| *weight = rng.random_range(-1.0..1.0));
    let model = Model::new(rules, &weights, Experience::default());
    std::fs::write(folder.join("latest.kwet"), model.to_bytes()).unwrap();
    folder.display().to_string()
}

fn enter(text: &str, game: &AnyGame) -> Result<PlayerConfig, String> {
    load(text, game).map_err(|error| error.to_string())
}

/// The chosen line, with the nodes of the whole search.
fn choose(text: &str, board: &Board, seed: u64) -> Variation {
    let result =
        search(&enter(text, &Registry::standard().game_under(board.rules()).unwrap()).unwrap(), board, seed);
    Variation { nodes: result.nodes, ..result.choice.unwrap() }
}

#[test]
fn a_spec_reads_back_from_its_own_text() {
    for (typed, shown) in [
        (" MiniMax , Nodes = 7,", "MiniMax,nodes=7"),
        ("builtin,setup=HEAD,clock=2+0.02,ms=5", "builtin,ms=5,clock=2+0.02,setup=head"),
        ("runs/bob's/a=b.kwet,option.sharpness=2", "runs/bob's/a=b.kwet,option.sharpness=2"),
        ("builtin,setup=Head: Min Gyi Pone", "builtin,setup=head:min-gyi-pone"),
        ("builtin,threads=2,Search=Alpha-Beta", "builtin,search=alphabeta,threads=2"),
        ("'a,b.kwet',nodes=1", "'a,b.kwet',nodes=1"),
        (
            "uci:sh 'x, y',option.Skill Level=\"1,2\",timeout=0.5",
            "uci:sh 'x, y',timeout=0.5,option.Skill Level='1,2'",
        ),
    ] {
        let spec: PlayerSpec = typed.parse().unwrap();
        assert_eq!(spec.to_string(), shown);
        assert_eq!(shown.parse::<PlayerSpec>().unwrap(), spec);
    }
    assert_eq!("'a,b.kwet'".parse::<PlayerSpec>().unwrap().path(), Some(Path::new("a,b.kwet")));
}

#[test]
fn a_public_name_shows_no_folder_and_tells_players_apart() {
    let (folder, game) = (tempfile::tempdir().unwrap(), game("kyarkwet"));
    let run = folder.path().join("it's, mine");
    std::fs::create_dir(&run).unwrap();
    let config = enter(&format!("{},nodes=9", save_run::<KyarKwet>(&run, game.rules())), &game).unwrap();
    let checksum = Model::load(&run.join("latest.kwet")).unwrap().checksum();
    assert_eq!(config.public_name(), format!("\"it's, mine#{}\",nodes=9", &checksum[..8]));
    assert_eq!(enter("builtin,ms=5", &game).unwrap().public_name(), "builtin,ms=5");

    let identity = |text: &str| text.parse::<PlayerSpec>().unwrap().identity();
    let [old, new] =
        ["old", "new"].map(|folder| identity(&format!("uci:/{folder}/fish -q,option.Net=/nets/a.nnue")));
    assert!(old != new && old.starts_with("uci:fish -q#") && old.ends_with(",option.Net=a.nnue"), "{old}");
    assert_eq!(identity("uci:fish,nodes=9"), "uci:fish,nodes=9");
}

#[test]
fn the_default_limit_is_400_nodes_and_gives_way_to_any_other() {
    let spec = |text: &str| text.parse::<PlayerSpec>().unwrap();
    assert_eq!(spec("minimax").limits().nodes, Some(400));
    assert_eq!(spec("minimax,ms=5").limits().nodes, None);
    let clock = "1+0.5".parse().unwrap();
    assert_eq!(spec("minimax").or_clock(clock), spec("minimax,clock=1+0.5"));
    assert_eq!(spec("minimax,nodes=9").or_clock(clock), spec("minimax,nodes=9"));
}

#[test]
fn mistakes_are_named_with_the_nearest_right_word() {
    let folder = tempfile::tempdir().unwrap();
    let game = game("sittuyin");
    let run = save_run::<Sittuyin>(folder.path(), game.rules());
    for (text, expected) in [
        ("", "needs a name"),
        ("minmax", "did you mean minimax?"),
        ("minimax,node=3", "did you mean nodes?"),
        ("minimax,nodes", "key=value"),
        ("minimax,nodes=0", "1 to 4294967295"),
        ("minimax,nodes=1,nodes=2", "twice"),
        ("minimax,clock=nan", "such as 2+0.02"),
        ("minimax,clock=1+-1", "such as 2+0.02"),
        ("minimax,timeout=1", "only an outside engine"),
        ("minimax,setup=head", "only a model"),
        ("minimax,setup=hed", "did you mean head?"),
        ("minimax,setup=myin-shim", "did you mean myin-shin?"),
        ("minimax,setup=Myin Chate", "nothing defines"),
        ("minimax,setup=head:myin-shin", "only a model"),
        ("random,option.x=1", "no options"),
        ("RUN,search=minimax", "auto, mcts or alphabeta"),
        ("RUN,threads=0", "1 to 256"),
        ("minimax,threads=2", "only a model"),
        ("RUN,option.futility_margn=1", "did you mean futility_margin?"),
        ("RUN,option.futility_margin=nan", "0.0 to 30000.0"),
        ("uci:", "a program"),
        ("uci:'open", "quote"),
        ("uci:x,option.a=b\nquit", "one line"),
        ("missing.kwet", "missing.kwet: cannot read it"),
        ("Cargo.toml", "not a file of kwet's"),
        ("RUN,option.exploraton=1", "did you mean exploration?"),
        ("RUN,option.exploration=lots", "a number"),
        ("RUN,option.exploration=1e99", "a number"),
        ("RUN,option.policy_temperature=0", "above 0"),
        ("RUN,option.tree_megabytes=1.5", "a whole number"),
    ] {
        let message = enter(&text.replace("RUN", &run), &game).err().unwrap();
        assert!(message.contains(expected), "{text}: {message}");
    }
    let chess = crate::game("chess");
    assert!(enter(&run, &chess).err().unwrap().contains("a model of sittuyin, not of maya"));
    assert!(enter("random,setup=random", &chess).err().unwrap().contains("has no set-up"));
}

#[test]
fn a_model_may_play_other_rules_of_its_game_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let game = game("sittuyin");
    let run = save_run::<Sittuyin>(folder.path(), game.rules());
    assert!(enter(&run, &game).unwrap().warnings().is_empty());
    let guest = enter(&run, &crate::game("sittuyin-modern")).unwrap();
    assert!(guest.warnings()[0].ends_with("learned sittuyin, but plays sittuyin-modern"));
}

#[test]
fn an_option_reaches_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let board = at("chess", "", "e2e4 d7d5");
    let run = save_run::<Maya>(folder.path(), board.rules());
    let score = |options: &str| choose(&format!("{run}{options}"), &board, 1).score;
    assert_ne!(score(",option.Exploration=9"), score(",option.exploration=.1"));
}

#[test]
fn a_node_limit_is_for_the_whole_turn() {
    let folder = tempfile::tempdir().unwrap();
    let game = game("kyarkwet-huffing");
    let model = format!("{},nodes=50", save_run::<KyarKwet>(folder.path(), game.rules()));
    let (mut board, mut compound) = (game.board(), 0);
    while board.ending().is_none() {
        let seed = board.turns().len() as u64;
        for player in [&model, "minimax,nodes=50"] {
            let choice = choose(player, &board, seed);
            assert!(choice.nodes <= 50, "{player}: {choice:?}");
            compound += usize::from(choice.turns[0].actions.len() > 1);
        }
        board.push(&choose("random", &board, seed).turns[0]);
    }
    assert!(compound > 0);
}

#[test]
fn minimax_mates_and_sees_through_a_poisoned_capture() {
    let mate = choose("minimax,nodes=20000", &at("chess", "k7/8/2K5/8/8/8/8/7R w - - 0 1", ""), 1);
    assert_eq!(mate.score.unwrap().mate, Some(2));
    let poisoned = at("chess", "k7/2p5/3p4/8/8/8/8/3Q3K w - - 0 1", "");
    assert!((0..20).all(|seed| choose("minimax,nodes=40", &poisoned, seed).turns[0].text != "d1d6"));
}

#[test]
fn minimax_takes_a_third_repetition_when_behind() {
    let shuffle = "h1g1 a8b8 g1h1 b8a8 h1g1 a8b8 g1h1";
    let choice = choose("minimax", &at("chess", "k7/8/8/8/8/8/7R/7K w - - 0 1", shuffle), 1);
    assert_eq!((choice.turns[0].text.as_str(), choice.score.unwrap().centipawns), ("b8a8", 0));
}

#[test]
fn minimax_breaks_ties_by_the_seed_even_between_a_capture_and_a_quiet_move() {
    let board = at("chess", "k7/8/2p5/3p4/4P3/8/8/7K w - - 0 1", "");
    let chosen: HashSet<_> =
        (0..30).map(|seed| choose("minimax,nodes=40", &board, seed).turns[0].text.clone()).collect();
    assert_eq!(chosen, ["e4d5", "e4e5"].map(String::from).into());
}

#[test]
fn a_player_without_limits_answers_when_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let board = at("maya", "", "");
    let game = &game("maya");
    for text in ["minimax", &save_run::<Maya>(folder.path(), game.rules())] {
        let mut searcher = enter(text, game).unwrap().searcher();
        let choice = searcher
            .search(&board, &Request::default(), &mut seeded_rng(1, &[]), &mut timer(&|| true))
            .unwrap();
        assert!(choice.turn().is_some() && choice.nodes < 1000);
    }
}

#[test]
fn the_set_up_head_is_sampled_and_not_uniform() {
    let folder = tempfile::tempdir().unwrap();
    let game = game("sittuyin");
    let run = save_run::<Sittuyin>(folder.path(), game.rules());
    let commonest = |setup: &str| {
        let (config, mut rng) = (enter(&format!("{run},setup={setup}"), &game).unwrap(), seeded_rng(1, &[]));
        let drops = Vec::from_iter((0..600).map(|_| config.arrange(&game.board(), &mut rng).unwrap()));
        drops.iter().map(|drop| drops.iter().filter(|other| *other == drop).count()).max().unwrap()
    };
    assert!(commonest("random") < 100);
    assert!((100..600).contains(&commonest("head")));
}

#[test]
fn a_player_with_a_named_opening_arranges_a_member_of_it_on_either_side() {
    let folder = tempfile::tempdir().unwrap();
    for preset in Sittuyin::RULEBOOK.presets {
        let game = game(preset.name);
        let player = enter(&save_run::<Sittuyin>(folder.path(), game.rules()), &game).unwrap();
        for (opening, seed) in game.board().setup_catalogue().unwrap().openings.into_iter().zip(0..) {
            for setup in [Setup::RANDOM, Setup::HEAD].map(|setup| setup.within(opening)) {
                assert_eq!(setup.to_string().parse::<Setup>().unwrap().checked(&game).unwrap(), setup);
                let config = player.clone().with_setup(&setup).unwrap();
                let (mut board, mut rng) = (game.board(), seeded_rng(seed, &[]));
                while let Some(turn) = config.arrange(&board, &mut rng) {
                    board.play(&turn.text).unwrap();
                }
                for side in Player::BOTH {
                    let names = board.setup_names(side).unwrap();
                    assert!(names.contains(&opening), "{setup}: {}", board.fen());
                }
            }
        }
    }
}

#[test]
fn members_of_a_named_opening_are_equally_likely() {
    let game = game("sittuyin");
    let (config, mut rng) = (enter("random,setup=min-gyi-pone", &game).unwrap(), seeded_rng(1, &[]));
    // The king has six squares, each with as many members. Yattah come first, so it is the third drop.
    let mut kings = std::collections::BTreeMap::new();
    for _ in 0..600 {
        let mut board = game.board();
        (0..3).for_each(|_| board.push(&config.arrange(&board, &mut rng).unwrap()));
        *kings.entry(board.turns()[2].text.clone()).or_insert(0) += 1;
    }
    assert!(kings.len() == 6 && kings.values().all(|count| (70..130).contains(count)), "{kings:?}");
}

#[test]
fn no_player_sees_behind_the_curtain() {
    let folder = tempfile::tempdir().unwrap();
    let game = game("sittuyin-curtain");
    let run = save_run::<Sittuyin>(folder.path(), game.rules());
    let head = enter(&format!("{run},setup=head"), &game).unwrap();
    let blacks_choices = |reds_seed: u64| {
        let (mut board, mut choices) = (game.board(), Vec::new());
        for ply in 0..16 {
            let mut rng = seeded_rng(if ply < 8 { reds_seed } else { 0 }, &[ply]);
            let turn = head.arrange(&board, &mut rng).unwrap();
            if ply >= 8 {
                choices.push((turn.clone(), ["minimax", &run].map(|player| choose(player, &board, 1))));
            }
            board.push(&turn);
        }
        (board.fen(), choices)
    };
    let [(one_fen, one), (other_fen, other)] = [1, 2].map(blacks_choices);
    assert_ne!(one_fen, other_fen);
    assert_eq!(one, other);
}
