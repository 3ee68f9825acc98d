//! Matches between two of a study's models, kept in its journal.

use kwet_arena::{MatchSettings, PlayedGame, play_match};
use kwet_core::PlayerConfig;
use kwet_game::{hash_bytes, hash_words};
use kwet_stats::Mean;
use serde::{Deserialize, Serialize};

use crate::Session;
use crate::error::{Result, refuse};
use crate::played::Played;

/// The games in one entry of the journal.
const BATCH: u32 = 100;

/// A game of a match, and the index of the side that the first-named player had.
#[derive(Serialize, Deserialize)]
pub(crate) struct DuelGame {
    pub side: usize,
    pub played: Played,
}

/// An even number of `games`. They depend only on the seed, the two models and the first one's limits.
pub(crate) fn duel(players: [&PlayerConfig; 2], games: u32, session: &Session<'_>) -> Result<Vec<DuelGame>> {
    let checksums =
        players.map(|player| player.model().map(|model| model.checksum()).unwrap_or_default()).join(" v ");
    let (limits, rules, mut all) = (players[0].limits(), players[0].game().rules().canonical(), Vec::new());
    let (nodes, ms) = (limits.nodes.unwrap_or(0), limits.time.unwrap_or_default().as_millis());
    for first in (0..games).step_by(BATCH as usize) {
        let seed = hash_words(&[session.provenance.seed, hash_bytes(checksums.as_bytes()), first.into()]);
        let settings = MatchSettings::new(BATCH.min(games - first), seed);
        let key =
            format!("{} games of {checksums} from {first}, {nodes} nodes, {ms} ms, {rules}", settings.games);
        all.extend(session.batch(&key, limits, |on_game| {
            let mut kept = Vec::new();
            let keep = |game: &PlayedGame| {
                kept.push(DuelGame { side: game.side.index(), played: Played::of(&game.playout) });
                on_game();
            };
            play_match(players, &settings, session.stop, keep).or_else(refuse)?;
            session.check_stop().map(|()| kept)
        })?);
    }
    Ok(all)
}

/// The first-named player's score, over the pairs of games.
pub(crate) fn score(games: &[DuelGame]) -> Option<Mean> {
    let own = |game: &DuelGame| if game.side == 0 { game.played.score() } else { 1.0 - game.played.score() };
    Mean::of(games.chunks(2).map(|pair| (pair.iter().map(own).sum::<f64>() / 2.0, 1)))
}
