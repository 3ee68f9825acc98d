//! `kwet compare`

mod args;
mod training;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kwet_arena::parse_player;
use kwet_core::{AnyGame, Method, PlayerConfig};
use kwet_model::Model;
use kwet_study::{Comparison, Variant, counted, seconds_per_game, variant_letter};
use serde_json::{Value, json};

pub use self::args::Args;
use self::training::Training;
use super::study::{Defaults, announce, arranging, enter, identity, precision, print, provenance, session};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::inputs::Inputs;
use crate::interrupt;
use crate::output::note;

const DEFAULT_SIMULATIONS: [u32; 2] = [400, 100];

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let games = args.rules.iter().map(|text| context.game(text)).collect::<Outcome<Vec<_>>>()?;
    let first = games[0].rules();
    if let Some(other) = games.iter().map(AnyGame::rules).find(|other| other.book().game != first.book().game)
    {
        return Err(Failure::bad_input(format!("{first} and {other} are not rules of one game")));
    }
    args.flags.play.in_pool(|| compare(&games, args, context))
}

fn compare(games: &[AnyGame], args: &Args, context: &Context<'_>) -> Outcome {
    let (stop, given) = (interrupt::flag(context)?, args.player.len());
    if given > 1 && !given.is_multiple_of(games.len()) {
        return Err(Failure::bad_input(format!(
            "{given} players cannot be shared among {} variants",
            games.len()
        )));
    }
    let seeds = if given == 0 { args.seeds.into() } else { given.div_ceil(games.len()) };
    let budgets = args.nodes.as_deref().unwrap_or(&DEFAULT_SIMULATIONS);
    let design_of = |nodes: &[u32]| Comparison::new(games.len(), seeds, args.games, nodes, &args.pairs);
    design_of(budgets)?;
    let setup = args.setup.as_ref().map(|setup| setup.checked(&games[0])).transpose()?;
    let resolved =
        games.iter().enumerate().map(|(place, game)| (variant_letter(place), game.rules().resolved()));
    let mut settings = json!({
        "study": "compare",
        "rules": Value::from_iter(resolved),
        "nodes": budgets,
        "setup": setup.as_ref().map(ToString::to_string),
    });
    args.table_men.iter().for_each(|&men| settings["tables"] = men.into());
    let mut inputs = Inputs::default();
    args.init.iter().for_each(|model| inputs.add_model(model));
    args.player.iter().flat_map(|text| parse_player(text)).for_each(|player| inputs.add_player(&player));
    let open = |settings, search, has_models: bool, timed: Option<&PlayerConfig>| {
        let name = format!("compare-{}", games[0].rules().book().game);
        let table_men = if has_models && args.table_men.is_none() { games[0].usual_table_men() } else { 0 };
        let plan = args.flags.plan(&name, settings, Defaults { search, table_men });
        let defaults =
            Defaults { table_men: args.table_men.unwrap_or(plan.defaults.table_men), ..plan.defaults };
        // Now, so that tables that are too large are refused before any training.
        games.iter().try_for_each(|game| game.tables(defaults.table_men).map(drop))?;
        let folder = plan.open(&inputs)?;
        let nodes = Vec::from_iter(budgets.iter().map(|&budget| plan.nodes_for(budget)));
        let design = design_of(&nodes)?.grown_to(&folder);
        let mean_nodes = nodes.iter().map(|&nodes| f64::from(nodes)).sum::<f64>() / nodes.len() as f64;
        let seconds = |player: &PlayerConfig| {
            let nodes = player.limits().nodes.unwrap_or(1) as f64;
            let player = player.clone().with_defaults(defaults.search, defaults.table_men)?;
            Ok::<_, Failure>(seconds_per_game(&player, &stop)? * mean_nodes / nodes)
        };
        let each = design.games_each();
        let what = format!("{} for each variant and budget ({})", counted(each, "game"), precision(each));
        announce(&folder, &what, design.total_games(), timed.map_or(Ok(0.0), seconds)?);
        Ok::<_, Failure>((folder, design, defaults))
    };

    let (folder, design, defaults, mut variants, origin, warnings);
    if given == 0 {
        let training = Training::new(args, games, context)?;
        settings["training"] = training.settings();
        let stand_in = training.stand_in(&games[0])?.map(|player| arranging(player, setup.as_ref()));
        let is_sparse_by_default = args.nodes.is_none() && !training.is_residual();
        let search =
            if is_sparse_by_default { games[0].stronger_search(Duration::ZERO) } else { Method::Mcts };
        (folder, design, defaults) = open(settings, search, true, stand_in.transpose()?.as_ref())?;
        note(format!("Before the games: {}.", training.cost()));
        (variants, warnings) = training.run(games, &folder, &stop)?;
        origin = training.origin();
    } else {
        (variants, settings["players"]) = given_players(args, games, seeds, &stop)?;
        let has_models =
            variants.iter().flat_map(|variant| &variant.players).any(PlayerConfig::takes_default_tables);
        (folder, design, defaults) = open(settings, Method::Mcts, has_models, Some(&variants[0].players[0]))?;
        (origin, warnings) = ("The players were given, and not trained for this study.".into(), Vec::new());
    }
    for player in variants.iter_mut().flat_map(|variant| &mut variant.players) {
        *player = player.clone().with_defaults(defaults.search, defaults.table_men)?;
    }
    let provenance = provenance(args.flags.play.seed(), warnings, context);
    let session = session(&folder, provenance, &stop, design.total_games());
    print(design.run(&variants, &origin, args.flags.playout(), session)?, context)
}

/// The variants with `seeds` players each, and those players' identities.
fn given_players(
    args: &Args,
    games: &[AnyGame],
    seeds: usize,
    stop: &AtomicBool,
) -> Outcome<(Vec<Variant>, Value)> {
    let (mut specs, mut variants, mut identities) = (args.player.iter().cycle(), Vec::new(), json!({}));
    for (place, game) in games.iter().enumerate() {
        let (mut players, mut seen) = (Vec::new(), Vec::new());
        for (text, number) in specs.by_ref().take(seeds).zip(1..) {
            let spec = parse_player(text)?;
            if spec.is_limited() {
                return Err(Failure::bad_input(format!(
                    "{spec} has a limit of its own; give the budgets with --nodes"
                )));
            }
            let player = enter(&spec, game, args.setup.as_ref(), stop)?;
            let mark = player.model().map_or_else(|| player.identity().into(), Model::checksum);
            if seen.contains(&mark) {
                let problem = format!(
                    "{spec} repeats a player of {}, which would hide the variance between seeds",
                    game.rules()
                );
                return Err(Failure::BadInput(problem));
            }
            seen.push(mark);
            identities[format!("{}{number}", variant_letter(place))] = identity(&player);
            players.push(player);
        }
        variants.push(Variant { game: game.clone(), players });
    }
    Ok((variants, identities))
}
