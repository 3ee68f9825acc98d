//! A difference that has been found at one search budget, and whether it holds at another.

use kwet_core::{Limits, PlayerConfig};
use kwet_stats::{Interval, Level, settled, tiers};
use serde_json::{Value, json};

use crate::words::{list, points};

/// A finding is checked with this many times the search.
pub(crate) const DEEPER: u32 = 4;
/// The name of the files that hold those games.
pub(crate) const CHECK_GAMES: &str = "check-games";
/// Of more differences than this, the largest are checked.
const MOST_CHECKS: usize = 12;

/// What it takes for a study of one player to call a difference found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standard {
    /// Of each family of intervals, at this look.
    pub level: Level,
    /// If not, nothing is ever found.
    pub knows_the_rules: bool,
}

impl Standard {
    pub const USUAL: Standard = Standard { level: Level::NINETY_FIVE, knows_the_rules: true };

    /// See [`tiers`].
    pub fn tiers(self, scores: &[f64], lead: impl Fn(usize, usize, Level) -> Interval) -> Vec<Vec<usize>> {
        let unknown = Interval { value: 0.0, low: -1.0, high: 1.0 };
        tiers(
            scores,
            self.level,
            |a, b, level| if self.knows_the_rules { lead(a, b, level) } else { unknown },
        )
    }

    /// What a summary says in place of findings.
    pub fn disclaimer(player: &str) -> String {
        format!(
            "Nothing is found here: {player} learned other rules, so the figures may show only how badly it plays these. Leave out \
             --player, and builtin learns them first."
        )
    }
}

/// A difference in score that the games of a study have shown.
pub(crate) struct Claim<T> {
    /// A clause, such as `Red is ahead after e4`.
    pub words: String,
    /// Above zero.
    pub gap: Interval,
    /// How to measure it again.
    pub test: T,
}

/// The claims of a study of one player, each with its gap in new games at a larger budget.
pub(crate) struct Checks<T> {
    pub claims: Vec<Claim<T>>,
    /// For each of `claims`, once they have been checked.
    pub gaps: Vec<Option<Interval>>,
    /// How many smaller claims there were.
    unchecked: usize,
    /// The same player, searching further.
    pub player: PlayerConfig,
    first: Limits,
}

/// The limits of a check.
pub(crate) fn deeper(limits: Limits) -> Limits {
    let nodes = limits.nodes.map(|nodes| nodes.saturating_mul(DEEPER.into()));
    Limits { nodes, time: limits.time.map(|time| time.saturating_mul(DEEPER)), ..limits }
}

/// Such as `400 nodes a move`.
pub(crate) fn budget(limits: Limits) -> String {
    let nodes = limits.nodes.map(|nodes| format!("{nodes} nodes"));
    let time = limits.time.map(|time| format!("{} ms", time.as_millis()));
    format!("{} a move", list(nodes.into_iter().chain(time), "or"))
}

/// A sentence on a claim, given the difference at each budget in words.
pub(crate) fn sentence(claim: &str, settled: Option<bool>, gaps: Vec<String>) -> String {
    let gaps = list(gaps, "and");
    match settled {
        Some(true) => format!("Settled: {claim}. The difference is {gaps}."),
        Some(false) => format!(
            "Not settled: whether {claim} depends on how far the player searches. The difference is {gaps}."
        ),
        None => format!("Not settled: these games cannot tell whether {claim}. The difference is {gaps}."),
    }
}

impl<T> Checks<T> {
    pub fn new(mut claims: Vec<Claim<T>>, player: &PlayerConfig) -> Self {
        claims.retain(|_| player.knows_the_rules());
        let mut sizes = Vec::from_iter(claims.iter().map(|claim| claim.gap.low));
        sizes.sort_by(|a, b| b.total_cmp(a));
        claims.retain(|claim| sizes.get(MOST_CHECKS - 1).is_none_or(|&least| claim.gap.low >= least));
        claims.truncate(MOST_CHECKS);
        let (first, limits) = (player.limits(), deeper(player.limits()));
        let player =
            player.clone().named(&format!("{}, at {}", player.name(), budget(limits))).with_limits(limits);
        Checks { unchecked: sizes.len() - claims.len(), claims, gaps: Vec::new(), player, first }
    }

    /// `gap` measures a claim in the new games. They chose nothing, so the level is shared by these claims alone.
    pub fn measure(&mut self, level: Level, gap: impl Fn(&T, Level) -> Option<Interval>) {
        self.gaps =
            self.claims.iter().map(|claim| gap(&claim.test, level.shared_by(self.claims.len()))).collect();
    }

    fn each(&self) -> impl Iterator<Item = (&Claim<T>, Option<Interval>, Option<bool>)> {
        self.claims
            .iter()
            .zip(&self.gaps)
            .map(|(claim, &gap)| (claim, gap, gap.and_then(|gap| settled(claim.gap, gap))))
    }

    /// The settled claims come first.
    pub fn summary(&self) -> Vec<String> {
        let mut checked = Vec::from_iter(self.each());
        checked.sort_by_key(|(.., settled)| *settled != Some(true));
        let at = |gap: Option<Interval>, limits| Some(format!("{} at {}", points(gap?), budget(limits)));
        let mut summary = Vec::from_iter(checked.into_iter().map(|(claim, gap, settled)| {
            let gaps = at(Some(claim.gap), self.first).into_iter().chain(at(gap, self.player.limits()));
            sentence(&claim.words, settled, gaps.collect())
        }));
        if self.unchecked > 0 {
            summary.push(format!(
                "Smaller differences that were not checked, and so are not settled: {}.",
                self.unchecked
            ));
        }
        summary
    }

    pub fn json(&self) -> Value {
        let entry = |(claim, gap, settled): (&Claim<T>, _, _)| json!({ "claim": claim.words, "difference": claim.gap, "check": gap, "settled": settled });
        self.each().map(entry).collect()
    }
}
