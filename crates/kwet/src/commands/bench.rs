//! `kwet bench`

use std::path::PathBuf;
use std::time::Duration;

use kwet_core::AnyGame;
use kwet_train::{Device, Overrides};
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::{count, note};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// How long to measure; the round in progress is finished
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,

    /// A model, a run or `builtin` to measure [default: the network that a new run starts with]
    #[arg(long)]
    model: Option<PathBuf>,

    /// Change a config key, such as network.blocks=10
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// auto, cpu, cuda or wgpu
    #[arg(long, value_name = "D", default_value = "cpu")]
    device: Device,

    #[command(flatten)]
    play: super::flags::Play,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.play.in_pool(|| measure(&game, args, context))
}

fn measure(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let time = Duration::try_from_secs_f64(args.seconds).map_err(|_| {
        Failure::bad_input(format!("--seconds cannot be {}; it takes a number from 0 up", args.seconds))
    })?;
    let model = args
        .model
        .as_deref()
        .map(|path| super::models::load_model(path, game.rules(), context))
        .transpose()?;
    let (mut overrides, stop) = (Overrides::default(), interrupt::flag(context)?);
    args.set.iter().try_for_each(|assignment| overrides.set(assignment))?;
    args.play.edit(&mut overrides)?;
    let bench = context.registry.typed(game.rules())?.bench(
        model.as_ref(),
        &overrides,
        args.device,
        context.registry.games().table_source(),
        time,
        &stop,
    )?;
    bench.fallback_note.iter().for_each(note);
    interrupt::outcome(&stop)?;

    let (activity, threads) = (&bench.activity, rayon::current_num_threads());
    let gpu = bench.gpu.as_ref().map_or(String::new(), |check| super::train::words::gpu_line(check) + "\n");
    let blocks = if bench.blocks > 0 { format!("{} blocks, ", bench.blocks) } else { String::new() };
    let evaluations =
        bench.evaluations_per_second.map(|rate| format!("{:>18} evaluations a second\n", count(rate)));
    let text = format!(
        "{gpu}{}, {blocks}width {}, kernel {}, threads {threads}\n\
         self-play  {:>7} simulations a second\n           {:>7} positions a second\n{}\
         training   {:>7} samples a second",
        game.rules(),
        bench.width,
        bench.kernel,
        count(activity.sims_per_second),
        count(activity.positions_per_second),
        evaluations.unwrap_or_default(),
        count(activity.train_samples_per_second),
    );
    let mut data = json!(bench);
    (data["rules"], data["threads"]) = (game.rules().resolved().into(), threads.into());
    context.output.result(&data, text)
}
