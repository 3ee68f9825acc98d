//! `kwet match`

use kwet_arena::{MatchResult, parse_player, play_match};
use kwet_core::AnyGame;
use kwet_stats::{Sprt, Verdict};
use serde_json::json;

use super::contest::{Contest, Flags, figures, searched};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{elo, elo_interval};

const GAMES: u32 = 100;
const SPRT_GAMES: u32 = 100_000;

#[derive(clap::Args)]
#[command(after_help = super::flags::PLAYERS_HELP)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// The player whose score is reported
    a: String,

    /// Its opponent
    b: String,

    /// Games to play, in pairs with colours swapped [default: 100, or at most 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,

    /// Stop once the games decide whether A leads by E0 or by E1 Elo, with 5% errors
    #[arg(long, value_name = "E0,E1", allow_hyphen_values = true, value_parser = bounds)]
    sprt: Option<[f64; 2]>,

    /// Take the bounds of --sprt as normalised Elo
    #[arg(long, alias = "normalized", requires = "sprt")]
    normalised: bool,

    #[command(flatten)]
    flags: Flags,
}

fn bounds(text: &str) -> Result<[f64; 2], &'static str> {
    let read = || {
        text.split_once(',')
            .and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]))
    };
    read().ok_or("it takes two Elo differences, such as 0,10")
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.flags.play.in_pool(|| play(&game, args, context))
}

fn play(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let (a, b) = (parse_player(&args.a)?, parse_player(&args.b)?);
    let test = if args.normalised { Sprt::normalised } else { Sprt::logistic };
    let sprt = args.sprt.map(|[elo0, elo1]| test(elo0, elo1)).transpose().map_err(Failure::bad_input)?;

    let mut contest = Contest::new(game, context, &args.flags)?;
    let (a, b) = (contest.enter(a)?, contest.enter(b)?);
    let mut settings =
        contest.prepare(args.games.unwrap_or(if sprt.is_some() { SPRT_GAMES } else { GAMES }), 1)?;
    settings.sprt = sprt;
    let (names, stop) = ([a.name(), b.name()], contest.stop.clone());
    let public = [a.public_name(), b.public_name()];
    let result =
        play_match([&a, &b], &settings, &stop, |played| contest.on_game(played, names, public, &settings))?;
    contest.review(names, &result);
    [&a, &b].into_iter().zip(result.effort).for_each(|(player, effort)| contest.check_effort(player, effort));

    let (mut data, mut rows) = (figures(names, &result), rows(names, &result));
    data["rules"] = game.rules().resolved().into();
    data["seed"] = settings.seed.into();
    data["warnings"] = json!(contest.warnings);
    data["sprt"] = json!(null);
    if let Some((sprt, [elo0, elo1])) = sprt.zip(args.sprt) {
        let [llr, strict] = [result.pairs, result.pairs_with_forfeits()]
            .map(|pairs| (!result.is_spoiled()).then(|| sprt.llr(&pairs)));
        let scale = if args.normalised { "normalised" } else { "logistic" };
        data["sprt"] = json!({ "elo0": elo0, "elo1": elo1, "scale": scale, "llr": llr, "llr_with_forfeits": strict, "verdict": result.verdict });
        let verdict = match result.verdict {
            Some(Verdict::H1) => format!("H1, {elo1} {scale} Elo and not {elo0}"),
            Some(Verdict::H0) => format!("H0, {elo0} {scale} Elo and not {elo1}"),
            None if result.is_contested => "no verdict, because it would hang on the forfeits".into(),
            None => format!("no verdict between {elo0} and {elo1} {scale} Elo"),
        };
        let strict = strict
            .filter(|_| result.forfeits > 0)
            .map_or(String::new(), |llr| format!(", or {llr:.2} with forfeits as losses"));
        let ratio = llr.map_or(String::new(), |llr| {
            format!("; LLR {llr:.2}{strict}, stopping at ±{:.2}", Sprt::THRESHOLD)
        });
        rows.push(("Test", verdict + &ratio));
    }
    let heading = format!("{} v {} at {}, seed {}", names[0], names[1], game.rules(), settings.seed);
    let table: String = rows.iter().map(|(label, value)| format!("{label:<9} {value}\n")).collect();
    context.output.result(&data, format!("{heading}\n{table}{}", contest.footnotes()))?;
    contest.finish()
}

fn rows(names: [&str; 2], result: &MatchResult) -> Vec<(&'static str, String)> {
    let MatchResult { wins, draws, losses, distinct_games, .. } = result;
    let games = result.games();
    let mut rows = vec![(
        "Games",
        format!("{games}: {wins} won, {draws} drawn, {losses} lost; {distinct_games} distinct"),
    )];
    if result.forfeits > 0 {
        let [a, b] = [0, 1].map(|seat| format!("{} by {}", result.forfeits_by[seat], names[seat]));
        rows.push(("Forfeits", format!("{a}; {b}")));
    }
    if let Some(estimate) = result.estimate() {
        let (score, low, high) = (estimate.score, estimate.score_low, estimate.score_high);
        rows.push(("Score", format!("{score:.3} [{low:.3}, {high:.3}], a 95% interval")));
        rows.push((
            "Search",
            format!("{} v {}, each move", searched(result.effort[0]), searched(result.effort[1])),
        ));
        let normalised =
            match [estimate.normalised_elo, estimate.normalised_elo_low, estimate.normalised_elo_high] {
                [Some(middle), Some(low), Some(high)] => {
                    let [middle, low, high] = [middle, low, high].map(|figure| elo(Some(figure), ""));
                    format!(", normalised {middle} [{low}, {high}]")
                }
                _ => String::new(),
            };
        rows.push(("Elo", elo_interval(&estimate) + &normalised));
        rows.push(("Pairs", format!("{:?} scored 0, 0.5, 1, 1.5 and 2", result.pairs.counts())));
    } else {
        rows.push(("Score", if games > 0 { "none, because of the forfeits" } else { "none" }.into()));
    }
    if let Some(mean_plies) = result.plies.checked_div(games) {
        let mut endings = Vec::from_iter(&result.endings);
        endings.sort_by_key(|(_, games)| std::cmp::Reverse(**games));
        rows.push((
            "Endings",
            Vec::from_iter(endings.iter().map(|(reason, games)| format!("{games} {reason}"))).join(", "),
        ));
        rows.push(("Length", format!("{mean_plies} plies a game")));
    }
    rows
}
