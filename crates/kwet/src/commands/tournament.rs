//! `kwet tournament`

mod curve;
mod standing;

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use kwet_arena::{Effort, TournamentResult, check_field, parse_player, play_tournament};
use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::suggestion;
use kwet_stats::Anchor;
use kwet_train::RunFiles;
use serde_json::json;

use self::curve::XAxis;
use self::standing::{Stage, Standing};
use super::contest::{Contest, Flags, figures, searched};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::target::Target;

#[derive(clap::Args)]
#[command(after_help = super::flags::PLAYERS_HELP)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: String,

    /// A run folder enters its generations, and gets a learning curve
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,

    /// Games between each two players, in pairs with colours swapped
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,

    /// The most generations of each run, evenly spread and ending with the newest
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    generations: u16,

    /// The player whose rating is 0, by its name in the table [default: the average player]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,

    /// Draw the learning curve in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// What that curve runs along; time is that of the processor in training
    #[arg(long, value_name = "AXIS", default_value = "generations", requires = "svg")]
    x_axis: XAxis,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.flags.play.in_pool(|| play(&game, args, context))
}

fn play(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let mut contest = Contest::new(game, context, &args.flags)?;
    let (players, stages) = enter_all(&mut contest, args)?;
    let names = Vec::from_iter(players.iter().map(PlayerConfig::name));
    let anchor = anchor(args.anchor.as_deref(), &names)?;
    if args.svg.is_some() && stages.iter().all(Option::is_none) {
        return Err(Failure::bad_input("--svg draws a learning curve, so one player must be a run folder"));
    }
    let matches = (names.len() * (names.len() - 1) / 2) as u64;
    let mut svg = args.svg.as_deref().map(|path| contest.targets.plan(path)).transpose()?;
    let settings = contest.prepare(args.games, matches)?;
    svg.iter_mut().try_for_each(Target::create)?;
    note(format!("{} players, {} games", names.len(), matches * u64::from(args.games).next_multiple_of(2)));

    let public = numbered(players.iter().map(PlayerConfig::public_name));
    let (stop, named) = (contest.stop.clone(), |places: [usize; 2]| places.map(|place| names[place]));
    let result = play_tournament(&players, &settings, &stop, |places, played| {
        contest.on_game(played, named(places), places.map(|place| &*public[place]), &settings);
    })?;
    result.matches.iter().for_each(|(places, result)| contest.review(named(*places), result));

    let standings = standings(&names, &public, stages, &result, anchor);
    players
        .iter()
        .zip(&standings)
        .for_each(|(player, standing)| contest.check_effort(player, standing.effort));
    let mut ranked = Vec::from_iter(&standings);
    let strength = |standing: &Standing| standing.rating.map_or(f64::NEG_INFINITY, |rating| rating.elo);
    ranked.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    let data = json!({
        "rules": game.rules().resolved(),
        "seed": settings.seed,
        "anchor": args.anchor,
        "players": Vec::from_iter(ranked.iter().map(|standing| player_data(standing))),
        "matches": Vec::from_iter(result.matches.iter().map(|(places, result)| figures(named(*places), result))),
        "warnings": contest.warnings,
    });
    let games: u64 = result.matches.iter().map(|(_, result)| result.games()).sum();
    let heading = |name_of: fn(&Standing) -> &str| {
        let zero = if let Anchor::Player(place) = anchor {
            name_of(&standings[place])
        } else {
            "the average player"
        };
        format!("{games} games of {}, seed {}; {zero} is 0", game.rules(), settings.seed)
    };
    let drawing = || curve::svg(&standings, args.x_axis, &heading(|standing| &standing.public_name));
    let drawn = svg.map_or(Ok(()), |mut svg| svg.write(|file| file.write_all(drawing().as_bytes())));
    let (heading, curves) = (heading(|standing| &standing.name), curve::text(&standings));
    context.output.result(&data, format!("{heading}\n{}{curves}{}", table(&ranked), contest.footnotes()))?;
    drawn?;
    contest.finish()
}

type Field = (Vec<PlayerConfig>, Vec<Option<Stage>>);

/// Every player under a name of its own, with each run folder replaced by its generations.
fn enter_all(contest: &mut Contest<'_>, args: &Args) -> Outcome<Field> {
    let specs = args.players.iter().map(|text| parse_player(text)).collect::<Result<Vec<_>, _>>()?;
    let models = Vec::from_iter(specs.iter().map(|spec| {
        generations(spec.path().filter(|_| spec.generation().is_none()), args.generations.into())
    }));
    check_field(models.iter().map(|models| models.len().max(1)).sum())?;
    let is_only_run = models.iter().filter(|models| !models.is_empty()).count() == 1;
    let (mut players, mut stages): Field = Default::default();
    for (spec, models) in specs.into_iter().zip(models) {
        contest.targets.inputs.add_player(&spec);
        if models.is_empty() {
            players.push(contest.enter(spec.clone())?);
            stages.push(None);
        }
        let history = spec.path().and_then(RunFiles::of).map_or(Vec::new(), |run| run.generations());
        for (generation, path) in models {
            let name = format!(
                "{}generation {generation}",
                if is_only_run { String::new() } else { format!("{spec} ") }
            );
            let player = players.push_mut(contest.enter(spec.clone().with_path(&path))?.named(&name));
            let place = args.x_axis.place(generation, player, &history).ok_or_else(|| {
                Failure::bad_input(format!(
                    "{name} has no processor time in its run's metrics; use --x-axis games"
                ))
            })?;
            stages.push(Some(Stage {
                run: spec.to_string(),
                public_run: spec.without_folders(),
                generation,
                place,
            }));
        }
    }
    let names = numbered(players.iter().map(PlayerConfig::name));
    Ok((players.into_iter().zip(names).map(|(player, name)| player.named(&name)).collect(), stages))
}

/// `names`, with `#2` after one that comes a second time, and so on.
fn numbered<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut times = HashMap::new();
    let number = |name: &'a str| match *times.entry(name).and_modify(|times| *times += 1).or_insert(1) {
        1 => name.into(),
        times => format!("{name} #{times}"),
    };
    names.map(number).collect()
}

/// Up to `most` of the models that a run has kept, oldest first; none if `folder` is not a run.
fn generations(folder: Option<&Path>, most: usize) -> Vec<(u64, PathBuf)> {
    let numbered =
        |path: PathBuf| Some((path.file_stem()?.to_str()?.rsplit('-').next()?.parse().ok()?, path));
    let kept = Vec::from_iter(
        folder.and_then(RunFiles::of).into_iter().flat_map(|run| run.models).filter_map(numbered),
    );
    let count = most.min(kept.len());
    (0..count)
        .rev()
        .map(|back| kept[kept.len() - 1 - back * (kept.len() - 1) / (count - 1).max(1)].clone())
        .collect()
}

fn anchor(wanted: Option<&str>, names: &[&str]) -> Outcome<Anchor> {
    let Some(wanted) = wanted else { return Ok(Anchor::Mean) };
    names.iter().position(|name| *name == wanted).map(Anchor::Player).ok_or_else(|| {
        let quoted = Vec::from_iter(names.iter().map(|name| format!("{name:?}")));
        let suggestion = suggestion(&format!("{wanted:?}"), quoted.iter().map(String::as_str));
        Failure::bad_input(format!("--anchor: no player is called {wanted:?}; {suggestion}"))
    })
}

fn standings(
    names: &[&str],
    public: &[String],
    stages: Vec<Option<Stage>>,
    result: &TournamentResult,
    anchor: Anchor,
) -> Vec<Standing> {
    let players = names.iter().zip(public).zip(stages).zip(result.ratings(anchor));
    let mut standings = Vec::from_iter(players.map(|(((&name, public), stage), rating)| Standing {
        name: name.into(),
        public_name: public.clone(),
        effort: Effort::default(),
        stage,
        rating,
        results: [0; 3],
        forfeits: 0,
    }));
    for (places, result) in &result.matches {
        let seen_by =
            [[result.wins, result.draws, result.losses], [result.losses, result.draws, result.wins]];
        for seat in 0..2 {
            let standing = &mut standings[places[seat]];
            standing.results.iter_mut().zip(seen_by[seat]).for_each(|(total, games)| *total += games);
            standing.forfeits += result.forfeits_by[seat];
            standing.effort += result.effort[seat];
        }
    }
    standings
}

fn player_data(standing: &Standing) -> serde_json::Value {
    let Standing { name, stage, rating, results: [wins, draws, losses], forfeits, effort, .. } = standing;
    json!({
        "name": name,
        "elo": rating.map(|rating| rating.elo),
        "elo_low": rating.and_then(|rating| rating.elo_low),
        "elo_high": rating.and_then(|rating| rating.elo_high),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "forfeits": forfeits,
        "nodes_per_move": effort.nodes_per_turn(),
        "ms_per_move": effort.ms_per_turn(),
        "run": stage.as_ref().map(|stage| &stage.run),
        "generation": stage.as_ref().map(|stage| stage.generation),
    })
}

fn table(ranked: &[&Standing]) -> String {
    let width = ranked.iter().map(|standing| standing.name.chars().count()).fold("Player".len(), usize::max);
    let row = |name: &str, rating: &str, [won, drawn, lost, forfeited]: [String; 4], search: &str| {
        format!("{name:<width$}  {rating:<22} {won:>6} {drawn:>6} {lost:>6} {forfeited:>9}  {search}\n")
    };
    let heading = row(
        "Player",
        "Elo [95% interval]",
        ["Won", "Drawn", "Lost", "Forfeited"].map(String::from),
        "Each move",
    );
    ranked.iter().fold(heading, |table, standing| {
        let [won, drawn, lost] = standing.results;
        table
            + &row(
                &standing.name,
                &standing.interval(),
                [won, drawn, lost, standing.forfeits].map(|n| n.to_string()),
                &searched(standing.effort),
            )
    })
}
