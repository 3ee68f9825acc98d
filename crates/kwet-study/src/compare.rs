//! How the games go under each of several sets of rules.

mod budget;
mod entropy;
mod figures;
mod files;
mod page;
mod summary;
pub mod variant;

use kwet_arena::PlayoutSettings;
use kwet_core::Limits;
use kwet_game::seeded_rng;
use serde_json::json;

use self::budget::Budget;
use self::figures::Figures;
use self::variant::{MAX_VARIANTS, Variant, variant_letter};
use crate::error::{Result, refuse};
use crate::report::Page;
use crate::series::{Series, check_size, games_kept, play_all};
use crate::session::Draft;
use crate::{Findings, Session, StudyFolder};

/// The first number of each stream of chance, after those of the openings.
const GAMES: u64 = 2;
const ENTROPY: u64 = 3;
const POSTERIOR: u64 = 4;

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
    /// if there are none, every pair is compared.
    ///
    /// # Errors
    /// If the numbers make no study.
    pub fn new(
        variants: usize,
        seeds: usize,
        games: u32,
        nodes: &[u32],
        pairs: &[[usize; 2]],
    ) -> Result<Comparison> {
        if !(2..=MAX_VARIANTS).contains(&variants) {
            return refuse(format!("a comparison takes 2 to {MAX_VARIANTS} sets of rules, not {variants}"));
        }
        if !(1..=games as usize).contains(&seeds) {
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
        let pairs = if pairs.is_empty() { every.collect() } else { pairs.to_vec() };
        let comparison = Comparison { variants, seeds, games: games.into(), nodes: nodes.to_vec(), pairs };
        check_size(comparison.total_games()).map(|()| comparison)
    }

    /// The same design, with more games if `folder` has more of any player. So a study never shrinks.
    #[must_use]
    pub fn grown_to(mut self, folder: &StudyFolder) -> Comparison {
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
        self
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
        if self.seeds == 1 {
            session.warn(
                "with one player for each variant, nothing here allows for the variance between seeds, so the findings \
                 are about these players"
                    .into(),
            );
        }
        let played = play_all(&self.series(variants), playout, &mut session)?;
        let (seed, start) = (session.provenance.seed, variants[0].game.board());
        let (book, census) = (start.rules().book(), start.census());
        let rng = &mut seeded_rng(seed, &[POSTERIOR]);
        let budget = |(&nodes, games)| Budget::of(nodes, games, self.seeds, book, &census, rng);
        let figures = Figures {
            book,
            census,
            variants,
            origin,
            budgets: self.nodes.iter().zip(played.chunks(self.variants * self.seeds)).map(budget).collect(),
            entropy: entropy::measures(variants, |place, number| seeded_rng(seed, &[ENTROPY, place, number])),
            pairs: &self.pairs,
        };
        let mut page = Page::new(format!("Comparing rules of {}", book.game));
        figures.show(&mut page);
        let (mut data, main_tables) = (figures.json(), figures.main_table().to_string());
        data["conduct"] = json!(playout);
        session.publish(
            &page,
            "results.json",
            Draft { data, summary: figures.summary(), main_tables, files: figures.files() },
        )
    }

    /// By budget, then variant, then seed.
    fn series(&self, variants: &[Variant]) -> Vec<Series> {
        let mut all = Vec::new();
        for &nodes in &self.nodes {
            for (variant, place) in variants.iter().zip(0_u64..) {
                for (player, seed) in variant.players.iter().zip(0..) {
                    let games = (self.games - seed).div_ceil(self.seeds as u64);
                    let limits = Limits { nodes: Some(nodes.into()), ..player.limits() };
                    let player = player
                        .clone()
                        .named(&format!("{}, {nodes} nodes", player.name()))
                        .with_limits(limits);
                    all.push(Series::new(series_id(place, seed, nodes), games, &player));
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
