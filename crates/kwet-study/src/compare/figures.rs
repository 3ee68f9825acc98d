//! All that a comparison has measured.

use kwet_game::{Census, Rulebook};
use kwet_stats::Level;

use super::budget::{Budget, Measure, TESTED};
use super::variant::{Variant, variant_letter};

pub(super) struct Figures<'a> {
    pub book: &'static Rulebook,
    pub census: Census,
    pub variants: &'a [Variant],
    pub origin: &'a str,
    /// The main one is first.
    pub budgets: Vec<Budget<'a>>,
    pub entropy: Vec<Measure>,
    pub pairs: &'a [[usize; 2]],
}

impl Figures<'_> {
    pub fn variants(&self) -> std::ops::Range<usize> {
        0..self.variants.len()
    }

    /// A variant's rules, as briefly as they can be named.
    pub fn rules(&self, variant: usize) -> String {
        self.variants[variant].game.rules().to_string()
    }

    /// With spaces, so that a narrow screen can break it.
    pub fn name(&self, variant: usize) -> String {
        self.rules(variant).replace(':', ": ").replace(',', ", ")
    }

    pub fn label(&self, variant: usize) -> String {
        format!("{}. {}", variant_letter(variant), self.name(variant))
    }

    /// The number of differences between variants that are tested.
    pub fn comparisons(&self) -> usize {
        self.pairs.len() * TESTED * self.budgets.len()
    }

    pub fn level(&self) -> Level {
        Level::NINETY_FIVE.shared_by(self.comparisons())
    }

    /// Whether pieces are equal is a family of questions of its own.
    pub fn peers_level(&self) -> Level {
        Level::NINETY_FIVE.shared_by(self.variants.len() * self.census.peers.len() * self.budgets.len())
    }
}
