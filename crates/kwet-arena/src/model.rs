//! How a model chooses.

use kwet_game::{
    Action, Batch, Evaluator, Game, Position, Predictions, SeededRng, same_name, softmax, suggestion,
};
use kwet_model::Network;
use kwet_search::{Search, Settings};
use rand::RngExt;
use serde_json::Value as Json;

use crate::limits::Budget;
use crate::transcript::build_turn;
use crate::{Choice, PlayerError, PlayerSpec, Score};

/// Simulations between looks at the clock: a fraction of a millisecond, unless the network is costly.
const SLICE: u64 = 64;

/// Spends the budget on the turn's first action. The tree below it then decides the rest of the turn.
pub(crate) fn choose<G: Game>(
    search: &mut Search<G>,
    network: &mut Network,
    position: &Position<G>,
    budget: &Budget<'_>,
) -> Option<Choice> {
    let (mut nodes, mut score) = (0, None);
    let slice = if network.is_costly() { 1 } else { SLICE };
    let turn = build_turn(position, |seen| {
        search.set_root(seen);
        while score.is_none() && search.simulations() < budget.nodes {
            let before = search.simulations();
            search.plan((budget.nodes - before).min(slice) as u32);
            search.run(network);
            if search.simulations() == before || budget.is_interrupted() {
                break;
            }
        }
        if search.best_action().is_none() {
            // The search never came this far, so the bare policy has to decide.
            search.plan(1);
            search.run(network);
        }
        nodes += search.simulations();
        score.get_or_insert(Score::Chances(search.value()));
        search.best_action()
    })?;
    Some(Choice { turn, score, nodes })
}

/// Draws one of `actions`, with the probabilities that the network gives them.
pub(crate) fn sample_policy<G: Game>(
    network: &mut Network,
    position: &Position<G>,
    actions: &[Action],
    rng: &mut SeededRng,
) -> Option<Action> {
    let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
    let last = *actions.last()?;
    batch.push(position.game(), position.state(), actions);
    network.evaluate(&batch, &mut predictions);
    softmax(&mut predictions.logits);
    let mut left: f32 = rng.random();
    let drawn = predictions.logits.iter().position(|probability| {
        left -= probability;
        left < 0.0
    });
    Some(drawn.map_or(last, |index| actions[index]))
}

/// The default settings with the player's options. Going through serde makes every field an option.
pub(crate) fn search_settings(spec: &PlayerSpec) -> Result<Settings, PlayerError> {
    let fields = |settings: Settings| match serde_json::to_value(settings) {
        Ok(Json::Object(fields)) => fields,
        _ => unreachable!("settings are a struct of plain fields"),
    };
    let mut settings = Settings::default();
    for (key, text) in &spec.options {
        let mut changed = fields(settings);
        let Some((name, old)) = changed.iter_mut().find(|(name, _)| same_name(name, key)) else {
            let suggestion = suggestion(key, changed.keys().map(String::as_str));
            return Err(PlayerError::UnknownOption {
                player: spec.name.clone(),
                key: key.clone(),
                suggestion,
            });
        };
        let name = name.clone();
        let is_divisor_or_size = name.ends_with("temperature") || name.ends_with("megabytes");
        let allowed = match (&*old, is_divisor_or_size) {
            (Json::Bool(_), _) => "true or false",
            (Json::Number(number), true) if number.is_f64() => "a number above 0",
            (Json::Number(_), true) => "a whole number above 0",
            (Json::Number(number), false) if number.is_f64() => "a number",
            (Json::Number(_), false) => "a whole number",
            _ => "another value",
        };
        *old = match text.parse::<f64>() {
            Ok(number) if old.is_f64() => number.into(),
            _ => text.to_lowercase().parse().unwrap_or_else(|_| text.as_str().into()),
        };
        // A number too large for its field reads as infinity, which is written back as null.
        let is_sound = |settings: &Settings| {
            let value = &fields(*settings)[&name];
            !value.is_null() && (!is_divisor_or_size || value.as_f64() > Some(1e-6))
        };
        settings = serde_json::from_value(Json::Object(changed)).ok().filter(is_sound).ok_or_else(|| {
            PlayerError::BadValue {
                key: format!("option.{name}"),
                value: text.clone(),
                allowed: allowed.into(),
            }
        })?;
    }
    Ok(settings)
}
