//! Which recipe a run gets, and which model it starts from.

use kwet_model::{Model, Part};

use crate::support::{Sandbox, repository};
use crate::training::SMALL;

#[test]
fn init_carries_a_model_to_other_rules_of_its_game() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train sittuyin --run a --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("train sittuyin-falkener --run b --generations 0 --init a").succeeded();
    let [a, b] =
        ["a", "b"].map(|run| kwet_model::Model::load(&sandbox.path(run).join("latest.kwet")).unwrap());
    assert!(a.weights() == b.weights() && b.rules().contains("promotion_piece=yattah"));
    sandbox
        .kwet("train maya --run c --init a/latest.kwet")
        .refused(&["a/latest.kwet", "of sittuyin, not of maya"]);
    assert!(!sandbox.path("c").exists());
}

#[test]
fn init_lowers_the_learning_rate_for_good_unless_one_is_given() {
    let sandbox = Sandbox::new();
    let rate = |run: &str, flags: &str| -> f64 {
        sandbox.kwet(&format!("train kyarkwet --generations 0 --run {run} {flags}")).succeeded();
        let config = sandbox.text(&format!("{run}/config.toml"));
        config.lines().find_map(|line| line.strip_prefix("learning_rate = ")).unwrap().parse().unwrap()
    };
    let (fresh, carried_on) = (rate("a", ""), rate("b", "--init a"));
    assert!(carried_on < fresh / 2.0);
    assert_eq!([rate("a", ""), rate("b", "")], [fresh, carried_on]);
    assert_eq!(rate("c", "--init a --set optimiser.learning_rate=0.01"), 0.01);
}

#[test]
fn a_short_fine_tune_stays_near_its_parent() {
    let sandbox = Sandbox::new();
    let weights = |run: &str, flags: &str| {
        let line = format!("train kyarkwet --init builtin --run {run} --set evaluation.games=0 {flags}");
        sandbox.kwet(&line).succeeded();
        Model::load(&sandbox.path(&format!("{run}/latest.kwet"))).unwrap().weights()[Part::Input].to_vec()
    };
    let parent = weights("parent", "--generations 0");
    let drift = |weights: Vec<f32>| weights.iter().zip(&parent).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    let free = drift(weights("free", "--generations 3 --set optimiser.least_averaging_steps=1"));
    assert!(drift(weights("anchored", "--generations 3")) < free / 10.0);
}

#[test]
fn init_widens_a_model_and_never_narrows_one() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("train kyarkwet --run b --generations 0 --init a --set network.width=64").succeeded();
    assert_eq!(sandbox.kwet("inspect b/latest.kwet --json").json()["width"], 64);
    sandbox.kwet("train kyarkwet --run c --init b --set network.width=32").refused(&["64", "32"]);
    assert!(!sandbox.path("c").exists());
}

#[test]
fn the_same_init_resumes_and_another_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a --generations 1 {SMALL}")).succeeded();
    let before = sandbox.read("a/latest.kwet");
    sandbox.kwet("train a --init builtin --generations 2").refused(&["a began from nothing", "builtin"]);
    assert!(sandbox.read("a/latest.kwet") == before);

    sandbox.write("copy.kwet", before);
    for (parent, generations) in [("a", 1), ("a", 2), ("copy.kwet", 3)] {
        let line =
            format!("train kyarkwet-huffing --run b --init {parent} --generations {generations} {SMALL}");
        assert!(!sandbox.kwet(&line).succeeded().stderr.contains("warning"));
    }
    sandbox.kwet("train a --generations 2").succeeded();
    sandbox.kwet("train b --init a --generations 4").refused(&["an earlier a", "Leave out --init"]);
    sandbox
        .kwet("train b --set init.model=builtin --set init.checksum= --generations 4")
        .refused(&["began from a"]);
}

#[test]
fn a_saved_recipe_starts_from_its_parent_or_names_it() {
    let sandbox = Sandbox::new();
    sandbox.kwet(&format!("train kyarkwet --run a --generations 1 {SMALL}")).succeeded();
    sandbox
        .kwet(&format!("train kyarkwet --run b --init a --generations 2 {SMALL} --set network.width=64"))
        .succeeded();
    sandbox.write("copy.toml", sandbox.read("b/config.toml"));
    let repeats = |recipe: &str, run: &str| {
        sandbox.kwet(&format!("train {recipe} --run {run} --generations 2")).succeeded();
        assert!(sandbox.read(&format!("{run}/latest.kwet")) == sandbox.read("b/latest.kwet"), "{recipe}");
    };
    repeats("copy.toml", "c");

    sandbox.kwet("train a --generations 2").succeeded();
    sandbox.kwet("train copy.toml --run d").refused(&["the model \"a\"", "checksum"]);
    std::fs::remove_dir_all(sandbox.path("a")).unwrap();
    sandbox.kwet("train copy.toml --run d").refused(&["the model \"a\"", "missing"]);
    repeats("b/config.toml", "d");
    repeats("b", "e");
}

#[test]
fn a_shipped_config_does_what_its_preset_does_with_or_without_init() {
    let sandbox = Sandbox::new();
    let recipe = |target: &str, flags: &str| {
        sandbox.kwet(&format!("train '{target}' --run run --generations 0 {flags}")).succeeded();
        let recipe = sandbox.text("run/config.toml");
        std::fs::remove_dir_all(sandbox.path("run")).unwrap();
        recipe
    };
    for name in ["falkener", "no-knowledge"] {
        recipe(&repository(&format!("configs/{name}.toml")).to_string_lossy(), "");
    }
    for game in ["sittuyin", "maya", "kyarkwet"] {
        // With its keys in force, the file is like one that spells out the defaults, as a run's own does.
        let shipped = std::fs::read_to_string(repository(&format!("configs/{game}.toml"))).unwrap();
        let in_force = |line: &'_ str| {
            line.strip_prefix('#').filter(|key| !key.starts_with(' ')).unwrap_or(line).to_owned()
        };
        let spelled_out = Vec::from_iter(shipped.lines().map(in_force));
        sandbox.write("shipped.toml", &shipped);
        sandbox.write("spelled.toml", spelled_out.join("\n"));
        for flags in ["", "--init builtin"] {
            let preset = recipe(game, flags);
            assert_eq!([&recipe("shipped.toml", flags), &recipe("spelled.toml", flags)], [&preset; 2]);
        }
        let preset = recipe(game, "");
        let mut lines = preset.lines().skip(1).filter(|line| !line.starts_with("rules"));
        assert_eq!(lines.find(|line| !spelled_out.iter().any(|shown| shown == line)), None, "{game}");
    }
    sandbox.write("chosen.toml", "rules = 'kyarkwet'\noptimiser.learning_rate = 0.002");
    assert!(recipe("chosen.toml", "--init builtin").contains("learning_rate = 0.002"));
}

#[test]
fn a_config_saved_by_windows_reads_the_same() {
    let (sandbox, text) =
        (Sandbox::new(), "\u{feff}Rules = 'Kyar-Kwet'\r\n\r\n[SelfPlay]\r\n  simulations=9 # few\r\n");
    sandbox.write("plain.toml", "rules = \"kyarkwet\"\nselfplay.simulations = 9\n");
    sandbox.write("utf8.toml", text);
    sandbox.write("utf16.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let resolved = ["plain", "utf8", "utf16"].map(|name| {
        sandbox.kwet(&format!("train {name}.toml --run {name} --generations 0")).succeeded();
        String::from_utf8(sandbox.read(&format!("{name}/config.toml"))).unwrap()
    });
    assert!(resolved[0].contains("simulations = 9") && resolved.iter().all(|config| *config == resolved[0]));
}
