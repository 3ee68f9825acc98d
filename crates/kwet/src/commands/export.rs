//! `kwet export`

use std::path::PathBuf;

use kwet_export::{FILES, Options};
use serde_json::json;

use super::models::load_model;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;

#[derive(clap::Args)]
pub struct Args {
    /// builtin, a model or a run folder
    player: PathBuf,

    /// The rules that it is to play [default: those that the model learned, or sittuyin for builtin]
    #[arg(long)]
    rules: Option<String>,

    /// A new or empty folder, or an earlier export of the same model
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Replace the export of another model, and files that were edited
    #[arg(long)]
    force: bool,

    /// The number of positions in examples.json [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(10..=10_000))]
    examples: Option<u16>,

    /// Decides those positions [default: 1]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let (path, named) = (&args.player, args.rules.as_deref());
    if path.to_str().is_some_and(|name| matches!(name, "random" | "minimax") || name.starts_with("uci:")) {
        return Err(Failure::bad_input(format!("{} has no network to export", path.display())));
    }
    let named = named.map(|rules| context.game(rules)).transpose()?;
    let mut inputs = context.inputs();
    inputs.add_model(path);
    inputs.check_folder(&args.out, |name| {
        FILES
            .iter()
            .any(|file| name.to_string_lossy().trim_end_matches(kwet_store::UNFINISHED_SUFFIX) == *file)
    })?;
    let parse_rules = |text: &str| context.registry.games().rules(text);
    let rules = match (named, kwet_arena::model_file(path)) {
        (Some(game), _) => game.rules().clone(),
        (None, Some(file)) => parse_rules(kwet_arena::load_model_file(&file)?.rules())?,
        (None, None) => parse_rules("sittuyin")?,
    };
    let model = load_model(path, &rules, context)?;
    let mut options = Options::default();
    options.examples = args.examples.map_or(options.examples, usize::from);
    options.seed = args.seed.unwrap_or(options.seed);
    options.lineage = kwet_train::Lineage::of_model(path, &model).lines();
    options.force = args.force;
    context.registry.typed(&rules)?.export(&model, &options, &args.out)?;

    let learned = parse_rules(model.rules())?;
    let differs = !learned.differences(&rules).is_empty();
    let warnings = Vec::from_iter(differs.then(|| format!("the model learned {learned}, and not {rules}")));
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    let out = args.out.to_string_lossy();
    context.output.result(
        &json!({ "out": out, "rules": rules.resolved(), "files": FILES, "warnings": warnings }),
        format!("Exported a model for {rules} to {out}: {}", FILES.join(", ")),
    )
}
