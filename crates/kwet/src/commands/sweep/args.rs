//! The arguments of `kwet sweep`, and the settings that they spell.

use std::path::PathBuf;

use kwet_game::same_name;
use kwet_train::{Launcher, Overrides};

use crate::commands::flags::{Play, RULES_HELP};
use crate::failure::{Failure, Outcome};

const MOST_SETTINGS: usize = 64;
/// The sweep sets these itself.
const OWN_KEYS: [&str; 7] =
    ["rules", "seed", "minutes", "generations", "threads", "init.model", "init.checksum"];

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = RULES_HELP)]
    pub rules: String,

    /// A config key and the values to try. With several, every combination is tried
    #[arg(long, value_name = "KEY=V1,V2", required = true)]
    vary: Vec<String>,

    /// Change a config key for every model
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,

    /// Models to train for each setting
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=100))]
    pub seeds: u16,

    /// Train each model for this long [default: 1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub minutes: Option<f64>,

    /// Train each for N generations in place of that, which gives the same models on any machine that is alike
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u32).range(1..))]
    pub generations: Option<u32>,

    /// Start every model from the weights of a model, of a run or of `builtin`
    #[arg(long, value_name = "MODEL")]
    pub init: Option<PathBuf>,

    /// Start every model as a copy of this run
    #[arg(long, value_name = "RUN", conflicts_with = "init")]
    pub fork: Option<PathBuf>,

    /// What plays the training games: local or slurm
    #[arg(long, default_value = "local")]
    pub launcher: Launcher,

    /// Games to rate each model
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u32).range(3..=1_000_000))]
    pub games: u32,

    /// Simulations a move in those games
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    pub nodes: u32,

    /// Milliseconds a move in place of that, which is fairer to networks of different sizes
    #[arg(long, value_name = "T", conflicts_with = "nodes", value_parser = clap::value_parser!(u32).range(1..))]
    pub ms: Option<u32>,

    /// The folder for the runs and the report; a begun one resumes or grows [default: one under studies/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub play: Play,
}

/// `overrides` with `assignments`, which must not be of the sweep's own keys.
pub fn with(mut overrides: Overrides, assignments: &[String]) -> Outcome<Overrides> {
    for assignment in assignments {
        overrides.set(assignment)?;
        let key = assignment.split('=').next().unwrap_or_default().trim();
        if OWN_KEYS.iter().any(|own| same_name(own, key)) {
            return Err(Failure::bad_input(format!("a sweep sets {key} itself; see its flags")));
        }
    }
    Ok(overrides)
}

impl Args {
    /// The assignments of each setting.
    pub fn settings(&self) -> Outcome<Vec<Vec<String>>> {
        let (mut settings, mut keys) = (vec![Vec::new()], Vec::new());
        for vary in &self.vary {
            let (key, values) = vary
                .split_once('=')
                .ok_or_else(|| Failure::bad_input(format!("{vary:?} is not of the form KEY=V1,V2")))?;
            let values =
                Vec::from_iter(values.split(',').map(|value| format!("{}={}", key.trim(), value.trim())));
            if keys.iter().any(|earlier: &&str| same_name(earlier, key)) {
                return Err(Failure::bad_input(format!(
                    "{key} is varied twice; give all its values at once"
                )));
            } else if settings.len() * values.len() > MOST_SETTINGS {
                return Err(Failure::bad_input(format!("a sweep may have up to {MOST_SETTINGS} settings")));
            }
            keys.push(key);
            let extended = |earlier: &Vec<String>| {
                Vec::from_iter(
                    values.iter().map(|value| [&earlier[..], std::slice::from_ref(value)].concat()),
                )
            };
            settings = settings.iter().flat_map(extended).collect();
        }
        if settings.len() < 2 {
            return Err(Failure::bad_input(
                "a sweep needs at least two settings, such as --vary replay.reuse=1.5,3",
            ));
        }
        settings.iter().try_for_each(|setting| with(Overrides::default(), setting).map(drop))?;
        Ok(settings)
    }
}
