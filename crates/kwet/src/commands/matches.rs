//! `kwet match`

use kwet_arena::{Entrant, MatchSettings, play_match};
use kwet_game::Game;
use serde_json::json;

use crate::failure::Outcome;
use crate::games::{parse_rules, with_game};
use crate::interrupt;
use crate::output::{Output, elo_interval};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::RULES_HELP)]
    rules: String,

    /// The player whose score is reported
    a: String,

    /// Its opponent
    b: String,

    /// Games to play, in pairs with colours swapped
    #[arg(long, value_name = "N", default_value_t = 100)]
    games: u32,

    #[command(flatten)]
    play: super::Play,
}

pub fn run(args: &Args, output: Output) -> Outcome {
    with_game!(parse_rules(&args.rules)?, |game| args.play.in_pool(|| play(&game, args, output)))
}

fn play<G: Game>(game: &G, args: &Args, output: Output) -> Outcome {
    let (a, b) = (Entrant::new(&args.a.parse()?, game)?, Entrant::new(&args.b.parse()?, game)?);
    let (stop, mut progress, mut played) = (interrupt::flag()?, Progress::new("games"), 0);
    let warnings = [a.warnings(), b.warnings()].concat();
    warnings.iter().for_each(|warning| progress.line(format!("warning: {warning}")));
    let result =
        play_match(game, [&a, &b], &MatchSettings::new(args.games, args.play.seed()), &stop, |_| {
            played += 1;
            progress.update(played, played as f64 / f64::from(args.games));
        })?;
    drop(progress);
    let estimate = result.estimate();
    let data = json!({
        "rules": game.rules().resolved(),
        "wins": result.wins,
        "draws": result.draws,
        "losses": result.losses,
        "score": estimate.map(|estimate| estimate.score),
        "elo": estimate.and_then(|estimate| estimate.elo),
        "elo_low": estimate.and_then(|estimate| estimate.elo_low),
        "elo_high": estimate.and_then(|estimate| estimate.elo_high),
        "distinct_games": result.distinct_games,
        "forfeits": result.forfeits,
        "warnings": warnings,
    });
    let figures = estimate.map_or(String::new(), |estimate| {
        format!(", score {:.3}, Elo {}", estimate.score, elo_interval(&estimate))
    });
    output.result(&data, format!("+{} ={} -{}{figures}", result.wins, result.draws, result.losses))?;
    interrupt::outcome(&stop)
}
