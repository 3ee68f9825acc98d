//! The fast evaluator against its twins.

use kwet_game::{Batch, Evaluator, Game, Predictions, seeded_rng};
use kwet_model::{Experience, Model, Network, Part, Shape, Weights};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;

fn random_model(width: usize, size: f32) -> Model {
    let rng = &mut seeded_rng(width as u64, &[]);
    let mut weights = Weights::untrained::<Sittuyin>(width, 0.2, rng);
    for &part in Part::ALL {
        weights[part].iter_mut().for_each(|weight| *weight += rng.random_range(-size..size));
    }
    Model::new(Sittuyin::named("sittuyin").unwrap().rules(), &weights, Experience::default())
}

fn predictions(mut evaluator: impl Evaluator) -> Predictions {
    let game = Sittuyin::named("sittuyin-gollon").unwrap();
    let mut batch = Batch::default();
    for state in kwet_conformance::random_game(&game, &mut seeded_rng(3, &[])) {
        let mut actions = Vec::new();
        game.actions(&state, &mut actions);
        batch.push(&game, &state, &actions);
    }
    let mut predictions = Predictions::default();
    evaluator.evaluate(&batch, &mut predictions);
    assert_eq!((predictions.values.len(), predictions.logits.len()), (batch.len(), batch.action_count()));
    predictions
}

#[test]
fn simd_and_portable_kernels_give_the_same_bits_even_when_sums_overflow() {
    for (width, size) in
        [(32, 0.2), (128, 0.2), (160, 0.2), (256, 0.2), (416, 0.2), (128, 100.0), (4096, 100.0)]
    {
        let model = random_model(width, size);
        let mut answers = Network::with_each_kernel(&model).into_iter().map(predictions);
        let portable = answers.next().unwrap();
        answers.for_each(|answer| assert_eq!(answer, portable, "width {width}"));
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_widest_kernel_is_used() {
    let (avx2, avx512) = (is_x86_feature_detected!("avx2"), is_x86_feature_detected!("avx512vnni"));
    let expected = if avx512 {
        "avx512"
    } else if avx2 {
        "avx2"
    } else {
        "portable"
    };
    assert_eq!(Network::new(&random_model(32, 0.1)).kernel(), expected);
}

#[test]
fn integers_agree_with_floats() {
    for width in [96, 128, 256] {
        let model = random_model(width, 0.2);
        let (fast, plain) = (predictions(Network::new(&model)), predictions(model.weights()));
        assert!(plain.logits.iter().any(|logit| logit.abs() > 1.0));
        assert!(fast.logits.iter().zip(&plain.logits).all(|(a, b)| (a - b).abs() < 0.003));
        let mut values = fast.values.iter().zip(&plain.values);
        assert!(values.all(|(a, b)| (a.lead - b.lead).abs() < 0.002 && (a.draw - b.draw).abs() < 0.002));
    }
}

#[test]
fn a_model_survives_its_file_and_its_floats() {
    let model = random_model(32, 0.2);
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model);
    let game = model.learned::<Sittuyin>().unwrap();
    assert_eq!(Model::new(game.rules(), &model.weights(), model.experience()), model);
}

#[test]
fn a_widened_network_gives_the_same_answers_and_its_new_units_differ() {
    let narrow = random_model(32, 0.2).weights();
    let wide = narrow.widened(96, &mut seeded_rng(1, &[]));
    assert_eq!(wide.shape().width, 96);
    assert_ne!(wide[Part::Input][32..64], wide[Part::Input][64..96]);
    assert_eq!(predictions(wide), predictions(narrow));
}

#[test]
fn a_residual_model_survives_its_file_and_starts_with_the_values_of_material_alone() {
    let (game, rng) = (Sittuyin::named("sittuyin").unwrap(), &mut seeded_rng(1, &[]));
    let weights = Weights::shaped::<Sittuyin>(Shape::new(Sittuyin::layout(), 2, 32).unwrap(), 0.2, rng);
    let model = Model::new(game.rules(), &weights, Experience::default());
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model);

    let (residual, sparse) = (Network::new(&model), Weights::untrained::<Sittuyin>(32, 0.2, rng));
    let (residual, sparse) = (predictions(residual), predictions(sparse));
    assert!(sparse.values.iter().any(|value| value.lead.abs() > 0.3));
    assert!(residual.values.iter().zip(&sparse.values).all(|(a, b)| (a.lead - b.lead).abs() < 0.1));
}

#[test]
fn a_new_network_is_told_from_a_trained_one_and_widening_can_be_undone() {
    let rng = &mut kwet_game::seeded_rng(1, &[]);
    for blocks in [0, 2] {
        let shape = kwet_model::Shape::new(Sittuyin::layout(), blocks, 64).unwrap();
        let mut weights = Weights::shaped::<Sittuyin>(shape, 0.2, rng);
        assert!(
            !weights.is_trained()
                && weights.widened(if blocks == 0 { 160 } else { 64 }, rng).narrowed() == weights
        );
        weights[Part::PlayKinds][0] = 0.01;
        assert!(weights.is_trained());
    }
}
