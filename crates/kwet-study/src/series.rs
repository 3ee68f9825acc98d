//! Series of games of a player against itself, which is how openings and rules are studied.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use kwet_arena::{PlayoutSettings, Referee};
use kwet_core::{Arranger, Board, PlayerConfig, Termination, play_setup};
use kwet_game::{Action, SeededRng, seeded_rng};
use kwet_record::{Heading, Record};
use kwet_store::stream_atomically;
use rayon::prelude::*;

use crate::error::{Result, refuse};
use crate::explore::Guide;
use crate::game_table::{Circumstances, game_table};
use crate::played::{Played, Sample};
use crate::session::countable;
use crate::{Session, StudyError, StudyFolder};

/// 20 varied plies, and a cap of 2,000.
pub const DEFAULT_PLAYOUT: PlayoutSettings = PlayoutSettings { varied_plies: 20, max_plies: 2000 };

/// Games in one entry of the journal.
const BATCH: u64 = 16;
const WRITTEN_AT_ONCE: usize = 256;
/// A study holds its games in memory, at about 2 KB each.
const MAX_GAMES: u64 = 500_000;
/// Above this share of repeats, the games say noticeably less than their number suggests.
const NOTABLE_REPEATS: f64 = 0.1;
/// About the length of a self-play game of any of the three.
const TYPICAL_PLIES: f64 = 150.0;
const TRIAL_TIME: Duration = Duration::from_millis(300);

/// How one side sets up its pieces: by a player, or else from a list.
pub(crate) type Way = (PlayerConfig, Vec<Vec<Action>>);

/// Games that differ only by chance.
#[derive(Clone)]
pub(crate) struct Series {
    /// Names its streams of chance and its entries in the journal.
    pub id: [u64; 3],
    /// Tells apart the journal's entries for the models of a player who may train on.
    pub stamp: String,
    pub games: u64,
    pub opening: Option<String>,
    pub start: Board,
    /// Plays on from there first.
    pub guide: Option<Arc<Guide>>,
    pub ways: [Way; 2],
    /// It plays both sides.
    pub player: PlayerConfig,
}

impl Series {
    /// From the start of the game, with the player's own set-ups.
    pub fn new(id: [u64; 3], games: u64, player: &PlayerConfig) -> Self {
        let ways = [(); 2].map(|()| (player.clone(), Vec::new()));
        Series {
            id,
            stamp: String::new(),
            games,
            opening: None,
            start: player.game().board(),
            guide: None,
            ways,
            player: player.clone(),
        }
    }

    fn key(&self, games: &Range<u64>) -> String {
        batch_key(self.id, games) + &self.stamp
    }

    fn referee(&self, settings: PlayoutSettings) -> Referee<'_> {
        Referee::new(&[&self.player], settings, None)
    }

    fn play(&self, referee: &mut Referee<'_>, rng: SeededRng, stop: &dyn Fn() -> bool) -> Result<Played> {
        let (mut board, rngs) = (self.start.clone(), &mut [rng]);
        self.guide.iter().for_each(|guide| guide.steer(&mut board, &mut rngs[0], stop));
        play_setup(
            &mut board,
            self.ways.each_ref().map(|(player, listed)| Arranger { player, listed }),
            rngs,
        );
        countable(referee.play(board, |_, _| 0, rngs, stop), &self.player).map(|playout| Played::of(&playout))
    }

    fn batch(
        &self,
        range: Range<u64>,
        settings: PlayoutSettings,
        session: &Session<'_>,
    ) -> Result<Vec<Played>> {
        session.batch(&self.key(&range), self.player.limits(), |on_game| {
            let mut referee = self.referee(settings);
            let play = |index| {
                let rng = seeded_rng(session.provenance.seed, &[&self.id[..], &[index]].concat());
                self.play(&mut referee, rng, &|| session.is_stopped()).inspect(|_| on_game())
            };
            range.map(play).collect()
        })
    }

    fn record(&self, game: &Played, round: String, seed: u64) -> Result<Record> {
        let mut board = self.start.restarted();
        for text in game.moves.split_whitespace() {
            board.play_written(text).map_err(StudyError::Journal)?;
        }
        let heading = Heading {
            event: format!("kwet, seed {seed}"),
            round: Some(round),
            players: [self.player.name(); 2],
            opening: self.opening.as_deref(),
        };
        let termination = if game.is_capped() { Termination::PlyCap } else { Termination::Normal };
        Ok(Record::of_game(board, &heading, &termination))
    }
}

fn batch_key(id: [u64; 3], games: &Range<u64>) -> String {
    format!("games {games:?} of {id:?}")
}

/// The games of a series that `folder` has, from the first on.
pub(crate) fn games_kept(folder: &StudyFolder, id: [u64; 3]) -> u64 {
    let mut kept = 0;
    while folder.has(&batch_key(id, &(kept..kept + BATCH))) {
        kept += BATCH;
    }
    (kept + 1..kept + BATCH).rfind(|&end| folder.has(&batch_key(id, &(kept..end)))).unwrap_or(kept)
}

pub(crate) fn check_size(games: u64) -> Result<()> {
    match games {
        0 => refuse("a study needs at least one game"),
        1..=MAX_GAMES => Ok(()),
        _ => refuse(format!("{games} games are over the limit of {MAX_GAMES} for one study")),
    }
}

/// Adds whole batches to the journal for about `time`, and gives the number of games that it then has.
pub(crate) fn play_for(
    series: &Series,
    time: Duration,
    settings: PlayoutSettings,
    session: &Session<'_>,
) -> Result<u64> {
    let (began, kept) = (Instant::now(), games_kept(session.folder, series.id) / BATCH * BATCH);
    let next = AtomicU64::new(kept);
    let take = |first: u64| {
        Some(first + BATCH).filter(|&end| end <= MAX_GAMES && (first == kept || began.elapsed() < time))
    };
    (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| {
        while let Ok(first) = next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take) {
            series.batch(first..first + BATCH, settings, session)?;
        }
        Ok::<_, StudyError>(())
    })?;
    Ok(next.into_inner())
}

/// The games of each series. They are also written as records and as a table, to files of this `name`.
pub(crate) fn play_all(
    all: &[Series],
    name: &str,
    settings: PlayoutSettings,
    session: &mut Session<'_>,
) -> Result<Vec<Vec<Played>>> {
    let mut batches = Vec::new();
    for (place, series) in all.iter().enumerate() {
        let firsts = (0..series.games).step_by(BATCH as usize);
        batches.extend(firsts.map(|first| (place, first..series.games.min(first + BATCH), Vec::new())));
    }
    // Those that are kept come first, so that the time left is known from the first new game on.
    let (kept, new): (Vec<_>, _) =
        batches.iter_mut().partition(|(place, range, _)| session.folder.has(&all[*place].key(range)));
    kept.into_iter().chain(new).par_bridge().try_for_each(|(place, range, games)| {
        all[*place].batch(range.clone(), settings, session).map(|batch| *games = batch)
    })?;

    let mut games = vec![Vec::new(); all.len()];
    batches.into_iter().for_each(|(place, _, batch)| games[place].extend(batch));
    all.iter().for_each(|series| session.credit(&series.player));
    warnings(&games, settings).for_each(|warning| session.warn(warning));
    write_games(all, &games, name, session)?;
    Ok(games)
}

fn warnings(games: &[Vec<Played>], settings: PlayoutSettings) -> impl Iterator<Item = String> + use<> {
    let samples = Vec::from_iter(games.iter().map(Sample::of));
    let total: usize = games.iter().map(Vec::len).sum();
    let repeats = total - samples.iter().map(|sample| sample.0.len()).sum::<usize>();
    let repeated = (repeats as f64 > NOTABLE_REPEATS * total as f64).then(|| {
        format!(
            "{repeats} of the {total} games repeat another, and add nothing to the certainty of any figure"
        )
    });
    let (capped, plies) = (samples.iter().map(Sample::capped).sum::<u64>(), settings.max_plies);
    let cut = (capped > 0).then(|| {
        format!("{capped} of the {total} games were cut short at {plies} plies, and count as draws")
    });
    repeated.into_iter().chain(cut)
}

fn write_games(all: &[Series], games: &[Vec<Played>], name: &str, session: &Session<'_>) -> Result<()> {
    let parts = all.iter().zip(games).zip(1..).flat_map(|((series, games), place)| {
        games.chunks(WRITTEN_AT_ONCE).zip((1..).step_by(WRITTEN_AT_ONCE)).map(move |(games, first)| {
            let write = |(index, game)| {
                session.check_stop()?;
                Ok(series
                    .record(game, format!("{place}.{}", first + index), session.provenance.seed)?
                    .to_text(&[]))
            };
            games.par_iter().enumerate().map(write).collect::<Result<String>>()
        })
    });
    stream_atomically(
        &session.folder.path().join(format!("{name}.{}", Record::extension(&all[0].start))),
        parts,
    )?;
    let rows = all.iter().zip(games).zip(1..).flat_map(|((series, games), place)| {
        let about = move |number| Circumstances {
            round: format!("{place}.{number}"),
            rules: series.player.game().rules(),
            opening: series.opening.as_deref().unwrap_or_default(),
            players: [series.player.name(); 2],
            nodes: series.player.limits().nodes,
        };
        (1..).map(about).zip(games)
    });
    session.folder.write(&format!("{name}.csv"), game_table(rows).to_csv())?;
    Ok(())
}

/// Roughly how long one thread takes over a game, from a few short games.
///
/// # Errors
/// If an outside engine fails, or `stop` is set.
pub fn seconds_per_game(player: &PlayerConfig, stop: &AtomicBool) -> Result<f64> {
    let series = Series::new([0; 3], 1, player);
    let mut referee = series.referee(DEFAULT_PLAYOUT);
    let (mut plies, mut time) = (0, Duration::ZERO);
    // Short games, since a hurried turn would say nothing of the cost of a whole one.
    for max_plies in [1, 4, 16, 64, 64, 64] {
        referee.settings.max_plies = max_plies;
        let began = Instant::now();
        plies +=
            series.play(&mut referee, seeded_rng(plies.into(), &[]), &|| stop.load(Ordering::Relaxed))?.plies;
        time += began.elapsed();
        if time > TRIAL_TIME {
            break;
        }
    }
    Ok(time.as_secs_f64() / f64::from(plies.max(1)) * TYPICAL_PLIES)
}
