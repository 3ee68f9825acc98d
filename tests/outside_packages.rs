//! The wheel, the npm package and the static site, installed outside the checkout. `$KWET_PACKAGES` is the folder that
//! `scripts/packages.sh` has built.
#![cfg(unix)]

use std::path::PathBuf;

use crate::support::{Finished, KWET, Sandbox, repository};
use crate::training::SMALL;

pub fn built(package: &str) -> PathBuf {
    std::env::var_os("KWET_PACKAGES").map_or(repository("target/dist"), PathBuf::from).join(package)
}

fn only_file(package: &str) -> PathBuf {
    std::fs::read_dir(built(package)).unwrap().next().unwrap().unwrap().path()
}

#[test]
#[ignore = "needs the wheel, and Python with PettingZoo and onnxruntime"]
fn the_wheel_plays_as_the_engine_does_and_reads_shards() {
    let sandbox = Sandbox::new();
    let mut pip = sandbox.command(std::env::var_os("KWET_PYTHON").unwrap_or("python3".into()));
    Finished::run(
        pip.args(["-m", "pip", "install", "--no-deps", "--target", "site"]).arg(only_file("python")),
    )
    .succeeded();
    sandbox.kwet(&format!("train sittuyin --run run --generations 1 {SMALL}")).succeeded();
    sandbox.kwet("export run --out model").succeeded();
    assert!(sandbox.python("use_wheel.py", &[]).succeeded().stderr.contains("\nOK"));
}

#[test]
#[ignore = "needs the npm package, and Node.js"]
fn the_npm_package_plays_as_the_engine_does() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", r#"{"type": "module"}"#);
    Finished::run(sandbox.command("npm").args(["install", "--offline", "--no-audit"]).arg(only_file("npm")))
        .succeeded();
    sandbox.write("use.js", std::fs::read(repository("tests/browser/package.js")).unwrap());
    let report =
        Finished::run(sandbox.command("node").args(["--test-reporter=tap", "use.js"]).env("KWET", KWET))
            .succeeded()
            .stdout;
    assert!(report.contains("\nok 1 ") && report.contains("# fail 0"), "{report}");
}
