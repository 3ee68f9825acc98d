//! The players of a comparison that trains none.

use kwet_arena::parse_player;
use kwet_core::{AnyGame, PlayerConfig, PlayerSpec, Source};
use kwet_model::Model;
use kwet_study::{StudyFolder, Variant, variant_letter};
use serde_json::Value;

use super::args::Args;
use crate::commands::adaptation::Builtin;
use crate::commands::study::{Plan, enter, halfway, identity, practised};
use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// For each variant, equally many.
pub struct Given(Vec<Vec<(PlayerSpec, PlayerConfig)>>);

impl Given {
    pub fn new(args: &Args, games: &[AnyGame], context: &Context<'_>) -> Outcome<Given> {
        let (count, variants) = (args.player.len(), games.len());
        if count > 1 && !count.is_multiple_of(variants) {
            return Err(Failure::bad_input(format!(
                "{count} players cannot be shared among {variants} variants"
            )));
        }
        let (mut texts, mut given) = (args.player.iter().cycle(), Vec::new());
        for game in games {
            let (players, mut seen) = (given.push_mut(Vec::new()), Vec::new());
            for text in texts.by_ref().take(count.div_ceil(variants)) {
                let spec = parse_player(text)?;
                if spec.is_limited() {
                    return Err(Failure::bad_input(format!(
                        "{spec} has a limit of its own; give the budgets with --nodes"
                    )));
                }
                let player = enter(&spec, game, args.setup.as_ref(), &context.stop)?;
                let mark = player.model().map_or_else(|| player.identity().into(), Model::checksum);
                if seen.contains(&mark) {
                    return Err(Failure::BadInput(format!(
                        "{spec} repeats a player of {}, which would hide the variance between seeds",
                        game.rules()
                    )));
                }
                seen.push(mark);
                players.push((spec, player));
            }
        }
        Ok(Given(given))
    }

    pub fn seeds(&self) -> usize {
        self.0[0].len()
    }

    pub fn players(&self) -> impl Iterator<Item = &PlayerConfig> {
        self.0.iter().flatten().map(|(_, player)| player)
    }

    /// As the study's settings pin them.
    pub fn identities(&self) -> Value {
        let name = |at: usize| format!("{}{}", variant_letter(at / self.seeds()), at % self.seeds() + 1);
        self.players().enumerate().map(|(at, player)| (name(at), identity(player))).collect()
    }

    pub fn variants(self, plan: &Plan, folder: &StudyFolder, context: &Context<'_>) -> Outcome<Vec<Variant>> {
        let variant = |players: Vec<(PlayerSpec, PlayerConfig)>| {
            let mut variant = Variant::new(players[0].1.game());
            variant.best_known = PlayerConfig::builtin_model(variant.game.rules()).ok();
            for (spec, player) in players {
                let player = practised(&spec, player, plan, folder, context)?;
                let mut earlier =
                    spec.path().zip(player.model()).and_then(|(run, model)| halfway(run, model));
                if *spec.source() == Source::Builtin && !plan.is_released {
                    let builtin = Builtin::of_study(&variant.game, folder, context)?;
                    (variant.best_known, earlier) = (Some(builtin.model), Some(builtin.earlier));
                }
                variant.players.push(player);
                variant.earlier.push(earlier);
            }
            Ok(variant)
        };
        self.0.into_iter().map(variant).collect()
    }
}
