//! `kwet inspect`

mod games;

use std::path::{Path, PathBuf};

use kwet_endgame::TableFile;
use kwet_model::{Experience, Model};
use kwet_selfplay::{Book, Outcome as GameOutcome, Shard};
use kwet_store::{Header, Kind};
use kwet_train::{Overrides, RunFiles};
use serde_json::{Value, json};

use crate::context::Context;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, RUN,generation=N, or any other file that kwet has saved
    path: PathBuf,

    /// Write the newest self-play games of a run or a shard as PGN, or as PDN for Kyar Kwet
    #[arg(long, visible_alias = "pdn", value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// How many
    #[arg(long, value_name = "N", default_value_t = 20, requires = "pgn", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,

    /// Replace that file if it exists
    #[arg(long, requires = "pgn")]
    force: bool,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let generation =
        kwet_arena::model_file(&args.path).filter(|file| !args.path.exists() && *file != args.path);
    generation.iter().try_for_each(|file| kwet_arena::load_model_file(file).map(drop))?;
    let path = generation.as_ref().unwrap_or(&args.path);
    if let Some(file) = &args.pgn {
        return games::write(path, args, file, context);
    }
    let (description, faults) = match RunFiles::of(path) {
        Some(run) => describe_run(&run, context)?,
        None if path.is_dir() => {
            return Err(Failure::bad_input(format!("{} is not a kwet run", path.display())));
        }
        None => (describe_file(path, context)?, Vec::new()),
    };
    let line = |(key, value): (&String, &Value)| {
        let value = value.as_str().map_or(value.to_string(), str::to_owned);
        let value = context
            .registry
            .games()
            .rules(&value)
            .ok()
            .filter(|_| key == "rules")
            .map_or(value, |rules| rules.to_string());
        format!("{key:15} {value}\n")
    };
    let fields = description.as_object().into_iter().flatten();
    let mut text = String::from_iter(fields.filter(|(_, value)| !value.is_array()).map(line));
    let lineage = RunFiles::of(path).and_then(|run| run.lineage().ok()).unwrap_or_default();
    text.extend(lineage.lines().iter().map(|line| format!("\n{}", kwet_draw::plain(line))));
    context.output.result(&description, text)?;
    if faults.is_empty() { Ok(()) } else { Err(Failure::bad_input(faults.join("\n"))) }
}

/// Verifies every file, and goes on past those that fail.
fn describe_run(run: &RunFiles, context: &Context<'_>) -> Outcome<(Value, Vec<String>)> {
    let (mut description, mut faults) =
        (json!({ "format_version": kwet_train::CHECKPOINT_VERSION }), Vec::new());
    let mut verify = |path: &PathBuf| match describe_file(path, context) {
        Err(Failure::BadInput(fault)) => {
            faults.push(fault);
            Ok(None)
        }
        other => other.map(Some),
    };
    for path in run.models.iter().chain(&run.shards) {
        verify(path)?;
    }
    // Later files overwrite what earlier ones say, so the description is of the newest.
    for path in run.checkpoints.iter().chain([&run.latest]) {
        merge(&mut description, verify(path)?.unwrap_or_default());
    }
    let generations = description["generations"].as_u64().unwrap_or(0);
    faults.extend(run.faults_of_other_files(generations).iter().map(ToString::to_string));
    let lineage = run.lineage().map_err(|error| faults.push(error.to_string()));
    merge(&mut description, json!(lineage.unwrap_or_default()));
    if let (true, Ok(config)) = (description["rules"].is_null(), Overrides::of_run(&run.folder)) {
        description["rules"] = config.rules().into();
    }
    let counts = [&run.models, &run.shards, &run.checkpoints].map(Vec::len);
    merge(
        &mut description,
        json!({ "kind": "run", "models": counts[0], "shards": counts[1], "checkpoints": counts[2], "faults": faults }),
    );
    Ok((description, faults))
}

fn merge(into: &mut Value, fields: Value) {
    fields.as_object().into_iter().flatten().for_each(|(key, value)| into[key] = value.clone());
}

fn describe_file(path: &Path, context: &Context<'_>) -> Outcome<Value> {
    let header = Header::read(path)?;
    let trained = |rules: &str, experience: Experience| {
        let mut description = json!(experience);
        description["rules"] = rules.into();
        description
    };
    let verified = match header.kind {
        Kind::Model => {
            let model = Model::load(path)?;
            let mut description = trained(model.rules(), model.experience());
            merge(
                &mut description,
                json!({ "game": model.game(), "checksum": model.checksum(), "layout": model.shape().layout.name, "blocks": model.shape().blocks, "width": model.shape().width }),
            );
            verify_model(&model, context).map(|()| description)
        }
        Kind::Shard => describe_shard(&Shard::load(path)?, context),
        Kind::Table => {
            let TableFile { ending, rules, longest, .. } = kwet_store::load(path)?;
            Ok(json!({ "ending": ending, "options": rules, "longest": longest }))
        }
        Kind::Book => Ok(json!({ "entries": kwet_store::load::<Book>(path)?.0.len() })),
        Kind::Recipe => Ok(kwet_train::load_saved_recipe(path).map(|_| json!({}))?),
        _ => Ok(kwet_train::verify_checkpoint(path).map(|(rules, experience)| trained(&rules, experience))?),
    };
    let mut description = verified.map_err(|failure| failure.within(path.display()))?;
    merge(&mut description, json!({ "kind": header.kind.name(), "format_version": header.version }));
    Ok(description)
}

fn verify_model(model: &Model, context: &Context<'_>) -> Outcome {
    context.stored_game(model.rules())?.network(model).map(drop).map_err(Failure::BadInput)
}

fn describe_shard(shard: &Shard, context: &Context<'_>) -> Outcome<Value> {
    context
        .registry
        .typed(context.stored_game(&shard.rules)?.rules())?
        .check_shard(shard)
        .map_err(Failure::BadInput)?;
    let count =
        |wanted: fn(GameOutcome) -> bool| shard.games.iter().filter(|game| wanted(game.outcome())).count();
    Ok(json!({
        "rules": shard.rules,
        "seed": shard.seed,
        "round": shard.round,
        "first_game": shard.first_game,
        "games": shard.games.len(),
        "decisive_games": count(|outcome| matches!(outcome, GameOutcome::Won(_))),
        "capped_games": count(|outcome| outcome == GameOutcome::Capped),
        "positions": shard.games.iter().map(|game| game.positions()).sum::<u64>(),
    }))
}
