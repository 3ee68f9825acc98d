//! The text that names a player.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use kwet_game::{MOST_MEN, same_name, suggestion};

use crate::{Clock, Limits, Method, PlayerError, Setup};

/// As long as the longest path.
pub(super) const MAX_BYTES: usize = 4096;
/// The limit of a player who is given none.
const DEFAULT_NODES: u64 = 400;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// What is kept of a clock in each turn, against a busy machine.
const OVERHEAD: Duration = Duration::from_millis(2);

/// What a player's name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// Any legal turn.
    Random,
    /// Alpha-beta on material.
    Minimax,
    /// The shipped model for the rules.
    Builtin,
    /// A model's file, or a run's folder.
    Path(PathBuf),
    /// An outside engine's program and its arguments.
    Uci(Vec<String>),
}

/// A player, as `NAME[,generation=N][,nodes=N][,ms=N][,clock=S+S][,timeout=S][,setup=SETUP][,search=METHOD][,threads=N][,tables=N][,book=FILE][,option.KEY=VALUE]...`.
///
/// `NAME` is `random`, `minimax`, `builtin`, a model file, a run folder or `uci:COMMAND`. A comma inside
/// quotes belongs to the name or value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerSpec {
    /// As it was written, quotes and all.
    pub(crate) name: String,
    pub(crate) source: Source,
    pub(crate) generation: Option<u64>,
    pub(crate) nodes: Option<u32>,
    pub(crate) ms: Option<u32>,
    pub(crate) clock: Option<Clock>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) setup: Option<Setup>,
    pub(crate) search: Option<Method>,
    pub(crate) threads: Option<u16>,
    pub(crate) tables: Option<u8>,
    pub(crate) book: Option<String>,
    pub(crate) options: Vec<(String, String)>,
}

impl PlayerSpec {
    /// Reads `text`, in which a comma also belongs to the name if `is_path` says that the name is then a file's.
    ///
    /// # Errors
    /// If a key or its value is not known.
    pub fn parse_with(text: &str, is_path: impl Fn(&str) -> bool) -> Result<PlayerSpec, PlayerError> {
        if text.len() > MAX_BYTES {
            return Err(PlayerError::TooLong);
        }
        let spec = PlayerSpec::read(text, is_path)?;
        // Studies keep a player as text, in which a stray quote could pair up with another.
        let written = spec.to_string();
        if PlayerSpec::read(&written, |_| false).is_ok_and(|again| again.to_string() == written) {
            return Ok(spec);
        }
        let allowed = "text whose quotes pair up".into();
        Err(PlayerError::BadValue { key: "a player".into(), value: text.into(), allowed })
    }

    fn read(text: &str, is_path: impl Fn(&str) -> bool) -> Result<PlayerSpec, PlayerError> {
        // A line break would end one UCI command and begin another.
        if text.trim().contains(char::is_control) {
            let allowed = "one line of text".into();
            return Err(PlayerError::BadValue { key: "a player".into(), value: text.into(), allowed });
        }
        let mut parts = split(text);
        let ends = std::iter::once(text.len()).chain(text.rmatch_indices(',').map(|(at, _)| at));
        let mut starts = ends.map(|end| &text[..end]);
        let (name, source) = match starts.find(|start| is_path(start)).filter(|path| *path != parts[0]) {
            Some(path) => {
                parts = split(&text[path.len()..]);
                (quoted(path), Source::Path(path.into()))
            }
            None => (parts[0].into(), source(parts[0])?),
        };
        let mut spec = PlayerSpec {
            name,
            source,
            generation: None,
            nodes: None,
            ms: None,
            clock: None,
            timeout: None,
            setup: None,
            search: None,
            threads: None,
            tables: None,
            book: None,
            options: Vec::new(),
        };
        parts[1..].iter().filter(|part| !part.is_empty()).try_for_each(|part| spec.assign(part))?;
        Ok(spec)
    }

    /// The name as it was written, without the keys.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the name stands for.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Each `option.KEY`, with its value.
    pub fn options(&self) -> &[(String, String)] {
        &self.options
    }

    /// The limits on the player's first turn: 400 nodes if none was given.
    pub fn limits(&self) -> Limits {
        Limits {
            nodes: if self.is_limited() { self.nodes.map(u64::from) } else { Some(DEFAULT_NODES) },
            depth: None,
            time: self.ms.map(|ms| Duration::from_millis(ms.into())),
            clocks: self.clock.map(|clock| [clock; 2]),
            overhead: OVERHEAD,
        }
    }

    /// The same player on `clock`, unless it has a limit of its own.
    #[must_use]
    pub fn or_clock(self, clock: Clock) -> PlayerSpec {
        if self.is_limited() { self } else { PlayerSpec { clock: Some(clock), ..self } }
    }

    /// The model file or run folder that it names, if it names one.
    pub fn path(&self) -> Option<&Path> {
        if let Source::Path(path) = &self.source { Some(path) } else { None }
    }

    /// The generation of that run that it names, if it names one.
    pub fn generation(&self) -> Option<u64> {
        self.generation
    }

    /// Whether it only says which model to take, and nothing of how that plays.
    pub fn is_only_a_name(&self) -> bool {
        PlayerSpec { generation: None, ..self.clone() }.to_string() == self.name
    }

    /// The same limits and options for the model at `path`.
    #[must_use]
    pub fn with_path(self, path: &Path) -> PlayerSpec {
        let name = path.display().to_string();
        PlayerSpec { name: quoted(&name), source: Source::Path(path.into()), generation: None, ..self }
    }

    /// Whether it is an outside engine.
    pub fn is_outside(&self) -> bool {
        matches!(self.source, Source::Uci(_))
    }

    /// Whether it has `setup=`.
    pub fn has_setup(&self) -> bool {
        self.setup.is_some()
    }

    /// The men in its `tables=`, if it has that.
    pub fn tables(&self) -> Option<u8> {
        self.tables
    }

    /// The same player with other `tables=`, or with none named.
    #[must_use]
    pub fn with_tables(self, tables: Option<u8>) -> PlayerSpec {
        PlayerSpec { tables, ..self }
    }

    /// Its `threads=`, if it has that.
    pub fn threads(&self) -> Option<u16> {
        self.threads
    }

    /// The file in its `book=`, if it has that.
    pub fn book(&self) -> Option<&Path> {
        self.book.as_deref().map(Path::new)
    }

    /// How long an outside engine may stay silent beyond its time.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Whether `nodes`, `ms` or `clock` was given.
    pub fn is_limited(&self) -> bool {
        self.nodes.is_some() || self.ms.is_some() || self.clock.is_some()
    }

    fn assign(&mut self, assignment: &str) -> Result<(), PlayerError> {
        let (key, value) =
            assignment.split_once('=').ok_or_else(|| PlayerError::NotAnAssignment(assignment.into()))?;
        let (key, value) = (key.trim(), unquoted(value.trim()));
        let bad = |allowed: &str| PlayerError::BadValue {
            key: key.into(),
            value: value.into(),
            allowed: allowed.into(),
        };
        let count = || value.parse().ok().filter(|&count| count > 0).ok_or_else(|| bad("1 to 4294967295"));
        let repeated = if let Some(option) = after(key, "option.") {
            let repeated = self.options.iter().any(|(earlier, _)| same_name(earlier, option));
            self.options.push((option.into(), value.into()));
            repeated
        } else if same_name(key, "generation") {
            let generation = value.parse().ok().filter(|_| self.path().is_some());
            self.generation
                .replace(generation.ok_or_else(|| bad("a whole number, after a run's folder"))?)
                .is_some()
        } else if same_name(key, "nodes") {
            self.nodes.replace(count()?).is_some()
        } else if same_name(key, "ms") {
            self.ms.replace(count()?).is_some()
        } else if same_name(key, "clock") {
            self.clock.replace(value.parse()?).is_some()
        } else if same_name(key, "timeout") {
            self.timeout
                .replace(seconds(value, 0.001).ok_or_else(|| bad("0.001 to 1000000 seconds"))?)
                .is_some()
        } else if same_name(key, "setup") {
            let Ok(setup) = value.parse();
            self.setup.replace(setup).is_some()
        } else if same_name(key, "search") {
            self.search.replace(value.parse().map_err(bad)?).is_some()
        } else if same_name(key, "threads") {
            let threads = value.parse().ok().filter(|threads| (1..=256).contains(threads));
            self.threads.replace(threads.ok_or_else(|| bad("1 to 256"))?).is_some()
        } else if same_name(key, "tables") {
            let men = value.parse().ok().filter(|&men| usize::from(men) <= MOST_MEN);
            self.tables.replace(men.ok_or_else(|| bad(&format!("0 to {MOST_MEN} men")))?).is_some()
        } else if same_name(key, "book") {
            self.book.replace(value.into()).is_some()
        } else {
            let suggestion = suggestion(
                key,
                [
                    "nodes",
                    "ms",
                    "clock",
                    "timeout",
                    "setup",
                    "search",
                    "threads",
                    "tables",
                    "book",
                    "generation",
                    "option.KEY",
                ],
            );
            return Err(PlayerError::UnknownKey { key: key.into(), suggestion });
        };
        if repeated { Err(PlayerError::RepeatedKey(key.into())) } else { Ok(()) }
    }
}

impl FromStr for PlayerSpec {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<PlayerSpec, PlayerError> {
        PlayerSpec::parse_with(text, |_| false)
    }
}

impl PlayerSpec {
    /// The name and each setting, with `quote` applied to the values that a user typed.
    fn parts(&self, quote: impl Fn(&str) -> String) -> Vec<String> {
        let mut parts = vec![self.name.clone()];
        parts.extend(self.generation.map(|number| format!("generation={number}")));
        parts.extend(self.nodes.map(|nodes| format!("nodes={nodes}")));
        parts.extend(self.ms.map(|ms| format!("ms={ms}")));
        parts.extend(self.clock.map(|clock| format!("clock={clock}")));
        parts.extend(self.timeout.map(|timeout| format!("timeout={}", timeout.as_secs_f64())));
        parts.extend(self.setup.as_ref().map(|setup| format!("setup={}", quote(&setup.to_string()))));
        parts.extend(self.search.map(|search| format!("search={search}")));
        parts.extend(self.threads.map(|threads| format!("threads={threads}")));
        parts.extend(self.tables.map(|men| format!("tables={men}")));
        parts.extend(self.book.as_ref().map(|book| format!("book={}", quote(book))));
        parts.extend(self.options.iter().map(|(key, value)| format!("option.{key}={}", quote(value))));
        parts
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Studies know their players by this text, so it has only the quotes that it needs.
        let sparing =
            self.parts(|value| if unquoted(value) == value { quoted(value) } else { quoted_value(value) });
        let reads_back = split(&sparing.join(",")) == sparing;
        f.pad(&if reads_back { sparing } else { self.parts(quoted_value) }.join(","))
    }
}

fn seconds(text: &str, least: f64) -> Option<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| (least..=1e6).contains(seconds))?;
    Some(Duration::from_secs_f64(seconds))
}

impl FromStr for Clock {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Clock, PlayerError> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(base, 0.001), seconds(increment, 0.0)) {
            (Some(remaining), Some(increment)) => Ok(Clock { remaining, increment, turns_to_go: None }),
            _ => Err(PlayerError::BadValue {
                key: "clock".into(),
                value: text.into(),
                allowed: "seconds for the game plus seconds a turn, such as 2+0.02".into(),
            }),
        }
    }
}

fn source(name: &str) -> Result<Source, PlayerError> {
    if let Some(command) = after(name, "uci:") {
        let words = split_command(command, cfg!(windows)).ok().filter(|words| !words.is_empty());
        return words.map(Source::Uci).ok_or_else(|| PlayerError::BadValue {
            key: "uci:".into(),
            value: command.into(),
            allowed: "a program and its arguments, with every quote closed".into(),
        });
    }
    let named = [("random", Source::Random), ("minimax", Source::Minimax), ("builtin", Source::Builtin)];
    match named.into_iter().find(|(known, _)| same_name(known, name)) {
        Some((_, source)) => Ok(source),
        None if unquoted(name).is_empty() => Err(PlayerError::NoName),
        None => Ok(Source::Path(unquoted(name).into())),
    }
}

/// The words of a command. On Windows a backslash parts folders, and escapes nothing.
fn split_command(command: &str, is_windows: bool) -> Result<Vec<String>, shell_words::ParseError> {
    // A player's text has no control character, so one can stand in for the backslash.
    let words = shell_words::split(&command.replace('\\', if is_windows { "\0" } else { "\\" }))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// What follows `prefix`, in any letter case.
fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|cut| cut.1)
}

pub(super) fn quoted(name: &str) -> String {
    if name.contains(',') || name != name.trim() { quoted_value(name) } else { name.into() }
}

/// An apostrophe is quoted too, or it could pair up with a later one.
fn quoted_value(text: &str) -> String {
    match (text.contains([',', '"']) || text != text.trim(), text.contains('\'')) {
        (false, false) => text.into(),
        (true, false) => format!("'{text}'"),
        (_, true) => format!("\"{text}\""),
    }
}

fn unquoted(text: &str) -> &str {
    ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// Splits at commas outside quotes. A quote that is never closed is an apostrophe.
fn split(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut quoted_until) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match character {
            _ if at < quoted_until => {}
            '\'' | '"' => quoted_until = text[at + 1..].find(character).map_or(0, |length| at + length + 2),
            ',' => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apostrophes_survive_being_written_and_stray_quotes_are_refused() {
        let spec: PlayerSpec =
            r#"builtin,book="ann's.pgn",option.Name="bob's",option.Gap=' 1'"#.parse().unwrap();
        assert_eq!(spec.to_string().parse::<PlayerSpec>().unwrap(), spec);
        let lone = "uci:engine,option.Name=bob's";
        assert_eq!(lone.parse::<PlayerSpec>().unwrap().identity(), lone);
        let stray = r#"a,option.B'"1,option.C=,6""#.parse::<PlayerSpec>().unwrap_err().to_string();
        assert!(stray.contains("quotes pair up"), "{stray}");
    }

    #[test]
    fn a_backslash_is_read_as_the_platform_writes_it() {
        let words = split_command(r#"C:\engines\fairy.exe "\\host\my nets\" 'D:\a b'"#, true).unwrap();
        assert_eq!(words, [r"C:\engines\fairy.exe", r"\\host\my nets\", r"D:\a b"]);
        assert_eq!(split_command(r"my\ engine", false).unwrap(), ["my engine"]);
    }
}
