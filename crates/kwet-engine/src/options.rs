//! The settings that a front end can change, under either protocol.

use std::time::Duration;

use kwet_core::{Method, Skill};
use kwet_game::{MOST_MEN, same_name, suggestion};

/// A whole number within limits.
pub(crate) struct Spin {
    pub name: &'static str,
    pub min: u32,
    pub max: u32,
}

pub(crate) const HASH: Spin = Spin { name: "Hash", min: 1, max: 65_536 };
pub(crate) const THREADS: Spin = Spin { name: "Threads", min: 1, max: 256 };
pub(crate) const MULTI_PV: Spin = Spin { name: "MultiPV", min: 1, max: 500 };
pub(crate) const SKILL: Spin = Spin { name: "Skill Level", min: 0, max: 20 };
pub(crate) const OVERHEAD: Spin = Spin { name: "Move Overhead", min: 0, max: 5000 };
pub(crate) const TABLES: Spin = Spin { name: "Tables", min: 0, max: MOST_MEN as u32 };

const SPINS: [&Spin; 6] = [&HASH, &THREADS, &MULTI_PV, &SKILL, &OVERHEAD, &TABLES];
const OTHERS: [&str; 7] = ["UCI_Variant", "Rules", "Model", "Search", "UCI_ShowWDL", "Ponder", "Clear Hash"];

/// The options that say what is played, and by whom.
pub(crate) const DECISIVE: [&str; 3] = ["UCI_Variant", "Rules", "Model"];

/// An option's name as kwet spells it.
pub(crate) fn option_name(typed: &str) -> Result<&'static str, String> {
    let names = || SPINS.iter().map(|spin| spin.name).chain(OTHERS);
    let known = names().find(|known| same_name(known, typed));
    known.ok_or_else(|| format!("there is no option {typed:?}; {}", suggestion(typed, names())))
}

pub(crate) struct Options {
    pub megabytes: u32,
    pub threads: u32,
    pub method: Method,
    pub variations: u32,
    pub skill: Skill,
    pub overhead_ms: u32,
    pub table_men: u8,
    pub shows_wdl: bool,
}

impl Options {
    pub fn new(threads: usize, table_men: u8) -> Options {
        Options {
            megabytes: 128,
            threads: threads.clamp(1, THREADS.max as usize) as u32,
            method: Method::Auto,
            variations: 1,
            skill: Skill::FULL,
            overhead_ms: 20,
            table_men,
            shows_wdl: false,
        }
    }

    /// Sets a number, a flag or the search.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "Hash" => self.megabytes = HASH.read(value)?,
            "Threads" => self.threads = THREADS.read(value)?,
            "Search" => {
                self.method = value
                    .parse()
                    .map_err(|allowed| format!("Search cannot be {value:?}; it takes {allowed}"))?
            }
            "MultiPV" => self.variations = MULTI_PV.read(value)?,
            "Skill Level" => self.skill = Skill::new(SKILL.read(value)? as u8).unwrap_or_default(),
            "Move Overhead" => self.overhead_ms = OVERHEAD.read(value)?,
            "Tables" => self.table_men = TABLES.read(value)? as u8,
            "UCI_ShowWDL" => self.shows_wdl = flag(name, value)?,
            // `Ponder` only tells the front end that `go ponder` is understood.
            _ => drop(flag(name, value)?),
        }
        Ok(())
    }

    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_ms.into())
    }

    /// Each number with its present value.
    pub fn spins(&self) -> impl Iterator<Item = (&'static Spin, u32)> + use<> {
        let values = [
            self.megabytes,
            self.threads,
            self.variations,
            self.skill.level().into(),
            self.overhead_ms,
            self.table_men.into(),
        ];
        SPINS.into_iter().zip(values)
    }
}

impl Spin {
    fn read(&self, value: &str) -> Result<u32, String> {
        let Spin { name, min, max } = self;
        let number = value.parse().ok().filter(|number| (min..=max).contains(&number));
        number.ok_or_else(|| format!("{name} cannot be {value:?}; it takes {min} to {max}"))
    }
}

fn flag(name: &str, value: &str) -> Result<bool, String> {
    value
        .to_ascii_lowercase()
        .parse()
        .map_err(|_| format!("{name} cannot be {value:?}; it takes true or false"))
}
