//! Speed, measured on the real loop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kwet_core::TableSource;
use kwet_game::{Game, seeded_rng};
use kwet_model::{Experience, Model, Network, Weights};
use kwet_net::{Device, Processor};
use kwet_selfplay::{BatchedSelfPlay, ShardSamples};
use serde::Serialize;

use crate::alarm::with_alarm;
use crate::learner::{Learner, Round, first_weights};
use crate::local::{Local, is_batched, lane};
use crate::resources::Resources;
use crate::source::Source;
use crate::{Activity, GpuCheck, Overrides, TrainError, hardware, memory, recipe};

/// What [`bench`] measured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bench {
    /// The rates.
    #[serde(flatten)]
    pub activity: Activity,
    /// With games in flight, the positions that were evaluated in self-play.
    pub evaluations_per_second: Option<f64>,
    /// The evaluator's kernel, or `burn` with games in flight.
    pub kernel: &'static str,
    /// The network's hidden units or channels.
    pub width: usize,
    /// Its residual blocks.
    pub blocks: usize,
    /// The positions in a batch of self-play.
    pub selfplay_batch: usize,
    /// The positions in a training step.
    pub train_batch: usize,
    /// The GPU, if one was used.
    pub gpu: Option<GpuCheck>,
    /// Why `auto` passed over a device, if it did.
    #[serde(skip)]
    pub fallback_note: Option<String>,
}

/// Runs the default recipe with `overrides` on the current rayon pool for about `time`, and saves nothing. It starts from
/// `model`, if there is one.
///
/// # Errors
/// If the model does not fit the game or the overrides, or the device cannot be used.
pub fn bench<G: Game>(
    game: &G,
    model: Option<&Model>,
    overrides: &Overrides,
    device: Device,
    tables: &TableSource,
    time: Duration,
    stop: &AtomicBool,
) -> Result<Bench, TrainError> {
    let (config, processor) = recipe::new_run(game, overrides, model, device, true)?;
    memory::check(&config.shape::<G>()?, config.replay.batch, processor.is_gpu())?;
    let (weights, sizes) =
        (first_weights::<G>(&config, model)?, [lane::<G>(&config.selfplay), config.replay.batch]);
    let shape = weights.shape();
    let is_batched = is_batched(shape, &config.selfplay);
    let gpu = hardware::check(game, &processor, shape, sizes, stop)?;
    let mut learner = Learner::starting_from(game, config, &weights, &processor);
    learner.resources = Resources::fetch(game, &learner.config.tables, tables, None)?;
    let mut bench = Bench {
        activity: learner.tally.activity(),
        evaluations_per_second: None,
        kernel: "burn",
        width: shape.width,
        blocks: shape.blocks,
        selfplay_batch: if is_batched { sizes[0] } else { 1 },
        train_batch: sizes[1],
        gpu,
        fallback_note: processor.fallback_note(),
    };
    if is_batched {
        processor.guard(|| measure_training(&mut learner, time / 3, stop, &mut bench))??;
        // A stop may have left the trainer behind.
        if !stop.load(Ordering::Relaxed) {
            processor.guard(|| measure_fleet(&learner, &processor, time / 3, stop, &mut bench))?;
        }
    } else {
        let mut source = Source::Local(Box::new(Local::new(
            learner.config.selfplay(&learner.game, &learner.resources),
            &processor,
            false,
        )));
        let started = Instant::now();
        while processor.guard(|| learner.round(&mut source, false, stop, &mut drop, |_| Ok(())))??
            == Round::Done
            && started.elapsed() < time
        {}
        (bench.activity, bench.kernel) = (learner.tally.activity(), Network::new(&learner.player).kernel());
    }
    Ok(bench)
}

/// A residual network's games take minutes, so it learns from those of a sparse one. The first lesson is not timed.
fn measure_training<G: Game>(
    learner: &mut Learner<G>,
    time: Duration,
    stop: &AtomicBool,
    bench: &mut Bench,
) -> Result<(), TrainError> {
    let sparse = Weights::untrained::<G>(32, 0.2, &mut seeded_rng(0, &[]));
    let network = Network::new(&Model::new(learner.game.rules(), &sparse, Experience::default()));
    let Some(shard) =
        learner.config.selfplay(&learner.game, &learner.resources).play(&network, 0, 0..128, stop, || {}).0
    else {
        return Ok(());
    };
    learner.window.push(
        ShardSamples::of(&learner.game, &shard, &learner.config.targets, None)
            .expect("self-play games are legal"),
    );
    let (mut started, mut steps) = (None, 1);
    while started.is_none_or(|started: Instant| started.elapsed() < time || learner.tally.samples == 0) {
        let lesson = Instant::now();
        if learner.take_steps(steps, steps, stop)? != Round::Done || stop.load(Ordering::Relaxed) {
            break;
        }
        if started.is_none() {
            (started, learner.tally) = (Some(Instant::now()), Default::default());
        }
        // A GPU gets as many steps at a time as a round would give it, and a CPU is not kept long past the time.
        steps *= if lesson.elapsed() < time / 8 { 2 } else { 1 };
    }
    learner.tally.training = started.map_or(Duration::ZERO, |started| started.elapsed());
    bench.activity = learner.tally.activity();
    Ok(())
}

/// The first stretch is not timed: it takes the games past their set-ups.
fn measure_fleet<G: Game>(
    learner: &Learner<G>,
    processor: &Processor,
    time: Duration,
    stop: &AtomicBool,
    bench: &mut Bench,
) {
    let mut batched =
        BatchedSelfPlay::new(&learner.config.selfplay(&learner.game, &learner.resources), 0..u64::MAX);
    let network = processor.evaluator(&learner.model().weights(), bench.selfplay_batch);
    let [(before, started), (after, ended)] = [(); 2].map(|()| {
        let deadline = Some(Instant::now() + time);
        with_alarm(deadline, stop, |stop| batched.play(&network, 0, 0..u32::MAX.into(), stop, || {}));
        (batched.work(), Instant::now())
    });
    let (activity, seconds) = (&mut bench.activity, (ended - started).as_secs_f64());
    activity.selfplay_seconds = seconds;
    activity.sims_per_second = (after.simulations - before.simulations) as f64 / seconds;
    activity.positions_per_second = (after.positions - before.positions) as f64 / seconds;
    bench.evaluations_per_second = Some((after.evaluations - before.evaluations) as f64 / seconds);
}
