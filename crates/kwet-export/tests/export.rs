//! The exported folder, read back. The tests that run the graph need onnxruntime, and are in `tests/` at the top.

use std::fs;
use std::path::Path;

use kwet_export::{ExportError, FILES, Options, export};
use kwet_game::{Game, seeded_rng, softmax};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::{Experience, Model, Part, Weights};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;
use safetensors::SafeTensors;
use serde_json::Value;
use tempfile::tempdir;

/// Every weight is random, so that none can be mislaid unnoticed.
fn model<G: Game>(game: &G) -> Model {
    let mut rng = seeded_rng(1, &[]);
    let mut weights = Weights::untrained::<G>(32, 0.0, &mut rng);
    for &part in Part::ALL {
        weights[part].iter_mut().for_each(|weight| *weight += rng.random_range(-0.1..0.1));
    }
    Model::new(game.rules(), &weights, Experience::default())
}

fn write<G: Game>(rules: &str, folder: &Path) -> Result<(), ExportError> {
    let game = G::named(rules).unwrap();
    export(&game, &model(&game), &Options::default(), folder)
}

fn json(folder: &Path, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.join(name)).unwrap()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn numbers(value: &Value) -> Vec<f32> {
    list(value).iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

fn dot(a: &[f32], b: impl IntoIterator<Item = f32>) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn check_formulae<G: Game>(rules: &str) {
    let folder = tempdir().unwrap();
    write::<G>(rules, folder.path()).unwrap();
    let bytes = fs::read(folder.path().join("model.safetensors")).unwrap();
    let file = SafeTensors::deserialize(&bytes).unwrap();
    let tensor = |name: &str| -> Vec<f32> {
        file.tensor(name)
            .unwrap()
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect()
    };
    let [input, input_bias, skip, value, value_bias] =
        ["input", "input_bias", "skip", "value", "value_bias"].map(tensor);
    for example in list(&json(folder.path(), "examples.json")) {
        let (inputs, outputs) = (&example["inputs"], &example["outputs"]);
        let features = numbers(&inputs["features"][0]);
        let sum = |unit: usize| input_bias[unit] + dot(&features, input[unit..].iter().step_by(32).copied());
        let hidden: Vec<_> = (0..32).map(|unit| sum(unit).clamp(0.0, 1.0).powi(2)).collect();
        let score = |matrix: &[f32], row: usize| dot(&hidden, matrix[32 * row..].iter().copied());
        let lead = dot(&features, skip.iter().copied());
        let mut wdl = [0, 1, 2].map(|row| score(&value, row) + value_bias[row] + (1.0 - row as f32) * lead);
        softmax(&mut wdl);
        let head = if inputs["phase"][0] == 0 { "play" } else { "setup" };
        let [rows, kinds] = ["rows", "kinds"].map(|part| tensor(&format!("{head}_{part}")));
        let logits = list(&inputs["actions"][0]).iter().map(|code| {
            let [from, to, kind] = [0, 1, 2].map(|column| code[column].as_u64().unwrap() as usize);
            score(&rows, from) + score(&rows, to) + kinds[kind]
        });
        let found: Vec<_> = wdl.into_iter().chain(logits).collect();
        let wanted = [numbers(&outputs["wdl"][0]), numbers(&outputs["logits"][0])].concat();
        assert_eq!(found.len(), wanted.len());
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-4), "{}", example["fen"]);
    }
}

#[test]
fn the_manifests_formulae_turn_the_safetensors_into_the_examples() {
    check_formulae::<Sittuyin>("sittuyin");
    check_formulae::<Maya>("maya");
    check_formulae::<KyarKwet>("kyarkwet-huffing");
}

#[test]
fn a_formula_gives_the_index_that_the_network_reads() {
    let folder = tempdir().unwrap();
    write::<KyarKwet>("kyarkwet", folder.path()).unwrap();
    let manifest = json(folder.path(), "manifest.json");
    assert_eq!(manifest["features"]["blocks"][0]["formula"], "0 + 128 * side + 64 * king + square");
    assert!(manifest["heads"]["setup"].is_null());

    let (game, mut features) = (KyarKwet::named("kyarkwet").unwrap(), Vec::new());
    game.features(&game.parse_fen("W:W1:BK32").unwrap(), &mut features);
    assert!(features.contains(&7) && features.contains(&(128 + 64 + 56)));
}

#[test]
fn examples_cover_both_heads_and_show_nothing_behind_the_curtain() {
    let folder = tempdir().unwrap();
    let (game, mut options) = (Sittuyin::named("sittuyin-curtain").unwrap(), Options::default());
    options.examples = 80;
    export(&game, &model(&game), &options, folder.path()).unwrap();
    let examples = json(folder.path(), "examples.json");
    let (setup, play): (Vec<_>, Vec<_>) =
        list(&examples).iter().partition(|one| one["inputs"]["phase"][0] == 1);
    assert_eq!((setup.len(), play.len()), (20, 60));
    let fens = setup.iter().map(|example| example["fen"].as_str().unwrap());
    let blacks: Vec<_> = fens.filter(|fen| fen.contains(" b ")).collect();
    assert!(!blacks.is_empty() && blacks.iter().all(|fen| fen.contains("[KSSFRRNN")), "{blacks:?}");
}

fn force<G: Game>(rules: &str, folder: &Path) -> Result<(), ExportError> {
    let (game, mut options) = (G::named(rules).unwrap(), Options::default());
    options.force = true;
    export(&game, &model(&game), &options, folder)
}

#[test]
fn another_models_export_is_replaced_only_by_force_and_the_bytes_repeat() {
    let (used, fresh) = (tempdir().unwrap(), tempdir().unwrap());
    write::<Maya>("maya", used.path()).unwrap();
    assert!(write::<Sittuyin>("sittuyin", used.path()).unwrap_err().to_string().contains("another model"));
    force::<Sittuyin>("sittuyin-modern", used.path()).unwrap();
    write::<Sittuyin>("sittuyin", used.path()).unwrap();
    write::<Sittuyin>("sittuyin", &fresh.path().join("a/b")).unwrap();
    assert_eq!(fs::read_dir(used.path()).unwrap().count(), FILES.len());
    for name in FILES {
        let [again, first] =
            [used.path(), &fresh.path().join("a/b")].map(|at| fs::read(at.join(name)).unwrap());
        assert!(again == first, "{name}");
    }
}

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let folder = tempdir().unwrap();
    write::<KyarKwet>("kyarkwet", folder.path()).unwrap();
    for name in ["README.md", "examples.json", "manifest.json"] {
        let path = folder.path().join(name);
        let edited = fs::read_to_string(&path).unwrap().replacen('1', "12", 1);
        fs::write(&path, &edited).unwrap();
        let refusal = write::<KyarKwet>("kyarkwet", folder.path()).unwrap_err().to_string();
        assert!(
            refusal.contains(&format!("{name} has been edited"))
                && fs::read_to_string(&path).unwrap() == edited
        );
        force::<KyarKwet>("kyarkwet", folder.path()).unwrap();
    }
}

#[test]
fn an_export_is_refused_while_another_writes_the_folder() {
    let folder = tempdir().unwrap();
    let other = kwet_store::Lock::take_briefly(folder.path(), "kwet-export.lock").unwrap();
    assert!(force::<Maya>("maya", folder.path()).unwrap_err().to_string().contains("in use by another kwet"));
    drop(other);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn an_export_that_fails_half_way_says_so_and_can_be_repeated() {
    let folder = tempdir().unwrap();
    write::<KyarKwet>("kyarkwet-huffing", folder.path()).unwrap();
    let obstacle = folder.path().join("examples.json.unfinished");
    fs::create_dir(&obstacle).unwrap();
    let error = write::<KyarKwet>("kyarkwet", folder.path()).unwrap_err();
    assert!(matches!(error, kwet_export::ExportError::File(_)), "{error}");
    assert_eq!(json(folder.path(), "manifest.json")["unfinished"], true);
    fs::remove_dir(obstacle).unwrap();
    write::<KyarKwet>("kyarkwet", folder.path()).unwrap();
    assert_eq!(json(folder.path(), "manifest.json")["options"]["huffing"], "off");
}

#[test]
fn someone_elses_files_are_left_alone() {
    let folder = tempdir().unwrap();
    let theirs = folder.path().join("manifest.json");
    fs::write(&theirs, r#"{ "name": "a web application", "display": "standalone" }"#).unwrap();
    for path in [folder.path(), &theirs] {
        assert!(matches!(write::<Maya>("maya", path), Err(ExportError::Foreign(..))));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(json(folder.path(), "manifest.json")["display"], "standalone");
}

#[test]
fn a_model_of_another_game_is_refused() {
    let (folder, maya) = (tempdir().unwrap(), model(&Maya::named("maya").unwrap()));
    let error = export(&KyarKwet::named("kyarkwet").unwrap(), &maya, &Options::default(), folder.path());
    assert!(error.unwrap_err().to_string().contains("a model of maya"));
}
