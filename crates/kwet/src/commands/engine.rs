//! `kwet engine`

use std::io::{self, ErrorKind};
use std::path::Path;

use kwet_arena::PlayerSpec;
use kwet_engine::{Engine, Startup, serve};
use kwet_game::Rules;
use kwet_model::Model;

use crate::failure::{Failure, Outcome};
use crate::games::{RULEBOOKS, parse_rules, with_game};
use crate::output::note;

#[derive(clap::Args)]
pub struct Args {
    /// The rules until the GUI sets a variant [default: those that the player's model learned, or sittuyin]
    rules: Option<String>,

    /// builtin, a model, a run folder, minimax or random; `,nodes=N` and `,ms=N` cap each search
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    /// Search threads until the GUI sets them
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Decides random set-ups, and where a skill level errs [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Outcome {
    let player: PlayerSpec = args.player.parse()?;
    let rules = first_rules(args.rules.clone(), &player)?;
    let engine = load(&rules, &player)?;
    engine.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));

    let factory = |rules: &Rules, player: &PlayerSpec| {
        load(rules, player).map_err(|failure| match failure {
            Failure::BadInput(message) | Failure::Other(message) => message,
            Failure::Interrupted => "interrupted".into(),
        })
    };
    let mut startup = Startup::new(RULEBOOKS, &factory, player);
    (startup.threads, startup.seed) = (args.threads.into(), args.seed.unwrap_or_else(rand::random));
    match serve(engine, startup, io::stdin(), &mut io::stdout().lock()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot answer: {error}")))
        }
        _ => Ok(()),
    }
}

/// The rules that were named, or else those that the player's model learned, or else Sittuyin.
pub(super) fn first_rules(named: Option<String>, player: &PlayerSpec) -> Outcome<Rules> {
    Ok(parse_rules(&named.or_else(|| learned_rules(player)).unwrap_or("sittuyin".into()))?)
}

/// A model that cannot be read is reported when it is loaded to play.
fn learned_rules(player: &PlayerSpec) -> Option<String> {
    // With a folder in front, no path is taken for `builtin`.
    let model = Model::load(&kwet_arena::model_file(&Path::new(".").join(player.path()?))?).ok()?;
    Some(model.rules().to_owned())
}

fn load(rules: &Rules, player: &PlayerSpec) -> Outcome<Engine> {
    Ok(with_game!(rules.clone(), |game| Engine::new(&game, player)?))
}
