//! The flags and the help that several commands share.

use crate::failure::{Failure, Outcome};

pub const RULES_HELP: &str =
    "A preset with optional overrides, such as sittuyin:sitke_moves=WF, or a TOML file of rules";

pub const PLAYERS_HELP: &str = "A player is NAME[,KEY=VALUE]...
  NAME  random, minimax, builtin, a .kwet model, a run folder, RUN,generation=N, or uci:COMMAND
  KEY   nodes (400 if there is no other limit), ms, clock (such as 2+0.02), setup (head, random, an opening or a list),
        search (auto, mcts or alphabeta), threads, tables (the men in its endgame tables), book (a PGN or PDN file to follow),
        timeout (seconds), or option.NAME";

/// The flags of whatever plays games.
#[derive(clap::Args)]
pub struct Play {
    /// With node limits, a seed gives the same games at any thread count [default: 1]
    #[arg(long)]
    seed: Option<u64>,

    /// [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Play {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// Runs `work` on a pool of the threads asked for.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
        in_pool(self.threads.map(usize::from), work)
    }

    /// These flags as config keys.
    pub fn edit(&self, overrides: &mut kwet_train::Overrides) -> Outcome {
        set_if_given(overrides, "seed", self.seed)?;
        set_if_given(overrides, "threads", self.threads)
    }
}

pub fn set_if_given(
    overrides: &mut kwet_train::Overrides,
    key: &str,
    flag: Option<impl std::fmt::Display>,
) -> Outcome {
    Ok(flag.map_or(Ok(()), |value| overrides.set(&format!("{key}={value}")))?)
}

pub fn in_pool<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(16 << 20).build();
    pool.map_err(|error| Failure::Other(format!("cannot start threads: {error}")))?.install(work)
}

pub const SETUP_HELP: &str = "A SETUP is a named opening such as myin-shin, a list such as \"Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1\" \
    or \"Mi F2, Sk E3, ...\", or a FEN.";
