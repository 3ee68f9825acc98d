//! A comparison's figures as JSON and CSV.

use std::collections::BTreeMap;

use crate::report::{Cell, Table};
use kwet_model::Model;
use serde_json::{Value, json};

use super::budget::{Budget, Difference, Measure};
use super::figures::Figures;
use super::variant::variant_letter;
use crate::played::Sample;

/// The number of games that ended each way.
pub(super) fn endings<'a>(sample: &Sample<'a>) -> BTreeMap<&'a str, u64> {
    let mut endings = BTreeMap::new();
    sample.0.iter().for_each(|&(game, copies)| *endings.entry(game.ending.as_str()).or_default() += copies);
    endings
}

fn difference_json(difference: Option<Difference>) -> Value {
    json!(difference.map(|Difference { interval, verdict }| {
        json!({ "value": interval.value, "low": interval.low, "high": interval.high, "verdict": verdict.words() })
    }))
}

impl Figures<'_> {
    /// The main budget's figures are at the top, and the others' under `other_budgets`.
    pub(super) fn json(&self) -> Value {
        let at = |budget: &Budget<'_>| {
            json!({
                "nodes": budget.nodes,
                "variants": Vec::from_iter(self.variants().map(|variant| self.variant_json(budget, variant))),
                "pairs": Vec::from_iter(self.pairs.iter().map(|&pair| self.pair_json(budget, pair))),
            })
        };
        let mut data = at(&self.budgets[0]);
        data["other_budgets"] = self.budgets[1..].iter().map(at).collect();
        data["comparisons"] = self.comparisons().into();
        data
    }

    fn variant_json(&self, budget: &Budget<'_>, variant: usize) -> Value {
        let sample = &budget.samples[variant];
        let [win, draw, loss] = budget.posteriors[variant].chances();
        let players = self.variants[variant].players.iter().map(
            |player| json!({ "name": player.name(), "training": player.model().map(Model::experience) }),
        );
        let mut data = sample.counts();
        for (key, value) in [
            ("letter", json!(variant_letter(variant))),
            ("name", json!(self.rules(variant))),
            ("rules", json!(self.variants[variant].game.rules().resolved())),
            ("players", players.collect()),
            ("endings", json!(endings(sample))),
            ("posterior", json!({ "win": win, "draw": draw, "loss": loss })),
        ] {
            data[key] = value;
        }
        for measure @ Measure { key, .. } in budget.measures().chain(&self.entropy) {
            let interval = json!(measure.of(variant));
            for (end, field) in [("", "value"), ("_low", "low"), ("_high", "high")] {
                data[format!("{key}{end}")] = interval[field].clone();
            }
            data[format!("{key}_by_seed")] = measure.arms.values(variant).into();
        }
        for measure in &budget.peers {
            data[format!("{}_test", measure.key)] =
                difference_json(measure.against_zero(variant, self.peers_level()));
        }
        data
    }

    fn pair_json(&self, budget: &Budget<'_>, pair: [usize; 2]) -> Value {
        let ([baseline, variant], [decisive, first]) = (pair.map(variant_letter), budget.odds(pair));
        let mut data = json!({
            "baseline": baseline, "variant": variant, "p_more_decisive": decisive, "p_favours_first_player": first,
        });
        for measure in &budget.tested {
            data[&measure.key] = difference_json(measure.between(pair, self.level()));
        }
        data
    }

    pub(super) fn files(&self) -> Vec<(&'static str, Table)> {
        let figures = |figures: [f64; 3]| figures.map(|figure| Cell::figure(figure, 3));
        let mut measures =
            Table::new(["Rules", "Nodes", "Measure", "Value", "Low", "High", "Least seed", "Most seed"]);
        let mut differences =
            Table::new(["Baseline", "Rules", "Nodes", "Measure", "Difference", "Low", "High", "Verdict"]);
        for budget in &self.budgets {
            let start = |variant: usize, measure: &Measure| {
                [self.rules(variant).into(), u64::from(budget.nodes).into(), measure.key.as_str().into()]
            };
            for variant in self.variants() {
                for measure in budget.measures().chain(&self.entropy) {
                    let Some(own) = measure.of(variant) else { continue };
                    let seeds = measure.arms.values(variant);
                    let ends = [f64::min, f64::max]
                        .map(|pick| Cell::figure(seeds.iter().copied().fold(f64::NAN, pick), 3));
                    let cells =
                        start(variant, measure).into_iter().chain(figures([own.value, own.low, own.high]));
                    measures.row(cells.chain(ends));
                }
            }
            for (&pair, measure) in
                self.pairs.iter().flat_map(|pair| budget.tested.iter().map(move |m| (pair, m)))
            {
                let Some(Difference { interval, verdict }) = measure.between(pair, self.level()) else {
                    continue;
                };
                let cells = [self.rules(pair[0]).into()].into_iter().chain(start(pair[1], measure));
                let cells = cells.chain(figures([interval.value, interval.low, interval.high]));
                differences.row(cells.chain([verdict.words().into()]));
            }
        }
        vec![("variants", self.counts_table()), ("measures", measures), ("differences", differences)]
    }
}
