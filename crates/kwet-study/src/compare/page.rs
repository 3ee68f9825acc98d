//! The body of a comparison's report.

use std::collections::BTreeSet;

use crate::report::{Cell, Page, Plot, Table};
use kwet_game::{OptionSpec, Rules};
use kwet_stats::Interval;

use super::budget::{Budget, Difference, Measure, TESTED};
use super::entropy;
use super::figures::{Figures, Test};
use super::practice::{PRACTICE, Practice};
use crate::words::{capitalised, figure};

fn cell(interval: Option<Interval>, decimals: usize) -> Cell {
    Cell::figures(interval.map_or("-".into(), |interval| format!("{interval:.decimals$}")))
}

fn signed(difference: Option<Difference>, measure: &Measure) -> Cell {
    Cell::figures(difference.map_or("-".into(), |difference| {
        let mark = ["★ ", "? ", ""][difference.verdict as usize];
        format!("{mark}{:+.*}", measure.decimals, difference.interval)
    }))
}

impl Figures<'_> {
    pub(super) fn show(&self, page: &mut Page) {
        self.show_rules(page);
        page.heading("Results, as the player searches further").paragraph(
            "A stronger player draws more games, so a difference counts only if it holds as the search grows. Each bar is a 95% \
             interval, which allows for the variance between seeds where there are several. Plies are counted from the end of any set-up.",
        );
        page.charts((0..TESTED).map(|measure| self.ladder_chart(measure))).table(&self.main_table());
        if !self.pairs.is_empty() {
            self.show_differences(page);
        }
        self.show_practice(page);
        self.show_results(page);
        self.show_special_rules(page);
        self.show_pieces(page);
        if self.variants().any(|variant| self.entropy[0].of(variant, self.level).is_some()) {
            page.heading("Opening variety").paragraph(&format!(
                "How freely each model chooses its moves before it searches, as an entropy. Every bit doubles the number of likely ways to \
                 play the first {} plies.",
                entropy::PLIES
            ));
            let mut table =
                Table::new(["Rules"].into_iter().chain(self.entropy.iter().map(|m| m.label.as_str())));
            for variant in self.variants() {
                let cells = self
                    .entropy
                    .iter()
                    .map(|measure| cell(measure.of(variant, self.level), measure.decimals));
                table.row([self.name(variant).into()].into_iter().chain(cells));
            }
            page.table(&table);
        }
        self.show_wins(page);
        self.show_players(page);
    }

    /// A row for each variant at each budget.
    fn table(&self, headings: &[&str], cells: impl Fn(&Budget<'_>, usize) -> Vec<Cell>) -> Table {
        let mut table = Table::new(["Rules", "Nodes"].iter().chain(headings).copied());
        for budget in &self.budgets {
            for variant in self.variants() {
                let start = [self.name(variant).into(), u64::from(budget.nodes).into()];
                table.row(start.into_iter().chain(cells(budget, variant)));
            }
        }
        table
    }

    fn measures_table(&self, measures: impl for<'b> Fn(&'b Budget<'b>) -> &'b [Measure]) -> Table {
        let headings =
            Vec::from_iter(measures(&self.budgets[0]).iter().map(|measure| measure.label.as_str()));
        self.table(&headings, |budget, variant| {
            measures(budget)
                .iter()
                .map(|measure| cell(measure.of(variant, self.level), measure.decimals))
                .collect()
        })
    }

    pub(super) fn main_table(&self) -> Table {
        self.measures_table(|budget| &budget.tested)
    }

    pub(super) fn counts_table(&self) -> Table {
        let [first, second] = self.book.sides.map(|side| format!("{side} wins"));
        self.table(&["Games", "Distinct", &first, "Draws", &second, "Capped"], |budget, variant| {
            let (sample, results) = (&budget.samples[variant], budget.samples[variant].results());
            let counts = [results.games(), results.distinct_games()].into_iter().chain(results.counts());
            counts.chain([sample.capped()]).map(Cell::from).collect()
        })
    }

    fn show_rules(&self, page: &mut Page) {
        let usual =
            Rules::parse(self.book.game, &[self.book]).expect("a game is named after its first preset");
        let values = |rules: &Rules| Vec::from_iter(rules.options().map(|(_, value)| value));
        let (usual, all) = (
            values(&usual),
            Vec::from_iter(self.variants.iter().map(|variant| values(variant.game.rules()))),
        );
        let names = self.variants().map(|variant| self.name(variant));
        let mut table = Table::new(["Rule".to_owned(), "Option".into()].into_iter().chain(names));
        let changed = Vec::from_iter(
            (0..usual.len()).filter(|&option| all.iter().any(|values| values[option] != usual[option])),
        );
        for &option in &changed {
            let OptionSpec { name, about, .. } = self.book.options[option];
            table.row(
                [capitalised(about).into(), name.into()]
                    .into_iter()
                    .chain(all.iter().map(|values| values[option].as_str().into())),
            );
        }
        if !changed.is_empty() {
            page.heading("The rules")
                .paragraph(&format!("In all else they are the usual rules of {}.", self.book.game))
                .table(&table);
        }
        let kinds = Vec::from_iter(self.variants.iter().map(|variant| variant.game.piece_kinds()));
        for (variant, own) in kinds.iter().enumerate() {
            for kind in own.iter().filter(|kind| kinds.iter().any(|other| !other.contains(kind))) {
                page.paragraph(&format!(
                    "{}, under {}: {}",
                    capitalised(kind.name),
                    self.name(variant),
                    kind.moves
                ));
            }
        }
    }

    fn show_practice(&self, page: &mut Page) {
        let mut table = Table::new([
            "Rules",
            "Learned",
            "Elo gained in the last half of training",
            "Score against the best known model",
        ]);
        for (variant, Practice { gain, score, lack }) in self.practice.iter().enumerate() {
            let learned = if lack.is_none() { "yes" } else { "no" };
            table.row([self.name(variant).into(), learned.into(), cell(*gain, 0), cell(*score, 3)]);
        }
        page.heading("Have the models learned their rules?").table(&table).paragraph(&format!(
            "Models that gained over {} Elo are still learning, and ones that score under {} are weaker than they could be. Neither \
             yields a finding. A dash means that there was no other model to play.",
            PRACTICE.most_gain, PRACTICE.least_score
        ));
    }

    fn show_differences(&self, page: &mut Page) {
        let labels = self.budgets[0].tested.iter().map(|measure| measure.label.as_str());
        let mut table = Table::new(["Change", "Nodes"].into_iter().chain(labels));
        let favours = format!("Better for {}", self.book.sides[0]);
        let mut odds = Table::new(["Probability that", "Nodes", "More decisive", &favours]);
        for budget in &self.budgets {
            for &pair in self.pairs {
                let ([a, b], nodes) =
                    (pair.map(|variant| self.name(variant)), Cell::from(u64::from(budget.nodes)));
                let cells = budget.tested.iter().enumerate().map(|(place, measure)| {
                    signed(self.difference(budget, Test::Pair(pair, place)), measure)
                });
                table.row([format!("From {a} to {b}").into(), nodes.clone()].into_iter().chain(cells));
                let chances = budget.odds(pair).map(|chance| match chance {
                    ..0.01 => Cell::figures("under 0.01"),
                    ..=0.99 => Cell::figure(chance, 2),
                    _ => Cell::figures("over 0.99"),
                });
                odds.row([format!("{b}, beside {a}, is").into(), nodes].into_iter().chain(chances));
            }
        }
        page.heading("Differences").paragraph(&format!(
            "These {} intervals hold together, 19 times in 20. A star marks a difference that is found at that budget. A \
             question mark means that these very models differ, but that the players could be why.",
            self.comparisons()
        ));
        page.table(&table).folded_table(
            "Bayesian probabilities, which allow for neither seeds nor many comparisons",
            &odds,
        );
    }

    fn show_results(&self, page: &mut Page) {
        let [first, second] = self.book.sides.map(|side| format!("{side} wins"));
        let chances = self.table(&[&first, "Draw", &second], |budget, variant| {
            budget.posteriors[variant].chances().map(|chance| cell(Some(chance), 3)).into()
        });
        page.heading("Wins, draws and losses")
            .paragraph("Games that were cut short by the cap are among the draws.");
        page.table(&self.counts_table());
        page.folded_table(
            "The chance of each result with these very models, by a Dirichlet posterior",
            &chances,
        );

        let samples = self.budgets.iter().flat_map(|budget| &budget.samples);
        let ways =
            Vec::from_iter(BTreeSet::from_iter(samples.flat_map(|sample| sample.endings().into_keys())));
        let headings = Vec::from_iter(ways.iter().map(|way| capitalised(way)));
        let table = self.table(&Vec::from_iter(headings.iter().map(String::as_str)), |budget, variant| {
            ways.iter().map(|way| budget.samples[variant].count(|game| game.ending == *way).into()).collect()
        });
        page.heading("How the games ended").table(&table);
    }

    fn show_special_rules(&self, page: &mut Page) {
        for (rule, name) in self.census.special_rules.iter().enumerate() {
            let mut samples = self.budgets.iter().flat_map(|budget| &budget.samples);
            if samples.any(|sample| sample.count(|game| game.uses[rule] != [0, 0]) > 0) {
                page.heading(&capitalised(&format!("{name}s")));
                page.table(&self.measures_table(|budget| &budget.rules[rule]));
            }
        }
    }

    fn show_pieces(&self, page: &mut Page) {
        let Some(unit) = self.census.kinds.first() else { return };
        page.heading("Piece values").paragraph(&format!(
            "Fitted to the results that followed each lasting balance of material, with the {unit} as 1. A dash \
             means that too few games were decisive, or had a lead in that piece."
        ));
        page.table(&self.measures_table(|budget| &budget.pieces));
        for (index, main) in self.budgets[0].peers.iter().enumerate() {
            let mut plot = Plot::new(
                format!("{}, as a share of the latter; these intervals hold together", main.label),
                2,
            )
            .with_reference(0.0);
            let mut is_empty = true;
            for (budget, variant) in
                self.budgets.iter().flat_map(|budget| self.variants().map(move |v| (budget, v)))
            {
                let Some(difference) = self.difference(budget, Test::Peers(variant, index)) else {
                    continue;
                };
                let label = format!("{} ({} nodes)", self.name(variant), budget.nodes);
                plot.row_with_marks(label, difference.interval, &budget.peers[index].arms.values(variant));
                is_empty = false;
            }
            if !is_empty {
                page.plot(&plot);
            }
        }
    }

    fn show_wins(&self, page: &mut Page) {
        let board = |variant: usize| {
            let games = self.budgets[0].samples[variant].0.iter().map(|&(game, _)| game);
            let mut wins = Vec::from_iter(games.filter(|game| game.winner().is_some()));
            wins.sort_by_key(|game| game.plies);
            let game = wins.get(wins.len() / 2)?;
            let winner = self.book.sides[game.winner()?];
            let caption =
                format!("{}\n{winner} wins after {} plies: {}", self.name(variant), game.plies, game.ending);
            figure(&self.variants[variant].game, &game.last_fen, caption)
        };
        let boards = Vec::from_iter(self.variants().filter_map(board));
        if !boards.is_empty() {
            page.heading("The end of a win of middling length").figures(boards);
        }
    }

    fn show_players(&self, page: &mut Page) {
        let mut table = Table::new(["Rules", "Player", "Generations", "Training games", "Positions"]);
        for variant in self.variants() {
            for player in &self.variants[variant].players {
                let counts = player
                    .model()
                    .map(|model| model.experience())
                    .map(|done| [done.generations, done.games, done.positions].map(|count| count as f64));
                let counts = counts.unwrap_or([f64::NAN; 3]).map(|count| Cell::figure(count, 0));
                table.row([self.name(variant).into(), player.name().into()].into_iter().chain(counts));
            }
        }
        page.heading("Players").paragraph(self.origin).folded_table("Every player", &table);
    }
}
