//! The shipped models fit today's rules and features.

use kwet_game::Game;

fn each_preset_has_a_model<G: Game>() {
    for preset in G::RULEBOOK.presets {
        let game = G::named(preset.name).unwrap();
        let learned: G = kwet_builtin::model(game.rules()).unwrap().learned().unwrap();
        assert!(preset.name != G::RULEBOOK.game || learned.rules() == game.rules(), "{}", preset.name);
    }
}

#[test]
fn every_preset_has_a_model_and_each_default_preset_its_own() {
    each_preset_has_a_model::<kwet_sittuyin::Sittuyin>();
    each_preset_has_a_model::<kwet_maya::Maya>();
    each_preset_has_a_model::<kwet_kyarkwet::KyarKwet>();
}
