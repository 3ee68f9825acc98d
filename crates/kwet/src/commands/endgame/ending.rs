//! The counts of one ending, and how a player fares in it.

use std::fmt::Write;
use std::sync::{Arc, Mutex};

use kwet_arena::{EndingTrial, load_player, parse_player};
use kwet_core::{AnyGame, AnyTables};
use kwet_endgame::{Clocks, Counts, Host};
use kwet_stats::{Interval, Level, Mean, weighted_sum};
use serde_json::{Value, json};

use super::Args;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::progress::Progress;

fn results(counts: &Counts) -> Value {
    json!({ "wins": counts.wins, "draws": counts.draws, "losses": counts.losses })
}

fn row(label: &str, counts: &Counts) -> String {
    let cell = |number: u64| {
        format!("{number:>11} {:>6.2}%", 100.0 * number as f64 / counts.positions().max(1) as f64)
    };
    format!("{label:<19}{}\n", [counts.wins, counts.draws, counts.losses].map(cell).concat())
}

fn share(outcomes: &[bool]) -> Option<Interval> {
    let mean = Mean::of(outcomes.iter().map(|&is_right| (f64::from(u8::from(is_right)), 1)))?;
    Some(weighted_sum(&[(1.0, mean)], Level::NINETY_FIVE).within(0.0, 1.0))
}

pub fn describe(game: &AnyGame, name: &str, args: &Args, host: &dyn Host, context: &Context<'_>) -> Outcome {
    let plies = args.min_plies..=args.max_plies.unwrap_or(u16::MAX);
    if plies.is_empty() {
        return Err(Failure::BadInput("--min-plies is above --max-plies".into()));
    }
    let material = game
        .empty_tables(Clocks::Ignored)?
        .material(name)
        .map_err(|error| Failure::from(error).within(name))?;
    let load = |text: &str| load_player(&parse_player(text)?, game, &context.stop);
    let player = args.player.as_deref().map(load).transpose()?;
    let solve = |clocks| -> Outcome<(Arc<dyn AnyTables>, Counts)> {
        let mut tables = game.empty_tables(clocks)?;
        tables.fetch(&[material], host)?;
        let counts = tables.counts(material, host).ok_or(Failure::Interrupted)?;
        Ok((tables.into(), counts))
    };
    let counts = solve(Clocks::Ignored)?.1;
    let (tables, with_clocks) = solve(Clocks::Obeyed)?;

    let (mut data, name) = (results(&counts), tables.name(material));
    let (positions, longest) = (counts.positions(), counts.longest);
    (data["rules"], data["material"]) = (game.rules().resolved().into(), name.as_str().into());
    (data["positions"], data["longest"]) = (positions.into(), longest.into());
    (data["longest_fen"], data["with_clocks"]) = (json!(counts.longest_fen), results(&with_clocks));
    let mut text =
        format!("{name} under {}: {positions} positions with the first-named side to move\n", game.rules());
    let _ = writeln!(text, "{:19}{:>19}{:>19}{:>19}", "", "Won", "Drawn", "Lost");
    text += &(row("Without the clocks", &counts) + &row("With fresh clocks", &with_clocks));
    if let Some(fen) = &counts.longest_fen {
        let _ = writeln!(
            text,
            "The longest win needs {longest} plies to a capture, pawn move, promotion or mate: {fen}"
        );
    }

    if let Some(player) = player {
        player.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
        let (progress, each) = (Mutex::new((Progress::new("positions"), 0)), args.positions as usize);
        let advance = || {
            let (progress, done) = &mut *progress.lock().expect("showing progress does not panic");
            *done += 1;
            progress.update(*done, *done as f64 / (2 * each) as f64);
        };
        let trial = EndingTrial::run(
            &player,
            (&tables, material),
            (each, plies),
            args.play.seed(),
            &context.stop,
            advance,
        );
        let trial = trial.map_err(|forfeit| Failure::Other(format!("{}, {forfeit}", player.name())))?;
        crate::interrupt::outcome(&context.stop)?;
        (data["player"], data["seed"]) = (player.name().into(), args.play.seed().into());
        let measures = [
            ("accuracy", &trial.judged, "judges {} positions rightly", "gives no score to judge by"),
            (
                "conversion",
                &trial.converted,
                "wins {} won positions against perfect defence",
                "has no won position to play",
            ),
        ];
        for (key, outcomes, found, otherwise) in measures {
            let (share, right) = (share(outcomes), outcomes.iter().filter(|&&is_right| is_right).count());
            data[key] = json!(share.map(|share| share.value));
            data[format!("{key}_low")] = json!(share.map(|share| share.low));
            data[format!("{key}_high")] = json!(share.map(|share| share.high));
            data[format!("{key}_positions")] = outcomes.len().into();
            let sentence = share.map_or(otherwise.into(), |share| {
                let (found, share) =
                    (found.replace("{}", &format!("{right} of {}", outcomes.len())), share.times(100.0));
                format!("{found} (95% interval: {:.0}% to {:.0}%)", share.low, share.high)
            });
            let _ = writeln!(text, "{} {sentence}", player.name());
        }
    }
    context.output.result(&data, text)
}
