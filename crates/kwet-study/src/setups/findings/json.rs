//! The findings as JSON.

use kwet_game::{Game, Player};
use kwet_sittuyin::Arrangement;
use kwet_stats::Interval;
use serde_json::{Value, json};

use super::{Answer, Row, names, side_name, source_key, square_name};
use crate::setups::plan::Source;
use crate::setups::scores::{Ranked, Tally};

impl Answer {
    /// One object. Its `setups` are the answer, each with `fen`, `names` and `probability`, and where games were
    /// played with `score`, `low`, `high` and `games`.
    pub fn to_json(&self) -> Value {
        let list = |side: Player, champions: bool| {
            let is_champion = |ranked: Ranked| matches!(ranked.entry.source, Source::Champion(_));
            let rows =
                self.rows_of(side).into_iter().filter(|row| row.ranked.is_some_and(is_champion) == champions);
            Vec::from_iter(rows.map(|row| self.row(row)))
        };
        let squares = self.squares().into_iter().map(|((piece, square), share, effect)| {
            json!({
                "piece": piece,
                "square": square_name(square),
                "head_share": share,
                "games": effect.map_or(0, |effect| effect.games),
                "change": effect.map(|effect| effect.change),
            })
        });
        let equilibrium = self.equilibrium().map(|equilibrium| {
            let exploiters = equilibrium.exploiters.map(|(own, tally)| {
                merged(self.setup(own), figures(tally, tally.score(self.plan.standard.level)))
            });
            json!({
                "black_setups": list(Player::Second, false),
                "exploitability": equilibrium.exploitability(self.plan.standard.level),
                "exploiters": exploiters,
                "pool": equilibrium.pool,
            })
        });
        let evidence = self.evidence.as_ref();
        json!({
            "rules": self.game.rules().resolved(),
            "player": self.player,
            "side": side_name(self.plan.side()),
            "against": self.plan.against(),
            "budget": evidence.map_or(0, |evidence| evidence.budget),
            "games": evidence.map_or(0, |evidence| evidence.games),
            "screened": evidence.filter(|evidence| evidence.has_screened_all).map(|evidence| evidence.arrangements),
            "setups": list(self.plan.side(), false),
            "champions": list(self.plan.side(), true),
            "value": self.value(),
            "learned_less_champions": self.learned_less_champions(),
            "curtain": equilibrium,
            "squares": Vec::from_iter(squares),
        })
    }

    fn setup(&self, arrangement: Arrangement) -> Value {
        json!({ "setup": arrangement.to_string(), "fen": self.fen(arrangement), "names": names(arrangement) })
    }

    fn row(&self, row: &Row) -> Value {
        let weight = row.ranked.and_then(|ranked| ranked.entry.weight);
        let chances =
            json!({ "probability": weight.unwrap_or(row.probability), "head_probability": row.probability });
        let data = merged(self.setup(row.arrangement), chances);
        let Some(Ranked { entry, score, tier }) = row.ranked else { return data };
        let reply = entry.reply.map(|reply| {
            merged(
                self.setup(reply),
                json!({ "fen": self.game.fen(&reply.facing(&self.game, Some(entry.arrangement))) }),
            )
        });
        let data = merged(data, json!({ "source": source_key(entry.source), "tier": tier, "reply": reply }));
        merged(data, figures(entry.tally, score))
    }
}

fn figures(tally: Tally, score: Interval) -> Value {
    let [wins, draws, losses] = tally.results.counts();
    json!({
        "score": score.value,
        "low": score.low,
        "high": score.high,
        "games": tally.results.games(),
        "distinct_games": tally.results.distinct_games(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
    })
}

/// Two objects as one, in which the second has the last word.
fn merged(mut data: Value, more: Value) -> Value {
    if let (Value::Object(data), Value::Object(more)) = (&mut data, more) {
        data.extend(more);
    }
    data
}
