//! The settings that a front end can change, under either protocol.

use std::time::Duration;

use kwet_arena::PlayerSpec;
use kwet_game::{Rules, same_name, suggestion};

use crate::Skill;
use crate::session::Session;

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

const SPINS: [&Spin; 5] = [&HASH, &THREADS, &MULTI_PV, &SKILL, &OVERHEAD];
const OTHERS: [&str; 6] = ["UCI_Variant", "Rules", "Model", "UCI_ShowWDL", "Ponder", "Clear Hash"];

/// The options that say what is played, and by whom.
const DECISIVE: [&str; 3] = ["UCI_Variant", "Rules", "Model"];

/// Front ends referee `sittuyin` by Fairy-Stockfish's rules, so kwet's default preset goes by its alias.
const RENAMED: [(&str, &str); 2] = [("sittuyin", "sittuyin-modern"), ("sittuyin-federation", "sittuyin")];

/// What front ends call a preset.
pub(crate) fn variant_name(preset: &str) -> &str {
    RENAMED.iter().find(|(_, ours)| *ours == preset).map_or(preset, |(theirs, _)| theirs)
}

pub(crate) struct Options {
    pub megabytes: u32,
    pub threads: u32,
    pub variations: u32,
    pub skill: Skill,
    pub overhead_ms: u32,
    pub shows_wdl: bool,
}

impl Options {
    pub fn new(threads: usize) -> Options {
        Options {
            megabytes: 128,
            threads: threads.clamp(1, THREADS.max as usize) as u32,
            variations: 1,
            skill: Skill::FULL,
            overhead_ms: 20,
            shows_wdl: false,
        }
    }

    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_ms.into())
    }

    /// Each number with its present value.
    pub fn spins(&self) -> impl Iterator<Item = (&'static Spin, u32)> + use<> {
        let values =
            [self.megabytes, self.threads, self.variations, self.skill.level().into(), self.overhead_ms];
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

impl Session<'_> {
    /// Changes one setting. A refused model or set of rules stays in the way of any move, until it is put right.
    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let names = || SPINS.iter().map(|spin| spin.name).chain(OTHERS);
        let Some(name) = names().find(|known| same_name(known, name)) else {
            return Err(format!("there is no option {name:?}; {}", suggestion(name, names())));
        };
        let result = self.change(name, value);
        match &result {
            Err(problem) if DECISIVE.contains(&name) => drop(self.refused.insert(name, problem.clone())),
            _ => drop(self.refused.remove(name)),
        }
        result
    }

    fn change(&mut self, name: &str, value: &str) -> Result<(), String> {
        let is_empty = matches!(value, "" | "<empty>");
        let sizes = (self.options.megabytes, self.options.threads);
        match name {
            "Hash" => self.options.megabytes = HASH.read(value)?,
            "Threads" => self.options.threads = THREADS.read(value)?,
            "MultiPV" => self.options.variations = MULTI_PV.read(value)?,
            "Skill Level" => self.options.skill = Skill::new(SKILL.read(value)? as u8).unwrap_or_default(),
            "Move Overhead" => self.options.overhead_ms = OVERHEAD.read(value)?,
            "UCI_ShowWDL" => self.options.shows_wdl = flag(name, value)?,
            // It only tells the front end that `go ponder` is understood.
            "Ponder" => drop(flag(name, value)?),
            "Clear Hash" => self.board.clear(),
            "Model" if is_empty => self.set_player(self.startup.player.clone())?,
            "Model" => self.set_player(value.parse::<PlayerSpec>().map_err(|error| error.to_string())?)?,
            // Front ends send every option back, with its default if the user left it alone.
            "Rules" if is_empty => {}
            "Rules" => self.set_rules(&self.parse_rules(value)?)?,
            _ => self.set_variant(value)?,
        }
        if sizes != (self.options.megabytes, self.options.threads) {
            self.configure();
        }
        Ok(())
    }

    fn parse_rules(&self, text: &str) -> Result<Rules, String> {
        Rules::parse(text, self.startup.rulebooks).map_err(|error| error.to_string())
    }

    fn set_variant(&mut self, name: &str) -> Result<(), String> {
        let renamed =
            RENAMED.iter().chain([&("normal", "chess")]).find(|(theirs, _)| same_name(theirs, name));
        self.set_rules(&self.parse_rules(renamed.map_or(name, |(_, ours)| ours))?)
    }
}
