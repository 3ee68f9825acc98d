//! `kwet train`

mod book;
pub(super) mod words;

use std::path::{Path, PathBuf};

use kwet_game::Rules;
use kwet_model::Experience;
use kwet_train::{Device, Event, Job, Launcher, Overrides, Parent, RunFiles};
use serde_json::json;

use super::flags::{in_pool, set_if_given};
use super::models::load_model;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::inputs::{Inputs, is_same_file};
use crate::output::note;
use crate::progress::Progress;
use crate::rules_file;
use crate::{command_line, interrupt};

#[derive(clap::Args)]
pub struct Args {
    /// A preset with optional overrides, a config file that names one, or a run to resume
    #[arg(value_name = "RULES|CONFIG.toml|RUN")]
    target: String,

    /// The run's folder; an existing run resumes [default: runs/RULES]
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,

    /// This call's time [default: 5, unless --generations or --shards is given]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    minutes: Option<f64>,

    /// The total of generations to reach
    #[arg(long, value_name = "N")]
    generations: Option<u64>,

    /// Change a config key, such as selfplay.simulations=64
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// Start a new run from the weights of a model, a run, RUN,generation=N or `builtin`
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,

    /// Start a new run as a copy of this one: its weights, optimiser, replay window and counters
    #[arg(long, value_name = "RUN", conflicts_with = "init", requires = "run")]
    fork: Option<PathBuf>,

    /// Start half of the games from the openings, positions or games of an EPD, FEN, PGN or PDN file
    #[arg(long, value_name = "FILE", conflicts_with = "shards")]
    book: Option<PathBuf>,

    /// auto, cpu, cuda or wgpu. On a GPU, a new run gets a residual network
    #[arg(long, value_name = "D", default_value = "auto")]
    device: Device,

    /// What plays the games: local, slurm, or external for workers that you start
    #[arg(long, default_value = "local")]
    launcher: Launcher,

    /// Learn from the games of another run, a folder of shards or a shard, and play none
    #[arg(long, value_name = "PATH", num_args = 1..)]
    shards: Vec<PathBuf>,

    #[command(flatten)]
    play: super::flags::Play,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    // The name of some rules never means a file or a folder.
    let is_rules = context.registry.games().rules(&args.target).is_ok();
    let named_run = named_run(args.target.as_ref()).filter(|_| !is_rules);
    let overrides = overrides(args, is_rules, named_run.as_deref(), context)?;
    let named = rules_file::game_of(context.registry.games(), &overrides);
    let rules = named
        .map_err(|failure| if is_rules { failure } else { failure.within(&args.target) })?
        .rules()
        .clone();
    let mut job =
        Job::new(args.run.clone().or(named_run).unwrap_or_else(|| default_folder(&rules)), overrides);
    if let Some(name) = &args.init {
        let mut inputs = Inputs::default();
        inputs.add_model(name);
        inputs
            .check_folder(&job.folder, |name| name.ends_with("latest.kwet") || name.starts_with("models"))?;
        job.init = Some(Parent::new(name, load_model(name, &rules, context)?));
    }
    (job.device, job.launcher, job.shards) = (args.device, args.launcher, args.shards.clone());
    job.tables = context.registry.games().table_source().clone();
    job.book = args.book.as_deref().map(|path| book::read(path, &rules, context)).transpose()?;
    (job.fork, job.command) = (args.fork.clone(), command_line::for_sharing(&context.arguments));
    job.program = command_line::program(&context.arguments);
    in_pool(job.overrides.threads(), || train(&rules, &job, context))
}

/// The run that `path` is, or whose `config.toml` it is.
fn named_run(path: &Path) -> Option<PathBuf> {
    let folder_of =
        |file: &Path| file.parent().map(|folder| if folder == "" { ".".into() } else { folder.to_owned() });
    let folders =
        [Some(path.to_owned()), folder_of(path), path.canonicalize().ok().as_deref().and_then(folder_of)];
    let is_named =
        |run: &RunFiles| run.folder == path || run.config == path || is_same_file(&run.config, path);
    folders
        .into_iter()
        .flatten()
        .filter_map(|folder| RunFiles::of(&folder))
        .find(is_named)
        .map(|run| run.folder)
}

/// Flags outrank `--set`, which outranks the file.
fn overrides(
    args: &Args,
    is_rules: bool,
    named_run: Option<&Path>,
    context: &Context<'_>,
) -> Outcome<Overrides> {
    let path = Path::new(&args.target);
    let mut overrides = Overrides::default();
    match named_run {
        Some(run) => overrides = Overrides::of_run(run)?,
        None if !is_rules && path.is_dir() => {
            return Err(Failure::bad_input(format!(
                "{} is not a kwet run. To start one there, name the rules first, and the folder with --run",
                path.display()
            )));
        }
        None if rules_file::is_one(context.registry.games(), &args.target) => {
            overrides = Overrides::from_file(path)?
        }
        None => overrides.set(&format!("rules={}", args.target))?,
    }
    args.set.iter().try_for_each(|assignment| overrides.set(assignment))?;
    set_if_given(&mut overrides, "minutes", args.minutes)?;
    set_if_given(&mut overrides, "generations", args.generations)?;
    args.play.edit(&mut overrides)?;
    Ok(overrides)
}

/// Each set of rules has its own, with no character that a file system or a player's name would mind.
fn default_folder(rules: &Rules) -> PathBuf {
    Path::new("runs").join(rules.to_string().replace([':', ','], "+").replace('=', "-"))
}

fn train(rules: &Rules, job: &Job, context: &Context<'_>) -> Outcome {
    let (stop, mut progress, mut before) =
        (interrupt::flag(context)?, Progress::new("games"), Experience::default());
    let summary = context.registry.typed(rules)?.train(job, &stop, &mut |event| match event {
        Event::Opened(experience) => {
            before = experience;
            progress.line(words::opening(rules, job, experience));
        }
        Event::Gpu(check) => progress.line(words::gpu_line(check)),
        Event::Round(experience, share) => progress.update(experience.games - before.games, share),
        Event::Generation(report) => progress.line(words::generation_line(report)),
        Event::Note(text) => progress.line(text),
        Event::Warning(warning) => progress.line(format!("warning: {warning}")),
        _ => {}
    })?;
    drop(progress);
    let had_work =
        job.shards.is_empty() && job.overrides.generations().is_none_or(|total| total > before.generations);
    if had_work && summary.experience == before && !summary.interrupted {
        note(
            "Nothing was trained: the time ran out before one round of games had ended. Give more --minutes.",
        );
    }
    let data = json!({
        "run": job.folder.to_string_lossy(),
        "model": summary.model.to_string_lossy(),
        "rules": rules.resolved(),
        "generations": summary.experience.generations,
        "games": summary.experience.games,
        "positions": summary.experience.positions,
        "strength": summary.strength,
        "rating": summary.newest.as_ref().and_then(|newest| newest.rating),
        "rating_low": summary.newest.as_ref().and_then(|newest| newest.rating_low),
        "rating_high": summary.newest.as_ref().and_then(|newest| newest.rating_high),
        "report": summary.report.to_string_lossy(),
    });
    context.output.result(&data, words::closing(rules, job, &summary))?;
    if summary.interrupted { Err(Failure::Interrupted) } else { Ok(()) }
}
