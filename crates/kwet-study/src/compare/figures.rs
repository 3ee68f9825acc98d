//! All that a comparison has measured, and what may be concluded from it.

use kwet_game::{Census, Rulebook};
use kwet_stats::{Level, settled};

use super::budget::{Budget, Difference, Measure, TESTED, Verdict};
use super::practice::Practice;
use super::variant::{Variant, variant_letter};
use crate::finding::DEEPER;

pub(super) struct Figures<'a> {
    pub book: &'static Rulebook,
    pub census: Census,
    pub variants: &'a [Variant],
    pub origin: &'a str,
    pub seeds: usize,
    /// The main one is first.
    pub budgets: Vec<Budget<'a>>,
    pub entropy: Vec<Measure>,
    /// For each variant.
    pub practice: Vec<Practice>,
    pub pairs: &'a [[usize; 2]],
    /// Of each family of intervals, at this look.
    pub level: Level,
}

/// A difference that is tested at every budget.
#[derive(Clone, Copy)]
pub(super) enum Test {
    /// Between two variants, in one of [`Budget::tested`].
    Pair([usize; 2], usize),
    /// In one variant, between one of the pairs of pieces in [`Budget::peers`].
    Peers(usize, usize),
}

impl<'a> Figures<'a> {
    pub fn variants(&self) -> std::ops::Range<usize> {
        0..self.variants.len()
    }

    /// A variant's rules, as briefly as they can be spelled.
    pub fn rules(&self, variant: usize) -> String {
        self.variants[variant].game.rules().to_string()
    }

    /// Spelled rules get spaces, so that a narrow screen can break them. Variants of one name get their letters.
    pub fn name(&self, variant: usize) -> String {
        let title = |variant: usize| self.variants[variant].game.rules().title();
        let mut name = title(variant);
        if name == self.rules(variant) {
            name = name.replace(':', ": ").replace(',', ", ");
        }
        let is_shared = self.variants().any(|other| other != variant && title(other) == title(variant));
        if is_shared { format!("{name} ({})", variant_letter(variant)) } else { name }
    }

    /// The budgets, largest first.
    pub fn ladder(&self) -> Vec<&Budget<'a>> {
        let mut ladder = Vec::from_iter(&self.budgets);
        ladder.sort_by_key(|budget| std::cmp::Reverse(budget.nodes));
        ladder
    }

    /// The largest budget, and the largest that is far enough below it.
    pub fn top_two(&self) -> Option<[&Budget<'a>; 2]> {
        let ladder = self.ladder();
        Some([ladder[0], ladder.iter().find(|budget| budget.nodes <= ladder[0].nodes / DEEPER)?])
    }

    /// The number of differences between variants that are tested.
    pub fn comparisons(&self) -> usize {
        self.pairs.len() * TESTED * self.budgets.len()
    }

    /// Why the players could explain whatever the test shows, if they could.
    pub fn doubt(&self, test: Test) -> Option<String> {
        let involved = match test {
            Test::Pair([a, b], _) if self.variants[a].game.rules() == self.variants[b].game.rules() => {
                return Some("the rules are the same".into());
            }
            Test::Pair(pair, _) => pair,
            Test::Peers(variant, _) => [variant; 2],
        };
        let lack = |variant: usize| {
            Some(format!("the models of {} {}", self.name(variant), self.practice[variant].lack.as_ref()?))
        };
        involved
            .into_iter()
            .find_map(lack)
            .or_else(|| (self.seeds == 1).then(|| "each variant has only one player".into()))
    }

    pub fn difference(&self, budget: &Budget<'_>, test: Test) -> Option<Difference> {
        let mut difference = match test {
            Test::Pair(pair, measure) => {
                budget.tested[measure].between(pair, self.level.shared_by(self.comparisons()))
            }
            Test::Peers(variant, peers) => {
                // Whether pieces are equal is a family of questions of its own.
                let family = self.variants.len() * self.census.peers.len() * self.budgets.len();
                budget.peers[peers].against_zero(variant, self.level.shared_by(family))
            }
        }?;
        if difference.verdict == Verdict::Found && self.doubt(test).is_some() {
            difference.verdict = Verdict::OnlyTheseModels;
        }
        Some(difference)
    }

    pub fn settled(&self, test: Test) -> Option<bool> {
        let [top, next] = self
            .top_two()
            .filter(|_| self.doubt(test).is_none())?
            .map(|budget| self.difference(budget, test));
        settled(top?.interval, next?.interval)
    }
}
