//! Tunes search constants by SPSA (Spall, 1992). `docs/search.md` explains the method.
//!
//! `cargo run --release -p kwet-arena --example tune -- [--screen] RULES PLAYER PAIRS SEED [NAME=START:STEP]...`

use std::error::Error;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use kwet_arena::{MatchSettings, load_own_player, parse_player, play_match};
use kwet_core::{AnyGame, PlayerSpec, Registry, seeded_rng};
use kwet_stats::{Pairs, Sprt};
use rand::RngExt;

type Failure = Box<dyn Error + Send + Sync>;

/// The steps that a constant moves for each game of lead, at the start. It falls to a quarter of that.
const RATE: f64 = 0.06;

#[derive(Clone)]
struct Constant {
    name: String,
    value: f64,
    step: f64,
    range: (f64, f64),
    /// How a step up has fared against a step down.
    record: Pairs,
}

impl Constant {
    fn new(name: &str, value: f64, step: f64, range: (f64, f64)) -> Constant {
        Constant { name: name.into(), value, step, range, record: Pairs::default() }
    }

    /// With the log-likelihood ratio of a gain of 10 Elo to none.
    fn describe(&self) -> Option<String> {
        let (estimate, llr) = (self.record.estimate()?, Sprt::logistic(0.0, 10.0).ok()?.llr(&self.record));
        let (elo, low, high) = (estimate.elo?, estimate.elo_low?, estimate.elo_high?);
        let Constant { name, value, step, .. } = self;
        Some(format!(
            "{name:20}{value:8.3} ± {step:<6.2}{elo:+5.0} Elo [{low:+.0}, {high:+.0}], LLR {llr:+.2}"
        ))
    }
}

/// With no arguments, all of alpha-beta's.
fn constants(arguments: &[String], player: &PlayerSpec, game: &AnyGame) -> Result<Vec<Constant>, Failure> {
    let mut options = load_own_player(player, game)?.search_options().ok_or("only a model has constants")?;
    let known = options.alphabeta.constants().into_iter().map(|constant| {
        let range = ((*constant.range.start()).into(), (*constant.range.end()).into());
        Constant::new(constant.name, (*constant.value).into(), constant.step.into(), range)
    });
    let known = Vec::from_iter(known);
    let typed = |text: &String| -> Result<Constant, Failure> {
        let parts = text.split_once('=').and_then(|(name, rest)| Some((name, rest.split_once(':')?)));
        let (name, (value, step)) = parts.ok_or("a constant is given as NAME=START:STEP")?;
        let range =
            known.iter().find(|constant| constant.name == name).map_or((0.001, 1e6), |known| known.range);
        Ok(Constant::new(name, value.parse()?, step.parse()?, range))
    };
    if arguments.is_empty() {
        return Ok(known);
    }
    arguments.iter().map(typed).collect()
}

/// The options of a player whose constants are each `shifts` steps from their values.
fn options(constants: &[Constant], shifts: impl Iterator<Item = f64>) -> String {
    let option = |(Constant { name, value, step, range, .. }, shift): (&Constant, f64)| {
        format!(",option.{name}={:.4}", (value + shift * step).clamp(range.0 + 1e-4, range.1 - 1e-4))
    };
    constants.iter().zip(shifts).map(option).collect()
}

fn main() -> Result<(), Failure> {
    let mut arguments = Vec::from_iter(std::env::args().skip(1));
    let is_screening = arguments.extract_if(.., |argument| argument == "--screen").count() > 0;
    let [rules, player, pairs, seed, rest @ ..] = &arguments[..] else {
        return Err("usage: tune [--screen] RULES PLAYER PAIRS SEED [NAME=START:STEP]...".into());
    };
    let (game, pairs, seed) =
        (Registry::standard().game(rules)?, pairs.parse::<u64>()?, seed.parse::<u64>()?);
    let (shared, begun) = (Mutex::new(constants(rest, &parse_player(player)?, &game)?), AtomicU64::new(0));
    let lock = || shared.lock().expect("no thread panics");

    // Each thread plays pairs of its own, so none waits for another's long game.
    let work = || -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        for pair in std::iter::repeat_with(|| begun.fetch_add(1, Relaxed)).take_while(|&pair| pair < pairs) {
            let (now, mut rng) = (lock().clone(), seeded_rng(seed, &[pair]));
            let signs = Vec::from_iter(now.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }));
            let shifted = |way: f64| {
                let options = options(&now, signs.iter().map(|sign| way * sign));
                load_own_player(&parse_player(&format!("{player}{options}"))?, &game)
            };
            let (players, mut settings) =
                ([&shifted(1.0)?, &shifted(-1.0)?], MatchSettings::new(2, rng.random()));
            settings.adjudicates = true;
            let result = pool.install(|| play_match(players, &settings, &AtomicBool::new(false), |_| {}))?;
            let lead = result.wins as f64 - result.losses as f64;
            let rate = if is_screening { 0.0 } else { RATE / (1.0 + 3.0 * pair as f64 / pairs as f64) };
            for (Constant { value, step, range, record, .. }, sign) in lock().iter_mut().zip(signs) {
                *value = (*value + rate * lead * sign * *step).clamp(range.0, range.1);
                record.count((2.0 + lead * sign) as usize, 0);
            }
            if pair % 200 == 199 || pair + 1 == pairs {
                let lines = Vec::from_iter(lock().iter().filter_map(Constant::describe));
                eprintln!("After {} pairs:\n{}", pair + 1, lines.join("\n"));
            }
        }
        Ok(())
    };
    rayon::broadcast(|_| work()).into_iter().collect::<Result<(), _>>()?;
    println!("{player}{}", options(&lock(), std::iter::repeat(0.0)));
    Ok(())
}
