//! The findings as a page.

use std::collections::BTreeMap;

use crate::report::{Page, Plot};
use kwet_core::AnyGame;
use kwet_draw::Diagram;
use kwet_game::{Game, Pieces, Player, Setups};
use kwet_sittuyin::{Arrangement, Sittuyin, State};

use super::{Answer, Evidence, PIECES, Row, glossed_names, origin, side_name, square_name};
use crate::setups::games::VARIED_PLIES;
use crate::setups::head::HEAD_DRAWS;
use crate::setups::plan::Contest;
use crate::setups::scores::Ranked;
use crate::setups::survey::Survey;

const MOST_DIAGRAMS: usize = 24;
/// A square this much better than the piece's worst gets the deepest shade, unless another's lead is larger.
const LEAST_FULL_LEAD: f64 = 0.1;

impl Answer {
    pub fn page(&self) -> Page {
        let mut page = Page::new(format!("Set-ups under {}", self.game.rules().title()))
            .with_key(&AnyGame::of(self.game.clone()));
        for side in Player::BOTH.into_iter().filter(|&side| !self.rows_of(side).is_empty()) {
            self.add_setups(&mut page, side);
        }
        if let Some(equilibrium) = self.equilibrium() {
            page.heading("The best responses found").paragraph(
                "Each was chosen to beat the other side's mixture, and then played it afresh. Half the gap between \
                 their scores is the exploitability.",
            );
            page.figures(equilibrium.exploiters.map(|(own, tally)| {
                let (side, score, games) =
                    (side_name(own.side()), tally.score(self.plan.standard.level), tally.results.games());
                (self.board(own, None), format!("{side}: {own}\nRed scores {score}, in {games} games"))
            }));
        }
        self.add_heat_maps(&mut page);
        if let Some(evidence) = &self.evidence {
            self.add_method(&mut page, evidence);
        }
        page
    }

    fn add_setups(&self, page: &mut Page, side: Player) {
        let rows = self.rows_of(side);
        page.heading(&self.heading(side));
        if self.evidence.is_some() {
            let hint = if side == Player::First { "" } else { ": lower is better for Black" };
            let mut plot = Plot::new(format!("Red's score{hint}"), 3).with_reference(0.5);
            for (ranked, number) in self.ranked(side).zip(1..) {
                plot.row(format!("{number}. {}", origin(ranked.entry.source)), ranked.score);
            }
            page.paragraph(
                "The intervals all hold together 19 times in 20. No set-up of a tier was found worse than that \
                 tier's best. Within a tier, the order is the one that they had before these games.",
            );
            if side == self.plan.side() && !self.champions().is_empty() {
                page.paragraph(&format!(
                    "The champions' set-ups are those of {}.",
                    self.game.catalogue().source
                ));
            }
            page.plot(&plot);
        }
        page.table(&self.table(side));
        page.figures(rows.into_iter().zip(1..=MOST_DIAGRAMS).map(|(row, number)| self.figure(row, number)));
    }

    fn figure(&self, row: &Row, number: usize) -> (Diagram, String) {
        let reply = row.ranked.and_then(|ranked| ranked.entry.reply);
        let mut lines = vec![format!("{number}. {}", row.arrangement)];
        lines.extend(glossed_names(row.arrangement));
        lines.extend(reply.map(|reply| format!("Reply: {reply}")));
        if let Some(Ranked { entry, score, .. }) = row.ranked {
            lines.extend(
                entry.weight.filter(|&weight| weight > 0.0).map(|weight| format!("Weight {weight:.2}")),
            );
            lines.push(format!("Red scores {score}"));
            lines[0] += &format!(" ({})", origin(entry.source));
        }
        (self.board(row.arrangement, reply.or(self.plan.red())), lines.join("\n"))
    }

    fn diagram(&self, state: &State) -> Diagram {
        Diagram::new(Sittuyin::RULEBOOK.game, self.game.on_board(state)).expect("Sittuyin's pieces are drawn")
    }

    fn board(&self, arrangement: Arrangement, opponent: Option<Arrangement>) -> Diagram {
        self.diagram(&arrangement.facing(&self.game, opponent))
    }

    /// The board before the side arranges, with `heat` shaded from clear at `least` to deep at `least + range`.
    fn heat_map(&self, heat: &BTreeMap<usize, f64>, least: f64, range: f64) -> Diagram {
        let state = self.plan.red().map_or(self.game.start(), |red| red.facing(&self.game, None));
        self.diagram(&state).shaded(|at| heat.get(&at).map_or(0.0, |heat| (heat - least) / range))
    }

    fn add_heat_maps(&self, page: &mut Page) {
        page.heading(&format!("Where {}'s pieces belong", side_name(self.plan.side()))).paragraph(&format!(
            "By the set-up head: how often it puts each piece on each square, in {HEAD_DRAWS} draws. Each share \
             is good to 2 points in a hundred."
        ));
        page.figures(PIECES.map(|(piece, name)| {
            let shares =
                self.head_shares.range((piece, 0)..(piece, 64)).map(|(&(_, at), &share)| (at, share));
            let shares = BTreeMap::from_iter(shares);
            let best = best_first(&shares);
            let listed = best.iter().take(3).filter(|square| square.1 >= 0.01);
            let listed = listed.map(|&(at, share)| format!("{} {:.0}%", square_name(at), 100.0 * share));
            (self.heat_map(&shares, 0.0, best[0].1), format!("{name}: {}", Vec::from_iter(listed).join(", ")))
        }));
        if let Some(evidence) = &self.evidence {
            self.add_survey(page, &evidence.survey);
        }
        page.folded_table("Every square", &self.squares_table());
    }

    fn add_survey(&self, page: &mut Page, survey: &Survey) {
        let (side, games) = (self.plan.side(), survey.all.results.games());
        let has_finding = |&(piece, _): &(char, &str)| {
            self.plan.standard.knows_the_rules && survey.findings().any(|(placing, _)| placing.0 == piece)
        };
        let pieces = Vec::from_iter(PIECES.into_iter().filter(has_finding));
        let reading = if pieces.is_empty() {
            "No difference was found between any piece's squares; that takes more games."
        } else {
            "Each piece for which a difference was found has a map, deeper where it did better. Beneath it is \
             what its best and worst squares did to Red's score."
        };
        page.paragraph(&format!(
            "By play: in {games} games {} arranged at random, and Red scored {}. {reading}",
            side_name(side),
            survey.all.score(self.plan.standard.level),
        ));
        let sign = f64::from(side.sign());
        page.figures(pieces.into_iter().map(|(piece, name)| {
            let heat =
                BTreeMap::from_iter(survey.shrunk(piece).into_iter().map(|(at, change)| (at, sign * change)));
            let [least, most] = [f64::min, f64::max].map(|pick| heat.values().copied().fold(0.0, pick));
            // Shrinking may leave every square alike, so the caption goes by the plain changes.
            let change = |at: usize| survey.effects[&(piece, at)].change;
            let order = best_first(&heat.keys().map(|&at| (at, sign * change(at).value)).collect());
            let [best, worst] = [order[0].0, order[order.len() - 1].0]
                .map(|at| format!("{} {:+.2}", square_name(at), change(at)));
            let caption = format!("{name}\nBest: {best}\nWorst: {worst}");
            (self.heat_map(&heat, least, (most - least).max(LEAST_FULL_LEAD)), caption)
        }));
    }

    fn add_method(&self, page: &mut Page, evidence: &Evidence) {
        let (side, count) = (side_name(self.plan.side()), evidence.arrangements);
        page.heading("Method");
        if self.plan.top > 0 {
            let screen = if evidence.has_screened_all {
                format!("The network valued all {count} of {side}'s arrangements")
            } else {
                format!("The network searched {side}'s {count} arrangements by moving and swapping pieces")
            };
            page.paragraph(&format!(
                "{screen}. Its favourites and draws from its set-up head then played games, and the worse half \
                 dropped out after each round."
            ));
        }
        page.paragraph(match self.plan.contest {
            Contest::BestReply => {
                "Black's reply to each set-up was chosen by games among the network's favourites, with the same effort \
                 for all. A better reply may exist, so each score estimates an upper bound on what the set-up is worth."
            }
            Contest::Head => {
                "The sides drop in turn. Red keeps to its set-up whatever it sees, while Black's set-up head answers \
                 each drop. A Red that adapted might do better."
            }
            Contest::Against(_) => "Red keeps to its set-up, and the replies were chosen in full knowledge of it.",
            Contest::AgainstHead => {
                "Red draws a set-up from its set-up head for each game. The replies were chosen in full knowledge of \
                 the head, but Black never sees which set-up it drew."
            }
            Contest::Curtain => {
                "Each side's pool of set-ups met the other's, regret matching solved that matrix, and each side's best \
                 response joined its pool, until the pools were full. The weights come from a noisy matrix, so trust \
                 the mixture as a whole and not its single weights."
            }
        });
        page.paragraph(&format!(
            "So that games differ, their first {VARIED_PLIES} plies are drawn among the moves that the model finds \
             nearly best. A repeated game narrows no interval. With a node limit, --games {} in place of any --minutes \
             gives these figures again on any machine.",
            evidence.budget
        ));
    }
}

fn best_first(heat: &BTreeMap<usize, f64>) -> Vec<(usize, f64)> {
    let mut squares = Vec::from_iter(heat.clone());
    squares.sort_by(|a, b| b.1.total_cmp(&a.1));
    squares
}
