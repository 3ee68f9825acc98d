//! `kwet compare`

mod args;
mod given;
mod training;

use kwet_arena::parse_player;
use kwet_core::{AnyGame, Method, PlayerConfig};
use kwet_study::{Comparison, PRACTICE, counted, seconds_per_game, variant_letter};
use serde_json::{Value, json};

pub use self::args::Args;
use self::given::Given;
use self::training::Training;
use super::study::{Defaults, Plan, Work, announce, announce_power, print, provenance, session};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

const LADDER: [u32; 3] = [400, 100, 25];

/// Where the players come from.
enum Players<'a> {
    Given(Given),
    Trained(Training<'a>),
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let games = args.rules.iter().map(|text| context.game(text)).collect::<Outcome<Vec<_>>>()?;
    let first = games[0].rules();
    if let Some(other) = games.iter().map(AnyGame::rules).find(|other| other.book().game != first.book().game)
    {
        return Err(Failure::bad_input(format!("{first} and {other} are not rules of one game")));
    }
    args.flags.play.in_pool(|| compare(&games, args, context))
}

fn budgets(args: &Args, is_released: bool) -> &[u32] {
    args.nodes.as_deref().unwrap_or(&LADDER[..if is_released { 2 } else { 3 }])
}

/// The study that the command begins or goes on with, and its players.
fn plan<'a>(games: &[AnyGame], args: &'a Args, context: &'a Context<'a>) -> Outcome<(Plan, Players<'a>)> {
    let setup = args.setup.as_ref().map(|setup| setup.checked(&games[0])).transpose()?;
    let resolved =
        games.iter().enumerate().map(|(place, game)| (variant_letter(place), game.rules().resolved()));
    let mut settings = json!({
        "study": "compare",
        "rules": Value::from_iter(resolved),
        "setup": setup.as_ref().map(ToString::to_string),
    });
    let mut released = settings.clone();
    (released["nodes"], settings["size"]["nodes"]) =
        (budgets(args, true).into(), budgets(args, false).into());
    let table_men = args.table_men.unwrap_or(games[0].usual_table_men());
    let plan = |released, settings, search, table_men| {
        let released = Some(released).filter(|_| args.table_men.is_none() && !args.from_nothing);
        args.flags.plan("compare", &games[0], released, settings, Defaults { search, table_men })
    };
    if !args.player.is_empty() {
        let given = Given::new(args, games, context)?;
        (released["players"], settings["size"]["players"]) = (given.identities(), given.identities());
        let table_men = if given.players().any(PlayerConfig::takes_default_tables) { table_men } else { 0 };
        return Ok((plan(released, settings, Method::Mcts, table_men), Players::Given(given)));
    }
    let (old, new) =
        (Training::new(args, games, true, context)?, Training::new(args, games, false, context)?);
    old.pin(&mut released)?;
    new.pin(&mut settings)?;
    let is_sparse_by_default = args.nodes.is_none() && !new.is_residual();
    let search =
        if is_sparse_by_default { games[0].stronger_search(Default::default()) } else { Method::Mcts };
    let plan = plan(released, settings, search, table_men);
    let training = if plan.is_released { old } else { new };
    Ok((plan, Players::Trained(training)))
}

fn compare(games: &[AnyGame], args: &Args, context: &Context<'_>) -> Outcome {
    let (stop, (plan, players)) = (interrupt::flag(context)?, plan(games, args, context)?);
    let Defaults { search, table_men } = plan.defaults;
    let (seeds, stand_in) = match &players {
        Players::Given(given) => (given.seeds(), given.players().next().cloned()),
        Players::Trained(training) => (training.seeds(), training.stand_in(&games[0])?),
    };
    let nodes = Vec::from_iter(budgets(args, plan.is_released).iter().map(|&budget| plan.nodes_for(budget)));
    let design = Comparison::new(
        games.len(),
        seeds,
        args.games.or(plan.is_released.then_some(600)),
        &nodes,
        &args.pairs,
    )?;
    // Now, so that tables that are too large are refused before any training.
    games.iter().try_for_each(|game| game.tables(table_men).map(drop))?;
    let mut inputs = context.inputs();
    args.init.iter().for_each(|model| inputs.add_model(model));
    args.player.iter().flat_map(|text| parse_player(text)).for_each(|player| inputs.add_player(&player));
    let folder = plan.open(&inputs)?;
    let design = design.grown_to(&folder)?;

    let mut seconds_a_node = 0.0;
    if let Some(player) = stand_in {
        let nodes = player.limits().nodes.unwrap_or(1) as f64;
        seconds_a_node = seconds_per_game(&player.with_defaults(search, table_men)?, &stop)? / nodes;
    }
    let (reported, practice) = (design.total_games(), design.practice_games());
    let mean_nodes = nodes.iter().map(|&nodes| f64::from(nodes)).sum::<f64>() / nodes.len() as f64;
    let work = reported as f64 * mean_nodes + (practice * PRACTICE.nodes) as f64;
    let what = format!(
        "{} for each variant and budget, and tests of practice",
        counted(design.games_each(), "game")
    );
    announce(&folder, &what, reported + practice, seconds_a_node * work / (reported + practice) as f64);
    announce_power("the draw rate", design.least_difference(&folder)?);

    let (mut variants, origin, warnings) = match players {
        Players::Given(given) => {
            let origin = "The players were given, and not trained for this study.".into();
            (given.variants(&plan, &folder, context)?, origin, Vec::new())
        }
        Players::Trained(training) => {
            note(format!("Before the games: {}.", training.cost()));
            let (variants, warnings) = training.run(games, &folder, &stop)?;
            (variants, training.origin(), warnings)
        }
    };
    for player in variants.iter_mut().flat_map(|variant| &mut variant.players) {
        *player = player.clone().with_defaults(search, table_men)?;
    }
    let session =
        session(&folder, provenance(args.flags.play.seed(), warnings, context), &stop, Work::Nodes(work));
    print(design.run(&variants, &origin, args.flags.playout(&games[0], plan.is_released), session)?, context)
}
