//! The report on families of set-ups, each played on the first side against each on the second. JSON keys and
//! this file call those sides red and black.

use crate::report::{Cell, Matrix, Page, Plot, Table};
use kwet_core::AnyGame;
use kwet_game::SetupCatalogue;
use kwet_stats::{Interval, Level, weighted_sum};
use serde_json::json;

use super::contrast::Contrast;
use super::row::{ABOUT_TIERS, Row, table, tier_numbers};
use crate::finding::{Claim, Standard};
use crate::session::Draft;
use crate::words::{figure, list, percent, points};

pub(super) const LEARNED: &str = "Learned";
pub(super) const CHAMPIONS: &str = "Champions' six";
pub(super) const RANDOM: &str = "Random";

pub(super) struct Families {
    pub game: AnyGame,
    pub catalogue: SetupCatalogue,
    /// The named openings come first.
    pub names: Vec<&'static str>,
    pub by_head: bool,
}

/// The cells of a matrix, row by row.
struct Cells<'a> {
    rows: &'a [Row<'a>],
    size: usize,
}

impl Cells<'_> {
    /// The sum of Red's scores, each with the weight of its row and column.
    fn sum(&self, weight: impl Fn(usize, usize) -> f64, level: Level) -> Interval {
        let term = |(at, row): (usize, &Row<'_>)| (weight(at / self.size, at % self.size), row.mean);
        weighted_sum(&Vec::from_iter(self.rows.iter().enumerate().map(term)), level)
    }

    /// A cell's weight in a family's score against the whole field, in both colours. That score is a half plus
    /// the weighted sum, in which the family's games against itself cancel.
    fn share(&self, family: usize, red: usize, black: usize) -> f64 {
        (f64::from(red == family) - f64::from(black == family)) / (2 * self.size) as f64
    }

    fn overall(&self, family: usize, level: Level) -> Interval {
        score(0.5, self.sum(|red, black| self.share(family, red, black), level))
    }

    /// The score of `a` against the field, less that of `b`.
    fn contrast(&self, a: usize, b: usize) -> Contrast {
        let weight = |at: usize| {
            self.share(a, at / self.size, at % self.size) - self.share(b, at / self.size, at % self.size)
        };
        let weights = (0..self.rows.len()).map(|at| (at, weight(at))).filter(|&(_, weight)| weight != 0.0);
        Contrast { base: 0.0, weights: weights.collect() }
    }

    fn lead(&self, a: usize, b: usize, level: Level) -> Interval {
        self.contrast(a, b).measure(|at| self.rows[at].mean, level)
    }

    /// The family's own score as Red, and as Black.
    fn by_colour(&self, family: usize, level: Level) -> [Interval; 2] {
        let each = 1.0 / self.size as f64;
        [
            score(0.0, self.sum(|red, _| each * f64::from(red == family), level)),
            score(1.0, self.sum(|_, black| -each * f64::from(black == family), level)),
        ]
    }
}

fn score(base: f64, sum: Interval) -> Interval {
    Interval { value: base + sum.value, low: base + sum.low, high: base + sum.high }.within(0.0, 1.0)
}

impl Families {
    pub fn describe(
        &self,
        rows: &[Row<'_>],
        standard: Standard,
        page: &mut Page,
    ) -> (Draft, Vec<Claim<Contrast>>) {
        let (names, size) = (&self.names, self.names.len());
        let (cells, level) = (Cells { rows, size }, standard.level.shared_by(size));
        let overall = Vec::from_iter((0..size).map(|family| cells.overall(family, level)));
        let scores = Vec::from_iter(overall.iter().map(|score| score.value));
        let numbers = tier_numbers(&standard.tiers(&scores, |a, b, level| cells.lead(a, b, level)));
        let mut order = Vec::from_iter(0..size);
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));

        let mut plot = Plot::new("Score against the whole field, in both colours", 3).with_reference(0.5);
        let [as_first, as_second] = self.sides().map(|side| format!("As {side}"));
        let mut ranking = Table::new(["Set-up", "Tier", "Score", &as_first, &as_second]);
        let mut file = Table::new(["Set-up", "Tier", "Score", "Low", "High", &as_first, &as_second]);
        let mut families = Vec::new();
        for &family in &order {
            let (name, tier, own) = (names[family], numbers[family], overall[family]);
            let [red, black] = cells.by_colour(family, level);
            let start = || [name.into(), tier.into()].into_iter();
            plot.row(self.catalogue.glossed(name), own);
            ranking.row(start().chain([own, red, black].map(|score| Cell::figures(score.to_string()))));
            let figures = [own.value, own.low, own.high, red.value, black.value];
            file.row(start().chain(figures.map(|figure| Cell::figure(figure, 3))));
            families.push(json!({
                "name": name, "tier": tier, "score": own.value, "low": own.low, "high": own.high,
                "as_red": red, "as_black": black,
            }));
        }
        page.heading("Each set-up against the field").paragraph(&self.explanation()).plot(&plot);
        page.paragraph(&format!("The intervals of a column hold together, 19 times in 20. {ABOUT_TIERS}"));
        page.table(&ranking);

        let sides = |at: usize| [names[at / size], names[at % size]];
        let all = table(
            &self.sides(),
            rows.iter().enumerate().map(|(at, row)| (row, sides(at).map(Cell::from).into())),
        );
        self.show_cells(rows, &all, page);
        let entry = |(at, row): (usize, &Row<'_>)| {
            let mut data = row.json();
            [data["red"], data["black"]] = sides(at).map(Into::into);
            data
        };
        let (summary, claims) = self.summary(&cells, &overall, &order, standard.level);
        let draft = Draft {
            data: json!({
                "openings": Vec::from_iter(rows.iter().enumerate().map(entry)),
                "families": families,
                "members": if self.by_head { "head" } else { "uniform" },
            }),
            summary,
            main_tables: ranking.to_string(),
            files: vec![("openings", all), ("families", file)],
        };
        (draft, claims)
    }

    fn sides(&self) -> [&'static str; 2] {
        self.game.rules().book().sides
    }

    fn members(&self) -> &'static str {
        if self.by_head { "by the player's set-up head" } else { "uniformly" }
    }

    fn explanation(&self) -> String {
        let SetupCatalogue { undefined, source, .. } = self.catalogue;
        let mut text = format!(
            "A named opening is a family of set-ups, and each game draws a member {}.",
            self.members()
        );
        if self.names.contains(&LEARNED) {
            text += " A learned set-up is any that the head draws.";
        }
        if self.names.contains(&CHAMPIONS) {
            text += &format!(
                " The champions' six are the set-ups of {source}. A game draws one that the rules allow."
            );
        }
        if !undefined.is_empty() {
            text += &format!(
                " {} are left out, since nothing defines them.",
                list(undefined.iter().copied(), "and")
            );
        }
        text
    }

    fn show_cells(&self, rows: &[Row<'_>], all: &Table, page: &mut Page) {
        let [first, second] = self.sides();
        let mut matrix = Matrix::new(format!("{first} ↓ {second} →"), self.names.iter().copied());
        for (&name, cells) in self.names.iter().zip(rows.chunks(self.names.len())) {
            matrix.row(name, cells.iter().map(|cell| Some(cell.score)));
        }
        page.heading(&format!("{first}'s score in each pairing")).paragraph(&format!(
            "Orange favours {first} and blue {second}; a white cell could be even. A cell has {} games, and the intervals of all {} hold together, \
             19 times in 20.",
            rows[0].results.games(),
            rows.len()
        ));
        page.matrix(&matrix).folded_table("Wins, draws and losses", all);
        let mirrors = self.names.iter().zip(rows.iter().step_by(self.names.len() + 1));
        let boards =
            mirrors.filter_map(|(&name, cell)| figure(&self.game, cell.fen, self.catalogue.glossed(name)));
        page.heading("A member of each, for both sides").figures(boards);
    }

    /// What can be said without a check, and the claims that need one.
    fn summary(
        &self,
        cells: &Cells<'_>,
        overall: &[Interval],
        order: &[usize],
        level: Level,
    ) -> (Vec<String>, Vec<Claim<Contrast>>) {
        let (names, name) = (&self.names, |family: usize| self.catalogue.glossed(self.names[family]));
        // The same level as the tiers have, so that the two agree.
        let shared = level.shared_by(names.len() * (names.len() - 1) / 2);
        let claim = |a, b, words| cells.contrast(a, b).claim(words, cells.rows, shared);
        let named =
            Vec::from_iter(order.iter().copied().filter(|&family| family < self.catalogue.openings.len()));
        let (best, mut claims, mut peers) = (named[0], Vec::new(), Vec::new());
        for &other in &named[1..] {
            match claim(best, other, format!("{} does better than {}", name(best), name(other))) {
                Some(claim) => claims.push(claim),
                None => peers.push(name(other)),
            }
        }
        let tied = match (claims.is_empty(), peers.is_empty()) {
            (true, _) => {
                " No difference found between the named openings, so luck could give its lead.".into()
            }
            (false, true) => String::new(),
            (false, false) => format!(" No difference found between it and {}.", list(peers, "or")),
        };
        let mut summary = vec![format!(
            "{} has the highest score of the named openings: {} against all the set-ups, with members drawn {}.{tied}",
            name(best),
            percent(overall[best]),
            self.members()
        )];
        let place = |name| names.iter().position(|&other| other == name);
        for (a, b, [subject, object]) in [
            (place(LEARNED), place(CHAMPIONS), ["learned set-ups", "the champions' six"]),
            (place(LEARNED), Some(best), ["learned set-ups", &name(best)]),
            (place(CHAMPIONS), place(RANDOM), ["the champions' six", "random set-ups"]),
        ] {
            let Some((a, b)) = a.zip(b) else { continue };
            let better = claim(a, b, format!("{subject} do better than {object}"));
            match better.or_else(|| claim(b, a, format!("{subject} do worse than {object}"))) {
                Some(claim) => claims.push(claim),
                None => summary.push(format!(
                    "No difference found between {subject} and {object}: the first lead by {}.",
                    points(cells.lead(a, b, shared))
                )),
            }
        }
        let red = score(0.0, cells.sum(|_, _| 1.0 / cells.rows.len() as f64, level));
        summary.push(format!("Over all the pairings alike, {} scores {}.", self.sides()[0], percent(red)));
        (summary, claims)
    }
}

#[cfg(test)]
mod tests {
    use kwet_game::seeded_rng;
    use rand::RngExt;

    use super::*;
    use crate::played::Played;

    /// A study in which Red is ahead by 0.05, and `weak` gives away `handicap` in either colour.
    fn simulate(seed: u64, weak: usize, handicap: f64) -> (Draft, Vec<Claim<Contrast>>) {
        let game = kwet_core::Registry::standard().game("sittuyin").unwrap();
        let catalogue = game.board().setup_catalogue().unwrap();
        let families = Families {
            names: [&catalogue.openings[..], &[LEARNED, CHAMPIONS, RANDOM]].concat(),
            game,
            catalogue,
            by_head: true,
        };
        let rng = &mut seeded_rng(seed, &[]);
        let games = Vec::from_iter((0..100).map(|cell| {
            let score = 0.55 + handicap * (f64::from(cell % 10 == weak) - f64::from(cell / 10 == weak));
            Vec::from_iter((0..20).map(|fingerprint| {
                let luck: f64 = rng.random();
                let half_points = usize::from(luck < score + 0.25) + usize::from(luck < score - 0.25);
                Played { half_points, fingerprint, ..Played::default() }
            }))
        }));
        let row = |games| {
            let sample = crate::played::Sample::of(games);
            let (results, mean) = (sample.results(), sample.mean_score());
            Row {
                name: "",
                fen: "",
                sample,
                results,
                mean,
                score: Interval { value: 0.5, low: 0.0, high: 1.0 },
            }
        };
        families.describe(&Vec::from_iter(games.iter().map(row)), Standard::USUAL, &mut Page::new(""))
    }

    #[test]
    fn equal_set_ups_are_told_apart_in_at_most_one_study_of_twenty() {
        let finds = |seed: &u64| {
            let (Draft { data, .. }, claims) = simulate(*seed, 0, 0.0);
            let is_split = data["families"].as_array().unwrap().iter().any(|family| family["tier"] != 1);
            is_split || !claims.is_empty()
        };
        let findings = (0..400).filter(finds).count();
        println!("{findings} of 400 studies of equal set-ups had a finding");
        assert!((5..=30).contains(&findings));
    }

    #[test]
    fn a_handicap_is_found_and_measured_in_both_colours() {
        let (Draft { data, .. }, claims) = simulate(1, 8, 0.15);
        assert_eq!(
            Vec::from_iter(claims.into_iter().map(|claim| claim.words)),
            [
                "learned set-ups do better than the champions' six",
                "the champions' six do worse than random set-ups"
            ]
        );
        let last = &data["families"][9];
        assert_eq!((&last["name"], &last["tier"]), (&json!(CHAMPIONS), &json!(2)));
        for (score, truth) in [(last, 0.365), (&last["as_red"], 0.415), (&last["as_black"], 0.315)] {
            assert!(score["low"].as_f64() < Some(truth) && Some(truth) < score["high"].as_f64(), "{score}");
        }
    }
}
