//! Measuring a study's claims again, in new games with a longer search.

use kwet_game::Player;
use kwet_sittuyin::Arrangement;
use kwet_stats::Level;

use super::lab::{Lab, Mixture, Stage, Way, pairing};
use super::plan::{Plan, part};
use super::scores::{Tally, contrast};
use super::survey::{self, Placing};
use crate::error::Result;
use crate::finding::Checks;

/// The games of one line of the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Line {
    /// With the reply that it met, if it met just one.
    Setup(Arrangement, Option<Arrangement>),
    /// One side's mixture against the other's.
    Mixtures,
}

/// A difference in Red's score, and the factor that makes a claim's gap of it.
pub(crate) enum Test {
    /// The average of the first lines, less that of the others.
    Lines([Vec<Line>; 2], f64),
    /// With a placing, less without.
    Square(Placing, f64),
}

/// `games` is the size of the study. `mixtures` are empty unless there is a curtain.
pub(crate) fn check(
    checks: &mut Checks<Test>,
    lab: &mut impl Lab,
    plan: &Plan,
    mixtures: &[Mixture; 2],
    games: usize,
) -> Result<()> {
    let (mut lines, mut has_squares) = (Vec::new(), false);
    for claim in &checks.claims {
        let Test::Lines(groups, _) = &claim.test else {
            has_squares = true;
            continue;
        };
        groups.iter().flatten().for_each(|line| lines.extend((!lines.contains(line)).then_some(*line)));
    }
    let opponent = |side: Player| match &mixtures[side.other().index()][..] {
        [] => plan.red().map_or(Way::Head, Way::Fixed),
        mixture => Way::Mixed(mixture),
    };
    let pairings = Vec::from_iter(lines.iter().map(|line| match *line {
        Line::Setup(own, reply) => {
            pairing(own.side(), Way::Fixed(own), reply.map_or(opponent(own.side()), Way::Fixed))
        }
        Line::Mixtures => mixtures.each_ref().map(|mixture| Way::Mixed(mixture)),
    }));
    let surveyed = if has_squares { survey::play(lab, plan, games)? } else { Vec::new() };
    let played = lab.play_each(Stage::Final, &pairings, (part(games, 20) / lines.len().max(1)).max(1))?;
    let tally = |line: &Line| {
        Tally::of(&played[lines.iter().position(|other| other == line).expect("each line was played")])
    };
    checks.measure(plan.standard.level, |test, level: Level| match test {
        Test::Lines(groups, factor) => {
            let [these, those] = groups.each_ref().map(|group| Vec::from_iter(group.iter().map(tally)));
            Some(contrast(&these, &those, level).times(*factor))
        }
        Test::Square(placing, factor) => {
            let [with, without] = survey::split(&surveyed, plan.side(), *placing)?;
            Some(contrast(&with, &without, level).times(*factor))
        }
    });
    Ok(())
}
