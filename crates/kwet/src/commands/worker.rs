//! `kwet worker`

use std::path::PathBuf;
use std::time::Duration;

use kwet_train::{Device, Overrides, RunFiles, Worker};
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run that has --launcher slurm or external
    run: PathBuf,

    /// Which share of each round to play, from 0
    #[arg(long, value_name = "N")]
    task: u64,

    /// Play this round only [default: each round, as it is ordered]
    #[arg(long, value_name = "R")]
    round: Option<u64>,

    /// Without --round, end after this long with nothing to do
    #[arg(long, value_name = "M", default_value_t = 10.0, allow_negative_numbers = true)]
    idle_minutes: f64,

    /// What evaluates a residual network: auto, cpu, cuda or wgpu
    #[arg(long, value_name = "D", default_value = "auto")]
    device: Device,

    /// [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let not_a_run =
        || Failure::bad_input(format!("{} is not a kwet run; start `kwet train` first", args.run.display()));
    let config = Overrides::of_run(&RunFiles::of(&args.run).ok_or_else(not_a_run)?.folder)?;
    let rules = context.registry.games().rules(config.rules().ok_or_else(not_a_run)?)?;
    let game = context.registry.typed(&rules)?;
    let mut worker = Worker::new(&args.run, args.task);
    (worker.round, worker.device) = (args.round, args.device);
    worker.tables = context.registry.games().table_source().clone();
    worker.idle = Duration::try_from_secs_f64(60.0 * args.idle_minutes).map_err(|_| {
        Failure::bad_input(format!(
            "--idle-minutes cannot be {}; it takes a number from 0 up",
            args.idle_minutes
        ))
    })?;

    let (stop, mut rounds, mut games) = (interrupt::flag(context)?, 0, 0);
    let mut tell = |shard: &kwet_selfplay::Shard| {
        (rounds, games) = (rounds + 1, games + shard.games.len());
        note(format!("round {}: {} games", shard.round, shard.games.len()));
    };
    super::flags::in_pool(args.threads.map(usize::from), || {
        Ok(game.work(&worker, &stop, &mut tell, |text| note(text))?)
    })?;
    let text = format!("Task {} played {games} games in {rounds} rounds.", args.task);
    context.output.result(&json!({ "task": args.task, "rounds": rounds, "games": games }), text)?;
    interrupt::outcome(&stop)
}
