//! Whether a run is going well, by its figures so far.

use crate::Generation;
use crate::evaluation::EARLIER;

/// Generations that are pooled, since one short match says little.
const SPAN: usize = 5;
const STALLED_BELOW: f64 = 0.52;

/// The mean score of the last generations against models of half their age, once there are enough.
fn recent_score(history: &[Generation]) -> Option<f64> {
    let score = |report: &Generation| {
        Some(report.matches.iter().find(|result| result.opponent == EARLIER)?.estimate.score)
    };
    Some(history.last_chunk::<SPAN>()?.iter().map(score).sum::<Option<f64>>()? / SPAN as f64)
}

fn stall(history: &[Generation]) -> Option<String> {
    let score = recent_score(history).filter(|&score| score < STALLED_BELOW)?;
    Some(format!(
        "learning may have stalled: the last {SPAN} generations scored {score:.2} against models of half their age. Try more \
         selfplay.simulations, or a new run with a greater network.width"
    ))
}

fn draws(history: &[Generation]) -> Option<String> {
    // The first generation's games are played before any learning.
    let newest = history.get(1..)?.last();
    let activity = newest.map(|report| report.activity).filter(|activity| activity.new_games >= 50)?;
    (activity.decisive_share < 0.05).then(|| {
        format!(
            "nearly all games are drawn or cut short ({:.0}% had a winner), so there is little to learn from. Try a greater \
             selfplay.random_setup_share, selfplay.random_opening or selfplay.quiet_cap",
            100.0 * activity.decisive_share
        )
    })
}

fn memorising(history: &[Generation]) -> Option<String> {
    let has_gap = |report: &Generation| {
        let (trained, held_out, margin) = (report.loss?, report.held_out_loss?, report.held_out_margin?);
        Some(held_out.value - margin.value > 1.1 * trained.value)
    };
    history.last_chunk::<3>()?.iter().all(|report| has_gap(report) == Some(true)).then(|| {
        "the network seems to memorise its games: for three generations its value has been over a tenth worse on games that it \
         never trained on. Try a lower replay.reuse"
            .into()
    })
}

type Check = fn(&[Generation]) -> Option<String>;
const CHECKS: [Check; 3] = [stall, draws, memorising];

/// What seems wrong at the newest generation.
pub(crate) fn problems(history: &[Generation]) -> Vec<String> {
    CHECKS.iter().filter_map(|check| check(history)).collect()
}

/// Those that did not at the one before.
pub(crate) fn new_problems(history: &[Generation]) -> Vec<String> {
    let before = &history[..history.len().saturating_sub(1)];
    CHECKS.iter().filter(|check| check(before).is_none()).filter_map(|check| check(history)).collect()
}

/// One plain sentence.
pub(crate) fn verdict(history: &[Generation]) -> String {
    match recent_score(history) {
        _ if !problems(history).is_empty() => "The run needs a look; see the warnings below.".into(),
        Some(score) => format!(
            "The run looks healthy, and is still learning: its last {SPAN} generations scored {:.0}% against models of half their age.",
            100.0 * score
        ),
        None => format!(
            "Nothing looks wrong. To tell whether it is learning takes {SPAN} generations, each with a match against an earlier model."
        ),
    }
}
