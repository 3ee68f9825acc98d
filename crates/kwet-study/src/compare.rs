//! How the games go under each of several sets of rules.

mod budget;
mod entropy;
mod files;
mod page;
mod summary;

use kwet_arena::Entrant;
use kwet_game::{Census, Game, Rulebook, seeded_rng};
use kwet_model::Experience;
use kwet_report::StudyFolder;
use kwet_stats::Level;

use self::budget::{Budget, Measure, TESTED};
use crate::referee::Series;
use crate::session::{Draft, check_size, games_kept};
use crate::{Findings, Session, StudyError};

/// The first number of each stream of chance, after those of the openings.
const GAMES: u64 = 2;
const ENTROPY: u64 = 3;
const POSTERIOR: u64 = 4;

const MAX_VARIANTS: usize = 26;

/// What reports call the variant at `index`: `A` to `Z`.
pub fn variant_letter(index: usize) -> char {
    (b'A' + (index % MAX_VARIANTS) as u8).into()
}

/// One of a variant's players.
#[derive(Clone)]
pub struct Contender<G: Game> {
    /// It arranges and plays both sides.
    pub player: Entrant<G>,
    /// The training that it had, if it is a model.
    pub experience: Option<Experience>,
}

/// A set of rules, and who plays it.
#[derive(Clone)]
pub struct Variant<G: Game> {
    /// The game under those rules.
    pub game: G,
    /// One for each training seed. Their spread is taken for the luck of training.
    pub contenders: Vec<Contender<G>>,
}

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
    ) -> Result<Comparison, StudyError> {
        let refuse = |problem: String| Err(StudyError::Refused(problem));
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
    /// See [`StudyError`].
    ///
    /// # Panics
    /// Unless the numbers of variants and of their players are those of the design.
    pub fn run<G: Game>(
        &self,
        variants: &[Variant<G>],
        origin: &str,
        mut session: Session<'_>,
    ) -> Result<Findings, StudyError> {
        assert!(variants.len() == self.variants && variants.iter().all(|v| v.contenders.len() == self.seeds));
        if self.seeds == 1 {
            session.warn(
                "with one player for each variant, nothing here allows for the luck of training, so the findings \
                 are about these players"
                    .into(),
            );
        }
        let played = session.play(&self.series(variants))?;
        let seed = session.provenance.seed;
        let (rng, by_budget) =
            (&mut seeded_rng(seed, &[POSTERIOR]), played.chunks(self.variants * self.seeds));
        let budget = |(&nodes, games)| Budget::of(nodes, games, self.seeds, G::RULEBOOK, &G::CENSUS, rng);
        let player = |contender: &Contender<G>| (contender.player.name().into(), contender.experience);
        let study = Study {
            book: G::RULEBOOK,
            census: G::CENSUS,
            names: variants.iter().map(|variant| variant.game.rules().to_string()).collect(),
            resolved: variants.iter().map(|variant| variant.game.rules().resolved()).collect(),
            players: variants.iter().map(|variant| variant.contenders.iter().map(player).collect()).collect(),
            origin,
            budgets: self.nodes.iter().zip(by_budget).map(budget).collect(),
            entropy: entropy::measures(variants, seed),
            pairs: &self.pairs,
        };
        let mut page = session.page(format!("Comparing rules of {}", G::RULEBOOK.game));
        study.show(&mut page);
        let (main_table, summary) = (study.main_table(), study.summary());
        session.publish(page, Draft { data: study.json(), summary, main_table, files: study.files() })
    }

    /// By budget, then variant, then seed.
    fn series<G: Game>(&self, variants: &[Variant<G>]) -> Vec<Series<G>> {
        let mut all = Vec::new();
        for &nodes in &self.nodes {
            for (variant, place) in variants.iter().zip(0_u64..) {
                for (contender, seed) in variant.contenders.iter().zip(0..) {
                    let games = (self.games - seed).div_ceil(self.seeds as u64);
                    let name = format!("{}, {nodes} nodes", contender.player.name());
                    let id = series_id(place, seed, nodes);
                    let mut series =
                        Series::new(id, games, &variant.game, &contender.player.clone().named(&name));
                    series.limits.nodes = Some(nodes);
                    all.push(series);
                }
            }
        }
        all
    }
}

fn series_id(variant: u64, seed: u64, nodes: u32) -> [u64; 3] {
    [GAMES, variant << 32 | seed, nodes.into()]
}

/// A comparison's figures, with nothing left that depends on the game's type.
struct Study<'a> {
    book: &'static Rulebook,
    census: Census,
    /// Each variant's rules, as briefly as they can be named, and in full.
    names: Vec<String>,
    resolved: Vec<String>,
    players: Vec<Vec<(String, Option<Experience>)>>,
    origin: &'a str,
    /// The main one is first.
    budgets: Vec<Budget<'a>>,
    entropy: Vec<Measure>,
    pairs: &'a [[usize; 2]],
}

impl Study<'_> {
    fn variants(&self) -> std::ops::Range<usize> {
        0..self.names.len()
    }

    /// With spaces, so that a narrow screen can break it.
    fn name(&self, variant: usize) -> String {
        self.names[variant].replace(':', ": ").replace(',', ", ")
    }

    fn label(&self, variant: usize) -> String {
        format!("{}. {}", variant_letter(variant), self.name(variant))
    }

    /// The number of differences between variants that are tested.
    fn comparisons(&self) -> usize {
        self.pairs.len() * TESTED * self.budgets.len()
    }

    fn level(&self) -> Level {
        Level::NINETY_FIVE.shared_by(self.comparisons())
    }

    /// Whether pieces are equal is a family of questions of its own.
    fn peers_level(&self) -> Level {
        Level::NINETY_FIVE.shared_by(self.names.len() * self.census.peers.len() * self.budgets.len())
    }
}

#[cfg(test)]
mod tests;
