//! Which settings of the training recipe give the stronger models.
//!
//! Every model plays one reference model, so their results are independent, and a new setting or seed needs no game
//! played again.

use kwet_core::PlayerConfig;
use kwet_stats::{Arms, Interval, Level, Mean};
use serde_json::{Value, json};

use crate::duel::{DuelGame, duel, score};
use crate::error::{Result, refuse};
use crate::finding::budget;
use crate::game_table::{Circumstances, game_table};
use crate::report::{Cell, Page, Plot, Table};
use crate::session::Draft;
use crate::words::list;
use crate::{Findings, Session, counted};

/// A model of a sweep.
#[derive(Clone)]
pub struct Trained {
    /// Under a name that no other has, and with the limits of the rating games.
    pub player: PlayerConfig,
    /// What its training took.
    pub cpu_seconds: f64,
}

/// One way to train.
#[derive(Clone)]
pub struct Setting {
    /// Its assignments, such as `replay.reuse=3`.
    pub set: String,
    /// One for each seed.
    pub models: Vec<Trained>,
}

/// Has each model play an even number of `games` against `reference`, and writes the report. `origin` says how they were
/// trained.
///
/// # Errors
/// See [`StudyError`](crate::StudyError).
pub fn run(
    settings: &[Setting],
    reference: &PlayerConfig,
    games: u32,
    origin: &str,
    mut session: Session<'_>,
) -> Result<Findings> {
    if games == 0 {
        return refuse("a sweep needs at least one pair of games");
    }
    session.credit(reference);
    let models = Vec::from_iter(settings.iter().flat_map(|setting| &setting.models));
    let checksums = Vec::from_iter(models.iter().filter_map(|model| Some(model.player.model()?.checksum())));
    let level = session.look(format!("{games} games of {checksums:?}, {}", budget(reference.limits())))?;
    let played = models
        .iter()
        .map(|model| duel([&model.player, reference], games, &session))
        .collect::<Result<Vec<_>>>()?;
    let mut elos = played.iter().filter_map(|games| score(games)).map(Mean::as_elo);
    let means = settings.iter().map(|setting| elos.by_ref().take(setting.models.len()).collect());
    let results = Results { settings, arms: Arms::new(means.collect()), level };
    if results.arms.training_deviation().is_none() {
        session.warn("with one seed, nothing here allows for the variance between seeds, so the findings are about these models".into());
    }

    let mut plot =
        Plot::new("Elo above the average setting, with a stroke for each seed", 0).with_reference(0.0);
    for (place, setting) in settings.iter().enumerate() {
        plot.row_with_marks(&setting.set, results.elo(place), &results.by_seed(place));
    }
    let (table, mut page) =
        (results.table(), Page::new(format!("Training settings for {}", reference.game().rules().title())));
    let method = format!(
        "{origin} Each then played {} against one more model, which was trained with none of these settings. The 95% intervals \
         allow for chance in those games and in training, and hold all together. A lead of 100 Elo is a score of 64%.",
        counted(games.into(), "game")
    );
    page.heading("Ratings").plot(&plot).table(&table).paragraph(&method);
    let data = json!({
        "rules": reference.game().rules().resolved(),
        "games": games,
        "seed_deviation": results.arms.training_deviation(),
        "settings": Value::from_iter((0..settings.len()).map(|place| results.setting_json(place))),
        "pairs": Value::from_iter(results.pairs().map(|([a, b], lead)| json!({
            "settings": [a, b], "elo": lead.value, "elo_low": lead.low, "elo_high": lead.high, "found": !lead.holds(0.0),
        }))),
    });
    let draft = Draft {
        data,
        summary: results.summary(),
        main_tables: table.to_string(),
        files: vec![("settings", table), ("games", games_table(&models, &played, reference))],
    };
    session.publish(&page, "results.json", draft)
}

fn games_table(models: &[&Trained], played: &[Vec<DuelGame>], reference: &PlayerConfig) -> Table {
    game_table(models.iter().zip(played).zip(1..).flat_map(|((model, games), place)| {
        games.iter().zip(1..).map(move |(game, number)| {
            let mut players = [model.player.name(), reference.name()];
            players.rotate_left(game.side);
            let (rules, nodes) = (reference.game().rules(), reference.limits().nodes);
            (
                Circumstances { round: format!("{place}.{number}"), rules, opening: "", players, nodes },
                &game.played,
            )
        })
    }))
}

struct Results<'a> {
    settings: &'a [Setting],
    arms: Arms,
    level: Level,
}

impl Results<'_> {
    /// With two settings, each interval mirrors the other.
    fn elo(&self, place: usize) -> Interval {
        let level = self.level.shared_by(if self.settings.len() == 2 { 1 } else { self.settings.len() });
        self.arms.lead_over_average(place, level).expect("each setting has a model")
    }

    fn by_seed(&self, place: usize) -> Vec<f64> {
        let values = self.arms.values(place);
        let shift = self.elo(place).value - values.iter().sum::<f64>() / values.len() as f64;
        values.into_iter().map(|value| value + shift).collect()
    }

    fn lead(&self, a: usize, b: usize) -> Interval {
        let count = self.settings.len();
        self.arms
            .difference(a, b, self.level.shared_by(count * (count - 1) / 2))
            .expect("each setting has a model")
    }

    fn pairs(&self) -> impl Iterator<Item = ([usize; 2], Interval)> {
        let count = self.settings.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| ([a, b], self.lead(a, b))))
    }

    /// For each of a setting's models, on average: the CPU seconds and the games of its training.
    fn cost(&self, place: usize) -> [f64; 2] {
        let models = &self.settings[place].models;
        let games =
            |model: &Trained| model.player.model().map_or(0.0, |model| model.experience().games as f64);
        [models.iter().map(|model| model.cpu_seconds).sum::<f64>(), models.iter().map(games).sum()]
            .map(|sum| sum / models.len() as f64)
    }

    fn setting_json(&self, place: usize) -> Value {
        let (setting, elo, [cpu_seconds, games]) = (&self.settings[place], self.elo(place), self.cost(place));
        json!({
            "set": setting.set,
            "elo": elo.value,
            "elo_low": elo.low,
            "elo_high": elo.high,
            "elo_by_seed": self.by_seed(place),
            "runs": Vec::from_iter(setting.models.iter().map(|model| model.player.name())),
            "cpu_seconds": cpu_seconds,
            "training_games": games,
        })
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["Setting", "Elo", "Low", "High", "CPU seconds", "Training games"]);
        for (place, setting) in self.settings.iter().enumerate() {
            let (elo, [seconds, games]) = (self.elo(place), self.cost(place));
            let figures =
                [elo.value, elo.low, elo.high, seconds, games].map(|figure| Cell::figure(figure, 0));
            table.row([setting.set.as_str().into()].into_iter().chain(figures));
        }
        table
    }

    fn summary(&self) -> Vec<String> {
        let (places, name) = (0..self.settings.len(), |place: usize| &self.settings[place].set);
        let best =
            places.clone().max_by(|&a, &b| self.elo(a).value.total_cmp(&self.elo(b).value)).unwrap_or(0);
        let (weaker, level): (Vec<_>, Vec<_>) =
            places.filter(|&place| place != best).partition(|&place| self.lead(best, place).low > 0.0);
        let mut summary = Vec::from_iter(weaker.into_iter().map(|place| {
            let Interval { value, low, high } = self.lead(best, place);
            format!(
                "{} is {value:.0} Elo stronger than {} (95% interval: {low:.0} to {high:.0}).",
                name(best),
                name(place)
            )
        }));
        if let Some(most) = level.iter().map(|&place| self.lead(best, place).high).reduce(f64::max) {
            summary.push(format!(
                "No difference is found between {}, which scored most, and {}. One of up to {most:.0} Elo could remain; more seeds \
                 would narrow that.",
                name(best),
                list(level.iter().map(|&place| name(place)), "or")
            ));
        }
        summary.extend(self.arms.training_deviation().map(|deviation| {
            format!("Beyond the chance in the games, the seed moves a model by about {deviation:.0} Elo (a standard deviation).")
        }));
        summary
    }
}
