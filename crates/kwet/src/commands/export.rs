//! `kwet export`

use std::path::PathBuf;

use kwet_export::{Options, export};
use kwet_model::Model;
use kwet_train::RunFiles;
use serde_json::json;

use super::load_model;
use crate::failure::{Failure, Outcome};
use crate::games::{parse_rules, with_game};
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// builtin, a model or a run folder
    player: PathBuf,

    /// The rules that it is to play [default: those that the model learned, or sittuyin for builtin]
    #[arg(long)]
    rules: Option<String>,

    /// A new or empty folder, or an earlier export to replace
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The number of positions in examples.json [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(10..=10_000))]
    examples: Option<u16>,

    /// Decides those positions [default: 1]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    let (path, named) = (&args.player, args.rules.as_deref());
    if path.to_str().is_some_and(|name| matches!(name, "random" | "minimax") || name.starts_with("uci:")) {
        return Err(Failure::bad_input(format!("{} has no network to export", path.display())));
    }
    let (model, rules) = if named.is_some() || path.as_os_str() == "builtin" {
        let rules = parse_rules(named.unwrap_or("sittuyin"))?;
        (load_model(path, &rules)?, rules)
    } else {
        let model = Model::load(&RunFiles::of(path).map_or(path.clone(), |run| run.latest))?;
        let rules = parse_rules(model.rules())?;
        (model, rules)
    };
    let mut options = Options::default();
    options.examples = args.examples.map_or(options.examples, usize::from);
    options.seed = args.seed.unwrap_or(options.seed);
    let files = with_game!(rules.clone(), |game| export(&game, &model, &options, &args.out)?);

    let learned = parse_rules(model.rules())?;
    let differs = !learned.differences(&rules).is_empty();
    let warnings = Vec::from_iter(differs.then(|| format!("the model learned {learned}, and not {rules}")));
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    let out = args.out.to_string_lossy();
    output.result(
        &json!({ "out": out, "rules": rules.resolved(), "files": files, "warnings": warnings }),
        format!("Exported a model for {rules} to {out}: {}", files.join(", ")),
    )
}
