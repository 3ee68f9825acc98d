//! The shipped models fit today's rules and features.

use kwet_game::Game;
use kwet_sittuyin::Sittuyin;

/// The preset that `builtin` learned, when it is asked to play `rules`.
fn learned<G: Game>(rules: &str) -> &'static str {
    let model = kwet_builtin::model(G::named(rules).unwrap().rules()).unwrap();
    let game = model.learned::<G>().unwrap();
    let mut presets = G::RULEBOOK.presets.iter().map(|preset| preset.name);
    presets.find(|name| G::named(name).unwrap().rules() == game.rules()).unwrap()
}

fn borrowers<G: Game>() -> Vec<&'static str> {
    G::RULEBOOK.presets.iter().map(|preset| preset.name).filter(|name| learned::<G>(name) != *name).collect()
}

#[test]
fn every_preset_has_a_model_of_its_own() {
    let all =
        [borrowers::<Sittuyin>(), borrowers::<kwet_maya::Maya>(), borrowers::<kwet_kyarkwet::KyarKwet>()];
    assert_eq!(all.concat(), [""; 0]);
}

#[test]
fn other_rules_get_the_nearest_model_and_a_tie_goes_to_the_default() {
    for (rules, nearest) in [
        ("sittuyin-gollon:repetitions=100", "sittuyin-gollon"),
        ("sittuyin:file_restriction=false", "sittuyin"),
        ("sittuyin-falkener:promotion_squares=far-half", "sittuyin-falkener"),
    ] {
        assert_eq!(learned::<Sittuyin>(rules), nearest);
    }
}

#[test]
fn the_models_are_small_enough_for_a_web_page() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/models")).unwrap();
    let sizes = files.map(|file| file.unwrap().metadata().unwrap().len());
    let sizes =
        Vec::from_iter(sizes.chain(kwet_builtin_sittuyin::FILES.iter().map(|file| file.len() as u64)));
    assert!(
        sizes.iter().all(|&size| size < 4_000_000) && sizes.iter().sum::<u64>() < 20_000_000,
        "{sizes:?}"
    );
}
