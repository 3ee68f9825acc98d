//! A comparison's figures as JSON and CSV.

use crate::report::{Cell, Table};
use kwet_model::Model;
use serde_json::{Value, json};

use super::budget::{Budget, Difference, Measure};
use super::figures::{Figures, Test};
use super::practice::Practice;
use super::variant::variant_letter;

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
        let (mut data, Practice { gain, score, lack }) = (sample.counts(), &self.practice[variant]);
        for (key, value) in [
            ("letter", json!(variant_letter(variant))),
            ("name", json!(self.variants[variant].game.rules().title())),
            ("practice", json!({ "learned": lack.is_none(), "gain": gain, "score_against_best": score })),
            ("rules", json!(self.variants[variant].game.rules().resolved())),
            ("players", players.collect()),
            ("endings", json!(sample.endings())),
            ("posterior", json!({ "win": win, "draw": draw, "loss": loss })),
        ] {
            data[key] = value;
        }
        for measure @ Measure { key, .. } in budget.measures().chain(&self.entropy) {
            let interval = json!(measure.of(variant, self.level));
            for (end, field) in [("", "value"), ("_low", "low"), ("_high", "high")] {
                data[format!("{key}{end}")] = interval[field].clone();
            }
            data[format!("{key}_by_seed")] = measure.arms.values(variant).into();
        }
        for (peers, Measure { key, .. }) in budget.peers.iter().enumerate() {
            data[format!("{key}_test")] =
                difference_json(self.difference(budget, Test::Peers(variant, peers)));
            data[format!("{key}_settled")] = json!(self.settled(Test::Peers(variant, peers)));
        }
        data
    }

    fn pair_json(&self, budget: &Budget<'_>, pair: [usize; 2]) -> Value {
        let ([baseline, variant], [decisive, first]) = (pair.map(variant_letter), budget.odds(pair));
        let mut data = json!({
            "baseline": baseline, "variant": variant, "p_more_decisive": decisive, "p_favours_first_player": first,
        });
        for (measure, Measure { key, .. }) in budget.tested.iter().enumerate() {
            data[key] = difference_json(self.difference(budget, Test::Pair(pair, measure)));
            data["settled"][key] = json!(self.settled(Test::Pair(pair, measure)));
        }
        data
    }

    pub(super) fn files(&self) -> Vec<(&'static str, Table)> {
        let figures = |figures: [f64; 3]| figures.map(|figure| Cell::figure(figure, 3));
        let mut measures =
            Table::new(["Rules", "Nodes", "Measure", "Value", "Low", "High", "Least seed", "Most seed"]);
        let mut differences = Table::new([
            "Baseline",
            "Rules",
            "Nodes",
            "Measure",
            "Difference",
            "Low",
            "High",
            "Verdict",
            "Settled",
        ]);
        for budget in &self.budgets {
            let start = |variant: usize, measure: &Measure| {
                [self.rules(variant).into(), u64::from(budget.nodes).into(), measure.key.as_str().into()]
            };
            for variant in self.variants() {
                for measure in budget.measures().chain(&self.entropy) {
                    let Some(own) = measure.of(variant, self.level) else { continue };
                    let seeds = measure.arms.values(variant);
                    let ends = [f64::min, f64::max]
                        .map(|pick| Cell::figure(seeds.iter().copied().fold(f64::NAN, pick), 3));
                    let cells =
                        start(variant, measure).into_iter().chain(figures([own.value, own.low, own.high]));
                    measures.row(cells.chain(ends));
                }
            }
            for (&pair, (place, measure)) in
                self.pairs.iter().flat_map(|pair| budget.tested.iter().enumerate().map(move |m| (pair, m)))
            {
                let Some(Difference { interval, verdict }) = self.difference(budget, Test::Pair(pair, place))
                else {
                    continue;
                };
                let cells = [self.rules(pair[0]).into()].into_iter().chain(start(pair[1], measure));
                let cells = cells.chain(figures([interval.value, interval.low, interval.high]));
                let settled = self
                    .settled(Test::Pair(pair, place))
                    .map_or(String::new(), |settled| settled.to_string());
                differences.row(cells.chain([verdict.words().into(), settled.into()]));
            }
        }
        vec![("variants", self.counts_table()), ("measures", measures), ("differences", differences)]
    }
}
