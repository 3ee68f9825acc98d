//! `kwet setups`

use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanDuration;
use kwet_arena::parse_player;
use kwet_core::{AnyGame, Player, PlayerConfig, Setup};
use kwet_study::setups::{Budget, Question, Study};
use serde_json::Value;

use super::flags::SETUP_HELP;
use super::named_setup::{arranged, listed};
use super::study::{Defaults, Plan, Work, announce_power, enter, practised, print, provenance, session};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;

#[derive(clap::Args)]
#[command(after_help = SETUP_HELP)]
pub struct Args {
    /// A Sittuyin preset with optional overrides, such as sittuyin:file_restriction=false, or a TOML file of rules
    rules: String,

    /// Who plays both sides, written as for match
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    /// Study Black's replies to this set-up of Red's, or with `head` to the set-up head's
    #[arg(long, value_name = "SETUP")]
    against: Option<String>,

    /// Score a set-up of your own: Red's, or Black's with --against. It may be given many times
    #[arg(long, value_name = "SETUP")]
    score: Vec<String>,

    /// Set-ups to search for; behind the curtain, the most in a mixture [default: 6, or 0 with --score]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Leave out the six championship set-ups
    #[arg(long)]
    no_champions: bool,

    /// Play no games, but draw N set-ups from the set-up head
    #[arg(long, value_name = "N", conflicts_with_all = ["score", "top", "games"])]
    sample: Option<u32>,

    /// Play as many games as fit in this time [default: 5]
    #[arg(long, value_name = "M")]
    minutes: Option<f64>,

    /// Play this many games in all, so that any machine gives the same figures
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    games: Option<u32>,

    /// The folder for the report; a begun one resumes or grows [default: one under studies/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    play: super::flags::Play,
}

impl Args {
    fn question(&self, player: &PlayerConfig) -> Outcome<Question> {
        let (game, mut question) = (player.game(), Question::default());
        // Behind the curtain a set-up is scored against Black's mixture, so that has to be found.
        let needs_mixture = game.board().is_secret() && self.against.is_none();
        question.top =
            self.top.unwrap_or(if self.score.is_empty() || needs_mixture { question.top } else { 0 });
        let red = self.against.as_ref().map(|text| {
            let is_hidden_head = game.board().is_secret() && text.parse() == Ok(Setup::HEAD);
            if is_hidden_head { Ok(text.clone()) } else { listed(text, player, &game.board(), Player::First) }
        });
        question.against = red.transpose()?;
        for text in &self.score {
            let (board, side) = match &question.against {
                Some(red) => (arranged(std::slice::from_ref(red), player)?, Player::Second),
                None => (game.board(), Player::First),
            };
            question.own.push(listed(text, player, &board, side)?);
        }
        question.champions = !self.no_champions;
        let budget = self.sample.map(Budget::Samples).or(self.games.map(Budget::Games));
        question.budget = budget.or(self.minutes.map(Budget::Minutes)).unwrap_or(question.budget);
        question.seed = self.play.seed();
        Ok(question)
    }
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    let game = context.game(&args.rules)?;
    args.play.in_pool(|| answer(&game, args, context))
}

fn answer(game: &AnyGame, args: &Args, context: &Context<'_>) -> Outcome {
    let (stop, spec) = (interrupt::flag(context)?, parse_player(&args.player)?);
    if spec.has_setup() {
        return Err(Failure::bad_input("the player has setup=, but here the study chooses the set-ups"));
    }
    let player = enter(&spec, game, None, &stop)?;
    let question = args.question(&player)?;
    let settings = Study::new(player.clone(), &question)?.settings();
    let mut released = settings.clone();
    if let Some(Value::Object(size)) = released.as_object_mut().and_then(|settings| settings.remove("size")) {
        size.into_iter().for_each(|(key, amount)| released[key] = amount);
    }
    let plan =
        Plan::new(args.out.as_deref(), "setups", Some(released), settings, Defaults::of(&spec, &player));
    let player = plan.fit(&spec, player)?;
    let mut inputs = context.inputs();
    inputs.add_player(&spec);
    let folder = plan.open(&inputs)?;
    let player = practised(&spec, player, &plan, &folder, context)?;
    let study = Study::new(player.clone(), &question)?;
    let unsaid = study.warnings().iter().filter(|warning| !player.warnings().contains(warning));
    unsaid.for_each(|warning| note(format!("warning: {warning}")));

    let cost = study.cost(&folder, &stop)?;
    if cost.games > 0 {
        let (games, time) = (cost.games, HumanDuration(Duration::from_secs_f64(cost.seconds.ceil())));
        let resuming = if folder.is_resumed() { "Resuming" } else { "Writing to" };
        note(format!("Cost: {games} games, about {time} in all. {resuming} {}", folder.path().display()));
        announce_power("score", study.least_difference(games, &folder)?);
        note("Checking what it finds, with a longer search, can take as long again.");
    }
    let provenance = provenance(args.play.seed(), Vec::new(), context);
    print(study.run(session(&folder, provenance, &stop, Work::Games(cost.games)))?, context)
}
