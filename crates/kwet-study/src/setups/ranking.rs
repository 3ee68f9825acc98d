//! The best single set-ups: choose by halving, then score on games that chose nothing.

use kwet_game::Player;
use kwet_sittuyin::Arrangement;

use crate::error::Result;
use crate::setups::halving::{Race, field_size, halve};
use crate::setups::lab::{Lab, Stage, Way, pairing};
use crate::setups::plan::{Contest, Plan, Source, part};
use crate::setups::scores::{Entry, Ranked, Tally, in_tiers};

/// Plays until `lab` has spent `games`.
pub(crate) fn rank(lab: &mut impl Lab, plan: &Plan, games: usize) -> Result<Vec<Ranked>> {
    let (side, opponent) = (plan.side(), plan.red().map_or(Way::Head, Way::Fixed));
    let has_replies = plan.contest == Contest::BestReply;
    let mut finalists = Vec::new();
    if plan.top > 0 {
        let games = part(games, if has_replies { 25 } else { 40 });
        let field = lab.shortlist(side, opponent, field_size(games, plan.top), true)?;
        let best = halve(lab, Stage::Candidates, &[Race { field, opponent }], plan.top, games)?;
        finalists.extend(best.concat().into_iter().map(|found| (Source::Search, found)));
    }
    finalists.extend(&plan.given);

    let replies = if has_replies {
        let games = part(games, if plan.top > 0 { 30 } else { 40 });
        best_replies(lab, &finalists, games / finalists.len())?.into_iter().map(Some).collect()
    } else {
        vec![None; finalists.len()]
    };
    let pairings = Vec::from_iter(
        (finalists.iter().zip(&replies))
            .map(|(&(_, own), reply)| pairing(side, Way::Fixed(own), reply.map_or(opponent, Way::Fixed))),
    );
    let results = lab.play_each(Stage::Final, &pairings, (games - lab.spent()) / pairings.len())?;
    let entries =
        finalists.into_iter().zip(replies).zip(results).map(|(((source, arrangement), reply), played)| {
            Entry { arrangement, source, reply, weight: None, tally: Tally::of(&played) }
        });
    Ok(in_tiers(entries.collect(), plan.standard))
}

/// Every finalist gets the same search, so that none looks better for having met a weaker reply.
fn best_replies(
    lab: &mut impl Lab,
    finalists: &[(Source, Arrangement)],
    games_each: usize,
) -> Result<Vec<Arrangement>> {
    let mut races = Vec::new();
    for opponent in finalists.iter().map(|&(_, red)| Way::Fixed(red)) {
        let field = lab.shortlist(Player::Second, opponent, field_size(games_each, 1), false)?;
        races.push(Race { field, opponent });
    }
    Ok(halve(lab, Stage::Replies, &races, 1, games_each)?.concat())
}
