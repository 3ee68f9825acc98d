//! `kwet train`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use kwet_game::{Game, Rules};
use kwet_train::{Device, Edits, Event, Generation, GpuCheck, Job, Launcher, Losses, Strength, Summary};
use serde_json::json;

use super::{in_pool, set_if_given};
use crate::failure::{Failure, Outcome};
use crate::games::{parse_rules, with_game};
use crate::interrupt;
use crate::output::{Output, count, elo_interval};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// A preset with optional overrides, or a config file that names one
    #[arg(value_name = "RULES|CONFIG.toml")]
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

    /// Start a new run from the weights of a model, of a run or of `builtin`
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,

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
    play: super::Play,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    let edits = edits(args)?;
    let no_rules = || {
        Failure::bad_input(format!("{} names no rules; add a line such as rules = \"sittuyin\"", args.target))
    };
    let rules = parse_rules(edits.rules().ok_or_else(no_rules)?)?;
    let mut job = Job::new(args.run.clone().unwrap_or_else(|| default_folder(&rules)), edits);
    job.init = args.init.as_deref().map(|path| super::load_model(path, &rules)).transpose()?;
    (job.device, job.launcher, job.shards) = (args.device, args.launcher, args.shards.clone());
    with_game!(rules, |game| in_pool(job.edits.threads(), || train(&game, &job, output)))
}

/// Flags outrank `--set`, which outranks the file.
fn edits(args: &Args) -> Outcome<Edits> {
    let path = Path::new(&args.target);
    let is_file = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        || path.is_file() && parse_rules(&args.target).is_err();
    let mut edits = if is_file { Edits::from_file(path)? } else { Edits::default() };
    set_if_given(&mut edits, "rules", (!is_file).then_some(&args.target))?;
    args.set.iter().try_for_each(|assignment| edits.set(assignment))?;
    set_if_given(&mut edits, "minutes", args.minutes)?;
    set_if_given(&mut edits, "generations", args.generations)?;
    args.play.edit(&mut edits)?;
    Ok(edits)
}

/// Each set of rules has its own, with no character that a file system or a player's name would mind.
fn default_folder(rules: &Rules) -> PathBuf {
    Path::new("runs").join(rules.to_string().replace([':', ','], "+").replace('=', "-"))
}

fn train<G: Game>(game: &G, job: &Job, output: Output) -> Outcome {
    let (stop, folder) = (interrupt::flag()?, job.folder.display());
    let (mut progress, mut games_before) = (Progress::new("games"), 0);
    let summary = kwet_train::train(game, job, &stop, |event| match event {
        Event::Opened(experience) => {
            games_before = experience.games;
            let after = if experience.rounds > 0 {
                format!(" after generation {}", experience.generations)
            } else {
                String::new()
            };
            let verb = if experience.rounds > 0 { "Resuming" } else { "Training" };
            progress.line(format!("{verb} {} in {folder}{after}. Ctrl-C saves and stops.", game.rules()));
        }
        Event::Gpu(check) => progress.line(gpu_line(check)),
        Event::Round(experience, share) => progress.update(experience.games - games_before, share),
        Event::Generation(report) => progress.line(generation_line(report)),
        Event::Warning(warning) => progress.line(format!("warning: {warning}")),
        _ => {}
    })?;
    drop(progress);
    let data = json!({
        "run": job.folder.to_string_lossy(),
        "model": summary.model.to_string_lossy(),
        "rules": game.rules().resolved(),
        "generations": summary.experience.generations,
        "games": summary.experience.games,
        "positions": summary.experience.positions,
        "strength": summary.strength,
    });
    output.result(&data, closing_words(game.rules(), &job.folder, &summary))?;
    if summary.interrupted { Err(Failure::Interrupted) } else { Ok(()) }
}

pub(super) fn gpu_line(GpuCheck { name, output_error, gradient_error, .. }: &GpuCheck) -> String {
    let [outputs, gradients] = [output_error, gradient_error].map(|error| 100.0 * error);
    format!(
        "Using {name}. Its outputs are within {outputs:.2}% of the CPU's, and its gradients within {gradients:.1}%."
    )
}

fn generation_line(report: &Generation) -> String {
    let mut line = format!("gen {:<3}", report.generation);
    for result in &report.matches {
        let name =
            result.opponent_generation.map_or(result.opponent.clone(), |number| format!("gen {number}"));
        let _ = write!(line, " Elo {} v {name} |", elo_interval(&result.estimate));
    }
    let terms = |losses: &Losses| [Some(losses.value), losses.policy, losses.setup];
    let (trained, held_out) = (report.loss.as_ref().map(terms), report.held_out_loss.as_ref().map(terms));
    line.push_str(" loss (held out)");
    for (index, name) in ["value", "policy", "set-up"].into_iter().enumerate() {
        if let Some(loss) = trained.and_then(|terms| terms[index]) {
            let held_out =
                held_out.and_then(|terms| terms[index]).map_or("-".into(), |loss| format!("{loss:.3}"));
            let _ = write!(line, " {name} {loss:.3} ({held_out})");
        }
    }
    let activity = &report.activity;
    let (decisive, capped) = (100.0 * activity.decisive_share, 100.0 * activity.capped_share);
    let (plies, speed) = (activity.mean_plies, count(activity.sims_per_second));
    format!("{line} | {decisive:.0}% decisive, {capped:.0}% capped, {plies:.0} plies | {speed} sims/s")
}

fn strength_line(result: &Strength) -> String {
    let Strength { opponent, nodes, seed, wins, draws, losses, estimate, .. } = result;
    format!(
        "At {nodes} simulations against {opponent}: +{wins} ={draws} -{losses}, score {:.2} [{:.2}, {:.2}], Elo {} \
         (95% intervals, seed {seed})",
        estimate.score,
        estimate.score_low,
        estimate.score_high,
        elo_interval(estimate)
    )
}

fn closing_words(rules: &Rules, folder: &Path, summary: &Summary) -> String {
    let (experience, folder) = (summary.experience, folder.to_string_lossy());
    let mut text = format!(
        "{}: generation {}, {} games, {} positions\n",
        summary.model.display(),
        experience.generations,
        count(experience.games as f64),
        count(experience.positions as f64),
    );
    if let Some(result) = &summary.strength {
        let _ = writeln!(text, "{}", strength_line(result));
    }
    let run = shell_words::quote(&folder);
    let _ = write!(
        text,
        "\nNext:\n  train on:       kwet train {rules} --run {run} --minutes 30\n  \
         meet builtin:   kwet match {rules} {run} builtin\n  see the curves: tensorboard --logdir {run}"
    );
    text
}
