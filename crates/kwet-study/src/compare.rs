//! How the games go under each of several sets of rules.

mod budget;
mod entropy;
mod figures;
mod files;
mod ladder;
mod page;
pub mod practice;
mod summary;
pub mod variant;

use kwet_arena::PlayoutSettings;
use kwet_core::Limits;
use kwet_game::seeded_rng;
use kwet_stats::Level;
use serde_json::json;

use self::budget::{Budget, TESTED};
use self::figures::Figures;
use self::practice::Practice;
use self::variant::{MAX_VARIANTS, Variant, streams, variant_letter};
use crate::error::{Result, refuse};
use crate::report::Page;
use crate::series::{Series, check_size, games_kept, play_all};
use crate::session::Draft;
use crate::words::list;
use crate::{Findings, Session, StudyFolder, WANTED_DIFFERENCE};

/// The first number of each stream of chance, after those of the openings.
const GAMES: u64 = 2;
const ENTROPY: u64 = 3;
const POSTERIOR: u64 = 4;

/// What a design is sized by: the variance of whether a game is drawn, if seven in ten are, and that of a model's draw rate
/// between seeds.
const DRAW_VARIANCE: f64 = 0.21;
const SEED_VARIANCE: f64 = 0.02 * 0.02;
/// The games for each variant, if nobody says.
const USUAL_GAMES: std::ops::RangeInclusive<u64> = 600..=1500;
/// The journal's key for the games of each variant that have been reported.
const REPORTED: &str = "games reported";

/// The design of a comparison, which is fixed before any model is trained.
#[derive(Clone, Debug)]
pub struct Comparison {
    variants: usize,
    seeds: usize,
    games: u64,
    nodes: Vec<u32>,
    pairs: Vec<[usize; 2]>,
}

impl Comparison {
    /// Each of `variants` gets `games` games at each of `nodes`, shared among its `seeds` players. The first
    /// of `nodes` is the main budget. Each of `pairs` is a baseline and the variant that is compared with it;
    /// if there are none, every pair is compared. Without `games`, there are enough to find [`WANTED_DIFFERENCE`] in the
    /// draw rate, as far as 1,500 allow.
    ///
    /// # Errors
    /// If the numbers make no study.
    pub fn new(
        variants: usize,
        seeds: usize,
        games: Option<u32>,
        nodes: &[u32],
        pairs: &[[usize; 2]],
    ) -> Result<Comparison> {
        if !(1..=MAX_VARIANTS).contains(&variants) {
            return refuse(format!("a comparison takes 1 to {MAX_VARIANTS} sets of rules, not {variants}"));
        }
        if let Some(games) = games.filter(|&games| !(1..=games as usize).contains(&seeds)) {
            return refuse(format!("{games} games cannot be shared among {seeds} models of each variant"));
        }
        if nodes.is_empty() || (0..nodes.len()).any(|at| nodes[at] == 0 || nodes[..at].contains(&nodes[at])) {
            return refuse(format!("the search budgets {nodes:?} must be above 0, and differ"));
        }
        for (at, &[a, b]) in pairs.iter().enumerate() {
            let name = format!("{}:{}", variant_letter(a), variant_letter(b));
            if a == b || a.max(b) >= variants {
                return refuse(format!(
                    "{name} is not two of the variants A to {}",
                    variant_letter(variants - 1)
                ));
            }
            if pairs[..at].contains(&[a, b]) || pairs[..at].contains(&[b, a]) {
                return refuse(format!("the pair {name} is given twice"));
            }
        }
        let every = (0..variants).flat_map(|a| (a + 1..variants).map(move |b| [a, b]));
        let pairs: Vec<_> = if pairs.is_empty() { every.collect() } else { pairs.to_vec() };
        let sized =
            |games| Comparison { variants, seeds, games, nodes: nodes.to_vec(), pairs: pairs.clone() };
        let is_enough = |design: &Comparison| {
            design.least_difference_at(Level::NINETY_FIVE.at_look(1)) <= WANTED_DIFFERENCE
        };
        let usual =
            || USUAL_GAMES.step_by(100).map(sized).find(is_enough).unwrap_or(sized(*USUAL_GAMES.end()));
        let comparison = games.map_or_else(usual, |games| sized(games.into()));
        check_size(comparison.total_games()).map(|()| comparison)
    }

    /// The same design, with more games if `folder` has more. So a study never shrinks.
    ///
    /// # Errors
    /// If the folder's journal cannot be read.
    pub fn grown_to(mut self, folder: &StudyFolder) -> Result<Comparison> {
        self.games = self.games.max(folder.recall(REPORTED)?.unwrap_or(0));
        // The journal of a study that kwet 0.1 began has only the games themselves.
        let seeds = self.seeds as u64;
        for &nodes in &self.nodes {
            for (place, seed) in
                (0..self.variants as u64).flat_map(|place| (0..seeds).map(move |seed| (place, seed)))
            {
                // The games of a variant are dealt to its players in turn.
                if let Some(rounds) = games_kept(folder, series_id(place, seed, nodes)).checked_sub(1) {
                    self.games = self.games.max(rounds * seeds + seed + 1);
                }
            }
        }
        Ok(self)
    }

    fn extent(&self) -> String {
        format!("{} games, pairs {:?}", self.games, self.pairs)
    }

    fn least_difference_at(&self, level: Level) -> f64 {
        let (seeds, spare_seeds) = (self.seeds as f64, (self.variants * (self.seeds - 1)) as f64);
        let (between_seeds, freedom) =
            if self.seeds > 1 { (SEED_VARIANCE / seeds, spare_seeds) } else { (0.0, f64::INFINITY) };
        let variance = self.variants.min(2) as f64 * (DRAW_VARIANCE / self.games as f64 + between_seeds);
        level.shared_by(self.pairs.len() * TESTED * self.nodes.len()).least_difference(variance, freedom)
    }

    /// The least difference in the draw rate that the study in `folder` would find, the variance between seeds included.
    ///
    /// # Errors
    /// If the folder's journal cannot be read.
    pub fn least_difference(&self, folder: &StudyFolder) -> Result<f64> {
        Ok(self.least_difference_at(folder.level(&self.extent())?))
    }

    /// The most games that it plays to see whether the models have learned their rules.
    pub fn practice_games(&self) -> u64 {
        u64::from(practice::games_each(self.games, self.seeds)) * (2 * self.variants * self.seeds) as u64
    }

    /// The games of each variant at each budget.
    pub fn games_each(&self) -> u64 {
        self.games
    }

    /// The games in the study.
    pub fn total_games(&self) -> u64 {
        self.games * (self.variants * self.nodes.len()) as u64
    }

    /// Plays the games and writes the report. `origin` is a sentence that says where the players came from.
    ///
    /// # Errors
    /// See [`StudyError`](crate::StudyError).
    ///
    /// # Panics
    /// Unless the numbers of variants and of their players are those of the design.
    pub fn run(
        &self,
        variants: &[Variant],
        origin: &str,
        playout: PlayoutSettings,
        mut session: Session<'_>,
    ) -> Result<Findings> {
        assert!(variants.len() == self.variants && variants.iter().all(|v| v.players.len() == self.seeds));
        let (level, streams) = (session.look(self.extent())?, streams(variants, session.folder));
        let played =
            play_all(&self.series(variants, &streams, session.folder), "games", playout, &mut session)?;
        let most_nodes = self.nodes.iter().copied().max().unwrap_or(1);
        let practice =
            variants.iter().map(|variant| Practice::of(variant, self.games, most_nodes, level, &session));
        let (seed, game) = (session.provenance.seed, &variants[0].game);
        let (book, census) = (game.rules().book(), game.board().census());
        let budget = |(&nodes, games): (&u32, _)| {
            let rng = |variant: usize| seeded_rng(seed, &[POSTERIOR, streams[variant], nodes.into()]);
            Budget::of(nodes, games, self.seeds, book, &census, rng)
        };
        let figures = Figures {
            book,
            census,
            variants,
            origin,
            seeds: self.seeds,
            practice: practice.collect::<Result<_>>()?,
            budgets: self.nodes.iter().zip(played.chunks(self.variants * self.seeds)).map(budget).collect(),
            entropy: entropy::measures(variants, |variant, number| {
                seeded_rng(seed, &[ENTROPY, streams[variant], number])
            }),
            pairs: &self.pairs,
            level,
        };
        let title = match variants {
            [_] => format!("How games go under {}", figures.name(0)),
            _ => {
                format!("Comparing {}", list(figures.variants().map(|variant| figures.name(variant)), "and"))
            }
        };
        let mut page = Page::new(title).with_key(game);
        figures.show(&mut page);
        session.folder.record(REPORTED, &self.games)?;
        let (mut data, main_tables) = (figures.json(), figures.main_table().to_string());
        data["conduct"] = json!(playout);
        session.publish(
            &page,
            "results.json",
            Draft { data, summary: figures.summary(), main_tables, files: figures.files() },
        )
    }

    /// By budget, then variant, then seed.
    fn series(&self, variants: &[Variant], streams: &[u64], folder: &StudyFolder) -> Vec<Series> {
        let mut all = Vec::new();
        for &nodes in &self.nodes {
            for (variant, &stream) in variants.iter().zip(streams) {
                for (player, seed) in variant.players.iter().zip(0..) {
                    let games = (self.games - seed).div_ceil(self.seeds as u64);
                    let limits = Limits { nodes: Some(nodes.into()), ..player.limits() };
                    let player = player
                        .clone()
                        .named(&format!("{}, {nodes} nodes", player.name()))
                        .with_limits(limits);
                    let model = player.model().filter(|_| folder.has_size());
                    let stamp = model.map_or(String::new(), |model| format!(" by {}", model.checksum()));
                    all.push(Series { stamp, ..Series::new(series_id(stream, seed, nodes), games, &player) });
                }
            }
        }
        all
    }
}

fn series_id(variant: u64, seed: u64, nodes: u32) -> [u64; 3] {
    [GAMES, variant << 32 | seed, nodes.into()]
}

#[cfg(test)]
mod tests;
