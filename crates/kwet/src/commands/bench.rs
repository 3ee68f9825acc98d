//! `kwet bench`

use std::path::PathBuf;
use std::time::Duration;

use kwet_game::Game;
use kwet_train::Edits;
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::games::{parse_rules, with_game};
use crate::interrupt;
use crate::output::{Output, count};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::RULES_HELP)]
    rules: String,

    /// How long to measure; the round in progress is finished
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,

    /// A model or run to measure
    #[arg(long, default_value = "builtin")]
    model: PathBuf,

    #[command(flatten)]
    play: super::Play,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    with_game!(parse_rules(&args.rules)?, |game| args.play.in_pool(|| measure(&game, args, output)))
}

fn measure<G: Game>(game: &G, args: &Args, output: Output) -> Outcome {
    let time = Duration::try_from_secs_f64(args.seconds).map_err(|_| {
        Failure::bad_input(format!("--seconds cannot be {}; it takes a number from 0 up", args.seconds))
    })?;
    let model = super::load_model(&args.model, game.rules())?;
    let (mut edits, stop) = (Edits::default(), interrupt::flag()?);
    args.play.edit(&mut edits)?;
    let bench = kwet_train::bench(game, &model, &edits, time, &stop)?;
    interrupt::outcome(&stop)?;

    let (activity, threads) = (&bench.activity, rayon::current_num_threads());
    let text = format!(
        "{}, width {}, kernel {}, threads {threads}\n\
         self-play  {:>7} simulations a second\n           {:>7} positions a second\n\
         training   {:>7} samples a second",
        game.rules(),
        bench.width,
        bench.kernel,
        count(activity.sims_per_second),
        count(activity.positions_per_second),
        count(activity.train_samples_per_second),
    );
    let mut data = json!(bench);
    (data["rules"], data["threads"]) = (game.rules().resolved().into(), threads.into());
    output.result(&data, text)
}
