//! Samples from the set-up head, against the probabilities that are reported for them.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::{Game, seeded_rng};
use kwet_model::{Experience, Model, Part, Weights};
use kwet_sittuyin::Sittuyin;
use kwet_study::report::Provenance;
use kwet_study::setups::{Budget, Question, Study};
use kwet_study::{Session, StudyFolder};
use rand::RngExt;

#[test]
fn a_set_up_is_drawn_as_often_as_its_probability_says() {
    const DRAWS: f64 = 600.0;
    let stop = AtomicBool::new(false);
    let red = Some("Kc2 Fe3 Sb2 Sd2 Ne2 Nf3 Rf1 Rg1".to_owned());
    for (rules, against) in
        [("sittuyin", None), ("sittuyin", red.clone()), ("sittuyin-curtain", red), ("sittuyin-modern", None)]
    {
        let (game, scratch, mut rng) =
            (Sittuyin::named(rules).unwrap(), tempfile::tempdir().unwrap(), seeded_rng(1, &[]));
        // A head this sharp repeats itself.
        let mut weights = Weights::untrained::<Sittuyin>(32, 0.3, &mut rng);
        weights[Part::InputBias].fill(0.4);
        weights[Part::SetupRows].iter_mut().for_each(|weight| *weight = rng.random_range(-7.0..7.0));
        let model = Model::new(game.rules(), &weights, Experience::default());
        let player = PlayerConfig::of_model("sharp", model, 1, &AnyGame::of(game)).unwrap();

        let mut question = Question::default();
        (question.against, question.budget) = (against, Budget::Samples(DRAWS as u32));
        let study = Study::new(player, &question).unwrap();
        let folder =
            StudyFolder::open(&scratch.path().join("out"), &study.settings(), |saved| saved).unwrap();
        let data = study.run(Session::new(&folder, Provenance::new("", 1), &stop)).unwrap().data;

        let mut seen = HashMap::new();
        for row in data["setups"].as_array().unwrap() {
            seen.entry(&row["fen"]).or_insert((0.0, row["probability"].as_f64().unwrap())).0 += 1.0;
        }
        let common = Vec::from_iter(seen.into_values().filter(|(_, probability)| *probability > 0.01));
        let drawn: f64 = common.iter().map(|(count, _)| count).sum();
        let expected: f64 = common.iter().map(|(_, probability)| DRAWS * probability).sum();
        assert!(
            expected > 60.0 && (drawn - expected).abs() < 4.0 * expected.sqrt(),
            "{rules}: {drawn}, {expected}"
        );
    }
}
