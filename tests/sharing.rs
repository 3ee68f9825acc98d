//! Files that people pass on name a model by a short name and its checksum, and show no folder.

use std::path::Path;

use crate::support::{Sandbox, repository};
use crate::training::SMALL;

fn texts_under(path: &Path) -> Vec<(String, String)> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| texts_under(&entry.unwrap().path())).collect(),
        Err(_) => {
            vec![(path.display().to_string(), String::from_utf8_lossy(&std::fs::read(path).unwrap()).into())]
        }
    }
}

#[test]
fn no_record_report_or_drawing_shows_where_a_model_is() {
    let sandbox = Sandbox::new();
    let fixture = |name: &str| std::fs::read(repository("tests/fixtures/v1").join(name)).unwrap();
    sandbox.write("private/my.kwet", fixture("models/kyarkwet.kwet"));
    sandbox.write("private/sit.kwet", fixture("models/sittuyin.kwet"));
    sandbox.write("private/games.pdn", fixture("records/kyarkwet.pdn"));
    sandbox.kwet(&format!("train kyarkwet --run private/run --generations 1 {SMALL}")).succeeded();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    let (private, short) = (sandbox.path("private").display().to_string(), "--games 2 --max-plies 4");
    for line in [
        format!("match kyarkwet 'P/my.kwet' random {short} --pgn out/match.pdn"),
        format!("tournament kyarkwet 'P/my.kwet' 'P/run' --anchor 'P/my.kwet' {short} --pgn out/t.pdn --svg out/t.svg"),
        "analyse 'P/games.pdn' --rules kyarkwet-huffing --player 'P/run,nodes=1' --pgn out/notes.pdn".into(),
        format!("openings kyarkwet '--player=P/my.kwet,nodes=2' --book 'P/games.pdn' --book-plies 1 {short} --out out/o"),
        format!("compare kyarkwet kyarkwet-huffing --player 'P/my.kwet' --nodes 2 {short} --out out/c"),
        format!("compare kyarkwet kyarkwet --init 'P/my.kwet' --seeds 1 --generations 1 {SMALL} --nodes 2 {short} --out out/i"),
        "setups sittuyin:quiet_plies=6 --player 'P/sit.kwet,nodes=1' --top 1 --no-champions --games 200 --out out/s".into(),
        "export 'P/my.kwet' --out out/e".into(),
    ] {
        sandbox.kwet(&line.replace("P/", &format!("{private}/"))).succeeded();
    }
    for (name, text) in texts_under(&sandbox.path("out")) {
        assert!(!text.contains("private"), "{name}");
    }
    let checksum =
        sandbox.kwet("inspect private/my.kwet --json").json()["checksum"].as_str().unwrap()[..8].to_owned();
    for name in
        ["match.pdn", "t.pdn", "t.svg", "o/report.html", "o/games.pdn", "c/report.html", "i/report.html"]
    {
        assert!(sandbox.text(&format!("out/{name}")).contains(&format!("my.kwet#{checksum}")), "{name}");
    }
    assert!(sandbox.text("out/notes.pdn").contains(", run#"));
}
