//! The report on families of set-ups, each played on the first side against each on the second. JSON keys and
//! this file call those sides red and black.

use crate::report::{Cell, Matrix, Page, Plot, Table};
use kwet_core::AnyGame;
use kwet_game::SetupCatalogue;
use kwet_stats::{Interval, Level, tiers, weighted_sum};
use serde_json::json;

use super::row::{ABOUT_TIERS, Row, table, tier_numbers};
use crate::session::Draft;
use crate::words::{capitalised, figure, list};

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

    fn lead(&self, a: usize, b: usize, level: Level) -> Interval {
        self.sum(|red, black| self.share(a, red, black) - self.share(b, red, black), level).within(-1.0, 1.0)
    }

    /// The family's own score as Red, and as Black.
    fn by_colour(&self, family: usize, level: Level) -> [Interval; 2] {
        let each = 1.0 / self.size as f64;
        [
            score(0.0, self.sum(|red, _| each * f64::from(red == family), level)),
            score(1.0, self.sum(|_, black| -each * f64::from(black == family), level)),
        ]
    }

    /// The score of `a` against `b`, in both colours.
    fn head_to_head(&self, a: usize, b: usize) -> Interval {
        let weight =
            |red, black| (f64::from((red, black) == (a, b)) - f64::from((red, black) == (b, a))) / 2.0;
        score(0.5, self.sum(weight, Level::NINETY_FIVE))
    }
}

fn score(base: f64, sum: Interval) -> Interval {
    Interval { value: base + sum.value, low: base + sum.low, high: base + sum.high }.within(0.0, 1.0)
}

impl Families {
    pub fn describe(&self, rows: &[Row<'_>], page: &mut Page) -> Draft {
        let (names, size) = (&self.names, self.names.len());
        let (cells, level) = (Cells { rows, size }, Level::NINETY_FIVE.shared_by(size));
        let overall = Vec::from_iter((0..size).map(|family| cells.overall(family, level)));
        let scores = Vec::from_iter(overall.iter().map(|score| score.value));
        let numbers =
            tier_numbers(&tiers(&scores, Level::NINETY_FIVE, |a, b, level| cells.lead(a, b, level)));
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
            plot.row(name, own);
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
        Draft {
            data: json!({
                "openings": Vec::from_iter(rows.iter().enumerate().map(entry)),
                "families": families,
                "members": if self.by_head { "head" } else { "uniform" },
            }),
            summary: self.summary(&cells, &overall, &order),
            main_tables: ranking.to_string(),
            files: vec![("openings", all), ("families", file)],
        }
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
                " The champions' six are the set-ups of {source}, drawn alike from those that the rules allow."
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
            "Orange favours {first} and blue {second}. A cell has {} games, and the intervals of all {} hold together, \
             19 times in 20.",
            rows[0].results.games(),
            rows.len()
        ));
        page.matrix(&matrix).folded_table("Wins, draws and losses", all);
        let mirrors = self.names.iter().zip(rows.iter().step_by(self.names.len() + 1));
        let boards = mirrors.filter_map(|(&name, cell)| figure(&self.game, cell.fen, name.into()));
        page.heading("A member of each, for both sides").figures(boards);
    }

    fn summary(&self, cells: &Cells<'_>, overall: &[Interval], order: &[usize]) -> Vec<String> {
        let names = &self.names;
        // The same level as the tiers have, so that the two agree.
        let level = Level::NINETY_FIVE.shared_by(names.len() * (names.len() - 1) / 2);
        let named =
            Vec::from_iter(order.iter().copied().filter(|&family| family < self.catalogue.openings.len()));
        let best = named[0];
        let (worse, peers): (Vec<usize>, Vec<_>) =
            named[1..].iter().partition(|&&other| cells.lead(best, other, level).low > 0.0);
        let listed = |families: &[usize], last| list(families.iter().map(|&family| names[family]), last);
        let (leader, members) = (format!("{} scores most, {}", names[best], overall[best]), self.members());
        let mut summary = vec![if worse.is_empty() {
            format!(
                "No difference found between the named openings, with members drawn {members}. {leader} against \
                 the field, but luck could give its lead."
            )
        } else {
            let tied = if peers.is_empty() {
                String::new()
            } else {
                format!(" No difference found between it and {}.", listed(&peers, "or"))
            };
            format!(
                "Of the named openings, with members drawn {members}, {leader} against the field. It is better \
                 than {}.{tied}",
                listed(&worse, "and")
            )
        }];
        let place = |name| names.iter().position(|&other| other == name);
        for (a, b, [subject, object]) in [
            (place(LEARNED), place(CHAMPIONS), ["learned set-ups", "the champions' six"]),
            (place(LEARNED), Some(best), ["learned set-ups", names[best]]),
            (place(CHAMPIONS), place(RANDOM), ["the champions' six", "random set-ups"]),
        ] {
            let Some((a, b)) = a.zip(b) else { continue };
            let lead = cells.lead(a, b, level);
            let verdict = match (lead.holds(0.0), lead.value > 0.0) {
                (true, _) => format!("No difference found between {subject} and {object}"),
                (false, true) => capitalised(&format!("{subject} do better than {object}")),
                (false, false) => capitalised(&format!("{subject} do worse than {object}")),
            };
            summary.push(format!(
                "{verdict}: {lead:+} in score against the field. Head to head, {subject} score {}.",
                cells.head_to_head(a, b)
            ));
        }
        let red = score(0.0, cells.sum(|_, _| 1.0 / cells.rows.len() as f64, Level::NINETY_FIVE));
        summary.push(format!("Over all the pairings alike, {} scores {red}.", self.sides()[0]));
        summary
    }
}

#[cfg(test)]
mod tests {
    use kwet_game::seeded_rng;
    use rand::RngExt;

    use super::*;
    use crate::played::Played;

    /// A study in which Red is ahead by 0.05, and `weak` gives away `handicap` in either colour.
    fn simulate(seed: u64, weak: usize, handicap: f64) -> Draft {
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
        families.describe(&Vec::from_iter(games.iter().map(row)), &mut Page::new(""))
    }

    #[test]
    fn equal_set_ups_are_told_apart_in_at_most_one_study_of_twenty() {
        let finds = |seed: &u64| {
            let Draft { summary, data, .. } = simulate(*seed, 0, 0.0);
            let is_split = data["families"].as_array().unwrap().iter().any(|family| family["tier"] != 1);
            is_split || !summary[..4].iter().all(|line| line.starts_with("No difference found"))
        };
        let findings = (0..400).filter(finds).count();
        println!("{findings} of 400 studies of equal set-ups had a finding");
        assert!((5..=30).contains(&findings));
    }

    #[test]
    fn a_handicap_is_found_and_measured_in_both_colours() {
        let Draft { summary, data, .. } = simulate(1, 8, 0.15);
        assert!(summary[1].starts_with("Learned set-ups do better than the champions' six"), "{summary:?}");
        assert!(summary[3].starts_with("The champions' six do worse than random set-ups"));
        let last = &data["families"][9];
        assert_eq!((&last["name"], &last["tier"]), (&json!(CHAMPIONS), &json!(2)));
        for (score, truth) in [(last, 0.365), (&last["as_red"], 0.415), (&last["as_black"], 0.315)] {
            assert!(score["low"].as_f64() < Some(truth) && Some(truth) < score["high"].as_f64(), "{score}");
        }
    }
}
