//! Tunes search constants by SPSA (Spall, 1992). `docs/search.md` explains the method.
//!
//! `cargo run --release -p kwet-arena --example tune -- RULES PLAYER PAIRS SEED [NAME=START:STEP]...`

use std::error::Error;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use kwet_arena::{MatchSettings, load_own_player, parse_player, play_match};
use kwet_core::{AnyGame, PlayerSpec, Registry, seeded_rng};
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
}

/// With no arguments, all of alpha-beta's.
fn constants(arguments: &[String], player: &PlayerSpec, game: &AnyGame) -> Result<Vec<Constant>, Failure> {
    let mut options = load_own_player(player, game)?.search_options().ok_or("only a model has constants")?;
    let known = options.alphabeta.constants().into_iter().map(|constant| Constant {
        name: constant.name.into(),
        value: (*constant.value).into(),
        step: constant.step.into(),
        range: ((*constant.range.start()).into(), (*constant.range.end()).into()),
    });
    let known = Vec::from_iter(known);
    let typed = |text: &String| -> Result<Constant, Failure> {
        let parts = text.split_once('=').and_then(|(name, rest)| Some((name, rest.split_once(':')?)));
        let (name, (value, step)) = parts.ok_or("a constant is given as NAME=START:STEP")?;
        let range =
            known.iter().find(|constant| constant.name == name).map_or((0.001, 1e6), |known| known.range);
        Ok(Constant { name: name.into(), value: value.parse()?, step: step.parse()?, range })
    };
    if arguments.is_empty() {
        return Ok(known);
    }
    arguments.iter().map(typed).collect()
}

/// The options of a player whose constants are each `shifts` steps from their values.
fn options(constants: &[Constant], shifts: impl Iterator<Item = f64>) -> String {
    let option = |(Constant { name, value, step, range }, shift): (&Constant, f64)| {
        format!(",option.{name}={:.4}", (value + shift * step).clamp(range.0 + 1e-4, range.1 - 1e-4))
    };
    constants.iter().zip(shifts).map(option).collect()
}

fn main() -> Result<(), Failure> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [rules, player, pairs, seed, rest @ ..] = &arguments[..] else {
        return Err("usage: tune RULES PLAYER PAIRS SEED [NAME=START:STEP]...".into());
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
            let gain =
                (result.wins as f64 - result.losses as f64) * RATE / (1.0 + 3.0 * pair as f64 / pairs as f64);
            for (Constant { value, step, range, .. }, sign) in lock().iter_mut().zip(signs) {
                *value = (*value + gain * sign * *step).clamp(range.0, range.1);
            }
            if pair % 200 == 199 {
                eprintln!("{} pairs: {}", pair + 1, options(&lock(), std::iter::repeat(0.0)));
            }
        }
        Ok(())
    };
    rayon::broadcast(|_| work()).into_iter().collect::<Result<(), _>>()?;
    println!("{player}{}", options(&lock(), std::iter::repeat(0.0)));
    Ok(())
}
