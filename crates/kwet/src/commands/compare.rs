//! `kwet compare`

mod training;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use kwet_arena::{Entrant, PlayerSpec, Setup};
use kwet_game::{Game, Rules};
use kwet_study::{Comparison, Variant, counted, seconds_per_game, variant_letter};
use serde_json::{Value, json};

use self::training::Training;
use super::study::{Flags, announce, arranging, enter, precision};
use crate::failure::{Failure, Outcome};
use crate::games::{parse_rules, with_game};
use crate::inputs::Inputs;
use crate::interrupt;
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// Two or more sets of rules of one game. Reports call them A, B and so on
    #[arg(required = true, num_args = 2..)]
    rules: Vec<String>,

    /// Minutes of training in all, shared equally among variants and seeds [default: 6]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    minutes: Option<f64>,

    /// Train each model for N generations, which gives the same models on any machine that is alike
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    generations: Option<u32>,

    /// Models to train for each variant
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=100))]
    seeds: u16,

    /// Start every model from the weights of a model, of a run or of `builtin`
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,

    /// Change a key of the training config, such as selfplay.simulations=64
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// Train nothing. Give one player for all variants, or equally many for each, variant by variant
    #[arg(long, value_name = "P", conflicts_with_all = ["minutes", "generations", "seeds", "init", "set"])]
    player: Vec<String>,

    /// Games of each variant at each search budget, shared among its models
    #[arg(long, value_name = "N", default_value_t = 600)]
    games: u32,

    /// The search budgets, the main one first
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "400,100")]
    nodes: Vec<u32>,

    /// Compare only these pairs, each a baseline and a variant, such as A:B,C:D [default: every pair]
    #[arg(long, value_name = "A:B", value_delimiter = ',', value_parser = pair)]
    pairs: Vec<[usize; 2]>,

    /// How set-ups are drawn: head, random or a named opening [default: head for a model, or else random]
    #[arg(long)]
    setup: Option<Setup>,

    #[command(flatten)]
    flags: Flags,
}

fn pair(text: &str) -> Result<[usize; 2], &'static str> {
    match *text.trim().to_ascii_uppercase().as_bytes() {
        [a @ b'A'..=b'Z', b':', b @ b'A'..=b'Z'] => Ok([a, b].map(|letter| usize::from(letter - b'A'))),
        _ => Err("it takes the letters of two variants, such as A:B"),
    }
}

pub fn run(args: &Args, output: Output) -> Outcome {
    let rules = args.rules.iter().map(|text| parse_rules(text)).collect::<Result<Vec<_>, _>>()?;
    if let Some(other) = rules.iter().find(|other| other.book().game != rules[0].book().game) {
        return Err(Failure::bad_input(format!("{} and {other} are not rules of one game", rules[0])));
    }
    with_game!(rules[0].clone(), |first| args.flags.play.in_pool(|| compare(
        first,
        &rules[1..],
        args,
        output
    )))
}

fn compare<G: Game>(first: G, others: &[Rules], args: &Args, output: Output) -> Outcome {
    let games =
        [Ok(first)].into_iter().chain(others.iter().cloned().map(G::new)).collect::<Result<Vec<_>, _>>()?;
    let (stop, given) = (interrupt::flag()?, args.player.len());
    if given > 1 && !given.is_multiple_of(games.len()) {
        return Err(Failure::bad_input(format!(
            "{given} players cannot be shared among {} variants",
            games.len()
        )));
    }
    let seeds = if given == 0 { args.seeds.into() } else { given.div_ceil(games.len()) };
    let design = Comparison::new(games.len(), seeds, args.games, &args.nodes, &args.pairs)?;
    let resolved =
        games.iter().enumerate().map(|(place, game)| (variant_letter(place), game.rules().resolved()));
    let mut settings = json!({
        "study": "compare",
        "rules": Value::from_iter(resolved),
        "nodes": args.nodes,
        "setup": args.setup.map(|setup| setup.to_string()),
    });
    let mut inputs = Inputs::default();
    args.init.iter().for_each(|model| inputs.add_model(model));
    args.player.iter().flat_map(|text| text.parse()).for_each(|player| inputs.add_player(&player));
    let open = |settings, timed: Option<&Entrant<G>>| {
        let folder = args.flags.open(&format!("compare-{}", G::RULEBOOK.game), settings, &inputs)?;
        let design = design.clone().grown_to(&folder);
        let mean_nodes =
            args.nodes.iter().map(|&nodes| f64::from(nodes)).sum::<f64>() / args.nodes.len() as f64;
        let seconds = |player: &Entrant<G>| {
            let nodes = f64::from(player.limits().nodes.unwrap_or(1));
            seconds_per_game(&games[0], player, &stop).map(|seconds| seconds * mean_nodes / nodes)
        };
        let each = design.games_each();
        let what = format!("{} for each variant and budget ({})", counted(each, "game"), precision(each));
        announce(&folder, &what, design.total_games(), timed.map_or(Ok(0.0), seconds)?);
        Ok::<_, Failure>((folder, design))
    };

    let (folder, design, variants, origin, warnings);
    if given == 0 {
        let training = Training::new(args, &games)?;
        settings["training"] = training.settings();
        let stand_in = training.stand_in(&games[0])?.map(|player| arranging(player, &games[0], args.setup));
        (folder, design) = open(settings, stand_in.transpose()?.as_ref())?;
        note(format!("Before the games: {}.", training.cost()));
        (variants, warnings) = training.run(&games, &folder, &stop)?;
        origin = training.origin();
    } else {
        (variants, settings["players"]) = given_players(args, &games, seeds, &stop)?;
        (folder, design) = open(settings, Some(&variants[0].contenders[0].player))?;
        (origin, warnings) = ("The players were given, and not trained for this study.".into(), Vec::new());
    }
    args.flags.run(&folder, &stop, warnings, output, |session| design.run(&variants, &origin, session))
}

/// The variants with `seeds` players each, and those players' identities.
fn given_players<G: Game>(
    args: &Args,
    games: &[G],
    seeds: usize,
    stop: &AtomicBool,
) -> Outcome<(Vec<Variant<G>>, Value)> {
    let (mut specs, mut variants, mut identities) = (args.player.iter().cycle(), Vec::new(), json!({}));
    for (place, game) in games.iter().enumerate() {
        let (mut contenders, mut seen) = (Vec::new(), Vec::new());
        for (text, number) in specs.by_ref().take(seeds).zip(1..) {
            let spec: PlayerSpec = text.parse()?;
            if spec.is_limited() {
                return Err(Failure::bad_input(format!(
                    "{spec} has a limit of its own; give the budgets with --nodes"
                )));
            }
            let (contender, identity) = enter(&spec, game, args.setup, stop)?;
            let mark = identity[if identity["model"].is_null() { "name" } else { "model" }].clone();
            if seen.contains(&mark) {
                let problem = format!(
                    "{spec} repeats a player of {}, which would hide the luck of training",
                    game.rules()
                );
                return Err(Failure::BadInput(problem));
            }
            seen.push(mark);
            contenders.push(contender);
            identities[format!("{}{number}", variant_letter(place))] = identity;
        }
        variants.push(Variant { game: game.clone(), contenders });
    }
    Ok((variants, identities))
}
