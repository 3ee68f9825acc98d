//! `kwet rules`

use std::fmt::Write;

use kwet_core::AnyGame;
use kwet_game::OptionSpec;
use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = super::flags::RULES_HELP)]
    rules: Option<String>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    match &args.rules {
        Some(text) => show(&context.game(text)?, context),
        None => list(context),
    }
}

fn show(game: &AnyGame, context: &Context<'_>) -> Outcome {
    let rules = game.rules();
    let mut text = format!("{}\n", rules.title());
    for ((name, value), option) in rules.options().zip(rules.book().options) {
        let _ = writeln!(text, "  {name:22} {value:12} {}", option.about);
    }
    for kind in game.piece_kinds().iter().filter(|kind| !kind.moves.is_empty()) {
        let _ = writeln!(text, "{}: {}", kind.name, kind.moves);
    }
    let options: Map<_, _> = rules.options().map(|(name, value)| (name.into(), value.into())).collect();
    context
        .output
        .result(&json!({ "game": rules.book().game, "name": rules.title(), "rules": rules.resolved(), "options": options }), text)
}

fn list(context: &Context<'_>) -> Outcome {
    let (mut text, mut games) = (String::new(), Vec::new());
    for book in context.registry.games().rulebooks() {
        let _ = writeln!(text, "Presets of {}", book.game);
        for preset in book.presets {
            let _ = writeln!(text, "  {:22} {}", preset.name, preset.about);
        }
        text.push_str("Options\n");
        for option in book.options {
            let _ = writeln!(text, "  {:22} {}: {}", option.name, option.about, option.values);
        }
        text.push('\n');
        let presets: Value =
            book.presets.iter().map(|preset| json!({ "name": preset.name, "about": preset.about })).collect();
        let option = |option: &OptionSpec| json!({ "name": option.name, "values": option.values.to_string(), "about": option.about });
        games.push(json!({ "game": book.game, "presets": presets, "options": book.options.iter().map(option).collect::<Value>() }));
    }
    text.push_str("Change a preset like this: sittuyin-falkener:promotion_squares=far-half\n");
    text.push_str("Or give a TOML file with the keys name and rules.");
    context.output.result(&json!({ "games": games }), text)
}
